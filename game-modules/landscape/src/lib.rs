//! Endless terrain under a night sky, for the Bunraku engine.
//!
#![doc = include_str!("../docs/landscape.md")]
#![forbid(unsafe_code)]

mod contact;
mod draw;
mod land;
mod materials;
mod moonlight;
mod settings;
mod terrain;

mod shaders {
    #![allow(unreachable_pub)]
    use bunraku::Shader;

    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

pub use contact::ContactShadow;
pub use settings::{LandscapeSettings, LeafSettings, MistSettings, NightSettings, Quality};
pub use terrain::{GroundMaterial, Terrain, TerrainSettings};

use bunraku::prelude::*;

/// Terrain, the night sky, mist, leaves and [`ContactShadow`]s. Adding it twice does no harm.
///
/// It makes the terrain the game's ground, and turns the sections `sun`, `sky`, `shadows`, `post`
/// and `grade` to a moonlit night. Change those after adding it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Landscape;

/// On a camera: none of the landscape is drawn while it takes the picture. The ground stays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Indoors;

impl Module for Landscape {
    fn add_to(self, app: &mut App) -> Result<()> {
        if app.context.settings.try_get::<LandscapeSettings>().is_some() {
            return Ok(());
        }
        app.add_settings::<LandscapeSettings>()?
            .add_settings::<TerrainSettings>()?
            .add_settings::<NightSettings>()?
            .add_settings::<MistSettings>()?
            .add_settings::<LeafSettings>()?;
        moonlight::apply(&mut app.context.settings);
        land::add_to(app);
        app.add_render_feature::<draw::LandscapePasses>();
        Ok(())
    }
}
