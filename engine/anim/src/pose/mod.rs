//! Local joint transforms and morph weights, stored as a structure of arrays.

mod inertia;
mod layering;
mod mask;

use crate::simd::{self, Kernel, Lanes, Quaternion, Real, Row, SlerpWeight, Vector, WIDTH};
use crate::{Channel, Skeleton, Transform};
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use glam::{Quat, Vec3};
use std::mem::offset_of;

pub(crate) use inertia::{Decay, Handover};
pub use mask::JointMask;
pub(crate) use mask::share;

/// The transforms of [`WIDTH`] consecutive joints. Lanes past the last joint hold the identity.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct JointBlock {
    pub translation: [Row; 3],
    pub rotation: [Row; 4],
    pub scale: [Row; 3],
}

const BLOCK_ROWS: usize = size_of::<JointBlock>() / size_of::<Row>();

impl JointBlock {
    #[inline(always)]
    pub(crate) fn rotations<L: Lanes>(&self) -> Quaternion<L> {
        let [x, y, z, w] = &self.rotation;
        Quaternion([L::load(x), L::load(y), L::load(z), L::load(w)])
    }

    #[inline(always)]
    fn set_rotations<L: Lanes>(&mut self, Quaternion([x, y, z, w]): Quaternion<L>) {
        self.rotation = [x.to_row(), y.to_row(), z.to_row(), w.to_row()];
    }

    #[inline]
    fn set(&mut self, lane: usize, transform: Transform) {
        set_lane(&mut self.translation, lane, &transform.translation.to_array());
        set_lane(&mut self.rotation, lane, &transform.rotation.to_array());
        set_lane(&mut self.scale, lane, &transform.scale.to_array());
    }
}

/// Writes one value into `lane` of each of the first rows.
#[inline]
pub(crate) fn set_lane(rows: &mut [Row], lane: usize, values: &[f32]) {
    for (row, value) in rows.iter_mut().zip(values) {
        row.0[lane] = *value;
    }
}

/// Each joint's transform relative to its parent, and each morph weight.
#[derive(Debug, PartialEq)]
pub struct Pose {
    /// The joint blocks, then the morph weights padded with zeros.
    rows: Vec<Row>,
    joint_count: usize,
    morph_weight_count: usize,
}

impl Clone for Pose {
    fn clone(&self) -> Self {
        Self { rows: self.rows.clone(), ..*self }
    }

    /// Allocates nothing between poses of one skeleton.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.rows.clear();
        self.rows.extend_from_slice(&source.rows);
        self.joint_count = source.joint_count;
        self.morph_weight_count = source.morph_weight_count;
    }
}

impl Pose {
    /// The skeleton's rest pose.
    pub fn rest(skeleton: &Skeleton) -> Self {
        Self::clone(skeleton.rest_pose())
    }

    pub(crate) fn new(joints: &[Transform], morph_weights: &[f32]) -> Self {
        let blocks = joints.len().div_ceil(WIDTH);
        let mut pose = Self {
            rows: vec![Row::default(); blocks * BLOCK_ROWS + morph_weights.len().div_ceil(WIDTH)],
            joint_count: joints.len(),
            morph_weight_count: morph_weights.len(),
        };
        for joint in 0..blocks * WIDTH {
            let transform = joints.get(joint).copied().unwrap_or_default();
            pose.split_mut().0[joint / WIDTH].set(joint % WIDTH, transform);
        }
        pose.morph_weights_mut().copy_from_slice(morph_weights);
        pose
    }

    /// The number of joints.
    #[inline]
    pub fn joint_count(&self) -> usize {
        self.joint_count
    }

    /// A joint's transform relative to its parent.
    ///
    /// # Panics
    /// If there is no such joint.
    #[inline(always)]
    pub fn joint(&self, joint: usize) -> Transform {
        assert!(joint < self.joint_count, "no joint {joint} in a pose of {}", self.joint_count);
        let block = &self.split().0[joint / WIDTH];
        let lane = |row: &Row| row.0[joint % WIDTH];
        let vector = |[x, y, z]: &[Row; 3]| Vec3::new(lane(x), lane(y), lane(z));
        let [x, y, z, w] = &block.rotation;
        Transform {
            translation: vector(&block.translation),
            rotation: Quat::from_xyzw(lane(x), lane(y), lane(z), lane(w)),
            scale: vector(&block.scale),
        }
    }

