//! Solvers and foot placement, judged on the joints that `to_model` gives.

mod feet;
mod ground;
mod solvers;

use bunraku_anim::{ModelPose, Pose, Skeleton};
use glam::Affine3A;

fn frame(skeleton: &Skeleton, pose: &Pose, joint: usize) -> Affine3A {
    let mut model = ModelPose::rest(skeleton);
    skeleton.to_model(pose, &mut model);
    model.joint(joint)
}

fn place(skeleton: &Skeleton, pose: &Pose, joint: usize) -> glam::Vec3 {
    frame(skeleton, pose, joint).translation.into()
}
