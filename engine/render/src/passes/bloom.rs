//! Spreads bright light through a pyramid of halved images.

use crate::{COLOR_FORMAT, PostSettings, RenderError};
use bunraku_gpu::{Blend, Device, ImageDesc, RasterDesc, RasterPipeline};
use bunraku_graph::{FrameGraph, Image};
use bunraku_shaders::render::{BLOOM_DOWN_FRAG, BLOOM_UP_FRAG, FULLSCREEN_VERT};
use glam::{UVec2, Vec2};

/// The pyramid stops at about this height, so the glow covers the same share of any picture.
const SMALLEST_SIDE: u32 = 8;
/// Tells `bloom_down.frag` to keep everything.
const NO_THRESHOLD: f32 = -1.0;

/// The blurred bright light, and the factor by which it is added to the picture.
#[derive(Clone, Copy)]
pub(crate) struct Glow {
    pub(crate) image: Image,
    pub(crate) strength: f32,
}

pub(crate) struct Bloom {
    down: RasterPipeline,
    up: RasterPipeline,
}

impl Bloom {
    pub(crate) fn new(device: &Device) -> Result<Self, RenderError> {
        let desc = |shader, blend| {
            RasterDesc::new(FULLSCREEN_VERT).fragment(shader).color(COLOR_FORMAT, blend)
        };
        Ok(Self {
            down: device.raster_pipeline("bloom down", &desc(BLOOM_DOWN_FRAG, Blend::Replace))?,
            up: device.raster_pipeline("bloom up", &desc(BLOOM_UP_FRAG, Blend::Additive))?,
        })
    }

    pub(crate) fn spread(
        &self,
        graph: &mut FrameGraph,
        radiance: Image,
        settings: &PostSettings,
    ) -> Option<Glow> {
        if settings.bloom <= 0.0 {
            return None;
        }
        let size = radiance.size().map(|side| side.div_ceil(2));
        let levels = (size[0].min(size[1]) / SMALLEST_SIDE).max(1).ilog2() + 1;
        let pyramid = graph.image("bloom", ImageDesc::new(COLOR_FORMAT, size).mips(levels));
        let threshold = settings.bloom_threshold / settings.exposure.exp2();
        let image = self.blur(graph, radiance, pyramid, 0..levels, threshold);
        Some(Glow { image, strength: settings.bloom / levels as f32 })
    }

    /// Halves `source` into the first of `levels`, and adds the blur of all later ones to it.
    fn blur(
        &self,
        graph: &mut FrameGraph,
        source: Image,
        pyramid: Image,
        levels: std::ops::Range<u32>,
        threshold: f32,
    ) -> Image {
        let mut level = pyramid.mip(levels.start);
        graph
            .raster("bloom down")
            .read("source", source)
            .color(&mut level)
            .constants(texel(source).extend(threshold))
            .fullscreen(&self.down);
        if levels.len() > 1 {
            let coarser =
                self.blur(graph, level, pyramid, levels.start + 1..levels.end, NO_THRESHOLD);
            graph
                .raster("bloom up")
                .read("source", coarser)
                .color(&mut level)
                .constants(texel(coarser))
                .fullscreen(&self.up);
        }
        level
    }
}

/// The size of one texel in UV space.
pub(crate) fn texel(image: Image) -> Vec2 {
    UVec2::from(image.size()).as_vec2().recip()
}
