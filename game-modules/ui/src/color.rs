//! Colours as the display shows them.

use bunraku::math::{Vec3, Vec4};

/// A colour with an opacity. A `Vec3` of linear light, as the rest of the engine uses, converts to
/// one and back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(
    /// sRGB from 0 to 1, not premultiplied.
    Vec4,
);

impl Color {
    /// Nothing at all.
    pub const CLEAR: Self = Self(Vec4::ZERO);
    /// Pure black.
    pub const BLACK: Self = Self::hex(0x000000);
    /// Pure white.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// A red for health and danger.
    pub const RED: Self = Self::hex(0xe0453a);
    /// A green for stamina and friends.
    pub const GREEN: Self = Self::hex(0x58c25e);
    /// A blue for magic and water.
    pub const BLUE: Self = Self::hex(0x418ef0);
    /// A yellow for warnings.
    pub const YELLOW: Self = Self::hex(0xf5d04a);

    /// An opaque colour as a paint program writes it: `0xRRGGBB` in sRGB.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self(Vec4::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, 1.0))
    }

    /// The same colour with this opacity, from 0 to 1.
    #[must_use]
    pub fn with_alpha(self, alpha: f32) -> Self {
        Self(self.0.with_w(share(alpha)))
    }

    /// The colour that lies this share of the way to `other`.
    #[must_use]
    pub fn mix(self, other: Self, amount: f32) -> Self {
        let mixed = self.premultiplied().lerp(other.premultiplied(), share(amount));
        if mixed.w > 0.0 { Self((mixed / mixed.w).with_w(mixed.w)) } else { Self::CLEAR }
    }

    /// Toward white above 0 and toward black below it, at the same opacity.
    pub(crate) fn lighter(self, amount: f32) -> Self {
        let goal = Vec3::splat(f32::from(amount > 0.0));
        Self(self.0.lerp(goal.extend(self.0.w), amount.abs()))
    }

    pub(crate) fn faded(self, opacity: f32) -> Self {
        self.with_alpha(self.0.w * opacity)
    }

    pub(crate) fn alpha(self) -> f32 {
        self.0.w
    }

    pub(crate) fn is_clear(self) -> bool {
        self.0.w == 0.0
    }

    pub(crate) fn is_light(self) -> bool {
        self.0.truncate().dot(Vec3::new(0.3, 0.6, 0.1)) > 0.55
    }

    /// Premultiplied, as the shaders take it.
    pub(crate) fn bytes(self) -> [u8; 4] {
        self.premultiplied().to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
    }

    fn premultiplied(self) -> Vec4 {
        (self.0 * self.0.w).with_w(self.0.w)
    }
}

impl From<Vec3> for Color {
    fn from(linear: Vec3) -> Self {
        let encode = |light: f32| match share(light) {
            light if light < 0.003_130_8 => light * 12.92,
            light => 1.055 * light.powf(1.0 / 2.4) - 0.055,
        };
        Self(linear.map(encode).extend(1.0))
    }
}

impl From<Color> for Vec3 {
    fn from(color: Color) -> Self {
        color.0.truncate().map(|value| match value {
            ..0.040_45 => value / 12.92,
            _ => ((value + 0.055) / 1.055).powf(2.4),
        })
    }
}

/// Held between 0 and 1. What is not a number counts as 0.
pub(crate) fn share(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}
