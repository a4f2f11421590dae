//! Checked layers, which emitters share.

use super::{ParticleLayer, file, layer::Recipe};
use bunraku::prelude::*;
use std::{path::Path, sync::Arc};

/// Layers of particles that play together, such as a torch's flame, embers and smoke.
/// Clones share one description.
#[derive(Clone, Debug)]
pub struct ParticleEffect(pub(super) Arc<[Recipe]>);

impl ParticleEffect {
    /// The error names the layer and the value that is out of range.
    pub fn new(layers: impl IntoIterator<Item = ParticleLayer>) -> Result<Self> {
        let layers: Arc<[Recipe]> = layers.into_iter().map(|layer| layer.0).collect();
        if layers.is_empty() {
            return Err(Error::other("a particle effect has no layers; give it one"));
        }
        for (number, layer) in (1..).zip(&*layers) {
            layer.check().map_err(|(key, problem)| {
                Error::other(format!("layer {number} of a particle effect: {key}: {problem}"))
            })?;
        }
        Ok(Self(layers))
    }

    /// Reads a TOML file, and the images that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        file::read(path.as_ref()).map(|layers| Self(layers.into()))
    }

    pub(super) fn longest_life(&self) -> f64 {
        self.0.iter().map(|layer| layer.life.1).fold(0.0, f32::max).into()
    }

    /// The seconds after which an emitter gives no more.
    pub(super) fn duration(&self) -> f64 {
        let of_layer = |layer: &Recipe| {
            let steady =
                if layer.rate + layer.rate_per_metre > 0.0 { layer.during[1] } else { 0.0 };
            let last = |burst: &[f32; 2]| layer.repeat.map_or(burst[0], |_| f32::INFINITY);
            layer.bursts.iter().map(last).fold(steady, f32::max)
        };
        self.0.iter().map(of_layer).fold(0.0, f32::max).into()
    }
}
