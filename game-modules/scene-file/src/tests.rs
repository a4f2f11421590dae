//! Scene files, started with no device.

use crate::{Name, from_text, load};
use bunraku::{Random, ecs::Component, prelude::*, render::SunSettings};
use bunraku_crowd::Crowd;
use bunraku_fire::Fire;
use std::{fs, path::Path};

const BOX: &str = "version = 1\nmodels.box = { cuboid = [1, 1, 1] }\n";

fn start(scene: Result<Scene>) -> Result<App> {
    let mut app = scene?.app(0)?;
    app.advance(0.0)?;
    app.update_frame()?;
    Ok(app)
}

fn started(text: &str) -> Result<App> {
    start(from_text(Path::new("camp.toml"), text))
}

fn part<T: Component + Clone>(app: &App, name: &str) -> T {
    let entity = Name::find(&app.context, name).unwrap();
    T::clone(&app.context.world.get::<&T>(entity).unwrap())
}

fn position(app: &App, name: &str) -> Vec3 {
    let entity = Name::find(&app.context, name).unwrap();
    app.context.world.get::<&GlobalTransform>(entity).unwrap().position().as_vec3()
}

#[track_caller]
fn assert_near(found: Vec3, wanted: [f32; 3]) {
    assert!(found.distance(wanted.into()) < 1e-3, "{found} is not {wanted:?}");
}

#[test]
fn objects_lights_fires_and_the_camera_are_where_the_file_says() {
    let app = started(&format!(
        "{BOX}settings.sun = {{ elevation = 0.25, color = [1, 0.5, 0] }}
        camera = {{ position = [3, 5, -4], look_at = [1, 2, 0] }}
        object = [
            {{ name = 'a', position = [10, 0, 0], degrees = [90, 90, 0], scale = 2 }},
            {{ name = 'b', parent = 'a', position = [0, 1, 0], light = {{ intensity = 7, range = 3 }} }},
            {{ name = 'c', position = [0, 0, 1], look_at = [5, 0, 1], light = {{ intensity = 1, cone = [0.1, 0.2] }} }},
            {{ name = 'd', position = [0, 0, 1], look_at = [5, 0, 1], model = 'box', fire = {{ height = 2 }} }},
        ]"
    ))
    .unwrap();
    // About X, +Y becomes +Z; about Y, that becomes +X.
    assert_near(position(&app, "b"), [12.0, 0.0, 0.0]);
    let light = part::<PointLight>(&app, "b");
    assert_eq!((light.intensity, light.range), (7.0, 3.0));
    assert_eq!(part::<SpotLight>(&app, "c").outer_angle, 0.2);
    assert_near(part::<Transform>(&app, "c").rotation * Vec3::NEG_Z, [1.0, 0.0, 0.0]);
    assert_near(part::<Transform>(&app, "d").rotation * Vec3::Z, [1.0, 0.0, 0.0]);
    assert_eq!(part::<Fire>(&app, "d").height, 2.0);

    let game = &app.context;
    let camera = game.world.get::<&GlobalTransform>(game.camera().unwrap()).unwrap();
    assert_near(camera.position().as_vec3(), [3.0, 5.0, -4.0]);
    assert_near(camera.rotation() * Vec3::Z * 29_f32.sqrt(), [2.0, 3.0, -4.0]);
    let sun = game.settings.get::<SunSettings>();
    assert_eq!((sun.elevation, sun.color), (0.25, Vec3::new(1.0, 0.5, 0.0)));
}

#[test]
fn a_crowd_stands_in_ranks_and_marches_where_it_faces() {
    let crowd = "model = 'box', count = 6, columns = 3, spacing = 4, yaw_degrees = 90";
    let text = format!("{BOX}crowd = [{{ {crowd}, position = [10, 0, 0], speed = 2 }}]");
    let mut app = started(&text).unwrap();
    app.advance_to_tick(60).unwrap();
    let crowd = app.context.single::<Crowd>().unwrap();
    let wanted = [14.0, 10.0].into_iter().flat_map(|x| [4.0, 0.0, -4.0].map(|z| [x, 0.0, z]));
    assert_eq!(crowd.len(), 6);
    for (member, wanted) in crowd.ids().zip(wanted) {
        let found = crowd.position(member).unwrap();
        assert!(found.distance(wanted.into()) < 0.01, "{found} is not {wanted:?}");
    }
}

#[test]
fn the_manuals_example_plays_its_clip_and_holds_its_torch() {
    let manual = include_str!("../docs/scene-files.md");
    let text = manual.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let app = started(text).unwrap();
    let (game, sentry) = (&app.context, Name::find(&app.context, "sentry").unwrap());
    let body = game.world.get::<&ModelInstance>(sentry).unwrap();
    let clip = game.world.get::<&ClipPlayer>(sentry).unwrap().clip();
    assert_eq!(body.model().clips()[clip].name(), "attention");

    let hand = body.joint_transform(body.model().skeleton().find("hand.r").unwrap()).unwrap();
    let mut torches = game.world.query::<&GlobalTransform>().with::<&Fire>();
    assert_near(torches.iter().next().unwrap().position().as_vec3(), hand.translation.into());
    assert_eq!(game.single::<Crowd>().unwrap().len(), 400);
}

