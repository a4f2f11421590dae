//! Runs of joints, and turning one of them.
//!
//! A joint is turned in its parent's space, where its rotation is rigid whatever the scale, shear
//! or mirror of the joints above it.

use super::{IkError, JointKey};
use crate::retarget::turn::arc;
use crate::{Pose, Skeleton};
use glam::{Affine3A, Quat, Vec3, Vec3A};
use std::iter::successors;

/// A line of joints from a root down, of which some were named.
pub(super) struct Path {
    pub joints: Vec<usize>,
    /// Where each named joint is in `joints`. The last named one ends the line.
    pub named: Vec<usize>,
}

impl Path {
    /// Each of `keys` must hang from the one before it.
    pub(super) fn new(skeleton: &Skeleton, keys: &[impl JointKey]) -> Result<Self, IkError> {
        let named: Vec<_> =
            keys.iter().map(|it| it.index_in(skeleton)).collect::<Result<_, _>>()?;
        let name = |joint| skeleton.name(joint).to_owned();
        for pair in named.windows(2) {
            if !lineage(skeleton, pair[1]).skip(1).any(|joint| joint == pair[0]) {
                return Err(IkError::NotAChain { upper: name(pair[0]), lower: name(pair[1]) });
            }
        }
        let mut joints: Vec<_> =
            named.last().into_iter().flat_map(|it| lineage(skeleton, *it)).collect();
        joints.reverse();
        let is_flat = |joint: &&usize| !skeleton.rest(**joint).scale.recip().is_finite();
        if let Some(joint) = joints.iter().find(is_flat) {
            return Err(IkError::Collapsed { joint: name(*joint) });
        }
        let named = named.iter().map(|joint| joints.partition_point(|it| it < joint)).collect();
        Ok(Self { joints, named })
    }
}

/// A joint, and then each of its ancestors.
pub(super) fn lineage(skeleton: &Skeleton, joint: usize) -> impl Iterator<Item = usize> {
    successors(Some(joint), |joint| skeleton.parent(*joint))
}

/// Carries `start` through the local transforms of `joints`.
#[inline]
pub(super) fn descend(pose: &Pose, start: Affine3A, joints: &[usize]) -> Affine3A {
    joints.iter().fold(start, |frame, joint| frame * pose.joint(*joint).to_affine())
}

/// From the space of the last of `joints` to that of the first one's parent.
#[inline]
pub(super) fn span(pose: &Pose, joints: &[usize]) -> Affine3A {
    joints.split_first().map_or(Affine3A::IDENTITY, |(first, others)| {
        descend(pose, pose.joint(*first).to_affine(), others)
    })
}

#[inline]
pub(super) fn origin(frame: Affine3A) -> Vec3 {
    frame.translation.into()
}

/// Turns a joint by a rotation of its parent's space, unless that is not finite.
#[inline]
pub(super) fn turn(pose: &mut Pose, joint: usize, by: Quat) {
    let local = pose.joint(joint);
    let rotation = (by * local.rotation).normalize();
    if rotation.is_finite() {
        pose.set_joint(joint, local.with_rotation(rotation));
    }
}

/// Turns a joint so that what it carries at `from` points to `to`, both in its parent's space.
#[inline]
pub(super) fn aim(pose: &mut Pose, joint: usize, from: Vec3A, to: Vec3A) {
    let pivot = Vec3A::from(pose.joint(joint).translation);
    turn(pose, joint, swing(from - pivot, to - pivot));
}

/// As [`arc`], but quicker, and not of unit length.
#[inline]
pub(super) fn swing(from: Vec3A, to: Vec3A) -> Quat {
    /// Directions are all but opposite when 1 plus their cosine is below this.
    const OPPOSITE: f32 = 1e-2;
    let lengths = (from.length_squared() * to.length_squared()).sqrt();
    let w = lengths + from.dot(to);
    match lengths.is_normal() && w > OPPOSITE * lengths {
        true => Quat::from_vec4(from.cross(to).extend(w) / lengths),
        false => arc(from.into(), to.into()),
    }
}
