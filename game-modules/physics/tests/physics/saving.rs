//! Games that are saved and loaded with props in the air.

use crate::game::*;
use crate::props::tumble;
use bunraku::math::vec3;
use bunraku::{InputEvent, prelude::*, saving::Saved};
use bunraku_physics::*;
use std::path::Path;

/// Props tumble, more are dropped and some taken away, among `pillars` fixed colliders.
fn yard(floor: f32, pillars: u32) -> App {
    let build = move |app: &mut App| {
        app.add_module(Physics)?;
        spawn(app, Vec3::Y * floor, (Collider::triangles(&MeshData::plane(200.0))?,));
        let pillar = Collider::cylinder(0.3, 4.0)?;
        for index in 0..pillars {
            let at = vec3(-6.0 - (index % 100) as f32 * 3.0, 0.0, (index / 100) as f32 * 3.0 - 1.6);
            spawn(app, at, (pillar.clone(),));
        }
        let mut changing = tumble(app);
        let watch = Trigger::watching(Layers::PROPS | Layers::CHARACTERS);
        changing.push(spawn(app, Vec3::Y, (block(4.0, 1.0, 4.0), watch)));
        let orbit = OrbitCamera::new(Vec3::Y * 1.5, 6.0).with_angles(-1.57, 0.1);
        changing.push(app.context.world.spawn(orbit.following(changing[1]).bundle()));
        for entity in &changing {
            app.context.world.insert_one(*entity, Saved::new("thing")).unwrap();
        }
        app.rebuild_saved("ball", |entity, game| {
            game.world.insert_one(entity, Collider::sphere(0.3)?).map_err(Error::other)
        });
        let meddle = move |game: &mut Context| {
            let step = game.clocks.steps() as usize;
            if step.is_multiple_of(25) {
                let at = Transform::from_translation(vector(&mut game.random, 2.0).with_y(3.0));
                game.world.spawn((at, Collider::sphere(0.3)?, Prop::new(5.0), Saved::new("ball")));
            }
            if step.is_multiple_of(50) {
                game.world.despawn(changing[2 + step / 50]).map_err(Error::other)?;
            }
            Ok(())
        };
        // After the module's own systems, so that a save finds these changes still pending.
        app.add_system(Stage::Move, System::exclusive("meddle", meddle));
        Ok(())
    };
    Scene::new("yard", "Props tumble", build).app(3).unwrap()
}

fn props(app: &App) -> Vec<(Entity, Vec3, Prop)> {
    let mut props = app.context.world.query::<(Entity, &Transform, &Prop)>();
    let mut props: Vec<_> = props.iter().map(|it| (it.0, it.1.translation, it.2.clone())).collect();
    props.sort_by_key(|it| it.0);
    props
}

/// Changes a save on purpose, which its checksum would refuse.
fn rewrite(path: &Path, change: impl Fn(&str) -> String) {
    let text = std::fs::read_to_string(path).unwrap();
    let lines = text.lines().filter(|line| !line.starts_with("checksum = "));
    let text = lines.map(|line| format!("{line}\n")).collect::<String>();
    assert_ne!(change(&text), text);
    std::fs::write(path, change(&text)).unwrap();
}

#[test]
fn a_run_that_is_saved_and_loaded_in_mid_tumble_ends_with_the_same_hash() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut unbroken) = (folder.path().join("yard.toml"), yard(0.0, 3));
    let hashes: Vec<_> =
        (0..260).map(|_| (run(&mut unbroken, 1), unbroken.state_hash()).1).collect();
    let mut broken = yard(0.0, 3);
    for (tick, hash) in (1..).zip(&hashes) {
        run(&mut broken, 1);
        assert_eq!(broken.state_hash(), *hash, "tick {tick}");
        if [1, 37, 50, 75, 76, 100, 133, 200].contains(&tick) {
            assert!(props(&broken).iter().any(|it| it.2.spin().length() > 0.5));
            broken.save(&path).unwrap();
            // What happens between the save and the load is lost.
            broken.send_input(InputEvent::Wheel(1.0));
            run(&mut broken, 3);
            broken.load(&path).unwrap();
        }
    }
}

#[test]
fn props_go_on_from_their_components_when_the_cache_is_of_no_use() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut app) = (folder.path().join("yard.toml"), yard(0.0, 3));
    run(&mut app, 80);
    let other_version = |text: &str| text.replace("rapier 0.", "rapier 9.");
    let damaged = |text: &str| text.replacen("AAAAAAAA", "////////", 9);
    let mut ends = Vec::new();
    app.save(&path).unwrap();
    let (whole, saved) = (std::fs::read(&path).unwrap(), props(&app));
    run(&mut app, 2);
    let expected = props(&app);
    for change in [other_version, damaged] {
        std::fs::write(&path, &whole).unwrap();
        rewrite(&path, change);
        app.load(&path).unwrap();
        assert_eq!(props(&app), saved);
        run(&mut app, 2);
        assert_ne!(props(&app), expected);
        props(&app).iter().zip(&expected).for_each(|(a, b)| assert_near(a.1, b.1, 0.03));
        run(&mut app, 150);
        assert!(props(&app).iter().all(|it| it.1.y > -0.01));
        ends.push(app.state_hash());
    }
    assert_eq!(ends[0], ends[1]);
}

#[test]
fn a_save_does_not_grow_with_the_level_nor_bring_back_its_old_shape() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("yard.toml");
    let sizes = [3000, 3].map(|pillars| {
        let mut app = yard(0.0, pillars);
        run(&mut app, 99);
        app.save(&path).unwrap();
        std::fs::metadata(&path).unwrap().len()
    });
    assert!(sizes[0] < sizes[1] + 2000, "{sizes:?}");

    let mut updated = yard(-1.0, 3);
    updated.load(&path).unwrap();
    run(&mut updated, 100);
    assert!(props(&updated).iter().any(|it| (-1.0..-0.5).contains(&it.1.y)));
}
