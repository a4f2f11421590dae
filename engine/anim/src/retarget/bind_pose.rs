//! A better rest pose for a model that was saved in the middle of a clip.

use super::Rig;
use super::stance::stands;
use crate::{Pose, Skeleton, SkeletonBuilder, Skin, Transform};
use glam::{Affine3A, Vec3};
use std::borrow::Cow;

impl Rig<'_> {
    /// Rests in the pose that the skin was bound in, if that one stands on the ground and the
    /// skeleton's own does not. FBX files often keep whichever frame their author last looked at.
    ///
    /// # Panics
    /// If the skin names a joint that the skeleton lacks.
    #[must_use]
    pub fn with_bind_pose(self, skin: &Skin) -> Self {
        if stands(&self) {
            return self;
        }
        // A bind pose may be in its mesh's axes and units, where clips are in the model's.
        let to_model = |bound: Self| {
            Affine3A::from_quat(self.to_body.conjugate() * bound.to_body)
                * Affine3A::from_scale(Vec3::splat(self.leg_length() / bound.leg_length()))
        };
        let bound = |space| {
            let skeleton = bound_skeleton(&self.skeleton, skin, space)?;
            Self::measure(Cow::Owned(skeleton), self.humanoid.clone()).ok().filter(stands)
        };
        match bound(Affine3A::IDENTITY).map(to_model).and_then(bound) {
            Some(bound) => Self { shape: self.shape, ..bound },
            None => self,
        }
    }
}

/// The skeleton with the skin's joints in their bind pose, moved by `space`.
fn bound_skeleton(skeleton: &Skeleton, skin: &Skin, space: Affine3A) -> Option<Skeleton> {
    let mut bound = vec![None; skeleton.joint_count()];
    for slot in skin.slots().iter().filter(|slot| !slot.rigid) {
        bound[slot.joint].get_or_insert(space * slot.inverse_bind.inverse());
    }
    let mut builder = SkeletonBuilder::new();
    let mut frames: Vec<Affine3A> = Vec::with_capacity(bound.len());
    for (joint, bound) in bound.into_iter().enumerate() {
        let parent = skeleton.parent(joint);
        let frame = parent.map_or(Affine3A::IDENTITY, |parent| frames[parent]);
        let local = |bound| Transform::from_affine(frame.inverse() * bound);
        let rest = bound.map_or(skeleton.rest(joint), local);
        frames.push(frame * rest.to_affine());
        builder.joint(skeleton.name(joint), parent, rest);
    }
    builder.morph_weights(Pose::rest(skeleton).morph_weights());
    builder.build().ok()
}
