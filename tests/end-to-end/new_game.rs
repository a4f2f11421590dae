//! `new`. What it writes is built and run by `tools/check-new`.

use crate::terminal::{Run, Terminal};
use std::{fs, path::Path, process::Command};

/// Every file below `folder`, by its path from there.
fn files_in(folder: &Path, prefix: &str) -> Vec<String> {
    let below = |entry: fs::DirEntry| {
        let name = format!("{prefix}{}", entry.file_name().to_str().unwrap());
        if entry.path().is_dir() { files_in(&entry.path(), &(name + "/")) } else { vec![name] }
    };
    fs::read_dir(folder).unwrap().flatten().flat_map(below).collect()
}

/// The dependencies of a manifest, as cargo itself reads them.
fn dependencies(manifest: &Path, package: &str) -> Vec<serde_json::Value> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1", "--manifest-path"]);
    let metadata = Run::of(cargo.arg(manifest)).json();
    let package = metadata["packages"].as_array().unwrap().iter().find(|it| it["name"] == package);
    package.unwrap()["dependencies"].as_array().unwrap().clone()
}

#[test]
fn the_game_is_the_one_that_the_workspace_builds() {
    let terminal = Terminal::new();
    Run::of(terminal.command("new").arg("games/My Game")).succeeds();
    let game = terminal.path("games/My Game");
    let member = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/examples/starter");
    for file in files_in(&member, "").iter().filter(|it| *it != "Cargo.toml") {
        assert!(fs::read(game.join(file)).ok() == fs::read(member.join(file)).ok(), "{file}");
    }
    assert!(game.join(".github/workflows/ci.yml").is_file());

    let [made, built] = [(&game, "my-game"), (&member, "starter")].map(|(folder, package)| {
        let all = dependencies(&folder.join("Cargo.toml"), package);
        all.iter().map(|it| ["name", "kind", "path"].map(|key| it[key].clone())).collect::<Vec<_>>()
    });
    assert_eq!(made, built);
}

#[test]
fn it_can_depend_on_a_git_url() {
    let terminal = Terminal::new();
    fs::create_dir(terminal.path(".git")).unwrap();
    terminal.run("new . --name quest --git file:///engine --rev v1").succeeds();
    let all = dependencies(&terminal.path("Cargo.toml"), "quest");
    let from_git = all.iter().filter(|it| it["source"] == "git+file:///engine?rev=v1");
    assert_eq!(from_git.count(), all.len() - 1, "{all:?}");
}

#[test]
fn bad_arguments_are_refused_and_nothing_is_written() {
    let terminal = Terminal::new();
    terminal.write("notes.txt", "mine");
    for (line, wanted) in [
        ("new . --name quest", "holds \"notes.txt\" already"),
        ("new notes.txt", "new or empty"),
        ("new notes.txt/quest", "notes.txt"),
        ("new 2048", "--name"),
        ("new quête", "--name"),
        ("new bunraku", "is taken"),
        ("new quest --path .", "not a checkout"),
        ("new quest --git ../engine", "file://"),
        ("new quest --git file:///engine --path .", "cannot be used with"),
        ("new quest --rev v1", "--git"),
    ] {
        terminal.run(line).fails(2, &[wanted]);
    }
    assert_eq!(terminal.files(), ["notes.txt"]);
    assert_eq!(terminal.text("notes.txt"), "mine");
}
