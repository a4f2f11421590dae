//! Controllers that are obstacles to each other.

use crate::solids::capsule_bounds;
use bunraku::anim::obstacles::{Capsule, Contact, Mobility, Obstacles};
use bunraku::prelude::*;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

/// Makes the entity's [`Controller`](crate::Controller) collide with all others that have this.
/// They move one after another, where the rest move side by side.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blocking;

/// The upright capsules of the blocking controllers, in the order of their entities.
#[derive(Default)]
pub(crate) struct Throng {
    pub(crate) members: Vec<(Entity, Capsule)>,
    tree: Bvh,
}

impl Throng {
    pub(crate) fn gather(&mut self, members: impl Iterator<Item = (Entity, Capsule)>) {
        self.members.clear();
        self.members.extend(members);
        self.members.sort_unstable_by_key(|(entity, _)| entity.id());
        let leaves = self.members.iter().map(|(_, capsule)| capsule_bounds(*capsule, 0.0));
        self.tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves.enumerate());
    }

    pub(crate) fn place(&mut self, member: usize, capsule: Capsule) {
        self.members[member].1 = capsule;
        self.tree.insert(capsule_bounds(capsule, 0.0), member as u32);
    }
}

/// What one member meets: the level, and the others.
pub(crate) struct Among<'a> {
    pub(crate) level: &'a dyn Obstacles,
    pub(crate) throng: &'a Throng,
    pub(crate) member: usize,
}

impl Obstacles for Among<'_> {
    fn contacts(&self, own: Capsule, margin: f32, found: &mut dyn FnMut(Contact)) {
        self.level.contacts(own, margin, found);
        let region = capsule_bounds(own, margin);
        let near = self.throng.tree.intersect_aabb(&region).map(|it| it as usize);
        let others = near.filter(|it| *it != self.member).map(|it| self.throng.members[it]);
        for (entity, other) in others {
            let ([low, high], [other_low, other_high]) = (own.ends, other.ends);
            let above = (low.y - other_high.y).max(0.0) + (high.y - other_low.y).min(0.0);
            let apart = (low - other_low).with_y(above);
            let distance = apart.length() - own.radius - other.radius;
            if distance <= margin {
                let contact = Contact::new(apart.normalize_or(Vec3::X), distance);
                found(contact.with_solid(Mobility::Loose, !u64::from(entity.id())));
            }
        }
    }
}
