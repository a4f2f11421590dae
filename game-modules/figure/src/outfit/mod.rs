//! What covers the body: garments, hair and the drawing of the face, as regions of its surface.

mod clothes;
pub(crate) mod face;

use bunraku::math::Vec3;

use crate::surface::Region;

/// A colour, and how far it stands off the body.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Finish {
    /// As `0xRRGGBB`.
    srgb: u32,
    /// In metres.
    pub(crate) thickness: f32,
}

impl Finish {
    pub(crate) const SKIN: Self = Self::new(0xd6a07c, 0.0);
    pub(crate) const TREAD: Self = Self::new(0x6f6350, 0.003);

    pub(crate) const fn new(srgb: u32, thickness: f32) -> Self {
        Self { srgb, thickness }
    }

    pub(crate) fn linear_color(self) -> Vec3 {
        linear(self.srgb)
    }
}

/// The linear colour of `0xRRGGBB`.
pub(crate) fn linear(srgb: u32) -> Vec3 {
    let [_, channels @ ..] = srgb.to_be_bytes();
    Vec3::from(channels.map(|byte| match f32::from(byte) / 255.0 {
        value if value <= 0.04045 => value / 12.92,
        value => libm::powf((value + 0.055) / 1.055, 2.4),
    }))
}

/// The nearest `0xRRGGBB` to a linear colour.
pub(crate) fn srgb(linear: Vec3) -> u32 {
    let [red, green, blue] = linear.to_array().map(|value| match value {
        ..=0.003_130_8 => value * 12.92,
        _ => 1.055 * libm::powf(value, 1.0 / 2.4) - 0.055,
    });
    u32::from_be_bytes([0.0, red, green, blue].map(|value| (value * 255.0).round() as u8))
}

pub(crate) type Layer = (Finish, Region);

/// Every layer, outermost first: a region gets only what earlier ones left bare.
pub(crate) fn layers() -> impl Iterator<Item = Layer> {
    clothes::layers().chain(face::hair()).chain(face::features(face::IRIS, face::INK))
}

pub(crate) fn region() -> Region {
    Region::default()
}

pub(crate) fn height(point: Vec3) -> f32 {
    point.y
}

pub(crate) fn forward(point: Vec3) -> f32 {
    point.z
}

pub(crate) fn outward(point: Vec3) -> f32 {
    point.x.abs()
}
