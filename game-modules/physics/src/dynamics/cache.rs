//! Rapier's exact state, with its contacts and its islands, as bytes for a saved game.

use super::{Dynamics, Key, collider_of};
use crate::role::Role;
use crate::space::{Index, Piece};
use bunraku::anim::obstacles::Mobility;
use bunraku::{prelude::*, saving::Bytes};
use rapier3d::geometry::{Collider, ColliderHandle};
use rapier3d::math::Pose;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Must rise whenever [`Dynamics`] changes its fields.
const LAYOUT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct Cache {
    /// The only one that can read the bytes.
    writer: String,
    checksum: u64,
    bytes: Bytes,
}

fn writer() -> String {
    format!("rapier {}, layout {LAYOUT}", rapier3d::VERSION)
}

/// FNV-1a. Rapier trusts what it reads, and would panic on a wrong handle.
fn checksum(bytes: &[u8]) -> u64 {
    let mix = |sum: u64, byte: &u8| (sum ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix)
}

impl Cache {
    /// The state, less the entities whose colliders are gone or different, if it can be read.
    pub(crate) fn open(self, index: &Index) -> Option<Dynamics> {
        let is_readable = self.writer == writer() && self.checksum == checksum(&self.bytes.0);
        let read = is_readable.then(|| postcard::from_bytes::<Dynamics>(&self.bytes.0).ok());
        let Some(mut dynamics) = read.flatten() else {
            log::info!("the saved contacts cannot be used; props go on from their components");
            return None;
        };
        dynamics.outdated(index).into_iter().for_each(|entity| dynamics.remove(entity));
        Some(dynamics)
    }
}

impl Dynamics {
    pub(crate) fn to_cache(&self) -> Result<Option<Cache>> {
        if self.bodies.is_empty() {
            return Ok(None);
        }
        let bytes = postcard::to_allocvec(self).map_err(|error| Error::other(error.to_string()))?;
        Ok(Some(Cache { writer: writer(), checksum: checksum(&bytes), bytes: Bytes(bytes) }))
    }

    fn outdated(&self, index: &Index) -> BTreeSet<Entity> {
        let entity = |key: Key| Entity::from_bits(key).unwrap_or(Entity::DANGLING);
        let bodies = self.bodies.iter().filter(|&(&key, &(handle, mass))| {
            let role = if mass.is_some() { Role::Prop } else { Role::Platform };
            let (colliders, pieces) =
                (self.world.bodies[handle].colliders(), index.pieces_of(entity(key)));
            index.movers.get(&entity(key)).is_none_or(|mover| mover.role != role)
                || pieces.clone().count() != colliders.len()
                || !pieces.zip(colliders).all(|(it, made)| self.matches(*made, it, it.part.pose))
        });
        let scenery = self.scenery.iter().filter(|&(&(key, number), &made)| {
            let piece = index.pieces_of(entity(key)).nth(number as usize);
            let piece = piece.filter(|piece| piece.mobility == Mobility::Fixed);
            !piece.is_some_and(|piece| self.matches(made, piece, piece.posed().pose))
        });
        bodies.map(|it| *it.0).chain(scenery.map(|it| it.0.0)).map(entity).collect()
    }

    /// Whether a collider of rapier's is what the piece would make now, in this pose on its body.
    fn matches(&self, made: ColliderHandle, piece: &Piece, pose: Pose) -> bool {
        let describe = |it: &Collider| {
            let surface = (it.friction(), it.restitution(), it.collision_groups());
            postcard::to_allocvec(&(it.shared_shape(), surface)).ok()
        };
        let made = &self.world.colliders[made];
        *made.position_wrt_parent().unwrap_or(made.position()) == pose
            && describe(made) == describe(&collider_of(piece).build())
    }
}
