//! The engine's own text formats, as other systems save them and as accidents leave them.

use bunraku::{
    Action, InputScript, Random,
    anim::{graph::Graph, humanoid::Scheme},
    assets::Image,
    prelude::*,
};
use bunraku_equipment::{Catalogue, Loadout};
use bunraku_particles::ParticleEffect;
use bunraku_people::{Appearance, Person};
use bunraku_regress::Case;
use bunraku_reports::{CompareOptions, Comparison, Profile};
use bunraku_sprites::SpriteSetBuilder;
use std::{fs, path::Path, sync::LazyLock};
use tempfile::TempDir;

struct Format {
    file: &'static str,
    text: String,
    /// Gives all that was read.
    read: fn(&Path) -> Result<String>,
}

/// The first TOML example on a page of the manual.
fn example(page: &str) -> String {
    page.split("```toml\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap().into()
}

fn formats() -> Vec<Format> {
    let format = |file, text: &str, read| Format { file, text: text.into(), read };
    let input = include_str!("../../docs/input.md");
    let script = example(input.split_once("## Scripts").unwrap().1);
    let graph = example(include_str!("../../docs/animation-graphs.md"));
    let set = example(include_str!("../../docs/sprites.md")).replace("parts.png", "épée 1.PNG");
    let scheme = example(include_str!("../../docs/retargeting.md"));
    let gear =
        example(include_str!("../../docs/equipment.md")).replace("models/sabre.glb", "épée 1.PNG");
    vec![
        format("un été.toml", PRESET, read_preset),
        format("un été.toml", &script, |path| Ok(format!("{:?}", InputScript::load(path)?))),
        format("bindings.toml", &example(input), read_bindings),
        format("un été.toml", &graph, |path| Ok(Graph::load(path)?.to_text())),
        format("un été.toml", &example(include_str!("../../docs/effects.md")), |path| {
            Ok(format!("{:?}", ParticleEffect::load(path)?))
        }),
        format("un été.toml", &set, read_sprites),
        format("un été.toml", GRID, read_sprites),
        format("un été.json", ASEPRITE, read_sprites),
        format("un été.toml", &save(), read_save),
        format("un été.toml", &scheme, read_scheme),
        format("un été.toml", &gear, |path| {
            Ok(format!("{:?}", Catalogue::new().read(path)?.items()))
        }),
        format("un été.toml", LOADOUT, read_loadout),
        format("un été.toml", &person(), |path| {
            serde_json::to_string(&Person::load(path)?).map_err(Error::other)
        }),
        format("un été.toml", &example(include_str!("../../docs/regression.md")), read_case),
        format("settings.toml", include_str!("../stored/settings-1.toml"), read_kept_settings),
        format("un été.json", &profile(), read_profile),
    ]
}

const PRESET: &str = "version = 1\nsun.color = [\n1.0, 0.8, 0.6,\n]\n[shadows]\ncascades = 2\n";
const LOADOUT: &str = "version = 1\n[[worn]]\nid = \"banner\"\n[[worn]]\nid = \"katana\"\n\
    placement = { joint = \"hand.l\", position = [0.1, 0, 0], degrees = [108, 0, 0] }\n";
const GRID: &str = "version = 1\ncell = [16, 10]\nanchor = [8, 9]\nviews = [\"left\", \"right\"]\n\
    [actions.\"coup d'épée\"]\nsheet = \"épée 1.PNG\"\ncount = 2\nticks = [3, 4]\n";
const ASEPRITE: &str = r#"{ "frames": [
 { "filename": "é 0", "frame": { "x": 2, "y": 0, "w": 4, "h": 4 }, "rotated": false,
   "spriteSourceSize": { "x": 1, "y": 0, "w": 4, "h": 4 }, "trimmed": true,
   "sourceSize": { "w": 8, "h": 8 }, "duration": 100 } ],
 "meta": { "image": "épée 1.PNG", "size": { "w": 48, "h": 20 },
  "frameTags": [ { "name": "à terre", "from": 0, "to": 0, "direction": "pingpong" } ],
  "slices": [ { "name": "hand",
   "keys": [ { "frame": 0, "bounds": { "x": 1, "y": 1, "w": 2, "h": 2 } } ] } ] } }
