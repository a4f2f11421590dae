//! An arm from the collarbone to the palm.

use super::joint_of;
use super::joints::{frame_of, rotation_of, turn_in_model, turn_joint};
use crate::Side;
use bunraku::anim::humanoid::{Bone, Finger, Humanoid, Segment};
use bunraku::anim::{ModelPose, Pose, Skeleton, ik::TwoBone};
use bunraku::prelude::*;

/// The radians by which a collarbone follows an arm that is stretched out across, up and forward.
const SHRUG: Vec3 = Vec3::new(0.0, 0.36, 0.22);
/// The radians by which an authored shoulder, which rests with its arm out, follows one that hangs.
const SLOUCH: f32 = 0.2;
/// Under an arm that points up, the radians by which such a shoulder turns up too, and the arm's
/// lengths by which its collarbone and its blade slide toward the neck.
const BLADE_RISE: f32 = 0.3;
const SLIDES: [f32; 2] = [0.028, 0.056];
/// The most radians that a palm is turned about the forearm, and that the wrist then bends.
const MOST_ROLL: f32 = 2.4;
const MOST_BEND: f32 = 1.0;

pub(crate) struct Arm {
    limb: TwoBone,
    length: f32,
    chest: usize,
    /// Undoes the chest's rotation at rest.
    from_chest: Quat,
    collar: usize,
    /// The joint between the collarbone and the arm, where there is one.
    blade: Option<usize>,
    /// The axis about which the arm rises sideways, at rest.
    outward: Vec3,
    /// The radians by which a hanging arm is kept off wide hips.
    spread: f32,
    /// Where the palm faces, in the hand's space.
    palm: Vec3,
}

impl Arm {
    pub(super) fn new(
        skeleton: &Skeleton,
        humanoid: &Humanoid,
        side: Side,
        spread: f32,
    ) -> Result<Self> {
        let (rest, sign) = (ModelPose::rest(skeleton), if side == Side::Left { 1.0 } else { -1.0 });
        let place = |joint| Vec3::from(rest.joint(joint).translation);
        let bones = [Bone::UpperArm(side), Bone::LowerArm(side), Bone::Hand(side)];
        let joints = bones.map(|bone| joint_of(humanoid, bone));
        let [shoulder, elbow, wrist] = joints.map(place);
        let knuckle = |finger| humanoid.joint(Bone::Finger(side, finger, Segment::First));
        let palm = match (knuckle(Finger::Index), knuckle(Finger::Little)) {
            (Some(index), Some(little)) => {
                (place(little) - wrist).cross(place(index) - wrist) * sign
            }
            _ => Vec3::NEG_Y.reject_from(wrist - elbow),
        };
        let collar = joint_of(humanoid, Bone::Shoulder(side));
        let chest = skeleton.parent(collar).unwrap_or(collar);
        Ok(Self {
            limb: TwoBone::new(skeleton, joints)?.bending(skeleton, Vec3::NEG_Z),
            length: shoulder.distance(elbow) + elbow.distance(wrist),
            chest,
            from_chest: Quat::from_affine3a(&rest.joint(chest)).conjugate(),
            collar,
            blade: skeleton.parent(joints[0]).filter(|joint| *joint != collar),
            outward: Vec3::Z * sign,
            spread,
            palm: rest.joint(joints[2]).inverse().transform_vector3(palm).normalize(),
        })
    }

    pub(crate) fn wrist(&self) -> usize {
        self.limb.joints()[2]
    }

    /// Lets the shoulder slope under an arm that hangs, and draws it in under one that is raised.
    /// Clips for rigs with fewer joints omit both.
    pub(crate) fn relax(&self, skeleton: &Skeleton, pose: &mut Pose, weight: f32) {
        let Some(blade) = self.blade.filter(|_| weight > 0.0) else { return };
        let (upper, trunk) = (self.limb.joints()[0], self.trunk(skeleton, pose));
        let of_blade = rotation_of(skeleton, pose, blade);
        let of_arm = of_blade * pose.joint(upper).rotation;
        let hanging = (of_arm * Vec3::Y).dot(trunk * Vec3::NEG_Y);
        if hanging < 0.0 {
            let turn = self.raise_blade(skeleton, pose, trunk, -hanging * weight);
            return turn_in_model(pose, upper, of_arm, turn.conjugate());
        }
        let share = weight * ((hanging - 0.6) / 0.35).clamp(0.0, 1.0);
        let raise = |angle: f32| Quat::from_axis_angle(trunk * self.outward, angle * share);
        turn_in_model(pose, blade, of_blade, raise(-SLOUCH));
        turn_in_model(pose, upper, of_arm, raise(SLOUCH + self.spread));
    }

