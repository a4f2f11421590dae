//! The blend modes of layers, rounded in eight bits so that the result is Aseprite's.

use crate::import::bitmap::Rgba;
use serde::Deserialize;
use std::array;

/// Named as in the JSON export.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Mode {
    #[default]
    Normal,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    HslHue,
    HslSaturation,
    HslColor,
    HslLuminosity,
    Addition,
    Subtract,
    Divide,
}

type Channels = [i32; 3];
type Shares = [f64; 3];

impl Mode {
    /// By its number in a file.
    pub(super) fn numbered(number: usize) -> Option<Self> {
        use Mode::*;
        #[rustfmt::skip]
        const ALL: [Mode; 19] = [
            Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight,
            SoftLight, Difference, Exclusion, HslHue, HslSaturation, HslColor, HslLuminosity,
            Addition, Subtract, Divide,
        ];
        ALL.get(number).copied()
    }

    /// Lays a texel that is not empty on another. The mode counts as far as both are opaque.
    pub(super) fn lay(self, top: Rgba, under: Rgba, opacity: u8) -> Rgba {
        if self == Self::Normal && top[3] == u8::MAX && opacity == u8::MAX {
            return top;
        }
        let (cover, backing) = (times(top[3].into(), opacity.into()), i32::from(under[3]));
        let [top, under] = [top, under].map(|it| array::from_fn(|index| i32::from(it[index])));
        let alpha = cover + backing - times(cover, backing);
        if alpha == 0 {
            return [0; 4];
        }
        let over = |top| paired(under, top, |from, to| from + (to - from) * cover / alpha);
        let mut color = over(top);
        if self != Self::Normal && backing > 0 {
            let mixed = over(self.mix(under, top));
            for share in [backing, times(backing, cover)] {
                color = paired(color, mixed, |from, to| from + times(to - from, share));
            }
        }
        [color[0], color[1], color[2], alpha].map(|it| it as u8)
    }

    fn mix(self, under: Channels, top: Channels) -> Channels {
        let each = |mix: fn(i32, i32) -> i32| paired(under, top, mix);
        let shares = |color: Channels| color.map(|it| f64::from(it) / 255.0);
        let lit_like = |color, lamp| lit(color, luma(shares(lamp))).map(|it| (it * 255.0) as i32);
        match self {
            Self::Normal => top,
            Self::Multiply => each(times),
            Self::Screen => each(screen),
            Self::Overlay => each(|under, top| hard_light(top, under)),
            Self::Darken => each(i32::min),
            Self::Lighten => each(i32::max),
            Self::ColorDodge => each(|under, top| divided(under, 255 - top)),
            Self::ColorBurn => each(|under, top| 255 - divided(255 - under, top)),
            Self::HardLight => each(hard_light),
            Self::SoftLight => each(soft_light),
            Self::Difference => each(|under, top| (under - top).abs()),
            Self::Exclusion => each(|under, top| under + top - 2 * times(under, top)),
            Self::HslHue => lit_like(as_vivid_as(shares(top), shares(under)), under),
            Self::HslSaturation => lit_like(as_vivid_as(shares(under), shares(top)), under),
            Self::HslColor => lit_like(shares(top), under),
            Self::HslLuminosity => lit_like(shares(under), top),
            Self::Addition => each(|under, top| (under + top).min(255)),
            Self::Subtract => each(|under, top| (under - top).max(0)),
            Self::Divide => each(divided),
        }
    }
}

fn paired(a: Channels, b: Channels, mix: impl Fn(i32, i32) -> i32) -> Channels {
    array::from_fn(|index| mix(a[index], b[index]))
}

/// The rounded product of two 255ths.
pub(super) fn times(a: i32, b: i32) -> i32 {
    let product = a * b + 128;
    (product + (product >> 8)) >> 8
}

fn divided(a: i32, b: i32) -> i32 {
    match a {
        0 => 0,
        _ if a >= b => 255,
        _ => (a * 255 + b / 2) / b,
    }
}

fn screen(a: i32, b: i32) -> i32 {
    a + b - times(a, b)
}

fn hard_light(under: i32, top: i32) -> i32 {
    if top < 128 { times(under, 2 * top) } else { screen(under, 2 * top - 255) }
}

fn soft_light(under: i32, top: i32) -> i32 {
    let (base, push) = (f64::from(under) / 255.0, f64::from(top) / 127.5 - 1.0);
    let reach = match base {
        _ if push <= 0.0 => base * (1.0 - base),
        ..=0.25 => ((16.0 * base - 12.0) * base + 3.0) * base,
        _ => base.sqrt() - base,
    };
    ((base + push * reach) * 255.0).round() as i32
}

fn luma([red, green, blue]: Shares) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn extremes([red, green, blue]: Shares) -> (f64, f64) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

/// The hue of `color`, spread as far as the channels of `other` are.
fn as_vivid_as(color: Shares, other: Shares) -> Shares {
    let ((least, most), (low, high)) = (extremes(color), extremes(other));
    color.map(|it| match it {
        _ if it == least => 0.0,
        _ if it == most => high - low,
        _ => (it - least) * (high - low) / (most - least),
    })
}

/// A colour moved to a brightness, and then toward grey until it fits.
fn lit(color: Shares, brightness: f64) -> Shares {
    let shift = brightness - luma(color);
    let mut color = color.map(|it| it + shift);
    let (grey, (least, most)) = (luma(color), extremes(color));
    if least < 0.0 {
        color = color.map(|it| grey + (it - grey) * grey / (grey - least));
    }
    if most > 1.0 {
        color = color.map(|it| grey + (it - grey) * (1.0 - grey) / (most - grey));
    }
    color
}