"#;

fn read_preset(path: &Path) -> Result<String> {
    let mut settings = App::new().context.settings;
    settings.load_preset(path)?;
    Ok(settings.list().into_iter().map(|setting| setting.value + " ").collect())
}

/// A damaged file only warns when it is read, and is named when it would be replaced.
fn read_kept_settings(path: &Path) -> Result<String> {
    App::new().set_user_folder(path.parent().unwrap()).context.save_settings()?;
    Ok(fs::read_to_string(path.with_file_name("settings.toml")).unwrap())
}

/// With a line for each value, so that lines can be dropped and repeated.
fn profile() -> String {
    let stored = include_str!("../stored/profile-1.json");
    format!("{:#}\n", serde_json::from_str::<serde_json::Value>(stored).unwrap())
}

fn read_profile(path: &Path) -> Result<String> {
    let profile = Profile::load(path)?;
    let comparison = Comparison::new(&profile, &profile, &CompareOptions::default());
    Ok(format!("{}{comparison}", profile.to_json()))
}

fn read_bindings(path: &Path) -> Result<String> {
    let mut app = App::new();
    app.add_actions([Action::button("jump", [Button::Space]), Action::axis_2d("move")])?;
    let bindings = app.set_user_folder(path.parent().unwrap()).context.input.bindings();
    match bindings.file_problem() {
        Some(problem) => Err(Error::other(problem.to_owned())),
        None => Ok(format!("{:?}", ["jump", "move.up"].map(|it| bindings.buttons(it)))),
    }
}

fn read_sprites(path: &Path) -> Result<String> {
    Ok(format!("{:?}", SpriteSetBuilder::import(path)?))
}

fn read_loadout(path: &Path) -> Result<String> {
    static BODY: LazyLock<Model> = LazyLock::new(|| bunraku_figure::model().unwrap());
    Ok(format!("{:?}", Loadout::load(path, &Catalogue::built_in(), &BODY)?))
}

fn person() -> String {
    let folder = tempfile::tempdir().unwrap();
    Person::new(Appearance::man()).unwrap().save(folder.path().join("a.toml")).unwrap();
    fs::read_to_string(folder.path().join("a.toml")).unwrap()
}

/// Without the lines of its settings, which blank ones move.
fn read_case(path: &Path) -> Result<String> {
    let mut case = serde_json::to_value(Case::load(path)?).unwrap();
    case["settings"].as_array_mut().unwrap().iter_mut().for_each(|it| drop(it["line"].take()));
    Ok(case.to_string())
}

/// A scheme has no file of its own, so its errors get the name here.
fn read_scheme(path: &Path) -> Result<String> {
    let fault = |problem: String| Error::File { path: path.into(), problem };
    let bytes = bunraku::assets::read_file(path, 1 << 20)?;
    let scheme = Scheme::from_text(&String::from_utf8_lossy(&bytes));
    let original = Scheme::from_text(&example(include_str!("../../docs/retargeting.md")));
    Ok((scheme.map_err(|error| fault(error.to_string()))? == original.unwrap()).to_string())
}

fn saved_game() -> Result<App> {
    let scene = Scene::new("été", "", |app| {
        app.on_start(|game| {
            let hero = game.world.spawn((Saved::new("héros"), Transform::IDENTITY));
            game.world.spawn((Saved::new("épée"), Transform::IDENTITY, Parent::new(hero)));
            Ok(())
        });
        Ok(())
    });
    scene.app(3)
}

/// Without its checksum, which would refuse every change at once.
fn save() -> String {
    let (folder, mut app) = (tempfile::tempdir().unwrap(), saved_game().unwrap());
    app.advance(0.1).unwrap();
    app.save(folder.path().join("a.toml")).unwrap();
    let text = fs::read_to_string(folder.path().join("a.toml")).unwrap();
    text.split_inclusive('\n').filter(|line| !line.starts_with("checksum")).collect()
}

