//! From radiance to the finished picture: tone mapping and grading, anti-aliasing, then enlarging.

use super::bloom::{Glow, texel};
use crate::{
    FrameInput, GradeSettings, RenderError, RenderSettings, ToneCurve, layout::shader_struct,
};
use bunraku_gpu::{Blend, Device, ImageDesc, RasterDesc, RasterPipeline, vk};
use bunraku_graph::{FrameGraph, Image};
use bunraku_shaders::render::{ANTI_ALIAS_FRAG, FULLSCREEN_VERT, TONE_MAP_FRAG, UPSCALE_FRAG};
use glam::Vec3;

/// How often the grain changes in a second of game time.
const GRAIN_RATE: f32 = 24.0;

shader_struct! {
    struct ToneMapping as "Constants" in TONE_MAP_FRAG, tested by tone_mapping_matches {
        exposure: Vec3,
        bloom_strength: f32,
        black: Vec3,
        curve: u32,
        white: Vec3,
        added_contrast: f32,
        added_saturation: f32,
        vignette: f32,
        grain: f32,
        grain_seed: u32,
    }
}

pub(crate) struct Display {
    tone_map: RasterPipeline,
    plain_tone_map: RasterPipeline,
    anti_alias: RasterPipeline,
    upscale: RasterPipeline,
    format: vk::Format,
}

impl Display {
    pub(crate) fn new(device: &Device, format: vk::Format) -> Result<Self, RenderError> {
        let desc = |shader| {
            RasterDesc::new(FULLSCREEN_VERT).fragment(shader).color(format, Blend::Replace)
        };
        Ok(Self {
            tone_map: device.raster_pipeline("tone map", &desc(TONE_MAP_FRAG))?,
            plain_tone_map: device
                .raster_pipeline("plain tone map", &desc(TONE_MAP_FRAG).specialization(&[1]))?,
            anti_alias: device.raster_pipeline("anti-alias", &desc(ANTI_ALIAS_FRAG))?,
            upscale: device.raster_pipeline("upscale", &desc(UPSCALE_FRAG))?,
            format,
        })
    }

    /// `size` is that at which the scene was drawn.
    pub(crate) fn finish(
        &self,
        graph: &mut FrameGraph,
        radiance: Image,
        glow: Option<Glow>,
        input: &FrameInput<'_>,
        size: [u32; 2],
        output: &mut Image,
    ) {
        if size == output.size() {
            return self.develop(graph, radiance, glow, input, output);
        }
        let mut small = graph.image("scaled picture", ImageDesc::new(self.format, size));
        self.develop(graph, radiance, glow, input, &mut small);
        graph.raster("upscale").read("picture", small).color(output).fullscreen(&self.upscale);
    }

    fn develop(
        &self,
        graph: &mut FrameGraph,
        radiance: Image,
        glow: Option<Glow>,
        input: &FrameInput<'_>,
        output: &mut Image,
    ) {
        if !input.settings.post.anti_aliasing {
            return self.tone_map(graph, radiance, glow, input, output);
        }
        let mut mapped = graph.image_like("tone mapped", *output);
        self.tone_map(graph, radiance, glow, input, &mut mapped);
        graph
            .raster("anti-alias")
            .read("picture", mapped)
            .color(output)
            .constants(texel(mapped))
            .fullscreen(&self.anti_alias);
    }

    fn tone_map(
        &self,
        graph: &mut FrameGraph,
        radiance: Image,
        glow: Option<Glow>,
        input: &FrameInput<'_>,
        target: &mut Image,
    ) {
        let glow = glow.unwrap_or(Glow { image: radiance, strength: 0.0 });
        let RenderSettings { post, grade, .. } = input.settings;
        let constants = ToneMapping {
            exposure: grade.tint * post.exposure.exp2(),
            bloom_strength: glow.strength,
            black: grade.shadows,
            curve: post.tone_curve as u32,
            white: grade.highlights,
            added_contrast: grade.contrast - 1.0,
            added_saturation: grade.saturation - 1.0,
            vignette: grade.vignette,
            grain: grade.grain,
            grain_seed: (input.time * GRAIN_RATE) as u32,
        };
        let is_plain = post.tone_curve == ToneCurve::Neutral
            && *grade == GradeSettings { tint: grade.tint, ..GradeSettings::default() };
        graph
            .raster("tone map")
            .read("radiance", radiance)
            .read("bloom", glow.image)
            .color(target)
            .constants(constants)
            .fullscreen(if is_plain { &self.plain_tone_map } else { &self.tone_map });
    }
}