    /// The collarbone turns toward the target, so it never takes that out of reach.
    pub(crate) fn reach(&self, skeleton: &Skeleton, pose: &mut Pose, target: Vec3, weight: f32) {
        let (trunk, collar) = (self.trunk(skeleton, pose), frame_of(skeleton, pose, self.collar));
        let shoulder = frame_of(skeleton, pose, self.limb.joints()[0]).translation;
        let way = trunk.conjugate() * (target - Vec3::from(shoulder)) / self.length;
        let pull = trunk * (way.clamp_length_max(1.0).max(Vec3::new(0.0, 0.0, -1.0)) * SHRUG);
        let bone = Vec3::from(shoulder - collar.translation).normalize_or_zero();
        let shrug = Quat::from_scaled_axis(bone.cross(pull) * weight);
        if shrug.is_finite() {
            turn_in_model(pose, self.collar, Quat::from_affine3a(&collar), shrug);
        }
        if way.y > 0.0 {
            self.raise_blade(skeleton, pose, trunk, way.clamp_length_max(1.0).y * weight);
        }
        self.limb.solve(pose, target, None, weight);
    }

    /// `rise` is 1 for an arm that points straight up. Returns the turn that the arm is given.
    fn raise_blade(&self, skeleton: &Skeleton, pose: &mut Pose, trunk: Quat, rise: f32) -> Quat {
        let Some(blade) = self.blade else { return Quat::IDENTITY };
        let inward = trunk * self.outward.cross(Vec3::Y) * (self.length * rise * rise);
        for (joint, slide) in [self.collar, blade].into_iter().zip(SLIDES) {
            let local = pose.joint(joint);
            let into_parent = local.rotation * rotation_of(skeleton, pose, joint).conjugate();
            let translation = local.translation + into_parent * inward * slide;
            pose.set_joint(joint, local.with_translation(translation));
        }
        let turn = Quat::from_axis_angle(trunk * self.outward, BLADE_RISE * rise);
        turn_in_model(pose, blade, rotation_of(skeleton, pose, blade), turn);
        turn
    }

    /// Rolls the hand about the forearm and then bends the wrist, as far as each goes.
    pub(crate) fn face_palm(
        &self,
        skeleton: &Skeleton,
        pose: &mut Pose,
        target: Vec3,
        weight: f32,
    ) {
        let way = frame_of(skeleton, pose, self.wrist()).inverse().transform_point3(target);
        let Some(way) = way.try_normalize() else { return };
        let local = pose.joint(self.wrist());
        let forearm = (local.rotation.conjugate() * local.translation).normalize();
        let [from, to] = [self.palm, way].map(|it| it.reject_from_normalized(forearm));
        // A point along the forearm, or straight behind the hand, asks for no sure roll.
        let angle = libm::atan2f(from.cross(to).dot(forearm), from.dot(to));
        let sureness = (3.0 * to.length()).min(1.0);
        let most = (MOST_ROLL * (std::f32::consts::PI - angle.abs()) / 0.25).clamp(0.0, MOST_ROLL);
        let roll = Quat::from_axis_angle(forearm, angle.clamp(-most, most) * sureness * weight);
        let bend = (roll * self.palm).cross(way);
        let angle = (roll * self.palm).angle_between(way).min(MOST_BEND);
        let bend = Quat::from_scaled_axis(
            bend.reject_from_normalized(forearm).normalize_or_zero() * angle * weight,
        );
        turn_joint(pose, self.wrist(), bend * roll);
    }

    /// How the chest is turned from its rest.
    fn trunk(&self, skeleton: &Skeleton, pose: &Pose) -> Quat {
        rotation_of(skeleton, pose, self.chest) * self.from_chest
    }
}
