//! Members near a [`Focus`] become entities with a model of their own, and go back again.

mod choice;
mod stand_in;

pub use stand_in::Promoted;

use crate::{Crowd, MemberId};
use bunraku::prelude::*;
use std::{collections::BTreeMap, sync::Arc};

pub(crate) type Outfit = Arc<dyn Fn(&mut Context, Entity) -> Result<()> + Send + Sync>;

/// Promotes the members around its entity's `Transform`, which must be in the world's space.
/// Put it on the camera or the player.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Focus {
    /// In metres.
    pub radius: f32,
}

impl Focus {
    /// Promotes members within `radius` metres, the nearest first.
    pub fn new(radius: f32) -> Self {
        Self { radius }
    }
}

/// The settings `promotion.*`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PromotionSettings {
    /// The most promoted members of all crowds together, with those on their way back.
    pub budget: u32,
    /// The seconds in which a character's own pose takes over from its member's, or gives way to it.
    pub fade: f32,
}

impl Default for PromotionSettings {
    fn default() -> Self {
        Self { budget: 24, fade: 0.3 }
    }
}

impl Section for PromotionSettings {
    const NAME: &str = "promotion";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::integer("budget", &mut self.budget, 0..=10_000)
                .about("The most crowd members that are full characters at once"),
            Field::number("fade", &mut self.fade, 0.0..=4.0)
                .unit("seconds")
                .about("How long a character's own pose takes to replace its member's"),
        ]
    }
}

/// A crowd's part in promotion.
#[derive(Default)]
pub(crate) struct Promotion {
    /// Without it, the crowd's members are never promoted.
    pub(crate) outfit: Option<Outfit>,
    characters: BTreeMap<MemberId, Entity>,
    is_prepared: bool,
}

impl Crowd {
    /// The entity that stands in for a member, while that is [promoted](Promoted).
    pub fn character(&self, id: MemberId) -> Option<Entity> {
        self.promotion.characters.get(&id).copied()
    }
}

/// These go after the crowds' own step, and after whatever poses characters.
pub(crate) fn add_to(app: &mut App) -> Result<()> {
    app.add_settings::<PromotionSettings>()?
        .hash_component("crowds", Promoted::hash)
        .add_system(Stage::Animate, System::exclusive("promote members", choice::promote))
        .add_system(Stage::Move, System::exclusive("move promoted members", stand_in::follow))
        .add_system(Stage::Interpolate, System::exclusive("prepare promotion", stand_in::prepare))
        .add_system(Stage::Interpolate, System::exclusive("pose as members", stand_in::pose))
        .add_system(Stage::Pose, System::exclusive("fade promoted members", stand_in::fade));
    Ok(())
}
