//! Places all particles in one dispatch, and draws them in one draw.

use super::{
    rows::{COVERS, IS_LIT, Tables},
    sort::{CHUNK, Sort},
};
use crate::{shaders, view::View};
use bunraku::{
    FrameStats,
    gpu::{Blend, ComputePipeline, RasterDesc, RasterPipeline, vk},
    graph::FrameGraph,
    prelude::*,
    render::{COLOR_FORMAT, DEPTH_FORMAT, FrameTargets, RenderFeature, RenderPoint, RenderSetup},
};

/// The size of a `Sprite` in `sprite.glsl`.
const SPRITE_BYTES: u64 = 64;
const LEAST_CAPACITY: u32 = 16 * CHUNK;

pub(super) struct ParticlePasses {
    /// For frames with no lit particle, and with some.
    place: [ComputePipeline; 2],
    sort: Sort,
    draw: RasterPipeline,
    tables: Tables,
    capacity: u32,
}

impl ParticlePasses {
    /// It shrinks reluctantly, so that a count that wavers does not change the frame's plan.
    fn make_room(&mut self, count: u32) -> u64 {
        if count > self.capacity || count < self.capacity / 8 {
            self.capacity = count.next_power_of_two().max(LEAST_CAPACITY);
        }
        self.capacity.into()
    }

    fn draw(&mut self, graph: &mut FrameGraph, targets: &mut FrameTargets) -> Result<()> {
        let Tables { count, flags, .. } = self.tables;
        let capacity = self.make_room(count);
        let pictures = self.tables.pictures.import(graph)?;
        let layers = graph.upload("particle layers", &self.tables.layers);
        let runs = graph.upload("particle runs", &self.tables.runs);
        let mut sprites = graph.buffer("sprites", capacity * SPRITE_BYTES);
        let mut ranks = graph.buffer("particle ranks", capacity * 4);
        graph
            .compute("place particles", &self.place[usize::from(flags & IS_LIT != 0)])
            .read("pictures", pictures)
            .read("layers", layers)
            .read("runs", runs)
            .write("sprites", &mut sprites)
            .write("ranks", &mut ranks)
            .constants([count, self.tables.runs.len() as u32])
            .dispatch_threads([count, 1, 1]);

        // Light adds up the same in any order.
        let order = (flags & COVERS != 0).then(|| self.sort.order(graph, ranks, count));
        graph
            .raster("particles")
            .color(&mut targets.color)
            .read("depths", targets.depth)
            .depth_read_only(targets.depth)
            .read("pictures", pictures)
            .read("sprites", sprites)
            .read("order", order.unwrap_or(ranks))
            .constants(u32::from(order.is_some()))
            .commands(|commands| {
                commands.pipeline(&self.draw);
                commands.draw(0..6 * count, 0..1);
            });
        Ok(())
    }
}

impl RenderFeature for ParticlePasses {
    fn new(setup: &RenderSetup<'_>) -> Result<Self> {
        let place = |is_lit| setup.device.compute_pipeline(shaders::PLACE_COMP, &[is_lit]);
        let sprites = RasterDesc::new(shaders::SPRITE_VERT)
            .fragment(shaders::SPRITE_FRAG)
            .color(COLOR_FORMAT, Blend::Premultiplied)
            .depth(DEPTH_FORMAT, vk::CompareOp::GREATER_OR_EQUAL, false);
        Ok(Self {
            place: [place(0)?, place(1)?],
            sort: Sort::new(setup.device)?,
            draw: setup.device.raster_pipeline("particles", &sprites)?,
            tables: Tables::new(),
            capacity: 0,
        })
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        if point != RenderPoint::Transparent {
            return Ok(());
        }
        self.tables.fill(game, &View::of(game, targets));
        if self.tables.count == 0 { Ok(()) } else { self.draw(graph, targets) }
    }

    fn add_stats(&mut self, _: &FrameGraph, stats: &mut FrameStats) {
        stats.counts.insert("particles", vec![self.tables.count.into()]);
    }
}
