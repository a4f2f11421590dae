//! Capsules on a model's joints.

use crate::{Capsule, place};
use bunraku::anim::{humanoid::Bone, ragdoll::RagdollRig};
use bunraku::{ecs::World, prelude::*};
use bunraku_characters::JointKey;

#[derive(Clone, Copy, Debug)]
pub(crate) struct HitBox {
    pub joint: usize,
    pub bone: Option<Bone>,
    own: Capsule,
    /// In the world, unless the entity's model lacks the joint.
    pub placed: Option<Capsule>,
}

/// Capsules in [`Layers::HIT_BOXES`](crate::Layers::HIT_BOXES) that follow the joints of the
/// entity's model.
///
/// They are posed in each game step, seen or not, from its graph, clip or ragdoll. IK and springs
/// change only the picture, and do not move them.
#[derive(Clone, Debug, Default)]
pub struct HitBoxes(pub(crate) Vec<HitBox>);

impl HitBoxes {
    /// Up to 16, fitted to a humanoid's skin. That takes milliseconds, so clone the result for
    /// further characters, or convert a [`RagdollRig`] that is at hand.
    pub fn humanoid(model: &Model) -> Result<Self> {
        let rig = model.ragdoll_rig();
        Ok(Self::from(&rig.map_err(|error| Error::other(format!("{}: {error}", model.name())))?))
    }

    /// Adds one, with its ends in a joint's space and its radius in the model's units.
    pub fn with(mut self, model: &Model, joint: impl JointKey, capsule: Capsule) -> Result<Self> {
        if crate::space::region(capsule, 0.0).is_none() {
            return Err(Error::other(format!(
                "{capsule:?} is no hit box; give finite ends and a positive radius"
            )));
        }
        self.0.push(HitBox {
            joint: joint.index_in(model)?,
            bone: None,
            own: capsule,
            placed: None,
        });
        Ok(self)
    }

    /// Where they are in the world after the last step, as for drawing them.
    pub fn capsules(&self) -> impl Iterator<Item = Capsule> {
        self.0.iter().filter_map(|it| it.placed)
    }

    pub(crate) fn place(&mut self, world: &World, entity: Entity) {
        let place = place::of(world, entity);
        let (scale, place) = (place.scale.abs().max_element(), place.to_affine());
        place::with_joints(world, entity, |joints| {
            for HitBox { joint, own, placed, .. } in &mut self.0 {
                *placed = joints.get(*joint).map(|joint| Capsule {
                    ends: own.ends.map(|end| (place * *joint).transform_point3(end)),
                    radius: own.radius * scale,
                });
            }
        });
    }
}

impl From<&RagdollRig> for HitBoxes {
    fn from(rig: &RagdollRig) -> Self {
        let hit_box =
            |&(bone, joint, own): &_| HitBox { joint, bone: Some(bone), own, placed: None };
        Self(rig.capsules().iter().map(hit_box).collect())
    }
}
