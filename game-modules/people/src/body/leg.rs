//! Moves feet from where a clip has them to where they were set down.

use super::joints::{frame_of, rotation_of, turn_in_model};
use super::{joint_of, move_whole};
use crate::Side;
use bunraku::anim::humanoid::{Bone, Humanoid};
use bunraku::anim::{Pose, Skeleton, ik::TwoBone};
use bunraku::{math::Affine3A, prelude::*};

/// The share of a foot's twist that the knee follows.
const KNEE_SHARE: f32 = 0.7;
/// The most that the pelvis sinks for a foot to reach, in leg lengths.
const MOST_SINKING: f32 = 0.1;

pub(crate) struct Leg {
    limb: TwoBone,
    /// The model's +X at rest, in the foot's space.
    across: Vec3,
}

/// Where a foot is, in the model's space.
#[derive(Clone, Copy)]
pub(crate) struct Print {
    pub ankle: Vec3,
    /// In radians about the upright.
    pub heading: f32,
}

impl Leg {
    pub(super) fn new(skeleton: &Skeleton, humanoid: &Humanoid, side: Side) -> Result<Self> {
        let bones = [Bone::UpperLeg(side), Bone::LowerLeg(side), Bone::Foot(side)];
        let joints = bones.map(|bone| joint_of(humanoid, bone));
        let across = rotation_of(skeleton, &Pose::rest(skeleton), joints[2]).conjugate() * Vec3::X;
        Ok(Self { limb: TwoBone::new(skeleton, joints)?.bending(skeleton, Vec3::Z), across })
    }

    pub(crate) fn print(&self, skeleton: &Skeleton, pose: &Pose) -> Print {
        self.print_of(frame_of(skeleton, pose, self.limb.joints()[2]))
    }

    fn print_of(&self, foot: Affine3A) -> Print {
        let across = foot.transform_vector3(self.across);
        Print { ankle: foot.translation.into(), heading: libm::atan2f(-across.z, across.x) }
    }

    /// Moves each foot to what `moved` makes of its side and its print.
    pub(crate) fn move_both(
        legs: &[Self; 2],
        skeleton: &Skeleton,
        pose: &mut Pose,
        moved: impl Fn(usize, Print) -> Print,
    ) {
        let mut sinking = 0.0_f32;
        let goals = [0, 1].map(|side| {
            let frames = legs[side].limb.joints().map(|joint| frame_of(skeleton, pose, joint));
            let [hip, knee, ankle] = frames.map(|frame| Vec3::from(frame.translation));
            let print = legs[side].print_of(frames[2]);
            let Print { ankle: goal, heading } = moved(side, print);
            let length = hip.distance(knee) + knee.distance(ankle);
            let reach = hip.distance(ankle).max(0.99 * length);
            let depth = (reach * reach - (goal - hip).with_y(0.0).length_squared()).max(0.0).sqrt();
            sinking = sinking.max((hip.y - goal.y - depth).min(MOST_SINKING * length));
            (goal, heading - print.heading, [0, 2].map(|it| Quat::from_affine3a(&frames[it])))
        });
        move_whole(pose, Quat::IDENTITY, Vec3::NEG_Y * sinking);
        for (Self { limb, .. }, (goal, twist, [thigh, foot])) in legs.iter().zip(goals) {
            let [hip, _, ankle] = limb.joints();
            turn_in_model(pose, hip, thigh, Quat::from_rotation_y(KNEE_SHARE * twist));
            limb.solve(pose, goal, None, 1.0);
            let (now, wanted) =
                (rotation_of(skeleton, pose, ankle), Quat::from_rotation_y(twist) * foot);
            turn_in_model(pose, ankle, now, wanted * now.conjugate());
        }
    }
}
