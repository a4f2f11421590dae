//! `assets`, always with a mirror on disk, and scenes with and without their pack.

use crate::{
    packs,
    terminal::{Run, SMALL, Terminal},
};

fn state(terminal: &Terminal, name: &str) -> String {
    let packs = terminal.run("assets list --json").json();
    let pack = packs.as_array().unwrap().iter().find(|pack| pack["name"] == name).unwrap();
    pack["state"].as_str().unwrap().to_owned()
}

#[test]
fn listing_and_refusals_write_nothing() {
    let terminal = Terminal::new().with_variable("BUNRAKU_ASSETS", "packs");
    assert_eq!(state(&terminal, "makehuman"), "missing");
    assert!(terminal.run("assets list").succeeds().stdout.contains("CC-BY-4.0, by PixelMannen"));
    terminal.run("assets fetch --from .").fails(2, &["makehuman", "--all"]);
    terminal.run("assets fetch fox wolf --from .").fails(2, &["wolf", "makehuman"]);
    terminal.run("assets fetch fox --from nowhere").fails(2, &["nowhere: no such folder"]);
    assert!(terminal.files().is_empty());
}

#[test]
fn a_fetched_pack_opens() {
    let Some(mirror) = packs::pack_folder() else { return };
    let terminal = Terminal::new().with_variable("BUNRAKU_ASSETS", "packs");
    let run = Run::of(terminal.command("assets fetch fox --from").arg(mirror)).succeeds();
    assert!(run.stderr.contains("fox: 0.2 MB of 0.2 MB") && run.stdout.contains("tomkranis"));
    assert_eq!(state(&terminal, "fox"), "installed");
    assert_eq!(state(&terminal, "makehuman"), "missing");
    let report = terminal.run("inspect packs/gltf/Fox/glTF-Binary/Fox.glb").succeeds();
    assert!(report.stdout.contains("Survey"));
}

#[test]
#[ignore = "slow"]
fn a_scene_without_its_pack_draws_and_names_the_command() {
    let terminal = Terminal::new().with_variable("BUNRAKU_ASSETS", "packs");
    let run = terminal.run(&format!("render person --out a.png {SMALL}")).succeeds();
    assert!(run.stderr.contains("`bunraku assets fetch makehuman`"), "{}", run.stderr);
    assert_eq!(terminal.files(), ["a.png"]);
}

#[test]
#[ignore = "slow"]
fn the_authored_beach_takes_at_most_70_draw_calls() {
    let Some(_) = packs::pack_folder() else { return };
    let report = Terminal::new().run("bench people --frames 1 --warmup 1 --json").json();
    assert_eq!(report["authored"], 26);
    assert!(report["draw_calls"].as_u64().unwrap() <= 70, "{report}");
}
