//! Why a clip cannot move to another rig.

use crate::AnimError;
use crate::humanoid::Bone;

/// A rig or a clip that cannot be retargeted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RetargetError {
    /// No built-in scheme knows the rig's names.
    #[error("its joints follow no known humanoid scheme; map them with a table of your own")]
    NoScheme,
    /// The rig lacks bones that every humanoid has.
    #[error(
        "as a {scheme:?} rig it has no {}; add them, or map it with a table of your own",
        missing.iter().map(Bone::to_string).collect::<Vec<_>>().join(", ")
    )]
    Incomplete {
        /// The scheme that it was mapped by.
        scheme: String,
        /// The required slots that are empty.
        missing: Vec<Bone>,
    },
    /// The rest pose gives a bone no direction or no scale.
    #[error(
        "its {bone} is collapsed in the rest pose; move the joints apart, with a scale above 0"
    )]
    Collapsed {
        /// The first such bone.
        bone: Bone,
    },
    /// The clip would need too many keys.
    #[error(
        "clip {clip:?} lasts {seconds} s, past the limit of {} s; split it",
        super::MAX_SECONDS
    )]
    TooLong {
        /// The clip's name.
        clip: String,
        /// Its duration.
        seconds: f32,
    },
    /// The clip's numbers overflow on the way.
    #[error(transparent)]
    Clip(#[from] AnimError),
}
