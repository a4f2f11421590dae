//! Writes small Aseprite files.

use super::Rgba;
use bunraku_sprites::Aseprite;
use std::io::Write;

pub(super) type Chunk = (u16, Vec<u8>);

pub(super) const VISIBLE: u16 = 1;
pub(super) const GROUP: u16 = 1;

pub(super) struct File {
    pub(super) size: [u16; 2],
    pub(super) bits: u16,
    pub(super) flags: u32,
    pub(super) frames: Vec<(u16, Vec<Chunk>)>,
}

impl File {
    /// In full colour, with frames of 100 ms.
    pub(super) fn new<const N: usize>(size: [u16; 2], frames: [Vec<Chunk>; N]) -> Self {
        Self { size, bits: 32, flags: 1, frames: frames.map(|chunks| (100, chunks)).into() }
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        let sized = |body: Vec<u8>| [longs(&[body.len() as i32 + 4]), body].concat();
        let mut file =
            words(&[0xA5E0, self.frames.len() as u16, self.size[0], self.size[1], self.bits]);
        file.extend(self.flags.to_le_bytes());
        file.resize(124, 0);
        for (milliseconds, chunks) in &self.frames {
            let mut frame = words(&[0xF1FA, chunks.len() as u16, *milliseconds, 0, 0, 0]);
            for (kind, body) in chunks {
                frame.extend(sized([words(&[*kind]), body.clone()].concat()));
            }
            file.extend(sized(frame));
        }
        sized(file)
    }

    pub(super) fn load(&self) -> bunraku::Result<Aseprite> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("hero.aseprite");
        std::fs::write(&path, self.bytes()).unwrap();
        Aseprite::load(path)
    }
}

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn longs(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn text(name: &str) -> Vec<u8> {
    [words(&[name.len() as u16]), name.into()].concat()
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut stream = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    stream.write_all(bytes).unwrap();
    stream.finish().unwrap()
}

pub(super) fn layer(name: &str) -> Chunk {
    styled(name, [VISIBLE, 0, 0], 0, 255)
}

/// The three numbers are its flags, its kind and its depth.
pub(super) fn styled(name: &str, [flags, kind, depth]: [u16; 3], mode: u16, opacity: u8) -> Chunk {
    let head = words(&[flags, kind, depth, 0, 0, mode, opacity.into(), 0]);
    (0x2004, [head, text(name), longs(&[0])].concat())
}

fn any_cel(layer: u16, [x, y]: [i16; 2], kind: u16, body: Vec<u8>) -> Chunk {
    let head = [words(&[layer, x as u16, y as u16]), vec![255], words(&[kind]), vec![0; 7]];
    (0x2005, [head.concat(), body].concat())
}

/// One row of texels.
pub(super) fn cel(layer: u16, at: [i16; 2], row: &[Rgba]) -> Chunk {
    any_cel(layer, at, 2, [words(&[row.len() as u16, 1]), packed(&row.concat())].concat())
}

pub(super) fn raw_cel(layer: u16, size: [u16; 2], bytes: &[u8]) -> Chunk {
    any_cel(layer, [0, 0], 0, [&words(&size), bytes].concat())
}

pub(super) fn link(layer: u16, at: [i16; 2], frame: u16) -> Chunk {
    any_cel(layer, at, 1, words(&[frame]))
}

pub(super) fn raised((kind, mut body): Chunk, z_index: i16) -> Chunk {
    body[9..11].copy_from_slice(&z_index.to_le_bytes());
    (kind, body)
}

/// One row of tiles, whose three top bits flip them: across, down and diagonally.
pub(super) fn map(layer: u16, row: &[u32]) -> Chunk {
    let masks = longs(&[0x1FFF_FFFF, i32::MIN, 1 << 30, 1 << 29]);
    let entries = packed(&longs(&row.iter().map(|it| *it as i32).collect::<Vec<_>>()));
    let body = [words(&[row.len() as u16, 1, 32]), masks, vec![0; 10], entries];
    any_cel(layer, [0, 0], 3, body.concat())
}

/// Tiles of 2x2.
pub(super) fn tileset(tiles: &[[Rgba; 4]]) -> Chunk {
    let texels = packed(&tiles.concat().concat());
    let head = [longs(&[0, 2, tiles.len() as i32]), words(&[2, 2]), vec![0; 16], text("")];
    (0x2023, [head.concat(), longs(&[texels.len() as i32]), texels].concat())
}

pub(super) fn palette(colors: &[Rgba]) -> Chunk {
    let entries = colors.iter().flat_map(|it| [&[0, 0], &it[..]].concat()).collect();
    (0x2019, [longs(&[colors.len() as i32, 0, colors.len() as i32 - 1, 0, 0]), entries].concat())
}

/// Each has a name, a first and a last frame from 0, a direction and repeats.
pub(super) fn tags(tags: &[(&str, [u16; 2], u8, u16)]) -> Chunk {
    let tag = |(name, frames, direction, repeats): &(&str, [u16; 2], u8, u16)| {
        [words(frames), vec![*direction], words(&[*repeats]), vec![0; 10], text(name)].concat()
    };
    (
        0x2018,
        [words(&[tags.len() as u16, 0, 0, 0, 0]), tags.iter().flat_map(tag).collect()].concat(),
    )
}

/// Each key has a frame, a rectangle and a pivot.
pub(super) fn slice(name: &str, keys: &[[i32; 7]]) -> Chunk {
    (0x2022, [longs(&[keys.len() as i32, 2, 0]), text(name), longs(&keys.concat())].concat())
}
