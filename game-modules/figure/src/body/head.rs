//! The head and the mass of the hair, in model space.

use bunraku::math::{Vec2, vec2, vec3};

use crate::rig::Frame;
use crate::rotation::euler;
use crate::sculpt::{Clay, Shape};

/// The middle of the left eye, seen from the front.
pub(crate) const EYE: Vec2 = vec2(0.0325, 1.671);
pub(crate) const MOUTH_HEIGHT: f32 = 1.604;

const FACE: [[f32; 5]; 9] = [
    [1.760, -0.042, 0.042, -0.050, 0.062],
    [1.730, -0.064, 0.064, -0.070, 0.087],
    [1.698, -0.070, 0.070, -0.070, 0.096],
    [1.670, -0.071, 0.071, -0.060, 0.093],
    [1.640, -0.068, 0.068, -0.050, 0.096],
    [1.610, -0.061, 0.061, -0.045, 0.099],
    [1.587, -0.053, 0.053, -0.036, 0.094],
    [1.567, -0.039, 0.039, -0.015, 0.090],
    [1.545, -0.020, 0.020, 0.020, 0.080],
];

pub(super) fn head() -> Clay {
    skull().with(0.012, Shape::Group(hair())).with(0.008, ear())
}

pub(super) fn bald_head() -> Clay {
    skull().with(0.008, ear())
}

fn skull() -> Clay {
    let cranium = Shape::ellipsoid([0.0, 1.7, -0.002], [0.075, 0.081, 0.093]);
    Clay::new(Shape::Group(face())).with(0.01, cranium)
}

fn face() -> Clay {
    let under_jaw = Shape::beyond([0.0, 1.556, 0.078], [0.0, -1.0, -0.42]);
    let chin = Shape::ellipsoid([0.0, 1.572, 0.079], [0.022, 0.015, 0.016]);
    let cheekbone = Shape::tilted([0.042, 1.648, 0.055], [0.028, 0.018, 0.019], [0.0, 40.0, 15.0]);
    let socket = Shape::tilted([0.033, 1.673, 0.101], [0.024, 0.012, 0.014], [0.0, 18.0, 4.0]);
    let eyeball = Shape::ellipsoid([EYE.x - 0.002, EYE.y, 0.072], [0.019, 0.014, 0.0135]);
    let brow = Shape::rod([0.012, 1.691, 0.087], 0.008, [0.044, 1.694, 0.073], 0.007);
    let upper_lip = Shape::ellipsoid([0.0, MOUTH_HEIGHT + 0.0035, 0.0915], [0.022, 0.006, 0.0105]);
    let lower_lip = Shape::ellipsoid([0.0, MOUTH_HEIGHT - 0.0045, 0.09], [0.018, 0.0055, 0.0098]);
    Clay::new(Shape::loft(0.2, 0.02, &FACE))
        .without(0.015, under_jaw)
        .with(0.012, chin)
        .with(0.014, cheekbone)
        .without(0.014, socket)
        .with(0.006, eyeball)
        .with(0.012, brow)
        .with(0.009, Shape::Group(nose()))
        .with(0.005, upper_lip)
        .with(0.004, lower_lip)
}

fn nose() -> Clay {
    Clay::new(Shape::rod([0.0, 1.678, 0.09], 0.0062, [0.0, 1.639, 0.11], 0.0085))
        .with(0.008, Shape::ellipsoid([0.009, 1.634, 0.1], [0.008, 0.0065, 0.01]))
}

fn ear() -> Shape {
    let ear = Clay::new(Shape::ellipsoid([0.0, 0.006, 0.0], [0.0072, 0.022, 0.016]))
        .with(0.008, Shape::ellipsoid([0.0, -0.015, 0.003], [0.0055, 0.012, 0.009]))
        .with(0.006, Shape::ellipsoid([-0.006, 0.002, 0.003], [0.008, 0.02, 0.012]))
        .without(0.005, Shape::ellipsoid([0.0075, 0.003, 0.002], [0.0055, 0.014, 0.009]));
    Shape::placed(Frame::at(vec3(0.076, 1.66, -0.004)).turned(euler(vec3(-12.0, -24.0, -8.0))), ear)
}

/// Swept back from the brow into a topknot.
fn hair() -> Clay {
    let sweep = Shape::tilted([0.0, 1.751, 0.012], [0.062, 0.039, 0.076], [-6.0, 0.0, 0.0]);
    let tie = Shape::rod([0.0, 1.745, -0.055], 0.022, [0.0, 1.77, -0.092], 0.013);
    let knot = Shape::tilted([0.0, 1.775, -0.117], [0.021, 0.02, 0.024], [-20.0, 0.0, 0.0]);
    let tail = Shape::rod([0.0, 1.756, -0.134], 0.018, [0.0, 1.69, -0.134], 0.005);
    Clay::new(sweep).with(0.01, tie).with(0.014, knot).with(0.008, tail)
}
