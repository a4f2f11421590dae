//! Plans which meshes the scene needs, and places them on joints and skins.

use super::accessor::Accessors;
use super::materials::Materials;
use super::nodes::{Hierarchy, Joint};
use super::primitive::{self, Geometry, Source};
use super::schema::{Document, Instancing};
use super::{Warnings, inconsistent, instances, item, map_in_parallel};
use crate::error::{AssetError, Result};
use crate::{ModelBuilder, limits};
use glam::{Affine3A, Mat4};
use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

pub(super) struct Parts<'a> {
    document: &'a Document,
    hierarchy: &'a Hierarchy,
    /// One for each mesh of the model.
    sources: Vec<Source>,
    placements: Vec<Placement<'a>>,
}

struct Placement<'a> {
    node: usize,
    joint: &'a Joint,
    source: usize,
    material: Option<usize>,
    skin: Option<usize>,
    instancing: Option<&'a Instancing>,
}

impl<'a> Parts<'a> {
    pub(super) fn plan(
        document: &'a Document,
        hierarchy: &'a Hierarchy,
        accessors: &Accessors,
        warnings: &Warnings,
    ) -> Result<Self> {
        let mut parts = Self { document, hierarchy, sources: Vec::new(), placements: Vec::new() };
        let (mut source_numbers, mut part_count) = (HashMap::new(), 0);
        for &index in &hierarchy.shown {
            let node = &document.nodes[index];
            let (Some(mesh), Some(joint)) = (node.mesh, &hierarchy.joints[index]) else { continue };
            let instancing = node.extensions.instancing.as_ref();
            let copies = instancing.map_or(Ok(1), |it| instances::count(&it.attributes, accessors));
            let copies = copies.map_err(|error| error.at(format!("nodes[{index}]")))?;
            for (primitive, description) in document.meshes[mesh].primitives.iter().enumerate() {
                let skin = node.skin.filter(|_| description.attributes.contains_key("JOINTS_0"));
                let skin_joints = skin.map(|skin| document.skins[skin].joints.len());
                let source = Source { mesh, primitive, skin_joints };
                if !source.is_drawable(document, warnings)? || copies == 0 {
                    continue;
                }
                if skin != node.skin {
                    warnings
                        .add(source, "it has no JOINTS_0, so it follows its node, not the skin");
                }
                if skin.is_some() && instancing.is_some() {
                    let text = "it has a skin, so it is drawn once and its instances are left out";
                    warnings.add(format!("nodes[{index}]"), text);
                }
                part_count += if skin.is_some() { 1 } else { copies };
                limits::check(part_count, limits::PARTS, "parts")?;
                let source = *source_numbers.entry(source.content(document)).or_insert_with(|| {
                    parts.sources.push(source);
                    parts.sources.len() - 1
                });
                parts.placements.push(Placement {
                    node: index,
                    instancing,
                    joint,
                    source,
                    material: description.material,
                    skin,
                });
            }
        }
        Ok(parts)
    }

    /// The file's materials that are in use; `None` is glTF's default one.
    pub(super) fn materials(&self) -> BTreeSet<Option<usize>> {
        self.placements.iter().map(|placement| placement.material).collect()
    }

    pub(super) fn read_meshes(
        &self,
        accessors: &Accessors,
        materials: &Materials,
        warnings: &Warnings,
    ) -> Result<Vec<Geometry>> {
        map_in_parallel(&self.sources, |_, &source| {
            let needs = materials.needs(source.describe(self.document).material);
            primitive::read(self.document, source, needs, accessors, warnings)
                .map_err(|error| error.at(source))
        })
    }

    pub(super) fn add_to(
        &self,
        model: &mut ModelBuilder,
        meshes: Vec<Geometry>,
        materials: Materials,
        accessors: &Accessors,
    ) -> Result<()> {
        let material_numbers = materials.add_to(model);
        let add_mesh = |geometry: Geometry| (model.mesh(geometry.mesh), geometry.uses_node_slot);
        let meshes: Vec<(usize, bool)> = meshes.into_iter().map(add_mesh).collect();
        let (mut first_slots, mut slot_count) = (HashMap::new(), 0);
        for &Placement { node, joint, source, material, skin, instancing } in &self.placements {
            let name = self.hierarchy.skeleton.name(joint.index);
            let (mesh, uses_node_slot) = meshes[source];
            let material = material_numbers[&material];
            let parts = match (skin, instancing) {
                (None, None) => vec![model.rigid_part(name, joint.index, mesh, material)],
                (None, Some(Instancing { attributes })) => {
                    let places = instances::read(attributes, accessors)
                        .map_err(|error| error.at(format!("nodes[{node}]")))?;
                    let add = |place| model.placed_part(name, joint.index, place, mesh, material);
                    places.into_iter().map(add).collect()
                }
                (Some(skin), _) => {
                    let node_slot = uses_node_slot.then_some(joint.index);
                    let first_slot = match first_slots.entry((skin, node_slot)) {
                        Entry::Occupied(known) => *known.get(),
                        Entry::Vacant(new) => {
                            let slots = self.slots(skin, node_slot, accessors)?;
                            slot_count += slots.len();
                            limits::check(slot_count, limits::SKIN_SLOTS, "joints of skins")?;
                            *new.insert(model.skin(&slots))
                        }
                    };
                    vec![model.skinned_part(name, joint.index, first_slot, mesh, material)]
                }
            };
            for part in parts {
                model.morph_weights(part, joint.morph_weights.start);
            }
        }
        Ok(())
    }

    /// A skin's joints and inverse binds, then the joint that unweighted vertices follow.
    fn slots(
        &self,
        skin: usize,
        node_slot: Option<usize>,
        accessors: &Accessors,
    ) -> Result<Vec<(usize, Affine3A)>> {
        let at_matrices =
            |error: AssetError| error.at(format!("skins[{skin}].inverseBindMatrices"));
        let skin = item(&self.document.skins, "skins", skin)?;
        let count = skin.joints.len();
        let matrices = match skin.inverse_bind_matrices {
            Some(accessor) => accessors.floats::<16>(accessor).map_err(at_matrices)?,
            None => vec![Mat4::IDENTITY.to_cols_array(); count],
        };
        if matrices.len() < count {
            let problem = format!("there are {} matrices for {count} joints", matrices.len());
            return Err(at_matrices(inconsistent(problem)));
        }
        let joints = skin.joints.iter().flat_map(|&node| &self.hierarchy.joints[node]);
        let binds =
            matrices.iter().map(|matrix| Affine3A::from_mat4(Mat4::from_cols_array(matrix)));
        let slots = joints.map(|joint| joint.index).zip(binds);
        Ok(slots.chain(node_slot.map(|joint| (joint, Affine3A::IDENTITY))).collect())
    }
}
