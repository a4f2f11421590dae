//! A matt colour over a crowd's materials, and a rim that glows.

use bunraku::math::Vec3;
use bytemuck::{Pod, Zeroable};

/// As `coat.glsl` reads it. The default changes nothing.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub(crate) struct Coat {
    color: f32,
    cover: f32,
    rim_color: f32,
    rim: f32,
}

impl Coat {
    pub(crate) fn new(color: Vec3, cover: f32, rim: Vec3) -> Self {
        let radiance = rim.max_element();
        let rim_color = if radiance > 0.0 { three_roots(rim / radiance, 255.0) } else { 0.0 };
        Self { color: three_roots(color, 255.0), cover, rim_color, rim: radiance }
    }

    pub(crate) fn is_none(self) -> bool {
        self.cover == 0.0 && self.rim == 0.0
    }
}

/// The square roots of a colour, in bytes of which `one` stands for 1, as a whole number that a
/// float holds exactly.
pub(crate) fn three_roots(color: Vec3, one: f32) -> f32 {
    let [red, green, blue] = color.to_array().map(|it| (it.sqrt() * one).round() as u8);
    u32::from_le_bytes([red, green, blue, 0]) as f32
}
