//! Translation, rotation and scale.

use crate::simd::{Quaternion, SlerpWeight};
use glam::{Affine3A, Mat3, Quat, Vec3};

/// A scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In the parent's space.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Along the transform's own axes; a negative factor mirrors.
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self =
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// Only moves.
    pub const fn from_translation(translation: Vec3) -> Self {
        Self::IDENTITY.with_translation(translation)
    }

    /// Only moves.
    pub const fn from_xyz(x: f32, y: f32, z: f32) -> Self {
        Self::from_translation(Vec3::new(x, y, z))
    }

    /// Only turns.
    pub const fn from_rotation(rotation: Quat) -> Self {
        Self::IDENTITY.with_rotation(rotation)
    }

    /// Splits a matrix. Shear is lost, and a mirror becomes a negative scale along X.
    pub fn from_affine(affine: Affine3A) -> Self {
        let matrix = Mat3::from(affine.matrix3);
        let mirror = if matrix.determinant() < 0.0 { -1.0 } else { 1.0 };
        let axes = [matrix.x_axis * mirror, matrix.y_axis, matrix.z_axis];
        Self {
            translation: affine.translation.into(),
            rotation: rotation_of(axes),
            scale: Vec3::from(axes.map(Vec3::length)) * Vec3::new(mirror, 1.0, 1.0),
        }
    }

    /// Replaces the translation.
    #[must_use]
    pub const fn with_translation(self, translation: Vec3) -> Self {
        Self { translation, ..self }
    }

    /// Replaces the rotation.
    #[must_use]
    pub const fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Replaces the scale.
    #[must_use]
    pub const fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// Points -Z at `target`, as a camera looks, with +Y as near to `up` as it can be.
    ///
    /// Looking along `up` picks some roll; a target at the transform's own position changes nothing.
    #[must_use]
    pub fn looking_at(self, target: Vec3, up: Vec3) -> Self {
        let Some(back) = (self.translation - target).try_normalize() else { return self };
        let right = up.cross(back).try_normalize().unwrap_or_else(|| back.any_orthonormal_vector());
        self.with_rotation(rotation_of([right, back.cross(right), back]))
    }

    /// The same transform as a matrix.
    #[inline]
    pub fn to_affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Moves towards `other` by `t`, clamped to `0..=1`; the rotation takes the short way.
    #[must_use]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        if t >= 1.0 {
            return other;
        }
        if t <= 0.0 || t.is_nan() || self == other {
            return self;
        }
        let (from, to) = (Quaternion(self.rotation.into()), Quaternion(other.rotation.into()));
        Self {
            translation: self.translation + (other.translation - self.translation) * t,
            rotation: Quat::from_array(from.slerp(to, SlerpWeight::new(t)).0),
            scale: self.scale + (other.scale - self.scale) * t,
        }
    }
}

/// The rotation onto right-handed axes of any length. Collapsed axes are rebuilt from the others.
fn rotation_of(axes: [Vec3; 3]) -> Quat {
    let mut axes = axes.map(Vec3::normalize_or_zero);
    let Some(first) = axes.iter().position(|axis| *axis != Vec3::ZERO) else {
        return Quat::IDENTITY;
    };
    let (second, third) = ((first + 1) % 3, (first + 2) % 3);
    let kept = axes[first];
    axes[third] = (kept.cross(axes[second]).try_normalize())
        .or_else(|| kept.cross(axes[third].cross(kept)).try_normalize())
        .unwrap_or_else(|| kept.any_orthonormal_vector());
    axes[second] = axes[third].cross(kept);
    Quat::from_mat3(&Mat3::from_cols(axes[0], axes[1], axes[2])).normalize()
}

/// Exporters leave noise such as 1e-22 in rotations. Its products are subnormal, which processors
/// multiply slowly, so components under this become zero.
const NOISE: f32 = 1e-12;

/// `rotation` at unit length, not rescaled if it is so already; `None` if it has no direction.
pub(crate) fn unit_rotation(rotation: [f32; 4]) -> Option<[f32; 4]> {
    let rotation = Quaternion(rotation);
    let square = rotation.dot(rotation);
    let is_unit = (square - 1.0).abs() <= 4.0 * f32::EPSILON;
    let unit = square.is_normal().then(|| if is_unit { rotation } else { rotation.normalize() })?;
    Some(unit.0.map(|component| if component.abs() < NOISE { 0.0 } else { component }))
}
