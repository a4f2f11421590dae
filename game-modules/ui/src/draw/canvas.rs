//! The frame's quads, in the order in which they are drawn. Lengths are in pixels.

use super::textures::{Sheet, Slot};
use crate::{Color, geometry::Rect};
use bunraku::math::Vec2;
use std::ops::Range;

/// The constants `KIND_*` of `quad.glsl`.
#[derive(Clone, Copy)]
enum Kind {
    Box,
    Shadow,
    Texture,
    Pixelated,
}

/// One instance of `quad.vert`, which `quad.glsl` explains.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Quad {
    pub(super) rect: [f32; 4],
    pub(super) clip: [f32; 4],
    pub(super) texels: [f32; 4],
    pub(super) shape: [f32; 4],
    pub(super) top: [u8; 4],
    pub(super) bottom: [u8; 4],
    pub(super) border: [u8; 4],
    pub(super) source: [u16; 2],
}

/// How a box looks.
#[derive(Clone, Copy)]
pub(super) struct Surface {
    pub(super) top: Color,
    pub(super) bottom: Color,
    pub(super) border: (f32, Color),
    pub(super) radius: f32,
    /// The spread, how far it falls, and the colour.
    pub(super) shadow: (f32, f32, Color),
}

impl Surface {
    pub(super) const fn flat(color: Color, radius: f32) -> Self {
        let (border, shadow) = ((0.0, Color::CLEAR), (0.0, 0.0, Color::CLEAR));
        Self { top: color, bottom: color, border, radius, shadow }
    }

    /// A little lighter at the top than at the bottom.
    pub(super) fn lit(color: Color, radius: f32, relief: f32) -> Self {
        let (top, bottom) = (color.lighter(relief), color.lighter(-relief));
        Self { top, bottom, ..Self::flat(color, radius) }
    }

    /// From units to pixels. Borders get whole pixels, so that they are sharp.
    pub(super) fn scaled(self, scale: f32) -> Self {
        let (width, (spread, fall, color)) = (self.border.0 * scale, self.shadow);
        Self {
            border: (width.round().max(width.min(1.0).ceil()), self.border.1),
            radius: self.radius * scale,
            shadow: (spread * scale, fall * scale, color),
            ..self
        }
    }
}

/// What limits and fades the quads of a node.
#[derive(Clone, Copy)]
pub(super) struct Mask {
    pub(super) clip: Rect,
    pub(super) opacity: f32,
}

#[derive(Default)]
pub(super) struct Canvas {
    pub(super) quads: Vec<Quad>,
    /// The quads at which the sheet changes.
    changes: Vec<(Sheet, u32)>,
}

impl Canvas {
    pub(super) fn clear(&mut self) {
        self.quads.clear();
        self.changes.clear();
    }

    /// One for each draw.
    pub(super) fn batches(&self) -> impl Iterator<Item = (Sheet, Range<u32>)> {
        (0..self.changes.len().max(1)).map(|index| {
            let (sheet, start) = self.changes.get(index).copied().unwrap_or((Sheet::Atlas, 0));
            let end = self.changes.get(index + 1).map_or(self.quads.len() as u32, |next| next.1);
            (sheet, if index == 0 { 0..end } else { start..end })
        })
    }

    /// A box over its shadow.
    pub(super) fn surface(&mut self, rect: Rect, surface: &Surface, mask: Mask) {
        let (spread, fall, color) = surface.shadow;
        if spread > 0.0 {
            let quad = Quad::new(Kind::Shadow, rect, &Surface::flat(color, surface.radius), mask);
            let quad = Quad { shape: [surface.radius, 0.0, spread, fall], ..quad };
            self.push(quad, rect.grown(Vec2::splat(spread + fall)), mask);
        }
        // Most boxes only arrange their children.
        if ![surface.top, surface.bottom, surface.border.1].into_iter().all(Color::is_clear) {
            self.push(Quad::new(Kind::Box, rect, surface, mask), rect, mask);
        }
    }

    /// A box whose colour is multiplied by a bitmap.
    pub(super) fn bitmap(
        &mut self,
        rect: Rect,
        surface: &Surface,
        slot: &Slot,
        is_pixelated: bool,
        mask: Mask,
    ) {
        let kind = if is_pixelated { Kind::Pixelated } else { Kind::Texture };
        self.stamp(rect, &Quad::new(kind, rect, surface, mask), slot, mask);
    }

    /// A bitmap in the look of another quad. All glyphs of a text share one [`Quad::ink`].
    pub(super) fn stamp(&mut self, rect: Rect, look: &Quad, slot: &Slot, mask: Mask) {
        let (texels, source) = (slot.texels.to_array(), [look.source[0], slot.layer]);
        let start = self.quads.len() as u32;
        if self.push(Quad { rect: rect.to_array(), texels, source, ..*look }, rect, mask)
            && self.changes.last().is_none_or(|(sheet, _)| *sheet != slot.sheet)
        {
            self.changes.push((slot.sheet, start));
        }
    }

    /// Leaves out a quad that would change no pixel.
    fn push(&mut self, quad: Quad, reach: Rect, mask: Mask) -> bool {
        let has_ink = [quad.top, quad.bottom, quad.border] != [[0; 4]; 3];
        let is_seen = has_ink && reach.overlaps(mask.clip);
        self.quads.extend(is_seen.then_some(quad));
        is_seen
    }
}

impl Quad {
    pub(super) fn ink(color: Color, mask: Mask) -> Self {
        Self::new(Kind::Texture, Rect::default(), &Surface::flat(color, 0.0), mask)
    }

    fn new(kind: Kind, rect: Rect, surface: &Surface, mask: Mask) -> Self {
        let bytes = |color: Color| color.faded(mask.opacity).bytes();
        Self {
            rect: rect.to_array(),
            clip: mask.clip.to_array(),
            texels: [0.0; 4],
            shape: [surface.radius, surface.border.0, 0.0, 0.0],
            top: bytes(surface.top),
            bottom: bytes(surface.bottom),
            border: if surface.border.0 > 0.0 { bytes(surface.border.1) } else { [0; 4] },
            source: [kind as u16, 0],
        }
    }
}
