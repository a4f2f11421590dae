//! What the hash of the simulation depends on.

use bunraku::{
    InputEvent, InputScript, StateHash,
    anim::{ClipBuilder, Interpolation, SkeletonBuilder},
    assets::ModelBuilder,
    prelude::*,
};
use std::sync::Arc;

struct Health(f32);

fn model() -> Arc<Model> {
    let (mut skeleton, mut clip) = (SkeletonBuilder::new(), ClipBuilder::new("rise"));
    skeleton.joint("root", None, Transform::IDENTITY);
    let skeleton = skeleton.build().unwrap();
    clip.translation(0, Interpolation::Linear, vec![0.0, 1.0], vec![Vec3::ZERO, Vec3::Y]);
    let clip = clip.build(&skeleton).unwrap();
    let mut model = ModelBuilder::new("point", skeleton);
    model.clip(clip);
    Arc::new(model.build().unwrap())
}

/// A crowd that wanders at random, under a camera that is being turned.
fn crowd() -> App {
    let (mut app, mut script, model) = (App::with_seed(4), InputScript::default(), model());
    script.push(0.2, InputEvent::Press(Button::Right));
    let wander = System::exclusive("wander", |game| {
        for (transform, _) in game.world.query_mut::<(&mut Transform, &Health)>() {
            transform.translation.x += game.random.between(-1.0..1.0);
        }
        Ok(())
    });
    app.set_input_script(script).add_system(Stage::Move, wander);
    app.hash_component("health", |health: &Health, hasher| _ = hasher.float(health.0));
    for _ in 0..200 {
        let (player, body) =
            (ClipPlayer::new(&model, "rise").unwrap(), ModelInstance::new(model.clone()));
        app.context.world.spawn((Transform::IDENTITY, Health(1.0), player, body));
    }
    app.context.world.spawn(OrbitCamera::new(Vec3::Y, 5.0).bundle());
    app
}

fn changed_parts(a: &StateHash, b: &StateHash) -> Vec<&'static str> {
    a.parts().zip(b.parts()).filter(|(a, b)| a != b).map(|(a, _)| a.0).collect()
}

#[test]
fn frame_rate_and_threads_do_not_count() {
    let after_a_second = |(rate, threads): (u32, usize)| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut app = crowd();
            for _ in 0..rate {
                app.advance(1.0 / f64::from(rate)).unwrap();
                app.update_frame().unwrap();
            }
            app.state_hash()
        })
    };
    let hashes = [(1, 1), (47, 2), (60, 1), (144, 5)].map(after_a_second);
    assert!(hashes.iter().all(|hash| *hash == hashes[0]), "{hashes:?}");
    assert_eq!(
        changed_parts(&hashes[0], &crowd().state_hash()),
        ["clips", "clocks", "random", "transforms"]
    );
}

#[test]
fn each_change_shows_in_its_own_part_alone() {
    fn one<T: bunraku::ecs::Component>(game: &mut Context) -> &mut T {
        game.world.query_mut::<&mut T>().into_iter().nth(7).unwrap()
    }
    type Change = fn(&mut Context);
    let changes: [(&[&str], Change); 8] = [
        (&["clips"], |game| one::<ClipPlayer>(game).seek(1e-6)),
        (&["clocks"], |game| game.clocks.set_paused(true)),
        (&["health"], |game| one::<Health>(game).0 = 1f32.next_up()),
        (&["random"], |game| _ = game.random.bits()),
        (&["transforms"], |game| one::<Transform>(game).scale.z = 1f32.next_down()),
        (&[], |game| _ = game.visual_random.bits()),
        (&[], |game| one::<Transform>(game).translation.y = -0.0),
        (&[], |game| {
            let first = game.world.iter().next().unwrap().entity();
            game.world.insert_one(first, "moves it to another archetype").unwrap();
        }),
    ];
    for (parts, change) in changes {
        let mut app = crowd();
        change(&mut app.context);
        assert_eq!(changed_parts(&app.state_hash(), &crowd().state_hash()), parts);
    }
}

/// Stored baselines depend on this. The number comes from a separate program in Python.
#[test]
fn the_hash_of_a_known_state_never_changes() {
    let mut app = App::new();
    app.hash_component("health", |health: &Health, hasher| {
        hasher.float(health.0).integer(-2).bytes("hp");
    });
    app.context.world.spawn((Health(1.5),));
    assert!(app.state_hash().parts().any(|part| part == ("health", 0xeee8_a2a9_4e40_77ae)));
}
