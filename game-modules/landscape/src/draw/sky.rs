//! Fills the background with the night: its gradient, clouds, stars and the moon.

use super::{
    in_scene,
    view::{View, wrapped},
};
use crate::{NightSettings, settings::within, shaders};
use bunraku::{
    gpu::{self, Blend, Device, RasterPipeline, SamplerDesc},
    graph::FrameGraph,
    math::vec3,
    prelude::*,
    render::{FrameTargets, SkyKind, SkySettings},
};
use bytemuck::{Pod, Zeroable};
use std::f32::consts::PI;

/// Those of the grid of `backdrop.vert`.
const BACKDROP_VERTICES: u32 = 6 * 16 * 24;
/// The metres of wind after which the clouds repeat.
const CLOUD_SPAN: f64 = 2500.0;
const MOON_COLOR: Vec3 = vec3(0.92, 0.96, 1.0);

/// `Constants` of `clouds.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Constants {
    cloud_drift: Vec2,
    cloudiness: f32,
    moon_radius: f32,
    moon_color: Vec3,
    star_brightness: f32,
    moon_light: Vec3,
}

pub(super) struct SkyPass {
    backdrop: RasterPipeline,
    stars: RasterPipeline,
    moon: RasterPipeline,
}

/// Any other sky is the engine's to draw.
pub(super) fn is_night(game: &Context) -> bool {
    let sky = game.settings.get::<SkySettings>();
    sky.kind == SkyKind::Night && sky.file.is_empty()
}

impl SkyPass {
    pub(super) fn new(device: &Device) -> Result<Self> {
        let build = |name, vertex, fragment, blend| {
            device.raster_pipeline(name, &in_scene(vertex, fragment, blend, false))
        };
        Ok(Self {
            backdrop: build(
                "night",
                shaders::BACKDROP_VERT,
                shaders::BACKDROP_FRAG,
                Blend::Replace,
            )?,
            stars: build("stars", shaders::STARS_VERT, shaders::STARS_FRAG, Blend::Additive)?,
            moon: build("moon", shaders::MOON_VERT, shaders::MOON_FRAG, Blend::Additive)?,
        })
    }

    pub(super) fn draw(
        &self,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        view: &View<'_>,
        noise: &gpu::Image,
    ) {
        if !is_night(view.game) {
            return;
        }
        let night = view.game.settings.get::<NightSettings>();
        let (aside, ahead) = (within(night.moon_phase, -1.0, 1.0) * PI).sin_cos();
        let constants = Constants {
            cloud_drift: wrapped(-view.land.blown(view.game) / CLOUD_SPAN, 1.0),
            cloudiness: within(night.clouds, 0.0, 1.0),
            moon_radius: (within(night.moon_size, 0.0, 0.5) / 2.0).tan(),
            moon_color: MOON_COLOR * within(night.moon_brightness, 0.0, 100.0),
            star_brightness: within(night.star_brightness, 0.0, 100.0),
            moon_light: vec3(0.8 * aside, -0.6 * aside, ahead),
        };
        let stars = night.stars.min(NightSettings::MAX_STARS) as f32 * view.detail.share;
        let draws =
            [(&self.backdrop, BACKDROP_VERTICES), (&self.stars, 3 * stars as u32), (&self.moon, 6)];
        let noise = graph.import_image("landscape noise", noise);
        let pass = graph.raster("night").color(&mut targets.color).depth_read_only(targets.depth);
        let pass = pass.sample("noise", noise, SamplerDesc::LINEAR_REPEAT).constants(constants);
        pass.commands(|commands| {
            for (pipeline, vertices) in draws {
                commands.pipeline(pipeline);
                commands.draw(0..vertices, 0..1);
            }
        });
    }
}
