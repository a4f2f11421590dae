//! Which glyphs and images are on the device, and where.

use super::{
    Bitmap,
    atlas::{Atlas, PAGE_SIDE, Texture},
};
use crate::{
    geometry::Rect,
    text::{GlyphKey, Rasteriser, Typesetter},
    tree::Picture,
};
use bunraku::{
    Result,
    assets::Image,
    gpu::BindGroup,
    graph::FrameGraph,
    math::{UVec2, Vec2},
};
use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
    sync::{Arc, Weak},
};

/// The atlas is emptied when it would grow past this, at first.
const USUAL_PAGES: usize = 4;
/// Every device has this many layers.
const MAX_PAGES: usize = 256;
/// A bitmap with a longer side has a texture, and so a draw, of its own.
const MAX_PACKED_SIDE: u32 = PAGE_SIDE / 2;
/// Every device has images of this size.
const MAX_SIDE: u32 = 4096;
/// A texture of its own is dropped after this many frames without use.
const IDLE_FRAMES: u64 = 120;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Glyph(GlyphKey),
    /// An image's address, its part's corner and size, and the size that the part is reduced to.
    Picture(usize, [UVec2; 3]),
}

/// Every glyph is looked up in every frame, and the standard hash would be most of that work.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        for byte in bytes {
            self.0 = (self.0 ^ u64::from(*byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }

    fn finish(&self) -> u64 {
        self.0 ^ (self.0 >> 32)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sheet {
    Atlas,
    Own(Key),
}

/// Where a bitmap is.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) sheet: Sheet,
    pub(super) layer: u16,
    pub(super) texels: Rect,
    pub(super) offset: Vec2,
    pub(super) is_colored: bool,
}

struct Entry {
    /// `None` for a glyph without ink.
    slot: Option<Slot>,
    last_frame: u64,
    /// Keeps another image from getting the address in the key.
    _image: Weak<Image>,
}

pub(super) struct Textures {
    entries: HashMap<Key, Entry, BuildHasherDefault<KeyHasher>>,
    atlas: Atlas,
    own: HashMap<Key, Texture>,
    unsent: Vec<(Key, Bitmap)>,
    rasteriser: Rasteriser,
    typesetter_serial: u64,
    frame: u64,
    max_pages: usize,
    is_full: bool,
    has_warned: bool,
}

impl Textures {
    pub(super) fn new() -> Self {
        Self {
            entries: HashMap::default(),
            atlas: Atlas::default(),
            own: HashMap::new(),
            unsent: Vec::new(),
            rasteriser: Rasteriser::new(),
            typesetter_serial: 0,
            frame: 0,
            max_pages: USUAL_PAGES,
            is_full: false,
            has_warned: false,
        }
    }

    pub(super) fn page_count(&self) -> usize {
        self.atlas.page_count()
    }

    pub(super) fn begin_frame(&mut self, typesetter: &Typesetter) {
        self.frame += 1;
        if std::mem::replace(&mut self.typesetter_serial, typesetter.serial) != typesetter.serial {
            self.entries.clear();
            self.atlas.clear();
            self.own.clear();
        }
        self.own.retain(|key, _| {
            let is_used =
                self.entries.get(key).is_some_and(|it| self.frame - it.last_frame <= IDLE_FRAMES);
            if !is_used {
                self.entries.remove(key);
            }
            is_used
        });
    }

    pub(super) fn glyph(&mut self, typesetter: &mut Typesetter, key: GlyphKey) -> Option<Slot> {
        self.find(Key::Glyph(key), Weak::new, |rasteriser| rasteriser.draw(typesetter, key))
    }

    /// The image, halved for as long as it still has a texel for each of `pixels`.
    pub(super) fn picture(&mut self, picture: &Picture, pixels: Vec2) -> Option<Slot> {
        let reduce = |mut side: u32, pixels: f32| {
            while side > MAX_SIDE || (side > 1 && side.div_ceil(2) as f32 >= pixels) {
                side = side.div_ceil(2);
            }
            side
        };
        let size = UVec2::new(reduce(picture.size.x, pixels.x), reduce(picture.size.y, pixels.y));
        let key =
            Key::Picture(Arc::as_ptr(&picture.image).addr(), [picture.corner, picture.size, size]);
        let image = || Arc::downgrade(&picture.image);
        self.find(key, image, |_| Some(Bitmap::of_picture(picture, size)))
    }

    /// If the frame's bitmaps did not fit, empties the atlas and lets it grow as far as this frame
    /// needs. The frame must then be painted again.
    pub(super) fn make_room(&mut self) -> bool {
        let was_full = std::mem::take(&mut self.is_full);
        if was_full {
            self.entries.retain(|_, it| it.slot.is_some_and(|slot| slot.sheet != Sheet::Atlas));
            self.atlas.clear();
            self.max_pages = MAX_PAGES;
        }
        was_full
    }

    /// Sends what is new. Until something is drawn, there is no atlas on the device.
    pub(super) fn upload(&mut self, graph: &mut FrameGraph, is_needed: bool) -> Result<()> {
        if std::mem::take(&mut self.is_full) && !std::mem::replace(&mut self.has_warned, true) {
            log::warn!("the UI's glyphs and images overflow {MAX_PAGES} MiB; some are left out");
        }
        if self.max_pages == MAX_PAGES {
            // With as much again to spare, the next emptying is far off.
            self.max_pages = (2 * self.atlas.page_count()).clamp(USUAL_PAGES, MAX_PAGES);
        }
        for (key, bitmap) in self.unsent.drain(..) {
            let texture = Texture::new(graph, bitmap.size, 1)?;
            graph.write_image(&texture.image, 0, 0, bitmap.texels.as_flattened());
            self.own.insert(key, texture);
        }
        if is_needed { self.atlas.upload(graph) } else { Ok(()) }
    }

    pub(super) fn group(&self, sheet: Sheet) -> Option<&BindGroup> {
        let texture = match sheet {
            Sheet::Atlas => self.atlas.texture.as_ref(),
            Sheet::Own(key) => self.own.get(&key),
        };
        texture.map(|texture| &texture.group)
    }

    fn find(
        &mut self,
        key: Key,
        image: impl FnOnce() -> Weak<Image>,
        draw: impl FnOnce(&mut Rasteriser) -> Option<Bitmap>,
    ) -> Option<Slot> {
        if let Some(entry) = self.entries.get_mut(&key) {
            entry.last_frame = self.frame;
            return entry.slot;
        }
        if self.is_full {
            return None;
        }
        let bitmap = draw(&mut self.rasteriser).filter(|it| it.size.max_element() <= MAX_SIDE);
        let slot = match bitmap {
            Some(bitmap) => Some(self.store(key, bitmap)?),
            None => None,
        };
        self.entries.insert(key, Entry { slot, last_frame: self.frame, _image: image() });
        slot
    }

    fn store(&mut self, key: Key, bitmap: Bitmap) -> Option<Slot> {
        let Bitmap { size, offset, is_colored, .. } = bitmap;
        let (sheet, (layer, corner)) = if size.max_element() > MAX_PACKED_SIDE {
            self.unsent.push((key, bitmap));
            (Sheet::Own(key), (0, UVec2::ZERO))
        } else {
            let place = self.atlas.insert(&bitmap, self.max_pages);
            self.is_full = place.is_none();
            (Sheet::Atlas, place?)
        };
        let texels = Rect::sized(corner.as_vec2(), size.as_vec2());
        Some(Slot { sheet, layer, texels, offset: offset.as_vec2(), is_colored })
    }
}
