//! Turns about +Y, with the same bits on every machine.

use bunraku::prelude::*;

/// The angle about +Y from +Z to where a model with this rotation faces.
pub(crate) fn yaw_of(rotation: Quat) -> f32 {
    let ahead = rotation * Vec3::Z;
    libm::atan2f(ahead.x, ahead.z)
}

/// A rotation about +Y.
pub(crate) fn from_yaw(yaw: f32) -> Quat {
    let (sine, cosine) = libm::sincosf(yaw / 2.0);
    Quat::from_xyzw(0.0, sine, 0.0, cosine)
}
