//! Travel and turn go to the owner, and the rig plays in place.

use super::rig::*;
use crate::random::Random;
use bunraku_anim::graph::*;
use bunraku_anim::{ModelPose, Pose};
use glam::{Affine3A, Quat, Vec3};
use std::f32::consts::FRAC_PI_2;

/// Where the root of `arc` begins, and the centre of its circle.
const START: Vec3 = Vec3::new(0.3, 0.0, -0.2);
const CENTRE: Vec3 = Vec3::new(1.3, 0.0, -0.2);

fn moving(clip: &str) -> State {
    looped(clip).root_motion(RootMode::TravelAndTurn)
}

fn travel(animator: &mut Animator, mut seconds: f32, mut step: impl FnMut() -> f32) -> RootMotion {
    let mut total = RootMotion::NONE;
    while seconds > 0.0 {
        let step = step().min(seconds);
        animator.advance(step);
        (total, seconds) = (total.then(animator.root_motion()), seconds - step);
    }
    total
}

#[test]
fn quarter_turns_sum_to_the_authored_total_at_any_step_and_rate() {
    for seed in 0..300 {
        let (mut random, once) = (Random::new(seed), seed % 3 == 0);
        let (rate, seconds) = (random.range(-2.0, 2.0), random.range(0.0, 6.0));
        let longest = [0.02, 0.4, 9.0][random.below(3)];
        let mut animator = start(&Graph::single(moving("arc").rate(rate).once(once)));
        let total = travel(&mut animator, seconds, || random.range(0.0, longest));
        let turn =
            FRAC_PI_2 * if once { (rate * seconds).clamp(-1.0, 1.0) } else { rate * seconds };
        assert_near(total.turn(), turn, 2e-4);
        let expected = CENTRE - Quat::from_rotation_y(turn) * CENTRE;
        assert!(total.travel().distance(expected) < 1e-3, "seed {seed}: {total:?}");
    }
}

#[test]
fn turns_are_not_wrapped_and_travel_follows_the_scale() {
    let mut animator = start(&Graph::single(moving("spin")));
    animator.advance(2.0);
    assert_near(animator.root_motion().turn(), -14.0, 1e-4);
    let mut animator = start(&Graph::single(moving("dash")));
    animator.set_scale(2.0);
    animator.advance(0.5);
    assert!(animator.root_motion().travel_facing(FRAC_PI_2).distance(Vec3::X * 3.0) < 1e-5);
    animator.seek(animator.state(0), 0.9);
    animator.advance(0.0);
    assert!(animator.root_motion().travel().length() < 1e-6);
}

#[test]
fn the_owner_and_the_pose_in_place_make_the_authored_clip() {
    let clip = CLIPS.iter().find(|clip| clip.name() == "arc").unwrap();
    let (mut pose, mut authored) = (Pose::rest(&SKELETON), ModelPose::rest(&SKELETON));
    for mode in [RootMode::Travel, RootMode::TravelAndTurn] {
        let mut animator = start(&Graph::single(looped("arc").root_motion(mode).once(true)));
        let mut total = RootMotion::NONE;
        for step in 1..=15 {
            animator.advance(0.07);
            total = total.then(animator.root_motion());
            clip.sample(step as f32 * 0.07, &mut pose);
            SKELETON.to_model(&pose, &mut authored);
            let (model, turn) = (animator.model(1.0), Quat::from_rotation_y(total.turn()));
            let owner = Affine3A::from_rotation_translation(turn, total.travel());
            assert!((owner * model.joint(FEET[0])).abs_diff_eq(authored.joint(FEET[0]), 1e-4));
            assert!(Vec3::from(model.joint(ROOT).translation).with_y(0.0).distance(START) < 1e-3);
        }
        assert_eq!(total.turn() == 0.0, mode == RootMode::Travel);
    }
}

#[test]
fn travel_is_blended_through_fades_whatever_the_step() {
    for blend in [Blend::Crossfade, Blend::Inertialize] {
        for step in [0.01, 0.13, 2.0] {
            let layer = switchboard([moving("dash"), looped("zero")], 0.5, blend);
            let mut animator = start(&Graph::new().layer(layer));
            animator.advance(0.3);
            animator.fire("zero");
            assert_near(
                travel(&mut animator, 0.2, || step).travel().z,
                1.5 * (0.4 - 0.064 + 0.0128),
                1e-4,
            );
            assert!(animator.model(0.5).joint(ROOT).translation.length() < 1e-4);
            assert_near(travel(&mut animator, 1.0, || step).travel().z, 0.75 - 0.5232, 1e-4);
        }
    }
}

#[test]
fn a_layer_moves_the_owner_only_if_its_mask_has_the_root() {
    let top = |state| Layer::new("top").state(state);
    for (layer, expected) in [
        (top(looped("zero")).mask("spine", 1.0), 3.0),
        (top(State::empty("none")), 3.0),
        (top(looped("zero")).weight(0.25), 2.25),
        (top(moving("dash").rate(2.0)), 6.0),
    ] {
        let mut animator = start(&Graph::single(moving("dash")).layer(layer));
        assert_near(travel(&mut animator, 1.0, || 0.1).travel().z, expected, 1e-4);
    }
}
