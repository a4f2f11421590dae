//! The drawings of a built set: texels, palettes, and frames as runs of quads.

use super::{
    Frame, Piece, Point, SpriteSetBuilder, Tile,
    fault::{Fault, Place, names_of},
};
use bunraku::{assets::Image, math::Vec2};
use std::{collections::BTreeSet, ops::Range};

/// The colours of a palette. A texel's fourth byte is 0 if it is empty, [`UNSWAPPED`] if its colour
/// is its own, and else its place in the palette.
pub(crate) const PALETTE_SIZE: usize = 256;
const UNSWAPPED: u8 = 255;
/// As many as fit the smallest storage buffer that a device may have.
pub(crate) const MAX_TEXELS: usize = 1 << 25;
const MAX_LAYERS: usize = u64::BITS as usize;
const MAX_PALETTES: usize = 255;
/// The longest side of a picture.
const MAX_PICTURE: i32 = 8192;
const MAX_DEGREES: f32 = 3600.0;

/// A placed tile, as `runs.glsl` reads it.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Quad {
    /// Its rows follow each other from here.
    pub(crate) first_texel: u32,
    pub(crate) size: [u16; 2],
    /// Where its first texel's outer corner lies, and the steps to the next column and row.
    origin: Vec2,
    across: Vec2,
    down: Vec2,
}

impl Quad {
    fn corners(&self) -> [Vec2; 4] {
        let across = self.across * f32::from(self.size[0]);
        let down = self.down * f32::from(self.size[1]);
        [Vec2::ZERO, across, down, across + down].map(|it| self.origin + it)
    }
}

#[derive(Debug)]
pub(crate) struct Drawing {
    /// From back to front.
    pub(crate) quads: Range<u32>,
    /// Texels from the anchor to its farthest corner.
    pub(crate) radius: f32,
    pub(crate) grips: Vec<Grip>,
}

impl Drawing {
    pub(crate) fn grip(&self, name: &str) -> Option<&Grip> {
        self.grips.iter().find(|grip| grip.name == name)
    }
}

#[derive(Debug)]
pub(crate) struct Grip {
    name: String,
    pub(crate) point: Point,
    /// The first quad that covers what is held.
    pub(crate) covered_from: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Art {
    pub(crate) texels: Vec<[u8; 4]>,
    /// [`PALETTE_SIZE`] for each palette, after as many for the sheets' own colours; or none.
    pub(crate) colors: Vec<[u8; 4]>,
    pub(crate) quads: Vec<Quad>,
    /// For each quad, its layer's bit.
    pub(crate) layer_bits: Vec<u64>,
    pub(crate) drawings: Vec<Drawing>,
    pub(crate) tile_names: Vec<String>,
    pub(crate) frame_names: Vec<String>,
    pub(crate) layer_names: Vec<String>,
    pub(crate) point_names: Vec<String>,
    pub(crate) palette_names: Vec<String>,
}

/// A tile without its empty borders.
struct Cutout {
    first_texel: u32,
    size: [u16; 2],
    corner: Vec2,
    whole_size: Vec2,
}

impl Art {
    pub(super) fn of(source: &SpriteSetBuilder) -> Result<Self, Fault> {
        let sorted = |names: BTreeSet<&String>| names.into_iter().cloned().collect();
        let pieces = source.frames.values().flat_map(|frame| &frame.pieces);
        let mut art = Self {
            tile_names: names_of(&source.tiles),
            frame_names: names_of(&source.frames),
            layer_names: sorted(pieces.filter_map(|piece| piece.layer.as_ref()).collect()),
            point_names: sorted(source.frames.values().flat_map(|it| it.points.keys()).collect()),
            palette_names: names_of(&source.palettes),
            ..Self::default()
        };
        Place::of("frames").at_most(art.layer_names.len(), MAX_LAYERS, "layers")?;
        let swapped = art.add_palettes(source)?;
        let (sheet_names, mut cutouts) = (names_of(&source.sheets), Vec::new());
        for (name, tile) in &source.tiles {
            let place = Place::of("tiles").key(name);
            place.key("sheet").find("sheet", &tile.sheet, &sheet_names)?;
            cutouts.push(art.cut(tile, &source.sheets[&tile.sheet], &swapped, &place)?);
        }
        for (name, frame) in &source.frames {
            art.add_frame(frame, &cutouts, &Place::of("frames").key(name))?;
        }
        Ok(art)
    }

