//! The root joint's path over the ground, tabulated so that a step needs no pose.
//!
//! The same table gives the motion that is handed over and the motion that is taken out of the pose,
//! so together they are the authored clip, however coarse the table.

use super::{Binder, BoundClip, BoundLayer};
use crate::graph::phase::{self, CYCLE, Phase};
use crate::graph::root_motion::{short_way, turned};
use crate::graph::{RootMode, RootMotion};
use crate::simd::Quaternion;
use crate::{ModelPose, Pose, Skeleton};
use glam::{Affine3A, Mat3, Quat, Vec3};

const ROWS_A_SECOND: f32 = 120.0;
const MOST_INTERVALS: usize = 1 << 15;

/// The root's place and its turn since the first frame, at even times.
#[derive(Debug)]
pub(in crate::graph) struct RootTrack(Vec<RootMotion>);

impl RootTrack {
    fn new(clip: &BoundClip, skeleton: &Skeleton, joint: usize) -> Self {
        let intervals = ((clip.seconds * ROWS_A_SECOND + 0.5) as usize).clamp(1, MOST_INTERVALS);
        let (mut rows, mut first, mut turn) = (Vec::new(), None, 0.0);
        clip.survey(skeleton, intervals, |model| {
            let root = model.joint(joint);
            if let Some(yaw) = yaw_between(*first.get_or_insert(root), root) {
                turn += short_way(yaw - turn);
            }
            rows.push(RootMotion::new(root.translation.into(), turn));
        });
        Self(rows)
    }

    /// The move from the first frame to a place in `0..=CYCLE`.
    pub(in crate::graph) fn at(&self, place: Phase, mode: RootMode) -> RootMotion {
        let intervals = self.0.len() as i64 - 1;
        let row = (place * intervals / CYCLE).min(intervals - 1);
        let share = phase::to_cycles(place * intervals - row * CYCLE);
        let here = self.0[row as usize].lerp(self.0[row as usize + 1], share);
        let turn = if mode == RootMode::TravelAndTurn { here.turn() } else { 0.0 };
        RootMotion::new(here.travel() - turned(self.0[0].travel(), turn), turn)
    }

    /// The move between two places, which may be any number of cycles apart in either direction.
    pub(in crate::graph) fn between(&self, [from, to]: [Phase; 2], mode: RootMode) -> RootMotion {
        let mut motion = self.at(phase::wrap(from), mode).inverse();
        let laps = to.div_euclid(CYCLE) - from.div_euclid(CYCLE);
        if laps != 0 {
            motion = motion.then(self.at(CYCLE, mode).repeated(laps));
        }
        motion.then(self.at(phase::wrap(to), mode))
    }
}

/// The twist about +Y from one frame to another; `None` where a somersault leaves it undefined.
fn yaw_between(from: Affine3A, to: Affine3A) -> Option<f32> {
    let axes = |frame: Affine3A| {
        let Mat3 { x_axis, y_axis, z_axis } = frame.matrix3.into();
        Mat3::from_cols(
            x_axis.normalize_or_zero(),
            y_axis.normalize_or_zero(),
            z_axis.normalize_or_zero(),
        )
    };
    let Mat3 { x_axis, z_axis, .. } = axes(to) * axes(from).transpose();
    let (sin, cos) = (z_axis.x - x_axis.z, x_axis.x + z_axis.z);
    (sin * sin + cos * cos > 0.25).then(|| libm::atan2f(sin, cos))
}

/// The joint that carries root motion, and its parent's frame at rest.
#[derive(Debug)]
pub(in crate::graph) struct RootJoint {
    pub joint: usize,
    to_model: Mat3,
    to_parent: Mat3,
    origin: Vec3,
    /// The axis, in the parent's frame, of a turn about the model's +Y.
    up: Vec3,
}

impl RootJoint {
    /// `None` if the parent is collapsed.
    fn new(skeleton: &Skeleton, joint: usize) -> Option<Self> {
        let rest = ModelPose::rest(skeleton);
        let parent = skeleton.parent(joint).map_or(Affine3A::IDENTITY, |parent| rest.joint(parent));
        let to_model = Mat3::from(parent.matrix3);
        let determinant = Some(to_model.determinant()).filter(|it| it.is_normal())?;
        let to_parent = to_model.inverse();
        let up = to_parent.y_axis.try_normalize()? * determinant.signum();
        Some(Self { joint, to_model, to_parent, origin: parent.translation.into(), up })
    }

