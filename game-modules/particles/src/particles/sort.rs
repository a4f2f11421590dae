//! Orders the particles from far to near, in the same few passes whatever their number.

use crate::shaders;
use bunraku::{
    Result,
    gpu::{ComputePipeline, Device},
    graph::{Buffer, FrameGraph},
};

/// As in `sort.glsl`, where it equals the number of bins.
pub(super) const CHUNK: u32 = 256;
/// A rank has two bytes.
const ROUNDS: u32 = 2;

pub(super) struct Sort {
    count: ComputePipeline,
    scan: ComputePipeline,
    file: ComputePipeline,
}

impl Sort {
    pub(super) fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            count: device.compute_pipeline(shaders::SORT_COUNT_COMP, &[])?,
            scan: device.compute_pipeline(shaders::SORT_SCAN_COMP, &[])?,
            file: device.compute_pipeline(shaders::SORT_FILE_COMP, &[])?,
        })
    }

    /// The indices of the first `count` ranks, from the least on. `ranks` holds whole chunks.
    pub(super) fn order(&self, graph: &mut FrameGraph, ranks: Buffer, count: u32) -> Buffer {
        (0..ROUNDS).fold(ranks, |earlier, round| {
            let mut bins = graph.buffer("particle bins", ranks.size());
            let mut order = graph.buffer("particle order", ranks.size());
            graph.clear_buffer("clear particle bins", &mut bins, 0);
            graph
                .compute("count particles", &self.count)
                .read("ranks", ranks)
                .read("earlier", earlier)
                .modify("bins", &mut bins)
                .constants([count, round])
                .dispatch_threads([count, 1, 1]);
            graph
                .compute("scan particles", &self.scan)
                .modify("bins", &mut bins)
                .constants([count, round])
                .dispatch([1; 3]);
            graph
                .compute("sort particles", &self.file)
                .read("ranks", ranks)
                .read("earlier", earlier)
                .modify("bins", &mut bins)
                .write("order", &mut order)
                .constants([count, round])
                .dispatch_threads([count.div_ceil(CHUNK), 1, 1]);
            order
        })
    }
}
