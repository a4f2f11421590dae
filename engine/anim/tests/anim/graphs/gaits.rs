//! Strides are measured, feet keep still, and parameters follow motion.

use super::rig::*;
use crate::random::Random;
use bunraku_anim::graph::*;
use glam::{Quat, Vec3};

fn gaits(name: &str, parameters: &[&str], clips: &[&str]) -> State {
    State::blend(name, parameters.iter().copied(), clips.iter().copied().map(Point::new)).gait(true)
}

/// The fastest that a foot moves over the ground in the middle of its stance.
fn slide(animator: &mut Animator, velocity: Vec3, scale: f32) -> f32 {
    animator.set_scale(scale);
    animator.set_movement(
        &Movement::default().velocity_right(-velocity.x).velocity_forward(velocity.z),
    );
    animator.advance(STEP);
    let mut speeds = Vec::new();
    for _ in 0..128 {
        animator.advance(STEP);
        for foot in FEET {
            let [from, to] =
                [0.0, 1.0].map(|at| Vec3::from(animator.model(at).joint(foot).translation));
            if from.y.max(to.y) < 1e-5 {
                speeds.push(((to - from) * scale / STEP + velocity).length());
            }
        }
    }
    assert!(speeds.len() > 80);
    speeds.into_iter().fold(0.0, f32::max)
}

#[test]
fn speeds_are_measured_from_feet_or_travel_unless_authored() {
    for (clip, speed) in [("idle", 0.0), ("walk", 1.5), ("run", 4.0), ("back", 1.0), ("dash", 3.0)]
    {
        let graph = bind(&Graph::single(looped(clip).gait(true)));
        assert_near(graph.gait_speed(clip).unwrap(), speed, 1e-3);
        assert_eq!(graph.warnings().len(), usize::from(clip == "dash"));
    }
    let authored = bind(&Graph::single(looped("walk").gait(true).speed(2.0)));
    assert_near(authored.gait_speed("walk").unwrap(), 2.0, 1e-6);
}

#[test]
fn planted_feet_keep_still_at_any_speed_direction_and_scale() {
    let line = Graph::single(gaits("move", &["speed"], &["idle", "walk", "run"]));
    let plane = ["velocity_right", "velocity_forward"];
    let plane =
        Graph::single(gaits("move", &plane, &["idle", "walk", "run", "back", "left", "right"]));
    let (mut line, mut plane, mut random) = (start(&line), start(&plane), Random::new(2));
    for _ in 0..20 {
        let (scale, speed) = (random.range(0.5, 2.0), random.range(0.2, 5.0));
        assert!(slide(&mut line, Vec3::Z * speed, scale) < 0.01, "{speed} at {scale}");
        let velocity = Vec3::new(random.range(-0.7, 0.7), 0.0, random.range(-0.5, 2.0)) * scale;
        assert!(slide(&mut plane, velocity, scale) < 0.01, "{velocity} at {scale}");
    }
}

#[test]
fn gaits_stay_in_step_through_a_transition() {
    for next in [looped("run").gait(true), State::clip("run", "back").gait(true).rate(-1.0)] {
        let layer = switchboard([looped("walk").gait(true), next], 3.0, Blend::Crossfade);
        let mut animator = start(&Graph::new().layer(layer));
        animator.put("speed", 2.0);
        animator.run(0.3);
        animator.fire("run");
        // Out of step, one clip's swing would lift the other's planted foot.
        for _ in 0..192 {
            animator.advance(STEP);
            let model = animator.model(1.0);
            assert!(FEET.iter().any(|foot| model.joint(*foot).translation.y < 1e-3));
        }
    }
}

#[test]
fn a_gait_with_root_motion_travels_at_the_wanted_speed() {
    let state = gaits("move", &["speed"], &["idle", "dash"]).root_motion(RootMode::Travel);
    let mut animator = start(&Graph::single(state));
    for speed in [0.0, 1.0, 5.0] {
        animator.put("speed", speed);
        animator.advance(0.7);
        assert_near(animator.root_motion().travel().z, speed * 0.7, 1e-4);
    }
}

#[test]
fn movement_is_derived_in_the_characters_own_frame() {
    let (mut tracker, mut animator) = (MovementTracker::default(), start(&Graph::new()));
    // It circles to the left at 2 radians a second while it climbs and drifts to its right.
    for step in 0..128 {
        let angle = 2.0 * step as f32 * STEP;
        let position = Quat::from_rotation_y(angle) * Vec3::new(-2.0, angle / 4.0, -1.5);
        let yaw = if angle > 3.0 { angle - std::f32::consts::TAU } else { angle };
        animator.set_movement(&tracker.observe(position, yaw, STEP).airborne(true).crouched(true));
    }
    let names = "speed velocity_right velocity_forward direction facing turn_rate vertical_speed grounded crouched";
    for (name, value) in names.split(' ').zip([5.0, 3.0, 4.0, 0.6, 0.8, 2.0, 0.5, 0.0, 1.0]) {
        assert_near(animator.parameter(animator.graph().parameter(name).unwrap()), value, 2e-3);
    }
}

#[test]
fn a_teleport_is_not_a_sprint() {
    for place in [Vec3::X * 50.0, Vec3::Y * 3.0, Vec3::NAN] {
        let mut tracker = MovementTracker::default().with_smoothing(0.0);
        assert_eq!(tracker.observe(Vec3::ZERO, 0.0, STEP), Movement::default());
        assert_eq!(tracker.observe(Vec3::Z * STEP, 0.0, STEP).speed(), 1.0);
        assert_eq!(tracker.observe(Vec3::Z * STEP, 0.0, 0.0).speed(), 1.0);
        assert_eq!(tracker.observe(place, 2.0, STEP), Movement::default());
        tracker.observe(Vec3::X * 50.0, 0.0, STEP);
        assert_eq!(tracker.observe(Vec3::new(50.0, 0.0, STEP), 0.0, STEP).speed(), 1.0);
        tracker.forget();
        assert_eq!(tracker.observe(Vec3::X * 51.0, 0.0, STEP), Movement::default());
    }
}
