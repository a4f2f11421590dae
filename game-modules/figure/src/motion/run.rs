//! A run with a flight between steps. The left foot lands at phase 0, as in the walk.

use bunraku::math::vec3;

use super::Motion;
use super::key_pose::{Arm, KeyPose};
use super::step::{Stance, Step, both_sides};
use crate::RUN_SPEED;
use crate::curve::wave;

const DURATION: f32 = 0.7;

const STANCE: Stance = Stance {
    stride: RUN_SPEED * DURATION,
    landing: [0.062, 0.27],
    turnout: 4.0,
    pitches: [-10.0, 54.0],
    phases: [0.06, 0.1, 0.285],
};

const SWING: [(f32, [f32; 4]); 5] = [
    (0.41, [0.078, 0.37, -0.565, 94.0]),
    (0.55, [0.09, 0.48, -0.37, 104.0]),
    (0.69, [0.096, 0.39, -0.02, 58.0]),
    (0.82, [0.084, 0.255, 0.28, 12.0]),
    (0.92, [0.068, 0.16, 0.36, -9.0]),
];

pub(super) fn run() -> Motion {
    let step = Step::new(STANCE, &SWING);
    Motion::cycle("run", DURATION, 64, move |phase| KeyPose {
        shift: vec3(0.01 * wave(phase, 0.16), -0.054 - 0.034 * wave(2.0 * phase, 0.27), 0.0),
        hips: vec3(9.0, -8.0 * wave(phase, 0.88), 3.5 * wave(phase, 0.13)),
        chest: vec3(
            12.0 + 1.5 * wave(2.0 * phase, 0.35),
            13.0 * wave(phase, 0.89),
            -1.5 * wave(phase, 0.16),
        ),
        head: vec3(3.0 + 1.2 * wave(2.0 * phase, 0.5), 1.5 * wave(phase, 0.95), 0.0),
        arms: both_sides(phase).map(arm),
        legs: both_sides(phase).map(|phase| step.at(phase)),
    })
}

/// The hand comes up and in toward the breastbone, and opens the elbow on its way back.
fn arm(phase: f32) -> Arm {
    let drive = wave(phase, 0.38);
    Arm {
        shrug: -1.0 + 1.5 * drive,
        swing: -8.0 + 40.0 * drive,
        spread: 15.0 - 3.0 * drive,
        twist: 14.0 + 8.0 * drive,
        elbow: 92.0 + 14.0 * wave(phase, 0.46),
        wrist: 6.0 * wave(phase, 0.55) - 3.0,
        grip: 0.85,
    }
}
