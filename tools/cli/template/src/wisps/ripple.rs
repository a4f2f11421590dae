//! The ring of light that a gathered wisp sends over everything. `shaders/ripple.frag` draws it.

use super::{GLOW, WispSettings};
use crate::shaders;
use bunraku::gpu::{Blend, RasterDesc, RasterPipeline};
use bunraku::render::{
    COLOR_FORMAT, FULLSCREEN_VERT, FrameTargets, RenderFeature, RenderPoint, RenderSetup,
};
use bunraku::{STEP, graph::FrameGraph, prelude::*};

/// Metres a second.
const SPEED: f32 = 7.0;
/// The radius at which it has faded away.
const REACH: f32 = 16.0;

pub(super) struct Ripple {
    center: Vec3,
    radius: f32,
}

impl Ripple {
    pub(super) fn new(center: Vec3) -> Self {
        Self { center, radius: 0.0 }
    }
}

pub(super) fn spread(game: &mut Context) -> Result<()> {
    let mut spent = Vec::new();
    for (entity, ripple) in game.world.query_mut::<(Entity, &mut Ripple)>() {
        ripple.radius += SPEED * STEP;
        if ripple.radius >= REACH {
            spent.push(entity);
        }
    }
    spent.into_iter().try_for_each(|entity| game.world.despawn(entity).map_err(Error::other))
}

pub(super) struct RipplePass(RasterPipeline);

impl RenderFeature for RipplePass {
    fn new(setup: &RenderSetup<'_>) -> Result<Self> {
        let shaders = RasterDesc::new(FULLSCREEN_VERT).fragment(shaders::RIPPLE_FRAG);
        let description = shaders.color(COLOR_FORMAT, Blend::Replace);
        Ok(Self(setup.device.raster_pipeline("ripple", &description)?))
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        let brightness = game.settings.get::<WispSettings>().ripple;
        if point != RenderPoint::PostProcess || brightness == 0.0 {
            return Ok(());
        }
        for ripple in &mut game.world.query::<&Ripple>() {
            let glow = GLOW * brightness * (1.0 - ripple.radius / REACH);
            let mut lit = graph.image_like("rippled", targets.color);
            graph
                .raster("ripple")
                .color(&mut lit)
                .read("source", targets.color)
                .read("depth", targets.depth)
                .constants([ripple.center.extend(ripple.radius), glow.extend(0.0)])
                .fullscreen(&self.0);
            targets.color = lit;
        }
        Ok(())
    }
}
