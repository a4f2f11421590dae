//! When states change, and that the pose never jumps when they do.

use super::rig::*;
use crate::random::Random;
use bunraku_anim::Pose;
use bunraku_anim::graph::*;

fn ease(t: f32) -> f32 {
    t * t * (3.0 - 2.0 * t)
}

fn gap(a: &Pose, b: &Pose) -> f32 {
    let joints = (0..a.joint_count()).map(|joint| {
        let (a, b) = (a.joint(joint), b.joint(joint));
        let turn = (a.rotation - b.rotation).length().min((a.rotation + b.rotation).length());
        a.translation.distance(b.translation).max(2.0 * turn)
    });
    joints.fold((a.morph_weights()[0] - b.morph_weights()[0]).abs(), f32::max)
}

#[test]
fn a_crossfade_eases_between_two_times_of_one_clip() {
    let mut animator =
        start(&Graph::new().layer(switchboard([looped("long")], 1.0, Blend::Crossfade)));
    animator.run(2.0);
    animator.fire("long");
    for quarter in 1..=6 {
        animator.run(0.25);
        let t = quarter as f32 / 4.0;
        assert_near(animator.value(), t + 2.0 * (1.0 - ease(t.min(1.0))), 1e-4);
    }
}

#[test]
fn inertialization_follows_the_cubic_from_the_old_position_and_velocity() {
    let states = [looped("slow"), looped("rise").rate(-0.25).start(0.25)];
    let mut animator = start(&Graph::new().layer(switchboard(states, 0.5, Blend::Inertialize)));
    animator.run(1.5);
    animator.fire("rise");
    for step in 1..=40 {
        animator.advance(STEP);
        let (time, t) = (step as f32 * STEP, (step as f32 * STEP / 0.5).min(1.0));
        let offset = (0.75 - 0.25) * (1.0 - ease(t)) + (0.5 + 0.25) * time * (1.0 - t).powi(2);
        let (pose, expected) = (animator.pose(1.0), 0.25 - 0.25 * time + offset);
        assert_near(pose.joint(HIPS).translation.x, expected, 1e-4);
        assert_near(pose.morph_weights()[0], expected, 1e-4);
        assert_near(2.0 * pose.joint(ARM).rotation.z.asin(), expected, 2e-3);
    }
}

#[test]
fn no_interruption_pops() {
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let states =
            [looped("sway"), looped("swing").rate(-1.0), looped("one"), State::empty("none")];
        let mut top = switchboard(states, 0.0, Blend::Crossfade).additive(seed % 3 == 0);
        top.name = "top".into();
        let graph = bind(&Graph::single(looped("swing")).layer(top));
        let (mut animator, odds) = (Animator::new(graph.clone(), seed), 1 + random.below(12));
        let mut last = animator.pose(1.0);
        for _ in 0..200 {
            if random.below(odds) == 0 {
                let state = graph.state("top", ["sway", "swing", "one", "none"][random.below(4)]);
                let blend = [Blend::Crossfade, Blend::Inertialize][random.below(2)];
                animator.play(state.unwrap(), random.range(0.2, 0.6), blend);
            }
            let seconds = random.range(0.004, 0.03);
            animator.advance(seconds);
            // The poses are up to 2.6 apart, and only a full stack loses anything at all.
            let (jump, limit) =
                (gap(&last, &animator.pose(0.0)), if odds > 3 { 2e-3 } else { 0.05 });
            assert!(jump < limit, "seed {seed} jumps by {jump}");
            let speed = gap(&last, &animator.pose(1.0)) / seconds;
            assert!(speed < 30.0, "seed {seed} moves at {speed}");
            last = animator.pose(1.0);
        }
    }
}

#[test]
fn the_first_ready_transition_is_taken() {
    let when = |text: &str| Condition::try_from(text.to_owned()).unwrap();
    let layer = Layer::new("base").state(looped("zero")).state(looped("one")).state(looped("two"));
    let layer = layer
        .transition(
            Transition::to("one").from(["zero"]).when(when("|x| >= 2")).when(when("grounded")),
        )
        .transition(Transition::to("two").when(when("x < 0")));
    let graph = Graph::new().parameter("x", 0.0).layer(layer);
    for (x, grounded, state) in
        [(1.9, 1.0, "zero"), (2.0, 1.0, "one"), (-2.0, 1.0, "one"), (-2.0, 0.0, "two")]
    {
        let mut animator = start(&graph);
        animator.put("x", x);
        animator.put("grounded", grounded);
        animator.advance(STEP);
        assert_eq!(animator.now(0), state);
        animator.run(1.0);
        assert!(animator.cycles_played(0) >= 1.0, "a condition must not restart its own state");
    }
}

#[test]
fn a_trigger_lapses_unless_paused_or_awaited_at_an_exit_time() {
    let layer = Layer::new("base")
        .state(looped("rise").once(true))
        .state(looped("one"))
        .state(looped("two"));
    let layer = layer
        .transition(Transition::to("one").from(["rise"]).trigger("combo").exit_time(0.5))
        .transition(Transition::to("two").from(["one"]).trigger("early"));
    let mut animator = start(&Graph::new().layer(layer));
    animator.fire("combo");
    animator.fire("early");
    animator.run(0.5);
    assert_eq!(animator.now(0), "rise");
    animator.run(0.5);
    assert_eq!(animator.now(0), "one");
    animator.fire("early");
    animator.advance(0.0);
    assert_eq!(animator.now(0), "one");
    animator.advance(STEP);
    assert_eq!(animator.now(0), "two");
}
