//! A leg that follows the keys of its foot.

use bunraku::math::{Mat3, Quat, Vec3, vec3};

use super::key_pose::LocalPose;
use super::step::planted;
use crate::curve::ease;
use crate::rig::{BALL, Frame, Joint, SHIN_LENGTH, Side, THIGH_LENGTH};
use crate::rotation::{corner, pitch, roll, yaw};
use crate::sculpt::smooth_min;
use crate::sheet::{Track, Tracks, sided};

/// The leg eases into this length, so that the knee never snaps straight.
const LONGEST: f32 = THIGH_LENGTH + SHIN_LENGTH - 0.0015;

pub(super) struct KeyedLeg {
    side: Side,
    step: Track,
    foot: Track,
    knee: Track,
}

impl KeyedLeg {
    pub(super) fn take(tracks: &mut Tracks, side: Side) -> Self {
        let [step, foot, knee] = ["step", "foot", "knee"].map(|it| tracks.take(&sided(it, side)));
        Self { side, step, foot, knee }
    }

    pub(super) fn pose(&self, pose: &mut LocalPose, hips: Frame, time: f32) {
        let (side, step) = (self.side, self.step.at(time));
        let [lift, heel, bank, _] = self.foot.at(time).to_array();
        let [x, turnout] = [step.x, step.z].map(|value| side.point(Vec3::X).x * value);
        let flat = vec3(x, 0.0, step.y) - yaw(turnout) * BALL;
        let ankle = planted(flat.x, flat.z, turnout, heel).ankle + Vec3::Y * lift;

        let hips = side.frame(hips);
        let hip = hips.moved(pose.joint(Joint::Thigh(Side::Left)).origin).origin;
        let up = (hip - ankle).normalize();
        let across = (yaw(turnout) * Vec3::X).lerp(hips.rotation * Vec3::X, 0.3);
        let hinge = across.reject_from_normalized(up).normalize();
        let straight = Quat::from_mat3(&Mat3::from_cols(hinge, up, hinge.cross(up)))
            * yaw(self.knee.at(time).x);
        let reach = smooth_min(hip.distance(ankle), LONGEST, 0.012);
        let foot = yaw(turnout) * roll(-bank) * pitch(heel);
        let toes = heel.clamp(0.0, 80.0) * ease(0.2, 0.0, lift);
        let chain = [
            (Joint::Thigh(side), straight * pitch(-corner(THIGH_LENGTH, reach, SHIN_LENGTH))),
            (Joint::Shin(side), straight * pitch(corner(SHIN_LENGTH, reach, THIGH_LENGTH))),
            (Joint::Foot(side), foot),
            (Joint::Toes(side), foot * pitch(-toes)),
        ];
        pose.turn_chain(side, hips.rotation, chain);
    }
}
