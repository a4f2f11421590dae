//! The description of one kind of particle.

use super::{Look, file};
use crate::Blending;
use bunraku::prelude::*;
use serde::Deserialize;
use std::ops::RangeInclusive;

/// Where particles are born, around the emitter's origin and along its axes. Sizes are in metres.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// At the origin.
    Point,
    /// Throughout a ball of this radius.
    Ball(f32),
    /// Over a level disc of this radius.
    Disc(f32),
    /// Along a level circle of this radius.
    Ring(f32),
    /// Throughout a box of this size. With sides of 0 it is a rectangle or a line.
    Box(#[serde(deserialize_with = "file::vector")] Vec3),
}

/// The least and the most of something that each particle draws for itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Between(pub(super) f32, pub(super) f32);

impl From<RangeInclusive<f32>> for Between {
    fn from(range: RangeInclusive<f32>) -> Self {
        Self(*range.start(), *range.end())
    }
}

/// One kind of particle in a [`ParticleEffect`](super::ParticleEffect). Each particle draws its own
/// value from each range. Lengths, speeds and forces all grow with the emitter's scale.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ParticleLayer(pub(super) Recipe);

/// Its fields are the keys of a `[[layer]]` in a file.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Recipe {
    pub(super) shape: Shape,
    pub(super) rate: f32,
    pub(super) rate_per_metre: f32,
    #[serde(deserialize_with = "file::numbers")]
    pub(super) during: [f32; 2],
    #[serde(deserialize_with = "file::rows")]
    pub(super) bursts: Vec<[f32; 2]>,
    pub(super) repeat: Option<f32>,
    pub(super) life: Between,
    pub(super) speed: Between,
    #[serde(deserialize_with = "file::vector")]
    pub(super) direction: Vec3,
    pub(super) spread: f32,
    pub(super) outward_speed: Between,
    pub(super) inherited_velocity: f32,
    pub(super) attached: bool,
    #[serde(deserialize_with = "file::vector")]
    pub(super) gravity: Vec3,
    pub(super) drag: f32,
    #[serde(deserialize_with = "file::vector")]
    pub(super) wind: Vec3,
    pub(super) turbulence: f32,
    pub(super) turbulence_size: f32,
    pub(super) size: Between,
    #[serde(deserialize_with = "file::rows")]
    pub(super) size_over_life: Vec<[f32; 2]>,
    #[serde(deserialize_with = "file::rows")]
    pub(super) color_over_life: Vec<[f32; 5]>,
    pub(super) spin: Between,
    pub(super) tumble: f32,
    pub(super) stretch: f32,
    pub(super) blending: Blending,
    pub(super) look: Look,
    /// A file's name for [`Look::Image`].
    pub(super) image: Option<String>,
    #[serde(deserialize_with = "file::numbers")]
    pub(super) frames: [f32; 2],
    pub(super) random_frame: bool,
    pub(super) lit: bool,
    pub(super) softness: f32,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            shape: Shape::Point,
            rate: 0.0,
            rate_per_metre: 0.0,
            during: [0.0, f32::INFINITY],
            bursts: Vec::new(),
            repeat: None,
            life: Between(1.0, 1.0),
            speed: Between(0.0, 0.0),
            direction: Vec3::Y,
            spread: 0.0,
            outward_speed: Between(0.0, 0.0),
            inherited_velocity: 0.0,
            attached: false,
            gravity: Vec3::ZERO,
            drag: 0.0,
            wind: Vec3::ZERO,
            turbulence: 0.0,
            turbulence_size: 1.0,
            size: Between(0.1, 0.1),
            size_over_life: vec![[0.0, 1.0]],
            color_over_life: vec![[0.0, 1.0, 1.0, 1.0, 1.0]],
            spin: Between(0.0, 0.0),
            tumble: 0.0,
            stretch: 0.0,
            blending: Blending::Additive,
            look: Look::Glow,
            image: None,
            frames: [1.0; 2],
            random_frame: false,
            lit: false,
            softness: 0.0,
        }
    }
}

impl ParticleLayer {
    /// White, still, additive glows of 10 cm that live for a second. Give it a rate or a burst.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets where particles are born.
    pub fn with_shape(self, shape: Shape) -> Self {
        Self(Recipe { shape, ..self.0 })
    }

    /// Gives this many each second.
    pub fn with_rate(self, rate: f32) -> Self {
        Self(Recipe { rate, ..self.0 })
    }

    /// Gives this many for each metre that the emitter travels.
    pub fn with_rate_per_metre(self, rate_per_metre: f32) -> Self {
        Self(Recipe { rate_per_metre, ..self.0 })
    }

    /// Limits both rates to these seconds after the emitter's start.
    pub fn during(self, seconds: RangeInclusive<f32>) -> Self {
        Self(Recipe { during: [*seconds.start(), *seconds.end()], ..self.0 })
    }

    /// Sets the bursts: the seconds after the emitter's start, and how many each gives at once.
    pub fn with_bursts(self, bursts: impl IntoIterator<Item = (f32, u32)>) -> Self {
        let bursts = bursts.into_iter().map(|(time, count)| [time, count as f32]).collect();
        Self(Recipe { bursts, ..self.0 })
    }