fn read_save(path: &Path) -> Result<String> {
    let mut app = saved_game()?;
    app.load(path)?;
    Ok(format!("{:?}", app.state_hash()))
}

fn folder() -> TempDir {
    let folder = tempfile::Builder::new().prefix("mes données ").tempdir().unwrap();
    let sheet = Image::new(48, 20, vec![255; 48 * 20 * 4]).unwrap();
    for name in ["épée 1.PNG", "leaf.png"] {
        sheet.save_png(folder.path().join(name)).unwrap();
    }
    folder
}

#[test]
fn the_way_a_text_is_saved_changes_nothing_and_a_pointer_is_named() {
    let savers: [fn(&str) -> String; 5] = [
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| text.replace(" = ", "\t=\t").replace('\n', "\t\n\t"),
        |text| format!("\n\n{}", text.replace('\n', "\n \n\n")),
        |text| text.trim_end().into(),
    ];
    for Format { file, text, read } in formats() {
        let folder = folder();
        let load = |file: &str, text: &str| {
            fs::write(folder.path().join(file), text).unwrap();
            read(&folder.path().join(file)).map_err(|error| error.to_string())
        };
        let plain = Ok(load(file, &text).unwrap());
        savers.iter().for_each(|save| assert_eq!(load(file, &save(&text)), plain, "{text}"));
        // A sprite set remembers the name of its file.
        let upper = file.replace(".toml", ".TOML").replace(".json", ".JSON");
        assert_eq!(load(&upper, &text).map(|read| read.replace(&upper, file)), plain);
        let refusal = load(file, "version https://git-lfs.github.com/spec/v1\n").unwrap_err();
        assert!(refusal.contains(file) && refusal.contains("git lfs pull"), "{refusal}");
    }
}

/// `BUNRAKU_MUTATIONS=N` makes it N times as long.
#[test]
fn a_damaged_text_is_read_or_refused_with_its_name() {
    let times = std::env::var("BUNRAKU_MUTATIONS").map_or(1, |times| times.parse().unwrap());
    for Format { file, text, read } in formats() {
        let folder = folder();
        let path = folder.path().join(file);
        fs::write(&path, &text).unwrap();
        read(&path).expect("mutants of a faulty text would test nothing");
        let is_refused = |&seed: &u64| {
            let mutant = mutant(&text, &mut Random::new(seed));
            fs::write(&path, &mutant).unwrap();
            let outcome = std::panic::catch_unwind(|| read(&path).map_err(|it| it.to_string()));
            let outcome = outcome.unwrap_or_else(|_| panic!("seed {seed} panicked: {mutant}"));
            outcome.inspect_err(|error| assert!(error.contains(file), "{error}: {mutant}")).is_err()
        };
        assert!((0..30 * times).filter(is_refused).count() > 0, "{text}");
    }
}

/// Replaces a few numbers or words, or drops or repeats a few lines.
fn mutant(text: &str, random: &mut Random) -> String {
    let odd = "0 -1 1 2 255 65535 65536 4294967295 9223372036854775807 1e-40 1e30 1e300 nan inf é";
    let odd: Vec<&str> = odd.split(' ').chain(["", "[]", "\"\""]).collect();
    let mut pick = |count| random.below(count);
    let mut text = text.to_owned();
    for _ in 0..=pick(2) {
        let is_word = |letter: char| letter.is_alphanumeric() || "._".contains(letter);
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let words: Vec<&str> = text.split(|it| !is_word(it)).filter(|it| !it.is_empty()).collect();
        let numbers: Vec<&str> =
            words.iter().copied().filter(|it| it.parse::<f64>().is_ok()).collect();
        let (old, new) = match pick(6) {
            _ if numbers.is_empty() => break,
            0 => (lines[pick(lines.len())], ""),
            1 => (lines[pick(lines.len())], lines[pick(lines.len())]),
            2 => (words[pick(words.len())], words[pick(words.len())]),
            _ => (numbers[pick(numbers.len())], odd[pick(odd.len())]),
        };
        let start = old.as_ptr().addr() - text.as_ptr().addr();
        text = [&text[..start], new, &text[start + old.len()..]].concat();
    }
    text
}
