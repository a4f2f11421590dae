//! The ways to name a joint.

use super::IkError;
use crate::Skeleton;
use crate::humanoid::{Bone, Humanoid};

/// A joint's index, its exact name, or its [`Bone`] under a built-in scheme.
pub trait JointKey {
    /// The joint's index.
    ///
    /// # Errors
    /// Unless exactly one joint fits.
    fn index_in(&self, skeleton: &Skeleton) -> Result<usize, IkError>;
}

impl JointKey for usize {
    fn index_in(&self, skeleton: &Skeleton) -> Result<usize, IkError> {
        let (joint, count) = (*self, skeleton.joint_count());
        if joint < count { Ok(joint) } else { Err(IkError::UnknownIndex { joint, count }) }
    }
}

impl JointKey for &str {
    fn index_in(&self, skeleton: &Skeleton) -> Result<usize, IkError> {
        let names = (0..skeleton.joint_count()).map(|joint| skeleton.name(joint));
        let mut matches = names.clone().enumerate().filter(|(_, name)| name == self);
        let name = (*self).to_owned();
        match (matches.next(), matches.next()) {
            (Some((joint, _)), None) => Ok(joint),
            (Some(_), Some(_)) => Err(IkError::AmbiguousName { name }),
            (None, _) => {
                let nearest = names.min_by_key(|known| strsim::levenshtein(known, self));
                Err(IkError::UnknownName { name, nearest: nearest.unwrap_or_default().to_owned() })
            }
        }
    }
}

impl JointKey for Bone {
    fn index_in(&self, skeleton: &Skeleton) -> Result<usize, IkError> {
        Humanoid::detect(skeleton).joint(*self).ok_or(IkError::MissingBone { bone: *self })
    }
}
