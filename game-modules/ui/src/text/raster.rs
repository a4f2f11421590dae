//! Glyphs as pixels, at the size at which they are shown.

use super::typesetter::{Glyph, Typesetter};
use crate::draw::Bitmap;
use bunraku::math::{IVec2, UVec2, Vec2};
use cosmic_text::{CacheKey, CacheKeyFlags, SwashCache, SwashContent};

/// Pixels to the em. Larger glyphs are neither hinted nor placed between pixels.
const MAX_FINE_SIZE: f32 = 64.0;
/// Larger text is drawn at this size, which bounds the memory of one glyph.
const MAX_SIZE: f32 = 2048.0;
/// How much darker a halo is than the plain blur of its glyph.
const HALO_GAIN: f32 = 2.2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct GlyphKey {
    glyph: CacheKey,
    /// The pixels that its halo reaches, or 0 for the glyph itself.
    halo: u8,
}

impl GlyphKey {
    /// Also gives the pixel of its origin. `size` and `origin` are in pixels.
    pub(crate) fn new(glyph: &Glyph, size: f32, origin: Vec2, halo: u8) -> (Self, Vec2) {
        let (flags, x) = match size {
            ..=MAX_FINE_SIZE => (CacheKeyFlags::empty(), origin.x),
            _ => (CacheKeyFlags::DISABLE_HINTING, origin.x.round()),
        };
        let size = ((size * 8.0).round() / 8.0).clamp(0.125, MAX_SIZE);
        let (key, x, _) =
            CacheKey::new(glyph.face, glyph.index, size, (x, 0.0), glyph.weight, flags);
        (Self { glyph: key, halo }, Vec2::new(x as f32, origin.y.round()))
    }
}

pub(crate) struct Rasteriser(SwashCache);

impl Rasteriser {
    pub(crate) fn new() -> Self {
        Self(SwashCache::new())
    }

    /// `None` for a glyph without ink.
    pub(crate) fn draw(&mut self, typesetter: &mut Typesetter, key: GlyphKey) -> Option<Bitmap> {
        let image = self.0.get_image_uncached(&mut typesetter.system, key.glyph)?;
        let size = UVec2::new(image.placement.width, image.placement.height);
        let is_colored = image.content == SwashContent::Color;
        let mut texels: Vec<[u8; 4]> = match image.content {
            SwashContent::Mask => image.data.iter().map(|coverage| [*coverage; 4]).collect(),
            _ => image.data.as_chunks().0.to_vec(),
        };
        if texels.is_empty() || texels.len() != size.element_product() as usize {
            return None;
        }
        // Layered emoji come premultiplied, and bitmap emoji do not.
        if texels.iter().any(|texel| texel.iter().any(|channel| *channel > texel[3])) {
            texels.iter_mut().for_each(|texel| *texel = Bitmap::premultiply(*texel));
        }
        let offset = IVec2::new(image.placement.left, -image.placement.top);
        let bitmap = Bitmap { size, offset, is_colored, texels };
        Some(if key.halo == 0 { bitmap } else { halo(&bitmap, key.halo.into()) })
    }
}

/// The glyph's coverage, blurred by a tent that reaches `reach` pixels.
fn halo(glyph: &Bitmap, reach: usize) -> Bitmap {
    let total = ((reach + 1) * (reach + 1)) as f32;
    // Widens each row, and turns the rows into columns.
    let blur = |values: Vec<f32>, width: usize| {
        let height = values.len() / width;
        let mut turned = vec![0.0; (width + 2 * reach) * height];
        for (at, value) in values.iter().enumerate().filter(|(_, value)| **value > 0.0) {
            for step in 0..=2 * reach {
                let weight = (reach + 1 - step.abs_diff(reach)) as f32 / total;
                turned[(at % width + step) * height + at / width] += value * weight;
            }
        }
        turned
    };
    let coverage = glyph.texels.iter().map(|texel| f32::from(texel[3])).collect();
    let blurred = blur(blur(coverage, glyph.size.x as usize), glyph.size.y as usize);
    Bitmap {
        size: glyph.size + 2 * reach as u32,
        offset: glyph.offset - reach as i32,
        is_colored: false,
        texels: blurred.iter().map(|value| [(value * HALO_GAIN) as u8; 4]).collect(),
    }
}
