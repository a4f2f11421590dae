//! The rows of the tables that culling reads.

use super::members::{Entry, Members};
use crate::{layout::shader_struct, scene::pipelines::Features};
use bunraku_assets::MAX_LEVELS;
#[cfg(test)]
use bunraku_shaders::render::CULL_COMP;
use glam::Vec3;

const BATCH_DEFORMS: u32 = 1;
const BATCH_BLENDS: u32 = 2;
const BATCH_LEADS: u32 = 4;

shader_struct! {
    struct PartRow as "Part" in CULL_COMP, tested by part_matches {
        instance: u32,
        batch: u32,
        first_slot: u32,
        anchor_slot: u32,
        first_morph_weight: u32,
        lease: u32,
        index: u32,
    }
}

shader_struct! {
    struct BatchRow as "Batch" in CULL_COMP, tested by batch_matches {
        bounds_center: Vec3,
        flags: u32,
        bounds_extent: Vec3,
        level_count: u32,
        errors: [f32; MAX_LEVELS],
        vertex_counts: [u32; MAX_LEVELS],
        first_part: u32,
        direct_bucket: u32,
        pooled_bucket: u32,
        vertex_offset: u32,
    }
}

shader_struct! {
    struct BucketRow as "Bucket" in CULL_COMP, tested by bucket_matches {
        first_index: u32,
        index_count: u32,
        closed_indices: u32,
        material_is_single_sided: u32,
        vertex_offset: u32,
        first_word: u32,
        word_count: u32,
    }
}

pub(super) fn batch_row(
    members: &Members<'_>,
    first_part: u32,
    [direct_bucket, pooled_bucket]: [u32; 2],
) -> BatchRow {
    let Entry { group, batch: (.., leads), .. } = members.entries[0];
    let (mesh, flag) = (members.mesh(), |is_set: bool, flag: u32| u32::from(is_set) * flag);
    BatchRow {
        bounds_center: mesh.bounds().center(),
        flags: flag(group.deforms, BATCH_DEFORMS)
            | flag(group.features.contains(Features::ALPHA_BLEND), BATCH_BLENDS)
            | flag(leads, BATCH_LEADS),
        bounds_extent: mesh.bounds().size() / 2.0,
        level_count: mesh.levels().len() as u32,
        errors: std::array::from_fn(|i| mesh.levels().get(i).map_or(0.0, |level| level.error)),
        vertex_counts: std::array::from_fn(|i| {
            mesh.levels().get(i).map_or(0, |level| level.vertex_count)
        }),
        first_part,
        direct_bucket,
        pooled_bucket,
        vertex_offset: members.model.meshes[members.mesh_index()].vertices.start,
    }
}

pub(super) fn part_row(members: &Members<'_>, entry: &Entry, batch: u32) -> PartRow {
    let (instance, part) = (&members.instances[entry.instance], &members.model.parts[entry.part]);
    PartRow {
        instance: entry.instance as u32,
        batch,
        first_slot: part.first_slot,
        anchor_slot: part.anchor_slot,
        first_morph_weight: instance.model.parts()[entry.part].first_morph_weight as u32,
        lease: instance.leases.start + entry.part as u32,
        index: entry.part as u32,
    }
}
