//! Agents are the same at any frame rate, and after a load.

use crate::levels::*;
use bunraku::{prelude::*, saving::Saved};
use bunraku_navigation::{Agent, Avoided, Navigation};

/// Enough agents to be spread over threads, in a jam at a doorway, and a player who strolls.
fn jam() -> Scene {
    let mesh = doorway(1.6, 0.3).build().unwrap();
    Scene::new("jam", "", move |app| {
        let world = &mut app.add_module(Navigation)?.add_module(Navigation)?.context.world;
        world.spawn((mesh.clone(),));
        for index in 0..70 {
            let side = [1.0, -1.0][index % 2];
            let from = at(side * (1.0 + (index / 14) as f32), (index / 2 % 7) as f32 - 3.0);
            let mut agent = Agent::new(2.0);
            agent.go_to(if index < 60 { -from } else { from });
            world.spawn((Saved::new("agent"), Transform::from_translation(from), agent));
        }
        world.spawn((Saved::new("player"), Transform::from_xyz(2.0, 0.0, -4.0), Avoided::new(0.3)));
        let stroll = |game: &Context| {
            for place in &mut game.world.query::<&mut Transform>().with::<&Avoided>() {
                place.translation.z += 0.02;
            }
        };
        app.add_system(Stage::Move, System::new("stroll", stroll));
        Ok(())
    })
}

#[test]
fn a_jam_that_is_saved_and_loaded_goes_on_exactly() {
    let (scene, folder) = (jam(), tempfile::tempdir().unwrap());
    let mut first = scene.app(0).unwrap();
    first.advance(2.0).unwrap();
    first.save(folder.path().join("jam.toml")).unwrap();
    first.advance(1.0).unwrap();

    let mut second = scene.app(0).unwrap();
    second.load(folder.path().join("jam.toml")).unwrap();
    for _ in 0..144 {
        second.advance(1.0 / 144.0).and_then(|()| second.update_frame()).unwrap();
    }
    assert_eq!(first.state_hash(), second.state_hash());
    second.context.world.query_mut::<&mut Agent>().into_iter().next().unwrap().stop();
    assert_ne!(first.state_hash(), second.state_hash());
}
