//! Shapes, and exact answers about one of them. All is in parry's version of glam.

mod nearest;
mod part;
mod span;

pub(crate) use part::Part;

use bunraku::anim::ground::Surface;
use bunraku::anim::obstacles::Capsule;
use bunraku::prelude::{Quat, Transform, Vec3};
use rapier3d::math::{Pose, Rotation, Vector};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape::{self, Shape, Triangle};
use smallvec::SmallVec;
use std::cell::Cell;

/// The metres by which a face reaches past its edge, so that rounding opens no crack between two.
const LIP: f32 = 1e-4;
/// The metres by which bounds are loosened, so that they hold those lips.
pub(crate) const SLACK: f32 = 1e-3;
/// A point that is less than this far under a triangle is buried in it.
const SHALLOW: f32 = 0.004;

/// Where something meets a shape, and the shape's outward normal there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub point: Vector,
    pub normal: Vector,
    /// Along a cast, or else between the two surfaces.
    pub distance: f32,
}

/// A shape in the world.
#[derive(Clone, Copy)]
pub(crate) struct Posed<'a> {
    pub pose: Pose,
    pub shape: &'a dyn Shape,
}

impl Posed<'_> {
    /// Where a ray with a direction of unit length enters it.
    pub(crate) fn cast(&self, ray: &Ray, reach: f32) -> Option<Touch> {
        let (distance, normal) = self.entry(ray, 0.0, reach)?;
        Some(Touch { point: ray.point_at(distance), normal, distance })
    }

    /// Its highest top under a point, or the one that the point is buried under.
    pub(crate) fn top(&self, point: Vector) -> Option<Surface> {
        // From a height of its own, so that the answer does not waver with the point's.
        let origin = point.with_y(self.pose.translation.y);
        let (ray, depth) = (Ray::new(origin, Vector::NEG_Y), origin.y - point.y);
        let (distance, normal) = if self.shape.as_trimesh().is_some() {
            self.entry(&ray, depth - SHALLOW, f32::MAX)?
        } else {
            let span = span::through(self.shape, &ray.inverse_transform_by(&self.pose))?;
            (span.exit >= depth - LIP).then(|| (span.entry, self.pose.rotation * span.normal))?
        };
        Some(Surface::new(origin.y - distance, vec3(normal)))
    }

    /// Calls `found` for each convex part within `margin` of the capsule, but not for a triangle
    /// that the nearest one shields, whose edge would trip what slides over it.
    pub(crate) fn contacts(&self, capsule: Capsule, margin: f32, mut found: impl FnMut(Touch)) {
        let own = self.own(capsule);
        let Some(mesh) = self.shape.as_trimesh() else {
            let touch = nearest::between(self.shape, &own, margin);
            return touch.into_iter().for_each(|touch| found(self.in_world(touch)));
        };
        let region = own.local_aabb().loosened(margin + SLACK);
        let near = mesh.bvh().intersect_aabb(&region).map(|it| mesh.triangle(it));
        let near = near.filter_map(|it| Some((nearest::between(&it, &own, margin)?, it)));
        let mut near: SmallVec<[(Touch, Triangle); 16]> = near.collect();
        let nearest =
            (0..near.len()).min_by(|a, b| near[*a].0.distance.total_cmp(&near[*b].0.distance));
        let Some((nearest, _)) = nearest.map(|it| near.remove(it)) else { return };
        found(self.in_world(nearest));
        let stands_out = |corner: &Vector| (*corner - nearest.point).dot(nearest.normal) > SLACK;
        for (touch, triangle) in near {
            if triangle.vertices().iter().any(stands_out) {
                found(self.in_world(touch));
            }
        }
    }

    /// The nearest of its contacts.
    pub(crate) fn contact(&self, capsule: Capsule, margin: f32) -> Option<Touch> {
        let mut nearest = None;
        self.contacts(capsule, margin, |touch| _ = nearest.get_or_insert(touch));
        nearest
    }

    /// Where a capsule that moves in a direction of unit length first runs into it.
    pub(crate) fn sweep(&self, capsule: Capsule, direction: Vector, reach: f32) -> Option<Touch> {
        let (own, direction) = (self.own(capsule), self.pose.inverse_transform_vector(direction));
        let Some(mesh) = self.shape.as_trimesh() else {
            return Some(self.in_world(nearest::sweep(self.shape, &own, direction, reach)?));
        };
        let (start, reach, mut first) = (own.local_aabb(), Cell::new(reach), None);
        let is_on_way = |bounds| is_on_way(bounds, &start, direction, reach.get());
        for triangle in mesh.bvh().leaves(|node| is_on_way(node.aabb())) {
            let touch = nearest::sweep(&mesh.triangle(triangle), &own, direction, reach.get());
            first = touch.inspect(|touch| reach.set(touch.distance)).or(first);
        }
        first.map(|touch| self.in_world(touch))
    }

    /// The first distance from `start` to `reach` at which a ray enters it, and the normal there.
    fn entry(&self, ray: &Ray, start: f32, reach: f32) -> Option<(f32, Vector)> {
        let (ray, reach) = (ray.inverse_transform_by(&self.pose), Cell::new(reach));
        let mut first = None;
        let mut meet = |found: Option<(f32, Vector)>| {
            let found = found.filter(|(distance, _)| (start..=reach.get()).contains(distance));
            first = found.inspect(|(distance, _)| reach.set(*distance)).or(first);
        };
        if let Some(mesh) = self.shape.as_trimesh() {
            let from = Aabb::new(ray.point_at(start), ray.point_at(start));
            let is_on_way = |bounds| is_on_way(bounds, &from, ray.dir, reach.get() - start);
            for triangle in mesh.bvh().leaves(|node| is_on_way(node.aabb())) {
                meet(span::across(&mesh.triangle(triangle), &ray));
            }
        } else {
            meet(span::through(self.shape, &ray).map(|span| (span.entry, span.normal)));
        }
        first.map(|(distance, normal)| (distance, self.pose.rotation * normal))
    }

    fn own(&self, capsule: Capsule) -> shape::Capsule {
        let [from, to] = capsule.ends.map(|end| self.pose.inverse_transform_point(vector(end)));
        shape::Capsule::new(from, to, capsule.radius)
    }

    fn in_world(&self, touch: Touch) -> Touch {
        Touch { point: self.pose * touch.point, normal: self.pose.rotation * touch.normal, ..touch }
    }
}

/// Whether the box `moving` comes to `bounds` within `reach` along a direction.
pub(crate) fn is_on_way(bounds: Aabb, moving: &Aabb, direction: Vector, reach: f32) -> bool {
    let half = moving.half_extents() + SLACK;
    let ray = Ray::new(moving.center(), direction);
    Aabb::new(bounds.mins - half, bounds.maxs + half).intersects_local_ray(&ray, reach)
}

pub(crate) fn capsule_shape(capsule: Capsule) -> shape::Capsule {
    shape::Capsule::new(vector(capsule.ends[0]), vector(capsule.ends[1]), capsule.radius)
}

pub(crate) fn vector(vector: Vec3) -> Vector {
    vector.to_array().into()
}

pub(crate) fn vec3(vector: Vector) -> Vec3 {
    vector.to_array().into()
}

pub(crate) fn quat(rotation: Rotation) -> Quat {
    Quat::from_array(rotation.to_array())
}

/// A rotation that has about unit length keeps its bits.
pub(crate) fn pose_of(transform: &Transform) -> Pose {
    let rotation = Rotation::from_array(transform.rotation.to_array());
    let rotation = if rotation.is_normalized() { rotation } else { rotation.normalize() };
    Pose::from_parts(vector(transform.translation), rotation)
}
