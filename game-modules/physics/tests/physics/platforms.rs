//! What rides on platforms.

use crate::game::*;
use bunraku::anim::humanoid::{Bone, Side};
use bunraku::math::vec3;
use bunraku::prelude::*;
use bunraku_characters::{Character, Controller, FootIk, JointKey, Ragdoll};
use bunraku_physics::{Platform, Prop};
use std::sync::Arc;

/// A deck of 6 m whose top is at its origin.
fn deck(app: &mut App, place: impl Fn(f32) -> Transform + Send + 'static) -> Entity {
    let deck =
        spawn(app, Vec3::ZERO, (hollow(6.0, 0.2, 6.0).at(Vec3::Y * -0.1), Platform::default()));
    drive(app, deck, place);
    deck
}

/// Rises, sinks, sways and turns.
fn voyage(time: f32) -> Transform {
    let at = Transform::from_xyz(3.0 * time, 2.0 - 2.0 * (2.0 * time).cos(), time.sin());
    at.with_rotation(Quat::from_rotation_y(time))
}

fn on(app: &App, deck: Entity, point: Vec3) -> Vec3 {
    get::<Transform>(app, deck).to_affine().inverse().transform_point3(point)
}

#[test]
fn a_controller_rides_a_lift_up_and_down_at_any_speed_and_walks_off_at_the_top() {
    for speed in [0.5, 3.0, 40.0] {
        let mut app = game();
        let height = move |time: f32| (speed * (1.0 - (time - 1.0).abs())).max(0.0);
        let lift = deck(&mut app, move |time| Transform::from_xyz(0.0, height(time), 0.0));
        let hero = walker(&mut app, Vec3::X, Vec3::ZERO);
        watch(&mut app, 3, 60, |app| {
            let hero = get::<Controller>(app, hero);
            assert_near(on(app, lift, hero.position()), Vec3::X, 1e-4);
            assert!(hero.is_grounded() && hero.smooth_position() == hero.position(), "{hero:?}");
        });
    }

    let mut app = game();
    spawn(&mut app, vec3(8.05, 1.5, 0.0), (block(10.0, 3.0, 6.0),));
    deck(&mut app, |time| Transform::from_xyz(0.0, (2.0 * (time - 1.0)).clamp(0.0, 3.0), 0.0));
    let hero = walker(&mut app, Vec3::X * -4.0, Vec3::X * 4.0);
    run(&mut app, 240);
    assert!(feet(&app, hero).x > 5.0 && (feet(&app, hero).y - 3.0).abs() < 1e-4);
}

#[test]
fn a_rider_turns_with_its_deck_and_lands_where_it_jumped() {
    let mut app = void();
    let (ship, hero) = (deck(&mut app, voyage), walker(&mut app, Vec3::X * 2.0, Vec3::ZERO));
    let by_the_toes = walker(&mut app, Vec3::X * -3.1, Vec3::ZERO);
    run(&mut app, 150);
    assert_near(on(&app, ship, feet(&app, hero)), Vec3::X * 2.0, 1e-3);
    assert_near(on(&app, ship, feet(&app, by_the_toes)), Vec3::X * -3.1, 1e-3);
    assert!((get::<Controller>(&app, hero).yaw() - 2.5).abs() < 1e-3);

    let mut app = void();
    let ferry = deck(&mut app, |time| Transform::from_xyz(5.0 * time, 2.0 * time, 0.0));
    let hero = walker(&mut app, Vec3::ZERO, Vec3::ZERO);
    run(&mut app, 10);
    edit(&app, hero, Controller::jump);
    let mut highest = 0.0_f32;
    watch(&mut app, 2, 60, |app| highest = highest.max(on(app, ferry, feet(app, hero)).y));
    assert_near(on(&app, ferry, feet(&app, hero)), Vec3::ZERO, 0.01);
    assert!((0.85..1.15).contains(&highest), "{highest}");
}

