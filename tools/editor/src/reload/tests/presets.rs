use super::{Folder, expect, settle, shows_a_fault, watching};
use crate::harness::Harness;
use bunraku::{
    prelude::*,
    render::{PostSettings, ShadowSettings},
};

const DUSK: &str = "version = 1\npost.exposure = 1\n\n[shadows]\nfar = 30\ncascades = 1\n";

fn game(folder: &Folder) -> App {
    let mut app = App::new();
    app.context.settings.load_preset(folder.write("dusk.toml", DUSK)).unwrap();
    app
}

fn values(h: &mut Harness) -> (f32, f32, u32) {
    let settings = &h.game().settings;
    let shadows = settings.get::<ShadowSettings>();
    (settings.get::<PostSettings>().exposure, shadows.far, shadows.cascades)
}

#[test]
fn only_the_edited_lines_of_a_preset_take_effect() {
    let folder = Folder::new();
    let mut h = watching(game(&folder));
    h.game().settings.set("shadows.far", "77").unwrap();
    folder.write("dusk.toml", DUSK.replace("= 1\n\n", "= 2\n\n").replace("cascades = 1\n", ""));
    settle(&mut h);
    assert_eq!(values(&mut h), (2.0, 77.0, ShadowSettings::default().cascades));
    assert_eq!(h.value("dusk.toml"), "reloaded");
    expect(&h, &["Reloaded dusk.toml"]);

    // A line that was overruled takes nothing with it.
    folder.edit("dusk.toml", "far = 30\n", "");
    settle(&mut h);
    assert_eq!(values(&mut h).1, 77.0);
}

#[test]
fn a_broken_preset_changes_nothing_and_shows_its_line_over_the_game() {
    let folder = Folder::new();
    let mut h = watching(game(&folder));
    h.key(Button::F1);
    let edited = DUSK.replace("exposure = 1", "exposure = 3");
    for (text, wanted) in [
        (edited.replace("far", "farr"), ["dusk.toml, line 5", "5  farr = 30", "\"shadows.far\""]),
        (edited.replace("s = 1", "s = = 1"), ["dusk.toml, line 6", "5  far", "6  cascades"]),
        (String::new(), ["dusk.toml, line 1", "no version", "add"]),
    ] {
        folder.write("dusk.toml", text);
        settle(&mut h);
        expect(&h, &wanted);
        assert_eq!(values(&mut h), (1.0, 30.0, 1));
    }
    std::fs::remove_file(folder.path("dusk.toml")).unwrap();
    settle(&mut h);
    assert!(shows_a_fault(&h) && !h.shows("line"));

    folder.write("dusk.toml", edited);
    settle(&mut h);
    assert!(!shows_a_fault(&h));
    assert_eq!(values(&mut h), (3.0, 30.0, 1));
}

#[test]
fn watching_waits_for_the_editor_and_can_be_switched_off() {
    let folder = Folder::new();
    let mut h = Harness::new(game(&folder));
    settle(&mut h);
    folder.edit("dusk.toml", "far = 30", "far = 40");
    settle(&mut h);
    assert_eq!(values(&mut h).1, 30.0);

    h.open("reload");
    settle(&mut h);
    h.click("Reload files when they are saved");
    settle(&mut h);
    folder.edit("dusk.toml", "far = 40", "far = 50");
    settle(&mut h);
    assert_eq!(values(&mut h).1, 30.0);
    h.click("dusk.toml");
    h.click("Read again");
    assert_eq!(values(&mut h).1, 50.0);

    folder.edit("dusk.toml", "far = 50", "far = 60");
    h.click("Reload files when they are saved");
    settle(&mut h);
    assert_eq!(values(&mut h).1, 60.0);
}
