//! The horse and the seat of its saddle, as clay. Only the left half is described.

use bunraku::math::{Vec3, vec3};

use super::head_frame;
use crate::rig::Frame;
use crate::rotation::pitch;
use crate::sculpt::{Clay, Shape};
use crate::surface::Detail;

/// In the frame of the head.
pub(super) const EYE: Vec3 = vec3(0.098, -0.185, 0.028);
pub(super) const NOSTRIL: Vec3 = vec3(0.046, -0.555, 0.022);

/// From the chest to the buttocks: Z, the half width, and the heights of the back and the belly.
const BARREL: [[f32; 4]; 9] = [
    [0.76, 0.09, 1.24, 1.04],
    [0.64, 0.19, 1.40, 0.92],
    [0.44, 0.225, 1.49, 0.85],
    [0.20, 0.255, 1.43, 0.83],
    [-0.05, 0.275, 1.41, 0.85],
    [-0.30, 0.255, 1.44, 0.93],
    [-0.52, 0.245, 1.48, 1.0],
    [-0.70, 0.19, 1.42, 1.03],
    [-0.82, 0.08, 1.32, 1.12],
];

const NECK: [[f32; 5]; 6] = [
    [0.92, -0.055, 0.055, -0.05, 0.09],
    [0.78, -0.078, 0.078, -0.125, 0.1],
    [0.58, -0.092, 0.092, -0.175, 0.125],
    [0.36, -0.118, 0.118, -0.205, 0.18],
    [0.14, -0.15, 0.15, -0.235, 0.25],
    [-0.05, -0.14, 0.14, -0.22, 0.24],
];

const SKULL: [[f32; 5]; 8] = [
    [0.03, -0.045, 0.045, -0.07, 0.02],
    [-0.05, -0.082, 0.082, -0.15, 0.058],
    [-0.16, -0.102, 0.102, -0.2, 0.072],
    [-0.27, -0.086, 0.086, -0.185, 0.066],
    [-0.38, -0.063, 0.063, -0.125, 0.056],
    [-0.48, -0.057, 0.057, -0.1, 0.053],
    [-0.55, -0.062, 0.062, -0.105, 0.05],
    [-0.615, -0.044, 0.044, -0.075, 0.02],
];

/// The hooves run on below the ground, and are pressed flat once meshed.
const FORELEG: [[f32; 5]; 12] = [
    [1.08, 0.08, 0.22, 0.36, 0.58],
    [0.90, 0.085, 0.24, 0.345, 0.565],
    [0.74, 0.09, 0.21, 0.375, 0.53],
    [0.57, 0.102, 0.182, 0.407, 0.495],
    [0.48, 0.092, 0.19, 0.402, 0.505],
    [0.40, 0.106, 0.172, 0.41, 0.485],
    [0.25, 0.105, 0.167, 0.404, 0.476],
    [0.155, 0.09, 0.18, 0.388, 0.492],
    [0.10, 0.095, 0.175, 0.42, 0.508],
    [0.065, 0.08, 0.19, 0.42, 0.535],
    [0.0, 0.07, 0.2, 0.425, 0.565],
    [-0.03, 0.07, 0.2, 0.43, 0.565],
];

const HIND_LEG: [[f32; 5]; 13] = [
    [1.30, 0.05, 0.22, -0.72, -0.36],
    [1.12, 0.04, 0.29, -0.79, -0.29],
    [0.94, 0.065, 0.275, -0.74, -0.31],
    [0.79, 0.1, 0.235, -0.7, -0.44],
    [0.65, 0.118, 0.2, -0.71, -0.56],
    [0.56, 0.106, 0.204, -0.755, -0.605],
    [0.44, 0.12, 0.188, -0.715, -0.625],
    [0.26, 0.118, 0.182, -0.685, -0.608],
    [0.155, 0.105, 0.195, -0.692, -0.588],
    [0.10, 0.11, 0.19, -0.66, -0.572],
    [0.065, 0.095, 0.205, -0.66, -0.545],
    [0.0, 0.085, 0.215, -0.655, -0.515],
    [-0.03, 0.085, 0.215, -0.65, -0.515],
];

