//! A member as the GPU holds it. `shaders/crowd/member.glsl` describes the words.

use bunraku::math::{Vec2, Vec3};
use bytemuck::{Pod, Zeroable};
use half::f16;
use std::f32::consts::TAU;

pub(crate) const REMOVED: u32 = 1 << 24;
pub(crate) const PROMOTED: u32 = 1 << 25;
pub(crate) const HOLDS: u32 = 1 << 26;
pub(crate) const FADING_HOLDS: u32 = 1 << 27;
pub(crate) const MOVES: u32 = 1 << 28;
pub(crate) const ON_PATH: u32 = 1 << 29;
pub(crate) const ON_GROUND: u32 = 1 << 30;
pub(crate) const SOLID: u32 = 1 << 31;

/// The byte of a tint of 1. Bytes hold square roots, for finer steps in the dark.
pub(crate) const WHITE: f32 = 128.0;
const ANGLE_UNIT: f32 = TAU / 65536.0;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub(crate) struct Record {
    /// The host's copy is out of date while the member moves, but for the height of one that floats.
    pub(crate) position: Vec3,
    pub(crate) heading: u16,
    scale: u16,
    tint_flags: u32,
    pub(crate) hidden_parts: u32,
    pub(super) clip: u32,
    pub(super) fading: u32,
    pub(super) phases: [u16; 2],
    pub(super) since: u32,
}

impl Record {
    pub(crate) fn has(&self, flags: u32) -> bool {
        self.tint_flags & flags != 0
    }

    pub(crate) fn set(&mut self, flags: u32, is_set: bool) {
        self.tint_flags = self.tint_flags & !flags | if is_set { flags } else { 0 };
    }

    pub(crate) fn place(&self) -> Vec2 {
        Vec2::new(self.position.x, self.position.z)
    }

    pub(crate) fn scale(&self) -> f32 {
        f16::from_bits(self.scale).to_f32()
    }

    pub(crate) fn set_scale(&mut self, scale: f32) {
        self.scale = f16::from_f32(scale).to_bits();
    }

    pub(crate) fn tint(&self) -> Vec3 {
        let [red, green, blue, _] = self.tint_flags.to_le_bytes().map(|it| f32::from(it) / WHITE);
        let root = Vec3::new(red, green, blue);
        root * root
    }

    pub(crate) fn set_tint(&mut self, tint: Vec3) {
        let [red, green, blue] = tint.to_array().map(|it| (it.sqrt() * WHITE).round() as u8);
        self.tint_flags = u32::from_le_bytes([red, green, blue, (self.tint_flags >> 24) as u8]);
    }
}

pub(crate) fn pack_angle(radians: f32) -> u16 {
    (radians / ANGLE_UNIT).round() as i64 as u16
}

/// From -π to π.
pub(crate) fn unpack_angle(angle: u16) -> f32 {
    f32::from(angle as i16) * ANGLE_UNIT
}
