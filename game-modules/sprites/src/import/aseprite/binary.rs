//! Reads the frames and chunks of an `.aseprite` file.

use super::{
    blend::Mode,
    bytes::{Bytes, Parsed, damaged},
    document::{Cel, Document, Layer, MAX_LAYERS, Page, Slice, SliceKey, Tag},
    texels::Decoder,
};
use std::collections::BTreeMap;

const FILE_MAGIC: u16 = 0xA5E0;
const FRAME_MAGIC: u16 = 0xF1FA;
const HEADER_BYTES: usize = 128;
const MAX_NESTING: usize = 32;

/// Flags of the header.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_BLEND: u32 = 2;

/// What the cels of a layer are decoded by.
struct Canvas {
    is_group: bool,
    is_background: bool,
    tileset: Option<u32>,
}

/// Where a cel's picture came from, for the cels that link to it.
#[derive(Clone, Copy)]
struct Origin<'a> {
    kind: u16,
    body: Bytes<'a>,
    picture: usize,
    revision: usize,
}

struct Reader<'a> {
    document: Document,
    flags: u32,
    usual_milliseconds: u16,
    decoder: Decoder,
    canvases: Vec<Canvas>,
    /// The groups that the next layer can be in, from the outside in.
    open_groups: Vec<usize>,
    /// By frame and layer.
    origins: BTreeMap<(usize, usize), Origin<'a>>,
}

pub(super) fn read(file: &[u8]) -> Parsed<Document> {
    if file.get(4..6) != Some(&FILE_MAGIC.to_le_bytes()) {
        return Err("is not an Aseprite file; save it as one, or give its JSON export".into());
    }
    let mut bytes = Bytes::new(file);
    let header = bytes.take(HEADER_BYTES).and_then(|it| Reader::new(it, file.len()));
    let (mut reader, frames) = header.map_err(|problem| format!("header: {problem}"))?;
    for number in 1..=frames {
        let mut offset = bytes.offset;
        let read = reader.read_frame(&mut bytes, &mut offset);
        read.map_err(|problem| format!("frame {number}, byte {offset}: {problem}"))?;
    }
    Ok(reader.document)
}

impl<'a> Reader<'a> {
    /// Also returns the number of frames.
    fn new(mut header: Bytes<'_>, file_bytes: usize) -> Parsed<(Self, usize)> {
        header.take(6)?;
        let (frames, size) = (header.count()?, [header.count()?, header.count()?]);
        let (bits, flags, usual_milliseconds) = (header.u16()?, header.u32()?, header.u16()?);
        header.take(8)?;
        let reader = Self {
            document: Document { size, ..Document::default() },
            flags,
            usual_milliseconds,
            decoder: Decoder::new(bits, header.u8()?, file_bytes)?,
            canvases: Vec::new(),
            open_groups: Vec::new(),
            origins: BTreeMap::new(),
        };
        Ok((reader, frames))
    }

    /// Leaves in `offset` where the last chunk that it began starts.
    fn read_frame(&mut self, file: &mut Bytes<'a>, offset: &mut usize) -> Parsed<()> {
        let mut frame = file.block()?;
        if frame.u16()? != FRAME_MAGIC {
            return Err(damaged("no frame starts here"));
        }
        let (few_chunks, own_milliseconds) = (frame.u16()?, frame.u16()?);
        frame.take(2)?;
        let chunks = Some(frame.u32()?).filter(|it| *it > 0).unwrap_or(few_chunks.into());
        let milliseconds =
            if own_milliseconds > 0 { own_milliseconds } else { self.usual_milliseconds };

        let mut page = Page { milliseconds: milliseconds.into(), cels: Vec::new() };
        for _ in 0..chunks {
            *offset = frame.offset;
            let mut chunk = frame.block()?;
            match chunk.u16()? {
                0x0004 => self.decoder.read_old_palette(chunk, 255)?,
                0x0011 => self.decoder.read_old_palette(chunk, 63)?,
                0x2004 => self.read_layer(chunk)?,
                0x2005 => page.cels.push(self.read_cel(chunk)?),
                0x2018 => self.read_tags(chunk)?,
                0x2019 => self.decoder.read_palette(chunk)?,
                0x2022 => self.read_slice(chunk)?,
                0x2023 => self.decoder.read_tileset(chunk)?,
                // Colour profiles, notes and whatever later versions add.
                _ => {}
            }
        }
        self.document.frames.push(page);
        Ok(())
    }

