//! Rotations from directions, with no trigonometry, so that all processors agree.

use glam::{Quat, Vec3};

/// The least rotation that points `from` along `to`; none if either has no length.
pub(crate) fn arc(from: Vec3, to: Vec3) -> Quat {
    let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) else {
        return Quat::IDENTITY;
    };
    half_way(from, to, from.any_orthonormal_vector())
}

/// The rotation about the unit `axis` that brings `from` nearest to `to`.
pub(crate) fn twist(axis: Vec3, from: Vec3, to: Vec3) -> Quat {
    let across = |vector: Vec3| vector.reject_from_normalized(axis).try_normalize();
    across(from).zip(across(to)).map_or(Quat::IDENTITY, |(from, to)| half_way(from, to, axis))
}

/// Between unit vectors. Opposite ones turn about `spare_axis`.
fn half_way(from: Vec3, to: Vec3, spare_axis: Vec3) -> Quat {
    let sum = from + to;
    if sum.length_squared() < 1e-8 {
        return Quat::from_vec4(spare_axis.extend(0.0));
    }
    Quat::from_vec4(from.cross(sum).extend(from.dot(sum))).normalize()
}

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the smaller.
pub(crate) fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
