//! The module's own passes.

use crate::{DissolveSettings, shaders};
use bunraku::{
    gpu::{Blend, ComputePipeline, RasterDesc, RasterPipeline, vk},
    graph::{FrameGraph, RasterPass},
    prelude::*,
    render::{
        COLOR_FORMAT, DEPTH_FORMAT, FrameTargets, RenderFeature, RenderPoint, RenderSetup,
        SHADOW_FORMAT,
    },
};

/// A pass that replaces the picture with one made from it and from the depth.
pub(crate) struct Ink(ComputePipeline);

impl RenderFeature for Ink {
    fn new(setup: &RenderSetup<'_>) -> Result<Self> {
        Ok(Self(setup.device.compute_pipeline(shaders::INK_COMP, &[])?))
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        let strength = game.settings.get::<DissolveSettings>().ink;
        if point != RenderPoint::PostProcess || strength == 0.0 {
            return Ok(());
        }
        let mut inked = graph.image_like("inked", targets.color);
        graph
            .compute("ink", &self.0)
            .read("source", targets.color)
            .read("depth", targets.depth)
            .write("target", &mut inked)
            .constants(strength)
            .dispatch_over(inked);
        targets.color = inked;
        Ok(())
    }
}

/// Geometry that is no model, drawn into the shadow, depth and colour passes.
pub(crate) struct Crystals {
    shadow: RasterPipeline,
    depth: RasterPipeline,
    color: RasterPipeline,
}

impl RenderFeature for Crystals {
    fn new(setup: &RenderSetup<'_>) -> Result<Self> {
        let with_depth = |format| {
            RasterDesc::new(shaders::CRYSTALS_VERT).depth(
                format,
                vk::CompareOp::GREATER_OR_EQUAL,
                true,
            )
        };
        let color = with_depth(DEPTH_FORMAT)
            .fragment(shaders::CRYSTALS_FRAG)
            .color(COLOR_FORMAT, Blend::Replace);
        Ok(Self {
            shadow: setup
                .device
                .raster_pipeline("crystal shadows", &with_depth(SHADOW_FORMAT).depth_clamp())?,
            depth: setup.device.raster_pipeline("crystal depth", &with_depth(DEPTH_FORMAT))?,
            color: setup.device.raster_pipeline("crystals", &color)?,
        })
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        let count = game.settings.get::<DissolveSettings>().crystals;
        let draw = |pass: RasterPass<'_>, pipeline: &RasterPipeline, view: u32| {
            pass.constants([view, count]).commands(|commands| {
                commands.pipeline(pipeline);
                commands.draw(0..24, 0..count);
            });
        };
        match point {
            RenderPoint::Shadows | RenderPoint::SpotShadows => {
                for (view, cascade) in (1..).zip(&mut targets.cascades) {
                    draw(graph.raster("crystal shadows").depth(cascade), &self.shadow, view);
                }
            }
            RenderPoint::Depth => {
                draw(graph.raster("crystal depth").depth(&mut targets.depth), &self.depth, 0);
            }
            RenderPoint::Opaque => {
                draw(
                    graph.raster("crystals").color(&mut targets.color).depth(&mut targets.depth),
                    &self.color,
                    0,
                );
            }
            _ => {}
        }
        Ok(())
    }
}
