//! A small game that depends on all that a save must bring back.

use super::*;
use crate::{
    App, Button, Context, GlobalTransform, InputEvent, ModelInstance, OrbitCamera, Parent, Result,
    Scene, Stage, System,
};
use bunraku_anim::Transform;
use bunraku_assets::{Material, MeshData, Model};
use glam::Vec3;
use hecs::Entity;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fs, path::Path};

#[derive(Serialize, Deserialize)]
struct Walker {
    #[serde(with = "entity")]
    chases: Option<Entity>,
    patience: f32,
}

#[derive(Serialize, Deserialize)]
struct Arrow(u32);

#[derive(Serialize, Deserialize)]
struct Stunned;

/// A module's own.
struct Tally(u64);

fn dress_arrow(entity: Entity, game: &mut Context) -> Result<()> {
    let model = Model::from_mesh("arrow", MeshData::plane(1.0).build()?, Material::default());
    game.world.insert(entity, (Transform::IDENTITY, ModelInstance::new(model))).unwrap();
    Ok(())
}

/// Draws random numbers in the order of its queries, and spawns, despawns and re-sorts entities.
fn rules(game: &mut Context) -> Result<()> {
    let places: Vec<_> =
        game.world.query::<Entity>().with::<&Saved>().without::<&OrbitCamera>().iter().collect();
    for entity in places.iter().copied() {
        let is_walker = game.world.satisfies::<&Walker>(entity);
        let chased = game.world.get::<&Walker>(entity).ok().and_then(|it| it.chases);
        let pull =
            chased.and_then(|it| game.world.get::<&Transform>(it).ok().map(|it| it.translation));
        game.world.get::<&mut Transform>(entity).unwrap().translation +=
            Vec3::X * game.random.between(-1.0..1.0) + pull.unwrap_or_default() * 1e-3;
        let left = game.world.get::<&mut Arrow>(entity).ok().map(|mut arrow| {
            arrow.0 -= 1;
            arrow.0
        });
        match game.random.below(90) {
            _ if left == Some(0) => game.world.despawn(entity).unwrap(),
            0 if !is_walker => game.world.despawn(entity).unwrap(),
            1 | 2 if is_walker => {
                let arrow = game.world.spawn((Saved::new("arrow"), Arrow(9)));
                dress_arrow(arrow, game)?;
                game.world.get::<&mut Walker>(entity).unwrap().chases = Some(arrow);
            }
            3 if is_walker => game.world.insert_one(entity, Stunned).unwrap(),
            4..12 => drop(game.world.remove_one::<Stunned>(entity)),
            12 if is_walker => game.clocks.hit_stop(0.03),
            _ => {}
        }
    }
    game.single_mut::<Tally>()?.0 += places.len() as u64;
    Ok(())
}

fn keys(game: &mut Context) -> Result<()> {
    if game.input.was_pressed(Button::F5) {
        game.saves.save("quick");
    }
    if game.input.was_pressed(Button::F9) {
        game.saves.load("quick");
    }
    Ok(())
}

/// A later version of the game has `extras` more entities before the others.
fn yard(extras: usize) -> Scene {
    Scene::new("yard", "", move |app| {
        app.context.world.spawn((Tally(0),));
        app.add_system(Stage::Input, System::exclusive("keys", keys))
            .add_system(Stage::Gameplay, System::exclusive("rules", rules))
            .hash_component("tally", |tally: &Tally, hasher| _ = hasher.integer(tally.0))
            .rebuild_saved("arrow", dress_arrow)
            .save_component::<Walker>("walker")?
            .save_component::<Arrow>("arrow")?
            .save_component::<Stunned>("stunned")?
            .save_state(
                "tally",
                |game| Ok(Bytes(game.single::<Tally>()?.0.to_le_bytes().into())),
                |saved: Bytes, game| {
                    let bytes =
                        saved.0.try_into().map_err(|_| crate::Error::other("wrong length"))?;
                    game.single_mut::<Tally>()?.0 = u64::from_le_bytes(bytes);
                    Ok(())
                },
            )?;
        app.on_start(move |game| {
            game.clocks.set_scale(0.7);
            (0..extras).for_each(|_| _ = game.world.spawn((Transform::IDENTITY,)));
            let mut chases = None;
            for _ in 0..4 {
                let coin = game.world.spawn((Saved::new("coin"), Transform::IDENTITY));
                game.world.spawn((Transform::IDENTITY, Parent::new(coin)));
                let walker = Walker { chases, patience: f32::INFINITY };
                chases =
                    Some(game.world.spawn((Saved::new("walker"), Transform::IDENTITY, walker)));
            }
            let camera = game
                .world
                .spawn(OrbitCamera::new(Vec3::Y, 5.0).following(chases.unwrap()).bundle());
            game.world.insert_one(camera, Saved::new("camera")).unwrap();
            Ok(())
        });
        Ok(())
    })
}

