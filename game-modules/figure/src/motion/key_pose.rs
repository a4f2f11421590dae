//! A pose as an animator sets it, and the joint transforms that follow from it.

use std::sync::LazyLock;

use bunraku::math::{Mat3, Quat, Vec3, vec3};

use crate::rig::{DIGITS, Frame, Joint, SHIN_LENGTH, Side, THIGH_LENGTH};
use crate::rotation::{corner, euler, pitch, roll, yaw};

/// Angles are in degrees. Those of the trunk are Euler angles in model space, so that the head
/// stays level whatever the hips do. Limbs are given left then right, both as if on the left.
pub(crate) struct KeyPose {
    /// From the hips' place in the bind pose.
    pub(crate) shift: Vec3,
    pub(crate) hips: Vec3,
    pub(crate) chest: Vec3,
    pub(crate) head: Vec3,
    pub(crate) arms: [Arm; 2],
    pub(crate) legs: [Leg; 2],
}

/// An arm, relative to the chest. With all zero it hangs straight, palm inward.
#[derive(Clone, Copy)]
pub(crate) struct Arm {
    /// The shoulder upward.
    pub(crate) shrug: f32,
    /// Forward. The shoulder follows a little.
    pub(crate) swing: f32,
    /// Away from the body.
    pub(crate) spread: f32,
    /// Inward about the upper arm.
    pub(crate) twist: f32,
    pub(crate) elbow: f32,
    /// The hand toward its thumb.
    pub(crate) wrist: f32,
    /// From 0, a flat hand, to 1, a fist.
    pub(crate) grip: f32,
}

/// A leg, set by its foot in model space. The knee points where the foot does.
#[derive(Clone, Copy)]
pub(crate) struct Leg {
    pub(crate) ankle: Vec3,
    /// The toes outward.
    pub(crate) turnout: f32,
    /// The heel upward.
    pub(crate) pitch: f32,
    /// The toes upward, relative to the foot.
    pub(crate) toes: f32,
}

/// Every joint relative to its parent.
pub(crate) struct LocalPose(Vec<Frame>);

impl LocalPose {
    pub(super) fn rest() -> Self {
        static REST: LazyLock<Vec<Frame>> =
            LazyLock::new(|| Joint::all().into_iter().map(Joint::rest).collect());
        Self(REST.clone())
    }

    pub(super) fn meeting(key: &KeyPose) -> Self {
        let mut pose = Self::rest();
        let hips = Frame::at(Joint::Hips.bind().origin + key.shift).turned(euler(key.hips));
        pose.place_hips(hips);
        pose.bend_back(key);
        for side in Side::BOTH {
            pose.swing_arm(side, &key.arms[side as usize]);
            pose.close_hand(side, key.arms[side as usize].grip, 0.0);
            pose.place_leg(side, side.frame(hips), &key.legs[side as usize]);
        }
        pose
    }

    pub(super) fn joint(&self, joint: Joint) -> Frame {
        self.0[joint.index()]
    }

    pub(crate) fn into_frames(self) -> Vec<Frame> {
        self.0
    }

    pub(super) fn place_hips(&mut self, hips: Frame) {
        self.0[Joint::Hips.index()] = hips;
    }

    fn turn(&mut self, joint: Joint, rotation: Quat) {
        self.0[joint.index()].rotation = rotation;
    }

    /// Sets a chain from rotations in model space, given as if on the left.
    pub(super) fn turn_chain(&mut self, side: Side, mut parent: Quat, chain: [(Joint, Quat); 4]) {
        for (joint, rotation) in chain {
            self.turn(joint, side.rotation(parent.conjugate() * rotation));
            parent = rotation;
        }
    }

    fn bend_back(&mut self, key: &KeyPose) {
        let chain = [
            (Joint::Spine, euler(key.hips.midpoint(key.chest))),
            (Joint::Chest, euler(key.chest)),
            (Joint::Neck, euler(key.chest.midpoint(key.head))),
            (Joint::Head, euler(key.head)),
        ];
        self.turn_chain(Side::Left, euler(key.hips), chain);
    }

    fn swing_arm(&mut self, side: Side, arm: &Arm) {
        let shoulder = yaw(-0.14 * arm.swing) * roll(arm.shrug);
        let upper = pitch(-arm.swing) * roll(arm.spread) * yaw(-arm.twist);
        let fore = upper * pitch(-arm.elbow);
        let chain = [
            (Joint::Shoulder(side), shoulder),
            (Joint::UpperArm(side), upper),
            (Joint::Forearm(side), fore),
            (Joint::Hand(side), fore * pitch(-arm.wrist)),
        ];
        self.turn_chain(side, Quat::IDENTITY, chain);
    }

    /// At a `pointing` of 1 the index finger stays straight.
    pub(super) fn close_hand(&mut self, side: Side, grip: f32, pointing: f32) {
        for (i, digit) in DIGITS.iter().enumerate() {
            let segments = if i == 0 {
                let base = vec3(-27.0, -26.0, 0.0).lerp(vec3(-41.0, -44.0, 0.0), grip);
                let bend = |degrees: f32| euler(vec3(0.9, 0.0, -0.35) * degrees * grip);
                [euler(base), bend(26.0), bend(42.0)]
            } else {
                // A relaxed hand curls more toward the little finger.
                let curl = grip + (i as f32 - 2.0) * 0.22 * grip * (1.0 - grip);
                let curl = if i == 1 { curl * (1.0 - pointing) } else { curl };
                let fan = pitch(digit.angles.x * 0.1 * (1.0 - 2.0 * grip));
                [fan * roll(-78.0 * curl), roll(-98.0 * curl), roll(-60.0 * curl)]
            };
            for (segment, rotation) in segments.into_iter().enumerate() {
                self.turn(Joint::Finger(side, i, segment), side.rotation(rotation));
            }
        }
    }

    /// Two-bone inverse kinematics. An ankle out of reach leaves the leg straight toward it.
    fn place_leg(&mut self, side: Side, hips: Frame, leg: &Leg) {
        let hip = hips.moved(Joint::Thigh(Side::Left).rest().origin).origin;
        let up = (hip - leg.ankle).normalize();
        let hinge = (yaw(leg.turnout * 0.7) * Vec3::X).reject_from_normalized(up).normalize();
        let straight = Quat::from_mat3(&Mat3::from_cols(hinge, up, hinge.cross(up)));
        let reach = hip.distance(leg.ankle);
        let foot = yaw(leg.turnout) * pitch(leg.pitch);
        let chain = [
            (Joint::Thigh(side), straight * pitch(-corner(THIGH_LENGTH, reach, SHIN_LENGTH))),
            (Joint::Shin(side), straight * pitch(corner(SHIN_LENGTH, reach, THIGH_LENGTH))),
            (Joint::Foot(side), foot),
            (Joint::Toes(side), foot * pitch(-leg.toes)),
        ];
        self.turn_chain(side, hips.rotation, chain);
    }
}