#[test]
fn a_file_from_windows_finds_its_models_from_its_own_folder() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("mes modèles")).unwrap();
    let triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    fs::write(folder.path().join("mes modèles/épée.obj"), triangle).unwrap();
    let text = "\u{feff}version = 1\r\n\r\n[models.a]\r\n\tfile = 'mes modèles\\épée.obj'\r\n\
        [[object]]\r\nmodel = 'a'\r\n";
    let path = folder.path().join("un été.TOML");
    fs::write(&path, text).unwrap();
    assert_eq!(load(&path).unwrap().name(), "un été");
    let app = start(load(&path)).unwrap();
    assert_eq!(app.context.single::<ModelInstance>().unwrap().model().name(), "épée");
}

#[test]
fn each_fault_names_the_file_the_line_and_the_repair() {
    for (line, wanted) in [
        ("objects = []", "no key \"objects\"; did you mean \"object\"?"),
        ("object = [{ postion = [0, 0, 0] }]", "did you mean \"position\"?"),
        ("object = [{ light = { intensity = 1, colour = [1, 1, 1] } }]", "mean \"color\"?"),
        ("object = [{ model = 'box', fire = { hieght = 1 } }]", "did you mean \"height\"?"),
        ("crowd = [{ model = 'box', count = 1, clip = [] }]", "did you mean \"clips\"?"),
        ("camera.lookat = [0, 0, 0]", "did you mean \"look_at\"?"),
        ("settings.sun.elevaton = 1", "sun.elevation"),
        ("settings.sun.elevation = 99", "sun.elevation"),
        ("settings = 3", "expected a map"),
        ("models.a = { built_in = 'figur' }", "did you mean \"figure\"?"),
        ("models.a = { built_in = 'figure', props = ['speer'] }", "did you mean \"spear\"?"),
        ("models.a = { sphere = 1, props = ['spear'] }", "only the built-in figure"),
        ("models.a = { sphere = 1, plane = 1 }", "exactly one of"),
        ("models.a = {}", "exactly one of"),
        ("models.a = { file = 'a.glb', metallic = 1 }", "its own materials"),
        ("models.a = { file = 'absent.glb' }", "absent.glb"),
        ("models.a = { sphere = 0 }", "out of range"),
        ("object = [{ model = 'boxx' }]", "did you mean \"box\"?"),
        ("object = [{ position = [1, 2, 3, 4] }]", "4 numbers; give 3"),
        ("object = [{ position = [1, nan, 3] }]", "out of range"),
        ("object = [{ name = 'a' }, { name = 'a' }]", "is taken"),
        ("object = [{ name = 'a', parent = 'a' }]", "no earlier object"),
        ("object = [{ joint = 'head' }]", "add `parent"),
        ("object = [{ name = 'a' }, { parent = 'a', joint = 'head' }]", "model"),
        ("object = [{ name = 'a', model = 'box' }, { parent = 'a', joint = 'head' }]", "head"),
        ("object = [{ animation = { clip = 'run' } }]", "add `model"),
        ("object = [{ model = 'box', animation = { clip = 'run' } }]", "run"),
        ("object = [{ model = 'box', hide = ['lid'] }]", "lid"),
        ("object = [{ degrees = [0, 0, 0], look_at = [1, 1, 1] }]", "leave one out"),
        ("object = [{ light = { intensity = 1, cone = [20, 30] } }]", "radians"),
        ("object = [{ light = { intensity = 1, shadow = true } }]", "`cone`"),
        ("object = [{ model = 'box', fire = { center = [0, 0, 0] } }]", "no `size`"),
        ("object = [{ model = 'box', fire = { center = [9, 9, 9], size = [1, 1, 1] } }]", "box"),
        ("crowd = [{ model = 'box', count = 3_000_000 }]", "give 1 to 2000000"),
        ("crowd = [{ model = 'box', count = 1, clips = ['run'] }]", "run"),
        ("camera.position = [0, 1, 0]", "move it away"),
    ] {
        let message = started(&format!("{BOX}{line}\n")).err().expect(line).to_string();
        println!("{message}");
        assert!(message.starts_with("camp.toml: line 3: "), "{line}: {message}");
        assert!(message.contains(wanted), "{line}: {message}");
    }
    let newer = started("version = 2\nnovelty = 1").err().unwrap().to_string();
    assert!(newer.contains("update the engine"), "{newer}");
}

#[test]
fn a_damaged_file_starts_or_is_refused_by_line() {
    let text = format!(
        "{BOX}camera = {{ position = [3, 5, 4], field_of_view = 1 }}\nsettings.sun.elevation = 1
        [[object]]\nname = 'a'\nmodel = 'box'\nscale = 2\nlook_at = [0, 1, 0]
        [[object]]\nparent = 'a'\njoint = 'box'\nlight = {{ intensity = 1, cone = [0, 1] }}"
    );
    let digits: Vec<_> = text.match_indices(|it: char| it.is_ascii_digit()).collect();
    let strays = ["0", "-1", "3", "1e-30", "1e5", "1e39", "nan", "'a'", "[]", "{}", "`é", ""];
    let (mut random, mut refused) = (Random::new(1), 0);
    for _ in 0..300 {
        let (mut damaged, (at, _)) = (text.clone(), digits[random.below(digits.len())]);
        damaged.replace_range(at..=at, strays[random.below(strays.len())]);
        if let Err(error) = started(&damaged) {
            assert!(error.to_string().starts_with("camp.toml: line "), "{error}");
            refused += 1;
        }
    }
    assert!((50..250).contains(&refused), "{refused} of 300 were refused");
}
