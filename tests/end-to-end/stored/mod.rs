//! What users stored with a released engine opens whole: see `tests/stored/README.md`.

mod animation;
mod art;
mod characters;
mod player;
mod saves;
mod scenes;
mod tools;

use std::{
    fs,
    path::{Path, PathBuf},
};

/// Makes a test of each file, and the list of the files that have one.
macro_rules! stored {
    ($($test:ident: $file:literal => $check:path,)*) => {
        pub(super) const OPENED: &[&str] = &[$($file),*];
        $(
            #[test]
            fn $test() {
                $check(&folder().join($file));
            }
        )*
    };
}

stored! {
    bindings_1: "bindings-1.toml" => player::bindings,
    case_1: "case-1.toml" => tools::case,
    catalogue_1: "catalogue-1.toml" => characters::catalogue,
    effect_1: "effect-1.toml" => art::effect,
    graph_1: "graph-1.toml" => animation::graph,
    grid_1: "grid-1.toml" => art::grid,
    loadout_1: "loadout-1.toml" => characters::loadout,
    person_1: "person-1.toml" => characters::person,
    preset_1: "preset-1.toml" => player::preset,
    profile_1: "profile-1.json" => tools::profile,
    save_courtyard_1: "save-courtyard-1.toml" => saves::courtyard,
    save_troupe_1: "save-troupe-1.toml" => saves::troupe,
    scene_1: "scene-1.toml" => scenes::review,
    scene_details_1: "scene-details-1.toml" => scenes::details,
    scheme_1: "scheme-1.toml" => animation::scheme,
    script_1: "script-1.toml" => player::script,
    settings_1: "settings-1.toml" => player::settings,
    sprites_1: "sprites-1.toml" => art::sprites,
}

/// Those that need a device.
mod screens {
    use super::{folder, tools};

    stored! {
        baseline_1: "baseline-1.toml" => tools::baseline,
    }
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/stored")
}

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

/// The text that `save` writes to the path that it is given.
fn written(save: impl FnOnce(&Path)) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("again.toml");
    save(&path);
    text(&path)
}

/// Every key and value of `stored` is in `again`, in order. A later engine may write more.
#[track_caller]
fn assert_kept(stored: &str, again: &str) {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        let is_gap = |letter: char| letter.is_whitespace() || "\"'=:,()[]{}".contains(letter);
        text.split(is_gap).filter(|word| !word.is_empty())
    }
    let mut rest = words(again);
    for line in stored.lines().filter(|line| !line.starts_with("version =")) {
        for word in words(line) {
            assert!(rest.any(|it| it == word), "{word:?} is lost, at or before: {line:.400}");
        }
    }
}

#[test]
fn every_file_is_opened_by_a_test_and_listed() {
    // Its game is made of types of the engine's own tests, which open it.
    const YARD: &str = "save-1.toml";
    assert!(include_str!("../../../engine/app/src/saving/tests.rs").contains(YARD));

    let opened = [OPENED, screens::OPENED, &[YARD]].concat();
    let readme = text(&folder().join("README.md"));
    for entry in fs::read_dir(folder()).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name != "README.md" && name != "inputs" {
            assert!(opened.contains(&name.as_str()), "no test opens {name}");
            assert!(readme.contains(&format!("`{name}`")), "README.md does not list {name}");
        }
    }
}
