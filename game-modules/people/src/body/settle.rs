//! Lowers a body that kneels, sits or lies until all that should bear it is on the floor.
//!
//! Retargeting keeps a pose's angles, so a thick trunk would leave the head and the limbs in the
//! air, and one low hand would hold up all the rest.

use super::probe::{Probe, Skin, Skinner};
use super::{Fitted, frame_of, joint_of};
use crate::stepping::turn;
use crate::{Posture, Side};
use bunraku::anim::{Pose, humanoid::Bone};
use bunraku::prelude::*;

const ROUNDS: usize = 3;
/// The most radians that a joint turns in one round.
const MOST_TURN: f32 = 0.4;

struct Settling<'a> {
    body: &'a Fitted,
    pose: &'a mut Pose,
    probe: Probe,
    skinner: Skinner,
}

/// Returns the height of the lowest point of the body's outline.
pub(super) fn settle(body: &Fitted, posture: &Posture, pose: &mut Pose) -> Result<f32> {
    use Bone::{
        Chest, Foot, Hand, Head, Hips, LowerArm, LowerLeg, Neck, Spine, Toes, UpperArm, UpperLeg,
    };
    let probe = Skin::of(&body.model, &body.humanoid).dense()?;
    let mut it = Settling { body, pose, skinner: Skinner::new(&probe), probe };
    let feet = Side::BOTH.map(|side| [Foot(side), Toes(side)]).concat();
    let knees = Side::BOTH.map(|side| [UpperLeg(side), LowerLeg(side)]).concat();
    for _ in 0..ROUNDS {
        match posture {
            Posture::Kneel => it.rest_on(&knees, &feet),
            Posture::Sit => it.rest_on(&[Hips], &feet),
            _ => it.rest_on(&[Hips, Spine], &[Chest]),
        }
    }
    for _ in (0..ROUNDS).filter(|_| posture.threshold().is_some()) {
        it.skin();
        it.lower(Neck, None, &[Head]);
        for side in Side::BOTH {
            it.lower(UpperArm(side), Some(LowerArm(side)), &[UpperArm(side), LowerArm(side)]);
            it.lower(UpperLeg(side), Some(LowerLeg(side)), &[UpperLeg(side), LowerLeg(side)]);
        }
        it.skin();
        for side in Side::BOTH {
            it.lower(LowerArm(side), None, &[Hand(side)]);
            it.lower(LowerLeg(side), None, &[Foot(side), Toes(side)]);
        }
    }
    let mut outline = Skinner::new(&body.outline);
    outline.skin(it.pose, &body.outline);
    Ok(lowest(outline.points.into_iter()).y)
}

/// Turns a body about the model's origin, and then moves it. Joint 0 carries all the others.
pub(crate) fn move_whole(pose: &mut Pose, rotation: Quat, shift: Vec3) {
    let root = pose.joint(0);
    let moved = root.with_translation(rotation * root.translation + shift);
    pose.set_joint(0, moved.with_rotation(rotation * root.rotation));
}

impl Settling<'_> {
    fn skin(&mut self) {
        self.skinner.skin(self.pose, &self.probe);
    }

    fn points(&self, bones: &[Bone]) -> Vec<Vec3> {
        let regions = self.probe.regions(&self.skinner.points);
        regions.filter(|(bone, _)| bones.contains(bone)).flat_map(|it| it.1).copied().collect()
    }

    /// Pitches the body until two regions are equally low, and sets it down on them.
    fn rest_on(&mut self, first: &[Bone], second: &[Bone]) {
        self.skin();
        let ends = [self.points(first), self.points(second)];
        let [a, b] = ends.each_ref().map(|points| lowest(points.iter().copied()));
        let between = middle(&ends[1]).z - middle(&ends[0]).z;
        let lever = between.abs().max((b.z - a.z).abs()).copysign(between);
        let pitch = turn(Vec3::X, ((b.y - a.y) / lever).clamp(-MOST_TURN, MOST_TURN));
        let bearing = ends.into_iter().flatten();
        move_whole(self.pose, pitch, Vec3::NEG_Y * lowest(bearing.map(|point| pitch * point)).y);
    }

    /// Swings a bone down, or up, to where `regions` first touch the floor. Given the `next` bone,
    /// only what lies around that one's joint counts.
    fn lower(&mut self, bone: Bone, next: Option<Bone>, regions: &[Bone]) {
        let Fitted { model, humanoid, .. } = self.body;
        let frame = |bone| frame_of(model.skeleton(), self.pose, joint_of(humanoid, bone));
        let place = |bone| Vec3::from(frame(bone).translation);
        let (pivot, points) = (place(bone), self.points(regions));
        let span = (next.map_or(middle(&points), place) - pivot).with_y(0.0);
        let (way, length) = (span.normalize_or_zero(), span.length());
        let levers = 0.5 * length..if next.is_some() { 1.35 } else { 3.0 } * length;
        let slopes = points.iter().map(|point| (point.y, (*point - pivot).dot(way)));
        let slopes = slopes.filter(|(_, lever)| levers.contains(lever)).map(|(y, lever)| y / lever);
        let Some(angle) = slopes.reduce(f32::min) else { return };

        let joint = joint_of(humanoid, bone);
        let axis = frame(bone).inverse().transform_vector3(Vec3::Y.cross(way));
        let local = self.pose.joint(joint);
        let swing = turn(axis.normalize(), angle.clamp(-MOST_TURN, MOST_TURN));
        self.pose.set_joint(joint, local.with_rotation(local.rotation * swing));
    }
}

fn lowest(points: impl Iterator<Item = Vec3>) -> Vec3 {
    points.min_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or_default()
}

fn middle(points: &[Vec3]) -> Vec3 {
    points.iter().sum::<Vec3>() / points.len().max(1) as f32
}
