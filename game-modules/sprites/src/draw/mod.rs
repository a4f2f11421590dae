//! Draws all sprites in one instanced draw for the picture, and one for each shadow map.

mod atlas;
mod composite;
mod gather;
pub(crate) mod lens;
mod passing;
mod run;

use crate::{Sprite, shaders};
use atlas::AtlasBuffers;
use bunraku::{
    FrameStats,
    gpu::{Blend, RasterDesc, RasterPipeline, vk},
    graph::{Buffer, FrameGraph, RasterPass},
    prelude::*,
    render::{
        COLOR_FORMAT, DEPTH_FORMAT, FrameTargets, RenderFeature, RenderPoint, RenderSetup,
        SHADOW_FORMAT,
    },
    zones::zone,
};
use gather::Lists;
use lens::Lens;
use run::QUADS_PER_RUN;

/// As in `runs.glsl`. Instances of a few vertices would leave most of a GPU idle.
const RUNS_PER_INSTANCE: u32 = 16;

pub(crate) struct SpritePasses {
    color: RasterPipeline,
    shadow: RasterPipeline,
    lists: Lists,
    /// This frame's, if it has sprites.
    uploaded: Option<(AtlasBuffers, Buffer)>,
}

impl SpritePasses {
    fn draw(
        &self,
        pass: RasterPass<'_>,
        pipeline: &RasterPipeline,
        atlas: AtlasBuffers,
        runs: Buffer,
    ) {
        let instances = (self.lists.runs.len() as u32).div_ceil(RUNS_PER_INSTANCE);
        let pass = pass.read("runs", runs).read("quads", atlas.quads).read("texels", atlas.texels);
        pass.offer("palettes", atlas.palettes).commands(|commands| {
            commands.pipeline(pipeline);
            commands.draw(0..6 * QUADS_PER_RUN * RUNS_PER_INSTANCE, 0..instances);
        });
    }
}

impl RenderFeature for SpritePasses {
    fn new(setup: &RenderSetup<'_>) -> Result<Self> {
        let nearer = vk::CompareOp::GREATER_OR_EQUAL;
        let color = RasterDesc::new(shaders::SPRITE_VERT).fragment(shaders::SPRITE_FRAG);
        let color = color.depth(DEPTH_FORMAT, nearer, true).color(COLOR_FORMAT, Blend::Replace);
        let shadow = RasterDesc::new(shaders::CASTER_VERT).fragment(shaders::CASTER_FRAG);
        let shadow = shadow.depth(SHADOW_FORMAT, nearer, true).depth_clamp();
        Ok(Self {
            color: setup.device.raster_pipeline("sprites", &color)?,
            shadow: setup.device.raster_pipeline("sprite shadows", &shadow)?,
            lists: Lists::default(),
            uploaded: None,
        })
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        let size = targets.depth.size();
        let viewpoint = targets.viewpoint;
        let lens = || Lens::new(viewpoint, size);
        if point == RenderPoint::Begin {
            let _zone = zone("gather sprites");
            self.lists.gather(game, &lens());
            self.uploaded = None;
            if !self.lists.runs.is_empty() {
                let atlas = self.lists.atlas.import(graph)?;
                self.uploaded = Some((atlas, graph.upload("sprite runs", &self.lists.runs)));
            }
        }
        let Some((atlas, runs)) = self.uploaded else { return Ok(()) };
        let count = self.lists.runs.len() as u32;
        match point {
            RenderPoint::Shadows | RenderPoint::SpotShadows
                if self.lists.flags & Sprite::CASTS != 0 =>
            {
                for (view, cascade) in (1..).zip(&mut targets.cascades) {
                    let pass = graph.raster("sprite shadows").depth(cascade);
                    self.draw(pass.constants([view, count]), &self.shadow, atlas, runs);
                }
            }
            RenderPoint::Opaque => {
                let pass =
                    graph.raster("sprites").color(&mut targets.color).depth(&mut targets.depth);
                self.draw(pass.constants(lens().planes(size[1], count)), &self.color, atlas, runs);
            }
            _ => {}
        }
        Ok(())
    }

    fn add_stats(&mut self, _: &FrameGraph, stats: &mut FrameStats) {
        stats.counts.insert("sprite_runs", vec![self.lists.runs.len() as u64]);
    }
}
