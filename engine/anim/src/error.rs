//! What can be wrong with a skeleton or a clip.

use std::fmt;

/// A fault found while building a skeleton or a clip.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AnimError {
    /// A joint's parent is not an earlier joint.
    #[error("joint {joint} ({name:?}) has parent {parent}; add each parent before its children")]
    ParentOrder {
        /// The joint's index.
        joint: usize,
        /// The joint's name.
        name: String,
        /// The parent that it was given.
        parent: usize,
    },
    /// A joint's rest transform is not usable.
    #[error(
        "joint {joint} ({name:?}) has a bad rest transform; \
         give it finite numbers and a rotation that is not zero"
    )]
    RestTransform {
        /// The joint's index.
        joint: usize,
        /// The joint's name.
        name: String,
    },
    /// A morph weight's rest value is NaN or infinite.
    #[error("the rest value of morph weight {index} is not finite; give it a number, such as 0")]
    RestMorphWeight {
        /// The weight's index.
        index: usize,
    },
    /// One of a clip's tracks is not usable.
    #[error("clip {clip:?}, {channel}{}: {fault}", in_brackets(joint_name.as_deref()))]
    Track {
        /// The clip's name.
        clip: String,
        /// What the track drives.
        channel: Channel,
        /// The name of the joint that it drives, if there is one.
        joint_name: Option<String>,
        /// What is wrong.
        fault: TrackFault,
    },
}

fn in_brackets(name: Option<&str>) -> String {
    name.map_or_else(String::new, |name| format!(" ({name:?})"))
}

/// What a track drives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Channel {
    /// The translation of the joint with this index.
    Translation(usize),
    /// The rotation of the joint with this index.
    Rotation(usize),
    /// The scale of the joint with this index.
    Scale(usize),
    /// The morph weight with this index.
    MorphWeight(usize),
}

impl Channel {
    /// The joint that is driven; `None` for a morph weight.
    pub fn joint(self) -> Option<usize> {
        match self {
            Self::Translation(joint) | Self::Rotation(joint) | Self::Scale(joint) => Some(joint),
            Self::MorphWeight(_) => None,
        }
    }
}

impl fmt::Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Translation(joint) => write!(f, "translation of joint {joint}"),
            Self::Rotation(joint) => write!(f, "rotation of joint {joint}"),
            Self::Scale(joint) => write!(f, "scale of joint {joint}"),
            Self::MorphWeight(index) => write!(f, "morph weight {index}"),
        }
    }
}

/// What is wrong with a track. Keys count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TrackFault {
    /// The skeleton lacks the joint or morph weight.
    #[error("the skeleton has only {count}; build the clip for the skeleton that it was made for")]
    UnknownTarget {
        /// How many joints, or morph weights, the skeleton has.
        count: usize,
    },
    /// An earlier track drives the same thing.
    #[error("it has two tracks; remove one")]
    Duplicate,
    /// There are no keys.
    #[error("the track has no keys; add one or remove the track")]
    Empty,
    /// The values do not match the times in number.
    #[error(
        "its times need {expected} values but it has {found}; \
         give each time one value, or three in a cubic spline"
    )]
    ValueCount {
        /// The number that the times and the interpolation call for.
        expected: usize,
        /// The number given.
        found: usize,
    },
    /// A time, value or tangent is NaN or infinite.
    #[error("key {key} holds a number that is not finite; repair or remove the key")]
    NotFinite {
        /// The key's index.
        key: usize,
    },
    /// A key is earlier than the one before it.
    #[error("key {key} is earlier than the key before it; sort the keys by time")]
    Unsorted {
        /// The key's index.
        key: usize,
    },
    /// A rotation cannot be normalised.
    #[error("key {key} is not a rotation; give it a unit quaternion")]
    NotARotation {
        /// The key's index.
        key: usize,
    },
}
