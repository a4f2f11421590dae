//! Measures how far a compressed clip moves the skin.
//!
//! A linearly skinned vertex is an average of points that its joints carry, each within that
//! joint's box. The error of such a point is convex in its place, so none is worse than a corner.
//! Dual quaternions take no such average, so [`Seams`] are measured apart.

use super::seams::Seams;
use crate::clip::track::Track;
use crate::simd::Quaternion;
use crate::{Aabb, Clip, Interpolation, ModelPose, Pose, Skeleton};
use glam::{Affine3A, Quat, Vec3};

/// The gap between two keys is measured in pieces, in which no joint turns by more radians than
/// this, with all its ancestors' turns added.
const TURN_PER_PIECE: f32 = 0.3;
/// The fewest pieces, without and with splines, and the most.
const PIECES: [usize; 3] = [2, 6, 64];
/// About how many times levers are measured at.
const LEVER_TIMES: usize = 64;

pub(super) struct Gauge<'a> {
    skeleton: &'a Skeleton,
    boxes: &'a [Aabb],
    /// The clip as it was authored, and its base.
    original: (&'a Clip, &'a Pose),
    times: Vec<f32>,
    pose: Pose,
    exact: ModelPose,
}

/// The farthest that the skin moves for one unit of change in each channel of a joint.
#[derive(Clone, Copy, Default)]
pub(super) struct Levers {
    pub translation: f32,
    /// For a radian, or for a scale that doubles.
    pub rotation: f32,
}

impl<'a> Gauge<'a> {
    pub(super) fn new(
        skeleton: &'a Skeleton,
        boxes: &'a [Aabb],
        original: (&'a Clip, &'a Pose),
        tracks: &[Track],
    ) -> Self {
        let (pose, exact) = (Pose::rest(skeleton), ModelPose::rest(skeleton));
        let mut gauge = Self { skeleton, boxes, original, times: Vec::new(), pose, exact };
        let has_splines = tracks.iter().any(|it| it.interpolation == Interpolation::CubicSpline);
        gauge.choose_times(&corner_times(original.0), PIECES[usize::from(has_splines)]);
        gauge
    }

    fn choose_times(&mut self, keys: &[f32], fewest_pieces: usize) {
        let (mut before, mut turns) = (self.pose.clone(), vec![0.0; self.boxes.len()]);
        for (index, &time) in keys.iter().enumerate() {
            before.clone_from(&self.pose);
            self.sample_original(time);
            if let Some(start) = index.checked_sub(1).map(|it| keys[it]) {
                for joint in 0..turns.len() {
                    let own = turn(before.joint(joint).rotation, self.pose.joint(joint).rotation);
                    turns[joint] = own + self.skeleton.parent(joint).map_or(0.0, |it| turns[it]);
                }
                let widest = turns.iter().copied().fold(0.0, f32::max);
                let pieces = (widest / TURN_PER_PIECE + 1.0) as usize;
                let pieces = pieces.clamp(fewest_pieces, PIECES[2]);
                let between = |piece| start + (time - start) * (piece as f32 / pieces as f32);
                self.times.extend((1..pieces).map(between));
            }
            self.times.push(time);
        }
        self.times.dedup();
    }

    fn sample_original(&mut self, time: f32) {
        let (clip, base) = self.original;
        clip.sample_over::<true>(base, time, &mut self.pose);
    }

    fn pose_original(&mut self, time: f32) {
        self.sample_original(time);
        self.skeleton.to_model(&self.pose, &mut self.exact);
    }

    fn pose_both(&mut self, time: f32, candidate: &Clip, rough: &mut ModelPose) {
        self.pose_original(time);
        candidate.sample(time, &mut self.pose);
        self.skeleton.to_model(&self.pose, rough);
    }

