//! Crowds. Most units show one run of their set as it is drawn, so the device is told only where
//! they stand and which stencil they show. Every instruction of `copy` counts.

use super::{
    atlas::Atlas,
    gather::{Instant, Lists},
    run::Stencil,
};
use crate::{
    Sprite, SpritePlace, View,
    set::outfit::{Dress, Outfit},
};
use bunraku::{
    gpu,
    graph::{Buffer, FrameGraph},
    math::{BVec3, Vec4Swizzles},
    prelude::*,
};
use std::sync::Arc;

/// Units are culled together while this many in a row are all in the picture.
const BLOCK: usize = 256;
/// They go to the device in pieces of this many, which stay in the processor's cache till then.
const PIECE: usize = 8192;
const KNOWN_OUTFITS: usize = 256;

/// As `runs.glsl` reads it: the anchor, and in place of `w` these fields. From the lowest bit: the
/// view (3), the rank (3), the palette (8), the sprite's flags (3), and the atlas's beat (15).
type Unit = Vec4;
const LOOK_SHIFT: u32 = 6;
const FLAGS_SHIFT: u32 = 14;
const BEAT_SHIFT: u32 = 17;
/// What that field can count.
pub(super) const MAX_PLAIN_BEATS: usize = 1 << (u32::BITS - BEAT_SHIFT);

/// A beat's bits of a unit, or [`Self::NONE`].
#[derive(Clone, Copy, PartialEq)]
pub(super) struct BeatBits(u32);

impl BeatBits {
    const NONE: Self = Self(u32::MAX);

    pub(super) fn new(beat: usize, stencils: &[Stencil; 8]) -> Self {
        let is_plain = beat < MAX_PLAIN_BEATS && stencils.iter().all(|it| it.radius > 0.0);
        if is_plain { Self((beat as u32) << BEAT_SHIFT) } else { Self::NONE }
    }
}

/// This frame's plain units.
pub(super) struct PlainUnits {
    /// The first `waiting` are not yet sent.
    piece: Vec<Unit>,
    waiting: usize,
    sent: usize,
    /// For more than a piece.
    buffer: Option<gpu::Buffer>,
    /// The address of a plain outfit, and its set's first beat in the atlas.
    known: [(usize, usize); KNOWN_OUTFITS],
}

impl Default for PlainUnits {
    fn default() -> Self {
        let (piece, known) = (vec![Unit::ZERO; PIECE + BLOCK], [(0, 0); KNOWN_OUTFITS]);
        Self { piece, waiting: 0, sent: 0, buffer: None, known }
    }
}

/// All that decides whether a unit that holds nothing is plain.
#[derive(Clone, Copy)]
struct Sieve<'a> {
    known: &'a [(usize, usize); KNOWN_OUTFITS],
    beats: &'a [BeatBits],
}

impl Sieve<'_> {
    /// A plain unit's fields, but for the view.
    #[inline(always)]
    fn bits(self, sprite: &Sprite, id: u32) -> Option<u32> {
        let (address, slot) = slot_of(&sprite.outfit);
        let (known, first_beat) = self.known[slot];
        (known == address).then_some(())?;
        let beat = *self.beats.get(first_beat + sprite.shown.beat() as usize)?;
        (beat != BeatBits::NONE).then_some(())?;
        Some(beat.0 + (sprite.plain_look()? << LOOK_SHIFT) + (Instant::rank(id) << 3))
    }
}

#[inline(always)]
fn slot_of(outfit: &Arc<Outfit>) -> (usize, usize) {
    let address = Arc::as_ptr(outfit).addr();
    (address, address / 16 % KNOWN_OUTFITS)
}

/// Takes a place to its anchor in the picture, and to its view in the lowest bits of `w`, with the
/// sums of `Instant::stand_at` and [`View::of`].
#[derive(Clone, Copy)]
struct Placing {
    high: Vec4,
    scale: Vec4,
    low: Vec4,
    lag: Vec4,
}

impl Placing {
    fn at(now: &Instant<'_>) -> Self {
        Self {
            high: now.lens.high.extend(View::nudged(now.lens.azimuth)),
            scale: Vec3::ONE.extend(View::STEPS_PER_RADIAN),
            low: now.lens.low.extend(-View::ROUNDER),
            lag: Vec3::splat(now.lag).extend(0.0),
        }
    }
}

/// Writes units up to the first that is not plain, widens `bounds`, and returns their number.
#[inline(never)]
fn copy(
    (sprites, places, ids): Columns<'_>,
    sieve: Sieve<'_>,
    placing: Placing,
    units: &mut [Unit],
    bounds: &mut [Vec4; 2],
) -> usize {
    let count = sprites.len();
    let (places, ids, units) = (&places[..count], &ids[..count], &mut units[..count]);
    let ([mut low, mut high], mut index) = (*bounds, 0);
    while index < count {
        let Some(bits) = sieve.bits(&sprites[index], ids[index]) else { break };
        let [now, before] = places[index].lanes();
        let unit = (now - placing.high) * placing.scale - placing.low;
        let unit = unit + (before - now) * placing.lag;
        (low, high) = (low.min(unit), high.max(unit));
        units[index] = unit;
        units[index].w = f32::from_bits(bits + (unit.w.to_bits() & 7));
        index += 1;
    }
    *bounds = [low, high];
    index
}

type Columns<'a> = (&'a [Sprite], &'a [SpritePlace], &'a [u32]);

