//! A graph's file: saving, reopening, and never losing what it or the workspace holds.

use super::samples::GRAPH;
use super::{COMMAND, drop_and_wait, number, with_graph};
use crate::harness::Harness;
use bunraku::prelude::*;
use std::fs;
use std::path::Path;
use toml::Table;

fn read(file: &Path) -> String {
    fs::read_to_string(file).unwrap()
}

fn set_duration(h: &mut Harness, seconds: &str) {
    h.click("Arrow move to flinch");
    h.enter("Duration", seconds);
}

/// A new run of the game, with the graph dropped before its model.
fn reopened(file: &Path) -> Harness {
    let mut h = Harness::new(App::new());
    h.drop_file(file);
    drop_and_wait(&mut h, &file.with_file_name("bar.gltf"));
    h.click("Arrow move to flinch");
    h
}

#[test]
fn a_transition_is_edited_undone_redone_saved_and_reopened_with_its_unknown_fields() {
    let (mut h, file, folder) = with_graph(GRAPH);
    set_duration(&mut h, "1.25");
    h.enter("Trigger", "struck");
    let fields = |h: &Harness| [h.value("Duration"), h.value("Trigger")];
    assert!(h.has("unsaved") && h.has("Fire struck"));
    h.click("Undo");
    assert_eq!(fields(&h), ["1.25", "ouch"]);
    h.chord(COMMAND, Button::Z);
    assert_eq!(fields(&h), ["0.5", "ouch"]);
    assert!(h.has("saved"));
    h.click("Redo");
    h.chord(COMMAND, Button::Y);
    assert_eq!(fields(&h), ["1.25", "struck"]);
    // A whole drag is one step.
    h.drag_by("Duration", egui::vec2(60.0, 0.0));
    assert!(number(&h, "Duration") > 1.5);
    h.click("Undo");
    assert_eq!(read(&file), GRAPH);

    h.chord(COMMAND, Button::S);
    drop(h);
    let expected = GRAPH.replace("duration = 0.5", "duration = 1.25").replace("ouch", "struck");
    let expected = expected.replace("exit_time = 1.0", "exit_time = 1.0\nduration = 0.2");
    assert_eq!(read(&file).parse::<Table>(), expected.parse::<Table>());
    assert_eq!(fields(&reopened(&file)), ["1.25", "struck"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 3);
}

#[test]
fn a_malformed_file_shows_its_fault_and_is_never_written() {
    let broken = GRAPH.replace("duration = 0.5", "duration = \"long\"");
    let line = 1 + broken.lines().position(|it| it.starts_with("duration")).unwrap();
    let (mut h, file, _folder) = with_graph(&broken);
    assert!(h.shows(&format!("line {line}, column 12")) && h.shows("Repair: write a number"));
    assert!(h.has(&format!("{line:>4}  duration = \"long\"")));
    h.click("Save");
    h.chord(COMMAND, Button::S);
    assert_eq!(read(&file), broken);

    // Nor does another graph replace it.
    h.click("New");
    h.click("Save as…");
    h.enter("Path", file.to_str().unwrap());
    assert!(h.shows("That file stays as it is"));
    assert_eq!(read(&file), broken);

    drop_and_wait(&mut h, &file);
    fs::write(&file, GRAPH).unwrap();
    h.frames(32);
    assert!(h.has("State flinch"));
}

#[test]
fn saving_asks_before_it_drops_comments_or_another_programs_edit() {
    let (mut h, file, _folder) = with_graph(GRAPH);
    let commented = format!("# Mine.\n{}", GRAPH.replace("0.5", "0.75"));
    fs::write(&file, &commented).unwrap();
    h.frames(32);
    h.click("Arrow move to flinch");
    assert_eq!(h.value("Duration"), "0.75");

    set_duration(&mut h, "2");
    h.click("Save");
    assert!(h.shows("has comments"));
    h.click("Cancel");
    assert_eq!(read(&file), commented);
    fs::write(&file, GRAPH).unwrap();
    h.click("Save");
    assert!(h.shows("changed by another program"));
    h.click("Replace");
    assert!(read(&file).contains("duration = 2.0"));
}

#[test]
fn unsaved_edits_outlast_the_game_until_they_are_discarded() {
    let (mut h, file, folder) = with_graph(GRAPH);
    set_duration(&mut h, "3");
    drop(h);
    let mut h = reopened(&file);
    assert!(h.has("unsaved") && h.value("Duration") == "3");

    drop_and_wait(&mut h, &file);
    h.click("Discard");
    h.click("Arrow move to flinch");
    assert_eq!((h.value("Duration"), read(&file)), ("0.5".into(), GRAPH.into()));
    assert_eq!(folder.path().read_dir().unwrap().count(), 3);
}

#[test]
fn edits_that_are_older_than_the_file_do_not_replace_it_unasked() {
    let (mut h, file, _folder) = with_graph(GRAPH);
    set_duration(&mut h, "3");
    drop(h);
    let newer = GRAPH.replace("duration = 0.5", "duration = 0.75");
    fs::write(&file, &newer).unwrap();
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(5);
    fs::File::options().write(true).open(&file).unwrap().set_modified(later).unwrap();
    let mut h = reopened(&file);
    h.click("Save");
    assert!(h.shows("changed by another program"));
    assert_eq!(read(&file), newer);
}
