//! What one state plays.

use super::rig::*;
use crate::random::Random;
use bunraku_anim::Pose;
use bunraku_anim::graph::*;

#[test]
fn rates_loop_reverse_stop_and_hold() {
    for (state, expected) in [
        (looped("slow"), 0.25),
        (looped("slow").rate(-1.0), 0.75),
        (looped("slow").once(true), 1.0),
        (looped("slow").once(true).rate(-0.5), 0.375),
        (looped("slow").start(0.5), 0.75),
        (looped("slow").rate(0.0).start(0.3), 0.3),
        (looped("slow").rate(0.0).start(1.0), 1.0),
        (looped("slow").rate_parameter("pace"), 0.5),
    ] {
        let mut animator = start(&Graph::single(state).parameter("pace", -2.0));
        animator.run(2.5);
        assert_near(animator.value(), expected, 1e-5);
    }
    assert_eq!(start(&Graph::new()).pose(1.0), Pose::rest(&SKELETON));
}

#[test]
fn any_instant_of_a_step_can_be_sampled_and_a_pause_holds() {
    let mut animator = start(&Graph::single(looped("rise")));
    animator.advance(0.8);
    animator.advance(0.4);
    for (fraction, expected) in [(0.0, 0.8), (0.25, 0.9), (0.75, 0.1), (9.0, 0.2), (f32::NAN, 0.8)]
    {
        assert_near(animator.pose(fraction).morph_weights()[0], expected, 1e-5);
    }
    let held = animator.pose(1.0);
    for seconds in [0.0, -1.0, f32::NAN] {
        animator.advance(seconds);
        assert_eq!(animator.pose(0.3), held);
    }
}

#[test]
fn a_line_is_linear_between_neighbours_in_any_authored_order() {
    let points =
        [("two", 5.0), ("zero", -1.0), ("one", 1.0)].map(|(clip, x)| Point::new(clip).at([x]));
    let mut animator = start(&Graph::single(State::blend("s", ["x"], points)).parameter("x", 0.0));
    for (x, expected) in [(-1e6, 0.0), (0.0, 0.5), (1.0, 1.0), (4.0, 1.75), (f32::INFINITY, 2.0)] {
        animator.put("x", x);
        animator.advance(STEP);
        assert_near(animator.value(), expected, 1e-6);
    }
}

#[test]
fn a_plane_reproduces_a_linear_function_and_is_continuous() {
    let mut random = Random::new(1);
    for _ in 0..40 {
        // Each point's clip has the value of its X, on a grid full of collinear points.
        let mut points = Vec::new();
        for (x, clip) in ["zero", "one", "two"].into_iter().enumerate() {
            let rows = (0..4).filter(|y| x != 1 && y % 3 == 0 || random.below(2) == 0);
            points.extend(rows.map(|y| Point::new(clip).at([x as f32, y as f32])));
        }
        let turn = random.below(points.len());
        points.rotate_left(turn);
        let graph = Graph::single(State::blend("s", ["x", "y"], points));
        let mut animator = start(&graph.parameter("x", 0.0).parameter("y", 0.0));
        for _ in 0..50 {
            let x = random.range(-1.0, 3.0);
            animator.put("x", x);
            animator.put("y", random.range(-1.0, 4.0));
            animator.advance(STEP);
            assert_near(animator.value(), x.clamp(0.0, 2.0), 1e-5);
        }
    }
}

#[test]
fn points_share_a_phase_unless_they_keep_their_own_pace() {
    for (own_pace, expected) in [(false, 0.5), (true, (0.75 + 0.375) / 2.0)] {
        let points =
            [Point::new("rise").at([-1.0]), Point::new("slow").at([1.0]).own_pace(own_pace)];
        let mut animator = start(&Graph::single(State::blend("s", ["speed"], points)));
        animator.run(0.75);
        assert_near(animator.value(), expected, 1e-5);
    }
}

#[test]
fn smoothing_is_exponential() {
    let points = [Point::new("zero").at([0.0]), Point::new("one").at([1.0])];
    let mut animator = start(&Graph::single(State::blend("s", ["speed"], points).smoothing(0.25)));
    animator.put("speed", 1.0);
    animator.run(0.5);
    assert_near(animator.value(), 1.0 - (-2.0_f32).exp(), 1e-5);
}

#[test]
fn variants_follow_the_seed() {
    let states = [State::variants("any", ["zero", "one", "two"])];
    let graph = bind(&Graph::new().layer(switchboard(states, 0.0, Blend::Crossfade)));
    let draws = |seed| {
        let mut animator = Animator::new(graph.clone(), seed);
        [(); 300].map(|()| {
            animator.fire("any");
            animator.advance(STEP);
            animator.value() as usize
        })
    };
    assert_eq!(draws(1), draws(1));
    assert_ne!(draws(1), draws(2));
    assert!((0..3).all(|variant| draws(1).iter().filter(|it| **it == variant).count() > 70));
}
