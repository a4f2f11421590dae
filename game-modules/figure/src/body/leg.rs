//! The leg, in the frame of the hip joint, and the shoe. The trousers' fullness is part of the
//! form: loose to below the knee, where they gather into the wrapped calf.

use crate::rig::{Frame, Joint, Side};
use crate::sculpt::{Clay, Shape};

const THIGH: [[f32; 5]; 8] = [
    [0.060, -0.035, 0.035, -0.045, 0.050],
    [-0.020, -0.064, 0.066, -0.074, 0.078],
    [-0.110, -0.080, 0.080, -0.092, 0.094],
    [-0.210, -0.082, 0.084, -0.094, 0.095],
    [-0.320, -0.076, 0.079, -0.084, 0.083],
    [-0.410, -0.068, 0.072, -0.074, 0.069],
    [-0.470, -0.062, 0.066, -0.071, 0.060],
    [-0.525, -0.048, 0.052, -0.064, 0.044],
];

const CALF: [[f32; 5]; 6] = [
    [-0.470, -0.042, 0.044, -0.050, 0.042],
    [-0.570, -0.055, 0.056, -0.075, 0.042],
    [-0.640, -0.050, 0.051, -0.068, 0.038],
    [-0.720, -0.037, 0.038, -0.048, 0.034],
    [-0.795, -0.030, 0.030, -0.037, 0.033],
    [-0.870, -0.029, 0.029, -0.038, 0.036],
];

/// From the ground under the ankle. It runs on below the ground and is pressed flat once meshed,
/// which gives the sole a sharp edge.
const SHOE: [[f32; 5]; 6] = [
    [0.110, -0.026, 0.026, -0.034, 0.034],
    [0.085, -0.031, 0.031, -0.042, 0.054],
    [0.060, -0.033, 0.034, -0.054, 0.092],
    [0.035, -0.035, 0.037, -0.061, 0.130],
    [0.010, -0.035, 0.038, -0.060, 0.140],
    [-0.018, -0.031, 0.034, -0.053, 0.140],
];

const FOREFOOT: [[f32; 5]; 5] = [
    [0.052, -0.016, 0.014, 0.040, 0.120],
    [0.041, -0.033, 0.033, 0.030, 0.174],
    [0.027, -0.043, 0.045, 0.025, 0.198],
    [0.010, -0.045, 0.048, 0.025, 0.203],
    [-0.018, -0.039, 0.042, 0.025, 0.194],
];

pub(super) fn leg() -> Clay {
    Clay::new(Shape::loft(0.1, 0.035, &THIGH)).with(0.008, Shape::loft(0.0, 0.02, &CALF))
}

pub(super) fn shoe() -> Shape {
    let shoe =
        Clay::new(Shape::loft(0.3, 0.025, &SHOE)).with(0.018, Shape::loft(0.2, 0.025, &FOREFOOT));
    Shape::placed(Frame::at(Joint::Foot(Side::Left).bind().origin.with_y(0.0)), shoe)
}
