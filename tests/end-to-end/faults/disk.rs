//! A disk that fills up in the middle of a file.

use super::{
    BAD_INPUT,
    process::{CASE, alone, contents, is_alone},
    with_rig,
};
use crate::{
    packs::pack_folder,
    terminal::{Run, SMALL, Terminal},
};
use bunraku::{InputScript, anim::graph::Graph, prelude::*};
use std::process::Command;

/// The same command, where no file can grow past this many blocks of 512 bytes.
fn cramped(command: &Command, blocks: u32) -> Run {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit -f {blocks} && exec \"$@\""), "sh"]);
    shell.arg(command.get_program()).args(command.get_args());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    Run::of(shell.current_dir(command.get_current_dir().unwrap()))
}

#[test]
#[ignore = "slow"]
fn a_command_names_the_file_and_leaves_the_old_one() {
    let terminal = with_rig();
    for folder in ["out", "profile", "report"] {
        std::fs::create_dir(terminal.path(folder)).unwrap();
    }
    terminal.write("case.toml", CASE);
    let commands = [
        (format!("render rig.gltf {SMALL} --out a.png"), "a.png"),
        (format!("render rig.gltf {SMALL} --out a.gif --strip 2"), "a.gif"),
        (format!("graph rig.gltf {SMALL} --out a.svg"), "a.svg"),
        (format!("play rig.gltf {SMALL}"), "out/rig-gltf.png"),
        (format!("profile rig.gltf {SMALL} --out profile --frames 1 --warm-up 1"), "profile/"),
        ("pose rig.gltf --on cpu --out a.obj".into(), "a.obj"),
        ("regress --cases . --update --report report".into(), "report/"),
    ];
    for file in ["a.png", "a.gif", "a.svg", "a.obj", "profile/profile.json", "report/index.html"] {
        terminal.write(file, "the old one");
    }
    let before = contents(&terminal.path(""));
    for (line, file) in commands {
        let Run { status, stderr, .. } = cramped(&terminal.command(&line), 1);
        assert_eq!(status, Some(BAD_INPUT), "{line}: {stderr}");
        assert!(stderr.contains(file) && stderr.contains("free space"), "{line}: {stderr}");
        assert!(contents(&terminal.path("")) == before, "{line}");
    }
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
