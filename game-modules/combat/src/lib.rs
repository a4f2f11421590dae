//! Targets, warped attacks and their impact, for the Bunraku engine.
//!
#![doc = include_str!("../docs/combat.md")]
#![forbid(unsafe_code)]

mod abilities;
mod attack;
mod aura;
mod blow;
mod corpse;
mod fighter;
mod foe;
mod heading;
mod horde;
mod marker;
mod ring;
mod settings;
mod sever;
mod shake;
mod spray;

mod shaders {
    #![allow(unreachable_pub)]
    use bunraku::{MaterialShaders, Shader};

    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

pub use abilities::{Abilities, Ability, Cue, Phase, Readiness, Summon, Summoner};
pub use abilities::{Aim, DoubleSettings, FlightSettings, JudgementSettings};
pub use attack::Attack;
pub use aura::Aura;
pub use blow::{Blow, Hit};
pub use corpse::Corpse;
pub use fighter::{Fighter, Leap};
pub use foe::Foe;
pub use horde::{Horde, Hordes};
pub use marker::Marker;
pub use ring::FoeRing;
pub use settings::CombatSettings;
pub use shake::Shake;

use bunraku::prelude::*;

/// The module that runs all of this crate's components. It adds `Characters` and `Particles`, and
/// adding it twice does no harm.
#[derive(Clone, Copy, Debug, Default)]
pub struct Combat;

impl Module for Combat {
    fn add_to(self, app: &mut App) -> Result<()> {
        if app.context.settings.try_get::<CombatSettings>().is_some() {
            return Ok(());
        }
        app.add_module(bunraku_characters::Characters)?.add_settings::<CombatSettings>()?;
        app.hash_component("fighters", Fighter::hash).hash_component("foes", Foe::hash);
        app.context.world.spawn((Shake::default(), spray::Spray::new()?));

        app.add_system(Stage::Input, shake::fade_system());
        // A move is begun before the graphs advance, and carried by as much as they did.
        app.add_system_first(Stage::Animate, fighter::begin_system());
        app.add_system(Stage::Animate, fighter::carry_system());

        // A body that falls in a step is no target and no mark by the end of it.
        app.add_system(Stage::Follow, fighter::strike_system());
        app.add_system(Stage::Follow, corpse::age_system());
        app.add_system(Stage::Follow, ring::system());
        app.add_system(Stage::Follow, fighter::target_system());
        app.add_system(Stage::Follow, marker::system());
        app.add_module(bunraku_particles::Particles)?;

        app.add_system(Stage::Camera, shake::camera_system());
        app.add_system(Stage::Attach, foe::prepare_system());
        app.add_system(Stage::Attach, corpse::dissolve_system());
        app.add_system(Stage::Attach, aura::system());
        Ok(())
    }
}
