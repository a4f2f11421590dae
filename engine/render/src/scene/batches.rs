//! Sorts the scene's parts into the batches, buckets and groups of `cull/types.glsl`.

use super::{
    arena::Arena,
    instance::Instance,
    model::GpuModel,
    pipelines::{Features, PassPipelines, Pipelines, ShadersId, Source},
};
use crate::{RenderError, Viewpoint, layout::shader_struct};
use bunraku_assets::{MAX_LEVELS, Mesh};
use bunraku_gpu::{BindGroup, vk};
use bunraku_graph::{Buffer, FrameGraph};
#[cfg(test)]
use bunraku_shaders::render::CULL_COMP;
use glam::Vec3;
use slab::Slab;
use std::ops::Range;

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

/// What parts must share to be drawn by one call. The order of the fields is the drawing order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct GroupKey {
    shaders: ShadersId,
    features: Features,
    deforms: bool,
    model: usize,
    material: usize,
    is_mirrored: bool,
}

/// One visible part of one instance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    group: GroupKey,
    /// The mesh, whether it is skinned, and whether it is its model's largest part.
    batch: (usize, bool, bool),
    instance: usize,
    part: usize,
}

/// A run of buckets with one pipeline and material.
pub(crate) struct Group {
    pub(crate) pipelines: PassPipelines,
    /// Whether any of its triangles are drawn single-sided, and whether any double-sided.
    pub(crate) sides: [bool; 2],
    pub(crate) material: BindGroup,
    /// For [`Source::VertexSkinning`] alone.
    pub(crate) vertex_texture: Option<BindGroup>,
    pub(crate) source: Source,
    pub(crate) front_face: vk::FrontFace,
    pub(crate) is_blended: bool,
    pub(crate) buckets: Range<u32>,
}

/// A batch that the compute pass skins.
pub(crate) struct SkinBatch {
    pub(crate) batch: u32,
    pub(crate) first_part: u32,
    pub(crate) vertex_texture: BindGroup,
    pub(crate) needs_normals: bool,
    pub(crate) needs_tangents: bool,
}

/// A part that is drawn in order of depth.
pub(crate) struct BlendedPart {
    /// Its row among the parts.
    pub(crate) row: u32,
    /// The groups that hold its state: from the mesh, and from the pool where it deforms.
    pub(crate) direct_group: usize,
    pub(crate) pooled_group: Option<usize>,
    instance: usize,
    part: usize,
    depth: f64,
}

/// The tables as this frame's handles.
#[derive(Clone, Copy)]
pub(crate) struct Tables {
    pub(crate) parts: Buffer,
    pub(crate) batches: Buffer,
    pub(crate) buckets: Buffer,
    pub(crate) groups: Buffer,
}

/// Rebuilt when parts come, go or change their material, and untouched while they only move.
pub(crate) struct Batches {
    pub(crate) groups: Vec<Group>,
    pub(crate) skinned: Vec<SkinBatch>,
    /// From far to near.
    pub(crate) blended: Vec<BlendedPart>,
    pub(crate) part_count: u32,
    pub(crate) batch_count: u32,
    pub(crate) bucket_count: u32,
    /// The words that one view's bucket membership takes.
    pub(crate) word_count: u32,
    pub(crate) lease_count: u32,
    /// The pool vertices that all parts would take at their finest level.
    pub(crate) deformed_vertices: u64,
    /// Absent while there are no parts.
    pub(crate) tables: Option<Tables>,
    part_rows: Arena<PartRow>,
    batch_rows: Arena<BatchRow>,
    bucket_rows: Arena<BucketRow>,
    group_rows: Arena<[u32; 2]>,
}

/// The parts of one batch, and what they are parts of.
struct Members<'a> {
    entries: &'a [Entry],
    instances: &'a Slab<Instance>,
    model: &'a GpuModel,
}

impl Members<'_> {
    fn mesh_index(&self) -> usize {
        self.entries[0].batch.0
    }

    fn mesh(&self) -> &Mesh {
        &self.instances[self.entries[0].instance].model.meshes()[self.mesh_index()]
    }

    fn levels(&self) -> Range<usize> {
        0..self.mesh().levels().len()
    }

    /// How many of a level's first indices hide their own back faces. Hooks may open any shell.
    fn closed_indices(&self, level: usize) -> u32 {
        let GroupKey { features, shaders, .. } = self.entries[0].group;
        let closed = self.model.meshes[self.mesh_index()].closed_indices.get(level).copied();
        closed.filter(|_| !features.has_holes() && shaders == ShadersId::STANDARD).unwrap_or(0)
    }

    fn vertex_texture(&self) -> Option<BindGroup> {
        self.model.parts[self.entries[0].part].vertex_texture.clone()
    }
}

