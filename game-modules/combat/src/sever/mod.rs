//! Parts any skinned humanoid at the waist, once, at load.
//!
//! The result is one model on the same skeleton. No vertex of one half follows a joint of the
//! other, so a pose with a gap at the waist draws as two bodies, at the cost of one.

mod cap;
mod fall;
mod split;
mod waist;

use bunraku::anim::humanoid::Bone;
use bunraku::anim::ragdoll::{Ragdoll, RagdollRig};
use bunraku::anim::{Binding, SkinSlot};
use bunraku::assets::{ModelBuilder, Part};
use bunraku::ecs::World;
use bunraku::prelude::*;
use fall::Rigs;
use std::{collections::BTreeMap, sync::Arc};
use waist::Waist;

pub(crate) use fall::Torso;

/// A body in two pieces.
#[derive(Debug)]
pub(crate) struct Halves {
    pub(crate) model: Arc<Model>,
    rigs: Arc<Rigs>,
    /// For each part of the model, the part of the whole body that it is or caps.
    sources: Vec<usize>,
}

impl Halves {
    pub(crate) fn of(whole: &Model, rig: &RagdollRig, inside: Material) -> Result<Self> {
        let lowest = rig.capsules().iter().find(|it| matches!(it.0, Bone::Spine | Bone::Chest));
        let found =
            lowest.and_then(|&(_, joint, _)| Some((joint, Waist::of(whole.skeleton(), joint)?)));
        let (joint, waist) = found.ok_or_else(|| {
            Error::other(format!(
                "{} has no waist to part at; give its rig a spine or a chest between hips and head",
                whole.name()
            ))
        })?;

        let mut builder =
            ModelBuilder::new(format!("{} in two", whole.name()), whole.skeleton().clone());
        builder.skinning_method(whole.skinning_method());
        for material in whole.materials() {
            builder.material(material.clone());
        }
        let inside = builder.material(inside);
        // By the first slot of each skin: that slot in the new model, the cut, and its edges.
        let mut skins = BTreeMap::new();
        for (index, part) in whole.parts().iter().enumerate() {
            let (name, mesh) = (&part.name, &whole.meshes()[part.mesh]);
            match part.binding {
                Binding::Rigid { slot } => {
                    let slot = &whole.skin().slots()[slot];
                    let mesh = builder.mesh(split::moved(mesh, slot.inverse_bind)?);
                    builder.rigid_part(name, slot.joint, mesh, part.material);
                }
                Binding::Skinned { first_slot } => {
                    let (skin, cut, rim) = skins.entry(first_slot).or_insert_with(|| {
                        let slots = skin_from(whole, first_slot);
                        let joints: Vec<_> =
                            slots.iter().map(|it| (it.joint, it.inverse_bind)).collect();
                        (builder.skin(&joints), waist.through(slots), Vec::new())
                    });
                    let (mesh, edges) = split::parted(mesh, index, cut)?;
                    let mesh = builder.mesh(mesh);
                    builder.skinned_part(name, part.joint, *skin, mesh, part.material);
                    rim.extend(edges);
                }
            }
            builder.morph_weights(index, part.first_morph_weight);
        }
        let mut sources: Vec<_> = (0..whole.parts().len()).collect();
        for (skin, cut, rim) in skins.into_values() {
            for (source, cap) in cap::caps(&rim, &cut) {
                let Part { name, joint, .. } = &whole.parts()[source];
                let cap = builder.mesh(cap.build_with_levels(Vec::new())?);
                builder.skinned_part(name, *joint, skin, cap, inside);
                sources.push(source);
            }
        }
        let model = Arc::new(builder.build()?);
        Ok(Self { rigs: Arc::new(Rigs::new(&model, rig, joint)?), model, sources })
    }

    /// Gives an entity this model in place of the whole one, and the two ragdolls that go on from
    /// its whole one.
    pub(crate) fn part(
        &self,
        world: &mut World,
        entity: Entity,
        whole: &Ragdoll,
    ) -> Result<(Ragdoll, Torso)> {
        let found = world.query_one_mut::<(&mut ModelInstance, &Transform)>(entity);
        let (body, place) = found.map_err(Error::other)?;
        self.put_on(body);
        self.rigs.part(whole, place.to_affine())
    }

    /// It keeps the pose, and the parts that are hidden.
    fn put_on(&self, body: &mut ModelInstance) {
        let mut halves = ModelInstance::new(Arc::clone(&self.model)).with_skinning(body.skinning());
        halves.pose_mut().clone_from(body.pose());
        for (part, source) in self.sources.iter().enumerate() {
            halves.set_part_visible(part, body.is_part_visible(*source));
        }
        *body = halves;
    }
}

/// The slots of the skin that begins at `first`.
fn skin_from(model: &Model, first: usize) -> &[SkinSlot] {
    let slots = model.skin().slots();
    let begins =
        |slot| model.parts().iter().any(|it| it.binding == Binding::Skinned { first_slot: slot });
    let end = (first + 1..slots.len()).find(|slot| slots[*slot].rigid || begins(*slot));
    &slots[first..end.unwrap_or(slots.len())]
}