    /// The texel of the topmost quad of a drawing at a point, of those on no `hidden` layer.
    pub(crate) fn texel_at(&self, drawing: &Drawing, at: Vec2, hidden: u64) -> Option<[u8; 4]> {
        let shown = drawing.quads.clone().filter(|it| self.layer_bits[*it as usize] & hidden == 0);
        shown.rev().find_map(|index| {
            let quad = &self.quads[index as usize];
            let [x, y] = [quad.across, quad.down].map(|axis| axis.dot(at - quad.origin));
            let [width, height] = quad.size.map(f32::from);
            ((0.0..width).contains(&x) && (0.0..height).contains(&y)).then_some(())?;
            let texel = quad.first_texel + y as u32 * width as u32 + x as u32;
            Some(self.texels[texel as usize]).filter(|[.., kind]| *kind != 0)
        })
    }

    /// A picture of the texels at the points of a `rect`. `palette` counts from 1.
    pub(crate) fn picture(
        &self,
        [left, top, width, height]: [i32; 4],
        palette: u8,
        texel_at: impl Fn(Vec2) -> Option<[u8; 4]>,
    ) -> bunraku::Result<Image> {
        if [width, height].iter().any(|side| !(1..=MAX_PICTURE).contains(side)) {
            let problem =
                format!("cannot draw {width}x{height}; give sides from 1 to {MAX_PICTURE}");
            return Err(bunraku::Error::other(problem));
        }
        let color = |texel: [u8; 4]| {
            let entry = usize::from(palette) * PALETTE_SIZE + usize::from(texel[3]);
            let [red, green, blue, _] =
                if texel[3] == UNSWAPPED { texel } else { self.colors[entry] };
            [red, green, blue, u8::MAX]
        };
        let corner = as_vector([left, top]) + 0.5;
        let pixels = (0..width * height).flat_map(|index| {
            texel_at(corner + as_vector([index % width, index / width])).map_or([0; 4], color)
        });
        Ok(Image::new(width as u32, height as u32, pixels.collect())?)
    }

    /// Returns the colours that some palette swaps, sorted.
    fn add_palettes(&mut self, source: &SpriteSetBuilder) -> Result<Vec<[u8; 3]>, Fault> {
        let swapped: BTreeSet<_> = source.palettes.values().flat_map(|it| it.keys()).collect();
        let place = Place::of("palettes");
        place.at_most(source.palettes.len(), MAX_PALETTES, "palettes")?;
        place.at_most(swapped.len(), PALETTE_SIZE - 2, "colours that are swapped")?;
        let own = (!source.palettes.is_empty()).then(Default::default);
        for swaps in own.iter().chain(source.palettes.values()) {
            let mut row = [[0; 4]; PALETTE_SIZE];
            for (entry, color) in row[1..].iter_mut().zip(&swapped) {
                entry[..3].copy_from_slice(swaps.get(*color).unwrap_or(color));
            }
            self.colors.extend(row);
        }
        Ok(swapped.into_iter().copied().collect())
    }

