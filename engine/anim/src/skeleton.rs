//! The joints of a model: names, parents and the rest pose.

use crate::model_pose::Link;
use crate::transform::unit_rotation;
use crate::{AnimError, ModelPose, Pose, Transform};
use glam::Quat;
use std::sync::Arc;

/// Collects joints and morph weights for a [`Skeleton`].
#[derive(Clone, Debug, Default)]
pub struct SkeletonBuilder {
    names: Vec<String>,
    parents: Vec<Option<usize>>,
    rest: Vec<Transform>,
    morph_weights: Vec<f32>,
}

impl SkeletonBuilder {
    /// Starts with no joints.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a joint and returns its index. A parent comes before its children; there may be several
    /// roots.
    pub fn joint(
        &mut self,
        name: impl Into<String>,
        parent: Option<usize>,
        rest: Transform,
    ) -> usize {
        self.names.push(name.into());
        self.parents.push(parent);
        self.rest.push(rest);
        self.names.len() - 1
    }

    /// Adds morph weights with these rest values, and returns the index of the first.
    pub fn morph_weights(&mut self, rest: &[f32]) -> usize {
        self.morph_weights.extend_from_slice(rest);
        self.morph_weights.len() - rest.len()
    }

    /// Checks the joints and normalises their rotations.
    ///
    /// # Errors
    /// If a parent does not come before its child, or a rest value is not usable.
    pub fn build(mut self) -> Result<Skeleton, AnimError> {
        for (joint, rest) in self.rest.iter_mut().enumerate() {
            let name = || self.names[joint].clone();
            if let Some(parent) = self.parents[joint].filter(|parent| *parent >= joint) {
                return Err(AnimError::ParentOrder { joint, name: name(), parent });
            }
            rest.rotation = unit_rotation(rest.rotation.to_array())
                .filter(|_| rest.translation.is_finite() && rest.scale.is_finite())
                .map(Quat::from_array)
                .ok_or_else(|| AnimError::RestTransform { joint, name: name() })?;
        }
        if let Some(index) = self.morph_weights.iter().position(|weight| !weight.is_finite()) {
            return Err(AnimError::RestMorphWeight { index });
        }
        Ok(Skeleton {
            names: self.names,
            links: links_by_depth(&self.parents),
            parents: self.parents,
            rest: Arc::new(Pose::new(&self.rest, &self.morph_weights)),
        })
    }
}

/// Neighbours in this order seldom depend on each other, so the processor can overlap them.
fn links_by_depth(parents: &[Option<usize>]) -> Vec<Link> {
    let mut depths = vec![0_usize; parents.len()];
    let mut links = Vec::with_capacity(parents.len());
    for (child, parent) in parents.iter().enumerate() {
        if let Some(parent) = *parent {
            depths[child] = depths[parent] + 1;
            links.push(Link { parent, child });
        }
    }
    links.sort_by_key(|link| depths[link.child]);
    links
}

/// A tree of joints, or several, in which each parent comes before its children.
///
/// Methods that take a joint's index panic if there is no such joint.
#[derive(Clone, Debug)]
pub struct Skeleton {
    names: Vec<String>,
    parents: Vec<Option<usize>>,
    links: Vec<Link>,
    /// Compressed clips share it.
    rest: Arc<Pose>,
}

impl Skeleton {
    /// The number of joints.
    pub fn joint_count(&self) -> usize {
        self.parents.len()
    }

    /// The number of morph weights in each pose.
    pub fn morph_weight_count(&self) -> usize {
        self.rest.morph_weights().len()
    }

    /// A joint's name, which need not be unique.
    pub fn name(&self, joint: usize) -> &str {
        &self.names[joint]
    }

    /// A joint's parent; `None` for a root.
    pub fn parent(&self, joint: usize) -> Option<usize> {
        self.parents[joint]
    }

    /// A joint's transform at rest, relative to its parent.
    pub fn rest(&self, joint: usize) -> Transform {
        self.rest.joint(joint)
    }

    /// The first joint with exactly this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|candidate| candidate == name)
    }

    /// Chains each joint of `pose` to its ancestors. Shear from non-uniform scale is kept.
    ///
    /// # Panics
    /// If `pose` has another number of joints.
    pub fn to_model(&self, pose: &Pose, model: &mut ModelPose) {
        assert_eq!(pose.joint_count(), self.joint_count(), "the pose is of another skeleton");
        model.chain(pose, &self.links);
    }

    pub(crate) fn rest_pose(&self) -> &Arc<Pose> {
        &self.rest
    }
}
