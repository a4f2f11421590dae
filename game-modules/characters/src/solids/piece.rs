//! A convex part of a solid: its top in closed form, and its contacts through parry.

use super::vector;
use bunraku::anim::Aabb;
use bunraku::anim::ground::Surface;
use bunraku::anim::obstacles::{Capsule, Contact};
use bunraku::math::Affine3A;
use bunraku::prelude::*;
use parry3d::math::{Pose, Vector};
use parry3d::query::PointQuery;
use parry3d::query::details::contact_support_map_support_map;
use parry3d::shape::{Cuboid, Cylinder, Segment, SupportMap};

/// The metres by which a top reaches past its edge, so that rounding opens no crack between two.
const LIP: f32 = 1e-4;

/// The shape of a convex part of a [`Solid`](super::Solid), within a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// All of the box.
    Cuboid,
    /// Its lower half, rising along +Z.
    Ramp,
    /// The pillar that fits in it.
    Cylinder,
}

/// A form that fills a box, turned about +Y.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub form: Form,
    pub half: Vec3,
    pub centre: Vec3,
    pub rotation: Quat,
}

impl Piece {
    pub(super) fn bounds(&self) -> Aabb {
        let own = Aabb { min: -self.half - LIP, max: self.half + LIP };
        own.transformed(&Affine3A::from_rotation_translation(self.rotation, self.centre))
    }

    /// Its top, if `point` is over it or inside it.
    pub(super) fn top(&self, point: Vec3) -> Option<Surface> {
        let (own, half) = (self.own(point), self.half);
        let is_over = match self.form {
            Form::Cylinder => own.with_y(0.0).length() <= half.x + LIP,
            Form::Cuboid | Form::Ramp => own.x.abs() <= half.x + LIP && own.z.abs() <= half.z + LIP,
        };
        (is_over && own.y >= -half.y - LIP).then(|| match self.form {
            Form::Ramp => {
                let rise = half.y * (own.z / half.z).clamp(-1.0, 1.0);
                Surface::new(self.centre.y + rise, self.rotation * self.slope())
            }
            Form::Cuboid | Form::Cylinder => Surface::new(self.centre.y + half.y, Vec3::Y),
        })
    }

    /// The normal of a ramp's top, in its own axes.
    pub(super) fn slope(&self) -> Vec3 {
        Vec3::new(0.0, self.half.z, -self.half.y).normalize()
    }

    /// Measured from the capsule's segment, which is more exact than from its curved skin.
    pub(super) fn contact(&self, capsule: Capsule, margin: f32) -> Option<Contact> {
        let [from, to] = capsule.ends.map(|end| vector(self.own(end)));
        let reach = capsule.radius + margin;
        let search = || {
            let core = Segment::new(from, to);
            let found = contact_support_map_support_map(&Pose::IDENTITY, self, &core, reach)?;
            // The search is rough on a curve, but it tells which point of the segment to measure.
            let exact = self.offset_of(found.point2).filter(|_| found.dist > 0.0);
            exact.or(Some((found.normal1, found.dist)))
        };
        let (normal, distance) =
            (from == to).then(|| self.offset_of(from)).flatten().or_else(search)?;
        let normal = self.rotation * Vec3::from(normal.to_array());
        (distance <= reach).then(|| Contact::new(normal, distance - capsule.radius))
    }

    /// The outward normal and the signed distance at a point, where they have a closed form.
    fn offset_of(&self, point: Vector) -> Option<(Vector, f32)> {
        let half = vector(self.half);
        let nearest = match self.form {
            Form::Cuboid => Cuboid::new(half).project_local_point(point, false),
            Form::Cylinder => Cylinder::new(half.y, half.x).project_local_point(point, false),
            Form::Ramp => return None,
        };
        let (way, distance) = (point - nearest.point).normalize_and_length();
        let sign = if nearest.is_inside { -1.0 } else { 1.0 };
        (distance > LIP).then_some((way * sign, distance * sign))
    }

    fn own(&self, point: Vec3) -> Vec3 {
        self.rotation.conjugate() * (point - self.centre)
    }
}

impl SupportMap for Piece {
    fn local_support_point(&self, way: Vector) -> Vector {
        let half = vector(self.half);
        let corner = Cuboid::new(half).local_support_point(way);
        match self.form {
            Form::Cylinder => Cylinder::new(half.y, half.x).local_support_point(way),
            // The box's upper front edge is cut away, so the ramp's foot or its top is farthest.
            Form::Ramp if corner.y > 0.0 && corner.z < 0.0 => {
                let side = (way.y * half.y + way.z * half.z).signum();
                Vector::new(corner.x, half.y * side, half.z * side)
            }
            Form::Cuboid | Form::Ramp => corner,
        }
    }
}
