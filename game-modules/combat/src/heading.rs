//! Directions over the ground, and easing, in arithmetic that is the same on every machine.

use bunraku::math::{Quat, Vec3};
use std::f32::consts::TAU;

/// Radians about +Y, from +Z.
pub(crate) fn yaw_of(direction: Vec3) -> f32 {
    libm::atan2f(direction.x, direction.z)
}

pub(crate) fn ahead(yaw: f32) -> Vec3 {
    let (sine, cosine) = libm::sincosf(yaw);
    Vec3::new(sine, 0.0, cosine)
}

pub(crate) fn rotation(yaw: f32) -> Quat {
    let (sine, cosine) = libm::sincosf(yaw / 2.0);
    Quat::from_xyzw(0.0, sine, 0.0, cosine)
}

/// About a unit axis.
pub(crate) fn turn(axis: Vec3, angle: f32) -> Quat {
    let (sine, cosine) = libm::sincosf(angle / 2.0);
    Quat::from_vec4((axis * sine).extend(cosine))
}

pub(crate) fn short_way(angle: f32) -> f32 {
    libm::remainderf(angle, TAU)
}

/// From 0 at `start` to 1 at `end` and after.
pub(crate) fn share(start: f32, end: f32, time: f32) -> f32 {
    if time >= end { 1.0 } else { ((time - start) / (end - start)).clamp(0.0, 1.0) }
}

/// As [`share`], with no jolt at either end.
pub(crate) fn ease(start: f32, end: f32, time: f32) -> f32 {
    let share = share(start, end, time);
    share * share * (3.0 - 2.0 * share)
}
