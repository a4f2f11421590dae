//! Particles that the GPU works out in closed form, from the times and places of their births.
//!
//! Each step, a [`stream`] notes how many its emitter gave and from where. Each frame, those
//! notes become [`rows`], from which the [`passes`] place, sort and draw every particle.

mod check;
mod effect;
mod emitter;
mod file;
mod layer;
mod looks;
mod passes;
mod presets;
mod rows;
mod sort;
mod stream;

pub use effect::ParticleEffect;
pub use emitter::Emitter;
pub use layer::{ParticleLayer, Shape};
pub use looks::Look;

use bunraku::prelude::*;

/// The sprites of this many just fit in the largest buffer that every device binds.
const MAX_PARTICLES: u32 = 1 << 21;

/// Runs and draws every [`Emitter`]. Adding it twice does no harm.
#[derive(Clone, Copy, Debug, Default)]
pub struct Particles;

struct ParticleSettings {
    limit: u32,
}

impl Section for ParticleSettings {
    const NAME: &str = "particles";

    fn fields(&mut self) -> Vec<Field<'_>> {
        let limit = Field::integer("limit", &mut self.limit, 0..=MAX_PARTICLES);
        vec![limit.about("The most that a frame draws. Past it the farthest emitters go out")]
    }
}

impl Module for Particles {
    fn add_to(self, app: &mut App) -> Result<()> {
        if app.context.settings.try_get::<ParticleSettings>().is_some() {
            return Ok(());
        }
        app.context.settings.add(ParticleSettings { limit: 1_000_000 })?;
        let seed = app.seed();
        app.context.world.spawn((emitter::Streams::new(seed),));
        app.add_system(Stage::Follow, emitter::system(seed));
        app.add_render_feature::<passes::ParticlePasses>();
        Ok(())
    }
}
