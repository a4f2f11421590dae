//! Ways to name a joint.

use bunraku::anim::humanoid::{Bone, Humanoid};
use bunraku::prelude::*;

/// Names one of a model's joints: by its name, by its index, or as a [`Bone`] of any humanoid.
pub trait JointKey {
    /// The joint's index. A name that several joints share is an error.
    fn index_in(&self, model: &Model) -> Result<usize>;
}

impl JointKey for str {
    fn index_in(&self, model: &Model) -> Result<usize> {
        let skeleton = model.skeleton();
        let mut named = (0..skeleton.joint_count()).filter(|joint| skeleton.name(*joint) == self);
        let problem = match (named.next(), named.next()) {
            (Some(joint), None) => return Ok(joint),
            (Some(first), Some(second)) => {
                format!("has several joints named {self:?}; give an index, {first} or {second}")
            }
            (None, _) => format!("has no joint {self:?}; `bunraku inspect` lists its joints"),
        };
        Err(Error::other(format!("{} {problem}", model.name())))
    }
}

impl JointKey for usize {
    fn index_in(&self, model: &Model) -> Result<usize> {
        let (name, count) = (model.name(), model.skeleton().joint_count());
        let missing =
            || Error::other(format!("{name} has no joint {self}; give an index below {count}"));
        (*self < count).then_some(*self).ok_or_else(missing)
    }
}

impl JointKey for Bone {
    fn index_in(&self, model: &Model) -> Result<usize> {
        let name = model.name();
        let missing = || Error::other(format!("{name} has no known {self}; name the joint itself"));
        Humanoid::detect(model.skeleton()).joint(*self).ok_or_else(missing)
    }
}

impl<T: JointKey + ?Sized> JointKey for &T {
    fn index_in(&self, model: &Model) -> Result<usize> {
        (**self).index_in(model)
    }
}
