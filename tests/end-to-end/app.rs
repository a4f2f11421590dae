//! The game loop, with no device.

use crate::studio::FIGURE;
use bunraku::{InputEvent, InputScript, math::DVec3, prelude::*};
use std::sync::{Arc, Mutex};

fn frame(app: &mut App, rate: u32) {
    app.advance(1.0 / f64::from(rate)).unwrap();
    app.update_frame().unwrap();
}

fn taps(button: Button, times: &[(f64, f64)]) -> InputScript {
    let mut script = InputScript::default();
    for (down, up) in times {
        script.push(*down, InputEvent::Press(button)).push(*up, InputEvent::Release(button));
    }
    script
}

fn runner(app: &mut App) -> Entity {
    let player = ClipPlayer::new(&FIGURE, "run").unwrap();
    app.context.world.spawn((Transform::IDENTITY, ModelInstance::new(FIGURE.clone()), player))
}

fn position(app: &App, entity: Entity) -> DVec3 {
    app.context.world.get::<&GlobalTransform>(entity).unwrap().position()
}

/// Holding W walks at random, and each press spawns something and stops the game for a moment.
fn wander(game: &mut Context) -> Result<()> {
    if game.input.was_pressed(Button::W) {
        game.clocks.hit_stop(0.1);
        game.world.spawn((Transform::from_xyz(0.0, game.clocks.steps() as f32, 0.0),));
    }
    for transform in game.world.query_mut::<&mut Transform>() {
        transform.translation.x +=
            game.random.between(0.0..1.0) * f32::from(game.input.is_held(Button::W));
    }
    Ok(())
}

#[test]
fn the_game_is_the_same_at_30_60_and_144_frames_a_second() {
    let state = |seed, rate| {
        let mut app = App::with_seed(seed);
        let figure = runner(&mut app);
        app.set_input_script(taps(Button::W, &[(0.21, 0.6), (0.9, 0.91), (1.3, 1.75)]))
            .add_system(Stage::Gameplay, System::exclusive("wander", wander))
            .add_system(
                Stage::Pose,
                System::exclusive("sparkle", |game| {
                    game.visual_random.bits();
                    Ok(())
                }),
            );
        (0..2 * rate).for_each(|_| frame(&mut app, rate));
        let pose = app.context.world.get::<&ModelInstance>(figure).unwrap().pose().clone();
        let places: Vec<_> = app.context.world.query::<&Transform>().iter().copied().collect();
        (app.context.clocks.steps(), places, pose, app.context.random.bits())
    };
    let expected = state(1, 60);
    assert_eq!((expected.0, expected.1.len()), (120 - 3 * 6, 4));
    assert!(state(1, 30) == expected && state(1, 144) == expected);
    assert_ne!(state(2, 60).1, expected.1);
}

#[test]
fn each_stage_sees_a_press_once_at_any_frame_rate_and_speed() {
    use Stage::{Animate, Attach, Camera, Gameplay, Input, Interpolate, Move, Pose};
    let stages = [Input, Gameplay, Animate, Move, Interpolate, Camera, Pose, Attach];
    for (rate, speed) in [(30, 1.0), (144, 1.0), (60, 0.1), (144, 0.25), (20, 3.0)] {
        let (mut app, seen) = (App::new(), Arc::new(Mutex::new([0; 8])));
        for (index, stage) in stages.into_iter().enumerate() {
            let seen = Arc::clone(&seen);
            let count = move |game: &Context| {
                seen.lock().unwrap()[index] += u32::from(game.input.was_pressed(Button::E));
            };
            app.add_system(stage, System::new("count", count));
        }
        app.set_input_script(taps(Button::E, &[(0.12, 0.12), (0.5, 1.0), (1.41, 1.43)]));
        app.context.clocks.set_scale(speed);
        (0..2 * rate).for_each(|_| frame(&mut app, rate));
        assert_eq!(*seen.lock().unwrap(), [3; 8], "{rate} frames a second at speed {speed}");
    }
}

