//! Volumetric fire.
//!
#![doc = include_str!("../docs/fire.md")]
#![forbid(unsafe_code)]

mod black_body;
mod burning;
mod error;
mod fire;
mod fuel;
mod light;
mod passes;
mod phases;
mod settings;
#[cfg(test)]
mod tests;
mod wake;

mod shaders {
    #![allow(unreachable_pub)]
    use bunraku::Shader;

    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

pub use black_body::black_body;
pub use error::FireError;
pub use fire::{Fire, FireBox};
pub use settings::FireSettings;

use bunraku::{App, Module, Result};

/// Draws every [`Fire`], and lights its surroundings. Adding it twice does no harm.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fires;

impl Module for Fires {
    fn add_to(self, app: &mut App) -> Result<()> {
        if app.context.settings.try_get::<FireSettings>().is_none() {
            app.add_settings::<FireSettings>()?.add_render_feature::<passes::FirePasses>();
            burning::add_systems(app);
        }
        Ok(())
    }
}
