//! Every collider's pieces, in a tree.
//!
//! The tree's order depends on its history, which a load does not restore, so no answer may.

use crate::figures::Figures;
use crate::geometry::{Part, Posed, SLACK, pose_of, vector};
use crate::role::Role;
use crate::sync::Stale;
use crate::{Collider, Filter, Layers};
use bunraku::anim::humanoid::Bone;
use bunraku::anim::obstacles::Mobility;
use bunraku::prelude::*;
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use slab::Slab;
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// In metres: how far a piece may swing out of the line between its last two places, and how far it
/// may move before the tree is changed.
const SWING: f32 = 0.05;
const LEEWAY: f32 = 0.2;

/// A part of a collider, in the world.
pub(crate) struct Piece {
    pub entity: Entity,
    /// Among its collider's pieces.
    pub number: u32,
    pub part: Part,
    pub layers: Layers,
    pub friction: f32,
    pub bounce: f32,
    pub mobility: Mobility,
    /// Its entity's poses before and after the last step.
    pub motion: [Pose; 2],
    /// Holds it all through that step.
    pub bounds: Aabb,
    /// Its own, at the instant that is asked about.
    pose: Pose,
}

impl Piece {
    pub(crate) fn posed(&self) -> Posed<'_> {
        Posed { pose: self.pose, shape: &*self.part.shape }
    }

    pub(crate) fn has_moved(&self) -> bool {
        self.motion[0] != self.motion[1]
    }

    /// As it was at a fraction of the last step.
    pub(crate) fn posed_at(&self, fraction: f32) -> Posed<'_> {
        let [before, after] = self.motion;
        let pose = if fraction == 1.0 { after } else { before.lerp(&after, fraction) };
        Posed { pose: pose * self.part.pose, shape: &*self.part.shape }
    }

    fn set_motion(&mut self, motion: [Pose; 2]) {
        (self.motion, self.pose) = (motion, motion[1] * self.part.pose);
        self.bounds = self.part.shape.compute_aabb(&self.pose).loosened(SLACK);
        if self.has_moved() {
            let before = self.part.shape.compute_aabb(&(motion[0] * self.part.pose));
            self.bounds = self.bounds.merged(&before).loosened(SWING);
        }
        if matches!(self.mobility, Mobility::Parked | Mobility::Moving) {
            self.mobility = if self.has_moved() { Mobility::Moving } else { Mobility::Parked };
        }
    }
}

/// A collider that is not fixed.
pub(crate) struct Mover {
    pub role: Role,
    pub motion: [Pose; 2],
    scale: Vec3,
    slots: Vec<usize>,
}

/// What a query may meet: a piece, a character's capsule or a hit box.
pub(crate) struct Target<'a> {
    pub entity: Entity,
    /// Tells it from the entity's other targets.
    pub number: u32,
    pub posed: Posed<'a>,
    pub joint: Option<usize>,
    pub bone: Option<Bone>,
}

#[derive(Default)]
pub(crate) struct Index {
    pieces: Slab<Piece>,
    tree: Bvh,
    /// The slots of the pieces that are not yet in the tree.
    unfiled: Vec<usize>,
    fixed: BTreeMap<Entity, Vec<usize>>,
    pub movers: BTreeMap<Entity, Mover>,
    pub figures: Figures,
    pub stale: Stale,
}

impl Index {
    /// Queries miss it until [`Self::file_new_pieces`].
    pub(crate) fn add(&mut self, entity: Entity, role: Role, collider: &Collider, at: &Transform) {
        let (motion, mut slots) = ([pose_of(at); 2], Vec::new());
        for part in collider.parts.iter().flat_map(|part| part.scaled(vector(at.scale))) {
            let mut piece = Piece {
                entity,
                number: slots.len() as u32,
                part,
                layers: role.layers(collider),
                friction: collider.friction,
                bounce: collider.bounce,
                mobility: match role {
                    Role::Fixed => Mobility::Fixed,
                    Role::Platform => Mobility::Parked,
                    Role::Prop | Role::Held | Role::Trigger => Mobility::Loose,
                },
                motion,
                bounds: Aabb::new_invalid(),
                pose: Pose::IDENTITY,
            };
            piece.set_motion(motion);
            if piece.pose.is_finite() {
                slots.push(self.pieces.insert(piece));
            }
        }
        self.unfiled.extend(&slots);
        if role == Role::Fixed {
            self.fixed.insert(entity, slots);
        } else {
            self.movers.insert(entity, Mover { role, motion, scale: at.scale, slots });
        }
    }

