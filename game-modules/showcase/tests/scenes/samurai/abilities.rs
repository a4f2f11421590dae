//! The abilities, as the stage dresses them.

use super::{hero, tap};
use bunraku::prelude::*;
use bunraku_characters::Character;

pub(super) fn a_flight_gives_the_camera_back_as_it_was_even_at_its_limits(app: &mut App) {
    let view = |app: &App| {
        let orbit = app.context.single::<OrbitCamera>().unwrap();
        Vec3::new(orbit.distance, orbit.pitch, orbit.target.y)
    };
    let before = OrbitCamera::clone(&app.context.single::<OrbitCamera>().unwrap());
    let mut orbit = app.context.single_mut::<OrbitCamera>().unwrap();
    (orbit.distance, orbit.pitch) = (14.0, 1.3);
    drop(orbit);
    let limit = view(app);
    tap(app, Button::X);
    app.advance(1.0).unwrap();
    assert!(view(app).x > 16.0);
    tap(app, Button::X);
    app.advance(3.0).unwrap();
    assert!(view(app).distance(limit) < 1e-3, "{}", view(app));
    let after = std::mem::replace(&mut *app.context.single_mut().unwrap(), before.clone());
    assert_eq!(after.distance_limits, before.distance_limits);
}

pub(super) fn an_attack_takes_the_arms_from_a_gesture(app: &mut App) {
    let gesture = |app: &App| {
        let character = app.context.world.get::<&Character>(hero(&app.context)).unwrap();
        let (animator, graph) = (character.animator(), character.animator().graph());
        graph.state_name(animator.state(graph.layer("gesture").unwrap())).to_owned()
    };
    app.context.world.get::<&mut Character>(hero(&app.context)).unwrap().trigger("judge").unwrap();
    app.advance(0.2).unwrap();
    assert_eq!(gesture(app), "judge");
    tap(app, Button::R);
    app.advance(0.1).unwrap();
    assert_eq!(gesture(app), "rest");
    app.advance(2.0).unwrap();
}
