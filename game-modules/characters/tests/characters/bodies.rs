//! Controllers, ragdolls and springs as components.

use crate::falls::FIGURE_RIG;
use crate::game::*;
use bunraku::anim::graph::{Graph, RootMode, State};
use bunraku::anim::{ground::Flat, humanoid::Bone};
use bunraku::math::vec3;
use bunraku::{STEP, prelude::*, saving::Saved};
use bunraku_characters::{Character, Controller, JointKey, Ragdoll, RootMover, Spring, Springs};
use bunraku_characters::{Characters, FootIk, LookAt, Solid, Solids, Target};
use std::sync::Arc;

/// A game with a figure that runs along +X, and whose head nods on a spring.
fn runner() -> (App, Entity) {
    let (mut app, mut controller) = (game(), Controller::new(Vec3::ZERO));
    controller.steer(Vec3::X * 4.0);
    let head = Bone::Head.index_in(&FIGURE).unwrap();
    let springs = Springs::builder(FIGURE.skeleton()).bone(head, Vec3::Y * 0.2, Spring::HAIR);
    let hero = app.context.world.spawn((
        Transform::IDENTITY,
        ModelInstance::new(Arc::clone(&FIGURE)),
        Character::new(Arc::clone(&FIGURE_GRAPH), 0),
        controller,
        springs.build().unwrap(),
    ));
    (app, hero)
}

fn fell(app: &mut App, hero: Entity) {
    let doll = Ragdoll::of(&app.context.world, hero, &FIGURE_RIG).unwrap();
    app.context.world.insert_one(hero, doll).unwrap();
}

/// Where the picture shows each joint.
fn drawn(app: &App, entity: Entity) -> Vec<Vec3> {
    let instance = app.context.world.get::<&ModelInstance>(entity).unwrap();
    let place = app.context.world.get::<&GlobalTransform>(entity).unwrap().affine().as_affine3a();
    (0..)
        .map_while(|joint| Some((place * instance.joint_transform(joint)?).translation.into()))
        .collect()
}

fn farthest(from: &[Vec3], to: &[Vec3]) -> f32 {
    from.iter().zip(to).map(|(from, to)| from.distance(*to)).fold(0.0, f32::max)
}

fn controller(app: &mut App, entity: Entity) -> &mut Controller {
    app.context.world.query_one_mut::<&mut Controller>(entity).unwrap()
}

#[test]
fn a_controller_moves_its_entity_and_tells_its_character() {
    let (mut app, hero) = runner();
    let movement = |app: &App| app.context.world.get::<&Character>(hero).unwrap().movement();
    run(&mut app, 60);
    let place = *app.context.world.get::<&Transform>(hero).unwrap();
    assert!(
        place.translation.distance(Vec3::X * 3.5) < 1e-3 && (place.rotation * Vec3::Z).x > 0.999
    );
    assert!((movement(&app).velocity_forward - 4.0).abs() < 0.01 && !movement(&app).airborne);
    controller(&mut app, hero).jump();
    run(&mut app, 5);
    assert!(movement(&app).airborne && movement(&app).vertical_speed > 3.0);

    let near = controller(&mut app, hero).position().with_y(0.0) - Vec3::X;
    controller(&mut app, hero).teleport(near);
    run(&mut app, 2);
    assert!(movement(&app).speed() < 0.1 && !movement(&app).airborne, "a teleport is no sprint");
}

#[test]
fn root_motion_goes_through_the_controller_once() {
    let mut app = game();
    let graph = Graph::single(State::clip("slide", "slide").root_motion(RootMode::Travel));
    let hero = spawn(&mut app, &PUPPET, &graph, Transform::IDENTITY);
    let mut controller = Controller::new(Vec3::ZERO);
    controller.set_yaw(std::f32::consts::FRAC_PI_2);
    app.context.world.insert(hero, (controller, RootMover)).unwrap();
    run(&mut app, 120);
    let place = app.context.world.get::<&Transform>(hero).unwrap().translation;
    assert!(place.distance(Vec3::X * 2.0) < 1e-3, "{place}");
}

