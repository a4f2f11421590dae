//! Reads a source clip, frame by frame, in terms that belong to no rig.

use super::rig::Rig;
use super::stance::{Stance, aim_of};
use super::turn::arc;
use crate::humanoid::{Bone, Side};
use crate::{Clip, ModelPose, Pose};
use glam::{Quat, Vec3};

/// A source clip at one instant.
pub(super) struct Frame {
    /// The motion of each driven target joint, in the order of `Retargeter::driven`.
    pub motions: Vec<Quat>,
    /// How far the root has moved from its rest.
    pub travel: Vec3,
    pub legs: [Leg; 2],
    /// How far the target rises to keep its trunk out of the ground; 0 until that is known.
    pub clearance: f32,
}

impl Frame {
    /// Half-way between the tops of the source's legs.
    pub(super) fn centre(&self) -> Vec3 {
        self.legs[0].hip.midpoint(self.legs[1].hip)
    }
}

/// Places are in the source's body space and units.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub hip: Vec3,
    pub ankle: Vec3,
    /// The distance from hip to ankle, as a share of the straight leg's.
    pub extension: f32,
    pub foot: Quat,
    pub toes: Quat,
}

/// Samples a clip on its own rig.
pub(super) struct Reader<'a> {
    rig: &'a Rig<'a>,
    stance: &'a Stance,
    /// The joints whose motions a driver may ask for.
    joints: Vec<usize>,
    pose: Pose,
    model: ModelPose,
    motions: Vec<Quat>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(rig: &'a Rig<'a>, stance: &'a Stance) -> Self {
        let mut joints = rig.joints_between(rig.joint(Bone::Hips), rig.joint(Bone::Head));
        joints.retain(|joint| rig.humanoid.bone(*joint).is_none());
        joints.extend(rig.humanoid.mapped().map(|(_, joint)| joint));
        let (pose, model) = (Pose::rest(&rig.skeleton), ModelPose::rest(&rig.skeleton));
        let motions = vec![Quat::IDENTITY; rig.skeleton.joint_count()];
        Self { rig, stance, joints, pose, model, motions }
    }

    /// `drive` gets the motions of the source's joints, and gives the target's.
    pub(super) fn frame(
        &mut self,
        clip: &Clip,
        time: f32,
        drive: impl Fn(&[Quat]) -> Vec<Quat>,
    ) -> Frame {
        clip.sample(time, &mut self.pose);
        self.rig.skeleton.to_model(&self.pose, &mut self.model);
        for &joint in &self.joints {
            self.motions[joint] = self.motion(joint);
        }
        let root = self.rig.humanoid.joint(Bone::Root);
        Frame {
            motions: drive(&self.motions),
            travel: root.map_or(Vec3::ZERO, |root| self.place(root) - self.rig.place(root)),
            legs: Side::BOTH.map(|side| self.leg(side)),
            clearance: 0.0,
        }
    }

    fn place(&self, joint: usize) -> Vec3 {
        self.rig.posed_place(&self.model, joint)
    }

    fn motion(&self, joint: usize) -> Quat {
        let motion = self.rig.posed_turn(&self.model, joint) * self.stance.turns[joint].conjugate();
        let aim = self.rig.humanoid.bone(joint).and_then(aim_of).filter(|it| it.0.is_required());
        // Slides, and joints of the rig's own, can put a limb's next joint off the bone's line.
        let correction = aim.map_or(Quat::IDENTITY, |(child, direction)| {
            arc(motion * direction, self.place(self.rig.joint(child)) - self.place(joint))
        });
        (correction * motion).normalize()
    }

    fn leg(&self, side: Side) -> Leg {
        let joints = self.rig.leg(side);
        let [hip, knee, ankle] = joints.map(|joint| self.place(joint));
        let straight = (hip.distance(knee) + knee.distance(ankle)).max(f32::MIN_POSITIVE);
        let toes = self.rig.humanoid.joint(Bone::Toes(side)).unwrap_or(joints[2]);
        let (foot, toes) = (self.motions[joints[2]], self.motions[toes]);
        Leg { hip, ankle, extension: hip.distance(ankle) / straight, foot, toes }
    }
}