#[test]
fn a_child_on_a_joint_never_lags() {
    const SPEED: f32 = 4.0;
    let (hand, offset) = (FIGURE.skeleton().find("hand.r").unwrap(), Vec3::new(0.0, -0.1, 0.2));
    let mut app = App::new();
    // The grandchild is the oldest entity, so one pass in the order of spawning would miss it.
    let gem = app.context.world.spawn((Transform::from_translation(offset),));
    let figure = runner(&mut app);
    let sword =
        app.context.world.spawn((Transform::from_translation(offset), Parent::joint(figure, hand)));
    app.context.world.insert_one(gem, Parent::new(sword)).unwrap();
    app.add_system(
        Stage::Move,
        System::new("run", move |game| {
            game.world.get::<&mut Transform>(figure).unwrap().translation.z +=
                SPEED * game.clocks.delta();
        }),
    );

    let mut expected = ModelInstance::new(FIGURE.clone());
    for time in (1..60u8).map(|frame| f32::from(frame) / 144.0) {
        frame(&mut app, 144);
        expected.sample("run", time).unwrap();
        expected.resolve();
        for (child, offset) in [(sword, offset), (gem, 2.0 * offset)] {
            let wanted = expected.joint_transform(hand).unwrap().transform_point3(offset)
                + Vec3::Z * SPEED * time;
            assert!(position(&app, child).distance(wanted.as_dvec3()) < 1e-4, "at {time} s");
        }
    }
}

#[test]
fn a_cycle_of_parents_and_a_missing_joint_are_errors() {
    let mut app = App::new();
    let first = runner(&mut app);
    let second = app.context.world.spawn((Transform::IDENTITY, Parent::joint(first, 9999)));
    assert!(app.update_frame().unwrap_err().to_string().contains("joint 9999"));

    app.context.world.insert_one(second, Parent::new(first)).unwrap();
    for parent in [second, first] {
        app.context.world.insert_one(first, Parent::new(parent)).unwrap();
        assert!(app.update_frame().unwrap_err().to_string().contains("cycle"));
    }
    app.context.world.remove_one::<Parent>(first).unwrap();
    app.update_frame().unwrap();
}

#[test]
fn descendants_go_with_their_parent_even_if_its_slot_is_used_again() {
    let mut app = App::new();
    let world = &mut app.context.world;
    let root = world.spawn((Transform::IDENTITY,));
    (0..5).fold(root, |parent, _| world.spawn((Transform::IDENTITY, Parent::new(parent))));
    frame(&mut app, 60);
    assert_eq!(app.context.world.len(), 6);

    app.context.world.despawn(root).unwrap();
    let stranger = app.context.world.spawn((Transform::IDENTITY,));
    app.update_frame().unwrap();
    assert_eq!(app.context.world.iter().map(|it| it.entity()).collect::<Vec<_>>(), [stranger]);
}

/// The farthest that any joint moves in one frame at 240 a second, over two seconds in which each
/// of `changes` starts a fade at its frame.
fn largest_jump(changes: &[(u32, &str)], seconds: f32) -> f32 {
    let mut app = App::new();
    let figure = runner(&mut app);
    let (mut last, mut largest) = (Vec::<Vec3>::new(), 0.0);
    for number in 0..480 {
        for (_, clip) in changes.iter().filter(|(at, _)| *at == number) {
            let mut player = app.context.world.get::<&mut ClipPlayer>(figure).unwrap();
            player.fade_to(&FIGURE, clip, seconds).unwrap();
        }
        frame(&mut app, 240);
        let instance = app.context.world.get::<&ModelInstance>(figure).unwrap();
        let joints: Vec<Vec3> = (0..)
            .map_while(|it| instance.joint_transform(it))
            .map(|it| it.translation.into())
            .collect();
        largest = joints.iter().zip(&last).map(|(a, b)| a.distance(*b)).fold(largest, f32::max);
        last = joints;
    }
    largest
}

#[test]
fn fades_do_not_pop_even_when_they_are_interrupted() {
    let running = largest_jump(&[], 0.0);
    assert!(largest_jump(&[(101, "idle")], 0.0) > 4.0 * running);
    for changes in [
        &[(101, "idle")][..],
        &[(101, "idle"), (130, "walk")],
        &[(101, "idle"), (150, "run"), (190, "walk"), (191, "idle")],
    ] {
        let jump = largest_jump(changes, 0.4);
        assert!(jump < 1.5 * running, "{changes:?}: {jump} m, against {running} m in the run");
    }
}

#[test]
fn an_orbit_camera_stays_where_its_entity_was_last_seen() {
    let mut app = App::new();
    let hero = app.context.world.spawn((Transform::from_xyz(40.0, 0.0, 0.0),));
    let camera = app.context.world.spawn(OrbitCamera::new(Vec3::Y, 5.0).following(hero).bundle());
    frame(&mut app, 60);
    let before = position(&app, camera);
    app.context.world.despawn(hero).unwrap();
    frame(&mut app, 60);
    assert_eq!((before.x, position(&app, camera)), (40.0, before));
}
