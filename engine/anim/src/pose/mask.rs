//! How much of a layer reaches each joint.

use crate::Skeleton;
use crate::simd::{Row, WIDTH};

/// A weight in `0..=1` for each joint of a skeleton, and one for all morph weights.
#[derive(Clone, Debug, PartialEq)]
pub struct JointMask {
    pub(super) rows: Vec<Row>,
    pub(super) morphs: f32,
    pub(super) joint_count: usize,
}

impl JointMask {
    /// Lets everything through.
    pub fn all(skeleton: &Skeleton) -> Self {
        Self::from_fn(skeleton, |_| Some(1.0)).with_morphs(1.0)
    }

    /// Asks `weight` about each joint. One with no answer takes its parent's weight, or 0 if it is
    /// a root. Morph weights are left out.
    pub fn from_fn(skeleton: &Skeleton, mut weight: impl FnMut(usize) -> Option<f32>) -> Self {
        let joint_count = skeleton.joint_count();
        let rows = vec![Row::default(); joint_count.div_ceil(WIDTH)];
        let mut mask = Self { rows, morphs: 0.0, joint_count };
        for joint in 0..joint_count {
            let inherited = skeleton.parent(joint).map_or(0.0, |parent| mask.weight(parent));
            mask.rows[joint / WIDTH].0[joint % WIDTH] = weight(joint).map_or(inherited, share);
        }
        mask
    }

    /// Replaces the weight of the morph weights.
    #[must_use]
    pub fn with_morphs(self, weight: f32) -> Self {
        Self { morphs: share(weight), ..self }
    }

    /// A joint's weight.
    ///
    /// # Panics
    /// If there is no such joint.
    pub fn weight(&self, joint: usize) -> f32 {
        assert!(joint < self.joint_count, "no joint {joint} in a mask of {}", self.joint_count);
        self.rows[joint / WIDTH].0[joint % WIDTH]
    }
}

/// Clamps to `0..=1`; NaN reads as 0.
pub(crate) fn share(weight: f32) -> f32 {
    if weight > 0.0 { weight.min(1.0) } else { 0.0 }
}
