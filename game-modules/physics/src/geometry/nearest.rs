//! Capsules against one convex shape or triangle, in its own space.
//!
//! Distances are measured from the capsule's segment, which is more exact than from its skin.

use super::{LIP, SLACK, Touch, span};
use rapier3d::math::{Pose, Vector};
use rapier3d::parry::query::details::{
    closest_points_segment_segment_with_locations, contact_support_map_support_map,
};
use rapier3d::parry::query::{PointQuery, Ray};
use rapier3d::parry::shape::{Capsule, Segment, Shape, Triangle};

/// The most advances of a sweep. One that only grazes a curve takes about twenty.
const ADVANCES: usize = 48;
/// What touches and closes in at a smaller sine than this is sliding along.
const SLIDING: f32 = 1e-3;

/// The nearest point of the shape, if that is within `margin` of the capsule.
pub(super) fn between(shape: &dyn Shape, capsule: &Capsule, margin: f32) -> Option<Touch> {
    let reach = capsule.radius + margin;
    let touch = match shape.as_triangle() {
        Some(triangle) => on_triangle(triangle, &capsule.segment, reach),
        None => on_convex(shape, &capsule.segment, reach),
    };
    let touch = touch.filter(|touch| touch.distance <= reach)?;
    Some(Touch { distance: touch.distance - capsule.radius, ..touch })
}

/// Advances to the plane through the nearest point again and again, which never overshoots.
pub(super) fn sweep(
    shape: &dyn Shape,
    capsule: &Capsule,
    direction: Vector,
    reach: f32,
) -> Option<Touch> {
    let mut travel = 0.0;
    for _ in 0..ADVANCES {
        let mut moved = capsule.transform_by(&Pose::from_translation(direction * travel));
        moved.radius = moved.radius.max(SLACK);
        let touch = between(shape, &moved, reach - travel + SLACK)?;
        let (closing, is_there) = (-touch.normal.dot(direction), touch.distance < LIP);
        if closing <= if is_there { SLIDING } else { 0.0 } {
            return None;
        }
        travel = Some((travel + touch.distance / closing).max(0.0)).filter(|it| *it <= reach)?;
        if is_there {
            return Some(Touch { distance: travel, ..touch });
        }
    }
    None
}

fn on_convex(shape: &dyn Shape, core: &Segment, reach: f32) -> Option<Touch> {
    let has_closed_form = shape.as_convex_polyhedron().is_none();
    let project = |point: Vector| {
        let nearest = has_closed_form.then(|| shape.project_local_point(point, false))?;
        let (way, distance) = (point - nearest.point).normalize_and_length();
        let sign = if nearest.is_inside { -1.0 } else { 1.0 };
        let touch = Touch { point: nearest.point, normal: way * sign, distance: distance * sign };
        (distance > LIP).then_some(touch)
    };
    let search = || {
        let support = shape.as_support_map()?;
        let found = contact_support_map_support_map(&Pose::IDENTITY, support, core, reach)?;
        // The search is rough on a curve, but it tells which point of the segment to measure.
        let exact = project(found.point2).filter(|_| found.dist > 0.0);
        let rough = Touch { point: found.point1, normal: found.normal1, distance: found.dist };
        exact.or(Some(rough)).filter(|it| it.normal.is_normalized())
    };
    // The search gives up on some segments that pass right through.
    let pierce = || {
        let (direction, length) = (core.b - core.a).normalize_and_length();
        let ray = Ray::new(core.a, direction);
        let span = span::through(shape, &ray).filter(|it| it.entry <= length && it.exit >= 0.0)?;
        Some(Touch { point: ray.point_at(span.entry), normal: span.normal, distance: 0.0 })
    };
    (core.a == core.b).then(|| project(core.a)).flatten().or_else(search).or_else(pierce)
}

fn on_triangle(triangle: &Triangle, core: &Segment, reach: f32) -> Option<Touch> {
    let front = (triangle.b - triangle.a).cross(triangle.c - triangle.a).try_normalize()?;
    let [a, b] = [core.a, core.b].map(|end| (end - triangle.a).dot(front));
    if a.min(b) > reach || a.max(b) < -reach {
        return None;
    }
    let on_face = |point| (triangle.project_local_point(point, true).point, point);
    let on_edge = |edge: &Segment| {
        let (own, other) =
            closest_points_segment_segment_with_locations(&Pose::IDENTITY, edge, core);
        (edge.point_at(&own), core.point_at(&other))
    };
    let crossing = (a * b < 0.0).then(|| core.a.lerp(core.b, a / (a - b)));
    let (edges, length) = (triangle.edges(), |(from, to): &(Vector, Vector)| from.distance(*to));
    let pairs = [core.a, core.b].into_iter().chain(crossing).map(on_face);
    let pairs = pairs.chain(edges.iter().filter(|_| core.a != core.b).map(on_edge));
    let (point, on_core) = pairs.min_by(|a, b| length(a).total_cmp(&length(b)))?;
    let (way, distance) = (on_core - point).normalize_and_length();
    let side = if a + b < -LIP { -front } else { front };
    Some(Touch { point, normal: if distance > LIP { way } else { side }, distance })
}
