//! The target, posed in body space.

use super::footing::Goal;
use super::rig::Rig;
use super::turn::{arc, ramp};
use crate::humanoid::{Bone, Side};
use glam::{Quat, Vec3};

/// How straight a leg may be pulled when the source's is bent. A knee snaps as it nears 1.
const EASY_REACH: f32 = 0.99;
/// In leg lengths: the most that the hips sink for a foot.
const DEEPEST_SINK: f32 = 0.15;

pub(super) struct Puppet<'a> {
    rig: &'a Rig<'a>,
    /// The turns of the driven joints.
    given: Vec<Option<Quat>>,
    turns: Vec<Quat>,
    places: Vec<Vec3>,
}

impl<'a> Puppet<'a> {
    pub(super) fn new(rig: &'a Rig<'a>) -> Self {
        let count = rig.skeleton.joint_count();
        let (turns, places) = (vec![Quat::IDENTITY; count], vec![Vec3::ZERO; count]);
        Self { rig, given: vec![None; count], turns, places }
    }

    /// Takes effect at the next [`Self::place`].
    pub(super) fn turn(&mut self, joint: usize, turn: Quat) {
        self.given[joint] = Some(turn);
    }

    /// Moves the root by `travel`, and the hips so that `centre` is half-way between the legs.
    pub(super) fn place(&mut self, travel: Vec3, centre: Vec3) {
        let (root, hips) = (self.rig.humanoid.joint(Bone::Root), self.rig.joint(Bone::Hips));
        for joint in 0..self.turns.len() {
            let offset = self.rig.place(joint) - self.parent_rest(joint);
            self.places[joint] = self.parent_place(joint) + self.parent_turn(joint) * offset;
            self.turns[joint] = self.given[joint].unwrap_or(self.parent_turn(joint));
            if Some(joint) == root {
                self.places[joint] += travel;
            }
        }
        // Of the joints from the hips on, only those below them are ever read.
        let shift = centre - self.hip(Side::Left).midpoint(self.hip(Side::Right));
        self.places[hips..].iter_mut().for_each(|place| *place += shift);
    }

    pub(super) fn hip(&self, side: Side) -> Vec3 {
        self.places[self.rig.joint(Bone::UpperLeg(side))]
    }

    /// The height of the lowest point that these joints carry; infinite if the rig has no shape.
    pub(super) fn lowest(&self, joints: &[usize]) -> f32 {
        let underside = |&joint: &usize| {
            Some(self.places[joint].y + self.rig.underside(joint, self.turns[joint])?)
        };
        joints.iter().filter_map(underside).fold(f32::INFINITY, f32::min)
    }

    /// How much further a bone's skin reaches below its joint than it does in the stance.
    pub(super) fn dip(&self, bone: Bone, stance: &[Quat]) -> Option<f32> {
        let joint = self.rig.humanoid.joint(bone)?;
        Some(
            self.rig.underside(joint, stance[joint])?
                - self.rig.underside(joint, self.turns[joint])?,
        )
    }

    /// How far the hips must sink for a leg to reach its goal, no straighter than `extension`.
    pub(super) fn sink_for(&self, side: Side, goal: Goal, extension: f32) -> f32 {
        let [hip, knee, ankle] = self.rig.leg(side).map(|joint| self.places[joint]);
        let length = hip.distance(knee) + knee.distance(ankle);
        let (reach, to_hip) = (length * extension.max(EASY_REACH), hip - goal.ankle);
        let height = (reach * reach - to_hip.with_y(0.0).length_squared()).max(0.0).sqrt();
        let bears_weight = goal.grounded * ramp(to_hip.normalize_or_zero().y, 0.4, 0.7);
        (to_hip.y - height).max(0.0).min(DEEPEST_SINK * length) * bears_weight
    }

    /// Bends a leg so that its ankle is at `goal`, or as near as it gets, with the knee kept on its
    /// side. `forward` is the side for a straight leg. Takes effect at the next [`Self::place`].
    pub(super) fn reach(&mut self, side: Side, goal: Vec3, forward: Vec3) {
        let joints = self.rig.leg(side);
        let [hip, knee, ankle] = joints.map(|joint| self.places[joint]);
        let Some(line) = (goal - hip).try_normalize() else { return };
        let swing = arc(ankle - hip, line);
        let (thigh, shin) = (swing * (knee - hip), swing * (ankle - knee));
        let (upper, lower) = (thigh.length(), shin.length());
        let distance = hip.distance(goal).max((upper - lower).abs()).min(upper + lower);
        let along = (distance + (upper * upper - lower * lower) / distance) / 2.0;
        let out = (upper * upper - along * along).max(0.0).sqrt();
        let bulge = thigh.reject_from_normalized(line);
        let forward = (swing * forward).reject_from_normalized(line).normalize_or_zero();
        let outward = (bulge + forward * (out - bulge.length()).max(0.0)).normalize_or(forward);
        let new_thigh = line * along + outward * out;
        self.turn(joints[0], arc(thigh, new_thigh) * swing * self.turns[joints[0]]);
        self.turn(
            joints[1],
            arc(shin, line * distance - new_thigh) * swing * self.turns[joints[1]],
        );
    }

    pub(super) fn local_rotation(&self, joint: usize) -> Quat {
        self.rig.local_rotation(joint, self.parent_turn(joint), self.turns[joint])
    }

    pub(super) fn local_translation(&self, joint: usize) -> Vec3 {
        let offset = self.places[joint] - self.parent_place(joint);
        self.rig.local_translation(joint, self.parent_turn(joint), offset)
    }

    fn parent_turn(&self, joint: usize) -> Quat {
        self.rig.skeleton.parent(joint).map_or(Quat::IDENTITY, |parent| self.turns[parent])
    }

    fn parent_place(&self, joint: usize) -> Vec3 {
        self.rig.skeleton.parent(joint).map_or(Vec3::ZERO, |parent| self.places[parent])
    }

    fn parent_rest(&self, joint: usize) -> Vec3 {
        self.rig.skeleton.parent(joint).map_or(Vec3::ZERO, |parent| self.rig.place(parent))
    }
}
