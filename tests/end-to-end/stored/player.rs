//! Presets, input scripts, and what is in a player's folder.

use super::{assert_kept, text, written};
use bunraku::{Action, InputScript, prelude::*};
use std::{fs, path::Path};
use tempfile::TempDir;

#[track_caller]
fn assert_settings(app: &mut App, wanted: &[(&str, &str)]) {
    let list = app.context.settings.list();
    for (key, value) in wanted {
        let setting = list.iter().find(|it| it.key == *key).expect(key);
        assert_eq!(setting.value, *value, "{key}");
    }
}

fn user_folder_with(path: &Path, name: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text(path)).unwrap();
    folder
}

pub(super) fn preset(path: &Path) {
    let mut app = App::new();
    app.context.settings.load_preset(path).unwrap();
    let wanted = [
        ("meshes.depth_prepass", "true"),
        ("sun.elevation", "0.25"),
        ("sun.color", "1,0.75,0.5"),
        ("sky.kind", "night"),
        ("shadows.cascades", "2"),
        ("grade.highlights", "1.5,1.25,0.5"),
    ];
    assert_settings(&mut app, &wanted);
}

pub(super) fn settings(path: &Path) {
    let (folder, mut app) = (user_folder_with(path, "settings.toml"), App::new());
    let wanted = [
        ("display.fullscreen", "true"),
        ("display.render_scale", "0.5"),
        ("display.vsync", "false"),
        ("input.stick_dead_zone", "0.25"),
        ("input.trigger_dead_zone", "0.125"),
    ];
    assert_settings(app.set_user_folder(folder.path()), &wanted);
    // This game has no sound, and still keeps the volume.
    app.context.save_settings().unwrap();
    assert_kept(&text(path), &text(&folder.path().join("settings.toml")));
}

pub(super) fn bindings(path: &Path) {
    let (folder, mut app) = (user_folder_with(path, "bindings.toml"), App::new());
    let buttons = [Action::button("jump", [Button::Space]), Action::button("use", [Button::E])];
    app.add_actions(buttons).unwrap().add_actions([Action::axis_2d("move")]).unwrap();
    let bindings = app.set_user_folder(folder.path()).context.input.bindings();
    assert_eq!(bindings.file_problem(), None);
    assert_eq!(bindings.buttons("jump"), [Button::J, Button::PadSouth]);
    assert_eq!(bindings.buttons("move.up"), [Button::Up]);
    assert!(bindings.buttons("use").is_empty());
}

pub(super) fn script(path: &Path) {
    let script = InputScript::load(path).unwrap();
    let recording = script.recording().unwrap();
    assert_eq!((recording.scene.as_str(), recording.seed, recording.ticks), ("yard", 7, 90));
    assert_eq!(recording.settings["shadows.cascades"], "2");
    assert_kept(&text(path), &written(|again| script.save(again).unwrap()));
}
