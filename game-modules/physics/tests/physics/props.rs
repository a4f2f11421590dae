//! Loose props.

use crate::game::*;
use bunraku::math::vec3;
use bunraku::{Random, prelude::*};
use bunraku_characters::{Controller, Solid};
use bunraku_physics::*;

/// Throws props of each shape onto stairs and a moving deck, where a character walks into them.
pub(crate) fn tumble(app: &mut App) -> Vec<Entity> {
    let mut random = Random::new(5);
    app.context.world.spawn((Collider::solid(Solid::stairs(vec3(3.0, 1.0, 2.0), 5)).unwrap(),));
    let ferry = spawn(app, Vec3::ZERO, (block(2.0, 0.2, 2.0), Platform::default()));
    drive(app, ferry, |time| Transform::from_xyz(3.0, 0.3, time.min(3.0) - 1.5));
    let hero = walker(app, vec3(-4.0, 0.0, -1.6), Vec3::X * 2.0);
    let table = block(1.0, 0.1, 1.0).and(&block(0.3, 0.6, 0.3).at(Vec3::Y * -0.3));
    let wedge = Collider::solid(Solid::ramp(Vec3::splat(0.7))).unwrap();
    let shapes = [block(0.8, 0.8, 0.8), block(0.5, 0.6, 0.9), table, wedge];
    let mut entities = vec![ferry, hero];
    for (index, shape) in shapes.iter().cycle().take(16).enumerate() {
        let at = (vector(&mut random, 2.0) + Vec3::X).with_y(2.0 + index as f32 * 0.6);
        let prop = Prop::new(20.0).with_spin(vector(&mut random, 6.0));
        entities.push(spawn(app, at, (shape.clone(), prop)));
    }
    entities
}

#[test]
fn falls_throws_and_blows_follow_the_closed_forms() {
    let mut app = void();
    let free = || Prop::new(6.0).with_drag(0.0, 0.0);
    let thrown = spawn(
        &mut app,
        Vec3::ZERO,
        (block(1.0, 1.0, 1.0), free().with_velocity(vec3(2.0, 5.0, 0.0))),
    );
    let struck = spawn(&mut app, Vec3::Z * 9.0, (block(1.0, 1.0, 1.0), free()));
    edit(&app, struck, |it: &mut Prop| {
        it.push_at(Vec3::X * 3.0, vec3(0.0, 0.0, 9.5));
        it.push(Vec3::Z * 12.0);
        it.push(Vec3::NAN);
    });
    run(&mut app, 60);
    assert_near(place(&app, thrown), vec3(2.0, 5.0 - 9.81 / 2.0, 0.0), 0.03);
    assert_near(get::<Prop>(&app, struck).velocity(), vec3(0.5, -9.81, 2.0), 1e-3);
    // A cube's inertia is a sixth of its mass times the square of its side.
    assert_near(get::<Prop>(&app, struck).spin(), Vec3::Y * 1.5, 1e-3);
}

#[test]
fn a_slide_and_a_bounce_follow_the_closed_forms() {
    let mut app = game();
    let slider = spawn(
        &mut app,
        vec3(-1.0, 0.1, 0.0),
        (block(1.0, 0.2, 1.0), Prop::new(5.0).with_velocity(Vec3::X * 6.0)),
    );
    let ball = Collider::sphere(0.2).unwrap().with_bounce(0.7);
    let (ball, mut highest) =
        (spawn(&mut app, vec3(0.0, 2.2, 9.0), (ball, Prop::new(1.0))), 0.0_f32);
    run(&mut app, 45);
    watch(&mut app, 1, 60, |app| highest = highest.max(place(app, ball).y - 0.2));
    // It crosses the edge between the floor's triangles.
    assert_near(place(&app, slider), vec3(36.0 / (2.0 * 0.6 * 9.81) - 1.0, 0.1, 0.0), 0.05);
    assert!((highest - 2.0 * 0.49).abs() < 0.1, "{highest}");
}

#[test]
fn a_stack_rests_and_sleeps_until_what_is_under_it_goes() {
    let mut app = game();
    let shelf = spawn(&mut app, Vec3::Y * 0.5, (block(2.0, 1.0, 2.0),));
    let stack = [0.0, 1.0, 2.0].map(|it| crate_at(&mut app, Vec3::Y * (1.45 + 0.85 * it), 20.0));
    let rests_on = |app: &mut App, height: f32| {
        run(app, 240);
        for (level, entity) in stack.iter().enumerate() {
            let miss = place(app, *entity) - Vec3::Y * (height + 0.4 + 0.8 * level as f32);
            assert!(miss.y.abs() < 0.01 && miss.length() < 0.2, "{miss}");
            assert!(get::<Prop>(app, *entity).is_asleep());
        }
    };
    rests_on(&mut app, 1.0);
    let before = stack.map(|it| get::<Transform>(&app, it));
    run(&mut app, 60);
    assert_eq!(stack.map(|it| get::<Transform>(&app, it)), before);
    app.context.world.despawn(shelf).unwrap();
    rests_on(&mut app, 0.0);

    edit(&app, stack[0], |it: &mut Transform| it.translation = vec3(9.0, 3.0, 0.0));
    run(&mut app, 120);
    assert_near(place(&app, stack[0]), vec3(9.0, 0.4, 0.0), 0.03);
    assert!((place(&app, stack[1]).y - 0.4).abs() < 0.01);
}

