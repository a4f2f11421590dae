//! What the rest of the crate may know of a rig's measurements.

use super::{Rig, stance::Stance};
use crate::Skeleton;
use glam::{Affine3A, Quat};

impl Rig<'_> {
    /// The skeleton, each joint at rest in body space, and the turn that takes it to the T-pose.
    pub(crate) fn at_rest(&self) -> (&Skeleton, &[Affine3A], Vec<Quat>) {
        (&self.skeleton, &self.rest, Stance::of(self).turns)
    }
}
