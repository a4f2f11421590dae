//! Exit statuses, and messages that name the place and the repair.

mod device;
#[cfg(target_os = "linux")]
mod disk;
#[cfg(target_os = "linux")]
pub(crate) mod interrupts;
#[cfg(target_os = "linux")]
mod loads;
mod numbers;
#[cfg(target_os = "linux")]
mod process;
mod scenes;

use crate::{
    rig::Tangle,
    terminal::{SMALL, Terminal},
};
use serde_json::json;

const BAD_INPUT: i32 = 2;
const NO_DEVICE: i32 = 3;
const RIG_FILES: [&str; 2] = ["rig.bin", "rig.gltf"];

fn with_rig() -> Terminal {
    let terminal = Terminal::new();
    Tangle::default().build().write(&terminal);
    terminal
}

#[track_caller]
fn assert_refused_by_all(terminal: &Terminal, file: &str, words: &[&str]) {
    let before = terminal.files();
    for command in [
        "inspect",
        "play",
        "pose --out a.obj",
        "render --out a.png",
        "graph --out a.svg",
        "bench pose --model",
    ] {
        terminal.run(&format!("{command} {file}")).fails(BAD_INPUT, words);
    }
    assert_eq!(terminal.files(), before);
}

#[test]
fn missing_and_truncated_files_are_refused() {
    let terminal = with_rig();
    assert_refused_by_all(&terminal, "absent.glb", &["absent.glb", "check the path"]);

    let json = terminal.text("rig.gltf");
    terminal.write("cut.gltf", &json[..json.len() / 2]);
    assert_refused_by_all(&terminal, "cut.gltf", &["cut.gltf", "again"]);

    let header = [0x4654_6c67, 2, 20 + json.len() as u32, json.len() as u32, 0x4e4f_534a];
    terminal.write(
        "cut.glb",
        [header.map(u32::to_le_bytes).as_flattened(), &json.as_bytes()[..100]].concat(),
    );
    assert_refused_by_all(&terminal, "cut.glb", &["cut.glb", "again"]);

    terminal.write("rig.bin", [0; 100]);
    assert_refused_by_all(&terminal, "rig.gltf", &["rig.gltf", "buffers[0]", "again"]);
}

#[test]
fn inconsistent_files_are_refused_with_the_place() {
    for (pointer, value, words) in [
        ("/skins/0/joints", json!([1, 2, 3]), ["JOINTS_0", "export"]),
        ("/accessors/1/count", json!(4_000_000_000u32), ["accessors[1]", "export"]),
        ("/nodes/0/mesh", json!(7), ["nodes[0]", "export"]),
        ("/nodes/2/children", json!([1]), ["nodes[1]", "break the cycle"]),
    ] {
        let (terminal, mut rig) = (Terminal::new(), Tangle::default().build());
        *rig.json.pointer_mut(pointer).unwrap() = value;
        rig.write(&terminal);
        assert_refused_by_all(&terminal, "rig.gltf", &["rig.gltf", words[0], words[1]]);
    }
}

#[test]
fn an_unknown_name_is_answered_with_the_known_ones() {
    let terminal = with_rig();
    for (line, words) in [
        ("pose rig.gltf --out a.obj --clip mvoe", ["mvoe", "move"]),
        ("render rig.gltf --out a.png --clip 7", ["7", "move"]),
        ("play rig.gltf --clip mvoe", ["mvoe", "move"]),
        ("bench pose --model rig.gltf --clip mvoe", ["mvoe", "move"]),
        ("render figrue --out a.png", ["figrue", "figure"]),
        ("render rig.gltf --out a.png --set shadows.farr=3", ["shadows.farr", "\"shadows.far\""]),
        ("render rig.gltf --out a.png --set shadows.cascades=9", ["shadows.cascades", "4"]),
        ("render rig.gltf --out a.png --set viewer.hide=porp", ["porp", "prop"]),
        ("render rig.gltf --out a.png --set sky.file=absent.hdr", ["absent.hdr", "check the path"]),
        ("render rig.gltf --out a.png --device abacus", ["abacus", "choose by name or index"]),
        ("render rig.gltf --out a.png --size 0x10", ["--size", "1280x720"]),
        ("render rig.gltf --out a.bmp", ["a.bmp", ".png"]),
    ] {
        terminal.run(line).fails(BAD_INPUT, &words);
    }
    assert_eq!(terminal.files(), RIG_FILES);
}

#[test]
fn a_missing_driver_is_status_3_and_stops_only_what_draws() {
    let terminal = with_rig()
        .with_variable("VK_ICD_FILENAMES", "absent.json")
        .with_variable("VK_DRIVER_FILES", "absent.json");
    for line in
        ["play rig.gltf", "render rig.gltf --out a.png", "pose rig.gltf --out a.obj --on gpu"]
    {
        terminal.run(line).fails(NO_DEVICE, &["mesa-vulkan-drivers"]);
    }
    let doctor = terminal.run("doctor --json");
    assert!(doctor.status == Some(NO_DEVICE) && doctor.stdout.contains("mesa-vulkan-drivers"));
    assert_eq!(terminal.files(), RIG_FILES);
    terminal.run("pose rig.gltf --out a.obj --on cpu").succeeds();
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    let terminal = with_rig();
    // A file stands where the folder should, which stops even the superuser.
    for (command, output) in
        [("pose".into(), "rig.bin/a.obj"), (format!("render {SMALL}"), "rig.bin/a.png")]
    {
        terminal
            .run(&format!("{command} rig.gltf --out {output}"))
            .fails(BAD_INPUT, &[output, "writable folder"]);
    }
    assert_eq!(terminal.files(), RIG_FILES);
}