#[test]
fn a_moving_wall_pushes_a_controller_along_and_never_passes_it() {
    for (speed, height) in [(1.0, 3.0), (1.0, 0.6), (60.0, 3.0)] {
        let mut app = game();
        let wall = spawn(&mut app, Vec3::ZERO, (hollow(0.01, height, 4.0), Platform::default()));
        drive(&mut app, wall, move |time| Transform::from_xyz(speed * time, height / 2.0, 0.0));
        let hero = walker(&mut app, Vec3::X * (0.5 + speed / 30.0), Vec3::ZERO);
        run(&mut app, 60);
        assert_near(feet(&app, hero), Vec3::X * (speed + 0.3), 0.02);
        assert!(!get::<Controller>(&app, hero).is_crushed());
    }
}

#[test]
fn a_riders_feet_move_on_the_deck_as_they_do_on_still_ground() {
    let toes = Side::BOTH.map(|it| Bone::Foot(it).index_in(&FIGURE).unwrap());
    let tracks = |moves: bool| {
        let mut app = void();
        let ship =
            deck(&mut app, move |time| voyage(if moves { (time - 0.1).max(0.0) } else { 0.0 }));
        let hero = walker(&mut app, Vec3::X * 2.0, Vec3::ZERO);
        app.context.world.insert(hero, figure()).unwrap();
        app.context.world.insert_one(hero, FootIk::new(&FIGURE).unwrap()).unwrap();
        let mut tracks = Vec::new();
        watch(&mut app, 2, 144, |app| {
            let [deck, body] = [ship, hero].map(|it| get::<GlobalTransform>(app, it).affine());
            let instance = app.context.world.get::<&ModelInstance>(hero).unwrap();
            let joint =
                |it| (deck.inverse() * body).as_affine3a() * instance.joint_transform(it).unwrap();
            tracks.extend(toes.map(|it| Vec3::from(joint(it).translation)));
            assert_eq!(get::<Character>(app, hero).movement().speed(), 0.0);
        });
        assert!((0..2).all(|leg| get::<FootIk>(&app, hero).is_planted(leg)));
        tracks
    };
    tracks(true)
        .into_iter()
        .zip(tracks(false))
        .for_each(|(ship, land)| assert_near(ship, land, 2e-3));
}

#[test]
fn crates_and_ragdolls_ride_and_fall_when_the_deck_goes() {
    let mut app = game();
    let shape = block(8.0, 0.2, 8.0).at(Vec3::Y * -0.1);
    let ship = spawn(&mut app, Vec3::ZERO, (shape, Platform::default()));
    drive(&mut app, ship, |time| {
        let way = 0.5 - (1.5 * (time - 4.0).clamp(0.0, 2.1)).cos() / 2.0;
        Transform::from_xyz(way, 1.0 + 2.0 * way, 0.0).with_rotation(Quat::from_rotation_y(way))
    });
    let (load, body) = (
        crate_at(&mut app, vec3(-2.0, 1.4, 0.0), 20.0),
        spawn(&mut app, vec3(1.0, 1.0, 0.0), figure()),
    );
    let doll = Ragdoll::of(&app.context.world, body, &Arc::new(FIGURE.ragdoll_rig().unwrap()));
    app.context.world.insert_one(body, doll.unwrap()).unwrap();
    let head = |app: &App| get::<Ragdoll>(app, body).position(Bone::Head);
    run(&mut app, 240);
    assert!(get::<Prop>(&app, load).is_asleep() && get::<Ragdoll>(&app, body).is_at_rest());
    let lying = on(&app, ship, head(&app));
    assert!((0.0..0.35).contains(&lying.y), "{lying}");
    run(&mut app, 200);
    assert_near(on(&app, ship, head(&app)), lying, 2e-3);
    assert_near(on(&app, ship, place(&app, load)), vec3(-2.0, 0.4, 0.0), 0.03);
    run(&mut app, 120);
    assert!(get::<Prop>(&app, load).is_asleep());

    app.context.world.despawn(ship).unwrap();
    run(&mut app, 150);
    assert!((0.0..0.35).contains(&head(&app).y) && (place(&app, load).y - 0.4).abs() < 0.01);
}
