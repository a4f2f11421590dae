//! The one atlas of all sets that are drawn. Tiles lie in it end to end, so none has a neighbour
//! to bleed from, and things from different sets can be layers of one draw.

use super::{
    plain::{BeatBits, MAX_PLAIN_BEATS},
    run::Stencil,
};
use crate::set::{
    SpriteSet,
    art::{MAX_TEXELS, PALETTE_SIZE, Quad},
};
use bunraku::{
    Error, Result, gpu,
    graph::{Buffer, FrameGraph},
};
use std::sync::{Arc, Weak};

/// What the fields of a run can count.
const MAX_QUADS: usize = 1 << 23;
const MAX_PALETTES: usize = 1 << 12;

/// Where a set's data starts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shelf {
    pub(super) first_quad: u32,
    pub(super) first_palette: u32,
    pub(super) first_stencil: usize,
    texels: usize,
}

#[derive(Clone, Copy)]
pub(super) struct AtlasBuffers {
    pub(super) texels: Buffer,
    pub(super) quads: Buffer,
    pub(super) palettes: Buffer,
    pub(super) stencils: Buffer,
}

#[derive(Default)]
pub(super) struct Atlas {
    /// Sorted by address. The weak pointer keeps another set from getting the same one.
    shelves: Vec<(Weak<SpriteSet>, Shelf)>,
    /// The set that was asked for last, by address.
    last: (usize, Shelf),
    /// For each beat of each set, by view.
    pub(super) stencils: Vec<[Stencil; 8]>,
    pub(super) beats: Vec<BeatBits>,
    /// Those that plain units can name.
    plain_stencils: Store<[Stencil; 8]>,
    texels: Store<[u8; 4]>,
    quads: Store<Quad>,
    palettes: Store<[u8; 4]>,
}

impl Atlas {
    /// Starts anew once sets that are gone take up half of it, or any room that is scarce.
    pub(super) fn sweep(&mut self) {
        let gone = self.shelves.iter().filter(|(set, _)| set.strong_count() == 0);
        let (sets, texels) = gone.fold((0, 0), |sum, (_, it)| (sum.0 + 1, sum.1 + it.texels));
        let is_scarce = 2 * self.texels.len() > MAX_TEXELS
            || 2 * self.quads.len() > MAX_QUADS
            || 2 * self.palettes.len() > MAX_PALETTES * PALETTE_SIZE;
        if sets > 0 && (is_scarce || 2 * texels >= self.texels.len()) {
            *self = Self::default();
        }
    }

    #[inline]
    pub(super) fn shelf(&mut self, set: &Arc<SpriteSet>) -> Shelf {
        let address = Arc::as_ptr(set).addr();
        if self.last.0 != address {
            let found = self.shelves.binary_search_by_key(&address, |(it, _)| it.as_ptr().addr());
            let index = found.unwrap_or_else(|index| self.add(index, set));
            self.last = (address, self.shelves[index].1);
        }
        self.last.1
    }

    #[cold]
    fn add(&mut self, index: usize, set: &Arc<SpriteSet>) -> usize {
        let first_palette = (self.palettes.len() / PALETTE_SIZE) as u32;
        let shelf = Shelf {
            first_quad: self.quads.len() as u32,
            first_palette,
            first_stencil: self.stencils.len(),
            texels: set.art.texels.len(),
        };
        self.shelves.insert(index, (Arc::downgrade(set), shelf));
        for beat in &set.score.beats {
            let stencils = beat.sides.map(|side| Stencil::new(set, shelf, beat, side));
            self.plain_stencils
                .new
                .extend((self.beats.len() < MAX_PLAIN_BEATS).then_some(stencils));
            self.beats.push(BeatBits::new(self.beats.len(), &stencils));
            self.stencils.push(stencils);
        }
        let first_texel = self.texels.len() as u32;
        self.quads.new.extend(set.art.quads.iter().map(|quad| {
            let mut quad = *quad;
            quad.first_texel += first_texel;
            quad
        }));
        self.texels.new.extend_from_slice(&set.art.texels);
        self.palettes.new.extend_from_slice(&set.art.colors);
        index
    }

    /// Sends the sets that are new to the device.
    pub(super) fn import(&mut self, graph: &mut FrameGraph) -> Result<AtlasBuffers> {
        for (count, most, things) in [
            (self.texels.len(), MAX_TEXELS, "texels"),
            (self.quads.len(), MAX_QUADS, "pieces"),
            (self.palettes.len() / PALETTE_SIZE, MAX_PALETTES, "palettes"),
        ] {
            if count > most {
                return Err(Error::other(format!(
                    "the sprite sets in use have {count} {things}, and at most {most} fit; share sets between units, or drop some"
                )));
            }
        }
        Ok(AtlasBuffers {
            texels: self.texels.import("sprite texels", graph)?,
            quads: self.quads.import("sprite quads", graph)?,
            palettes: self.palettes.import("sprite palettes", graph)?,
            stencils: self.plain_stencils.import("sprite stencils", graph)?,
        })
    }
}

/// A list on the device that only grows.
struct Store<T> {
    buffer: Option<gpu::Buffer>,
    sent: usize,
    new: Vec<T>,
}

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self { buffer: None, sent: 0, new: Vec::new() }
    }
}

impl<T: bytemuck::Pod> Store<T> {
    fn len(&self) -> usize {
        self.sent + self.new.len()
    }

    fn import(&mut self, name: &'static str, graph: &mut FrameGraph) -> Result<Buffer> {
        if let Some(buffer) = self.buffer.as_ref().filter(|_| self.new.is_empty()) {
            return Ok(graph.import_buffer(name, buffer));
        }
        let bytes = |count: usize| (count * size_of::<T>()) as u64;
        let grown = graph.device().buffer(name, bytes(self.len().max(1)))?;
        if let Some(old) = self.buffer.as_ref().filter(|_| self.sent > 0) {
            graph.copy_buffer_now(old, &grown);
        }
        let new = std::mem::take(&mut self.new);
        if !new.is_empty() {
            graph.write_buffer(&grown, bytes(self.sent), bytemuck::cast_slice(&new));
        }
        self.sent += new.len();
        Ok(graph.import_buffer(name, self.buffer.insert(grown)))
    }
}
