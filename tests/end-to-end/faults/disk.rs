//! A disk that fills up in the middle of a file.

use super::{
    BAD_INPUT,
    process::{CASE, alone, contents, in_shell, is_alone},
    with_rig,
};
use crate::{
    packs::pack_folder,
    terminal::{Run, SMALL, Terminal},
};
use bunraku::{InputScript, anim::graph::Graph, prelude::*};
use std::process::Command;

/// Runs a command where no file can grow past this many blocks of 512 bytes. It is not for one
/// that draws: newer software drivers keep their memory in a file.
fn cramped(command: &Command, blocks: u32) -> Run {
    Run::of(&mut in_shell(command, &format!("ulimit -f {blocks} && exec")))
}

#[test]
fn a_file_that_does_not_fit_is_named_and_the_old_one_stays() {
    let terminal = with_rig();
    terminal.write("a.obj", "the old one");
    let before = contents(&terminal.path(""));
    let pose = terminal.command("pose rig.gltf --on cpu --out a.obj");
    cramped(&pose, 1).fails(BAD_INPUT, &["a.obj", "free space"]);
    assert!(contents(&terminal.path("")) == before);
}

#[test]
#[ignore = "slow"]
fn each_command_names_the_file_that_met_a_full_disk() {
    let terminal = with_rig();
    for folder in ["out", "profile", "report", "baselines/case"] {
        std::fs::create_dir_all(terminal.path(folder)).unwrap();
    }
    terminal.write("case.toml", CASE);
    terminal.write("profile/profile.json", "the old one");
    terminal.write("profile/screenshot.png", "the old one");
    let draw = |line| format!("{line} {SMALL}");
    let run = |line: &str, file: &str, expected| {
        std::os::unix::fs::symlink("/dev/full", terminal.path(file)).unwrap();
        let Run { status, stdout, stderr, .. } = terminal.run(line);
        let said = stdout + &stderr;
        assert_eq!(status, Some(expected), "{line}: {said}");
        assert!(said.contains(file) && said.contains("No space left"), "{line}: {said}");
        std::fs::remove_file(terminal.path(file)).ok();
    };
    let before = contents(&terminal.path(""));
    for (line, file) in [
        (draw("render rig.gltf --out a.png"), "a.png"),
        (draw("render rig.gltf --out a.gif --strip 2"), "a.gif"),
        (draw("graph rig.gltf --out a.svg"), "a.svg"),
        (draw("play rig.gltf"), "out/rig-gltf.png"),
        (draw("profile rig.gltf --out profile --frames 1"), "profile/trace.json.partial"),
        ("regress --cases . --report report".into(), "report/index.html"),
    ] {
        run(&line, file, BAD_INPUT);
        assert!(contents(&terminal.path("")) == before, "{line}");
    }
    run(&draw("render rig.gltf --out a.png --stats a.json"), "a.json", BAD_INPUT);
    run("regress --cases . --update", "baselines/case/1s.png", BAD_INPUT);
}

#[test]
fn a_pack_is_not_installed_in_part() {
    let Some(packs) = pack_folder() else { return };
    let terminal = Terminal::new().with_variable("BUNRAKU_ASSETS", "packs");
    let mut fetch = terminal.command("assets fetch fox --from");
    cramped(fetch.arg(packs), 8).fails(BAD_INPUT, &["packs", "free space"]);
    assert!(
        contents(&terminal.path(""))
            .keys()
            .all(|it| it.starts_with(terminal.path("packs/.fetching")))
    );
    Run::of(&mut fetch).succeeds();
}

#[test]
fn the_players_files_stay_as_they_were_and_the_game_goes_on() {
    let write_all = |folder: &std::path::Path| {
        let mut app = Scene::new("empty", "", |_| Ok(())).app(0).unwrap();
        app.set_user_folder(folder);
        let outcomes = [
            app.context.save_settings(),
            app.context.save_bindings(),
            app.save(folder.join("save.toml")),
            InputScript::default().save(folder.join("recording.toml")),
            Graph::default().save(folder.join("graph.toml")).map_err(Error::from),
        ];
        app.advance(0.1).unwrap();
        outcomes
    };
    if is_alone() {
        bunraku::interrupt::catch();
        for error in write_all("files".as_ref()).map(|it| it.unwrap_err().to_string()) {
            assert!(error.contains(".toml") && error.contains("too large"), "{error}");
        }
        return;
    }
    let terminal = Terminal::new();
    write_all(&terminal.path("files")).into_iter().for_each(Result::unwrap);
    let before = contents(&terminal.path(""));
    assert!(cramped(&alone(&terminal), 0).succeeds().stdout.contains("1 passed"));
    assert_eq!((before.len(), contents(&terminal.path(""))), (5, before));
}
