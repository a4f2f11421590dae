//! Joint matrices in model space, and the walk down the hierarchy that makes them.

use crate::pose::JointBlock;
use crate::simd::{self, Kernel, Lanes, Row, Vector, WIDTH};
use crate::{Pose, Skeleton};
use glam::{Affine3A, Mat3A, Vec3A};

/// Each joint's transform relative to the model, as [`Skeleton::to_model`] writes it.
#[derive(Debug, PartialEq)]
pub struct ModelPose {
    joints: Vec<Affine3A>,
}

impl Clone for ModelPose {
    fn clone(&self) -> Self {
        Self { joints: self.joints.clone() }
    }

    /// Allocates nothing between poses of one skeleton.
    fn clone_from(&mut self, source: &Self) {
        self.joints.clone_from(&source.joints);
    }
}

impl ModelPose {
    /// The skeleton's rest pose.
    pub fn rest(skeleton: &Skeleton) -> Self {
        let mut model = Self { joints: Vec::with_capacity(skeleton.joint_count()) };
        skeleton.to_model(skeleton.rest_pose(), &mut model);
        model
    }

    /// From a joint's space to the model's.
    ///
    /// # Panics
    /// If there is no such joint.
    #[inline]
    pub fn joint(&self, joint: usize) -> Affine3A {
        self.joints[joint]
    }

    /// All joints, in the skeleton's order.
    #[inline]
    pub fn joints(&self) -> &[Affine3A] {
        &self.joints
    }

    /// A parent index past the end marks a root.
    pub(crate) fn chain(&mut self, pose: &Pose, parents: &[usize]) {
        self.joints.resize(parents.len(), Affine3A::IDENTITY);
        simd::dispatch(Chain { blocks: pose.split().0, parents, joints: &mut self.joints });
    }
}

/// Makes local matrices a block at a time, then multiplies joint by joint: a parent is often in its
/// child's block.
struct Chain<'a> {
    blocks: &'a [JointBlock],
    parents: &'a [usize],
    joints: &'a mut [Affine3A],
}

impl Kernel for Chain<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { blocks, parents, joints } = self;
        for (index, (block, parents)) in blocks.iter().zip(parents.chunks(WIDTH)).enumerate() {
            let [x, y, z] = scaled_axes::<L>(block);
            for (lane, &parent) in (0..WIDTH).zip(parents) {
                let parent = joints.get(parent).unwrap_or(&Affine3A::IDENTITY);
                let axes = &parent.matrix3;
                joints[index * WIDTH + lane] = Affine3A {
                    matrix3: Mat3A::from_cols(
                        transform_lane(axes, &x, lane),
                        transform_lane(axes, &y, lane),
                        transform_lane(axes, &z, lane),
                    ),
                    translation: transform_lane(axes, &block.translation, lane)
                        + parent.translation,
                };
            }
        }
    }
}

#[inline(always)]
fn scaled_axes<L: Lanes>(block: &JointBlock) -> [[Row; 3]; 3] {
    let [x, y, z] = block.rotations::<L>().to_axes();
    let scale = Vector::<L>::load(&block.scale).0;
    [(x * scale[0]).to_rows(), (y * scale[1]).to_rows(), (z * scale[2]).to_rows()]
}

#[inline(always)]
fn transform_lane(axes: &Mat3A, [x, y, z]: &[Row; 3], lane: usize) -> Vec3A {
    axes.x_axis * x.0[lane] + axes.y_axis * y.0[lane] + axes.z_axis * z.0[lane]
}