#[test]
fn no_throw_passes_a_thin_wall_nor_does_what_it_strikes() {
    for speed in [10.0, 60.0, 300.0] {
        let mut app = game();
        spawn(&mut app, vec3(20.0, 0.0, 0.0), (hollow(0.002, 200.0, 200.0),));
        let target = crate_at(&mut app, vec3(17.5, 0.4, 0.0), 2.0);
        run(&mut app, 90);
        let shot = (Collider::sphere(0.1).unwrap(), Prop::new(50.0).with_velocity(Vec3::X * speed));
        let shots = [0.0, 5.0].map(|z| spawn(&mut app, vec3(15.0, 0.6, z), shot.clone()));
        run(&mut app, 60);
        for end in [shots[0], shots[1], target].map(|it| place(&app, it)) {
            assert!(end.x < 20.0 && end.y > 0.0, "{speed}: {end}");
        }
    }
}

#[test]
fn a_character_pushes_a_crate_up_to_a_wall_but_not_a_heavy_one_and_kicks_debris() {
    let mut app = game();
    spawn(&mut app, vec3(5.5, 1.0, 0.0), (hollow(1.0, 2.0, 3.0),));
    let [light, heavy] =
        [(0.0, 20.0), (5.0, 500.0)].map(|(z, mass)| crate_at(&mut app, vec3(1.0, 0.4, z), mass));
    let cup = block(0.2, 0.2, 0.2).with_layers(Layers::DEBRIS);
    let cup = spawn(&mut app, vec3(1.0, 0.1, 10.05), (cup, Prop::new(0.3)));
    let heroes = [0.0, 5.0, 10.0].map(|z| walker(&mut app, Vec3::Z * z, Vec3::X * 4.0));
    run(&mut app, 40);
    for _ in 0..60 {
        let before = feet(&app, heroes[0]).x;
        run(&mut app, 1);
        let pace = (feet(&app, heroes[0]).x - before) * 60.0;
        assert!((1.4..1.7).contains(&pace) && feet(&app, heroes[2]).y.abs() < 1e-5, "{pace}");
    }
    run(&mut app, 140);
    assert_near(place(&app, light), vec3(4.6, 0.4, 0.0), 0.05);
    assert_near(feet(&app, heroes[0]), Vec3::X * 3.9, 0.05);
    assert_near(place(&app, heavy), vec3(1.0, 0.4, 5.0), 0.01);
    assert_near(feet(&app, heroes[1]), vec3(0.3, 0.0, 5.0), 0.02);
    assert!(place(&app, cup).x > 1.5 && feet(&app, heroes[2]).x > 15.0);
}

#[test]
fn a_character_stands_on_a_crate_and_is_a_wall_to_a_thrown_one() {
    let mut app = game();
    let stool = crate_at(&mut app, Vec3::Y * 0.4, 20.0);
    let [above, beside] = [Vec3::Y * 1.5, Vec3::Z * 5.0].map(|it| walker(&mut app, it, Vec3::ZERO));
    let thrown = crate_at(&mut app, vec3(-2.0, 1.2, 5.0), 20.0);
    edit(&app, thrown, |it: &mut Prop| it.set_velocity(Vec3::X * 12.0));
    run(&mut app, 180);
    assert_near(feet(&app, above), Vec3::Y * 0.8, 0.01);
    assert_near(feet(&app, beside), Vec3::Z * 5.0, 1e-3);
    assert!(get::<Prop>(&app, stool).is_asleep() && place(&app, thrown).x < -0.6);
    edit(&app, beside, |it: &mut Controller| it.steer(Vec3::X));
    run(&mut app, 60);
    assert!(feet(&app, beside).x > 0.9);
}

#[test]
fn a_held_prop_follows_and_stops_nothing_and_falls_when_let_go() {
    let mut app = game();
    let (hero, load) =
        (walker(&mut app, Vec3::ZERO, Vec3::X), crate_at(&mut app, vec3(0.0, 0.4, 3.0), 20.0));
    run(&mut app, 30);
    let held = (Parent::new(hero), Transform::from_xyz(0.0, 1.0, 0.3));
    app.context.world.insert(load, held).unwrap();
    run(&mut app, 90);
    assert_near(feet(&app, hero), Vec3::X * (2.0 - 1.0 / 32.0), 1e-3);
    let hit = space(&mut app)
        .cast(Ray::new(feet(&app, hero) + Vec3::Y * 5.0, Vec3::NEG_Y, 9.0), Layers::HELD);
    assert!(
        hit.is_some_and(|hit| hit.entity == load && (hit.point.y - 1.4).abs() < 1e-3),
        "{hit:?}"
    );
    app.context.world.remove_one::<Parent>(load).unwrap();
    edit(&app, load, |it: &mut Transform| it.translation = vec3(0.0, 1.0, -3.0));
    run(&mut app, 60);
    assert_near(place(&app, load), vec3(0.0, 0.4, -3.0), 0.01);
}

#[test]
fn a_tumble_is_the_same_at_any_frame_rate_and_comes_to_rest() {
    let hashes = [60, 7, 144].map(|rate| {
        let mut app = game();
        tumble(&mut app);
        watch(&mut app, 4, rate, |_| {});
        let hash = app.state_hash();
        run(&mut app, if rate == 60 { 400 } else { 0 });
        let mut props = app.context.world.query::<(&Prop, &Transform)>();
        assert!(
            rate != 60
                || props.iter().all(|(prop, at)| prop.is_asleep() && at.translation.y > -0.01)
        );
        hash
    });
    assert!(hashes[0] == hashes[1] && hashes[0] == hashes[2]);
}
