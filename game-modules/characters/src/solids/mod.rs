//! The fixed shapes of a level, to stand on and to bump into.

mod mesh;
mod piece;
mod solid;

pub use piece::Form;
pub use solid::Solid;

use bunraku::anim::Aabb;
use bunraku::anim::ground::{Ground, Surface};
use bunraku::anim::obstacles::{Capsule, Contact, Obstacles};
use bunraku::prelude::*;
use parry3d::bounding_volume::Aabb as Bounds;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use piece::Piece;
use std::sync::Arc;

/// Fixed [`Solid`]s over some other ground: both the [`Ground`] and the [`Obstacles`] of a level.
pub struct Solids {
    beneath: Box<dyn Ground>,
    pieces: Vec<Piece>,
    tree: Bvh,
}

impl Solids {
    /// The solids may overlap each other and the ground `beneath`. One with an impossible size or
    /// place is an error.
    pub fn new(
        beneath: impl Ground + 'static,
        solids: impl IntoIterator<Item = Solid>,
    ) -> Result<Self> {
        let mut pieces = Vec::new();
        for (index, solid) in solids.into_iter().enumerate() {
            if let Some(fault) = solid.fault() {
                return Err(Error::other(format!("solid {index} {fault}")));
            }
            pieces.extend(solid.pieces());
        }
        let leaves: Vec<_> = pieces.iter().map(|piece| bounds(piece.bounds())).collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);
        Ok(Self { beneath: Box::new(beneath), pieces, tree })
    }

    /// Makes them the game's ground and its obstacles.
    pub fn install(self, game: &mut Context) {
        let solids = Arc::new(self);
        (game.ground, game.obstacles) = (solids.clone(), solids);
    }

    fn for_each_within(&self, region: Aabb, each: impl FnMut(&Piece)) {
        let region = bounds(region);
        self.tree.intersect_aabb(&region).map(|it| &self.pieces[it as usize]).for_each(each);
    }
}

impl Ground for Solids {
    fn below(&self, mut point: Vec3) -> Option<Surface> {
        let mut highest = self.beneath.below(point);
        loop {
            let column = Aabb { min: point.with_y(f32::MIN), max: point };
            self.for_each_within(column, |piece| {
                let is_higher = |top: &Surface| highest.is_none_or(|it| top.height > it.height);
                highest = piece.top(point).filter(is_higher).or(highest);
            });
            // A buried point comes up through all that is stacked on it.
            match highest {
                Some(top) if top.height > point.y => point.y = top.height,
                _ => return highest,
            }
        }
    }
}

impl Obstacles for Solids {
    fn contacts(&self, capsule: Capsule, margin: f32, found: &mut dyn FnMut(Contact)) {
        let ([from, to], reach) = (capsule.ends, capsule.radius + margin);
        if !(from + to + reach).is_finite() {
            return;
        }
        let region = Aabb { min: from.min(to) - reach, max: from.max(to) + reach };
        self.for_each_within(region, |piece| {
            piece.contact(capsule, margin).into_iter().for_each(&mut *found);
        });
    }
}

impl std::fmt::Debug for Solids {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Solids").field("pieces", &self.pieces).finish_non_exhaustive()
    }
}

/// parry has a version of glam of its own.
fn vector(vector: Vec3) -> parry3d::math::Vector {
    vector.to_array().into()
}

pub(crate) fn capsule_bounds(capsule: Capsule, margin: f32) -> Bounds {
    let ([from, to], reach) = (capsule.ends, capsule.radius + margin);
    bounds(Aabb { min: from.min(to) - reach, max: from.max(to) + reach })
}

fn bounds(aabb: Aabb) -> Bounds {
    Bounds::new(vector(aabb.min), vector(aabb.max))
}
