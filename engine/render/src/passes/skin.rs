//! Compute skinning, into a pool that every pass then draws from.

use super::cull::{Culled, SKIN_DISPATCH_BYTES};
use crate::{
    InstanceId, MeshSettings, RenderError, Scene, SkinningStage,
    scene::{
        batches::{Batches, PartRow},
        model::binding_of,
        vertex_texture,
    },
};
use bunraku_gpu::{self as gpu, ComputePipeline, Device};
use bunraku_graph::{Buffer, FrameGraph};
use bunraku_shaders::render::SKIN_COMP;
use glam::Vec3;

const POSITION_BYTES: u64 = 12;
const DIRECTION_BYTES: u64 = 8;
const LEASE_BYTES: u64 = 20;
const STATE_BYTES: u64 = 8;
/// The vertices of one part that one workgroup takes.
const SLICE: u32 = 512;
/// The pool grows by this many vertices at a time.
const POOL_STEP: u64 = 1 << 15;
/// Up to this many vertices the pool holds every part at its finest level. Past that it holds
/// what recent frames needed.
const GENEROUS_POOL: u64 = 1 << 20;
const VERTEX_TEXTURE_SET: u32 = 3;

/// The pool, as this frame's handles.
#[derive(Clone, Copy)]
pub(crate) struct Pool {
    /// Vertices.
    pub(crate) capacity: u32,
    /// Whether some part may find no room and need skinning in the vertex shader.
    pub(crate) may_overflow: bool,
    pub(crate) positions: Buffer,
    pub(crate) directions: Buffer,
    pub(crate) leases: Buffer,
    pub(crate) state: Buffer,
}

struct PoolMemory {
    capacity: u64,
    lease_count: u32,
    positions: gpu::Buffer,
    directions: gpu::Buffer,
    leases: gpu::Buffer,
    state: gpu::Buffer,
}

pub(crate) struct Skinning {
    pipeline: ComputePipeline,
    memory: Option<PoolMemory>,
}

impl Skinning {
    pub(crate) fn new(device: &Device) -> Result<Self, RenderError> {
        Ok(Self { pipeline: device.compute_pipeline(SKIN_COMP, &[])?, memory: None })
    }

    /// Sizes the pool for the scene. `needed` is what the visible parts of a recent frame took.
    pub(crate) fn pool(
        &mut self,
        graph: &mut FrameGraph,
        settings: &MeshSettings,
        batches: &Batches,
        needed: u32,
    ) -> Result<Pool, RenderError> {
        let limit = vertex_limit(graph.device(), settings);
        let current = self.memory.as_ref().map_or(0, |memory| memory.capacity);
        let capacity = capacity(current, batches.deformed_vertices, needed.into(), limit);
        let kept = self
            .memory
            .take()
            .filter(|it| it.capacity == capacity && it.lease_count == batches.lease_count);
        let memory = match kept {
            Some(memory) => memory,
            None => PoolMemory::new(graph, capacity, batches.lease_count)?,
        };
        let memory = self.memory.insert(memory);
        Ok(Pool {
            capacity: capacity as u32,
            may_overflow: capacity < batches.deformed_vertices,
            positions: graph.import_buffer("pool positions", &memory.positions),
            directions: graph.import_buffer("pool directions", &memory.directions),
            leases: graph.import_buffer("pool leases", &memory.leases),
            state: graph.import_buffer("pool state", &memory.state),
        })
    }

    /// Skins the parts that culling asked for.
    pub(crate) fn skin(
        &self,
        graph: &mut FrameGraph,
        batches: &Batches,
        culled: &Option<Culled>,
        pool: &mut Pool,
    ) {
        let Some(culled) = culled.filter(|_| pool.capacity > 0) else { return };
        graph
            .compute("skin", &self.pipeline)
            .read("parts", culled.parts)
            .read("leases", pool.leases)
            .read("skin_jobs", culled.skin_jobs)
            .read("skin_dispatches", culled.skin_dispatches)
            .indirect(culled.skin_dispatches)
            .modify("pool_positions", &mut pool.positions)
            .modify("pool_directions", &mut pool.directions)
            .commands(|commands| {
                for it in &batches.skinned {
                    commands.bind_group(VERTEX_TEXTURE_SET, &it.vertex_texture);
                    commands.constants([
                        it.batch,
                        it.first_part,
                        it.needs_normals.into(),
                        it.needs_tangents.into(),
                    ]);
                    commands.dispatch_indirect(
                        culled.skin_dispatches,
                        (it.batch * SKIN_DISPATCH_BYTES).into(),
                    );
                }
            });
    }

