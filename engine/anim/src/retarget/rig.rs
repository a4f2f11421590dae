//! A humanoid's rest pose, measured in body space.
//!
//! Body space is model space turned so that the character stands along +Y and faces +Z. A joint's
//! *turn* is its rotation there since the rest pose, which does not depend on the joint's own axes.

use super::RetargetError;
use super::shape::Shape;
use crate::humanoid::{Bone, Humanoid, Side};
use crate::{ModelPose, Skeleton, Transform};
use glam::{Affine3A, Mat3, Quat, Vec3};
use std::borrow::Cow;
use std::iter::successors;

/// The cosine of the lean, 35 degrees, up to which a body stands along one of the model's axes.
const UPRIGHT: f32 = 0.82;
/// The cosine of the turn, 20 degrees, up to which it faces along one.
const SQUARE: f32 = 0.94;

/// A skeleton that is ready to give or take humanoid clips.
#[derive(Clone, Debug)]
pub struct Rig<'a> {
    pub(super) skeleton: Cow<'a, Skeleton>,
    pub(super) humanoid: Humanoid,
    pub(super) shape: Shape,
    pub(super) to_body: Quat,
    /// Each joint at rest, in body space.
    pub(super) rest: Vec<Affine3A>,
    pub(super) rest_rotations: Vec<Quat>,
}

impl<'a> Rig<'a> {
    /// Maps the skeleton by a built-in scheme.
    ///
    /// # Errors
    /// As [`Rig::new`].
    pub fn detect(skeleton: &'a Skeleton) -> Result<Self, RetargetError> {
        Self::new(skeleton, Humanoid::detect(skeleton))
    }

    /// Takes a mapping of your choice.
    ///
    /// # Errors
    /// If a required bone is missing, or collapsed in the rest pose.
    ///
    /// # Panics
    /// If the mapping is of a skeleton with another number of joints.
    pub fn new(skeleton: &'a Skeleton, humanoid: Humanoid) -> Result<Self, RetargetError> {
        assert_eq!(humanoid.joint_count(), skeleton.joint_count(), "mapped another skeleton");
        Self::measure(Cow::Borrowed(skeleton), humanoid)
    }

    pub(super) fn measure(
        skeleton: Cow<'a, Skeleton>,
        humanoid: Humanoid,
    ) -> Result<Self, RetargetError> {
        let scheme = humanoid.scheme().ok_or(RetargetError::NoScheme)?.to_owned();
        if !humanoid.is_complete() {
            let missing = humanoid.missing().filter(|bone| bone.is_required()).collect();
            return Err(RetargetError::Incomplete { scheme, missing });
        }
        let rest = ModelPose::rest(&skeleton).joints().to_vec();
        let mut rig = Self {
            skeleton,
            humanoid,
            shape: Shape::default(),
            to_body: Quat::IDENTITY,
            rest,
            rest_rotations: Vec::new(),
        };
        rig.check()?;
        rig.to_body = rig.find_body_space().ok_or(RetargetError::Collapsed { bone: Bone::Hips })?;
        for joint in &mut rig.rest {
            *joint = Affine3A::from_quat(rig.to_body) * *joint;
            rig.rest_rotations.push(Transform::from_affine(*joint).rotation);
        }
        Ok(rig)
    }

    /// The mapping in use.
    pub fn humanoid(&self) -> &Humanoid {
        &self.humanoid
    }

    /// From hip to knee to ankle, in the model's units: the mean of the two legs.
    pub fn leg_length(&self) -> f32 {
        let leg = |side| {
            let [hip, knee, ankle] = self.leg(side).map(|joint| self.place(joint));
            hip.distance(knee) + knee.distance(ankle)
        };
        (leg(Side::Left) + leg(Side::Right)) / 2.0
    }

    fn check(&self) -> Result<(), RetargetError> {
        for (bone, joint) in self.humanoid.mapped().filter(|(bone, _)| bone.is_required()) {
            let rest = self.rest[joint];
            if !rest.is_finite() || !rest.inverse().is_finite() {
                return Err(RetargetError::Collapsed { bone });
            }
            let is_limb = |parent: &Bone| parent.is_required() && parent.side().is_some();
            if let Some(parent) = bone.parent().filter(is_limb)
                && (self.at(bone) - self.at(parent)).try_normalize().is_none()
            {
                return Err(RetargetError::Collapsed { bone: parent });
            }
        }
        Ok(())
    }

