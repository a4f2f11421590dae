//! Joint matrices in model space, and the walk down the hierarchy that makes them.

use crate::pose::JointBlock;
use crate::simd::{self, Kernel, Lanes, Vector, WIDTH};
use crate::{Pose, Skeleton};
use bytemuck::{Pod, Zeroable, cast_mut, cast_slice, cast_slice_mut};
use glam::{Affine3A, Vec4};

/// Each joint's transform relative to the model, as [`Skeleton::to_model`] writes it.
#[derive(Debug, PartialEq)]
pub struct ModelPose {
    blocks: Vec<MatrixBlock>,
    joint_count: usize,
}

impl Clone for ModelPose {
    fn clone(&self) -> Self {
        Self { blocks: self.blocks.clone(), ..*self }
    }

    /// Allocates nothing between poses of one skeleton.
    fn clone_from(&mut self, source: &Self) {
        self.blocks.clone_from(&source.blocks);
        self.joint_count = source.joint_count;
    }
}

impl ModelPose {
    /// The skeleton's rest pose.
    pub fn rest(skeleton: &Skeleton) -> Self {
        let mut model = Self {
            blocks: Vec::with_capacity(skeleton.joint_count().div_ceil(WIDTH)),
            joint_count: 0,
        };
        skeleton.to_model(skeleton.rest_pose(), &mut model);
        model
    }

    /// From a joint's space to the model's.
    ///
    /// # Panics
    /// If there is no such joint.
    #[inline]
    pub fn joint(&self, joint: usize) -> Affine3A {
        self.joints()[joint]
    }

    /// All joints, in the skeleton's order.
    #[inline]
    pub fn joints(&self) -> &[Affine3A] {
        &cast_slice(&self.blocks)[..self.joint_count]
    }

    /// Each link's parent must be a root or the child of an earlier link.
    pub(crate) fn chain(&mut self, pose: &Pose, links: &[Link]) {
        let locals = pose.split().0;
        self.joint_count = pose.joint_count();
        self.blocks.resize(locals.len(), MatrixBlock([Affine3A::IDENTITY; WIDTH]));
        simd::dispatch(Chain { locals, links, blocks: &mut self.blocks });
    }
}

/// A joint that is not a root, and its parent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub parent: usize,
    pub child: usize,
}

/// Aligned so that each matrix fills one cache line.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
struct MatrixBlock([Affine3A; WIDTH]);

/// Writes every joint's local matrix, then multiplies each by its parent's in place.
struct Chain<'a> {
    locals: &'a [JointBlock],
    links: &'a [Link],
    blocks: &'a mut [MatrixBlock],
}

impl Kernel for Chain<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        for (local, block) in self.locals.iter().zip(&mut *self.blocks) {
            let [x, y, z] = local.rotations::<L>().to_axes();
            let scale = Vector::<L>::load(&local.scale).0;
            block.set_column(0, x * scale[0]);
            block.set_column(1, y * scale[1]);
            block.set_column(2, z * scale[2]);
            block.set_column(3, Vector::<L>::load(&local.translation));
        }
        let joints: &mut [Affine3A] = cast_slice_mut(self.blocks);
        for link in self.links {
            joints[link.child] = L::multiply(&joints[link.parent], &joints[link.child]);
        }
    }
}

impl MatrixBlock {
    #[inline(always)]
    fn set_column<L: Lanes>(&mut self, column: usize, Vector([x, y, z]): Vector<L>) {
        let matrices: &mut [[Vec4; 4]; WIDTH] = cast_mut(self);
        let vectors = L::untranspose([x, y, z, z]);
        for lane in 0..WIDTH {
            matrices[lane][column] = vectors[lane];
        }
    }
}
