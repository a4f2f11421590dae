//! Which members are near a point, or along a ray.

mod quadtree;
mod sweep;

pub(crate) use quadtree::Quadtree;

use crate::{Crowd, MemberId};
use bunraku::math::{Vec3, Vec3Swizzles};
use sweep::Sweep;

/// A member that a query found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found {
    /// Which.
    pub member: MemberId,
    /// Metres from the point to its axis, or along the ray to its body.
    pub distance: f32,
}

impl Crowd {
    /// The members whose axis, from feet to head, comes within `radius` of `point` at the end of
    /// the last game step. The nearest is first.
    pub fn near(&self, point: Vec3, radius: f32) -> Vec<Found> {
        let mut found = Vec::new();
        self.gather_near(point, radius, &mut found);
        sorted(found)
    }

    /// The members whose [body](crate::CrowdBuilder::body) a ray meets within `length` metres, at
    /// the end of the last game step. The nearest is first. A ray with no direction meets none.
    pub fn along_ray(&self, origin: Vec3, direction: Vec3, length: f32) -> Vec<Found> {
        let (members, mut found) = (&self.members, Vec::new());
        let Some(direction) = direction.try_normalize() else { return found };
        if !origin.is_finite() || length.is_nan() || length < 0.0 {
            return found;
        }
        let widest = members.body.radius * members.max_scale;
        members.visit(Sweep::along(origin.xz(), direction.xz(), length, widest), |slot| {
            let scale = members.records[slot].scale();
            let [radius, height] = [members.body.radius, members.body.height].map(|it| it * scale);
            let entry = enter_cylinder(origin - members.position(slot), direction, radius, height);
            if let Some(distance) = entry.filter(|distance| *distance <= length) {
                found.push(Found { member: members.id(slot), distance });
            }
        });
        sorted(found)
    }

    /// Adds what [`Self::near`] finds, in no order.
    pub(crate) fn gather_near(&self, point: Vec3, radius: f32, found: &mut Vec<Found>) {
        let members = &self.members;
        if !point.is_finite() || radius.is_nan() || radius < 0.0 {
            return;
        }
        members.visit(Sweep::around(point.xz(), radius), |slot| {
            if members.place(slot).distance_squared(point.xz()) <= radius * radius {
                let distance = self.distance_to(slot, point);
                if distance <= radius {
                    found.push(Found { member: members.id(slot), distance });
                }
            }
        });
    }

    pub(crate) fn distance_to(&self, slot: usize, point: Vec3) -> f32 {
        let height = self.members.body.height * self.members.records[slot].scale();
        let from_feet = point - self.members.position(slot);
        (from_feet - Vec3::Y * from_feet.y.clamp(0.0, height)).length()
    }
}

fn sorted(mut found: Vec<Found>) -> Vec<Found> {
    found.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then(a.member.cmp(&b.member)));
    found
}

/// How far along a ray it first is inside an upright cylinder that stands on the origin.
fn enter_cylinder(origin: Vec3, direction: Vec3, radius: f32, height: f32) -> Option<f32> {
    let (mut enters, mut leaves) = (0.0f32, f32::INFINITY);
    let level = direction.xz().length_squared();
    let nearest = if level > 0.0 { -origin.xz().dot(direction.xz()) / level } else { 0.0 };
    let inside = radius * radius - (origin + direction * nearest).xz().length_squared();
    if inside < 0.0 {
        return None;
    } else if level > 0.0 {
        let half = (inside / level).sqrt();
        (enters, leaves) = (enters.max(nearest - half), nearest + half);
    }
    if direction.y != 0.0 {
        let [floor, top] = [0.0, height].map(|y| (y - origin.y) / direction.y);
        (enters, leaves) = (enters.max(floor.min(top)), leaves.min(floor.max(top)));
    } else if !(0.0..=height).contains(&origin.y) {
        return None;
    }
    (enters <= leaves).then_some(enters)
}
