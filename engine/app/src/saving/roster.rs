//! Which entities are saved, and how they are told apart from one run to the next.

use crate::StateHasher;
use hecs::{Entity, World};
use std::{borrow::Cow, collections::BTreeMap};

/// Marks an entity whose registered components are saved, as is its being despawned.
///
/// An entity that the scene spawns at its start is known by this name and by its place among those
/// of the same name. For one that is spawned later, the name picks its
/// [`App::rebuild_saved`](crate::App::rebuild_saved).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Saved(Cow<'static, str>);

impl Saved {
    /// Names may repeat, but an entity with one of its own keeps its state best when a later
    /// version of the game adds or removes others.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self(name.into())
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0
    }
}

/// A name, and the place among the entities of that name, from 1.
pub(super) type Identity = (String, u32);

/// The world as the scene's start left it.
pub(crate) struct Roster {
    pub(super) identities: BTreeMap<Entity, Identity>,
    /// Differs if the start spawns other entities.
    pub(super) fingerprint: String,
}

impl Roster {
    pub(crate) fn of(world: &World) -> Self {
        let mut query = world.query::<(Entity, Option<&Saved>)>();
        let mut entities: Vec<_> = query.iter().collect();
        entities.sort_unstable_by_key(|(entity, _)| *entity);

        let (mut identities, mut counts) = (BTreeMap::new(), BTreeMap::new());
        let mut hasher = StateHasher::default();
        for (entity, saved) in entities {
            hasher.integer(entity.to_bits().get());
            if let Some(name) = saved.map(Saved::name) {
                hasher.bytes(name);
                let count = counts.entry(name).or_insert(0);
                *count += 1;
                identities.insert(entity, (name.to_owned(), *count));
            }
        }
        Self { identities, fingerprint: hasher.as_text() }
    }
}
