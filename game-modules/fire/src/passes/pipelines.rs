//! All pipelines, built at load.

use crate::shaders;
use bunraku::{
    Result,
    gpu::{Blend, ComputePipeline, Device, RasterDesc, RasterPipeline, vk},
    render::{COLOR_FORMAT, DEPTH_FORMAT},
};

pub(super) struct Pipelines {
    pub(super) noise: ComputePipeline,
    pub(super) sheathe: ComputePipeline,
    pub(super) carry: ComputePipeline,
    pub(super) settle: ComputePipeline,
    pub(super) march: RasterPipeline,
    pub(super) behind: RasterPipeline,
    /// Without haze, and with it.
    pub(super) blend: [RasterPipeline; 2],
    pub(super) glow: RasterPipeline,
    pub(super) embers: RasterPipeline,
}

impl Pipelines {
    pub(super) fn new(device: &Device) -> Result<Self> {
        let draw = |vertex, fragment, blend| {
            RasterDesc::new(vertex).fragment(fragment).color(COLOR_FORMAT, blend)
        };
        let on_tiles = |fragment, blend| draw(shaders::TILES_VERT, fragment, blend);
        let march = on_tiles(shaders::MARCH_FRAG, Blend::Replace)
            .color(COLOR_FORMAT, Blend::Replace)
            .color(COLOR_FORMAT, Blend::Replace);
        let behind = on_tiles(shaders::BEHIND_FRAG, Blend::Replace);
        let blend = |has_haze, blend| {
            let desc = on_tiles(shaders::BLEND_FRAG, blend).specialization(&[has_haze]);
            device.raster_pipeline("blend fire", &desc)
        };
        let glow = draw(shaders::GLOW_VERT, shaders::GLOW_FRAG, Blend::Premultiplied)
            .cull(vk::CullModeFlags::FRONT);
        let embers = draw(shaders::EMBERS_VERT, shaders::EMBERS_FRAG, Blend::Additive);
        let embers = embers.depth(DEPTH_FORMAT, vk::CompareOp::GREATER_OR_EQUAL, false);
        Ok(Self {
            noise: device.compute_pipeline(shaders::NOISE_COMP, &[])?,
            sheathe: device.compute_pipeline(shaders::SHEATHE_COMP, &[])?,
            carry: device.compute_pipeline(shaders::CARRY_COMP, &[])?,
            settle: device.compute_pipeline(shaders::SETTLE_COMP, &[])?,
            march: device.raster_pipeline("march fire", &march)?,
            behind: device.raster_pipeline("behind fire", &behind)?,
            blend: [blend(0, Blend::Premultiplied)?, blend(1, Blend::Replace)?],
            glow: device.raster_pipeline("hot surfaces", &glow)?,
            embers: device.raster_pipeline("embers", &embers)?,
        })
    }
}