fn run(app: &mut App, ticks: u64) {
    app.advance_to_tick(app.ticks() + ticks).unwrap();
}

/// Takes one tick.
fn tap(app: &mut App, button: Button) {
    app.send_input(InputEvent::Press(button));
    app.send_input(InputEvent::Release(button));
    run(app, 1);
}

fn outcome(app: &mut App) -> String {
    app.context.saves.take_outcome().unwrap().to_string()
}

fn shown(app: &mut App) -> Vec<(Entity, glam::DVec3, bool)> {
    app.update_frame().unwrap();
    let mut query = app.context.world.query::<(Entity, &GlobalTransform, Option<&ModelInstance>)>();
    query.iter().map(|(entity, place, model)| (entity, place.position(), model.is_some())).collect()
}

#[test]
fn a_game_that_is_saved_and_loaded_ends_as_one_that_never_was() {
    for seed in (0..24).chain([u64::MAX]) {
        let half = 1 + seed % 24 * 7;
        let [mut plain, mut saving] = [(); 2].map(|()| yard(0).app(seed).unwrap());
        for app in [&mut plain, &mut saving] {
            app.send_input(InputEvent::Wheel(2.0));
            run(app, half);
        }
        run(&mut plain, 1);
        tap(&mut saving, Button::F5);
        assert_eq!(outcome(&mut saving), "Saved \"quick\"");

        let mut fresh = yard(0).app(77).unwrap();
        fresh.load(saving.context.saves.path_of("quick").unwrap()).unwrap();
        assert_eq!(fresh.state_hash(), plain.state_hash(), "seed {seed}");
        assert_eq!(shown(&mut fresh), shown(&mut plain), "seed {seed}");

        saving.send_input(InputEvent::Wheel(-5.0));
        run(&mut saving, 50);
        tap(&mut saving, Button::F9);
        for app in [&mut plain, &mut saving, &mut fresh] {
            run(app, 200);
        }
        assert_eq!(outcome(&mut saving), "Loaded \"quick\"");
        assert_eq!((saving.ticks(), saving.context.clocks.ticks()), (half + 252, half + 201));
        assert_eq!(saving.state_hash(), plain.state_hash(), "seed {seed}");
        assert_eq!(fresh.state_hash(), plain.state_hash(), "seed {seed}");
    }
}

/// The name, place and quarry's place of each saved entity.
fn by_meaning(app: &App) -> Vec<String> {
    let world = &app.context.world;
    let place = |entity| world.get::<&Transform>(entity).ok().map(|it| it.translation);
    let mut query = world.query::<(Entity, &Saved, Option<&Walker>)>();
    let line = |(entity, saved, walker): (Entity, &Saved, Option<&Walker>)| {
        let quarry = walker.and_then(|it| place(it.chases?));
        format!("{} {:?} {quarry:?}", saved.name(), place(entity))
    };
    let mut lines: Vec<_> = query.iter().map(line).collect();
    lines.sort();
    lines
}

#[test]
fn a_later_game_with_other_ids_finds_the_same_entities() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..8 {
        let (mut old, mut new) = (yard(0).app(seed).unwrap(), yard(3).app(0).unwrap());
        run(&mut old, 70);
        old.save(folder.path().join("a.toml")).unwrap();
        new.load(folder.path().join("a.toml")).unwrap();
        assert_eq!(by_meaning(&new), by_meaning(&old));
        assert_eq!(new.context.world.len(), old.context.world.len() + 3);
    }
}

