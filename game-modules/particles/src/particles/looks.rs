//! The pictures of particles. Those that are built in are drawn by code when first used.

use bunraku::{Random, assets::Image, prelude::*};
use std::sync::{Arc, LazyLock};

/// Texels along each side of a frame.
const SIDE: u32 = 128;
/// The frames of [`Look::Puff`] along each side.
pub(super) const PUFFS: u32 = 2;
/// The side of the largest picture that is built in.
pub(super) const LARGEST: u32 = SIDE * PUFFS;

/// What a particle looks like.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Look {
    /// A round light that fades from its middle.
    Glow,
    /// A disc with a crisp edge.
    Disc,
    /// One of several ragged clouds.
    Puff,
    /// A glint with four rays.
    Star,
    /// An sRGB image with straight alpha.
    #[serde(skip)]
    Image(Arc<Image>),
}

type BuiltIn = LazyLock<Option<Arc<Image>>>;

static GLOW: BuiltIn = LazyLock::new(|| paint(1, |_, at| (1.0, fall(at.length()).powi(3))));
static DISC: BuiltIn = LazyLock::new(|| paint(1, |_, at| (1.0, (1.0 - at.length()) * 32.0)));
static PUFF: BuiltIn = LazyLock::new(|| paint(PUFFS, puff));
static STAR: BuiltIn = LazyLock::new(|| paint(1, |_, at| (1.0, star(at))));

impl Look {
    pub(super) fn picture(&self) -> Option<&Arc<Image>> {
        match self {
            Self::Glow => GLOW.as_ref(),
            Self::Disc => DISC.as_ref(),
            Self::Puff => PUFF.as_ref(),
            Self::Star => STAR.as_ref(),
            Self::Image(image) => Some(image),
        }
    }
}

/// `shade` gives the sRGB grey and the alpha of a frame at a place from -1 to 1.
fn paint(frames: u32, shade: impl Fn(u32, Vec2) -> (f32, f32)) -> Option<Arc<Image>> {
    let side = SIDE * frames;
    let pixels = (0..side * side).flat_map(|index| {
        let (x, y) = (index % side, index / side);
        let place = (Vec2::new((x % SIDE) as f32, (y % SIDE) as f32) + 0.5) * 2.0 / SIDE as f32;
        let (grey, alpha) = shade(y / SIDE * frames + x / SIDE, place - 1.0);
        [grey, grey, grey, alpha].map(|level| (level * 255.0).round() as u8)
    });
    Image::new(side, side, pixels.collect()).ok().map(Arc::new)
}

/// From 1 at the middle to 0 at a distance of 1.
fn fall(distance: f32) -> f32 {
    (1.0 - distance * distance).max(0.0)
}

fn star(at: Vec2) -> f32 {
    let ray = |along: f32, across: f32| {
        let left = (1.0 - along.abs()).max(0.0);
        left * fall(across / (0.03 + 0.13 * left * left)).powi(2)
    };
    let core = fall(at.length() * 3.0).powi(2) + 0.12 * fall(at.length() * 1.2).powi(4);
    ray(at.x, at.y).max(ray(at.y, at.x)) + core
}

fn puff(frame: u32, at: Vec2) -> (f32, f32) {
    let place = at * 1.6 + 17.0 * frame as f32;
    let place = place + Vec2::new(noise(place + 5.2), noise(place - 3.7)) * 0.5;
    let octave = |index: i32| noise(place * 2.1f32.powi(index)) * 0.55f32.powi(index);
    let billows: f32 = (0..4).map(octave).sum();
    let body = fall(at.length());
    let density = ((body * (0.85 + 0.6 * billows) - 0.12) / 0.95).clamp(0.0, 1.0);
    (0.93 + 0.07 * billows, density * density * (3.0 - 2.0 * density))
}

/// Smooth, from -1 to 1, with features about 1 apart.
fn noise(at: Vec2) -> f32 {
    let (cell, within) = (at.floor().as_ivec2(), at - at.floor());
    let corner = |x: i32, y: i32| {
        let key = u64::from((cell.x + x) as u32) << 32 | u64::from((cell.y + y) as u32);
        Random::new(key).between(-1.0..1.0)
    };
    let share = within * within * (3.0 - 2.0 * within);
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * share.x;
    row(0) + (row(1) - row(0)) * share.y
}