    /// They only steer the plan, so they need not be exact.
    pub(super) fn levers(&mut self) -> Vec<Levers> {
        let mut levers = vec![Levers::default(); self.boxes.len()];
        for index in (0..self.times.len()).step_by(self.times.len().div_ceil(LEVER_TIMES)) {
            self.pose_original(self.times[index]);
            let joints = self.exact.joints();
            for (joint, bounds) in self.boxes.iter().enumerate().rev() {
                let own = bounds.min.abs().max(bounds.max.abs()).length() * stretch(&joints[joint]);
                let reach = levers[joint].rotation.max(own);
                let mut above = 1.0;
                if let Some(parent) = self.skeleton.parent(joint) {
                    let bone = Vec3::from(joints[joint].translation - joints[parent].translation);
                    levers[parent].rotation = levers[parent].rotation.max(reach + bone.length());
                    above = stretch(&joints[parent]);
                }
                let translation = levers[joint].translation.max(above);
                levers[joint] = Levers { translation, rotation: reach };
            }
        }
        levers
    }

    /// Under linear skinning, in the model's units; infinite if a pose overflows.
    pub(super) fn worst_error(&mut self, candidate: &Clip) -> f32 {
        let (mut rough, mut worst) = (self.exact.clone(), 0.0_f32);
        for index in 0..self.times.len() {
            self.pose_both(self.times[index], candidate, &mut rough);
            let joints = self.exact.joints().iter().zip(rough.joints());
            for ((exact, rough), bounds) in joints.zip(self.boxes) {
                let square = squared_error(exact, rough, bounds);
                worst = worst.max(if square.is_nan() { f32::INFINITY } else { square });
            }
        }
        worst.sqrt()
    }

    /// Under dual quaternions, or `floor` if that is more. A higher floor takes less time.
    pub(super) fn worst_seam_error(
        &mut self,
        candidate: &Clip,
        seams: &[Seams],
        floor: f32,
    ) -> f32 {
        let mut gauges: Vec<_> = seams.iter().filter_map(Seams::gauge).collect();
        if gauges.is_empty() {
            return floor;
        }
        let (mut rough, mut worst) = (self.exact.clone(), floor);
        for index in 0..self.times.len() {
            self.pose_both(self.times[index], candidate, &mut rough);
            for gauge in &mut gauges {
                worst = gauge.worst_error([&self.exact, &rough], worst);
            }
        }
        worst
    }
}

/// Each key's time and the instant before each jump, in order.
fn corner_times(clip: &Clip) -> Vec<f32> {
    let mut times = clip.key_times();
    for timeline in &clip.keys.timelines {
        let keys = &clip.keys.times[timeline.times.clone()];
        let holds = timeline.interpolation == Interpolation::Step;
        let jumps = keys.windows(2).filter(|pair| holds || pair[0] == pair[1]);
        times.extend(jumps.map(|pair| pair[1].next_down()).filter(|time| *time > 0.0));
    }
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}

/// At the worst corner of a box. Plain vectors sum alike on every processor.
fn squared_error(exact: &Affine3A, rough: &Affine3A, bounds: &Aabb) -> f32 {
    let Affine3A { matrix3, translation } = *exact;
    let gaps = [
        matrix3.x_axis - rough.matrix3.x_axis,
        matrix3.y_axis - rough.matrix3.y_axis,
        matrix3.z_axis - rough.matrix3.z_axis,
        translation - rough.translation,
    ];
    let ([x, y, z, shift], Aabb { min, max }) = (gaps.map(Vec3::from), bounds);
    let mut worst = 0.0;
    for edge in [shift + x * min.x, shift + x * max.x] {
        for face in [edge + y * min.y, edge + y * max.y] {
            for corner in [face + z * min.z, face + z * max.z] {
                let square = corner.length_squared();
                worst = if square < worst { worst } else { square };
            }
        }
    }
    worst
}

/// The length of the longest axis.
pub(super) fn stretch(joint: &Affine3A) -> f32 {
    let axes = [joint.matrix3.x_axis, joint.matrix3.y_axis, joint.matrix3.z_axis];
    axes.map(|axis| Vec3::from(axis).length()).into_iter().fold(0.0, f32::max)
}

/// The radians between two rotations, or up to a tenth less for wide turns.
pub(super) fn turn(from: Quat, to: Quat) -> f32 {
    let chord = |to: Quat| {
        let gap = Quaternion((from - to).to_array());
        gap.dot(gap)
    };
    2.0 * chord(to).min(chord(-to)).sqrt()
}
