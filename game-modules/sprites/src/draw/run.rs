//! What the device is told of a unit: runs of up to four quads, from back to front.

use super::atlas::Shelf;
use crate::Sprite;
use bunraku::prelude::*;
use std::ops::Range;

pub(super) const QUADS_PER_RUN: u32 = 4;
/// Offsets are in these parts of a texel, and turns in these parts of a circle.
const TEXEL_PARTS: f32 = 8.0;
const TURN_PARTS: u32 = 4096;

/// As `runs.glsl` reads it.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Run {
    anchor: Vec3,
    texel_size: f32,
    /// From the lowest bit: the first quad (23), their number less one (2), mirrored (1),
    /// the sprite's flags (3), and the rank (3).
    quads: u32,
    /// From the lowest bit: the palette (12), the turn (12), and the texels below the anchor (8).
    look: u32,
    offset: [i16; 2],
    tint: [u8; 4],
}

/// How a drawing lies in a composite: it is mirrored, turned and then moved.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lay {
    /// Of the whole composite, relative to the camera.
    pub(super) anchor: Vec3,
    pub(super) texel_size: f32,
    /// Texels right of and below the anchor.
    pub(super) offset: Vec2,
    pub(super) degrees: f32,
    pub(super) is_mirrored: bool,
    pub(super) flags: u8,
    /// Decides between composites at the same depth.
    pub(super) rank: u32,
}

impl Run {
    /// `quads` are the set's own, and from one to [`QUADS_PER_RUN`].
    #[inline]
    pub(super) fn new(sprite: &Sprite, shelf: Shelf, quads: Range<u32>, lay: &Lay) -> Self {
        let flags = lay.flags & (Sprite::LIT | Sprite::HAZY | Sprite::CASTS);
        let turn = (lay.degrees * (TURN_PARTS as f32 / 360.0)) as i32 as u32 % TURN_PARTS;
        Self {
            anchor: lay.anchor,
            texel_size: lay.texel_size,
            quads: (shelf.first_quad + quads.start)
                | (quads.end - quads.start - 1) << 23
                | u32::from(lay.is_mirrored) << 25
                | u32::from(flags) << 26
                | lay.rank << 29,
            look: (shelf.first_palette + u32::from(sprite.palette)) | turn << 12,
            offset: (lay.offset * TEXEL_PARTS).to_array().map(|it| it as i16),
            tint: sprite.tint,
        }
    }

    /// Says how far the whole composite reaches below its anchor, to the next texel.
    #[inline]
    pub(super) fn reaching(mut self, below: f32) -> Self {
        self.look |= u32::from((below + 0.999) as u8) << 24;
        self
    }
}

impl Lay {
    /// Where a point of the drawing lands.
    pub(super) fn place(&self, point: Vec2) -> Vec2 {
        let mirrored = Vec2::new(if self.is_mirrored { -point.x } else { point.x }, point.y);
        if self.degrees == 0.0 {
            return self.offset + mirrored;
        }
        self.offset + crate::set::art::turn_of(self.degrees).rotate(mirrored)
    }
}
