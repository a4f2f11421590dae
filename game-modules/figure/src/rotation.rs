//! Rotations in degrees, the unit of all authored angles here. They avoid the system's
//! trigonometry, which differs between platforms.

use bunraku::math::{Quat, Vec3};

/// About +X: tips an upright bone forward, and swings a hanging one back.
pub(crate) fn pitch(degrees: f32) -> Quat {
    about(Vec3::X, degrees)
}

/// About +Y: turns the front to the figure's left.
pub(crate) fn yaw(degrees: f32) -> Quat {
    about(Vec3::Y, degrees)
}

/// About +Z: raises the figure's left side.
pub(crate) fn roll(degrees: f32) -> Quat {
    about(Vec3::Z, degrees)
}

/// Roll, then pitch, then yaw; `degrees` holds the angles about X, Y and Z.
pub(crate) fn euler(degrees: Vec3) -> Quat {
    yaw(degrees.y) * pitch(degrees.x) * roll(degrees.z)
}

/// The angle of a triangle between sides `a` and `b`.
pub(crate) fn corner(a: f32, b: f32, opposite: f32) -> f32 {
    let cosine = (a * a + b * b - opposite * opposite) / (2.0 * a * b);
    libm::acosf(cosine.clamp(-1.0, 1.0)).to_degrees()
}

/// The angle from +X toward +Y of the direction (`x`, `y`).
pub(crate) fn bearing(y: f32, x: f32) -> f32 {
    libm::atan2f(y, x).to_degrees()
}

/// The shortest turn between two unit vectors that are not opposite.
pub(crate) fn arc(from: Vec3, to: Vec3) -> Quat {
    Quat::from_vec4(from.cross(to).extend(1.0 + from.dot(to))).normalize()
}

pub(crate) fn about(axis: Vec3, degrees: f32) -> Quat {
    let (sin, cos) = libm::sincosf(degrees.to_radians() * 0.5);
    Quat::from_vec4((axis * sin).extend(cos))
}
