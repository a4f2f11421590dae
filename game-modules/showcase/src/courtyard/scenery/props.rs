//! The things that move, and those that stand about in numbers.

use super::mason::Mason;
use super::stuff::Stuff;
use super::{IRON, PLANKS, TIMBER};
use bunraku::math::vec3;
use bunraku::prelude::*;

pub(in crate::courtyard) const CRATE_SIZE: f32 = 0.8;
pub(in crate::courtyard) const LIFT_SIZE: Vec3 = vec3(1.86, 0.14, 1.86);
pub(in crate::courtyard) const GATE_SIZE: Vec3 = vec3(2.6, 3.2, 0.1);

/// Around its origin.
pub(in crate::courtyard) fn wooden_crate() -> Result<Model> {
    let mut mason = Mason::default();
    let (half, batten) = (CRATE_SIZE / 2.0, 0.09);
    mason.post(PLANKS, (0.0, 0.0), CRATE_SIZE - 0.05, 0.025 - half..half - 0.025);
    let (sides, span) = ([-half..batten - half, half - batten..half], batten - half..half - batten);
    let frame = (Stuff::Plain, vec3(0.3, 0.17, 0.075));
    for (a, b) in sides.iter().flat_map(|a| sides.iter().map(move |b| (a, b))) {
        mason.block(frame, a.clone(), -half..half, b.clone());
        mason.block(frame, span.clone(), a.clone(), b.clone());
        mason.block(frame, a.clone(), b.clone(), span.clone());
    }
    mason.build("crate")
}

/// On its origin.
pub(in crate::courtyard) fn barrel() -> Result<Model> {
    let mut mason = Mason::default();
    let staves = [(0.0, 0.3), (0.25, 0.37), (0.75, 0.37), (1.0, 0.3), (1.0, 0.27), (0.95, 0.27)];
    mason.turn(PLANKS, Vec3::ZERO, 12, &staves);
    mason.turn(PLANKS, Vec3::ZERO, 12, &[(0.95, 0.27), (0.95, 0.0)]);
    for y in [0.24, 0.7] {
        mason.turn(IRON, Vec3::Y * y, 12, &[(0.0, 0.36), (0.0, 0.38), (0.06, 0.38), (0.06, 0.36)]);
    }
    mason.build("barrel")
}

/// Under its origin.
pub(in crate::courtyard) fn lift() -> Result<Model> {
    let (mut mason, half) = (Mason::default(), LIFT_SIZE.x / 2.0);
    mason.post(PLANKS, (0.0, 0.0), LIFT_SIZE.x - 0.2, -LIFT_SIZE.y..0.0);
    for side in [-half..0.1 - half, half - 0.1..half] {
        mason.block(IRON, side.clone(), -LIFT_SIZE.y..0.0, -half..half);
        mason.block(IRON, 0.1 - half..half - 0.1, -LIFT_SIZE.y..0.0, side);
    }
    mason.build("lift")
}

/// A portcullis, around its origin.
pub(in crate::courtyard) fn gate() -> Result<Model> {
    let (mut mason, half) = (Mason::default(), GATE_SIZE / 2.0);
    for bar in 0..9 {
        let (x, y) = ((bar - 4) as f32 * 0.29, (bar - 4) as f32 * 0.36);
        mason.post(IRON, (x, 0.0), 0.06, -half.y..half.y);
        mason.block(TIMBER, -half.x..half.x, y - 0.035..y + 0.035, -half.z..half.z);
    }
    mason.build("gate")
}

/// It hangs on a wall at its -Z side, and its flame belongs at its origin.
pub(in crate::courtyard) fn torch() -> Result<Model> {
    let mut mason = Mason::default();
    mason.turn(TIMBER, Vec3::ZERO, 6, &[(-0.7, 0.0), (-0.7, 0.025), (-0.15, 0.04)]);
    mason.turn(IRON, Vec3::ZERO, 6, &[(-0.18, 0.04), (0.0, 0.11), (-0.05, 0.0)]);
    mason.block(IRON, -0.025..0.025, -0.42..-0.36, -0.3..0.05);
    mason.build("torch")
}

/// A cut stone that glows, around its origin.
pub(in crate::courtyard) fn gem(color: Vec3) -> Result<Model> {
    let mut mason = Mason::default();
    let cut = [(-0.2, 0.0), (0.05, 0.16), (0.14, 0.1), (0.14, 0.0)];
    mason.turn((Stuff::Plain, color), Vec3::ZERO, 6, &cut);
    mason.build_with("gem", |plain| plain.with_roughness(0.2).with_emissive(color * 0.3))
}

/// Of paper, around its origin.
pub(in crate::courtyard) fn lantern() -> Result<Model> {
    let mut mason = Mason::default();
    let paper = [(-0.13, 0.0), (-0.13, 0.06), (-0.06, 0.1), (0.06, 0.1), (0.13, 0.06), (0.13, 0.0)];
    mason.turn((Stuff::Plain, vec3(3.0, 1.5, 0.45)), Vec3::ZERO, 10, &paper);
    mason.turn(IRON, Vec3::ZERO, 10, &[(0.12, 0.07), (0.15, 0.07), (0.15, 0.008), (0.2, 0.008)]);
    mason.turn(IRON, Vec3::ZERO, 10, &[(-0.15, 0.0), (-0.15, 0.07), (-0.12, 0.07)]);
    mason.build_with("lantern", |plain| plain.with_unlit(true))
}