#[test]
fn a_fall_starts_from_the_drawn_pose_and_speed_and_hands_back_where_it_lies() {
    let (mut app, hero) = runner();
    run(&mut app, 60);
    let running = drawn(&app, hero);
    fell(&mut app, hero);
    app.update_frame().unwrap();
    assert!(farthest(&running, &drawn(&app, hero)) < 1e-4);
    assert!((app.context.world.get::<&Ragdoll>(hero).unwrap().velocity().x - 4.0).abs() < 0.3);

    run(&mut app, 300);
    let doll = app.context.world.remove_one::<Ragdoll>(hero).unwrap();
    let hips = drawn(&app, hero)[Bone::Hips.index_in(&FIGURE).unwrap()];
    assert!(doll.is_at_rest() && hips.distance(doll.position(Bone::Hips)) < 1e-3);
    assert!(hips.x > 4.5 && hips.y < 0.3, "{hips}");
    run(&mut app, 1);
    assert!(controller(&mut app, hero).position().distance(hips.with_y(0.0)) < 0.01);
}

#[test]
fn ik_stays_in_the_first_picture_of_a_fall_and_never_reaches_its_course() {
    let [(mut plain, hero), (mut looking, _)] = [runner(), runner()];
    let look = LookAt::new(&FIGURE, Target::Point(Vec3::Z * 50.0)).unwrap();
    looking.context.world.insert(hero, (look, FootIk::new(&FIGURE).unwrap())).unwrap();
    let face = |app: &App| {
        let instance = app.context.world.get::<&ModelInstance>(hero).unwrap();
        instance.joint_transform(Bone::Head.index_in(&FIGURE).unwrap()).unwrap().z_axis
    };
    for (ticks, turned) in [(60, 0.5..3.0), (0, 0.5..3.0), (20, 0.0..1e-3)] {
        for app in [&mut plain, &mut looking] {
            if ticks == 0 {
                fell(app, hero);
            }
            run(app, ticks.max(1));
        }
        let apart = face(&plain).distance(face(&looking));
        assert!(turned.contains(&apart), "{apart} after {ticks}");
    }
    assert_eq!(plain.state_hash(), looking.state_hash());
}

#[test]
fn pauses_slow_motion_and_missing_frames_change_no_fall_and_no_spring() {
    let [(mut plain, hero), (mut slowed, _)] = [runner(), runner()];
    run(&mut plain, 40);
    slowed.advance_to_tick(40).unwrap();
    slowed.update_frame().unwrap();
    assert!(farthest(&drawn(&plain, hero), &drawn(&slowed, hero)) < 1e-6);
    fell(&mut plain, hero);
    fell(&mut slowed, hero);
    run(&mut plain, 30);

    slowed.context.clocks.set_scale(0.125);
    run(&mut slowed, 16);
    let mut last = drawn(&slowed, hero);
    for tick in 0..224 + 50 {
        let is_paused = (100..150).contains(&tick);
        slowed.context.clocks.set_paused(is_paused);
        run(&mut slowed, 1);
        let moved = farthest(&last, &drawn(&slowed, hero));
        assert!(
            if is_paused { moved < 1e-6 } else { (1e-3..2.0 * STEP).contains(&moved) },
            "{tick}: {moved}"
        );
        last = drawn(&slowed, hero);
    }
    let bodies = |app: &App| app.state_hash().parts().find(|(name, _)| *name == "ragdolls");
    assert_eq!(bodies(&plain).unwrap(), bodies(&slowed).unwrap());
    assert!(farthest(&drawn(&plain, hero), &last) < 1e-4);
}