    /// Sets a joint's transform relative to its parent.
    ///
    /// # Panics
    /// If there is no such joint.
    #[inline]
    pub fn set_joint(&mut self, joint: usize, transform: Transform) {
        assert!(joint < self.joint_count, "no joint {joint} in a pose of {}", self.joint_count);
        self.split_mut().0[joint / WIDTH].set(joint % WIDTH, transform);
    }

    /// The weights of all morph targets of the model.
    #[inline]
    pub fn morph_weights(&self) -> &[f32] {
        &cast_slice(self.split().1)[..self.morph_weight_count]
    }

    /// The weights of all morph targets of the model.
    #[inline]
    pub fn morph_weights_mut(&mut self) -> &mut [f32] {
        let count = self.morph_weight_count;
        &mut cast_slice_mut(self.split_mut().1)[..count]
    }

    /// Moves every joint and morph weight towards `other`, as [`Transform::lerp`] does: a weight of
    /// 0 or less keeps this pose, and 1 or more copies `other`.
    ///
    /// # Panics
    /// If the poses differ in their number of joints or morph weights.
    pub fn blend(&mut self, other: &Pose, weight: f32) {
        self.assert_matches(other);
        if weight >= 1.0 {
            self.clone_from(other);
        } else if weight > 0.0 {
            simd::dispatch(Blend { pose: self, other, weight });
        }
    }

    fn assert_matches(&self, other: &Pose) {
        assert_eq!(
            (self.joint_count, self.morph_weight_count),
            (other.joint_count, other.morph_weight_count),
            "blended poses must belong to one skeleton"
        );
    }

    /// The row of a channel's first component, and its lane.
    pub(crate) fn locate(&self, channel: Channel) -> (usize, usize) {
        let in_block = |joint: usize, offset: usize| {
            (joint / WIDTH * BLOCK_ROWS + offset / size_of::<Row>(), joint % WIDTH)
        };
        match channel {
            Channel::Translation(joint) => in_block(joint, offset_of!(JointBlock, translation)),
            Channel::Rotation(joint) => in_block(joint, offset_of!(JointBlock, rotation)),
            Channel::Scale(joint) => in_block(joint, offset_of!(JointBlock, scale)),
            Channel::MorphWeight(index) => (self.joint_rows() + index / WIDTH, index % WIDTH),
        }
    }

    /// Every channel, in the order of joints and then of morph weights.
    pub(crate) fn channels(&self) -> impl Iterator<Item = Channel> {
        let of_joint = |it| [Channel::Translation(it), Channel::Rotation(it), Channel::Scale(it)];
        let weights = (0..self.morph_weight_count).map(Channel::MorphWeight);
        (0..self.joint_count).flat_map(of_joint).chain(weights)
    }

    pub(crate) fn rows(&self) -> &[Row] {
        &self.rows
    }

    #[inline(always)]
    pub(crate) fn rows_mut(&mut self) -> &mut [Row] {
        &mut self.rows
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.rows)
    }

    /// The joint blocks and the rows of morph weights.
    #[inline(always)]
    pub(crate) fn split(&self) -> (&[JointBlock], &[Row]) {
        let (joints, weights) = self.rows.split_at(self.joint_rows());
        (cast_slice(joints), weights)
    }

    #[inline(always)]
    fn split_mut(&mut self) -> (&mut [JointBlock], &mut [Row]) {
        let joint_rows = self.joint_rows();
        let (joints, weights) = self.rows.split_at_mut(joint_rows);
        (cast_slice_mut(joints), weights)
    }

    #[inline(always)]
    fn joint_rows(&self) -> usize {
        self.joint_count.div_ceil(WIDTH) * BLOCK_ROWS
    }
}

struct Blend<'a> {
    pose: &'a mut Pose,
    other: &'a Pose,
    weight: f32,
}

impl Kernel for Blend<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let (blocks, weights) = self.pose.split_mut();
        let (other_blocks, other_weights) = self.other.split();
        let t = L::splat(self.weight);
        let turn = SlerpWeight::new(t);
        for (block, other) in blocks.iter_mut().zip(other_blocks) {
            block.set_rotations(block.rotations::<L>().slerp(other.rotations(), turn));
            lerp_vectors(&mut block.translation, &other.translation, t);
            lerp_vectors(&mut block.scale, &other.scale, t);
        }
        for (row, other) in weights.iter_mut().zip(other_weights) {
            *row = Real::lerp(L::load(row), L::load(other), t).to_row();
        }
    }
}

#[inline(always)]
fn lerp_vectors<L: Lanes>(rows: &mut [Row; 3], other: &[Row; 3], t: L) {
    let from = Vector::<L>::load(rows);
    *rows = (from + (Vector::load(other) - from) * t).to_rows();
}
