//! Questions about what is where.

mod footing;
mod index;

pub(crate) use index::{Index, Mover, Piece, Target};

use crate::geometry::{Posed, Touch, capsule_shape, is_on_way, vec3, vector};
use crate::{Capsule, Filter, Hit, Ray};
use bunraku::prelude::*;
use parking_lot::{RwLock, RwLockWriteGuard};
use rapier3d::math::Vector;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query;
use std::{cell::Cell, fmt, sync::Arc};

/// No cast reaches farther than this many metres.
const FARTHEST: f32 = 1e6;

#[derive(Default)]
struct Shared(RwLock<Index>);

/// A handle to all colliders, characters and hit boxes, which any system may ask on any thread.
///
/// In [`Stage::Gameplay`] they are where the last step left them. A new collider is there from the
/// end of that stage on. A question with a number that is not finite finds nothing.
#[derive(Clone)]
pub struct Space(Arc<Shared>);

impl Space {
    /// That of a game which has the module [`Physics`](crate::Physics).
    pub fn of(game: &Context) -> Result<Self> {
        game.single::<Self>().map(|space| Self::clone(&space))
    }

    /// Takes in the colliders that were spawned, changed or despawned, for a question that cannot
    /// wait, such as one at the start.
    pub fn refreshed(game: &mut Context) -> Result<Self> {
        crate::sync::place_colliders(game)?;
        Self::of(game)
    }

    /// The first thing that a ray enters. It leaves a convex shape that it starts in unnoticed.
    pub fn cast(&self, ray: Ray, filter: impl Into<Filter>) -> Option<Hit> {
        let (origin, direction) = (vector(ray.origin), vector(ray.direction.try_normalize()?));
        let line = query::Ray::new(origin.is_finite().then_some(origin)?, direction);
        let way = (Aabb::new(origin, origin), direction, ray.reach);
        self.first(filter.into(), way, |posed, reach| posed.cast(&line, reach))
    }

    /// The first thing that a capsule or a sphere runs into, within `reach` metres in a direction.
    /// What it overlaps at the start counts only if it moves deeper into that.
    pub fn sweep(
        &self,
        capsule: Capsule,
        direction: Vec3,
        reach: f32,
        filter: impl Into<Filter>,
    ) -> Option<Hit> {
        let direction = vector(direction.try_normalize()?);
        let way = (region(capsule, 0.0)?, direction, reach);
        self.first(filter.into(), way, |posed, reach| posed.sweep(capsule, direction, reach))
    }

    /// The deepest touch of each entity that a capsule or a sphere overlaps, in the order of the
    /// entities. Its distance is minus the depth.
    pub fn overlaps(&self, capsule: Capsule, filter: impl Into<Filter>) -> Vec<Hit> {
        let Some(region) = region(capsule, 0.0) else { return Vec::new() };
        let index = self.0.0.read();
        let near = index.targets(filter.into(), |bounds| bounds.intersects(&region));
        let touching =
            near.filter_map(|it| Some((hit(&it, it.posed.contact(capsule, 0.0)?), it.number)));
        let mut hits: Vec<_> = touching.collect();
        hits.sort_unstable_by(|(a, a_number), (b, b_number)| {
            a.entity
                .cmp(&b.entity)
                .then(a.distance.total_cmp(&b.distance))
                .then(a_number.cmp(b_number))
        });
        hits.dedup_by_key(|(hit, _)| hit.entity);
        hits.into_iter().map(|(hit, _)| hit).collect()
    }

    pub(crate) fn install(game: &mut Context) -> Self {
        let shared = Arc::<Shared>::default();
        (game.ground, game.obstacles) = (shared.clone(), shared.clone());
        Self(shared)
    }

    pub(crate) fn write(&self) -> RwLockWriteGuard<'_, Index> {
        self.0.0.write()
    }

    fn first(
        &self,
        filter: Filter,
        (start, direction, reach): (Aabb, Vector, f32),
        meet: impl Fn(Posed<'_>, f32) -> Option<Touch>,
    ) -> Option<Hit> {
        let whole = (reach >= 0.0).then_some(reach.min(FARTHEST))?;
        let (reach, mut first) = (Cell::new(whole), None::<(Hit, u32)>);
        let rank = |(hit, number): &(Hit, u32)| (hit.distance, hit.entity, *number);
        let index = self.0.0.read();
        for target in index.targets(filter, |it| is_on_way(it, &start, direction, reach.get())) {
            // With the whole reach, so that its answer does not depend on which came before.
            let Some(touch) = meet(target.posed, whole) else { continue };
            let found = (hit(&target, touch), target.number);
            if first.is_none_or(|first| rank(&found) < rank(&first)) {
                reach.set(touch.distance);
                first = Some(found);
            }
        }
        first.map(|(hit, _)| hit)
    }
}

impl fmt::Debug for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Space").finish_non_exhaustive()
    }
}

/// The box of all within `margin` of a capsule, if that is finite.
pub(crate) fn region(capsule: Capsule, margin: f32) -> Option<Aabb> {
    let is_usable = capsule.radius >= 0.0 && (capsule.ends[0] + capsule.ends[1]).is_finite();
    let region = is_usable.then(|| capsule_shape(capsule).local_aabb().loosened(margin.max(0.0)));
    region.filter(|it| it.extents().is_finite())
}

fn hit(target: &Target<'_>, touch: Touch) -> Hit {
    let (&Target { entity, joint, bone, .. }, distance) = (target, touch.distance);
    Hit { entity, point: vec3(touch.point), normal: vec3(touch.normal), distance, joint, bone }
}
