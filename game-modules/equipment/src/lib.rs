//! Weapons and attachments, and a set to try them on.
//!
#![doc = include_str!("../docs/equipment.md")]
#![forbid(unsafe_code)]

mod catalogue;
mod dressing;
mod format;
mod item;
mod loadout;
mod outfit;
mod placement;
mod source;
mod studio;
#[cfg(test)]
mod tests;

pub use catalogue::Catalogue;
pub use dressing::Worn;
pub use item::{Category, Item};
pub use loadout::Loadout;
pub use outfit::Outfit;
pub use placement::{Flames, Placement};
pub use studio::{Motion, Studio, StudioSettings, Studios};

use bunraku::prelude::*;

/// The module that dresses each entity with an [`Outfit`]. It adds `Characters` and `Fires`, and
/// adding it twice does no harm.
#[derive(Clone, Copy, Debug, Default)]
pub struct Equipment;

/// Tells that the module has been added.
#[derive(Default)]
struct Added;

impl Section for Added {
    const NAME: &str = "equipment";

    fn fields(&mut self) -> Vec<Field<'_>> {
        Vec::new()
    }
}

impl Module for Equipment {
    fn add_to(self, app: &mut App) -> Result<()> {
        if app.context.settings.try_get::<Added>().is_some() {
            return Ok(());
        }
        app.add_module(bunraku_characters::Characters)?.add_module(bunraku_fire::Fires)?;
        app.add_settings::<Added>()?;
        // Also at the start of each tick, so that entities are numbered alike with or without frames.
        for stage in [Stage::Input, Stage::Interpolate] {
            app.add_system_first(stage, dressing::system());
        }
        Ok(())
    }
}
