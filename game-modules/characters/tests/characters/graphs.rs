//! Graphs on entities: movement, clocks, root motion and overrides.

use crate::game::*;
use bunraku::anim::graph::{Clock, Graph, RootMode, State};
use bunraku::{STEP, prelude::*};
use bunraku_characters::{Character, RootMover};
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

fn sliding() -> Graph {
    Graph::single(State::clip("slide", "slide"))
}

#[test]
fn movement_is_read_from_the_transform_and_a_teleport_is_no_sprint() {
    let mut app = game();
    let facing_x = Transform::from_rotation(Quat::from_rotation_y(FRAC_PI_2));
    let body = ModelInstance::new(Arc::clone(&FIGURE));
    let hero = app.context.world.spawn((facing_x, body, Character::new(FIGURE_GRAPH.clone(), 0)));
    let mut go = |step: Vec3, ticks| {
        for _ in 0..ticks {
            app.context.world.get::<&mut Transform>(hero).unwrap().translation += step;
            run(&mut app, 1);
        }
        let character = app.context.world.get::<&Character>(hero).unwrap();
        (character.movement(), character.animator().clip(0).unwrap().to_owned())
    };
    let (movement, clip) = go(Vec3::X * bunraku_figure::RUN_SPEED * STEP, 120);
    assert!((movement.velocity_forward - bunraku_figure::RUN_SPEED).abs() < 1e-3, "{movement:?}");
    assert_eq!(clip, "run");
    let (movement, _) = go(Vec3::Z * STEP, 60);
    assert!((movement.velocity_right - 1.0).abs() < 1e-3, "{movement:?}");
    go(Vec3::ZERO, 60);
    assert_eq!(go(Vec3::X * 50.0, 1).0.speed(), 0.0);
}

#[test]
fn only_graphs_on_the_game_clock_slow_down_and_pause() {
    let mut app = game();
    let [on_game, on_real] = [Clock::Game, Clock::Real]
        .map(|clock| spawn(&mut app, &PUPPET, &sliding().clock(clock), Transform::IDENTITY));
    app.context.clocks.set_scale(0.25);
    run(&mut app, 62);
    app.context.clocks.set_paused(true);
    run(&mut app, 58);
    assert!((joint_place(&app, on_game, "hand").z - 62.0 / 240.0).abs() < 1e-4);
    assert!((joint_place(&app, on_real, "hand").z - 2.0).abs() < 1e-4);
}

#[test]
fn root_motion_goes_to_the_owner_at_its_heading_and_scale() {
    let mut app = game();
    let graph = Graph::single(State::clip("slide", "slide").root_motion(RootMode::Travel));
    let start = Transform::from_rotation(Quat::from_rotation_y(FRAC_PI_2));
    let start = start.with_scale(Vec3::splat(2.0));
    let [owned, unowned] = [(); 2].map(|()| spawn(&mut app, &PUPPET, &graph, start));
    app.context.world.insert_one(owned, RootMover).unwrap();
    run(&mut app, 90);
    let place = |entity| app.context.world.get::<&Transform>(entity).unwrap().translation;
    assert!(place(owned).distance(Vec3::X * 3.0) < 1e-3, "{}", place(owned));
    assert_eq!(place(unowned), Vec3::ZERO);
    assert!(joint_place(&app, owned, "hand").z.abs() < 1e-4);
}

#[test]
fn a_faulty_override_leaves_the_usual_graph_playing() {
    let usual = sliding().bind(PUPPET.skeleton(), PUPPET.clips()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let state_with = |clip: &str| {
        let file = folder.path().join("guard.toml");
        Graph::single(State::clip("own", clip)).save(&file).unwrap();
        let character = Character::overridden(&usual, file, &PUPPET, 0);
        character.animator().graph().state_name(character.animator().state(0)).to_owned()
    };
    assert_eq!([state_with("slide"), state_with("missing")], ["own", "slide"]);
}

#[test]
fn unknown_triggers_and_parameters_are_named() {
    let mut character = Character::new(FIGURE_GRAPH.clone(), 0);
    assert!(character.trigger("jig").unwrap_err().to_string().contains("no trigger \"jig\""));
    assert!(character.set("aim", 1.0).unwrap_err().to_string().contains("no parameter \"aim\""));
}
