//! Marches the mist in a small picture, and lays that over the frame.

use super::{
    lamps::Lamps,
    rings::Rings,
    view::{View, wrapped},
};
use crate::{
    MistSettings,
    settings::{color_within, within},
    shaders,
};
use bunraku::{
    gpu::{self, Blend, Device, ImageDesc, RasterDesc, RasterPipeline, SamplerDesc, vk},
    graph::FrameGraph,
    math::{UVec2, vec4},
    prelude::*,
    render::{COLOR_FORMAT, FULLSCREEN_VERT, FrameTargets, Projection},
};
use bytemuck::{Pod, Zeroable};

const NEARNESS_FORMAT: vk::Format = vk::Format::R32_SFLOAT;
/// As in `march.frag`.
const WISP_SPAN: f64 = 48.0;
/// The wind is slower on the ground by this share.
const GROUND_WIND: f64 = 0.3;
/// Radians a second through the cycle in which the wisps change their shapes.
const CHURN: f64 = 0.12;

/// `Constants` of `march.frag`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct March {
    lens: [f32; 4],
    floor_map: [f32; 4],
    wisp_map: [Vec2; 2],
    albedo: Vec3,
    density: f32,
    inverse_height: f32,
    wisps: f32,
    glow: f32,
    steps: u32,
    shrink: u32,
    valley_density: f32,
    inverse_valley_height: f32,
}

/// `Constants` of `veil.frag`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Veil {
    lens: [f32; 4],
    texel: Vec2,
    scale: f32,
    shift: f32,
}

pub(super) struct MistPasses {
    march: RasterPipeline,
    veil: RasterPipeline,
}

impl MistPasses {
    pub(super) fn new(device: &Device) -> Result<Self> {
        let over = |shader, blend| {
            RasterDesc::new(FULLSCREEN_VERT).fragment(shader).color(COLOR_FORMAT, blend)
        };
        let march =
            over(shaders::MARCH_FRAG, Blend::Replace).color(NEARNESS_FORMAT, Blend::Replace);
        Ok(Self {
            march: device.raster_pipeline("march mist", &march)?,
            veil: device
                .raster_pipeline("mist", &over(shaders::VEIL_FRAG, Blend::Premultiplied))?,
        })
    }

    pub(super) fn draw(
        &self,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        view: &View<'_>,
        rings: &Rings,
        lamps: &Lamps,
        noise: &gpu::Image,
    ) {
        let march = March::new(view, rings);
        if march.density == 0.0 {
            return;
        }
        let size = targets.depth.size().map(|side| side.div_ceil(march.shrink));
        let mut veil = graph.image("mist", ImageDesc::new(COLOR_FORMAT, size));
        let mut nearness = graph.image("mist nearness", ImageDesc::new(NEARNESS_FORMAT, size));
        let (rings, lamps) = (rings.import(graph), lamps.upload(graph));
        let noise = graph.import_image("landscape noise", noise);
        graph
            .raster("march mist")
            .read("rings", rings)
            .read("Lamps", lamps)
            .read("depths", targets.depth)
            .sample("noise", noise, SamplerDesc::LINEAR_REPEAT)
            .color(&mut veil)
            .color(&mut nearness)
            .constants(march)
            .fullscreen(&self.march);

        let scale = (march.shrink as f32).recip();
        let shift = -((march.shrink / 2) as f32 + 0.5) * scale;
        let texel = UVec2::from(size).as_vec2().recip();
        graph
            .raster("mist")
            .read("depths", targets.depth)
            .read("veil", veil)
            .sample("veil_nearness", nearness, SamplerDesc::NEAREST_CLAMP)
            .color(&mut targets.color)
            .constants(Veil { lens: march.lens, texel, scale, shift })
            .fullscreen(&self.veil);
    }
}

impl March {
    fn new(view: &View<'_>, rings: &Rings) -> Self {
        let mist = view.game.settings.get::<MistSettings>();
        let density = within(mist.density, 0.0, 2.0);
        let in_wisps = (view.place() - view.land.blown(view.game) * GROUND_WIND) / WISP_SPAN;
        let (sine, cosine) = (view.game.clocks.game_time() * CHURN).sin_cos();
        let lens = match view.camera.projection {
            Projection::Perspective { near, .. } => vec4(1.0, 0.0, 0.0, near),
            Projection::Orthographic { far, .. } => vec4(0.0, 1.0, -far, far + 0.01),
            _ => Vec4::W,
        };
        Self {
            lens: lens.into(),
            floor_map: rings.floor_mapping(view.place()).into(),
            wisp_map: [wrapped(in_wisps, 1.0), Vec2::new(cosine as f32, sine as f32)],
            albedo: color_within(mist.color, 4.0),
            density,
            inverse_height: within(mist.height, 0.05, 50.0).recip(),
            wisps: within(mist.wisps, 0.0, 1.0),
            glow: within(mist.glow, 0.0, 50.0),
            steps: view.detail.mist_steps,
            shrink: view.detail.mist_shrink,
            valley_density: density * within(mist.valleys, 0.0, 1.0),
            inverse_valley_height: within(mist.valley_height, 0.5, 1000.0).recip(),
        }
    }
}
