//! Trigger volumes.

use crate::game::*;
use bunraku::math::vec3;
use bunraku::prelude::*;
use bunraku_physics::{Layers, Trigger};

/// The step of each event, whether it is an entry, and who.
fn log(app: &mut App, trigger: Entity, steps: u64) -> Vec<(u64, bool, Entity)> {
    let mut log = Vec::new();
    for _ in 0..steps {
        run(app, 1);
        let (trigger, step) = (get::<Trigger>(app, trigger), app.context.clocks.steps());
        log.extend(trigger.entered().iter().map(|it| (step, true, *it)));
        log.extend(trigger.left().iter().map(|it| (step, false, *it)));
    }
    log
}

#[test]
fn characters_enter_and_leave_once_each_in_the_order_of_their_entities() {
    let mut app = game();
    let gate = spawn(&mut app, vec3(3.0, 1.0, 0.0), (block(1.0, 2.0, 8.0), Trigger::default()));
    let [a, b, c] = [2.0, -2.0, 0.0].map(|z| walker(&mut app, Vec3::Z * z, Vec3::X * 2.0));
    // This moves it behind the others in the world's own order.
    app.context.world.insert_one(a, 0_u8).unwrap();
    crate_at(&mut app, vec3(3.0, 0.4, 3.5), 5.0);
    // They lose an eighth of a metre in starting, and their radius is 0.3.
    let step_at = |x: f32| ((x + 0.125) * 30.0).ceil() as u64;
    assert_eq!(log(&mut app, gate, 90), [a, b, c].map(|it| (step_at(2.2), true, it)));
    assert_eq!(get::<Trigger>(&app, gate).inside(), [a, b, c]);
    app.context.world.despawn(b).unwrap();
    let left = [(91, b), (step_at(3.8), a), (step_at(3.8), c)].map(|(step, it)| (step, false, it));
    assert_eq!(log(&mut app, gate, 90), left);
}

#[test]
fn a_carried_trigger_notices_props_and_others_but_not_its_bearer() {
    let mut app = game();
    let (hero, other) = (
        walker(&mut app, Vec3::ZERO, Vec3::X * 2.0),
        walker(&mut app, vec3(6.0, 0.0, 0.8), Vec3::ZERO),
    );
    let load = crate_at(&mut app, vec3(2.0, 0.4, 1.2), 5.0);
    let reach = Trigger::watching(Layers::PROPS | Layers::CHARACTERS);
    let aura = spawn(&mut app, Vec3::Y, (block(2.0, 1.0, 2.0), reach, Parent::new(hero)));
    let events: Vec<_> = log(&mut app, aura, 300).into_iter().map(|it| (it.1, it.2)).collect();
    assert_eq!(events, [(true, load), (false, load), (true, other), (false, other)]);
}
