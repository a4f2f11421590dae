//! The sky behind the diorama, and the shallow focus that makes it look small.

use super::shaders;
use crate::tactics::{TacticsSettings, camera};
use bunraku::{
    gpu::{Blend, RasterDesc, RasterPipeline, vk},
    graph::FrameGraph,
    prelude::*,
    render::{
        COLOR_FORMAT, DEPTH_FORMAT, FULLSCREEN_VERT, FrameTargets, RenderFeature, RenderPoint,
        RenderSetup,
    },
};

pub(crate) struct Lens {
    backdrop: RasterPipeline,
    focus: RasterPipeline,
}

impl RenderFeature for Lens {
    fn new(setup: &RenderSetup<'_>) -> Result<Self> {
        let pass = |shader| {
            RasterDesc::new(FULLSCREEN_VERT).fragment(shader).color(COLOR_FORMAT, Blend::Replace)
        };
        let backdrop = pass(shaders::BACKDROP_FRAG).depth(
            DEPTH_FORMAT,
            vk::CompareOp::GREATER_OR_EQUAL,
            false,
        );
        Ok(Self {
            backdrop: setup.device.raster_pipeline("backdrop", &backdrop)?,
            focus: setup.device.raster_pipeline("focus", &pass(shaders::FOCUS_FRAG))?,
        })
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        let blur = game.settings.get::<TacticsSettings>().blur;
        match point {
            RenderPoint::Begin => targets.draws_sky = false,
            RenderPoint::Opaque => {
                let pass = graph.raster("backdrop").color(&mut targets.color);
                pass.depth_read_only(targets.depth).commands(|commands| {
                    commands.pipeline(&self.backdrop);
                    commands.draw(0..3, 0..1);
                });
            }
            RenderPoint::PostProcess if blur > 0.0 => {
                let mut focused = graph.image_like("focused", targets.color);
                let pass = graph.raster("focus").color(&mut focused);
                let pass = pass.read("source", targets.color).read("depth", targets.depth);
                pass.constants([camera::NEAR, camera::DISTANCE, blur]).fullscreen(&self.focus);
                targets.color = focused;
            }
            _ => {}
        }
        Ok(())
    }
}
