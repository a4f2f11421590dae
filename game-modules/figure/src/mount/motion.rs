//! Poses the mount from the channels of its sheet.

use bunraku::math::{Quat, Vec3, vec3};

use super::rig::{Bone, LEGS, TAIL, TOE};
use super::wing::FEATHERS;
use crate::bake::Motion;
use crate::rig::{Frame, Side};
use crate::rotation::{bearing, corner, euler, pitch, roll, yaw};
use crate::sculpt::smooth_min;
use crate::sheet::{self, Tracks, sided};

/// The share of a cycle by which each joint of the tail trails the one before.
const TAIL_LAG: f32 = 0.09;
/// How far back each bone of a folded wing is swept, in degrees.
const FOLDED: [f32; 3] = [62.0, -28.0, 88.0];

pub(super) fn all() -> impl Iterator<Item = Motion> {
    sheet::read(&[include_str!("../../sheets/mount.toml")]).into_iter().map(motion)
}

fn motion(mut tracks: Tracks) -> Motion {
    let [body, croup, neck, head, tail, wing, wingtip] =
        ["body", "croup", "neck", "head", "tail", "wing", "wingtip"].map(|it| tracks.take(it));
    let legs = [["fore_step", "fore_foot"], ["hind_step", "hind_foot"]]
        .map(|stems| Side::BOTH.map(|side| stems.map(|stem| tracks.take(&sided(stem, side)))));
    tracks.into_motion(move |phase| {
        let [rise, advance, tilt, _] = body.at(phase).to_array();
        let mut pose = Posing::new(vec3(0.0, rise, advance), tilt);
        let neck = neck.at(phase).truncate();
        pose.turn(Bone::Neck(0), euler(neck * 0.6));
        pose.turn(Bone::Neck(1), euler(neck * 0.4));
        pose.turn(Bone::Head, euler(head.at(phase).truncate()));
        pose.turn(Bone::Croup, pitch(croup.at(phase).x));
        for i in 0..TAIL.len() {
            let [lift, swish, curl, _] = tail.at(phase - TAIL_LAG * i as f32).to_array();
            let raised = if i == 0 { lift } else { curl };
            pose.turn(Bone::Tail(i), yaw(0.6 * swish) * pitch(raised) * roll(-swish));
        }
        for side in Side::BOTH {
            pose.spread(side, wing.at(phase).truncate(), wingtip.at(phase).x);
            for (pair, tracks) in legs.iter().enumerate() {
                let [step, foot] = tracks[side as usize].each_ref().map(|track| track.at(phase));
                pose.place_leg(side, pair, vec3(0.0, foot.x, step.y), foot.y, foot.z);
            }
        }
        pose.0
    })
}

/// Every joint relative to its parent.
struct Posing(Vec<Frame>);

impl Posing {
    fn new(shift: Vec3, tilt: f32) -> Self {
        let mut frames: Vec<_> = Bone::all().iter().map(|bone| bone.rest()).collect();
        frames[Bone::Body.index()] = Bone::Body.rest().moved(shift).turned(pitch(tilt));
        Self(frames)
    }

    fn turn(&mut self, bone: Bone, rotation: Quat) {
        self.0[bone.index()].rotation = rotation;
    }

    fn in_model(&self, bone: Bone) -> Frame {
        let local = self.0[bone.index()];
        bone.parent().map_or(local, |parent| self.in_model(parent).then(local))
    }

    /// `flex` bends the outer bones upward.
    fn spread(&mut self, side: Side, wing: Vec3, flex: f32) {
        let [raise, fold, tilt] = wing.to_array();
        let plane = |bone: usize| pitch(tilt) * roll(raise + flex * bone as f32);
        let bones = [0, 1, 2].map(|bone| plane(bone) * yaw(fold * FOLDED[bone]));
        let mut parent = Quat::IDENTITY;
        for (i, bone) in bones.into_iter().enumerate() {
            self.turn(Bone::Wing(side, i), side.rotation(parent.conjugate() * bone));
            parent = bone;
        }
        for (i, quill) in FEATHERS.iter().enumerate() {
            let feather = plane(quill.bone) * yaw(fold * (quill.headings[1] - quill.headings[0]));
            self.turn(
                Bone::Feather(side, i),
                side.rotation(bones[quill.bone].conjugate() * feather),
            );
        }
    }

    /// The knee or the hock is keyed by `fold`, which leaves two bones to solve, in the side view.
    fn place_leg(&mut self, side: Side, pair: usize, toe: Vec3, heel: f32, fold: f32) {
        let bone = |i| Bone::Leg(side, pair, i);
        let [top, upper, lower, fetlock] = LEGS[pair].map(|place| place.with_x(0.0));
        let way = if pair == 0 { 1.0 } else { -1.0 };
        let (first, second) = (upper - top, lower - upper + pitch(way * fold) * (fetlock - lower));
        let girdle = self.in_model(if pair == 0 { Bone::Body } else { Bone::Croup });
        let root = girdle.moved(bone(0).rest().origin).origin;
        let span = girdle.rotation.conjugate() * (toe - pitch(heel) * TOE - root).with_x(0.0);

        let [a, b] = [first.length(), second.length()];
        let reach = smooth_min(span.length(), a + b - 0.001, 0.01);
        let from = |rest: Vec3| pitch(bearing(rest.cross(span).x, rest.dot(span)));
        let first = from(first) * pitch(way * corner(a, reach, b));
        let second = from(second) * pitch(-way * corner(b, reach, a));
        let cannon = girdle.rotation * second * pitch(way * fold);
        self.turn(bone(0), first);
        self.turn(bone(1), first.conjugate() * second);
        self.turn(bone(2), pitch(way * fold));
        self.turn(bone(3), cannon.conjugate() * pitch(heel));
    }
}