    /// Undoes `motion` in a pose.
    pub(in crate::graph) fn hold_in_place(&self, pose: &mut Pose, motion: RootMotion) {
        let mut root = pose.joint(self.joint);
        let place = self.to_model * root.translation + self.origin;
        root.translation = self.to_parent * (motion.inverse().move_point(place) - self.origin);
        if motion.turn() != 0.0 {
            let (sin, cos) = libm::sincosf(-motion.turn() / 2.0);
            let back = Quaternion((self.up * sin).extend(cos).into());
            root.rotation = Quat::from_array((back * Quaternion(root.rotation.into())).0);
        }
        pose.set_joint(self.joint, root);
    }
}

impl Binder<'_> {
    /// Finds the root, and tabulates it in each clip that a state takes root motion from.
    pub(super) fn root(&mut self, layers: &[BoundLayer]) -> Option<RootJoint> {
        let states = layers.iter().flat_map(|layer| &layer.states);
        let states = states.filter(|state| state.root_motion != RootMode::Off);
        let mut clips: Vec<_> = states.flat_map(|it| &it.points).map(|point| point.clip).collect();
        clips.sort_unstable();
        clips.dedup();
        let named = self.graph.root.as_ref().map(|name| self.joint("root", name));
        if clips.is_empty() {
            return None;
        }
        let joint = self.moving_root(named, &self.moved_joints(&clips))?;
        for clip in clips {
            self.clips[clip].track = Some(RootTrack::new(&self.clips[clip], self.skeleton, joint));
        }
        let root = RootJoint::new(self.skeleton, joint);
        if root.is_none() {
            self.faults.error("root", "its parent has a scale of 0", "name another joint");
        }
        root
    }

    /// `named` is the result of looking up the graph's `root`, if it has one.
    fn moving_root(&mut self, named: Option<Option<usize>>, moved: &[bool]) -> Option<usize> {
        let joint = match named {
            Some(named) => named,
            None => self.largest_branch(moved),
        };
        if joint.map_or(named.is_none(), |joint| !moved[joint]) {
            let problem = "no clip with root motion moves it over the ground";
            self.faults.warn(
                "root",
                problem,
                "name the joint that travels, or remove `root_motion`",
            );
        }
        if let Some(parent) = self.skeleton.parent(joint?).filter(|parent| moved[*parent]) {
            let problem = format!("its parent {:?} moves too", self.skeleton.name(parent));
            self.faults.error("root", problem, "name the highest joint that moves");
        }
        joint
    }

    /// Which joints travel or turn over the ground in any of these clips.
    fn moved_joints(&self, clips: &[usize]) -> Vec<bool> {
        let (mut moved, least) = (vec![false; self.skeleton.joint_count()], self.size() * 1e-3);
        for clip in clips {
            let mut first = None;
            self.clips[*clip].survey(self.skeleton, 31, |model| {
                let first = first.get_or_insert_with(|| model.clone());
                for (joint, moved) in moved.iter_mut().enumerate() {
                    let (from, to) = (first.joint(joint), model.joint(joint));
                    *moved |= Vec3::from(to.translation - from.translation).with_y(0.0).length()
                        > least
                        || yaw_between(from, to).is_some_and(|yaw| yaw.abs() > 1e-3);
                }
            });
        }
        moved
    }

    /// Of the `candidates`, the joint with the most descendants.
    fn largest_branch(&self, candidates: &[bool]) -> Option<usize> {
        let mut sizes = vec![1; candidates.len()];
        for joint in (0..sizes.len()).rev() {
            if let Some(parent) = self.skeleton.parent(joint) {
                sizes[parent] += sizes[joint];
            }
        }
        (0..sizes.len()).rev().filter(|joint| candidates[*joint]).max_by_key(|joint| sizes[*joint])
    }
}