    fn find_body_space(&self) -> Option<Quat> {
        let across =
            |bone: fn(Side) -> Bone| self.at(bone(Side::Left)) - self.at(bone(Side::Right));
        let up = snap((self.at(Bone::Head) - self.between(Bone::Foot)).try_normalize()?, UPRIGHT);
        let level = |vector: Vec3| vector.reject_from_normalized(up).try_normalize();
        let left = level(snap(level(across(Bone::UpperLeg) + across(Bone::UpperArm))?, SQUARE))?;
        Some(Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up))).normalize().conjugate())
    }

    /// The joint of a required bone.
    pub(super) fn joint(&self, bone: Bone) -> usize {
        self.humanoid.joint(bone).expect("a rig has every required bone")
    }

    /// Hip, knee and ankle.
    pub(super) fn leg(&self, side: Side) -> [usize; 3] {
        [Bone::UpperLeg(side), Bone::LowerLeg(side), Bone::Foot(side)].map(|it| self.joint(it))
    }

    pub(super) fn place(&self, joint: usize) -> Vec3 {
        self.rest[joint].translation.into()
    }

    /// Where a required bone rests.
    pub(super) fn at(&self, bone: Bone) -> Vec3 {
        self.place(self.joint(bone))
    }

    /// Where any bone rests.
    pub(super) fn find(&self, bone: Bone) -> Option<Vec3> {
        self.humanoid.joint(bone).map(|joint| self.place(joint))
    }

    /// Half-way between a required bone's left and right.
    pub(super) fn between(&self, bone: fn(Side) -> Bone) -> Vec3 {
        self.at(bone(Side::Left)).midpoint(self.at(bone(Side::Right)))
    }

    /// The joints below `top` and above `end`, from `top` down.
    pub(super) fn joints_between(&self, top: usize, end: usize) -> Vec<usize> {
        let parent = |joint: &usize| self.skeleton.parent(*joint);
        let mut joints: Vec<_> =
            successors(parent(&end), parent).take_while(|it| *it > top).collect();
        joints.reverse();
        joints
    }

    /// A posed joint's place in body space.
    pub(super) fn posed_place(&self, pose: &ModelPose, joint: usize) -> Vec3 {
        self.to_body * Vec3::from(pose.joint(joint).translation)
    }

    pub(super) fn posed_turn(&self, pose: &ModelPose, joint: usize) -> Quat {
        let rotation = self.to_body * Transform::from_affine(pose.joint(joint)).rotation;
        rotation * self.rest_rotations[joint].conjugate()
    }

    /// The local rotation that gives a joint `turn`, where its parent has `parent_turn`.
    pub(super) fn local_rotation(&self, joint: usize, parent_turn: Quat, turn: Quat) -> Quat {
        let parent = self.skeleton.parent(joint);
        let frame = parent.map_or(self.to_body, |parent| self.rest_rotations[parent]);
        let mut bend = frame.conjugate() * parent_turn.conjugate() * turn * frame;
        if parent.is_some_and(|parent| self.rest[parent].matrix3.determinant() < 0.0) {
            // `frame` leaves out a mirror along X.
            bend = Quat::from_xyzw(bend.x, -bend.y, -bend.z, bend.w);
        }
        (bend * self.skeleton.rest(joint).rotation).normalize()
    }

    /// The local translation that puts a joint at `offset` from its parent, or from the origin.
    pub(super) fn local_translation(&self, joint: usize, parent_turn: Quat, offset: Vec3) -> Vec3 {
        let offset = parent_turn.conjugate() * offset;
        match self.skeleton.parent(joint) {
            Some(parent) => self.rest[parent].matrix3.inverse() * offset,
            None => self.to_body.conjugate() * offset,
        }
    }
}

/// The model's axis that is within `cosine` of a direction, or else the direction.
fn snap(direction: Vec3, cosine: f32) -> Vec3 {
    let axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    axes.into_iter().find(|axis| axis.dot(direction) > cosine).unwrap_or(direction)
}
