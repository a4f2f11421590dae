//! Three abilities that are aimed by marking foes: shadows, judgement and flight.
//!
#![doc = include_str!("../../docs/abilities.md")]

mod blade;
mod copies;
mod double;
mod fist;
mod flight;
mod judgement;
mod orders;
mod seal;
mod settings;
mod summon;
mod summoner;

pub use settings::{Aim, DoubleSettings, FlightSettings, JudgementSettings};
pub use summon::{Phase, Summon};
pub use summoner::{Ability, Cue, Readiness, Summoner};

use crate::Combat;
use crate::shaders::{AURA_MATERIAL, SEAL_MATERIAL};
use bunraku::prelude::*;
use std::sync::Arc;

/// The module that runs [`Summoner`]s and all that they call up. It adds [`Combat`], and adding it
/// twice does no harm.
#[derive(Clone, Copy, Debug, Default)]
pub struct Abilities;

/// The module keeps these for good, so that their pipelines stay built.
struct Models {
    fist: Arc<Model>,
    seal: Arc<Model>,
}

impl Module for Abilities {
    fn add_to(self, app: &mut App) -> Result<()> {
        if app.context.settings.try_get::<FlightSettings>().is_some() {
            return Ok(());
        }
        app.add_module(Combat)?.add_settings::<DoubleSettings>()?;
        app.add_settings::<JudgementSettings>()?.add_settings::<FlightSettings>()?;
        app.hash_component("summoners", Summoner::hash).hash_component("summons", Summon::hash);

        let models = Models { fist: Arc::new(fist::model()?), seal: Arc::new(seal::model()?) };
        app.context.assets.prepare(&models.fist, Some(AURA_MATERIAL));
        app.context.assets.prepare(&models.seal, Some(SEAL_MATERIAL));
        app.context.world.spawn((models,));

        // Before a fighter begins a move, so that none begins in the step of a take-off.
        app.add_system_first(Stage::Animate, orders::obey_system());
        // Blows land before `Follow`, where the fallen lose their rings and marks.
        app.add_system(Stage::Move, double::step_system());
        app.add_system(Stage::Move, judgement::step_system());
        app.add_system(Stage::Move, flight::halo_system());
        app.add_system(Stage::Move, blade::step_system());
        app.add_system(Stage::Follow, orders::review_system());

        app.add_system(Stage::Pose, double::show_system());
        app.add_system(Stage::Pose, judgement::show_system());
        app.add_system(Stage::Pose, flight::show_system());
        app.add_system(Stage::Pose, blade::show_system());
        app.add_system(Stage::Attach, copies::prepare_system());
        Ok(())
    }
}
