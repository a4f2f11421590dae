//! Lines against shapes, in closed form. Directions have unit length.

use super::LIP;
use rapier3d::math::Vector;
use rapier3d::parry::query::Ray;
use rapier3d::parry::shape::{Shape, Triangle, TypedShape};

/// A line at a smaller sine than this to a face runs along it.
const PARALLEL: f32 = 1e-6;

/// The part of a line that is inside a convex shape.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub entry: f32,
    pub exit: f32,
    /// At the entry.
    pub normal: Vector,
}

impl Span {
    const WHOLE: Self = Self { entry: f32::MIN, exit: f32::MAX, normal: Vector::Y };

    /// Cuts off what is above the plane that lies `level` along its `normal`.
    fn under(mut self, ray: &Ray, normal: Vector, level: f32) -> Option<Self> {
        let (height, descent) = (normal.dot(ray.origin) - level, -normal.dot(ray.dir));
        if descent.abs() < PARALLEL {
            return (height <= LIP).then_some(self);
        }
        let distance = height / descent;
        if descent < 0.0 {
            self.exit = self.exit.min(distance);
        } else if distance > self.entry {
            (self.entry, self.normal) = (distance, normal);
        }
        (self.entry <= self.exit + LIP).then_some(self)
    }

    /// Keeps what is within `half` of the origin along an axis.
    fn within(self, ray: &Ray, axis: Vector, half: f32) -> Option<Self> {
        self.under(ray, axis, half)?.under(ray, -axis, half)
    }

    /// Where `origin + direction * distance` is within a radius of zero, for any direction.
    fn round(origin: Vector, direction: Vector, radius: f32) -> Option<Self> {
        let (way, speed) = direction.normalize_and_length();
        if speed < PARALLEL {
            return (origin.length() <= radius + LIP).then_some(Self::WHOLE);
        }
        let middle = -origin.dot(way);
        let nearest = origin + way * middle;
        let half = Some(radius * radius - nearest.length_squared()).filter(|it| *it >= 0.0)?.sqrt();
        let normal = (nearest - way * half).normalize_or(-way);
        Some(Self { entry: (middle - half) / speed, exit: (middle + half) / speed, normal })
    }

    fn cylinder(ray: &Ray, axis: Vector, half: f32, radius: f32) -> Option<Self> {
        let [origin, direction] = [ray.origin, ray.dir].map(|it| it.reject_from_normalized(axis));
        Self::round(origin, direction, radius)?.within(ray, axis, half)
    }

    fn joined(self, other: Self) -> Self {
        let first = if other.entry < self.entry { other } else { self };
        Self { exit: self.exit.max(other.exit), ..first }
    }
}

/// The line's span through a convex shape, before and behind its origin.
pub(super) fn through(shape: &dyn Shape, ray: &Ray) -> Option<Span> {
    match shape.as_typed_shape() {
        TypedShape::Ball(ball) => Span::round(ray.origin, ray.dir, ball.radius),
        TypedShape::Cylinder(it) => Span::cylinder(ray, Vector::Y, it.half_height, it.radius),
        TypedShape::Cuboid(cuboid) => (0..3).try_fold(Span::WHOLE, |span, axis| {
            span.within(ray, Vector::AXES[axis], cuboid.half_extents[axis])
        }),
        TypedShape::Capsule(capsule) => {
            let (a, b, radius) = (capsule.segment.a, capsule.segment.b, capsule.radius);
            let (axis, length) = (b - a).normalize_and_length();
            let centred = Ray::new(ray.origin - a.midpoint(b), ray.dir);
            let ends = [a, b].map(|end| Span::round(ray.origin - end, ray.dir, radius));
            let shaft = Span::cylinder(&centred, axis, length / 2.0, radius);
            ends.into_iter().chain([shaft]).flatten().reduce(Span::joined)
        }
        TypedShape::ConvexPolyhedron(hull) => {
            hull.faces().iter().try_fold(Span::WHOLE, |span, face| {
                let corner = hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize];
                span.under(ray, face.normal, face.normal.dot(hull.points()[corner as usize]))
            })
        }
        _ => None,
    }
}

/// Where the line crosses a triangle, and the normal on the side that it comes from.
pub(super) fn across(triangle: &Triangle, ray: &Ray) -> Option<(f32, Vector)> {
    let Triangle { a, b, c } = *triangle;
    let normal = (b - a).cross(c - a).try_normalize()?;
    let descent = Some(-normal.dot(ray.dir)).filter(|it| it.abs() > 100.0 * PARALLEL)?;
    let distance = normal.dot(ray.origin - a) / descent;
    let point = ray.point_at(distance);
    let is_inside = |(from, to): (Vector, Vector)| {
        (to - from).cross(point - from).dot(normal) >= -LIP * from.distance(to)
    };
    let found = (distance, normal * descent.signum());
    [(a, b), (b, c), (c, a)].into_iter().all(is_inside).then_some(found)
}
