//! Single joints of a pose, in the model's space.

use bunraku::anim::{Pose, Skeleton};
use bunraku::{math::Affine3A, prelude::*};
use std::iter::successors;

/// A joint, and then each of its ancestors.
pub(super) fn lineage(skeleton: &Skeleton, joint: usize) -> impl Iterator<Item = usize> {
    successors(Some(joint), |joint| skeleton.parent(*joint))
}

pub(crate) fn frame_of(skeleton: &Skeleton, pose: &Pose, joint: usize) -> Affine3A {
    let above = |below, joint| pose.joint(joint).to_affine() * below;
    lineage(skeleton, joint).fold(Affine3A::IDENTITY, above)
}

/// Neither body scales a joint.
pub(super) fn rotation_of(skeleton: &Skeleton, pose: &Pose, joint: usize) -> Quat {
    lineage(skeleton, joint).fold(Quat::IDENTITY, |below, it| pose.joint(it).rotation * below)
}

/// Turns a joint in its own space.
pub(super) fn turn_joint(pose: &mut Pose, joint: usize, by: Quat) {
    let local = pose.joint(joint);
    pose.set_joint(joint, local.with_rotation((local.rotation * by).normalize()));
}

/// Turns a joint, whose rotation in the model is `own`, by a rotation of the model's space.
pub(super) fn turn_in_model(pose: &mut Pose, joint: usize, own: Quat, by: Quat) {
    turn_joint(pose, joint, own.conjugate() * by * own);
}
