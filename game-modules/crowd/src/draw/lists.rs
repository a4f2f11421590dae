//! Gives each member a level in each view, and each view a list of its members.

use super::{
    resident::{Resident, TABLES_SET},
    table::Table,
};
use crate::{bake::MESH_LEVELS, shaders};
use bunraku::{
    Result,
    gpu::{ComputePipeline, Device},
    graph::{Buffer, ComputePass, FrameGraph, Image},
};
use std::sync::Arc;

// As in `crowd.glsl` and `commands.glsl`.
pub(super) const CHUNK: u32 = 128;
pub(super) const LEVELS: usize = MESH_LEVELS + 2;
pub(super) const CAMERA_LIST: u32 = 0;
pub(super) const NEAR_LIST: u32 = 5;
pub(super) const LISTS: usize = 6;
pub(super) const COMMAND_BYTES: u64 = 20;
/// The draws of a list follow its two splat commands.
pub(super) const FIRST_DRAW: u64 = 2 * COMMAND_BYTES;

/// Lists grow in this many steps for each doubling, so that a new member seldom changes the frame's
/// plan.
const GROWTH_STEPS: u32 = 16;
/// A GPU needs a thread for each piece of an impostor to keep busy. A processor is faster with so
/// many pieces to a thread, and lavapipe would cut the loops of many more short.
const SOFTWARE_PIECES: u32 = 16;

pub(super) struct Culling {
    classify: ComputePipeline,
    scan: ComputePipeline,
    gather: ComputePipeline,
    pieces_per_thread: u32,
}

/// A crowd whose members have their levels for this frame.
pub(super) struct Judged {
    pub(super) resident: Arc<Resident>,
    pub(super) members: Buffer,
    pub(super) table: Buffer,
    pub(super) bones: Image,
    pub(super) verdicts: Buffer,
    pub(super) counters: Buffer,
    /// The members at each level of each list.
    pub(super) tally: Buffer,
    pub(super) chunk_count: u32,
    pub(super) view_count: u32,
    /// The camera's two lists, once they are made.
    pub(super) near: Option<List>,
    pub(super) far: Option<List>,
}

#[derive(Clone, Copy)]
pub(super) struct List {
    pub(super) entries: Buffer,
    pub(super) commands: Buffer,
}

impl Culling {
    pub(super) fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            classify: device.compute_pipeline(shaders::CLASSIFY_COMP, &[])?,
            scan: device.compute_pipeline(shaders::SCAN_COMP, &[])?,
            gather: device.compute_pipeline(shaders::GATHER_COMP, &[])?,
            pieces_per_thread: if device.info().is_software { SOFTWARE_PIECES } else { 1 },
        })
    }

    /// Also works out the poses of the mesh members that are changing clip.
    pub(super) fn judge(
        &self,
        graph: &mut FrameGraph,
        members: Buffer,
        resident: Arc<Resident>,
        table: &Table,
    ) -> Judged {
        let chunks = with_room(table.chunk_count);
        let mut blends = zeros(graph, "crowd blends", 1 + resident.blend_count as usize);
        let mut crowd = Judged {
            members,
            table: graph.upload("crowd table", &[*table]),
            bones: graph.import_image("crowd bones", &resident.bones),
            verdicts: words(graph, "crowd verdicts", chunks * CHUNK as usize),
            counters: zeros(graph, "crowd counters", chunks * LISTS * LEVELS),
            tally: zeros(graph, "crowd tally", LISTS * LEVELS),
            chunk_count: table.chunk_count,
            view_count: table.view_count,
            near: None,
            far: None,
            resident,
        };
        let classify = crowd.pass(graph, "crowd classify", &self.classify);
        let classify = classify
            .write("verdicts", &mut crowd.verdicts)
            .modify("counters", &mut crowd.counters)
            .modify("blends", &mut blends);
        crowd.dispatch(classify, crowd.chunk_count * CHUNK);

        let blend = crowd.pass(graph, "crowd crossfades", &crowd.resident.blend);
        let blend = blend.read("blends", blends).modify("bones", &mut crowd.bones);
        crowd.dispatch(blend, crowd.resident.blend_count);
        crowd
    }

    pub(super) fn list(&self, graph: &mut FrameGraph, crowd: &mut Judged, list: u32) -> List {
        let (chunks, draws) =
            (with_room(crowd.chunk_count), crowd.resident.groups.len() * MESH_LEVELS);
        let mut places = words(graph, "crowd places", chunks * LEVELS);
        let mut entries = words(graph, "crowd list", chunks * CHUNK as usize);
        let mut commands = graph.buffer("crowd draws", FIRST_DRAW + draws as u64 * COMMAND_BYTES);
        let piece_threads = crowd.resident.piece_count.div_ceil(self.pieces_per_thread);
        let scan = crowd
            .pass(graph, "crowd scan", &self.scan)
            .read("counters", crowd.counters)
            .write("places", &mut places)
            .write("commands", &mut commands)
            .modify("tally", &mut crowd.tally)
            .constants([list, piece_threads]);
        crowd.dispatch(scan, 1);
        crowd
            .pass(graph, "crowd gather", &self.gather)
            .read("counters", crowd.counters)
            .read("places", places)
            .read("verdicts", crowd.verdicts)
            .write("entries", &mut entries)
            .constants(list)
            .dispatch_threads([crowd.chunk_count, 1, 1]);
        List { entries, commands }
    }
}

impl Judged {
    /// Starts a pass with the bindings of `crowd.glsl`.
    pub(super) fn pass<'g>(
        &self,
        graph: &'g mut FrameGraph,
        name: &'static str,
        pipeline: &ComputePipeline,
    ) -> ComputePass<'g> {
        graph.compute(name, pipeline).read("crowd", self.table).offer("members", self.members)
    }

    /// Ends a pass that reads the bake.
    pub(super) fn dispatch(&self, pass: ComputePass<'_>, threads: u32) {
        pass.commands(|commands| {
            commands.bind_group(TABLES_SET, &self.resident.tables);
            commands.dispatch_threads([threads, 1, 1]);
        });
    }
}

fn with_room(chunks: u32) -> usize {
    chunks.next_multiple_of((chunks.next_power_of_two() / 2 / GROWTH_STEPS).max(1)) as usize
}

fn words(graph: &mut FrameGraph, name: &'static str, count: usize) -> Buffer {
    graph.buffer(name, (count * size_of::<u32>()) as u64)
}

pub(super) fn zeros(graph: &mut FrameGraph, name: &'static str, count: usize) -> Buffer {
    let mut buffer = words(graph, name, count);
    graph.clear_buffer("crowd clear", &mut buffer, 0);
    buffer
}