    /// Repeats each burst at this interval, in seconds.
    pub fn with_repeat(self, seconds: f32) -> Self {
        Self(Recipe { repeat: Some(seconds), ..self.0 })
    }

    /// Sets the seconds that they live, up to 600.
    pub fn with_life(self, seconds: RangeInclusive<f32>) -> Self {
        Self(Recipe { life: seconds.into(), ..self.0 })
    }

    /// Sets the speed at birth, in metres a second.
    pub fn with_speed(self, speed: RangeInclusive<f32>) -> Self {
        Self(Recipe { speed: speed.into(), ..self.0 })
    }

    /// Aims that speed within `spread` radians of a direction along the emitter's axes: +Y at
    /// first. A spread of π is every way.
    pub fn with_direction(self, direction: Vec3, spread: f32) -> Self {
        Self(Recipe { direction, spread, ..self.0 })
    }

    /// Adds a speed away from the middle of the shape.
    pub fn with_outward_speed(self, speed: RangeInclusive<f32>) -> Self {
        Self(Recipe { outward_speed: speed.into(), ..self.0 })
    }

    /// Adds this share of the emitter's own velocity at birth.
    pub fn with_inherited_velocity(self, share: f32) -> Self {
        Self(Recipe { inherited_velocity: share, ..self.0 })
    }

    /// Has the particles move and turn with the emitter, instead of being left behind by it.
    pub fn attached(self) -> Self {
        Self(Recipe { attached: true, ..self.0 })
    }

    /// Sets their acceleration along the world's axes: downward for weight, upward for heat.
    pub fn with_gravity(self, gravity: Vec3) -> Self {
        Self(Recipe { gravity, ..self.0 })
    }

    /// Has the air slow them: in `1 / drag` seconds they lose 63% of their speed through it.
    pub fn with_drag(self, drag: f32) -> Self {
        Self(Recipe { drag, ..self.0 })
    }

    /// Sets the air's velocity along the world's axes. It acts through the drag.
    pub fn with_wind(self, wind: Vec3) -> Self {
        Self(Recipe { wind, ..self.0 })
    }

    /// Stirs them at about `speed` metres a second, in eddies of about `size` metres.
    pub fn with_turbulence(self, speed: f32, size: f32) -> Self {
        Self(Recipe { turbulence: speed, turbulence_size: size, ..self.0 })
    }

    /// Sets their width in metres.
    pub fn with_size(self, size: RangeInclusive<f32>) -> Self {
        Self(Recipe { size: size.into(), ..self.0 })
    }

    /// Multiplies the size by a line through up to 8 keys, from birth at 0 to death at 1.
    pub fn with_size_over_life(self, keys: impl IntoIterator<Item = (f32, f32)>) -> Self {
        Self(Recipe { size_over_life: keys.into_iter().map(Into::into).collect(), ..self.0 })
    }

    /// Sets linear colour and alpha likewise. Colours above 1 glow.
    pub fn with_color_over_life(self, keys: impl IntoIterator<Item = (f32, Vec4)>) -> Self {
        let keys = keys.into_iter().map(|(time, color)| [time, color.x, color.y, color.z, color.w]);
        Self(Recipe { color_over_life: keys.collect(), ..self.0 })
    }

    /// Turns them clockwise at these radians a second, each from an angle of its own.
    pub fn with_spin(self, spin: RangeInclusive<f32>) -> Self {
        Self(Recipe { spin: spin.into(), ..self.0 })
    }

    /// Flips them over, as falling leaves, at about these radians a second.
    pub fn with_tumble(self, tumble: f32) -> Self {
        Self(Recipe { tumble, ..self.0 })
    }

    /// Draws each as a streak over what it flies in these seconds, with its top ahead.
    pub fn with_stretch(self, seconds: f32) -> Self {
        Self(Recipe { stretch: seconds, ..self.0 })
    }

    /// Sets how they meet what is behind them.
    pub fn with_blending(self, blending: Blending) -> Self {
        Self(Recipe { blending, ..self.0 })
    }

    /// Sets their picture, which their colour multiplies.
    pub fn with_look(self, look: Look) -> Self {
        Self(Recipe { look, ..self.0 })
    }

    /// Cuts a [`Look::Image`] into frames, which each particle plays row by row over its life.
    pub fn with_frames(self, across: u32, down: u32) -> Self {
        Self(Recipe { frames: [across as f32, down as f32], ..self.0 })
    }

    /// Has each particle keep one frame of its own instead.
    pub fn with_random_frame(self) -> Self {
        Self(Recipe { random_frame: true, ..self.0 })
    }

    /// Multiplies their colour by the light of the sky, the sun and the lamps, with shadows.
    pub fn lit(self) -> Self {
        Self(Recipe { lit: true, ..self.0 })
    }

    /// Fades them within these metres of what is behind them, so that they show no cut edge.
    pub fn with_softness(self, softness: f32) -> Self {
        Self(Recipe { softness, ..self.0 })
    }
}
