//! The pixels of an Aseprite file: its colour modes, palettes and tile maps.

use super::bytes::{Bytes, Parsed, damaged};
use crate::import::{Bitmap, bitmap::Rgba};
use std::collections::BTreeMap;

/// Of all cels of a file.
const MAX_TEXELS: usize = 1 << 26;
/// A file may unpack to this many texels, and for each of its bytes to as many as deflate can give.
const FREE_TEXELS: usize = 1 << 22;
const TEXELS_PER_BYTE: usize = 1032;

#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Indexed = 1,
    Gray = 2,
    Color = 4,
}

/// Tiles of one size, each under the last.
struct Tileset {
    tile: [usize; 2],
    count: usize,
    bytes: Vec<u8>,
}

pub(super) struct Decoder {
    depth: Depth,
    transparent_index: u8,
    palette: [Rgba; 256],
    /// Files repeat their palette in an older form, which has no alpha.
    has_new_palette: bool,
    /// Grows whenever the same bytes come to mean other colours.
    pub(super) revision: usize,
    tilesets: BTreeMap<u32, Tileset>,
    texels_left: usize,
}

impl Decoder {
    pub(super) fn new(bits: u16, transparent_index: u8, file_bytes: usize) -> Parsed<Self> {
        let depth = match bits {
            8 => Depth::Indexed,
            16 => Depth::Gray,
            32 => Depth::Color,
            _ => return Err(damaged(format!("no colour mode has {bits} bits"))),
        };
        let earned = file_bytes.saturating_mul(TEXELS_PER_BYTE).saturating_add(FREE_TEXELS);
        Ok(Self {
            depth,
            transparent_index,
            palette: [[0; 4]; 256],
            has_new_palette: false,
            revision: 0,
            tilesets: BTreeMap::new(),
            texels_left: earned.min(MAX_TEXELS),
        })
    }

    pub(super) fn read_palette(&mut self, mut chunk: Bytes<'_>) -> Parsed<()> {
        let (_size, first, last) = (chunk.u32()?, chunk.u32()?, chunk.u32()?);
        chunk.take(8)?;
        for index in first..=last {
            let has_name = chunk.u16()? & 1 != 0;
            self.set_color(index as usize, chunk.array()?);
            if has_name {
                chunk.text()?;
            }
        }
        self.has_new_palette = true;
        Ok(())
    }

    /// Runs of colours whose channels go up to `brightest`.
    pub(super) fn read_old_palette(&mut self, mut chunk: Bytes<'_>, brightest: u32) -> Parsed<()> {
        if self.has_new_palette {
            return Ok(());
        }
        let mut index = 0;
        for _ in 0..chunk.u16()? {
            index += usize::from(chunk.u8()?);
            // A count of 0 stands for 256.
            for _ in 0..=chunk.u8()?.wrapping_sub(1) {
                let scaled = |it: u8| ((u32::from(it) * 255 + brightest / 2) / brightest) as u8;
                let [red, green, blue] = chunk.array()?.map(scaled);
                self.set_color(index, [red, green, blue, u8::MAX]);
                index += 1;
            }
        }
        Ok(())
    }

    fn set_color(&mut self, index: usize, color: Rgba) {
        if let Some(entry) = self.palette.get_mut(index).filter(|it| **it != color) {
            *entry = color;
            self.revision += usize::from(self.depth == Depth::Indexed);
        }
    }

    pub(super) fn read_tileset(&mut self, mut chunk: Bytes<'_>) -> Parsed<()> {
        const NAMES_A_FILE: u32 = 1;
        const HOLDS_TILES: u32 = 2;
        let (id, flags, count) = (chunk.u32()?, chunk.u32()?, chunk.u32()? as usize);
        let tile = [chunk.count()?, chunk.count()?];
        chunk.take(16)?;
        chunk.text()?;
        chunk.take(if flags & NAMES_A_FILE == 0 { 0 } else { 8 })?;
        if flags & HOLDS_TILES != 0 {
            let texels = self.spend([tile[0], tile[1].saturating_mul(count)])?;
            let packed = chunk.u32()? as usize;
            let bytes = chunk.take(packed)?.inflate(texels * self.depth as usize)?;
            self.tilesets.insert(id, Tileset { tile, count, bytes });
        }
        Ok(())
    }

    /// The picture of a cel. On a background, no index is transparent.
    pub(super) fn picture(
        &mut self,
        mut cel: Bytes<'_>,
        is_packed: bool,
        is_background: bool,
    ) -> Parsed<Bitmap> {
        let (width, height) = (cel.count()?, cel.count()?);
        let size = self.spend([width, height])? * self.depth as usize;
        let bytes = if is_packed { cel.inflate(size)? } else { cel.take(size)?.to_vec() };
        let texels = bytes.chunks(self.depth as usize).map(|it| self.color(it, is_background));
        Ok(Bitmap { width, height, texels: texels.collect() })
    }

    /// The picture of a cel that is a map of tiles.
    pub(super) fn tile_map(&mut self, mut cel: Bytes<'_>, tileset: u32) -> Parsed<Bitmap> {
        let (columns, rows, bits) = (cel.count()?, cel.count()?, cel.u16()?);
        let [number_mask, flip_x, flip_y, transpose] =
            [cel.u32()?, cel.u32()?, cel.u32()?, cel.u32()?];
        cel.take(10)?;
        let absent = "its tileset is not in the file; convert the layer to a normal one";
        let [wide, tall] = self.tilesets.get(&tileset).ok_or(absent)?.tile;
        if bits != 32 || wide.min(tall) == 0 {
            return Err(damaged(format!("a map has {wide}x{tall} tiles of {bits} bits")));
        }
        self.spend([columns * wide, rows * tall])?;
        let entries = cel.inflate(columns * rows * 4)?;

        let (tiles, stride) = (&self.tilesets[&tileset], self.depth as usize);
        let mut map = Bitmap::empty(columns * wide, rows * tall);
        for (place, entry) in entries.as_chunks().0.iter().enumerate() {
            let entry = u32::from_le_bytes(*entry);
            let number = (entry & number_mask) as usize;
            for (x, y) in (0..tall).flat_map(|y| (0..wide).map(move |x| (x, y))) {
                let u = if entry & flip_x == 0 { x } else { wide - 1 - x };
                let v = if entry & flip_y == 0 { y } else { tall - 1 - y };
                let (u, v) = if entry & transpose == 0 { (u, v) } else { (v, u) };
                if number < tiles.count && u < wide && v < tall {
                    let bytes = &tiles.bytes[((number * tall + v) * wide + u) * stride..];
                    map.row_mut(place / columns * tall + y)[place % columns * wide + x] =
                        self.color(bytes, false);
                }
            }
        }
        Ok(map)
    }

    fn color(&self, bytes: &[u8], is_background: bool) -> Rgba {
        match self.depth {
            Depth::Color => [bytes[0], bytes[1], bytes[2], bytes[3]],
            Depth::Gray => [bytes[0], bytes[0], bytes[0], bytes[1]],
            Depth::Indexed if bytes[0] == self.transparent_index && !is_background => [0; 4],
            Depth::Indexed => self.palette[usize::from(bytes[0])],
        }
    }

    fn spend(&mut self, [width, height]: [usize; 2]) -> Parsed<usize> {
        let texels = width.saturating_mul(height);
        self.texels_left = self.texels_left.checked_sub(texels).ok_or_else(|| {
            format!(
                "{width}x{height} pixels are too many for this file; save it again, or split it"
            )
        })?;
        Ok(texels)
    }
}