impl Batches {
    pub(crate) fn new() -> Self {
        Self {
            groups: Vec::new(),
            skinned: Vec::new(),
            blended: Vec::new(),
            part_count: 0,
            batch_count: 0,
            bucket_count: 0,
            word_count: 0,
            lease_count: 0,
            deformed_vertices: 0,
            tables: None,
            part_rows: Arena::new("parts"),
            batch_rows: Arena::new("batches"),
            bucket_rows: Arena::new("buckets"),
            group_rows: Arena::new("groups"),
        }
    }

    pub(super) fn rebuild(
        &mut self,
        instances: &Slab<Instance>,
        models: &Slab<GpuModel>,
        pipelines: &mut Pipelines,
    ) -> Result<(), RenderError> {
        self.groups.clear();
        self.skinned.clear();
        self.blended.clear();
        (self.part_count, self.batch_count, self.bucket_count, self.word_count) = (0, 0, 0, 0);
        self.deformed_vertices = 0;

        let entries = sorted_entries(instances, models);
        for group in entries.chunk_by(|a, b| a.group == b.group) {
            let model = &models[group[0].group.model];
            let batches = group.chunk_by(|a, b| a.batch == b.batch);
            let batches: Vec<_> =
                batches.map(|entries| Members { entries, instances, model }).collect();
            self.add_material(&batches, pipelines)?;
        }
        Ok(())
    }

