//! Poses the figure from the channels of a sheet.

use bunraku::math::{Vec3, Vec4};

use super::key_pose::LocalPose;
use super::keyed_arm::KeyedArm;
use super::keyed_leg::KeyedLeg;
use crate::bake::Motion;
use crate::rig::{Frame, Joint, Side};
use crate::rotation::{euler, yaw};
use crate::sheet::Tracks;

pub(super) fn motion(mut tracks: Tracks) -> Motion {
    let [pelvis, hips, chest, head, haft] =
        ["pelvis", "hips", "chest", "head", "haft"].map(|channel| tracks.take(channel));
    let [left_arm, right_arm] = Side::BOTH.map(|side| KeyedArm::take(&mut tracks, side));
    let legs = Side::BOTH.map(|side| KeyedLeg::take(&mut tracks, side));
    tracks.into_motion(move |time| {
        let mut pose = LocalPose::rest();
        let angles = [hips.at(time), chest.at(time), head.at(time)];
        let [hips, chest] = bend_trunk(&mut pose, pelvis.at(time).truncate(), angles);
        for leg in &legs {
            leg.pose(&mut pose, hips, time);
        }
        let handle = right_arm.pose(&mut pose, chest, time, None);
        let along = haft.at(time).x;
        let second_grip = (along != 0.0).then(|| handle.moved(Vec3::Y * along));
        left_arm.pose(&mut pose, chest, time, second_grip);
        pose.into_frames()
    })
}

/// Returns the hips and the chest in model space.
fn bend_trunk(pose: &mut LocalPose, pelvis: Vec3, [hips, chest, head]: [Vec4; 3]) -> [Frame; 2] {
    let turn = |angles: Vec4| euler(angles.truncate()) * yaw(angles.w);
    let chain = [
        (Joint::Spine, turn(hips.midpoint(chest))),
        (Joint::Chest, turn(chest)),
        (Joint::Neck, turn(chest.midpoint(head))),
        (Joint::Head, turn(head)),
    ];
    let hips = Frame::at(pelvis).turned(turn(hips));
    pose.place_hips(hips);
    pose.turn_chain(Side::Left, hips.rotation, chain);
    [hips, hips.then(pose.joint(Joint::Spine)).then(pose.joint(Joint::Chest))]
}
