//! Volumes that notice what comes and goes.

use crate::space::Index;
use crate::{Layers, place};
use bunraku::{StateHasher, ecs::World, prelude::*};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::intersection_test;
use serde::{Deserialize, Serialize};

/// Makes the entity's [`Collider`](crate::Collider) a volume that stops nothing, and notes what
/// overlaps it at the end of each step. It follows the entity, and ignores its own parents.
///
/// All lists are in the order of the entities. A system that runs in each step sees each event once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trigger {
    watched: Layers,
    #[serde(with = "bunraku::saving::entity")]
    inside: Vec<Entity>,
    #[serde(with = "bunraku::saving::entity")]
    entered: Vec<Entity>,
    #[serde(with = "bunraku::saving::entity")]
    left: Vec<Entity>,
}

/// Watches [`Layers::CHARACTERS`].
impl Default for Trigger {
    fn default() -> Self {
        Self::watching(Layers::CHARACTERS)
    }
}

impl Trigger {
    /// Notices whatever is in these layers.
    pub fn watching(layers: Layers) -> Self {
        Self { watched: layers, inside: Vec::new(), entered: Vec::new(), left: Vec::new() }
    }

    /// What overlaps it.
    pub fn inside(&self) -> &[Entity] {
        &self.inside
    }

    /// What began to in the last step.
    pub fn entered(&self) -> &[Entity] {
        &self.entered
    }

    /// What ceased to in the last step, also by being despawned.
    pub fn left(&self) -> &[Entity] {
        &self.left
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        for list in [&self.inside, &self.entered, &self.left] {
            list.iter()
                .fold(hasher.integer(list.len() as u64), |hasher, it| hasher.integer(it.id()));
        }
    }
}

pub(crate) fn watch(world: &World, index: &Index) {
    for (entity, trigger) in &mut world.query::<(Entity, &mut Trigger)>() {
        let Trigger { watched, inside, entered, left } = trigger;
        std::mem::swap(inside, left);
        inside.clear();
        // A save that is loaded into a changed scene may have given them other ids.
        left.sort_unstable();
        for piece in index.pieces_of(entity) {
            let own = piece.posed();
            let near = index.targets(watched.except(entity), |it| it.intersects(&piece.bounds));
            let overlapping = near.filter(|it| {
                intersection_test(&own.pose, own.shape, &it.posed.pose, it.posed.shape)
                    .is_ok_and(|found| found.intersecting)
            });
            inside.extend(overlapping.map(|it| it.entity));
        }
        inside.sort_unstable();
        inside.dedup();
        inside.retain(|it| place::carriers(world, entity).all(|carrier| carrier.entity != *it));
        entered.clear();
        entered.extend(inside.iter().filter(|it| left.binary_search(it).is_err()));
        left.retain(|it| inside.binary_search(it).is_err());
    }
}
