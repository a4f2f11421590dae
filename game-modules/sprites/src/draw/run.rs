//! What the device is told of a unit: runs of up to four quads, from back to front.

use super::atlas::Shelf;
use crate::{
    Sprite, SpriteSet,
    set::score::{Beat, Side},
};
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
    /// From the lowest bit: the palette (12), the turn (12), and `nearer` (8).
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
    /// Texels by which its plane is in front of its anchor.
    pub(super) nearer: i8,
}

/// All of a run that a beat and a view decide, worked out once. Most units need no more.
/// `runs.glsl` reads it too.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Stencil {
    quads: u32,
    look: u32,
    offset: [i16; 2],
    pub(super) texel_size: f32,
    /// In texels; 0 if the pose is not one run that stands at the unit's place.
    pub(super) radius: f32,
}

impl Stencil {
    pub(super) fn new(set: &SpriteSet, shelf: Shelf, beat: &Beat, side: Side) -> Self {
        let drawing = &set.art.drawings[side.drawing as usize];
        let count = drawing.quads.len() as u32;
        if beat.forward != 0.0 || !beat.air.is_empty() || !(1..=QUADS_PER_RUN).contains(&count) {
            return bytemuck::Zeroable::zeroed();
        }
        Self {
            quads: quad_bits(shelf, drawing.quads.clone(), side.is_mirrored),
            look: shelf.first_palette,
            offset: [0, (-beat.up * TEXEL_PARTS) as i16],
            texel_size: set.metres_per_texel,
            radius: drawing.radius + beat.up.abs() + 1.0,
        }
    }

    #[inline]
    pub(super) fn run(&self, sprite: &Sprite, anchor: Vec3, rank: u32) -> Run {
        Run {
            anchor,
            texel_size: sprite.texel_size(),
            quads: self.quads | unit_bits(sprite.flags, rank),
            look: self.look + u32::from(sprite.palette),
            offset: self.offset,
            tint: sprite.colors(),
        }
    }
}

fn quad_bits(shelf: Shelf, quads: Range<u32>, is_mirrored: bool) -> u32 {
    (shelf.first_quad + quads.start)
        | (quads.end - quads.start - 1) << 23
        | u32::from(is_mirrored) << 25
}

#[inline]
fn unit_bits(flags: u8, rank: u32) -> u32 {
    u32::from(flags & (Sprite::LIT | Sprite::HAZY | Sprite::CASTS)) << 26 | rank << 29
}

impl Run {
    /// `quads` are the set's own, and from one to [`QUADS_PER_RUN`].
    #[inline]
    pub(super) fn new(sprite: &Sprite, shelf: Shelf, quads: Range<u32>, lay: &Lay) -> Self {
        let turn = (lay.degrees * (TURN_PARTS as f32 / 360.0)) as i32 as u32 % TURN_PARTS;
        Self {
            anchor: lay.anchor,
            texel_size: lay.texel_size,
            quads: quad_bits(shelf, quads, lay.is_mirrored) | unit_bits(lay.flags, lay.rank),
            look: (shelf.first_palette + u32::from(sprite.palette))
                | turn << 12
                | (lay.nearer as u32) << 24,
            offset: (lay.offset * TEXEL_PARTS).to_array().map(|it| it as i16),
            tint: sprite.colors(),
        }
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