    /// Adds batches that share a [`GroupKey`]. Rigid or pooled, they are one group; skinned in the
    /// vertex shader, each is its own, since each binds its own vertex texture.
    fn add_material(
        &mut self,
        batches: &[Members<'_>],
        pipelines: &mut Pipelines,
    ) -> Result<(), RenderError> {
        let deforms = batches[0].entries[0].group.deforms;
        let shared_group = self.groups.len();
        let mut shared_bucket = self.bucket_count;
        self.add_group(batches, if deforms { Source::Pool } else { Source::Rigid }, pipelines)?;
        for members in batches {
            if deforms {
                let (group, bucket) = (self.groups.len(), self.bucket_count);
                self.add_group(std::slice::from_ref(members), Source::VertexSkinning, pipelines)?;
                self.add_batch(members, [bucket, shared_bucket], group, Some(shared_group));
            } else {
                self.add_batch(members, [shared_bucket; 2], shared_group, None);
            }
            shared_bucket += members.mesh().levels().len() as u32;
        }
        Ok(())
    }

    fn add_group(
        &mut self,
        batches: &[Members<'_>],
        source: Source,
        pipelines: &mut Pipelines,
    ) -> Result<(), RenderError> {
        let first = self.bucket_count;
        for members in batches {
            members.levels().for_each(|level| self.add_bucket(members, level));
        }
        let key = batches[0].entries[0].group;
        self.group_rows.write(self.groups.len() as u32, [[first, self.bucket_count - first]]);
        let has_shells = batches
            .iter()
            .any(|members| members.levels().any(|level| members.closed_indices(level) > 0));
        let is_double_sided = key.features.contains(Features::DOUBLE_SIDED);
        self.groups.push(Group {
            pipelines: pipelines.get(key.shaders, key.features, source)?,
            sides: [has_shells || !is_double_sided, is_double_sided],
            material: batches[0].model.materials[key.material].group.clone(),
            vertex_texture: batches[0]
                .vertex_texture()
                .filter(|_| source == Source::VertexSkinning),
            source,
            front_face: if key.is_mirrored {
                vk::FrontFace::CLOCKWISE
            } else {
                vk::FrontFace::COUNTER_CLOCKWISE
            },
            is_blended: key.features.contains(Features::ALPHA_BLEND),
            buckets: first..self.bucket_count,
        });
        Ok(())
    }

    fn add_bucket(&mut self, members: &Members<'_>, index: usize) {
        let level = members.mesh().levels()[index];
        let ranges = &members.model.meshes[members.mesh_index()];
        let row = BucketRow {
            first_index: ranges.indices.start + level.first_index,
            index_count: level.index_count,
            closed_indices: members.closed_indices(index),
            material_is_single_sided: u32::from(
                !members.entries[0].group.features.contains(Features::DOUBLE_SIDED),
            ),
            vertex_offset: ranges.vertices.start,
            first_word: self.word_count,
            word_count: members.entries.len().div_ceil(32) as u32,
        };
        self.bucket_rows.write(self.bucket_count, [row]);
        self.bucket_count += 1;
        self.word_count += row.word_count + 1;
    }

    fn add_batch(
        &mut self,
        members: &Members<'_>,
        buckets: [u32; 2],
        direct_group: usize,
        pooled_group: Option<usize>,
    ) {
        let (batch, first_part) = (self.batch_count, self.part_count);
        let key = members.entries[0].group;
        self.batch_rows.write(batch, [batch_row(members, first_part, buckets)]);
        self.part_rows
            .write(first_part, members.entries.iter().map(|entry| part_row(members, entry, batch)));
        self.batch_count += 1;
        self.part_count += members.entries.len() as u32;

        if let Some(vertex_texture) = members.vertex_texture() {
            self.deformed_vertices +=
                (members.mesh().positions().len() * members.entries.len()) as u64;
            self.skinned.push(SkinBatch {
                batch,
                first_part,
                vertex_texture,
                needs_normals: key.shaders != ShadersId::STANDARD
                    || !key.features.contains(Features::FLAT_SHADED),
                needs_tangents: key.features.contains(Features::NORMAL_MAP),
            });
        }
        if key.features.contains(Features::ALPHA_BLEND) {
            self.blended.extend((first_part..).zip(members.entries).map(|(row, entry)| {
                let Entry { instance, part, .. } = *entry;
                BlendedPart { row, direct_group, pooled_group, instance, part, depth: 0.0 }
            }));
        }
    }

    pub(super) fn flush(&mut self, graph: &mut FrameGraph) -> Result<(), RenderError> {
        self.tables = None;
        if self.part_count > 0 {
            self.tables = Some(Tables {
                parts: self.part_rows.flush(graph, self.part_count.next_power_of_two())?,
                batches: self.batch_rows.flush(graph, self.batch_count.next_power_of_two())?,
                buckets: self.bucket_rows.flush(graph, self.bucket_count.next_power_of_two())?,
                groups: self
                    .group_rows
                    .flush(graph, self.groups.len().next_power_of_two() as u32)?,
            });
        }
        Ok(())
    }

    pub(super) fn sort_blended(&mut self, instances: &Slab<Instance>, viewpoint: &Viewpoint) {
        let forward = viewpoint.forward().as_dvec3();
        for it in &mut self.blended {
            it.depth =
                (instances[it.instance].part_center(it.part) - viewpoint.position).dot(forward);
        }
        // Parts at one depth keep the order of their file.
        let order = |it: &BlendedPart| (it.instance, it.part);
        self.blended
            .sort_unstable_by(|a, b| b.depth.total_cmp(&a.depth).then(order(a).cmp(&order(b))));
    }
}

fn sorted_entries(instances: &Slab<Instance>, models: &Slab<GpuModel>) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (index, instance) in instances.iter().filter(|(_, instance)| instance.has_pose()) {
        let model = &models[instance.model_index];
        for (part, (source, uploaded)) in
            instance.model.parts().iter().zip(&model.parts).enumerate()
        {
            if instance.hidden_parts.binary_search(&part).is_ok() {
                continue;
            }
            let group = GroupKey {
                shaders: instance.shaders,
                features: uploaded.features,
                deforms: uploaded.vertex_texture.is_some(),
                model: instance.model_index,
                material: source.material,
                is_mirrored: instance.is_part_mirrored(part),
            };
            let batch = (source.mesh, uploaded.is_skinned, part == model.largest_part);
            entries.push(Entry { group, batch, instance: index, part });
        }
    }
    entries.sort_unstable();
    entries
}

fn batch_row(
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

fn part_row(members: &Members<'_>, entry: &Entry, batch: u32) -> PartRow {
    let (instance, part) = (&members.instances[entry.instance], &members.model.parts[entry.part]);
    PartRow {
        instance: entry.instance as u32,
        batch,
        first_slot: part.first_slot,
        anchor_slot: part.anchor_slot,
        first_morph_weight: instance.model.parts()[entry.part].first_morph_weight as u32,
        lease: instance.leases.start + entry.part as u32,
    }
}