    fn cut(
        &mut self,
        tile: &Tile,
        sheet: &Image,
        swapped: &[[u8; 3]],
        place: &Place,
    ) -> Result<Cutout, Fault> {
        let [left, top, width, height] = tile.rect.map(|it| it as usize);
        let [sheet_width, sheet_height] = [sheet.width(), sheet.height()].map(|it| it as usize);
        let is_inside = left + width <= sheet_width && top + height <= sheet_height;
        if !is_inside || width * height == 0 || width.max(height) > usize::from(u16::MAX) {
            return Err(place.key("rect").fault(format!(
                "{:?} is no part of the {sheet_width}x{sheet_height} sheet {:?}; give left, top, width and height",
                tile.rect, tile.sheet
            )));
        }
        let pixels: &[[u8; 4]] = bytemuck::cast_slice(sheet.pixels());
        let row = |y: usize| &pixels[(top + y) * sheet_width + left..][..width];
        let is_drawn = |pixel: &[u8; 4]| pixel[3] >= 128;
        let (mut from, mut to) = ([width, height], [0, 0]);
        for y in 0..height {
            if let Some(first) = row(y).iter().position(is_drawn) {
                let last = row(y).iter().rposition(is_drawn).unwrap_or(first);
                (from, to) = ([from[0].min(first), from[1].min(y)], [to[0].max(last + 1), y + 1]);
            }
        }
        let size = [0, 1].map(|axis| to[axis].saturating_sub(from[axis]));
        let first_texel = self.texels.len();
        place.at_most(first_texel + size[0] * size[1], MAX_TEXELS, "texels in its tiles")?;
        for pixel in (from[1]..to[1]).flat_map(|y| &row(y)[from[0]..to[0]]) {
            let [red, green, blue, _] = *pixel;
            let kind = swapped.binary_search(&[red, green, blue]);
            let kind = kind.map_or(UNSWAPPED, |index| index as u8 + 1);
            self.texels.push(if is_drawn(pixel) { [red, green, blue, kind] } else { [0; 4] });
        }
        Ok(Cutout {
            first_texel: first_texel as u32,
            size: size.map(|it| it as u16),
            corner: Vec2::from(from.map(|it| it as f32)),
            whole_size: Vec2::new(width as f32, height as f32),
        })
    }

    fn add_frame(&mut self, frame: &Frame, cutouts: &[Cutout], place: &Place) -> Result<(), Fault> {
        let mut pieces = Vec::new();
        for (index, piece) in frame.pieces.iter().enumerate() {
            let place = place.key("pieces").index(index);
            let cutout = &cutouts[place.key("tile").find("tile", &piece.tile, &self.tile_names)?];
            place.offsets("at", &piece.at)?;
            place.offsets("pivot", &piece.pivot)?;
            place.within("degrees", piece.degrees, -MAX_DEGREES..=MAX_DEGREES)?;
            if cutout.size[0] > 0 {
                pieces.push((piece, placed(piece, cutout)));
            }
        }
        pieces.sort_by_key(|(piece, _)| piece.order);

        let first = self.quads.len() as u32;
        let quads = first..first + pieces.len() as u32;
        let mut drawing = Drawing { quads, radius: 0.0, grips: Vec::new() };
        for (piece, quad) in &pieces {
            let layer = piece.layer.as_ref().and_then(|it| self.layer_names.binary_search(it).ok());
            self.layer_bits.push(layer.map_or(0, |index| 1 << index));
            self.quads.push(*quad);
            for corner in quad.corners() {
                drawing.radius = drawing.radius.max(corner.length());
            }
        }
        for (name, point) in &frame.points {
            let place = place.key("points").key(name);
            place.offsets("at", &point.at)?;
            place.within("degrees", point.degrees, -MAX_DEGREES..=MAX_DEGREES)?;
            let under = pieces.partition_point(|(piece, _)| piece.order <= point.order) as u32;
            let (name, point) = (name.clone(), point.clone());
            drawing.grips.push(Grip { name, point, covered_from: first + under });
        }
        self.drawings.push(drawing);
        Ok(())
    }
}

fn placed(piece: &Piece, cutout: &Cutout) -> Quad {
    let turn = turn_of(piece.degrees);
    let flips = Vec2::new(f32::from(piece.flip_x), f32::from(piece.flip_y));
    let signs = 1.0 - 2.0 * flips;
    let corner = flips * cutout.whole_size + signs * cutout.corner;
    Quad {
        first_texel: cutout.first_texel,
        size: cutout.size,
        origin: as_vector(piece.at) + turn.rotate(corner - as_vector(piece.pivot)),
        across: turn * signs.x,
        down: turn.perp() * signs.y,
    }
}

pub(crate) fn as_vector(texels: [i32; 2]) -> Vec2 {
    Vec2::from(texels.map(|it| it as f32))
}

/// The cosine and the sine, exact at quarter turns.
pub(crate) fn turn_of(degrees: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(degrees.to_radians());
    let turn = Vec2::new(cosine, sine);
    if degrees % 90.0 == 0.0 { turn.round() } else { turn }
}
