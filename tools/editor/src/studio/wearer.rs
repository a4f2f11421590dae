//! The body that is being dressed.

use super::Focus;
use crate::Host;
use bunraku::prelude::*;
use bunraku_equipment::{Catalogue, Item, Loadout, Outfit, Placement, Studio, StudioSettings};
use std::sync::Arc;

pub(super) struct Wearer {
    pub(super) entity: Entity,
    pub(super) body: Arc<Model>,
    pub(super) catalogue: Arc<Catalogue>,
}

/// A worn item.
pub(super) struct Chosen<'a> {
    pub(super) item: &'a Item,
    pub(super) placement: Placement,
    /// It has none until it has been dressed, or with a fault.
    pub(super) entity: Option<Entity>,
}

impl Wearer {
    /// The entity with an outfit that is on the set, or that the tab would take there.
    pub(super) fn find(game: &Context) -> Option<Entity> {
        game.settings.try_get::<StudioSettings>()?;
        let subject = Studio::subject(game);
        let mut wearers =
            game.world.query::<Entity>().with::<(&Outfit, &ModelInstance, &Transform)>();
        wearers.iter().filter(|it| subject.is_none_or(|subject| subject == *it)).min()
    }

    pub(super) fn of(game: &Context) -> Option<Self> {
        let entity = Self::find(game)?;
        let mut parts = game.world.query_one::<(&Outfit, &ModelInstance)>(entity);
        let (outfit, body) = parts.get().ok()?;
        let (body, catalogue) = (Arc::clone(body.model()), Arc::clone(outfit.catalogue()));
        Some(Self { entity, body, catalogue })
    }

    pub(super) fn loadout(&self, game: &Context) -> Loadout {
        self.outfit(game).map(|it| it.loadout().clone()).unwrap_or_default()
    }

    pub(super) fn fault(&self, id: &str, game: &Context) -> Option<String> {
        self.outfit(game)?.fault(id).map(Into::into)
    }

    pub(super) fn chosen(&self, focus: &Focus, game: &Context) -> Option<Chosen<'_>> {
        let outfit = self.outfit(game)?;
        let worn = || outfit.loadout().iter();
        let (id, placement) = worn().find(|it| it.0 == focus.item).or(worn().next())?;
        let item = self.catalogue.item(id).ok()?;
        Some(Chosen { item, placement: placement.clone(), entity: outfit.entity(id) })
    }

    pub(super) fn change(
        &self,
        game: &Context,
        change: impl FnOnce(&mut Outfit) -> Result<()>,
    ) -> Result<()> {
        change(&mut *game.world.get::<&mut Outfit>(self.entity).map_err(Error::other)?)
    }

    /// A drag stops at the limit of a number, and what was typed is refused with the reason.
    pub(super) fn place(&self, id: &str, placement: Placement, is_dragged: bool, host: &mut Host) {
        match self.change(host.game, |outfit| outfit.place(id, placement)) {
            Err(error) if !is_dragged => host.warn(error),
            _ => {}
        }
    }

    fn outfit<'a>(&self, game: &'a Context) -> Option<bunraku::ecs::Ref<'a, Outfit>> {
        game.world.get::<&Outfit>(self.entity).ok()
    }
}
