//! Saves a field that refers to entities: `#[serde(with = "bunraku::saving::entity")]` on an
//! [`Entity`], or on an `Option` or a `Vec` of them.
//!
//! After a load it refers to the same [`Saved`](super::Saved) entity, even if a newer version of the
//! game gave that another id. In such a version, a reference to an entity that was not saved
//! becomes [`Entity::DANGLING`].

use hecs::Entity;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};
use std::{cell::RefCell, collections::BTreeMap};

/// What this module saves.
pub trait Entities: Sized {
    #[doc(hidden)]
    type Stored: Serialize + DeserializeOwned;
    #[doc(hidden)]
    fn store(&self) -> Self::Stored;
    #[doc(hidden)]
    fn find(stored: Self::Stored) -> Self;
}

impl Entities for Entity {
    /// The id and the generation.
    type Stored = (u32, u32);

    fn store(&self) -> (u32, u32) {
        (self.id(), (self.to_bits().get() >> 32) as u32)
    }

    fn find((id, generation): (u32, u32)) -> Self {
        with_generation(id, generation).and_then(relink).unwrap_or(Entity::DANGLING)
    }
}

impl<T: Entities> Entities for Option<T> {
    type Stored = Option<T::Stored>;

    fn store(&self) -> Self::Stored {
        self.as_ref().map(T::store)
    }

    fn find(stored: Self::Stored) -> Self {
        stored.map(T::find)
    }
}

impl<T: Entities> Entities for Vec<T> {
    type Stored = Vec<T::Stored>;

    fn store(&self) -> Self::Stored {
        self.iter().map(T::store).collect()
    }

    fn find(stored: Self::Stored) -> Self {
        stored.into_iter().map(T::find).collect()
    }
}

/// For serde to call.
pub fn serialize<T: Entities, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    value.store().serialize(serializer)
}

/// For serde to call.
pub fn deserialize<'de, T: Entities, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::Stored::deserialize(deserializer).map(T::find)
}

pub(super) fn with_generation(id: u32, generation: u32) -> Option<Entity> {
    Entity::from_bits(u64::from(generation) << 32 | u64::from(id))
}

/// From the entities of a saved game to those of the game that it is loaded into.
pub(super) struct Links {
    pub(super) saved: BTreeMap<Entity, Entity>,
    /// Whether the scene starts as it did then, so that all other entities kept their ids.
    pub(super) is_scene_unchanged: bool,
}

thread_local! {
    /// Of the load that runs on this thread: serde has no way to hand context to a field.
    static LINKS: RefCell<Option<Links>> = const { RefCell::new(None) };
}

impl Links {
    pub(super) fn apply_during<T>(self, work: impl FnOnce() -> T) -> T {
        struct End;

        impl Drop for End {
            fn drop(&mut self) {
                LINKS.set(None);
            }
        }

        let _end = End;
        LINKS.set(Some(self));
        work()
    }
}

pub(super) fn relink(old: Entity) -> Option<Entity> {
    let saved = LINKS.with_borrow(|links| links.as_ref()?.saved.get(&old).copied());
    saved.or(is_scene_unchanged().then_some(old))
}

pub(super) fn is_scene_unchanged() -> bool {
    LINKS.with_borrow(|links| links.as_ref().is_none_or(|links| links.is_scene_unchanged))
}
