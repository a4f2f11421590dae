//! The scene `animation`, played with no device.

use bunraku::anim::director::{Act, Director, Posture, Weapon};
use bunraku::{InputEvent, STEP, prelude::*};
use bunraku_characters::{Controller, Ragdoll};
use std::collections::HashSet;

fn game() -> App {
    let scenes = bunraku_showcase::scenes();
    scenes.iter().find(|scene| scene.name() == "animation").unwrap().app(0).unwrap()
}

#[test]
fn the_npcs_show_every_machine_and_keep_going() {
    let mut app = game();
    app.advance(40.0).unwrap();
    let (mut seen, mut has_fallen) = (HashSet::new(), false);
    for _ in 0..50 * 60 {
        app.advance(STEP.into()).unwrap();
        let world = &mut app.context.world;
        seen.extend(world.query_mut::<&Director>().into_iter().map(Director::act));
        has_fallen |= world.query_mut::<&Ragdoll>().into_iter().any(|it| it.is_at_rest());
    }
    use Act::*;
    let mount = [MountIdle, MountRun, Flight, Taxi];
    let combat = [Death, Stun, Hit, Cast, Channel, Charge, CombatIdle];
    let attacks = [Weapon::Unarmed, Weapon::OneHanded, Weapon::Polearm, Weapon::Bow].map(Attack);
    let activity = [Loot, Rest(Posture::Sit), Rest(Posture::Kneel), Rest(Posture::Sleep)];
    let on_foot = [Idle, Walk, Run, Sprint, Backward, StrafeLeft, StrafeRight, Jump, Air, Land];
    let acts = [&mount[..], &combat, &attacks, &activity, &on_foot, &[Swim, SwimIdle]].concat();
    let missing: Vec<_> = acts.iter().filter(|act| !seen.contains(act)).collect();
    assert!(missing.is_empty(), "{missing:?}");
    assert!(has_fallen && seen.iter().any(|act| matches!(act, Emote(_))));
}

#[test]
fn the_player_runs_up_the_slope_to_the_terrace() {
    let mut app = game();
    app.advance(0.0).unwrap();
    let camera = app.context.world.query_mut::<&OrbitCamera>().into_iter().next().unwrap();
    let player = camera.follows.unwrap();
    for (key, seconds) in [(Button::D, 0.4), (Button::W, 3.0)] {
        app.send_input(InputEvent::Press(key));
        app.advance(seconds).unwrap();
        app.send_input(InputEvent::Release(key));
    }
    app.advance(0.5).unwrap();
    let controller = app.context.world.get::<&Controller>(player).unwrap();
    assert!((controller.position().y - 1.5).abs() < 1e-3, "{}", controller.position());
}