#[test]
fn springs_trail_behind_a_carrier_and_refuse_another_model() {
    let mut app = game();
    let mut controller = Controller::new(Vec3::ZERO);
    controller.steer(Vec3::Z * 4.0);
    let carrier = app.context.world.spawn((Transform::IDENTITY, controller));
    let springs = Springs::builder(PUPPET.skeleton()).bone(1, vec3(0.0, -100.0, 0.0), Spring::CAPE);
    let (body, springs) = (ModelInstance::new(Arc::clone(&PUPPET)), springs.build().unwrap());
    let cape = app.context.world.spawn((Transform::IDENTITY, Parent::new(carrier), body, springs));
    run(&mut app, 240);
    let hanging = app.context.world.get::<&ModelInstance>(cape).unwrap().pose().joint(1).rotation;
    assert!((hanging * -Vec3::Y).z < -0.4);

    assert!(
        Ragdoll::of(&app.context.world, cape, &FIGURE_RIG)
            .unwrap_err()
            .to_string()
            .contains("no `Parent`")
    );
    app.context.world.insert_one(cape, ModelInstance::new(Arc::clone(&FIGURE))).unwrap();
    assert!(
        app.advance(STEP.into()).unwrap_err().to_string().contains("build them for this model")
    );
}

#[test]
fn a_crouch_passes_under_a_beam_and_lasts_until_there_is_room() {
    let (mut app, hero) = runner();
    let beam = Solid::cuboid(vec3(2.0, 1.0, 4.0)).at(vec3(3.0, 1.5, 0.0));
    let wall = Solid::cuboid(vec3(20.0, 3.0, 1.0)).at(Vec3::Z * 0.8);
    Solids::new(Flat(0.0), [beam, wall]).unwrap().install(&mut app.context);
    // It leans on the wall all the way, which must not keep it down.
    controller(&mut app, hero).steer(vec3(2.0, 0.0, 0.2));
    let mut after = |ticks, crouches| {
        controller(&mut app, hero).crouch(crouches);
        run(&mut app, ticks);
        let is_shown = app.context.world.get::<&Character>(hero).unwrap().movement().crouched;
        (controller(&mut app, hero).position().x, is_shown)
    };
    let (stopped, is_down) = after(90, false);
    assert!((stopped - 1.7).abs() < 0.01 && !is_down, "{stopped}");
    let (under, is_down) = after(30, true);
    assert!(under > 2.4 && is_down, "{under}");
    let (under, is_down) = after(40, false);
    assert!(under > 3.6 && is_down, "{under}");
    let (beyond, is_down) = after(30, false);
    assert!(beyond > 4.3 && !is_down, "{beyond}");
}

#[test]
fn a_game_that_is_saved_in_a_run_or_in_a_fall_goes_on_bit_for_bit() {
    let scene = Scene::new("fall", "", |app| {
        app.add_module(Characters)?.on_start(|game| {
            let mut controller = Controller::new(Vec3::ZERO);
            controller.steer(Vec3::X * 4.0);
            let body = ModelInstance::new(Arc::clone(&FIGURE));
            let character = Character::new(Arc::clone(&FIGURE_GRAPH), 0);
            game.world.spawn((
                Saved::new("hero"),
                Transform::IDENTITY,
                body,
                character,
                controller,
            ));
            Ok(())
        });
        let trip = |game: &mut Context| {
            let hero =
                game.world.query_mut::<Entity>().with::<&Saved>().into_iter().next().unwrap();
            if game.clocks.steps() == 40 {
                let doll = Ragdoll::of(&game.world, hero, &FIGURE_RIG)?;
                game.world.insert_one(hero, doll).unwrap();
            }
            Ok(())
        };
        app.add_system(Stage::Gameplay, System::exclusive("trip", trip));
        Ok(())
    });
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("fall.toml");
    for ticks in [20, 50, 130] {
        let (mut straight, mut loaded) = (scene.app(0).unwrap(), scene.app(0).unwrap());
        run(&mut straight, ticks);
        straight.save(&file).unwrap();
        loaded.load(&file).unwrap();
        let at_save = straight.state_hash();
        [&mut straight, &mut loaded].into_iter().for_each(|app| run(app, 40));
        assert!(straight.state_hash() == loaded.state_hash(), "saved at tick {ticks}");
        assert!(straight.state_hash() != at_save);
    }
}
