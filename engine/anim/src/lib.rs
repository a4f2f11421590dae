//! Skeletons, clips, poses and skinning for the Bunraku engine.
//!
//! Shared data ([`Skeleton`], [`Clip`], [`Skin`], [`SkinBounds`]) is checked once, when it is built.
//! Each character owns its buffers ([`Pose`], [`ModelPose`], [`Palette`]), and plain functions fill
//! them without allocating. The crate has no GPU code and starts no threads.
//!
//! ```
//! use bunraku_anim::{ClipBuilder, Interpolation, ModelPose, Pose, SkeletonBuilder, Transform};
//! use glam::{Quat, Vec3};
//!
//! let mut arm = SkeletonBuilder::new();
//! let shoulder = arm.joint("shoulder", None, Transform::IDENTITY);
//! let hand = arm.joint("hand", Some(shoulder), Transform::from_xyz(1.0, 0.0, 0.0));
//! let arm = arm.build()?;
//!
//! let keys = vec![Quat::IDENTITY, Quat::from_rotation_z(2.0)];
//! let raise = ClipBuilder::new("raise")
//!     .rotation(shoulder, Interpolation::Linear, vec![0.0, 1.0], keys)
//!     .build(&arm)?;
//!
//! let (mut pose, mut model) = (Pose::rest(&arm), ModelPose::rest(&arm));
//! raise.sample(0.25, &mut pose);
//! arm.to_model(&pose, &mut model);
//!
//! let expected = Vec3::new(0.5_f32.cos(), 0.5_f32.sin(), 0.0);
//! assert!(model.joint(hand).transform_point3(Vec3::ZERO).distance(expected) < 1e-4);
//! # Ok::<(), bunraku_anim::AnimError>(())
//! ```

// Lets unit tests share the integration tests' random rigs.
#[cfg(test)]
extern crate self as bunraku_anim;

mod aabb;
mod clip;
pub mod controller;
pub mod director;
mod error;
pub mod graph;
pub mod ground;
pub mod humanoid;
pub mod ik;
mod model_pose;
pub mod obstacles;
mod pose;
pub mod ragdoll;
pub mod retarget;
mod simd;
mod skeleton;
mod skinning;
pub mod springs;
mod transform;
#[doc(hidden)]
pub mod whole_file;

pub use aabb::Aabb;
pub use clip::{Clip, ClipBuilder, ClipCompressor, Compression, Interpolation};
pub use error::{AnimError, Channel, TrackFault};
pub use model_pose::ModelPose;
pub use pose::{JointMask, Pose};
pub use skeleton::{Skeleton, SkeletonBuilder};
pub use skinning::{
    BindMesh, Binding, Influence, Influences, MorphDelta, MorphTarget, Palette, Skin, SkinBounds,
    SkinSlot, SkinningMethod, deform,
};
pub use transform::Transform;

// For the engine's other crates alone.
#[doc(hidden)]
pub use simd::instruction_set;
