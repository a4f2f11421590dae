//! The compact forms that `packing.glsl` unpacks.

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4};
use half::f16;

/// The octahedral map, as two signed 16-bit fractions.
pub(crate) fn pack_direction(direction: Vec3) -> u32 {
    let mut square = direction.xy() / direction.abs().element_sum().max(1e-30);
    if direction.z < 0.0 {
        let signs = Vec2::select(square.cmplt(Vec2::ZERO), Vec2::NEG_ONE, Vec2::ONE);
        square = (1.0 - square.yx().abs()) * signs;
    }
    let [x, y] = square.to_array().map(|value| u32::from((value * 32767.0).round() as i16 as u16));
    x | y << 16
}

/// The lowest bit holds the handedness.
pub(crate) fn pack_tangent(tangent: Vec4) -> u32 {
    pack_direction(tangent.truncate()) & !1 | u32::from(tangent.w < 0.0)
}

pub(crate) fn pack_halves(low: f32, high: f32) -> u32 {
    u32::from(f16::from_f32(low).to_bits()) | u32::from(f16::from_f32(high).to_bits()) << 16
}