#[test]
fn unsaved_entities_are_as_the_scene_makes_them() {
    let scene = Scene::new("hall", "", |app| {
        app.context.world.spawn(("pillar",));
        Ok(())
    });
    let mut app = scene.app(0).unwrap();
    run(&mut app, 1);
    let world = &mut app.context.world;
    let pillar = world.iter().next().unwrap().entity();
    world.despawn(pillar).unwrap();
    let hero = world.spawn((Saved::new("hero"), Transform::from_translation(Vec3::X)));
    world.spawn((Saved::new("hat"), Parent::new(hero)));
    let spark = world.spawn(("spark",));
    assert_eq!(hero.id(), pillar.id());

    let path = app.context.saves.path_of("a").unwrap();
    app.save(&path).unwrap();
    app.load(&path).unwrap();
    let world = &app.context.world;
    let hero = app.context.single::<Parent>().unwrap().entity;
    assert_eq!(world.get::<&Transform>(hero).unwrap().translation, Vec3::X);
    assert_eq!((world.contains(pillar), world.contains(spark), world.len()), (true, false, 3));
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Health {
    now: f32,
    scars: BTreeMap<(u8, i8), Option<u64>>,
    motto: String,
}

fn hero<T: hecs::Component + Serialize + serde::de::DeserializeOwned>(
    format: fn() -> SaveFormat<T>,
    component: T,
) -> App {
    let scene = Scene::new("hero", "", move |app| {
        app.context.world.spawn((Saved::new("hero"),));
        app.save_component(format()).map(drop)
    });
    let mut app = scene.app(0).unwrap();
    let entity = app.context.world.iter().next().unwrap().entity();
    app.context.world.insert_one(entity, component).unwrap();
    app
}

#[test]
fn old_versions_are_upgraded_and_newer_ones_are_left_alone() {
    fn health(now: f32) -> Health {
        let scars = [((1, -1), None), ((2, 0), Some(u64::MAX))].into();
        Health { now, scars, motto: "'''\"\\\n\u{0}é".into() }
    }
    let second =
        || SaveFormat::new("health").version(2).upgrade_from(1, |old: u8| health(old.into()));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    let (mut old, mut new) = (hero(|| "health".into(), 7u8), hero(second, health(1.0)));
    old.save(&path).unwrap();
    let strict = hero(|| SaveFormat::new("health").version(2), 0u8).load(&path).unwrap_err();
    assert!(strict.to_string().contains("upgrade_from"), "{strict}");
    for _ in 0..2 {
        new.load(&path).unwrap();
        assert_eq!(*new.context.single::<Health>().unwrap(), health(7.0));
        new.save(&path).unwrap();
    }
    for error in [old.load(&path).unwrap_err(), old.save(&path).unwrap_err()] {
        assert!(
            error.to_string().contains("version 2, and this game 1; update the game"),
            "{error}"
        );
    }
    assert!(
        old.save_component::<u16>("health").is_err() && old.save_component::<u8>("health").is_ok()
    );
}

fn saved_yard() -> (App, std::path::PathBuf, String) {
    let mut app = yard(0).app(3).unwrap();
    run(&mut app, 40);
    tap(&mut app, Button::F5);
    outcome(&mut app);
    run(&mut app, 5);
    let path = app.context.saves.path_of("quick").unwrap();
    let text = fs::read_to_string(&path).unwrap();
    (app, path, text)
}

fn without_checksum(text: &str) -> String {
    text.lines().filter(|line| !line.starts_with("checksum")).map(|it| format!("{it}\n")).collect()
}

#[test]
fn a_damaged_save_is_reported_changes_nothing_and_is_not_replaced() {
    let (mut app, path, text) = saved_yard();
    let mut twin = saved_yard().0;
    let edited = |from: &str, to: &str| without_checksum(&text).replacen(from, to, 1);
    for (damaged, wanted) in [
        (String::new(), "damaged"),
        (text[..text.len() / 2].into(), "damaged"),
        (text.replacen("inf", "1.0", 1), "checksum"),
        (text.replacen("version = 1", "version = 9", 1), "update the engine"),
        (edited("patience", "patients"), "\"walker\" cannot be read"),
        (edited("free = \"", "free = \"0-4000000000 "), "ids are wrong"),
        (edited("free = \"", "free = \"1 "), "ids are wrong"),
    ] {
        fs::write(&path, &damaged).unwrap();
        for (key, start) in [(Button::F9, "Not loaded"), (Button::F5, "Not saved")] {
            tap(&mut app, key);
            run(&mut app, 1);
            let message = outcome(&mut app);
            assert!(message.starts_with(start) && message.contains(wanted), "{message}");
            assert!(message.contains("quick.toml"), "{message}");
        }
        run(&mut twin, 4);
        assert_eq!(app.state_hash(), twin.state_hash());
        assert_eq!(fs::read_to_string(&path).unwrap(), damaged);
    }

    // This fails last of all, when every entity has been restored.
    fs::write(&path, edited("tally = '\"", "tally = '\"AAAA")).unwrap();
    assert!(app.load(&path).unwrap_err().to_string().contains("\"tally\" cannot be restored"));
    assert_eq!(app.state_hash(), twin.state_hash());

    assert_eq!(app.context.saves.slots(), ["quick"]);
    app.context.saves.delete("quick").unwrap();
    tap(&mut app, Button::F9);
    assert!(outcome(&mut app).contains("no such save"));
    app.context.saves.save("../quick");
    tap(&mut app, Button::F5);
    assert!(outcome(&mut app).contains("cannot name a save"));
    assert_eq!(outcome(&mut app), "Saved \"quick\"");
}

#[test]
fn no_changed_byte_is_misread_or_panics() {
    let (mut app, path, text) = saved_yard();
    let load = |app: &mut App, path: &Path, bytes: &[u8]| {
        fs::write(path, bytes).unwrap();
        app.load(path).ok().map(|()| app.state_hash())
    };
    let right = load(&mut app, &path, text.as_bytes()).unwrap();
    let on_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(load(&mut app, &path, on_windows.as_bytes()), Some(right.clone()));

    let (unguarded, mut random) = (without_checksum(&text), crate::Random::new(1));
    for _ in 0..150 {
        let mut damage = |text: &str| {
            let mut bytes = text.as_bytes().to_vec();
            bytes[random.below(text.len())] = b"0179-v\" \n"[random.below(9)];
            bytes
        };
        assert!(load(&mut app, &path, &damage(&text)).is_none_or(|hash| hash == right));
        load(&mut app, &path, &damage(&unguarded));
    }
}

#[test]
fn a_recording_brings_the_save_that_it_loaded() {
    let (earlier, path, text) = saved_yard();
    fs::write(path.with_file_name("other.toml"), text).unwrap();
    let mut app = yard(0).app(5).unwrap();
    app.set_user_folder(earlier.context.user_folder().unwrap());
    let recorder = crate::InputRecorder::attach(&mut app, &yard(0)).unwrap();
    for key in [Button::F9, Button::F5, Button::F9] {
        tap(&mut app, key);
        run(&mut app, 20);
    }
    let script = path.with_file_name("played.script");
    recorder.script().save(&script).unwrap();

    let mut replay = yard(0).replay(crate::InputScript::load(script).unwrap(), None).unwrap();
    run(&mut replay, 63);
    assert_eq!((replay.seed(), replay.state_hash()), (3, app.state_hash()));
    assert_eq!(replay.context.saves.slots(), ["other", "quick"]);
}

/// Players keep their files, so this one must load for good.
#[test]
fn a_save_of_format_1_loads() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/save-1.toml");
    let mut app = yard(0).app(0).unwrap();
    app.load(&stored).unwrap();
    assert_eq!((app.seed(), app.context.clocks.steps()), (3, 28));
    assert_eq!(app.state_hash().parts_unlike(&SaveFile::open(&stored).unwrap().contents.hash), "");
}

#[test]
fn a_camera_whose_hero_is_gone_stays_where_it_was() {
    let (mut app, path, _) = saved_yard();
    let hero = app.context.single::<OrbitCamera>().unwrap().follows.unwrap();
    app.context.world.despawn(hero).unwrap();
    app.save(&path).unwrap();
    let mut loaded = yard(0).app(0).unwrap();
    loaded.load(&path).unwrap();
    run(&mut app, 1);
    run(&mut loaded, 1);
    assert_eq!(loaded.state_hash(), app.state_hash());
}
