//! Controllers among walls, stairs and each other.

use crate::game::*;
use bunraku::math::vec3;
use bunraku::{Random, prelude::*};
use bunraku_characters::{Blocking, Controller, Solid};
use bunraku_physics::{Collider, Layers, Platform};
use std::f32::consts::{FRAC_PI_2, TAU};

/// The height of a cell's roof.
const ROOF: f32 = 2.6;

/// Closes a cell around the origin with walls and a roof of no thickness, or of 2 mm. It gives the
/// walls' outward normals and distances, among which are sharp corners.
pub(crate) fn cell(app: &mut App, random: &mut Random) -> Vec<(Vec3, f32)> {
    let (sides, is_parked) = (3 + random.below(3), random.below(4) == 0);
    let mut walls = vec![(Vec3::Y, ROOF)];
    for side in 0..sides {
        let angle = (side as f32 + random.between(-0.15..0.15)) * TAU / sides as f32;
        walls.push((Quat::from_rotation_y(angle) * Vec3::Z, random.between(1.0..2.5)));
    }
    for (normal, distance) in &walls {
        let sheet = Collider::triangles(&MeshData::plane(60.0)).unwrap();
        let sheet = if random.below(2) == 0 { sheet } else { block(60.0, 0.002, 60.0) };
        let front = *normal * [1.0, -1.0][random.below(2)];
        let at = Transform::from_rotation(Quat::from_rotation_arc(Vec3::Y, front));
        let wall = app.context.world.spawn((at.with_translation(*normal * *distance), sheet));
        if is_parked {
            app.context.world.insert_one(wall, Platform::default()).unwrap();
        }
    }
    walls
}

/// How far the capsule is in the nearest wall or the roof.
fn trespass(hero: &Controller, walls: &[(Vec3, f32)]) -> f32 {
    let capsule = hero.capsule();
    let depths = walls.iter().flat_map(|(normal, distance)| {
        capsule.ends.map(|end| end.dot(*normal) + capsule.radius - distance)
    });
    depths.fold(f32::MIN, f32::max)
}

fn dash(hero: &mut Controller, random: &mut Random) {
    let way = vector(random, 1.0) * 10_f32.powf(random.between(0.0..3.5));
    match random.below(8) {
        0 => hero.launch(way),
        1 => hero.displace(way / 60.0),
        2 => hero.jump(),
        3 => hero.crouch(way.x > 0.0),
        _ => hero.steer(way),
    }
}

fn add_dashing(app: &mut App) {
    let dash_all = |game: &mut Context| {
        for hero in game.world.query_mut::<&mut Controller>() {
            (game.random.below(4) == 0).then(|| dash(hero, &mut game.random));
        }
        Ok(())
    };
    app.add_system(Stage::Gameplay, System::exclusive("dash", dash_all));
}

#[test]
fn a_controller_stays_in_a_cell_of_thin_walls_at_any_speed_and_step_length() {
    for seed in 0..20 {
        let (mut app, mut random) = (game(), Random::new(seed));
        let (walls, mut hero) = (cell(&mut app, &mut random), Controller::new(Vec3::ZERO));
        space(&mut app);
        hero.tuning.acceleration = [16.0, 1e5][random.below(2)];
        let mut nearest = f32::MIN;
        for step in 0..100 {
            dash(&mut hero, &mut random);
            let seconds = [0.002, 1.0 / 144.0, 1.0 / 60.0, 0.05][random.below(4)];
            hero.step(seconds, &*app.context.ground, &*app.context.obstacles);
            assert!(
                trespass(&hero, &walls).max(-hero.position().y) < 1e-3,
                "seed {seed}, step {step}: {hero:?}"
            );
            nearest = nearest.max(trespass(&hero, &walls[1..]));
        }
        assert!(nearest > -0.01, "seed {seed} meets no wall");
    }
}

#[test]
fn no_platform_forces_a_controller_through_a_wall_and_the_frame_rate_changes_nothing() {
    let mut crushed = 0;
    for seed in (0..20).chain([46]) {
        let play = |rate, crushed: &mut u32| {
            let (mut app, mut random) = (game(), Random::new(seed));
            let walls = cell(&mut app, &mut random);
            let hero = walker(&mut app, Vec3::ZERO, Vec3::ZERO);
            for _ in 0..2 {
                let size = vector(&mut random, 3.0).abs() + 0.01;
                let shape = [block, hollow][random.below(2)](size.x, size.y, size.z);
                let ram = spawn(&mut app, Vec3::ZERO, (shape, Platform::default()));
                let way = [Vec3::Y, vector(&mut random, 1.0).with_y(0.0), vector(&mut random, 1.0)];
                let (way, pace) =
                    (way[random.below(3)].normalize() * 5.0, random.between(1.0..12.0));
                let spin = vector(&mut random, 3.0) * random.below(2) as f32;
                drive(&mut app, ram, move |time| {
                    // It stops now and then, also in the middle of a body.
                    let time = time - (time % 0.5 - 0.35).max(0.0);
                    let at = Transform::from_translation(way * (pace * time).cos() + Vec3::Y);
                    at.with_rotation(Quat::from_scaled_axis(spin * time))
                });
            }
            if seed % 3 == 0 {
                crate_at(&mut app, vec3(0.3, 2.15, 0.0), 20.0);
            }
            if seed % 2 == 0 {
                add_dashing(&mut app);
            }
            watch(&mut app, 3, rate, |app| {
                let (hero, step) = (get::<Controller>(app, hero), app.context.clocks.steps());
                assert!(
                    trespass(&hero, &walls).max(-hero.position().y) < 5e-3,
                    "seed {seed}, step {step}: {hero:?}"
                );
                *crushed += u32::from(hero.is_crushed());
            });
            app.state_hash()
        };
        let hash = play(60, &mut crushed);
        if seed < 4 {
            assert_eq!(play([7, 144][seed as usize % 2], &mut 0), hash, "seed {seed}");
        }
    }
    assert!(crushed > 50, "{crushed}");
}

