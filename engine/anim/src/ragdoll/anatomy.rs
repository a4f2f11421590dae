//! The masses, strengths and ranges of a human's parts, described in the T-pose.

use crate::humanoid::{Bone, Side};
use glam::{Mat3, Quat, Vec3};

/// One part. Its own X runs along the bone, it flexes about its Y, and it leans about its Z.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anatomy {
    /// From its own axes to those of the T-pose.
    pub axes: Quat,
    /// Its turn from the T-pose, against its parent, in the middle of its range.
    pub middle: Quat,
    /// The sines of half of the angles by which it twists, flexes and leans from the middle.
    pub range: Vec3,
    /// Where it tends when it is limp, as a turn from the middle.
    pub relaxed: Quat,
    /// In per cent of the body's.
    pub mass: f32,
    /// Of its joint, where a hip has 1.
    pub strength: f32,
    /// Its radius in leg lengths, where no skin is known.
    pub girth: f32,
    /// The most axes along which its spheres are doubled to fit the skin.
    pub splits: usize,
}

impl Anatomy {
    pub(super) fn of(bone: Bone) -> Self {
        let out = if bone.side() == Some(Side::Right) { -1.0 } else { 1.0 };
        let (up, down, outward) = (Vec3::Y, -Vec3::Y, Vec3::X * out);
        // Flexing is forwards, but for the knee, and for the foot, which points.
        let (along, hinge) = match bone {
            Bone::UpperArm(_) | Bone::LowerArm(_) | Bone::Hand(_) => (outward, down * out),
            Bone::UpperLeg(_) => (down, -Vec3::X),
            Bone::LowerLeg(_) | Bone::Foot(_) => (down, Vec3::X),
            _ => (up, Vec3::X),
        };
        // Degrees: the least, the relaxed and the most flexion; then twist and lean to either side.
        let ([least, relaxed, most], twist, lean, mass, strength, girth, splits) = match bone {
            Bone::Hips => ([0.0; 3], 0.0, 0.0, 16.0, 0.0, 0.13, 3),
            Bone::Spine => ([-12.0, 2.0, 30.0], 14.0, 14.0, 13.0, 2.0, 0.12, 2),
            Bone::Chest => ([-10.0, 2.0, 24.0], 18.0, 14.0, 19.0, 1.6, 0.13, 3),
            Bone::Head => ([-32.0, 0.0, 38.0], 55.0, 28.0, 8.0, 0.25, 0.11, 3),
            Bone::UpperArm(_) => ([-40.0, 5.0, 90.0], 55.0, 62.0, 3.0, 0.12, 0.055, 1),
            Bone::LowerArm(_) => ([3.0, 25.0, 135.0], 40.0, 2.0, 2.5, 0.07, 0.045, 1),
            Bone::UpperLeg(_) => ([-16.0, 10.0, 100.0], 28.0, 22.0, 10.0, 1.0, 0.085, 1),
            Bone::LowerLeg(_) => ([2.0, 22.0, 125.0], 5.0, 1.0, 4.5, 0.7, 0.06, 1),
            Bone::Foot(_) => ([-18.0, 18.0, 40.0], 12.0, 12.0, 2.0, 0.15, 0.05, 2),
            _ => ([0.0; 3], 0.0, 0.0, 0.0, 0.0, 0.04, 1),
        };
        let spread = match bone {
            Bone::UpperArm(_) => -28.0,
            Bone::UpperLeg(_) => 13.0,
            _ => 0.0,
        };
        let flexed = (least + most) / 2.0;
        let half_sine = |degrees: f32| libm::sinf(degrees.to_radians() / 2.0);
        Self {
            axes: Quat::from_mat3(&Mat3::from_cols(along, hinge, along.cross(hinge))),
            middle: turn(Vec3::Z, spread * out) * turn(hinge, flexed),
            range: Vec3::from([twist, most - flexed, lean].map(half_sine)),
            relaxed: turn(Vec3::Y, relaxed - flexed),
            mass,
            strength,
            girth,
            splits,
        }
    }
}

/// Whether two parts are kept out of each other. Joint limits see to the rest.
pub(super) fn collide(first: Bone, second: Bone) -> bool {
    use Bone::*;
    match (first, second) {
        (Hips | Spine | Chest | Head | UpperLeg(_), LowerArm(_)) | (LowerArm(_), UpperLeg(_)) => {
            true
        }
        (LowerArm(_), LowerArm(_)) => true,
        (
            UpperLeg(one) | LowerLeg(one) | Foot(one),
            UpperLeg(other) | LowerLeg(other) | Foot(other),
        ) => one != other,
        _ => false,
    }
}

fn turn(axis: Vec3, degrees: f32) -> Quat {
    let (sine, cosine) = libm::sincosf(degrees.to_radians() / 2.0);
    Quat::from_vec4((axis * sine).extend(cosine))
}
