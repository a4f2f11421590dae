//! Particles, trails, decals and outlines.
//!
#![doc = include_str!("../docs/effects.md")]
#![forbid(unsafe_code)]

mod decals;
mod outlines;
mod particles;
mod pictures;
mod stepped;
mod trails;
mod view;

mod shaders {
    #![allow(unreachable_pub)]
    use bunraku::Shader;

    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

pub use decals::{Decal, Decals};
pub use outlines::{Outline, Outlines};
pub use particles::{Emitter, Look, ParticleEffect, ParticleLayer, Particles, Shape};
pub use trails::{Trail, Trails};

use bunraku::{App, Module, Result};

/// How particles or a trail meet what is behind them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Blending {
    /// They add their light to it, as sparks do.
    Additive,
    /// They hide it by their alpha, as smoke does.
    Alpha,
}

/// The modules [`Decals`], [`Trails`], [`Particles`] and [`Outlines`] together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effects;

impl Module for Effects {
    fn add_to(self, app: &mut App) -> Result<()> {
        app.add_module(Decals)?.add_module(Trails)?.add_module(Particles)?.add_module(Outlines)?;
        Ok(())
    }
}