impl Lists {
    /// Adds units that have a [`SpritePlace`], plain or not.
    pub(super) fn add_placed(
        &mut self,
        now: &Instant<'_>,
        (sprites, places, ids): Columns<'_>,
        graph: &mut FrameGraph,
    ) -> Result<()> {
        let placing = Placing::at(now);
        for start in (0..sprites.len()).step_by(BLOCK) {
            let (mut at, end) = (start, sprites.len().min(start + BLOCK));
            let (first, mut bounds) = (self.plain.waiting, [Vec4::MAX, Vec4::MIN]);
            while at < end {
                let holder = self.first_holder(&ids[at..end]).map_or(end, |it| at + it);
                let free = (&sprites[at..holder], &places[at..], &ids[at..]);
                self.add_empty_handed(now, placing, free, &mut bounds);
                if holder < end {
                    self.add(now, ids[holder], &sprites[holder], now.stand_at(&places[holder]));
                }
                at = holder + 1;
            }
            self.plain.cull(first, bounds, now, &self.atlas);
            let casts = |unit: &Unit| flags_of(*unit) & Sprite::CASTS != 0;
            if self.plain.piece[first..self.plain.waiting].iter().any(casts) {
                self.flags |= Sprite::CASTS;
            }
            if self.plain.waiting >= PIECE {
                self.plain.send(graph, now.world.len() as usize)?;
            }
        }
        Ok(())
    }

    fn first_holder(&self, ids: &[u32]) -> Option<usize> {
        (!self.links.is_empty()).then(|| ids.iter().position(|id| self.is_holder(*id)))?
    }

    fn add_empty_handed(
        &mut self,
        now: &Instant<'_>,
        placing: Placing,
        (sprites, places, ids): Columns<'_>,
        bounds: &mut [Vec4; 2],
    ) {
        let mut at = 0;
        while let Some(sprite) = sprites.get(at) {
            self.plain.meet(&sprite.outfit, &mut self.atlas);
            let PlainUnits { known, piece, waiting, .. } = &mut self.plain;
            let sieve = Sieve { known, beats: &self.atlas.beats };
            if sieve.bits(sprite, ids[at]).is_some() {
                let rest = (&sprites[at..], &places[at..], &ids[at..]);
                let count = copy(rest, sieve, placing, &mut piece[*waiting..], bounds);
                (at, *waiting) = (at + count, *waiting + count);
            } else {
                self.add(now, ids[at], sprite, now.stand_at(&places[at]));
                at += 1;
            }
        }
    }
}

fn flags_of(unit: Unit) -> u8 {
    (unit.w.to_bits() >> FLAGS_SHIFT & 7) as u8
}

impl PlainUnits {
    pub(super) fn clear(&mut self) {
        (self.waiting, self.sent) = (0, 0);
        self.known.fill((0, 0));
    }

    pub(super) fn len(&self) -> usize {
        self.sent + self.waiting
    }

    #[inline]
    fn meet(&mut self, outfit: &Arc<Outfit>, atlas: &mut Atlas) {
        let (address, slot) = slot_of(outfit);
        if self.known[slot].0 != address && outfit.dress == Dress::PLAIN {
            self.known[slot] = (address, atlas.shelf(&outfit.set).first_stencil);
        }
    }

    /// Drops those from `first` on that cannot show. Their anchors are within the bounds.
    fn cull(&mut self, first: usize, [low, high]: [Vec4; 2], now: &Instant<'_>, atlas: &Atlas) {
        let corner = |at: u8| {
            Vec3::select(BVec3::new(at & 1 != 0, at & 2 != 0, at & 4 != 0), low.xyz(), high.xyz())
        };
        if (0..8).all(|at| now.lens.may_see(corner(at), 0.0)) {
            return;
        }
        let end = std::mem::replace(&mut self.waiting, first);
        for index in first..end {
            let unit = self.piece[index];
            let bits = unit.w.to_bits() as usize;
            let stencil = &atlas.stencils[bits >> BEAT_SHIFT][bits & 7];
            let radius = stencil.radius * stencil.texel_size;
            self.piece[self.waiting] = unit;
            self.waiting += usize::from(now.may_show(unit.xyz(), radius, flags_of(unit)));
        }
    }

    /// The frame has up to `most` units.
    fn send(&mut self, graph: &mut FrameGraph, most: usize) -> Result<()> {
        let bytes = |count: usize| (count * size_of::<Unit>()) as u64;
        let buffer = match self.buffer.take().filter(|it| it.size() >= bytes(most)) {
            Some(buffer) => buffer,
            None => graph.device().buffer("sprite units", bytes(most + most / 4))?,
        };
        let piece = bytemuck::cast_slice(&self.piece[..self.waiting]);
        graph.write_buffer(self.buffer.insert(buffer), bytes(self.sent), piece);
        (self.sent, self.waiting) = (self.len(), 0);
        Ok(())
    }

    /// Sends the rest, and returns all.
    pub(super) fn finish(&mut self, graph: &mut FrameGraph) -> Result<Buffer> {
        if self.sent > 0 {
            self.send(graph, self.len())?;
        }
        Ok(match self.buffer.as_ref().filter(|_| self.sent > 0) {
            Some(buffer) => graph.import_buffer("sprite units", buffer),
            None => graph.upload("sprite units", &self.piece[..self.waiting.max(1)]),
        })
    }
}
