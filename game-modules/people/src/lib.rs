//! People with bodies, faces and clothes.
//!
#![doc = include_str!("../docs/people.md")]
#![forbid(unsafe_code)]

mod appearance;
mod authored;
mod body;
mod expression;
mod footholds;
mod grounding;
mod loading;
mod person;
mod posing;
mod posture;
mod preparing;
mod state;
mod stepping;
mod storage;
#[cfg(test)]
mod tests;

pub use appearance::{Age, Appearance, Glasses, Hair, Hat, Outfit};
pub use authored::{AuthoredBodies, AuthoredBody, Detail, Face};
pub use body::Body;
pub use bunraku::anim::humanoid::Side;
pub use expression::Expression;
pub use loading::LoadingPeople;
pub use person::Person;
pub use posture::{ClipLibrary, Posture};
pub use preparing::PeopleSettings;

use bunraku::prelude::*;

/// The module that builds, moves and poses each [`Person`]. Adding it twice does no harm.
#[derive(Clone, Copy, Debug, Default)]
pub struct People;

impl Module for People {
    fn add_to(self, app: &mut App) -> Result<()> {
        if app.context.settings.try_get::<PeopleSettings>().is_some() {
            return Ok(());
        }
        app.add_settings::<PeopleSettings>()?.save_component::<Person>("person")?;
        app.derive_on_load(preparing::prepare_all);
        app.hash_component("people", |person: &Person, hasher| person.state.hash(hasher));
        app.add_system(Stage::Animate, preparing::system());
        app.add_system(Stage::Animate, stepping::system());
        // A frame may come before the first step, or in a pause.
        app.add_system(Stage::Pose, preparing::system());
        app.add_system(Stage::Pose, posing::system());
        Ok(())
    }
}
