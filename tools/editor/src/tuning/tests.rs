use crate::{harness::Harness, tests::exposure};
use bunraku::{InputEvent, prelude::*};
use std::path::Path;

/// One setting of each kind.
#[derive(Clone, Debug, Default, PartialEq)]
struct Wind {
    speed: f32,
    gusts: u32,
    is_on: bool,
    from: Vec3,
    dust: Vec3,
    name: String,
    season: u8,
    map: String,
}

impl Section for Wind {
    const NAME: &str = "wind";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::number("speed", &mut self.speed, 0.0..=40.0).unit("m/s").about("Of the Air"),
            Field::integer("gusts", &mut self.gusts, 0..=20).rebuilds(),
            Field::toggle("on", &mut self.is_on),
            Field::vector("from", &mut self.from, -1.0..=1.0),
            Field::color("dust", &mut self.dust, 0.0..=4.0),
            Field::text("name", &mut self.name),
            Field::choice("season", &mut self.season, &[("spring", 0), ("autumn", 1)]),
            Field::text("map", &mut self.map).at_start(),
        ]
    }
}

fn windy(folder: &Path) -> Harness {
    let scene = Scene::new("windy", "", |app| {
        app.context.settings.add(Wind { speed: 1.234_567, ..Wind::default() })?;
        app.on_start(|game| match game.settings.get::<Wind>().map.as_str() {
            "lost" => Err(Error::other("no such map")),
            map => {
                game.world.spawn((map.to_owned(),));
                Ok(())
            }
        });
        Ok(())
    });
    let mut h = Harness::new(scene.app(0).unwrap());
    h.game().settings.set("editor.presets", folder.to_str().unwrap()).unwrap();
    h.open("settings");
    h.enter("Search", "wind.");
    h
}

fn wind(h: &mut Harness) -> Wind {
    h.game().settings.get::<Wind>().clone()
}

#[test]
fn a_games_own_section_gets_a_control_of_each_kind() {
    let mut h = windy(Path::new(""));
    h.click("wind.speed value");
    h.key(Button::Enter);
    assert_eq!(wind(&mut h).speed, 1.234_567, "looking at a number must not round it");
    h.enter("wind.speed value", "nonsense");
    assert_eq!(wind(&mut h).speed, 1.234_567);
    h.enter("wind.speed value", "99");
    h.enter("wind.gusts value", "7");
    h.click("wind.on");
    h.enter("wind.from y", "-0.5");
    h.enter("wind.dust b", "3");
    h.enter("wind.name", "Föhn \"1\"");
    h.click("wind.season");
    h.click("autumn");
    let (from, dust, name) = (Vec3::Y * -0.5, Vec3::Z * 3.0, "Föhn \"1\"".into());
    let map = String::new();
    let wanted = Wind { speed: 40.0, gusts: 7, is_on: true, from, dust, name, season: 1, map };
    assert_eq!(wind(&mut h), wanted);

    h.click("wind.name");
    h.type_text("typo");
    h.key(Button::Escape);
    assert_eq!(wind(&mut h), wanted);

    h.click("wind.dust");
    h.click_at(h.rect("wind.dust").left_bottom() + egui::vec2(100.0, 150.0));
    let dust = wind(&mut h).dust;
    assert!(dust.z > 1.0 && dust.x > 0.0 && dust.x < dust.z, "{dust}");
}

#[test]
fn a_search_looks_in_keys_and_in_what_they_do() {
    let mut h = windy(Path::new(""));
    assert!(h.has("m/s") && !h.has("post.exposure"));
    h.hover("speed");
    h.frames(30);
    assert!(h.shows("Takes a number from 0 to 40 m/s") && h.has("Of the Air"));
    h.enter("Search", "AIR spe");
    assert!(h.has("wind.speed") && !h.has("wind.on"));
    h.enter("Search", "");
    h.game().settings.set("wind.on", "true").unwrap();
    h.click("Changed");
    assert!(h.has("wind.on") && !h.has("wind.speed") && !h.has("editor.open"));
}

#[test]
fn what_rebuilds_says_so_and_waits_for_the_end_of_a_drag() {
    let mut h = windy(Path::new(""));
    let slider = h.rect("wind.gusts");
    assert!(slider.y_range().contains(h.rect("rebuilds").center().y));
    h.send([h.cursor(slider.center()), InputEvent::Press(Button::MouseLeft)]);
    h.send([h.cursor(slider.right_center())]);
    assert_eq!((wind(&mut h).gusts, h.value("wind.gusts value").as_str()), (0, "20"));
    h.send([InputEvent::Release(Button::MouseLeft)]);
    assert_eq!(wind(&mut h).gusts, 20);
}

