//! The colliders as the game's ground and its obstacles.

use super::Shared;
use crate::Layers;
use crate::geometry::{SLACK, vec3, vector};
use crate::space::Index;
use bunraku::anim::ground::{Ground, Surface};
use bunraku::anim::obstacles::{Capsule, Contact, Obstacles};
use bunraku::prelude::*;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use std::cell::Cell;

/// In metres: a piece this far above a point may still have it buried.
const HEADROOM: f32 = 0.01;

impl Index {
    pub(crate) fn below(&self, mut point: Vec3) -> Option<Surface> {
        let highest = Cell::new(None::<Surface>);
        let rank = |it: Surface| [it.height, it.normal.y, it.normal.x, it.normal.z];
        while point.is_finite() {
            let is_in_column = |bounds: Aabb| {
                let floor = highest.get().map_or(f32::MIN, |it| it.height - SLACK);
                let [low, high] = [floor, point.y + HEADROOM].map(|y| vector(point.with_y(y)));
                bounds.intersects(&Aabb::new(low, high))
            };
            for piece in self.pieces(is_in_column).filter(|it| it.layers.meets(Layers::SOLID)) {
                let top = piece.posed().top(vector(point));
                if top.map(rank) > highest.get().map(rank) {
                    highest.set(top);
                }
            }
            // A buried point comes up through all that is stacked on it.
            match highest.get() {
                Some(top) if top.height > point.y => point.y = top.height,
                _ => break,
            }
        }
        highest.get()
    }
}

impl Ground for Shared {
    fn below(&self, point: Vec3) -> Option<Surface> {
        self.0.read().below(point)
    }
}

impl Obstacles for Shared {
    fn contacts(&self, capsule: Capsule, margin: f32, found: &mut dyn FnMut(Contact)) {
        let Some(region) = super::region(capsule, margin) else { return };
        for piece in self.0.read().within(region, Layers::SOLID) {
            let solid = u64::from(piece.entity.id()) << 32 | u64::from(piece.number);
            piece.posed().contacts(capsule, margin.max(0.0), |touch| {
                let contact = Contact::new(vec3(touch.normal), touch.distance);
                found(contact.with_solid(piece.mobility, solid));
            });
        }
    }
}
