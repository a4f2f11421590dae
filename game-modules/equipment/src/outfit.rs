//! The component that says what an entity wears.

use crate::dressing::{self, Piece};
use crate::{Catalogue, Category, Item, Loadout, Placement};
use bunraku::prelude::*;
use std::sync::{Arc, Weak};

/// Hangs the items of a [`Loadout`] on the entity's [`ModelInstance`], each as a [`Worn`](crate::Worn)
/// child. A change shows in the next frame, paused or not, and removing it takes all of them off.
#[derive(Debug)]
pub struct Outfit {
    pub(crate) catalogue: Arc<Catalogue>,
    pub(crate) loadout: Loadout,
    pub(crate) is_changed: bool,
    /// What the loadout was last made into, and for which body.
    pub(crate) pieces: Vec<Piece>,
    pub(crate) body: Weak<Model>,
}

impl Outfit {
    /// With the items on that the catalogue marks as [worn](Item::is_worn).
    pub fn new(catalogue: impl Into<Arc<Catalogue>>) -> Self {
        let (catalogue, loadout) = (catalogue.into(), Loadout::default());
        let mut outfit =
            Self { catalogue, loadout, is_changed: true, pieces: Vec::new(), body: Weak::new() };
        outfit.reset();
        outfit
    }

    /// What it chooses from.
    pub fn catalogue(&self) -> &Arc<Catalogue> {
        &self.catalogue
    }

    /// What it has on.
    pub fn loadout(&self) -> &Loadout {
        &self.loadout
    }

    /// Wears this in place of all that it has on.
    pub fn set_loadout(&mut self, loadout: Loadout) {
        (self.loadout, self.is_changed) = (loadout, true);
    }

    /// Goes back to what a new one wears.
    pub fn reset(&mut self) {
        self.set_loadout(Loadout::default());
        for item in Arc::clone(&self.catalogue).items().iter().filter(|it| it.is_worn) {
            self.put_on(item, item.placement.clone());
        }
    }

    /// Puts an item on where the catalogue says, unless it is worn already.
    pub fn wear(&mut self, id: &str) -> Result<()> {
        let usual = &self.catalogue.item(id)?.placement;
        self.place(id, self.loadout.placement(id).unwrap_or(usual).clone())
    }

    /// Puts an item on at this placement, or moves it there. A weapon takes the place of any other
    /// on its joint.
    pub fn place(&mut self, id: &str, placement: Placement) -> Result<()> {
        placement.check().map_err(|problem| Error::other(format!("{id}: {problem}")))?;
        self.put_on(Arc::clone(&self.catalogue).item(id)?, placement);
        Ok(())
    }

    /// Does nothing for an item that is not worn.
    pub fn take_off(&mut self, id: &str) {
        self.loadout.worn.retain(|it| it.0 != id);
        self.is_changed = true;
    }

    /// The entity of a worn item, once it has been dressed.
    pub fn entity(&self, id: &str) -> Option<Entity> {
        self.pieces.iter().find(|it| it.id == id)?.entity
    }

    /// The entity of the first weapon that it holds.
    pub fn weapon(&self) -> Option<Entity> {
        self.pieces.iter().filter(|it| it.is_weapon).find_map(|it| it.entity)
    }

    /// Why a worn item does not show, or does not burn.
    pub fn fault(&self, id: &str) -> Option<&str> {
        self.pieces.iter().find(|it| it.id == id)?.fault.as_deref()
    }

    /// Dresses an entity at once, where the module would wait for the next tick or frame. The
    /// error is the first item's [fault](Self::fault), of which the module would only warn.
    pub fn dress(game: &mut Context, wearer: Entity) -> Result<()> {
        dressing::dress(game, wearer)?;
        let outfit = game.world.get::<&Self>(wearer).map_err(Error::other)?;
        let fault = outfit.pieces.iter().find_map(|it| Some((&it.id, it.fault.as_ref()?)));
        fault.map_or(Ok(()), |(id, fault)| Err(Error::other(format!("the item {id}: {fault}"))))
    }

    fn put_on(&mut self, item: &Item, placement: Placement) {
        let is_weapon =
            |id| self.catalogue.item(id).is_ok_and(|it| it.category == Category::Weapon);
        let is_moved =
            self.loadout.placement(&item.id).is_none_or(|it| it.joint != placement.joint);
        if is_moved && item.category == Category::Weapon {
            let rivals = self.loadout.iter().filter(|it| it.1.joint == placement.joint);
            let rivals: Vec<_> =
                rivals.filter(|it| is_weapon(it.0)).map(|it| it.0.into()).collect();
            rivals.iter().for_each(|rival: &String| self.take_off(rival));
        }
        match self.loadout.worn.iter_mut().find(|it| it.0 == item.id) {
            Some(worn) => worn.1 = placement,
            None => self.loadout.worn.push((item.id.clone(), placement)),
        }
        self.is_changed = true;
    }
}
