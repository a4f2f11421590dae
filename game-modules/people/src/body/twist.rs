//! Shares an arm's twist with the joints that lie along its bones, where a body has them.

use super::joint_of;
use crate::Side;
use bunraku::anim::humanoid::{Bone, Humanoid};
use bunraku::anim::{Pose, Skeleton};
use bunraku::prelude::*;

/// Two joints, the second of which hangs from the first. Its place and all below it stay as they are.
pub(crate) struct Twist {
    joints: [usize; 2],
    /// Whether the twist is the upper one's, as at a shoulder, or the lower one's, as at a wrist.
    is_from_above: bool,
    /// Of the one that has it.
    rest: Quat,
}

impl Twist {
    pub(super) fn all(skeleton: &Skeleton, humanoid: &Humanoid) -> Vec<Self> {
        let extra_above = |bone| {
            let parent = skeleton.parent(joint_of(humanoid, bone));
            parent.filter(|parent| humanoid.bone(*parent).is_none())
        };
        let mut twists = Vec::new();
        for side in Side::BOTH {
            let [shoulder, wrist] =
                [Bone::UpperArm(side), Bone::Hand(side)].map(|it| joint_of(humanoid, it));
            let pairs = [
                extra_above(Bone::LowerArm(side)).map(|middle| ([shoulder, middle], shoulder)),
                extra_above(Bone::Hand(side)).map(|middle| ([middle, wrist], wrist)),
            ];
            twists.extend(pairs.into_iter().flatten().map(|(joints, owner)| Self {
                joints,
                is_from_above: owner == shoulder,
                rest: skeleton.rest(owner).rotation,
            }));
        }
        twists
    }

    /// Moves half of a wrist's twist to the other joint, and three quarters of a shoulder's.
    pub(crate) fn spread(&self, pose: &mut Pose) {
        let [upper, lower] = self.joints.map(|joint| pose.joint(joint));
        let moved = match self.is_from_above {
            true => upper.rotation.conjugate() * self.rest,
            false => lower.rotation * self.rest.conjugate(),
        };
        let twist = moved.xyz().project_onto(lower.translation).extend(moved.w) * moved.w.signum();
        let whole = twist.normalize_or(Vec4::W);
        let half = (whole + Vec4::W).normalize();
        let part =
            Quat::from_vec4(if self.is_from_above { (half + whole).normalize() } else { half });
        pose.set_joint(self.joints[0], upper.with_rotation(upper.rotation * part));
        pose.set_joint(self.joints[1], lower.with_rotation(part.conjugate() * lower.rotation));
    }
}