#[test]
fn a_controller_climbs_stairs_and_ramps_of_triangles_at_full_speed_but_no_high_step() {
    let size = vec3(2.0, 1.8, 3.0);
    for flight in [Solid::stairs(size, 10), Solid::stairs(size, 5), Solid::ramp(size)] {
        for speed in [1.35, 6.5] {
            let mut app = game();
            for side in [flight.turned(FRAC_PI_2), flight.turned(-FRAC_PI_2).at(Vec3::X * 3.0)] {
                app.context.world.spawn((Collider::triangles(&side.mesh()).unwrap(),));
            }
            let (hero, mut highest) = (walker(&mut app, Vec3::X * -4.0, Vec3::X * speed), 0.0_f32);
            run(&mut app, 30);
            while feet(&app, hero).x < 5.0 {
                run(&mut app, 1);
                let hero = get::<Controller>(&app, hero);
                assert!(hero.is_grounded() && hero.velocity().x == speed, "{flight:?} {hero:?}");
                highest = highest.max(hero.position().y);
            }
            assert!(highest > 1.74 && feet(&app, hero).y.abs() < 1e-5, "{flight:?} {highest}");
        }
    }
    for (height, climbs) in [(0.4, true), (0.45, false)] {
        for shape in [block, hollow] {
            let mut app = game();
            spawn(&mut app, vec3(6.0, height / 2.0, 0.0), (shape(10.0, height, 4.0),));
            let hero = walker(&mut app, Vec3::ZERO, Vec3::X * 3.0);
            run(&mut app, 60);
            assert_eq!(feet(&app, hero).x > 1.0, climbs, "{height}");
        }
    }
}

#[test]
fn blocking_controllers_never_overlap_and_others_walk_through() {
    let (mut app, mut random) = (game(), Random::new(4));
    let walls = cell(&mut app, &mut random);
    let start = |index: usize| vec3([-0.35, 0.35][index % 2], 0.0, [-0.35, 0.35][index / 2]);
    let crowd = [0, 1, 2, 3].map(|it| walker(&mut app, start(it), Vec3::ZERO));
    crowd.iter().for_each(|it| app.context.world.insert_one(*it, Blocking).unwrap());
    add_dashing(&mut app);
    let mut nearest = f32::MAX;
    watch(&mut app, 5, 60, |app| {
        for (index, one) in crowd.iter().enumerate() {
            assert!(trespass(&get(app, *one), &walls) < 1e-3);
            for other in &crowd[..index] {
                let apart = feet(app, *one) - feet(app, *other);
                if apart.y.abs() < 0.4 {
                    nearest = nearest.min(apart.with_y(0.0).length());
                }
            }
        }
    });
    assert!((0.6..0.61).contains(&nearest), "{nearest}");

    let mut app = game();
    let guard = walker(&mut app, Vec3::X, Vec3::ZERO);
    let [ghost, hero] = [(); 2].map(|()| walker(&mut app, Vec3::ZERO, Vec3::X * 2.0));
    [guard, hero].iter().for_each(|it| app.context.world.insert_one(*it, Blocking).unwrap());
    run(&mut app, 90);
    assert_near(feet(&app, hero), Vec3::X * 0.4, 0.005);
    assert!(feet(&app, guard) == Vec3::X && feet(&app, ghost).x > 2.5);
}

#[test]
fn a_controller_that_roams_a_heap_of_tilted_rocks_and_crates_sinks_into_none() {
    for seed in 2..6 {
        let (mut app, mut random) = (game(), Random::new(seed));
        for index in 0..24 {
            let size = vector(&mut random, 2.5).abs() + 0.05;
            let at = Transform::from_translation(vector(&mut random, 5.0).with_y(0.0));
            let rock = [block, hollow][index % 2](size.x, size.y, size.z);
            app.context.world.spawn((at.with_rotation(rotation(&mut random)), rock));
        }
        (0..4).for_each(|_| _ = crate_at(&mut app, vector(&mut random, 4.0).with_y(3.0), 20.0));
        let (hero, mut roamed) = (walker(&mut app, Vec3::Y * 5.0, Vec3::ZERO), 0.0);
        for step in 0..600 {
            let before = feet(&app, hero);
            if step % 30 == 0 {
                edit(&app, hero, |it: &mut Controller| {
                    it.steer(vector(&mut random, 6.0) - before / 2.0);
                    (random.below(2) == 0).then(|| it.jump());
                });
            }
            run(&mut app, 1);
            let hero = get::<Controller>(&app, hero);
            let sunk = space(&mut app).overlaps(hero.capsule(), Layers::LEVEL);
            let stride = hero.position().distance(before);
            assert!(sunk.is_empty() && hero.position().y > -1e-3, "seed {seed}: {sunk:?} {hero:?}");
            assert!(stride < 0.6, "seed {seed}, step {step}: {before} {hero:?}");
            roamed += stride;
        }
        assert!(roamed > 10.0, "seed {seed} is stuck: {:?}", get::<Controller>(&app, hero));
    }
}
