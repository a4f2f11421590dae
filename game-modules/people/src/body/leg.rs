//! Moves feet from where a clip has them to where they were set down.

use super::joints::{frame_of, rotation_of, turn_in_model};
use super::{joint_of, move_whole};
use crate::{Side, footholds::Foothold};
use bunraku::anim::humanoid::{Bone, Humanoid};
use bunraku::anim::{Pose, Skeleton, ik::TwoBone};
use bunraku::prelude::*;

/// The share of a foot's twist that the knee follows.
const KNEE_SHARE: f32 = 0.7;
/// The most that the pelvis sinks for a foot to reach, in leg lengths.
const MOST_SINKING: f32 = 0.1;

pub(crate) struct Leg(TwoBone);

impl Leg {
    pub(super) fn new(skeleton: &Skeleton, humanoid: &Humanoid, side: Side) -> Result<Self> {
        let bones = [Bone::UpperLeg(side), Bone::LowerLeg(side), Bone::Foot(side)];
        let limb = TwoBone::new(skeleton, bones.map(|bone| joint_of(humanoid, bone)))?;
        Ok(Self(limb.bending(skeleton, Vec3::Z)))
    }

    pub(crate) fn hold(
        legs: &[Self; 2],
        holds: [Foothold; 2],
        skeleton: &Skeleton,
        pose: &mut Pose,
    ) {
        let mut sinking = 0.0_f32;
        let goals = [0, 1].map(|side| {
            let frames = legs[side].0.joints().map(|joint| frame_of(skeleton, pose, joint));
            let [hip, knee, ankle] = frames.map(|frame| Vec3::from(frame.translation));
            let (goal, length) =
                (holds[side].moved(ankle), hip.distance(knee) + knee.distance(ankle));
            let reach = hip.distance(ankle).max(0.99 * length);
            let depth = (reach * reach - (goal - hip).with_y(0.0).length_squared()).max(0.0).sqrt();
            sinking = sinking.max((hip.y - goal.y - depth).min(MOST_SINKING * length));
            (goal, Quat::from_affine3a(&frames[0]), Quat::from_affine3a(&frames[2]))
        });
        move_whole(pose, Quat::IDENTITY, Vec3::NEG_Y * sinking);
        for ((Self(limb), hold), (goal, thigh, foot)) in legs.iter().zip(holds).zip(goals) {
            let [hip, _, ankle] = limb.joints();
            turn_in_model(pose, hip, thigh, Quat::from_rotation_y(KNEE_SHARE * hold.twist()));
            limb.solve(pose, goal, None, 1.0);
            let (now, wanted) =
                (rotation_of(skeleton, pose, ankle), Quat::from_rotation_y(hold.twist()) * foot);
            turn_in_model(pose, ankle, now, wanted * now.conjugate());
        }
    }
}
