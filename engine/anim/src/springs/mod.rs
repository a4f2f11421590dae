//! Spring bones: capes, hair and scabbards that trail behind a pose.
//!
//! ```
//! use bunraku_anim::springs::{Spring, Springs};
//! use bunraku_anim::{Pose, SkeletonBuilder, Transform, ground::Flat};
//! use glam::{Affine3A, Vec3};
//!
//! let mut rig = SkeletonBuilder::new();
//! let cape = rig.joint("cape", None, Transform::from_xyz(0.0, 1.5, 0.0));
//! let rig = rig.build()?;
//! let mut springs = Springs::builder(&rig).bone(cape, -Vec3::Y, Spring::CAPE).build()?;
//!
//! let mut pose = Pose::rest(&rig);
//! for step in 0..120 {
//!     let running = Affine3A::from_translation(Vec3::Z * step as f32 / 15.0);
//!     springs.step(&pose, running, &Flat(0.0))?;
//! }
//! springs.apply(1.0, &mut pose);
//! assert!((pose.joint(cape).rotation * -Vec3::Y).z < -0.2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod spring;
mod step;

pub use builder::{SpringError, SpringsBuilder};
pub use spring::Spring;

use crate::{Pose, Skeleton, Transform};
use glam::{Affine3A, Quat, Vec3, Vec3A};

/// The sprung joints of one character.
#[derive(Clone, Debug)]
pub struct Springs {
    joint_count: usize,
    /// The sprung joints, the guards' joints and their ancestors, each after its parent.
    nodes: Vec<Node>,
    guards: Vec<Guard>,
    wind: Vec3A,
    /// Where the model was in the last step. Places count from here.
    origin: Option<Vec3A>,
}

#[derive(Clone, Debug)]
struct Node {
    joint: usize,
    /// An index of nodes.
    parent: Option<usize>,
    frame: Affine3A,
    swing: Option<Swing>,
}

/// A bone whose tip has a mass.
#[derive(Clone, Debug)]
struct Swing {
    spring: Spring,
    /// In the joint's space.
    tip: Vec3A,
    /// The direction in the joint's space, and the share of its weight, that holds the tip at rest.
    support: (Vec3A, f32),
    place: Vec3A,
    velocity: Vec3A,
    /// Where the pose wanted the tip.
    goal: Vec3A,
    /// Its turn from the pose, in its parent's space, before and after the last step.
    bends: [Quat; 2],
    /// The joint's rotation before and after it was last bent.
    applied: Option<[Quat; 2]>,
}

/// A capsule between two nodes.
#[derive(Clone, Copy, Debug)]
struct Guard {
    nodes: [usize; 2],
    radius: f32,
}

impl Springs {
    /// Starts with no sprung joint.
    pub fn builder(skeleton: &Skeleton) -> SpringsBuilder<'_> {
        SpringsBuilder::new(skeleton)
    }

    /// Sets the air's velocity in the world. One that is not finite is ignored.
    pub fn set_wind(&mut self, wind: Vec3) {
        if wind.length().is_finite() {
            self.wind = wind.into();
        }
    }

    /// Makes the next step start at rest in its pose, as a move of over 2 m does.
    pub fn reset(&mut self) {
        self.origin = None;
    }

    /// Bends the sprung joints of a pose. `fraction` goes from 0 before the last step to 1 after it.
    /// Joints that still hold the last call's result are not bent twice, and a pose of another
    /// skeleton, which [`Self::step`] refuses, stays as it is.
    pub fn apply(&mut self, fraction: f32, pose: &mut Pose) {
        if pose.joint_count() != self.joint_count {
            return;
        }
        let fraction = if fraction.is_nan() { 1.0 } else { fraction.clamp(-1.0, 1.0) };
        for node in &mut self.nodes {
            let Some(swing) = &mut node.swing else { continue };
            let unbent = swing.unbent(pose.joint(node.joint));
            let bent = swing.bends[0].lerp(swing.bends[1], fraction) * unbent.rotation;
            pose.set_joint(node.joint, unbent.with_rotation(bent.normalize()));
            swing.applied = Some([unbent.rotation, pose.joint(node.joint).rotation]);
        }
    }
}

impl Swing {
    fn unbent(&self, local: Transform) -> Transform {
        let own = self.applied.filter(|[_, bent]| *bent == local.rotation);
        own.map_or(local, |[unbent, _]| local.with_rotation(unbent))
    }
}
