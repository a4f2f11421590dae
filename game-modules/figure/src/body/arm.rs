//! The arm, in the frame of the shoulder joint, and the hand, in that of the wrist. +X is the
//! outer side and the back of the hand.

use crate::rig::{DIGITS, Digit};
use crate::sculpt::{Clay, Shape};

const ARM: [[f32; 5]; 10] = [
    [0.000, -0.036, 0.032, -0.042, 0.042],
    [-0.090, -0.044, 0.044, -0.054, 0.048],
    [-0.160, -0.045, 0.047, -0.056, 0.054],
    [-0.230, -0.039, 0.039, -0.045, 0.046],
    [-0.290, -0.038, 0.038, -0.037, 0.035],
    [-0.350, -0.040, 0.042, -0.042, 0.044],
    [-0.410, -0.033, 0.034, -0.038, 0.040],
    [-0.480, -0.023, 0.024, -0.030, 0.031],
    [-0.535, -0.018, 0.019, -0.027, 0.027],
    [-0.570, -0.016, 0.016, -0.026, 0.026],
];

const PALM: [[f32; 5]; 5] = [
    [0.005, -0.014, 0.015, -0.023, 0.023],
    [-0.025, -0.018, 0.016, -0.033, 0.031],
    [-0.055, -0.015, 0.015, -0.041, 0.038],
    [-0.085, -0.013, 0.013, -0.042, 0.042],
    [-0.108, -0.010, 0.010, -0.036, 0.040],
];

pub(super) fn arm() -> Clay {
    let deltoid = Shape::ellipsoid([0.005, -0.04, 0.0], [0.05, 0.095, 0.059]);
    let biceps = Shape::ellipsoid([-0.002, -0.185, 0.02], [0.032, 0.078, 0.036]);
    let elbow = Shape::ellipsoid([0.0, -0.29, -0.018], [0.022, 0.032, 0.019]);
    let extensors = Shape::tilted([0.014, -0.335, 0.014], [0.028, 0.075, 0.028], [-8.0, 0.0, 0.0]);
    Clay::new(Shape::loft(0.0, 0.02, &ARM))
        .with(0.016, deltoid)
        .with(0.008, biceps)
        .with(0.012, elbow)
        .with(0.01, extensors)
}

pub(super) fn hand() -> Clay {
    let thumb_pad = Shape::tilted([-0.011, -0.044, 0.025], [0.016, 0.033, 0.02], [-25.0, 0.0, 0.0]);
    let heel = Shape::ellipsoid([-0.009, -0.05, -0.024], [0.012, 0.034, 0.016]);
    let mut fingers = Clay::default();
    for digit in &DIGITS[1..] {
        fingers = fingers.with(0.003, finger(digit));
    }
    Clay::new(Shape::loft(0.5, 0.014, &PALM))
        .with(0.01, heel)
        .with(0.012, thumb_pad)
        .with(0.014, finger(&DIGITS[0]))
        .with(0.011, Shape::Group(fingers))
}

fn finger(digit: &Digit) -> Shape {
    let tip_radius = digit.radius * 0.8;
    let tip = [0.0, tip_radius - digit.lengths.iter().sum::<f32>(), 0.0];
    Shape::placed(digit.frame(), Clay::new(Shape::rod([0.0; 3], digit.radius, tip, tip_radius)))
}
