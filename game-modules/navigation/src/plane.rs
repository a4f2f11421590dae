//! Geometry seen from above. A point's `y` here is the world's `z`.

use bunraku::math::DVec2;

/// Positive if `point` is to the left of the line from `from` through `to`. It is exact for the
/// whole numbers of a mesh's vertices.
pub(crate) fn side(from: DVec2, to: DVec2, point: DVec2) -> f64 {
    (to - from).perp_dot(point - from)
}

/// The point of a segment that is nearest to `point`.
pub(crate) fn nearest_on_segment([from, to]: [DVec2; 2], point: DVec2) -> DVec2 {
    let along = to - from;
    let share = (point - from).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
    from + along * share.clamp(0.0, 1.0)
}

/// How far along a segment, from 0 to 1, the line through two points crosses it.
pub(crate) fn crossing([from, to]: [DVec2; 2], [a, b]: [DVec2; 2]) -> f64 {
    let (at_start, at_end) = (side(a, b, from), side(a, b, to));
    if at_start == at_end { 0.0 } else { (at_start / (at_start - at_end)).clamp(0.0, 1.0) }
}

/// Whether a counter-clockwise triangle, with its edges, holds a point.
pub(crate) fn holds([a, b, c]: [DVec2; 3], point: DVec2) -> bool {
    side(a, b, point) >= 0.0 && side(b, c, point) >= 0.0 && side(c, a, point) >= 0.0
}

/// The point of a counter-clockwise triangle that is nearest to `point`.
pub(crate) fn nearest_in_triangle([a, b, c]: [DVec2; 3], point: DVec2) -> DVec2 {
    if holds([a, b, c], point) {
        return point;
    }
    let [first, rest @ ..] = [[a, b], [b, c], [c, a]].map(|edge| nearest_on_segment(edge, point));
    let is_nearer = |a: DVec2, b: DVec2| a.distance_squared(point) < b.distance_squared(point);
    rest.into_iter().fold(first, |best, next| if is_nearer(next, best) { next } else { best })
}

/// The value at a point of what is linear over a triangle.
pub(crate) fn interpolate([a, b, c]: [DVec2; 3], values: [f64; 3], point: DVec2) -> f64 {
    let rise = side(c, a, point) * (values[1] - values[0]);
    values[0] + (rise + side(a, b, point) * (values[2] - values[0])) / side(a, b, c)
}

/// A vector, and eleven more at even turns from it.
pub(crate) fn round_the_clock(first: DVec2) -> impl Iterator<Item = DVec2> {
    const HOUR: DVec2 = DVec2::new(0.866_025_403_784_438_6, 0.5);
    std::iter::successors(Some(first), |it| Some(HOUR.rotate(*it))).take(12)
}
