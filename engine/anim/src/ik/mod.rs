//! Inverse kinematics: corrections to a local [`Pose`](crate::Pose), after it is sampled.
//!
//! A solver is checked against a skeleton once and can be shared. It reads only the joints of its
//! own chain, so no [`ModelPose`](crate::ModelPose) is needed. It panics on a pose of a skeleton
//! that lacks those joints.
//!
//! Joints are given by index, by exact name, or as a [`Bone`](crate::humanoid::Bone) of a humanoid.

mod chain;
mod error;
mod fabrik;
mod feet;
mod key;
mod look;
mod two_bone;

use key::JointKey;

pub use error::IkError;
pub use fabrik::Fabrik;
pub use feet::{FootPlacer, FootSettings, Legs};
pub use look::Look;
pub use two_bone::TwoBone;
