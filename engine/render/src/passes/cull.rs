//! Culls parts for every view, picks their levels and writes the draws, all on the device.

use super::skin::Pool;
use crate::{
    FrameInput, RenderError,
    layout::shader_struct,
    scene::{
        batches::{Batches, Tables},
        pipelines::DRAW_RECORD_BYTES,
    },
    stats::Counters,
};
use bunraku_gpu::{ComputePipeline, Device};
use bunraku_graph::{Buffer, ComputePass, FrameGraph, Readback};
use bunraku_shaders::render as shaders;
use glam::{Mat4, Vec2};
use std::collections::VecDeque;

/// The size of a `VkDrawIndexedIndirectCommand`.
pub(crate) const COMMAND_BYTES: u32 = 20;
/// The size of one batch's entry in [`Culled::skin_dispatches`].
pub(crate) const SKIN_DISPATCH_BYTES: u32 = 16;

shader_struct! {
    struct Sizes as "Sizes" in shaders::CULL_COMP, tested by sizes_match {
        part_count: u32,
        bucket_count: u32,
        group_count: u32,
        word_count: u32,
        view_count: u32,
        first_spot_view: u32,
        mark_view: u32,
        pool_capacity: u32,
        blended_count: u32,
        camera_passes: u32,
        tolerance: f32,
        shadow_tolerance: f32,
    }
}

/// The views that follow the camera's, in order.
pub(crate) struct Views<'a> {
    pub(crate) cascades: usize,
    pub(crate) spots: &'a [Mat4],
    /// Whether the camera has a second view, of the marked instances.
    pub(crate) has_marks: bool,
}

/// What culling leaves for skinning and drawing.
#[derive(Clone, Copy)]
pub(crate) struct Culled {
    pub(crate) sizes: Sizes,
    pub(crate) parts: Buffer,
    /// Two rows of buckets for each view, single-sided and double-sided, then the sorted blended parts.
    pub(crate) commands: Buffer,
    /// Two rows of groups for each view.
    pub(crate) command_counts: Buffer,
    pub(crate) records: Buffer,
    pub(crate) skin_dispatches: Buffer,
    pub(crate) skin_jobs: Buffer,
}

/// The working buffers of one frame's culling.
struct Work {
    sizes: Sizes,
    tables: Tables,
    blended: Buffer,
    counters: Buffer,
    verdicts: Buffer,
    members: Buffer,
    members_before: Buffer,
    spans: Buffer,
}

pub(crate) struct Culling {
    cull: ComputePipeline,
    assign: ComputePipeline,
    count: ComputePipeline,
    commands: ComputePipeline,
    records: ComputePipeline,
    blended_rows: Vec<u32>,
    pending_counters: VecDeque<Readback>,
    newest_counters: Counters,
}

impl Culling {
    pub(crate) fn new(device: &Device) -> Result<Self, RenderError> {
        Ok(Self {
            cull: device.compute_pipeline(shaders::CULL_COMP, &[])?,
            assign: device.compute_pipeline(shaders::ASSIGN_COMP, &[])?,
            count: device.compute_pipeline(shaders::COUNT_COMP, &[])?,
            commands: device.compute_pipeline(shaders::COMMANDS_COMP, &[])?,
            records: device.compute_pipeline(shaders::RECORDS_COMP, &[])?,
            blended_rows: Vec::new(),
            pending_counters: VecDeque::new(),
            newest_counters: Counters::default(),
        })
    }

    /// The counters of the newest finished frame.
    pub(crate) fn newest_counters(&mut self, graph: &FrameGraph) -> Counters {
        // From the newest on, since a frame that failed never delivers its counters.
        for index in (0..self.pending_counters.len()).rev() {
            if let Some(bytes) = self.pending_counters[index].take(graph) {
                self.newest_counters = bytemuck::pod_read_unaligned(&bytes);
                self.pending_counters.drain(..=index);
                break;
            }
        }
        self.newest_counters
    }

    /// `None` where the scene has no parts.
    pub(crate) fn cull(
        &mut self,
        graph: &mut FrameGraph,
        input: &FrameInput<'_>,
        size: Vec2,
        views: &Views<'_>,
        batches: &Batches,
        pool: &mut Pool,
    ) -> Option<Culled> {
        let Some(tables) = batches.tables else {
            self.pending_counters.clear();
            self.newest_counters = Counters::default();
            return None;
        };
        self.blended_rows.clear();
        self.blended_rows.extend(batches.blended.iter().map(|part| part.row));
        let blended = graph.upload("blended order", &self.blended_rows);
        let mut work = Work::new(graph, sizes(input, size, views, batches, pool), tables, blended);

        self.pick_levels(graph, &mut work, pool, views.spots);
        let (skin_dispatches, skin_jobs) = self.assign(graph, &mut work, pool, batches.batch_count);
        self.count(graph, &mut work, pool);
        let (commands, command_counts) = self.write_commands(graph, &mut work);
        let records = self.write_records(graph, &work, pool);
        self.pending_counters.push_back(graph.read_buffer(work.counters));
        let (sizes, parts) = (work.sizes, tables.parts);
        Some(Culled { sizes, parts, commands, command_counts, records, skin_dispatches, skin_jobs })
    }

    fn pick_levels(&self, graph: &mut FrameGraph, work: &mut Work, pool: &Pool, spots: &[Mat4]) {
        let spots = graph.upload("spot views", spots);
        work.pass(graph, "cull", &self.cull)
            .read("spot_views", spots)
            .read("leases", pool.leases)
            .read("pool", pool.state)
            .write("verdicts", &mut work.verdicts)
            .modify("counters", &mut work.counters)
            .dispatch_threads([work.sizes.part_count, 1, 1]);
    }

