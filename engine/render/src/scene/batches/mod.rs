//! Sorts the scene's parts into the batches, buckets and groups of `cull/types.glsl`.

mod members;
mod rows;

pub(crate) use rows::PartRow;

use super::{
    arena::Arena,
    instance::Instance,
    model::GpuModel,
    pipelines::{Features, PassPipelines, Pipelines, ShadersId, Source},
};
use crate::{RenderError, Viewpoint};
use bunraku_gpu::{BindGroup, vk};
use bunraku_graph::{Buffer, FrameGraph};
use members::{Entry, Members, sorted_entries};
use rows::{BatchRow, BucketRow, batch_row, part_row};
use slab::Slab;

/// A run of buckets with one pipeline and material.
pub(crate) struct Group {
    pub(crate) pipelines: PassPipelines,
    /// What it draws for the camera.
    pub(crate) seen: Run,
    /// What it draws for shadows and marks. The first of the groups that cast alike draws for all.
    pub(crate) cast: Run,
    pub(crate) material: BindGroup,
    /// For [`Source::VertexSkinning`] alone.
    pub(crate) vertex_texture: Option<BindGroup>,
    pub(crate) source: Source,
    pub(crate) front_face: vk::FrontFace,
    pub(crate) is_blended: bool,
    /// What takes decals is the ground and the like, before which the rest stands.
    pub(crate) is_scenery: bool,
    pub(crate) first_bucket: u32,
}

/// The buckets from a group's first on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Run {
    pub(crate) bucket_count: u32,
    /// Whether any of their triangles are drawn single-sided, and whether any double-sided.
    pub(crate) sides: [bool; 2],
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
    group_rows: Arena<[u32; 4]>,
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
        let members = |entries| Members::new(entries, instances, models);
        for casters in entries.chunk_by(|a, b| a.group.casts_like(b.group)) {
            let batches =
                casters.chunk_by(|a, b| (a.group, a.model, a.batch) == (b.group, b.model, b.batch));
            self.add_casters(&Vec::from_iter(batches.map(members)), pipelines)?;
        }
        let row = |it: &Group| [it.first_bucket, it.seen.bucket_count, it.cast.bucket_count, 0];
        self.group_rows.write(0, self.groups.iter().map(row));
        Ok(())
    }

    /// Adds batches that cast alike. Rigid or pooled, those of each material are a group, and these
    /// groups lie side by side. Skinned in the vertex shader, each batch is a group too, since
    /// each binds its own vertex texture.
    fn add_casters(
        &mut self,
        batches: &[Members<'_>],
        pipelines: &mut Pipelines,
    ) -> Result<(), RenderError> {
        let materials = batches.chunk_by(|a, b| a.entries[0].group == b.entries[0].group);
        let deforms = batches[0].entries[0].group.deforms;
        let (first_group, mut shared_bucket) = (self.groups.len(), self.bucket_count);
        for batches in materials.clone() {
            self.add_group(batches, if deforms { Source::Pool } else { Source::Rigid }, pipelines)?;
        }
        for follower in first_group + 1..self.groups.len() {
            let run = std::mem::take(&mut self.groups[follower].cast);
            let all = &mut self.groups[first_group].cast;
            all.bucket_count += run.bucket_count;
            all.sides = [0, 1].map(|side| all.sides[side] || run.sides[side]);
        }
        for (shared_group, batches) in (first_group..).zip(materials) {
            for members in batches {
                if deforms {
                    let (group, bucket) = (self.groups.len(), self.bucket_count);
                    self.add_group(
                        std::slice::from_ref(members),
                        Source::VertexSkinning,
                        pipelines,
                    )?;
                    self.add_batch(members, [bucket, shared_bucket], group, Some(shared_group));
                } else {
                    self.add_batch(members, [shared_bucket; 2], shared_group, None);
                }
                shared_bucket += members.mesh().levels().len() as u32;
            }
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
        let has_shells = batches
            .iter()
            .any(|members| members.levels().any(|level| members.closed_indices(level) > 0));
        let is_double_sided = key.features.contains(Features::DOUBLE_SIDED);
        let sides = [has_shells || !is_double_sided, is_double_sided];
        let run = Run { bucket_count: self.bucket_count - first, sides };
        self.groups.push(Group {
            pipelines: pipelines.get(key.shaders, key.features, source)?,
            seen: run,
            cast: run,
            material: batches[0].material(),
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
            is_scenery: !key.features.contains(Features::REFUSES_DECALS),
            first_bucket: first,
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