    fn read_layer(&mut self, mut chunk: Bytes<'_>) -> Parsed<()> {
        const VISIBLE: u16 = 1;
        const BACKGROUND: u16 = 8;
        const REFERENCE: u16 = 64;
        let (flags, kind, depth) = (chunk.u16()?, chunk.u16()?, chunk.count()?);
        chunk.take(4)?;
        let (mode, opacity) = (chunk.count()?, chunk.u8()?);
        chunk.take(3)?;
        let name = chunk.text()?;
        let (is_group, is_background) = (kind == 1, flags & BACKGROUND != 0);
        let tileset = if kind == 2 { Some(chunk.u32()?) } else { None };

        let layers = &mut self.document.layers;
        if layers.len() == MAX_LAYERS || depth > MAX_NESTING {
            return Err(format!("the layer {name:?} is one too many or too deep; merge some"));
        }
        if depth > self.open_groups.len() {
            return Err(damaged(format!("the layer {name:?} is in a group that is not there")));
        }
        let blends = !is_background && (!is_group || self.flags & GROUPS_BLEND != 0);
        let mode = if blends { Mode::numbered(mode) } else { Some(Mode::Normal) };
        let unknown = || format!("the layer {name:?} has an unknown blend mode; choose another");
        let mode = mode.ok_or_else(unknown)?;
        let has_opacity = blends && self.flags & LAYERS_HAVE_OPACITY != 0;
        let opacity = if has_opacity { opacity } else { u8::MAX };

        self.open_groups.truncate(depth);
        let group = self.open_groups.last().copied();
        // A group stays open, and its layers apart, wherever that gives the same picture.
        if let Some(group) = group.filter(|_| self.flags & GROUPS_BLEND != 0) {
            layers[group].is_isolated |= mode != Mode::Normal;
        }
        let is_isolated = is_group && (mode, opacity) != (Mode::Normal, u8::MAX);
        self.open_groups.extend(is_group.then_some(layers.len()));
        let is_visible = flags & (VISIBLE | REFERENCE) == VISIBLE;
        layers.push(Layer { name, group, is_visible, mode, opacity, is_isolated });
        self.canvases.push(Canvas { is_group, is_background, tileset });
        Ok(())
    }

    fn read_cel(&mut self, mut chunk: Bytes<'a>) -> Parsed<Cel> {
        const LINKED: u16 = 1;
        let (layer, at) = (chunk.count()?, [chunk.i16()?, chunk.i16()?].map(i32::from));
        let (opacity, kind, z_index) = (chunk.u8()?, chunk.u16()?, chunk.i16()?);
        chunk.take(5)?;
        if self.canvases.get(layer).is_none_or(|it| it.is_group) {
            return Err(damaged(format!("a cel is on layer {}, which takes none", layer + 1)));
        }
        let origin = if kind == LINKED {
            self.linked(layer, chunk.count()?)
        } else {
            self.decode(layer, kind, chunk)
        };
        let name = &self.document.layers[layer].name;
        let origin = origin.map_err(|problem| format!("the cel of {name:?}: {problem}"))?;
        if self.origins.insert((self.document.frames.len(), layer), origin).is_some() {
            return Err(damaged(format!("the layer {name:?} has two cels")));
        }
        Ok(Cel { layer, picture: origin.picture, at, opacity, z_index })
    }

    fn linked(&mut self, layer: usize, frame: usize) -> Parsed<Origin<'a>> {
        let missing = || damaged(format!("it links to frame {}, which has none", frame + 1));
        let origin = *self.origins.get(&(frame, layer)).ok_or_else(missing)?;
        if origin.revision == self.decoder.revision {
            return Ok(origin);
        }
        self.decode(layer, origin.kind, origin.body)
    }

    fn decode(&mut self, layer: usize, kind: u16, body: Bytes<'a>) -> Parsed<Origin<'a>> {
        let Canvas { is_background, tileset, .. } = self.canvases[layer];
        let pictures = &mut self.document.pictures;
        pictures.push(match (kind, tileset) {
            (0, _) => self.decoder.picture(body, false, is_background)?,
            (2, _) => self.decoder.picture(body, true, is_background)?,
            (3, Some(tileset)) => self.decoder.tile_map(body, tileset)?,
            _ => return Err(damaged(format!("it is of the unknown kind {kind}"))),
        });
        Ok(Origin { kind, body, picture: pictures.len() - 1, revision: self.decoder.revision })
    }

    fn read_tags(&mut self, mut chunk: Bytes<'_>) -> Parsed<()> {
        let count = chunk.count()?;
        chunk.take(8)?;
        for _ in 0..count {
            let (first, last) = (chunk.count()?, chunk.count()?);
            let (direction, repeats) = (chunk.u8()?, chunk.count()?);
            chunk.take(10)?;
            let name = chunk.text()?;
            if direction > 3 {
                return Err(damaged(format!("the tag {name:?} has no known direction")));
            }
            let (is_reversed, is_ping_pong) = (direction & 1 != 0, direction & 2 != 0);
            self.document.tags.push(Tag { name, first, last, is_reversed, is_ping_pong, repeats });
        }
        Ok(())
    }

    fn read_slice(&mut self, mut chunk: Bytes<'_>) -> Parsed<()> {
        const NINE_PATCH: u32 = 1;
        const PIVOT: u32 = 2;
        let (count, flags) = (chunk.u32()?, chunk.u32()?);
        chunk.take(4)?;
        let mut slice = Slice { name: chunk.text()?, keys: Vec::new() };
        for _ in 0..count {
            let frame = chunk.u32()? as usize;
            let (at, size) = ([chunk.i32()?, chunk.i32()?], [chunk.u32()?, chunk.u32()?]);
            chunk.take(if flags & NINE_PATCH == 0 { 0 } else { 16 })?;
            let pivot = if flags & PIVOT == 0 { None } else { Some([chunk.i32()?, chunk.i32()?]) };
            slice.keys.push(SliceKey { frame, at, size, pivot });
        }
        self.document.slices.push(slice);
        Ok(())
    }
}
