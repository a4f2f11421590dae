//! Why a solver does not fit a skeleton.

use crate::humanoid::Bone;

/// Joints that cannot make a solver.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum IkError {
    /// No joint has the name.
    #[error("there is no joint {name:?}; name one that exists, such as {nearest:?}")]
    UnknownName {
        /// The name that was given.
        name: String,
        /// The skeleton's most similar name.
        nearest: String,
    },
    /// Several joints have the name.
    #[error("several joints are named {name:?}; give the joint's index")]
    AmbiguousName {
        /// The name that was given.
        name: String,
    },
    /// The index is past the last joint.
    #[error("there is no joint {joint}; use an index below {count}")]
    UnknownIndex {
        /// The index that was given.
        joint: usize,
        /// The number of joints.
        count: usize,
    },
    /// The humanoid mapping leaves a slot empty.
    #[error("the rig has no {bone}; name its joints yourself, or map it with a table of your own")]
    MissingBone {
        /// The empty slot.
        bone: Bone,
    },
    /// A joint does not hang from the one before it.
    #[error(
        "{lower:?} does not hang from {upper:?}; list the joints of one limb, from the body out"
    )]
    NotAChain {
        /// The earlier joint's name.
        upper: String,
        /// The later joint's name.
        lower: String,
    },
    /// A bone has no length or no scale at rest.
    #[error("{joint:?} is collapsed in the rest pose; move the joints apart, with a scale above 0")]
    Collapsed {
        /// The joint's name.
        joint: String,
    },
    /// A list has the wrong length.
    #[error("{what} cannot have {count}; give {wanted}")]
    Count {
        /// What the list describes.
        what: &'static str,
        /// Its length.
        count: usize,
        /// What it should hold.
        wanted: &'static str,
    },
    /// Two legs share a joint, or hang from no common joint.
    #[error("the leg at {hip:?} is not a limb of its own on the same body; give each leg once")]
    StrayLeg {
        /// The name of its first joint.
        hip: String,
    },
}
