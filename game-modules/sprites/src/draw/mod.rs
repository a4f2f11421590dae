//! Draws all sprites in one instanced draw for the picture, and one for each shadow map.

mod atlas;
mod composite;
mod gather;
pub(crate) mod lens;
mod passing;
mod plain;
mod run;

use crate::{Sprite, shaders};
use atlas::AtlasBuffers;
use bunraku::{
    FrameStats,
    gpu::{Blend, ImageDesc, RasterDesc, RasterPipeline, SamplerDesc, vk},
    graph::{Buffer, FrameGraph, RasterPass},
    prelude::*,
    render::{
        COLOR_FORMAT, DEPTH_FORMAT, FULLSCREEN_VERT, FrameTargets, RenderFeature, RenderPoint,
        RenderSetup, SHADOW_FORMAT,
    },
    zones::zone,
};
use gather::Lists;
use lens::Lens;
use run::QUADS_PER_RUN;

/// As in `runs.glsl`. Instances of a few vertices would leave most of a GPU idle.
const RUNS_PER_INSTANCE: u32 = 16;

const DEPTHS_FORMAT: vk::Format = vk::Format::R32_SFLOAT;

pub(crate) struct SpritePasses {
    color: RasterPipeline,
    depth: RasterPipeline,
    shadow: RasterPipeline,
    lists: Lists,
    /// This frame's, if it has sprites.
    uploaded: Option<Uploaded>,
}

#[derive(Clone, Copy)]
struct Uploaded {
    atlas: AtlasBuffers,
    units: Buffer,
    runs: Buffer,
    /// Of the plain units, and of those and the runs together.
    counts: [u32; 2],
}

impl Uploaded {
    fn draw(self, pass: RasterPass<'_>, pipeline: &RasterPipeline) {
        let instances = self.counts[1].div_ceil(RUNS_PER_INSTANCE);
        pass.read("units", self.units)
            .read("runs", self.runs)
            .read("stencils", self.atlas.stencils)
            .read("quads", self.atlas.quads)
            .read("texels", self.atlas.texels)
            .offer("palettes", self.atlas.palettes)
            .commands(|commands| {
                commands.pipeline(pipeline);
                commands.draw(0..6 * QUADS_PER_RUN * RUNS_PER_INSTANCE, 0..instances);
            });
    }
}

impl SpritePasses {
    fn upload(&mut self, graph: &mut FrameGraph) -> Result<Option<Uploaded>> {
        let Lists { atlas, plain, runs, .. } = &mut self.lists;
        let counts = [plain.len(), plain.len() + runs.len()].map(|it| it as u32);
        if counts[1] == 0 {
            return Ok(None);
        }
        let (atlas, units) = (atlas.import(graph)?, plain.finish(graph)?);
        let runs = if runs.is_empty() { units } else { graph.upload("sprite runs", runs) };
        Ok(Some(Uploaded { atlas, units, runs, counts }))
    }

    /// Among themselves, units are ordered by their planes, in a depth image of their own. The
    /// shader tests them against the world, where what reaches below an anchor lies on the floor.
    fn draw_picture(&self, graph: &mut FrameGraph, targets: &mut FrameTargets, sprites: Uploaded) {
        let size = targets.depth.size();
        let mut planes = graph.image("sprite planes", ImageDesc::new(DEPTH_FORMAT, size));
        let mut depths = graph.image("sprite depths", ImageDesc::new(DEPTHS_FORMAT, size));
        let pass = graph
            .raster("sprites")
            .color(&mut targets.color)
            .clear_color(&mut depths, [0.0; 4])
            .clear_depth(&mut planes, 0.0)
            .sample("world_depths", targets.depth, SamplerDesc::NEAREST_CLAMP)
            .constants(Lens::new(targets.viewpoint, size).planes(size[1], sprites.counts));
        sprites.draw(pass, &self.color);
        graph
            .raster("sprite depths")
            .depth(&mut targets.depth)
            .sample("depths", depths, SamplerDesc::NEAREST_CLAMP)
            .fullscreen(&self.depth);
    }
}

impl RenderFeature for SpritePasses {
    fn new(setup: &RenderSetup<'_>) -> Result<Self> {
        let nearer = vk::CompareOp::GREATER_OR_EQUAL;
        let color = RasterDesc::new(shaders::SPRITE_VERT).fragment(shaders::SPRITE_FRAG);
        let color = color.color(COLOR_FORMAT, Blend::Replace).color(DEPTHS_FORMAT, Blend::Replace);
        let color = color.depth(DEPTH_FORMAT, nearer, true);
        let depth = RasterDesc::new(FULLSCREEN_VERT).fragment(shaders::DEPTH_FRAG);
        let depth = depth.depth(DEPTH_FORMAT, nearer, true);
        let shadow = RasterDesc::new(shaders::CASTER_VERT).fragment(shaders::CASTER_FRAG);
        let shadow = shadow.depth(SHADOW_FORMAT, nearer, true).depth_clamp();
        Ok(Self {
            color: setup.device.raster_pipeline("sprites", &color)?,
            depth: setup.device.raster_pipeline("sprite depths", &depth)?,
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
        if point == RenderPoint::Begin {
            let _zone = zone("gather sprites");
            self.uploaded = None;
            self.lists.gather(game, &Lens::new(targets.viewpoint, targets.depth.size()), graph)?;
            self.uploaded = self.upload(graph)?;
        }
        let Some(sprites) = self.uploaded else { return Ok(()) };
        match point {
            RenderPoint::Shadows | RenderPoint::SpotShadows
                if self.lists.flags & Sprite::CASTS != 0 =>
            {
                let [plain, all] = sprites.counts;
                for (view, cascade) in (1..).zip(&mut targets.cascades) {
                    let pass = graph.raster("sprite shadows").depth(cascade);
                    sprites.draw(pass.constants([plain, all, view]), &self.shadow);
                }
            }
            // By now the depth image has all that is opaque, whichever module drew it.
            RenderPoint::Decals => self.draw_picture(graph, targets, sprites),
            _ => {}
        }
        Ok(())
    }

    fn add_stats(&mut self, _: &FrameGraph, stats: &mut FrameStats) {
        let counts = self.uploaded.map_or([0; 2], |it| it.counts);
        stats.counts.insert("sprite_runs", vec![counts[1].into()]);
        stats.counts.insert("plain_sprites", vec![counts[0].into()]);
    }
}