    fn assign(
        &self,
        graph: &mut FrameGraph,
        work: &mut Work,
        pool: &mut Pool,
        batch_count: u32,
    ) -> (Buffer, Buffer) {
        let mut dispatches = list(graph, "skin dispatches", batch_count, SKIN_DISPATCH_BYTES);
        let mut jobs = list(graph, "skin jobs", work.sizes.part_count, 4);
        graph.clear_buffer("clear skin dispatches", &mut dispatches, 0);
        work.pass(graph, "assign buckets", &self.assign)
            .read("pool", pool.state)
            .modify("leases", &mut pool.leases)
            .modify("verdicts", &mut work.verdicts)
            .modify("counters", &mut work.counters)
            .modify("members", &mut work.members)
            .modify("skin_dispatches", &mut dispatches)
            .write("skin_jobs", &mut jobs)
            .dispatch_threads([work.sizes.part_count, 1, 1]);
        (dispatches, jobs)
    }

    fn count(&self, graph: &mut FrameGraph, work: &mut Work, pool: &mut Pool) {
        work.pass(graph, "count buckets", &self.count)
            .read("members", work.members)
            .modify("counters", &mut work.counters)
            .modify("pool", &mut pool.state)
            .write("members_before", &mut work.members_before)
            .write("spans", &mut work.spans)
            .dispatch_threads([work.sizes.bucket_count, work.sizes.view_count, 1]);
    }

    fn write_commands(&self, graph: &mut FrameGraph, work: &mut Work) -> (Buffer, Buffer) {
        let Sizes { view_count, bucket_count, group_count, blended_count, .. } = work.sizes;
        let mut commands = list(
            graph,
            "draw commands",
            2 * view_count * bucket_count + blended_count,
            COMMAND_BYTES,
        );
        let mut counts = list(graph, "draw counts", 2 * view_count * group_count, 4);
        work.pass(graph, "write draws", &self.commands)
            .read("groups", work.tables.groups)
            .read("members", work.members)
            .read("spans", work.spans)
            .read("verdicts", work.verdicts)
            .read("blended", work.blended)
            .modify("counters", &mut work.counters)
            .write("commands", &mut commands)
            .write("command_counts", &mut counts)
            .dispatch_threads([group_count.max(blended_count), 2 * view_count + 1, 1]);
        (commands, counts)
    }

    fn write_records(&self, graph: &mut FrameGraph, work: &Work, pool: &Pool) -> Buffer {
        let Sizes { view_count, part_count, blended_count, .. } = work.sizes;
        let mut records = list(graph, "draw records", view_count * part_count, DRAW_RECORD_BYTES);
        work.pass(graph, "write draw records", &self.records)
            .read("leases", pool.leases)
            .read("verdicts", work.verdicts)
            .read("members", work.members)
            .read("members_before", work.members_before)
            .read("spans", work.spans)
            .read("blended", work.blended)
            .write("records", &mut records)
            .dispatch_threads([blended_count + part_count, 1, 1]);
        records
    }
}

impl Work {
    fn new(graph: &mut FrameGraph, sizes: Sizes, tables: Tables, blended: Buffer) -> Self {
        let words = sizes.view_count * sizes.word_count;
        let mut work = Self {
            sizes,
            tables,
            blended,
            counters: graph.buffer("cull counters", size_of::<Counters>() as u64),
            verdicts: list(graph, "verdicts", sizes.part_count, 8),
            members: list(graph, "bucket members", words, 4),
            members_before: list(graph, "bucket ranks", words, 4),
            spans: list(graph, "bucket spans", sizes.view_count * sizes.bucket_count, 8),
        };
        graph.clear_buffer("clear cull counters", &mut work.counters, 0);
        graph.clear_buffer("clear buckets", &mut work.members, 0);
        work
    }

    /// Starts a pass that includes `cull/tables.glsl`.
    fn pass<'g>(
        &self,
        graph: &'g mut FrameGraph,
        name: &'static str,
        pipeline: &ComputePipeline,
    ) -> ComputePass<'g> {
        graph
            .compute(name, pipeline)
            .offer("parts", self.tables.parts)
            .offer("batches", self.tables.batches)
            .offer("buckets", self.tables.buckets)
            .constants(self.sizes)
    }
}

/// Rounded up, so that a few parts more or fewer leave the graph's shape, and so its plan, alone.
fn list(graph: &mut FrameGraph, name: &'static str, length: u32, element_bytes: u32) -> Buffer {
    graph.buffer(name, u64::from(length.max(64).next_power_of_two()) * u64::from(element_bytes))
}

fn sizes(
    input: &FrameInput<'_>,
    size: Vec2,
    views: &Views<'_>,
    batches: &Batches,
    pool: &Pool,
) -> Sizes {
    let settings = &input.settings.meshes;
    let pixel = 2.0 * input.viewpoint.projection.half_height_at(1.0) / size.y;
    let first_spot_view = 1 + views.cascades as u32;
    let mark_view = first_spot_view + views.spots.len() as u32;
    Sizes {
        part_count: batches.part_count,
        bucket_count: batches.bucket_count,
        group_count: batches.groups.len() as u32,
        word_count: batches.word_count,
        view_count: mark_view + u32::from(views.has_marks),
        first_spot_view,
        mark_view,
        pool_capacity: pool.capacity,
        blended_count: batches.blended.len() as u32,
        camera_passes: 1 + u32::from(settings.depth_prepass),
        tolerance: settings.lod_error * pixel,
        // The shadow lookup's offsets allow for one texel and no more.
        shadow_tolerance: settings.lod_error.min(1.0),
    }
}
