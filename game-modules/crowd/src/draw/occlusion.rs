//! Hides the members that lie behind what this frame has drawn so far.

use super::lists::{CHUNK, Judged};
use crate::shaders;
use bunraku::{
    Result,
    gpu::{ComputePipeline, Device, ImageDesc, SamplerDesc, vk},
    graph::{FrameGraph, Image},
};

// As in `occlude.comp`.
const BLOCK: u32 = 4;
const MIPS: u32 = 6;

pub(super) struct Occlusion {
    first_mip: ComputePipeline,
    next_mip: ComputePipeline,
    occlude: ComputePipeline,
}

impl Occlusion {
    pub(super) fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            first_mip: device.compute_pipeline(shaders::PYRAMID_COMP, &[BLOCK / 2])?,
            next_mip: device.compute_pipeline(shaders::PYRAMID_COMP, &[1])?,
            occlude: device.compute_pipeline(shaders::OCCLUDE_COMP, &[])?,
        })
    }

    pub(super) fn hide(&self, graph: &mut FrameGraph, depth: Image, crowds: &mut [Judged]) {
        let pyramid = self.pyramid(graph, depth);
        for crowd in crowds {
            let pass = crowd
                .pass(graph, "crowd occlusion", &self.occlude)
                .sample("pyramid", pyramid, SamplerDesc::NEAREST_CLAMP)
                .modify("verdicts", &mut crowd.verdicts)
                .modify("counters", &mut crowd.counters);
            crowd.dispatch(pass, crowd.chunk_count * CHUNK);
        }
    }

    /// The farthest depth in ever larger blocks. It is padded so that each mip halves exactly.
    fn pyramid(&self, graph: &mut FrameGraph, depth: Image) -> Image {
        let size = depth.size().map(|side| side.div_ceil(BLOCK).next_multiple_of(1 << (MIPS - 1)));
        let desc = ImageDesc::new(vk::Format::R32_SFLOAT, size).mips(MIPS);
        let (pyramid, mut source) = (graph.image("depth pyramid", desc), depth);
        for mip in 0..MIPS {
            let mut target = pyramid.mip(mip);
            graph
                .compute("depth pyramid", if mip == 0 { &self.first_mip } else { &self.next_mip })
                .sample("source", source, SamplerDesc::NEAREST_CLAMP)
                .write("target", &mut target)
                .constants(source.size().map(|side| (side as f32).recip()))
                .dispatch_over(target);
            source = target;
        }
        graph.latest(pyramid)
    }
}