pub(super) fn clay() -> Clay {
    let limbs = trunk()
        .with(0.07, Shape::loft(0.1, 0.02, &FORELEG))
        .with(0.07, Shape::loft(0.1, 0.02, &HIND_LEG))
        .with(0.06, neck())
        .with(0.04, Shape::placed(head_frame(), head()))
        .with(0.012, Shape::Group(seat()));
    Clay::new(Shape::mirrored(0.01, limbs))
}

pub(super) fn trunk() -> Clay {
    let sections = BARREL.map(|[z, width, back, belly]| [z, -width, width, -back, -belly]);
    let barrel = Clay::new(Shape::loft(0.1, 0.08, &sections));
    let shoulder = Shape::tilted([0.15, 1.17, 0.53], [0.105, 0.28, 0.16], [-22.0, 0.0, 8.0]);
    let breast = Shape::ellipsoid([0.085, 1.06, 0.66], [0.095, 0.13, 0.1]);
    let haunch = Shape::ellipsoid([0.115, 1.25, -0.53], [0.165, 0.225, 0.27]);
    Clay::new(Shape::placed(Frame::at(Vec3::ZERO).turned(pitch(90.0)), barrel))
        .with(0.06, shoulder)
        .with(0.05, breast)
        .with(0.06, haunch)
}

fn neck() -> Shape {
    let frame = Frame::at(vec3(0.0, 1.24, 0.52)).turned(pitch(35.0));
    Shape::placed(frame, Clay::new(Shape::loft(0.0, 0.05, &NECK)))
}

fn head() -> Clay {
    let cheek = Shape::ellipsoid([0.052, -0.21, -0.105], [0.048, 0.115, 0.095]);
    let brow = Shape::ellipsoid([0.074, -0.165, 0.032], [0.03, 0.045, 0.03]);
    let flare = Shape::ellipsoid([0.036, -0.545, 0.016], [0.028, 0.04, 0.03]);
    let ear = Clay::new(Shape::rod([0.055, -0.03, 0.01], 0.024, [0.072, 0.035, 0.055], 0.029))
        .with(0.01, Shape::rod([0.072, 0.035, 0.055], 0.029, [0.082, 0.095, 0.115], 0.009));
    Clay::new(Shape::loft(0.25, 0.04, &SKULL))
        .with(0.02, cheek)
        .with(0.025, brow)
        .with(0.015, flare)
        .with(0.02, Shape::Group(ear))
}

/// Dished between the pommel and the cantle.
fn seat() -> Clay {
    let cantle = Shape::tilted([0.0, 1.48, -0.155], [0.15, 0.1, 0.04], [-28.0, 0.0, 0.0]);
    let pommel = Shape::tilted([0.0, 1.5, 0.3], [0.085, 0.085, 0.04], [16.0, 0.0, 0.0]);
    Clay::new(Shape::ellipsoid([0.0, 1.385, 0.06], [0.19, 0.09, 0.28]))
        .with(0.06, cantle)
        .with(0.06, pommel)
}

pub(super) fn detail() -> Detail {
    let on_head = |offset: Vec3| head_frame().moved(offset).origin;
    Detail::new(0.07)
        .in_space(2.0)
        .with(on_head(vec3(0.0, -0.3, -0.04)), 0.3, 0.032)
        .with(on_head(EYE), 0.02, 0.012)
        .with(on_head(NOSTRIL), 0.02, 0.014)
        .with(on_head(vec3(0.075, 0.06, 0.08)), 0.06, 0.018)
        .with(vec3(0.0, 1.5, 0.06), 0.27, 0.038)
        .with(vec3(0.14, 0.25, 0.45), 0.3, 0.036)
        .with(vec3(0.15, 0.3, -0.65), 0.32, 0.036)
}
