//! Meshes whose points are linear in the base mesh, so that one topology serves every shape.

mod cage;
mod clipping;
mod drape;
mod nearest;
mod rows;
mod subdivision;
mod surface;
mod topology;

pub(crate) use cage::{Blend, Cage, Fitting, Quads, Span};
pub(crate) use clipping::{Corner, clip};
pub(crate) use drape::Drape;
pub(crate) use nearest::Nearest;
pub(crate) use rows::Rows;
pub(crate) use surface::{Shaped, Surface};
pub(crate) use topology::{Graph, border, islands};

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the lower.
pub(crate) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
