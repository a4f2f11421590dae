//! `regress` in a game's own binary.

use std::{fs, path::Path, process::Command};
use tempfile::TempDir;

fn project(name: &str, lines: &str) -> TempDir {
    let project = tempfile::tempdir().unwrap();
    let cases = project.path().join("tests/regression");
    fs::create_dir_all(&cases).unwrap();
    let text = format!("version = 1\nscene = \"dissolve\"\nsize = \"48x32\"\n{lines}");
    fs::write(cases.join(name).with_extension("toml"), text).unwrap();
    project
}

fn regress(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dissolve"));
    command.arg("regress").args(arguments).current_dir(folder);
    command
}

#[track_caller]
fn assert_ends(command: &mut Command, status: i32, wanted: &str) {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(
        output.status.code() == Some(status) && text.contains(wanted),
        "{}: {text}",
        output.status
    );
}

#[test]
fn a_new_case_fails_until_it_is_updated() {
    let project = project("first", "");
    let root = project.path();
    assert_ends(&mut regress(root, &[]), 1, "no baseline");
    assert_ends(&mut regress(root, &["--update"]), 0, "added tests");
    assert_ends(&mut regress(&root.join("tests"), &["--report", "../kept"]), 0, "1 passed");
    assert!(
        ["index.html", "junit.xml", "report.json"]
            .iter()
            .all(|it| root.join("kept").join(it).exists())
    );

    assert_ends(&mut regress(root, &["--shard", "2/2"]), 0, "0 passed");
    assert_ends(&mut regress(root, &["--shard", "3/2"]), 2, "I from 1 to N");
    assert_ends(&mut regress(root, &["second"]), 2, "no case matches");
    assert_ends(&mut regress(root, &["--device", "no such device"]), 2, "no device matches");
}

#[test]
fn a_missing_pack_skips_unless_it_was_promised() {
    let project = project("beach", "settings.sky.file = \"pack:no-such-pack/beach.hdr\"");
    let mut command = regress(project.path(), &[]);
    assert_ends(
        command.env_remove("BUNRAKU_ASSETS"),
        0,
        "skipped beach (no no-such-pack/beach.hdr)",
    );
    assert_ends(command.env("BUNRAKU_ASSETS", project.path()), 1, "beach.hdr: no such file");
}
