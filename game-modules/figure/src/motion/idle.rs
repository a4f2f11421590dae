//! Standing at ease: two breaths, while the weight passes from one leg to the other and back.

use bunraku::math::vec3;

use super::Motion;
use super::key_pose::{Arm, KeyPose};
use super::step::planted;
use crate::curve::{Curve, wave};

const DURATION: f32 = 7.0;

pub(super) fn idle() -> Motion {
    // 1 on the left leg, -1 on the right.
    let weight = Curve::looping(&[(0.0, 0.9), (0.2, 0.85), (0.46, -0.85), (0.72, -0.9)]);
    let glance = Curve::looping(&[(0.0, 0.0), (0.18, 1.0), (0.36, 7.0), (0.55, 5.0), (0.78, -4.0)]);
    Motion::cycle("idle", DURATION, 112, move |phase| {
        let lean = weight.at(phase);
        let late_lean = weight.at((phase + 0.96).fract());
        let breath = wave(2.0 * phase, 0.4);
        let arm = |side: f32| Arm {
            shrug: -4.0 + 1.1 * breath,
            swing: -4.0 - 0.8 * breath + 1.5 * side * late_lean,
            spread: 10.5 + 0.5 * breath + 1.8 * side * late_lean,
            twist: 16.0,
            elbow: 18.0 + 1.5 * wave(2.0 * phase, 0.52) + 2.0 * side,
            wrist: -2.0,
            grip: 0.33 + 0.02 * breath,
        };
        KeyPose {
            shift: vec3(0.026 * lean, -0.0035 - 0.0022 * lean * lean, 0.015),
            hips: vec3(0.5, -2.0 + 1.5 * lean, 2.6 * lean),
            chest: vec3(0.3 - 1.0 * breath, -late_lean, -1.6 * late_lean),
            head: vec3(1.0 - 0.5 * wave(2.0 * phase, 0.5), glance.at(phase), 0.6 * late_lean),
            arms: [arm(1.0), arm(-1.0)],
            legs: [planted(0.125, 0.015, 11.0, 0.0), planted(0.125, -0.02, 13.0, 0.0)],
        }
    })
}