    pub(crate) fn file_new_pieces(&mut self) {
        if 2 * self.unfiled.len() > self.pieces.len() {
            let leaves = self.pieces.iter().map(|(slot, piece)| (slot, piece.bounds));
            self.tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
            self.unfiled.clear();
        }
        for slot in self.unfiled.drain(..) {
            self.tree.insert(self.pieces[slot].bounds, slot as u32);
        }
    }

    pub(crate) fn remove(&mut self, entity: Entity) {
        let slots = self.fixed.remove(&entity).or_else(|| Some(self.movers.remove(&entity)?.slots));
        for slot in slots.into_iter().flatten() {
            self.pieces.remove(slot);
            self.tree.remove(slot as u32);
        }
    }

    /// Gives each mover the motion that `next` names, if any. One whose scale has changed is stale.
    pub(crate) fn move_each(
        &mut self,
        mut next: impl FnMut(Entity, &Mover) -> Result<Option<([Pose; 2], Vec3)>>,
    ) -> Result<()> {
        for (entity, mover) in &mut self.movers {
            let Some((motion, scale)) = next(*entity, mover)? else { continue };
            if scale != mover.scale {
                self.stale.lock().push(*entity);
            }
            if std::mem::replace(&mut mover.motion, motion) == motion {
                continue;
            }
            for &slot in &mover.slots {
                self.pieces[slot].set_motion(motion);
                let bounds = self.pieces[slot].bounds;
                self.tree.reinsert_or_update_with_change_detection(bounds, slot as u32, LEEWAY);
            }
        }
        Ok(())
    }

    /// Puts movers at rest in these poses.
    pub(crate) fn put(&mut self, poses: &BTreeMap<Entity, Pose>) -> Result<()> {
        self.move_each(|entity, mover| Ok(poses.get(&entity).map(|it| ([*it; 2], mover.scale))))
    }

    /// Puts what has moved where it was at a fraction of the last step.
    pub(crate) fn show(&mut self, fraction: f32) {
        let moved = self.movers.values().filter(|mover| mover.motion[0] != mover.motion[1]);
        for &slot in moved.flat_map(|mover| &mover.slots) {
            self.pieces[slot].pose = self.pieces[slot].posed_at(fraction).pose;
        }
    }

    pub(crate) fn pieces_of(&self, entity: Entity) -> impl Iterator<Item = &Piece> + Clone {
        let slots = self.movers.get(&entity).map(|it| &it.slots).or(self.fixed.get(&entity));
        slots.into_iter().flatten().map(|slot| &self.pieces[*slot])
    }

    /// The pieces whose bounds pass a test, and some more, in no fixed order.
    pub(crate) fn pieces(&self, is_near: impl Fn(Aabb) -> bool) -> impl Iterator<Item = &Piece> {
        let slots = self.tree.leaves(move |node| is_near(node.aabb()));
        slots.map(|slot| &self.pieces[slot as usize])
    }

    /// The pieces in some layers whose bounds meet a region, in a fixed order.
    pub(crate) fn within(&self, region: Aabb, layers: Layers) -> SmallVec<[&Piece; 32]> {
        let near = self.pieces(|bounds| bounds.intersects(&region));
        let near = near.filter(|it| it.layers.meets(layers) && it.bounds.intersects(&region));
        let mut near: SmallVec<[_; 32]> = near.collect();
        near.sort_unstable_by_key(|piece| (piece.entity, piece.number));
        near
    }

    /// As [`Self::pieces`], with characters and hit boxes.
    pub(crate) fn targets(
        &self,
        filter: Filter,
        is_near: impl Fn(Aabb) -> bool + Copy,
    ) -> impl Iterator<Item = Target<'_>> {
        let pieces = self.pieces(is_near).filter(move |it| filter.sees(it.entity, it.layers));
        let pieces = pieces.map(|piece| {
            let (entity, number) = (piece.entity, piece.number);
            Target { entity, number, posed: piece.posed(), joint: None, bone: None }
        });
        pieces.chain(self.figures.targets(filter, is_near))
    }
}
