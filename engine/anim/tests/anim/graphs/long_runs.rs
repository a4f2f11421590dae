//! Long runs with random input: snapshots, retuning and allocation.

use super::presets::character;
use super::rig::*;
use crate::random::Random;
use bunraku_anim::Pose;
use bunraku_anim::graph::*;

fn random_step(animator: &mut Animator, random: &mut Random) {
    if random.below(10) == 0 {
        let velocity = random.vector(3.0);
        let movement = Movement::default().velocity_right(velocity.x).velocity_forward(velocity.z);
        animator.set_movement(&movement.vertical_speed(velocity.y).airborne(random.below(5) == 0));
    }
    animator.advance(random.range(-0.002, 0.04));
    if random.below(8) == 0 {
        animator.fire(["hit", "attack", "wave", "shoot"][random.below(4)]);
    }
}

#[test]
fn a_snapshot_continues_bit_for_bit_through_text() {
    let (graph, rebound) = (bind(&character()), bind(&character()));
    for seed in 0..40 {
        let (mut original, mut random) = (Animator::new(graph.clone(), seed), Random::new(seed));
        (0..random.below(200)).for_each(|_| random_step(&mut original, &mut random));
        let text = toml::to_string(&original.snapshot()).unwrap();
        let mut restored = Animator::new(rebound.clone(), u64::MAX);
        restored.restore(&toml::from_str(&text).unwrap()).unwrap();
        let mut retuned = original.clone();
        retuned.retune(rebound.clone());
        assert_eq!(restored.pose(0.3), original.pose(0.3));
        let mut inputs = [(); 3].map(|()| Random::new(seed + 1000));
        for _ in 0..100 {
            for (animator, random) in
                [&mut original, &mut restored, &mut retuned].into_iter().zip(&mut inputs)
            {
                random_step(animator, random);
            }
            for copy in [&restored, &retuned] {
                assert_eq!(copy.pose(0.6), original.pose(0.6));
                assert_eq!(copy.root_motion(), original.root_motion());
                assert!(copy.events().eq(original.events()));
            }
        }
    }
}

#[test]
fn a_damaged_snapshot_is_refused_or_harmless() {
    let (mut animator, mut random) = (start(&character()), Random::new(3));
    animator.run(0.5);
    ["hit", "wave"].iter().for_each(|trigger| animator.fire(trigger));
    animator.advance(STEP);
    let foreign = start(&Graph::single(looped("one"))).restore(&animator.snapshot());
    assert!(foreign.unwrap_err().to_string().contains("other layers"));
    let (text, mut refused) = (toml::to_string(&animator.snapshot()).unwrap(), 0);
    for (place, _) in text.match_indices(" = ") {
        let (before, after) = (&text[..place], &text[place + text[place..].find('\n').unwrap()..]);
        for value in ["99", "-1", "nan", "[]", "[-9223372036854775807, 9223372036854775807]"] {
            let Ok(snapshot) = toml::from_str(&format!("{before} = {value}{after}")) else {
                continue;
            };
            let mut copy = animator.clone();
            refused += usize::from(copy.restore(&snapshot).is_err());
            for _ in 0..3 {
                assert!(copy.model(0.5).joints().iter().all(|joint| joint.is_finite()));
                random_step(&mut copy, &mut random);
                assert!(copy.root_motion().travel().is_finite());
            }
        }
    }
    assert!(refused > 30, "{refused}");
}

#[test]
fn retuning_keeps_what_keeps_its_name() {
    let graph = |states: Vec<State>| Graph::new().layer(switchboard(states, 0.0, Blend::Crossfade));
    let mut animator = start(&graph(vec![looped("one"), looped("slow")]).parameter("x", 0.0));
    animator.put("x", 4.0);
    animator.fire("slow");
    animator.run(0.5);
    let faster = graph(vec![looped("slow").rate(2.0), looped("two")]);
    animator.retune(bind(&faster.parameter("a", 1.0).parameter("x", 0.0)));
    assert_near(animator.value(), 0.25, 1e-6);
    animator.run(0.5);
    assert_near(animator.value(), 0.75, 1e-6);
    assert_eq!(animator.parameter(animator.graph().parameter("x").unwrap()), 4.0);
    animator.retune(bind(&graph(vec![looped("two")])));
    assert_eq!(animator.value(), 2.0);
}

#[test]
fn extreme_inputs_give_finite_results() {
    let (mut animator, mut random) = (start(&character()), Random::new(8));
    let values = [f32::NAN, f32::INFINITY, -f32::MAX, 1e-40, 1e-8, 0.0, 0.3];
    for _ in 0..2000 {
        animator.put(["speed", "turn_rate", "facing"][random.below(3)], values[random.below(7)]);
        animator.set_scale(values[random.below(7)]);
        animator.advance(values[random.below(7)]);
        assert!(animator.root_motion().travel().is_finite());
        assert!(animator.model(0.5).joints().iter().all(|joint| joint.is_finite()));
        random_step(&mut animator, &mut random);
    }
}

#[test]
fn steps_and_samples_allocate_nothing() {
    let (mut animator, mut random) = (start(&character()).clone(), Random::new(4));
    let (mut scratch, mut pose) = (Scratch::new(&SKELETON), Pose::rest(&SKELETON));
    let allocations = allocation_counter::measure(|| {
        for _ in 0..5000 {
            random_step(&mut animator, &mut random);
            animator.sample(0.5, &mut scratch, &mut pose);
        }
    });
    assert_eq!(allocations.count_total, 0);
}
