//! What an Aseprite file holds, whichever form it came in. Frames count from 0 here.

use super::blend::Mode;
use crate::import::Bitmap;

/// Twice as far as a tile can be from its anchor.
pub(super) const MAX_SIDE: usize = 4096;
pub(super) const MAX_LAYERS: usize = 4096;
const MAX_SLICES: usize = 256;
/// Of slices times frames. Each becomes a point with a copy of its name.
const MAX_POINTS: usize = 1 << 18;
const MAX_NAME_BYTES: usize = 256;
/// Past what a set accepts, yet safe to add and to negate.
const FAR: i32 = 1 << 20;

#[derive(Default)]
pub(super) struct Document {
    /// The picture of a JSON export.
    pub(super) sheet_file: Option<std::path::PathBuf>,
    pub(super) size: [usize; 2],
    /// From the bottom up, and a group before what is in it.
    pub(super) layers: Vec<Layer>,
    pub(super) frames: Vec<Page>,
    /// What cels show. Linked ones share theirs.
    pub(super) pictures: Vec<Bitmap>,
    pub(super) tags: Vec<Tag>,
    pub(super) slices: Vec<Slice>,
}

pub(super) struct Layer {
    pub(super) name: String,
    pub(super) group: Option<usize>,
    pub(super) is_visible: bool,
    pub(super) mode: Mode,
    pub(super) opacity: u8,
    /// Of a group: whether its layers are put together first, to be blended as one.
    pub(super) is_isolated: bool,
}

/// A frame of the timeline.
#[derive(Default)]
pub(super) struct Page {
    pub(super) milliseconds: u32,
    pub(super) cels: Vec<Cel>,
}

#[derive(Clone, Copy)]
pub(super) struct Cel {
    pub(super) layer: usize,
    pub(super) picture: usize,
    pub(super) at: [i32; 2],
    pub(super) opacity: u8,
    /// By how many layers it is moved up.
    pub(super) z_index: i16,
}

pub(super) struct Tag {
    pub(super) name: String,
    pub(super) first: usize,
    pub(super) last: usize,
    pub(super) is_reversed: bool,
    pub(super) is_ping_pong: bool,
    /// How many passes it makes, or 0 for no end.
    pub(super) repeats: usize,
}

pub(super) struct Slice {
    pub(super) name: String,
    pub(super) keys: Vec<SliceKey>,
}

/// A slice from one frame on.
pub(super) struct SliceKey {
    pub(super) frame: usize,
    pub(super) at: [i32; 2],
    pub(super) size: [u32; 2],
    /// From `at`.
    pub(super) pivot: Option<[i32; 2]>,
}

impl Document {
    pub(super) fn checked(mut self) -> Result<Self, String> {
        let ([width, height], count) = (self.size, self.frames.len());
        if count == 0 {
            return Err("has no frames; save or export it again".into());
        }
        if width.min(height) == 0 || width.max(height) > MAX_SIDE {
            return Err(format!("its canvas is {width}x{height}; give it sides up to {MAX_SIDE}"));
        }
        if let Some(tag) = self.tags.iter().find(|it| it.first > it.last || it.last >= count) {
            let (name, first, last) = (&tag.name, tag.first + 1, tag.last + 1);
            return Err(format!(
                "the tag {name:?} runs from frame {first} to {last} of {count}; \
                 correct the tag, or export all frames, the empty ones too"
            ));
        }
        if self.slices.len() > MAX_SLICES {
            return Err(format!("has over {MAX_SLICES} slices; keep those that mark points"));
        }
        if self.slices.len() * count > MAX_POINTS {
            return Err(format!("its slices mark over {MAX_POINTS} points in all; split the file"));
        }
        let slices = self.slices.iter().map(|it| &it.name);
        let mut names = self.layers.iter().map(|it| &it.name).chain(slices);
        if let Some(name) = names.find(|it| it.len() > MAX_NAME_BYTES) {
            return Err(format!(
                "the name \"{name:.20}...\" is over {MAX_NAME_BYTES} bytes; shorten it"
            ));
        }
        self.slices.iter_mut().for_each(|slice| slice.keys.sort_by_key(|key| key.frame));
        Ok(self)
    }

    /// A layer, and then the groups that it is in from the inside out.
    pub(super) fn lineage(&self, layer: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(layer), |it| self.layers[*it].group)
    }

    pub(super) fn shows(&self, layer: usize) -> bool {
        self.lineage(layer).all(|it| self.layers[it].is_visible)
    }
}

impl Slice {
    /// Its pivot in a frame, or else its middle. A slice without a size is hidden.
    pub(super) fn place_in(&self, frame: usize) -> Option<[i32; 2]> {
        let begun = &self.keys[..self.keys.partition_point(|key| key.frame <= frame)];
        let key = begun.last().filter(|key| !key.size.contains(&0))?;
        let pivot = key.pivot.unwrap_or(key.size.map(|side| (side / 2) as i32));
        Some([0, 1].map(|axis| key.at[axis].saturating_add(pivot[axis]).clamp(-FAR, FAR)))
    }
}
