//! A model on the device, shared by all its instances.

use super::{
    geometry::{Geometry, MeshRanges},
    pipelines::{Features, Pipelines, ShadersId, Source},
    shared_materials::{SharedMaterial, SharedMaterials},
    vertex_texture,
};
use crate::RenderError;
use bunraku_anim::Binding;
use bunraku_assets::{Mesh, Model, Part};
use bunraku_gpu::BindGroup;
use bunraku_graph::FrameGraph;
use glam::Vec3Swizzles;
use std::{
    collections::{HashMap, hash_map::Entry},
    sync::{Arc, Weak},
};

pub(crate) struct GpuPart {
    pub(crate) features: Features,
    /// Present where the part is skinned or morphed.
    pub(crate) vertex_texture: Option<BindGroup>,
    pub(crate) is_skinned: bool,
    pub(crate) first_slot: u32,
    /// The palette slot that carries most of the mesh.
    pub(crate) anchor_slot: u32,
}

pub(crate) struct GpuModel {
    /// The device's copy goes when the last owner drops the model.
    pub(crate) source: Weak<Model>,
    pub(crate) meshes: Vec<MeshRanges>,
    /// For each mesh, the sum of the areas that its bounds show along the three axes.
    pub(crate) bulks: Vec<f32>,
    pub(crate) materials: Vec<Arc<SharedMaterial>>,
    pub(crate) parts: Vec<GpuPart>,
    /// The part with the most triangles.
    pub(crate) largest_part: usize,
    pub(crate) has_blended_parts: bool,
}

impl GpuModel {
    pub(crate) fn upload(
        graph: &mut FrameGraph,
        geometry: &mut Geometry,
        shared: &mut SharedMaterials,
        model: &Arc<Model>,
        anisotropy: u32,
    ) -> Result<Self, RenderError> {
        let materials = shared.of(graph, model, anisotropy)?;
        let mut textures = HashMap::new();
        let parts = model.parts().iter();
        let parts = parts.map(|part| upload_part(graph, model, part, &materials, &mut textures));
        let mut parts = parts.collect::<Result<Vec<_>, _>>()?;
        if parts.iter().any(|part| part.is_skinned) {
            // A character's helmet is rigid, but no more ground than its head.
            parts.iter_mut().for_each(|part| part.features |= Features::REFUSES_DECALS);
        }
        let triangles = |part: &usize| model.meshes()[model.parts()[*part].mesh].triangles().len();
        let mut seeks_shells = vec![false; model.meshes().len()];
        for (part, uploaded) in model.parts().iter().zip(&parts) {
            // A morph can pull a seam apart.
            seeks_shells[part.mesh] |= uploaded.features.contains(Features::DOUBLE_SIDED)
                && !uploaded.features.has_holes()
                && model.meshes()[part.mesh].morph_targets().is_empty();
        }
        let sizes = model.meshes().iter().map(|mesh| mesh.bounds().size());
        let meshes = model.meshes().iter().zip(seeks_shells);
        Ok(Self {
            source: Arc::downgrade(model),
            meshes: meshes.map(|(mesh, seeks_shells)| geometry.add(mesh, seeks_shells)).collect(),
            bulks: sizes.map(|size| size.dot(size.yzx())).collect(),
            materials,
            largest_part: (0..parts.len()).max_by_key(triangles).unwrap_or(0),
            has_blended_parts: parts.iter().any(|it| it.features.contains(Features::ALPHA_BLEND)),
            parts,
        })
    }

    /// Builds every pipeline that any setting could ask for, so that none is built during play.
    pub(crate) fn build_pipelines(
        &self,
        pipelines: &mut Pipelines,
        shaders: ShadersId,
    ) -> Result<(), RenderError> {
        for part in &self.parts {
            let sources: &[Source] = match part.vertex_texture {
                Some(_) => &[Source::Pool, Source::VertexSkinning],
                None => &[Source::Rigid],
            };
            for source in sources {
                pipelines.get(shaders, part.features, *source)?;
            }
        }
        Ok(())
    }
}

/// Whether a part is skinned, and its first palette slot.
pub(crate) fn binding_of(part: &Part) -> (bool, u32) {
    match part.binding {
        Binding::Rigid { slot } => (false, slot as u32),
        Binding::Skinned { first_slot } => (true, first_slot as u32),
    }
}

fn upload_part(
    graph: &mut FrameGraph,
    model: &Model,
    part: &Part,
    materials: &[Arc<SharedMaterial>],
    textures: &mut HashMap<(usize, bool), BindGroup>,
) -> Result<GpuPart, RenderError> {
    let mesh = &model.meshes()[part.mesh];
    let (is_skinned, first_slot) = binding_of(part);
    let features = materials[part.material].gpu.features_on(mesh);
    let vertex_texture = match textures.entry((part.mesh, is_skinned)) {
        _ if !is_skinned && mesh.morph_targets().is_empty() => None,
        Entry::Occupied(entry) => Some(entry.get().clone()),
        Entry::Vacant(entry) => {
            let name = format!("{}, part {:?}", model.name(), part.name);
            Some(entry.insert(vertex_texture::upload(graph, &name, mesh, is_skinned)?).clone())
        }
    };
    let anchor_slot = first_slot + if is_skinned { heaviest_slot(mesh) } else { 0 };
    Ok(GpuPart { features, vertex_texture, is_skinned, first_slot, anchor_slot })
}

fn heaviest_slot(mesh: &Mesh) -> u32 {
    let Some(influences) = mesh.influences() else { return 0 };
    let mut totals = Vec::<u64>::new();
    for influence in (0..influences.vertex_count()).flat_map(|vertex| influences.vertex(vertex)) {
        let slot = usize::from(influence.slot);
        totals.resize(totals.len().max(slot + 1), 0);
        totals[slot] += u64::from(influence.weight);
    }
    (0..totals.len()).max_by_key(|slot| totals[*slot]).unwrap_or(0) as u32
}
