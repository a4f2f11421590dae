//! Which parts belong together.

use crate::scene::{
    instance::Instance,
    model::GpuModel,
    pipelines::{Features, ShadersId},
};
use bunraku_assets::Mesh;
use bunraku_gpu::BindGroup;
use slab::Slab;
use std::{cmp::Reverse, ops::Range};

/// What parts must share to be drawn by one call. The order of the fields is the drawing order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GroupKey {
    pub(super) shaders: ShadersId,
    has_holes: bool,
    pub(super) deforms: bool,
    pub(super) is_mirrored: bool,
    pub(super) features: Features,
    /// The serial of the material, which models may share.
    pub(super) material: u64,
}

impl GroupKey {
    /// Whether one call can draw the shadows of both. A material matters to those only by its holes.
    pub(super) fn casts_like(self, other: Self) -> bool {
        let Self { features, material, .. } = self;
        self == if self.has_holes { other } else { Self { features, material, ..other } }
    }
}

/// One visible part of one instance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    pub(super) group: GroupKey,
    pub(super) model: usize,
    /// Bulky meshes are drawn first, since what they hide need not be shaded.
    bulk: Reverse<u32>,
    /// The mesh, whether it is skinned, and whether it is its model's largest part.
    pub(super) batch: (usize, bool, bool),
    pub(super) instance: usize,
    pub(super) part: usize,
}

/// The parts of one batch, and what they are parts of.
pub(super) struct Members<'a> {
    pub(super) entries: &'a [Entry],
    pub(super) instances: &'a Slab<Instance>,
    pub(super) model: &'a GpuModel,
}

impl<'a> Members<'a> {
    pub(super) fn new(
        entries: &'a [Entry],
        instances: &'a Slab<Instance>,
        models: &'a Slab<GpuModel>,
    ) -> Self {
        Self { entries, instances, model: &models[entries[0].model] }
    }

    pub(super) fn mesh_index(&self) -> usize {
        self.entries[0].batch.0
    }

    pub(super) fn mesh(&self) -> &Mesh {
        &self.instances[self.entries[0].instance].model.meshes()[self.mesh_index()]
    }

    pub(super) fn levels(&self) -> Range<usize> {
        0..self.mesh().levels().len()
    }

    /// How many of a level's first indices hide their own back faces. Hooks may open any shell.
    pub(super) fn closed_indices(&self, level: usize) -> u32 {
        let GroupKey { features, shaders, .. } = self.entries[0].group;
        let closed = self.model.meshes[self.mesh_index()].closed_indices.get(level).copied();
        closed.filter(|_| !features.has_holes() && shaders == ShadersId::STANDARD).unwrap_or(0)
    }

    pub(super) fn material(&self) -> BindGroup {
        let Entry { instance, part, .. } = self.entries[0];
        self.model.materials[self.instances[instance].model.parts()[part].material]
            .gpu
            .group
            .clone()
    }

    pub(super) fn vertex_texture(&self) -> Option<BindGroup> {
        self.model.parts[self.entries[0].part].vertex_texture.clone()
    }
}

pub(super) fn sorted_entries(instances: &Slab<Instance>, models: &Slab<GpuModel>) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (index, instance) in instances.iter().filter(|(_, instance)| instance.has_pose()) {
        let model = &models[instance.model_index];
        for (part, (source, uploaded)) in
            instance.model.parts().iter().zip(&model.parts).enumerate()
        {
            if instance.hidden_parts.binary_search(&part).is_ok() {
                continue;
            }
            let mut features = uploaded.features;
            if !instance.takes_decals {
                features |= Features::REFUSES_DECALS;
            }
            let group = GroupKey {
                shaders: instance.shaders,
                has_holes: features.has_holes(),
                features,
                deforms: uploaded.vertex_texture.is_some(),
                material: model.materials[source.material].serial,
                is_mirrored: instance.is_part_mirrored(part),
            };
            let batch = (source.mesh, uploaded.is_skinned, part == model.largest_part);
            entries.push(Entry {
                group,
                model: instance.model_index,
                bulk: Reverse(model.bulks[source.mesh].to_bits()),
                batch,
                instance: index,
                part,
            });
        }
    }
    entries.sort_unstable();
    entries
}
