//! Parts any skinned humanoid at the waist, once, at load.
//!
//! The result is one model on the same skeleton. No vertex of one half follows a joint of the
//! other, so a pose with a gap at the waist draws as two bodies, at the cost of one.

mod cap;
mod split;
mod waist;

use bunraku::anim::humanoid::Bone;
use bunraku::anim::ragdoll::RagdollRig;
use bunraku::anim::{Binding, SkinSlot};
use bunraku::assets::{ModelBuilder, Part};
use bunraku::prelude::*;
use std::{collections::BTreeMap, sync::Arc};
use waist::Waist;

/// A body in two pieces.
#[derive(Debug)]
pub(crate) struct Halves {
    pub(crate) model: Arc<Model>,
    /// One ragdoll for both, so that they collide.
    pub(crate) rig: Arc<RagdollRig>,
    /// The lowest bone of the upper half.
    pub(crate) waist: Bone,
    /// For each part of the model, the part of the whole body that it is or caps.
    sources: Vec<usize>,
}

impl Halves {
    pub(crate) fn of(whole: &Model, rig: &RagdollRig, inside: Material) -> Result<Self> {
        let lowest = rig.capsules().iter().find(|it| matches!(it.0, Bone::Spine | Bone::Chest));
        let no_waist = || {
            Error::other(format!(
                "{} has no waist to part at; give its rig a spine or a chest between hips and head",
                whole.name()
            ))
        };
        let &(bone, joint, _) = lowest.ok_or_else(no_waist)?;
        let waist = Waist::of(whole.skeleton(), joint).ok_or_else(no_waist)?;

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
        let rig = model.ragdoll_rig().map_err(Error::other)?.severed_at(bone);
        Ok(Self { model, rig: Arc::new(rig.ok_or_else(no_waist)?), waist: bone, sources })
    }

    /// Takes the place of the whole model. It keeps the pose, and the parts that are hidden.
    pub(crate) fn put_on(&self, body: &mut ModelInstance) {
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
