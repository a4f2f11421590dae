//! Places meshes and their materials on joints and skins.

use super::geometry::Geometry;
use super::images::Images;
use super::materials::{self, Needs};
use super::nodes::{Hierarchy, Instance};
use super::skins::{self, MeshSkin};
use super::{Log, place};
use crate::error::{AssetError, Result};
use crate::{MeshData, ModelBuilder, limits};
use rayon::prelude::*;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

pub(super) fn add(
    model: &mut ModelBuilder,
    hierarchy: &Hierarchy,
    images: Images,
    log: &mut Log,
) -> Result<()> {
    model.skinning_method(skins::shared_method(&hierarchy.instances));
    let mut parts = Parts {
        model,
        hierarchy,
        images,
        log,
        materials: HashMap::new(),
        mesh_numbers: HashMap::new(),
        meshes: Vec::new(),
        slot_count: 0,
    };
    for instance in &hierarchy.instances {
        parts.add_instance(instance).map_err(|error| error.at(parts.place(instance)))?;
    }
    let build = |(place, data): (String, MeshData)| {
        data.build_finest_level().map_err(|error: AssetError| error.at(place))
    };
    for mesh in parts.meshes.into_par_iter().map(build).collect::<Vec<_>>() {
        model.mesh(mesh?);
    }
    Ok(())
}

struct Parts<'a, 'scene> {
    model: &'a mut ModelBuilder,
    hierarchy: &'a Hierarchy<'a>,
    images: Images<'scene>,
    log: &'a mut Log,
    /// By number in the file; `None` stands for faces that have no material.
    materials: HashMap<Option<u32>, (usize, Needs)>,
    /// By the file's mesh, its part, and what the material needs of it.
    mesh_numbers: HashMap<(u32, u32, Needs), usize>,
    /// Each mesh of the model, with its place in the file.
    meshes: Vec<(String, MeshData)>,
    slot_count: usize,
}

impl<'a> Parts<'a, '_> {
    fn add_instance(&mut self, instance: &Instance) -> Result<()> {
        let Instance { node, mesh, joint, .. } = *instance;
        if mesh.num_point_faces + mesh.num_line_faces > 0 {
            self.log.warn(self.place(instance), "its points and lines are left out");
        }
        let first_slot =
            MeshSkin::of(mesh).map(|skin| self.add_skin(skin, instance)).transpose()?;
        let mut geometry = None;
        for faces in mesh.material_parts.iter().filter(|faces| faces.num_triangles > 0) {
            let index = faces.index as usize;
            let source = node.materials.get(index).or(mesh.materials.get(index));
            let (material, needs) = self.material(source.map(|source| &**source))?;
            let key = (mesh.element.typed_id, faces.index, needs.clone());
            if !self.mesh_numbers.contains_key(&key) {
                let geometry = match &mut geometry {
                    Some(geometry) => geometry,
                    None => geometry.insert(Geometry::new(mesh, self.log)?),
                };
                let data = geometry.part(faces, &needs, self.log)?;
                self.mesh_numbers.insert(key.clone(), self.meshes.len());
                self.meshes.push((self.place(instance), data));
            }
            let (name, mesh) = (self.name(instance), self.mesh_numbers[&key]);
            let part = match first_slot {
                Some(slot) => self.model.skinned_part(name, joint, slot, mesh, material),
                None => self.model.rigid_part(name, joint, mesh, material),
            };
            self.model.morph_weights(part, instance.first_morph_weight);
            limits::check(part + 1, limits::PARTS, "parts")?;
        }
        Ok(())
    }

    fn add_skin(&mut self, skin: MeshSkin, instance: &Instance) -> Result<usize> {
        self.log.spend::<u8>(instance.mesh.num_vertices)?;
        if instance.mesh.skin_deformers.len() > 1 {
            self.log.warn(self.place(instance), "only the first of its skins is read");
        }
        let unweighted = skin.unweighted_vertices(instance.mesh);
        if unweighted > 0 {
            let text = format!("{unweighted} vertices have no weight, so they follow its node");
            self.log.warn(self.place(instance), text);
        }
        let slots = skin.slots(instance, self.hierarchy)?;
        self.slot_count += slots.len();
        limits::check(self.slot_count, limits::SKIN_SLOTS, "joints of skins")?;
        Ok(self.model.skin(&slots))
    }

    fn material(&mut self, source: Option<&ufbx::Material>) -> Result<(usize, Needs)> {
        Ok(match self.materials.entry(source.map(|source| source.element.typed_id)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let (material, needs) = match source {
                    Some(source) => materials::read(source, &mut self.images, self.log)
                        .map_err(|error| error.at(place("material", &source.element)))?,
                    None => materials::plain(),
                };
                new.insert((self.model.material(material), needs)).clone()
            }
        })
    }

    fn name(&self, instance: &Instance) -> &'a str {
        self.hierarchy.skeleton.name(instance.named_joint)
    }

    fn place(&self, instance: &Instance) -> String {
        format!("mesh {}", crate::import::text::quoted(self.name(instance)))
    }
}
