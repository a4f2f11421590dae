//! An easy walk. The left heel lands at phase 0.

use bunraku::math::vec3;

use super::Motion;
use super::key_pose::{Arm, KeyPose};
use super::step::{Stance, Step, both_sides};
use crate::WALK_SPEED;
use crate::curve::{Curve, wave};

const DURATION: f32 = 1.05;

const STANCE: Stance = Stance {
    stride: WALK_SPEED * DURATION,
    landing: [0.078, 0.326],
    turnout: 6.0,
    pitches: [-20.0, 62.0],
    phases: [0.12, 0.3, 0.6],
};

const SWING: [(f32, [f32; 4]); 3] = [
    (0.7, [0.088, 0.238, -0.275, 60.0]),
    (0.82, [0.094, 0.148, 0.05, 11.0]),
    (0.93, [0.082, 0.12, 0.305, -14.0]),
];

pub(super) fn walk() -> Motion {
    let step = Step::new(STANCE, &SWING);
    // Over one step: lowest just after the heel lands, highest over the planted foot.
    let bob = Curve::looping(&[(0.06, -0.04), (0.3, -0.023), (0.54, -0.008), (0.8, -0.026)]);
    Motion::cycle("walk", DURATION, 64, move |phase| KeyPose {
        shift: vec3(0.018 * wave(phase, 0.3), bob.at((2.0 * phase).fract()), 0.0),
        hips: vec3(2.0, -6.0 * wave(phase, 0.0), 3.0 * wave(phase, 0.17)),
        chest: vec3(
            2.5 + 0.7 * wave(2.0 * phase, 0.2),
            5.5 * wave(phase, 0.02),
            -1.2 * wave(phase, 0.22),
        ),
        head: vec3(1.0 + 0.7 * wave(2.0 * phase, 0.35), wave(phase, 0.08), 0.0),
        arms: both_sides(phase).map(arm),
        legs: both_sides(phase).map(|phase| step.at(phase)),
    })
}

/// The elbow and the wrist trail the shoulder.
fn arm(phase: f32) -> Arm {
    Arm {
        shrug: -4.0,
        swing: -5.0 + 15.0 * wave(phase, 0.51),
        spread: 9.0 - 1.5 * wave(phase, 0.51),
        twist: 12.0,
        elbow: 22.0 + 10.0 * wave(phase, 0.58),
        wrist: 5.0 * wave(phase, 0.68),
        grip: 0.33,
    }
}