#[test]
fn what_only_a_start_reads_offers_a_restart_that_may_fail() {
    let mut h = windy(Path::new(""));
    assert!(h.has("restart") && !h.has("Restart the scene"));
    for (map, started_with) in [("lost", ""), ("coast", "coast")] {
        h.enter("wind.map", map);
        h.click("Restart the scene");
        h.frames(2);
        assert_eq!(*h.game().single::<String>().unwrap(), started_with);
        assert_eq!(h.has("Restart the scene"), map == "lost");
        assert!(h.shows("no such map"));
    }
}

#[test]
fn presets_are_saved_merged_exported_and_reset() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let mut h = windy(folder.path());
    let usual = wind(&mut h);
    h.click("Save");
    assert!(h.shows("has no name"));
    h.enter("wind.speed value", "12.5");
    h.enter("wind.name", "a \"b\" \\ é");
    h.enter("Preset", "gale");
    h.click("Save");
    assert_eq!(
        read("gale.toml"),
        "version = 1\n\n[wind]\nspeed = 12.5\nname = \"a \\\"b\\\" \\\\ é\"\n"
    );
    assert!(h.has("Replace"));
    let gale = wind(&mut h);

    h.click("Export");
    h.click("The changes, to the clipboard");
    assert_eq!(h.clipboard(), read("gale.toml"));
    h.click("Export");
    h.click("Every setting, to a file");
    assert!(
        read("gale.full.toml").contains("[post]") && !read("gale.full.toml").contains("[editor]")
    );

    h.click("Reset");
    assert_eq!(wind(&mut h), usual);
    h.click("wind.on");
    h.click("Load");
    h.click("gale");
    assert_eq!(wind(&mut h), Wind { is_on: true, ..gale.clone() });
    h.click("Load");
    h.click("gale.full");
    assert_eq!(wind(&mut h), gale);
}

#[test]
fn a_save_replaces_nothing_but_a_preset() {
    let folder = tempfile::tempdir().unwrap();
    let (mut h, path) = (windy(folder.path()), folder.path().join("old.toml"));
    h.click("wind.on");
    h.enter("Preset", "old");
    for (old, is_replaced) in [
        ("version = 1\n", true),
        ("version = 1\npost.bloom = 1\n", true),
        ("[package]\nname = 'game'\n", false),
        ("version = 1\n[sun]\n[[items]]\n", false),
        ("version = 1\n[post\n", false),
    ] {
        std::fs::write(&path, old).unwrap();
        h.frames(1);
        h.click("Replace");
        assert_eq!(std::fs::read_to_string(&path).unwrap() != old, is_replaced, "{old}");
        assert_eq!(h.shows("choose another name"), !is_replaced);
    }
}

#[test]
fn a_dropped_preset_is_loaded_or_refused_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let (mut h, path) = (Harness::new(App::new()), folder.path().join("dusk.toml"));
    std::fs::write(&path, "version = 1\n[post]\nexposure = 2\nblom = 1\n").unwrap();
    h.drop_file(&path);
    assert!(h.shows("line 4") && h.shows("did you mean \"post.bloom\""), "{:?}", h.texts());
    assert_eq!(exposure(&mut h), 0.0);
    std::fs::write(&path, "version = 1\npost.exposure = 2\n").unwrap();
    h.drop_file(&path);
    assert_eq!(exposure(&mut h), 2.0);
}

/// The test starts itself again, with a limit on the size of files at which the system kills it.
#[test]
#[cfg(unix)]
fn a_save_that_is_killed_half_way_leaves_the_old_file_whole() {
    use std::os::unix::process::ExitStatusExt;
    const FOLDER: &str = "BUNRAKU_KILLED_SAVE";
    const LENGTH: usize = 5000;
    let save = |folder: &Path, letter: &str, button| {
        let mut h = windy(folder);
        h.game().settings.set("wind.name", &letter.repeat(LENGTH)).unwrap();
        h.enter("Preset", "gale");
        h.click(button);
    };
    if let Some(folder) = std::env::var_os(FOLDER) {
        return save(folder.as_ref(), "b", "Replace");
    }
    let folder = tempfile::tempdir().unwrap();
    save(folder.path(), "a", "Save");
    let old = std::fs::read_to_string(folder.path().join("gale.toml")).unwrap();

    let saver = std::process::Command::new("sh")
        .args(["-c", "ulimit -c 0; ulimit -f 2; exec \"$0\" a_save_that_is_killed_half_way"])
        .arg(std::env::current_exe().unwrap())
        .env(FOLDER, folder.path())
        .output();
    assert!(saver.unwrap().status.signal().is_some());
    let read = |file: std::fs::DirEntry| std::fs::read_to_string(file.path()).unwrap();
    let mut files = std::fs::read_dir(folder.path()).unwrap().flatten().map(read);
    assert!(files.any(|part| part.ends_with("bbb") && part.len() < LENGTH));
    assert_eq!(std::fs::read_to_string(folder.path().join("gale.toml")).unwrap(), old);
}