    /// Runs the skinning shader on each part of one instance, as a batch of its own.
    pub(crate) fn read_back(
        &self,
        graph: &mut FrameGraph,
        scene: &mut Scene,
        instance: InstanceId,
    ) -> Result<Vec<Vec<Vec3>>, RenderError> {
        let model = scene.model_of(instance).clone();
        let mut posed = Vec::new();
        for part in model.parts() {
            let mesh = &model.meshes()[part.mesh];
            let count = mesh.positions().len() as u32;
            let (is_skinned, first_slot) = binding_of(part);
            let texture = vertex_texture::upload(graph, &part.name, mesh, is_skinned)?;
            scene.share(graph)?;
            let row = PartRow {
                instance: instance.0 as u32,
                first_slot,
                first_morph_weight: part.first_morph_weight as u32,
                ..PartRow::default()
            };
            let parts = graph.upload("parts", &[row]);
            let leases = graph.upload("pool leases", &[0, 0, count, 0, count]);
            let jobs = graph.upload("skin jobs", &[0u32]);
            let dispatches = graph.upload("skin dispatches", &[0u32, 0, 0, 1]);
            let mut positions = graph.buffer("pool positions", u64::from(count) * POSITION_BYTES);
            let mut directions = graph.buffer("pool directions", DIRECTION_BYTES);
            graph
                .compute("skin", &self.pipeline)
                .read("parts", parts)
                .read("leases", leases)
                .read("skin_jobs", jobs)
                .read("skin_dispatches", dispatches)
                .write("pool_positions", &mut positions)
                .write("pool_directions", &mut directions)
                .constants([0u32; 4])
                .commands(|commands| {
                    commands.bind_group(VERTEX_TEXTURE_SET, &texture);
                    commands.dispatch([count.div_ceil(SLICE), 1, 1]);
                });
            let readback = graph.read_buffer(positions);
            graph.execute()?;
            graph.wait()?;
            posed.push(bytemuck::pod_collect_to_vec(&readback.take(graph).unwrap_or_default()));
        }
        Ok(posed)
    }
}

impl PoolMemory {
    fn new(graph: &mut FrameGraph, capacity: u64, lease_count: u32) -> Result<Self, RenderError> {
        let device = graph.device();
        let memory = Self {
            capacity,
            lease_count,
            positions: device.buffer("pool positions", capacity.max(1) * POSITION_BYTES)?,
            directions: device.buffer("pool directions", capacity.max(1) * DIRECTION_BYTES)?,
            leases: device.buffer("pool leases", u64::from(lease_count) * LEASE_BYTES)?,
            state: device.buffer("pool state", STATE_BYTES)?,
        };
        for buffer in [&memory.leases, &memory.state] {
            graph.write_buffer(buffer, 0, &vec![0; buffer.size() as usize]);
        }
        Ok(memory)
    }
}

fn vertex_limit(device: &Device, settings: &MeshSettings) -> u64 {
    let by_budget = (u64::from(settings.pool_mib) << 20) / (POSITION_BYTES + DIRECTION_BYTES);
    match settings.skinning {
        SkinningStage::Compute => {
            by_budget.min(device.info().max_storage_buffer_range / POSITION_BYTES)
        }
        SkinningStage::Vertex => 0,
    }
}

/// Keeps `current` unless it is too small, or far too large for the `total` of the scene.
fn capacity(current: u64, total: u64, needed: u64, limit: u64) -> u64 {
    let holding = |vertices: u64| {
        vertices.max(GENEROUS_POOL).min(total).next_multiple_of(POOL_STEP).min(limit)
    };
    let fits = holding(needed + needed / 8) <= current
        && current <= limit
        && current <= 4 * holding(total);
    if fits { current } else { holding(needed + needed / 2) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pool_follows_need_and_then_stays() {
        let (total, limit) = (7_000_000, 10_000_000);
        assert_eq!(capacity(0, total, 0, limit), GENEROUS_POOL);
        let grown = capacity(GENEROUS_POOL, total, 2_000_000, limit);
        assert!((3_000_000..3_100_000).contains(&grown), "{grown}");
        assert_eq!(capacity(grown, total, 2_200_000, limit), grown);
        assert_eq!(capacity(grown, total, 0, limit), grown);
        assert_eq!(capacity(grown, total, 2_000_000, 500), 500);
        assert_eq!(capacity(grown, 0, 2_000_000, limit), 0);
    }
}
