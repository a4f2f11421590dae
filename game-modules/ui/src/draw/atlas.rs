//! Small bitmaps, packed into the layers of one image so that one draw can use them all.

use super::Bitmap;
use bunraku::{
    Result,
    gpu::{self, BindGroup, ImageDesc, SamplerDesc, vk},
    graph::FrameGraph,
    math::UVec2,
};
use etagere::{BucketedAtlasAllocator, size2};

/// A page is sent whole when it changes, which keeps it small.
pub(super) const PAGE_SIDE: u32 = 512;

/// An image that the quads' shader can bind.
pub(super) struct Texture {
    pub(super) image: gpu::Image,
    pub(super) group: BindGroup,
}

impl Texture {
    pub(super) fn new(graph: &FrameGraph, size: UVec2, layers: u32) -> Result<Self> {
        let desc = ImageDesc::new(vk::Format::R8G8B8A8_UNORM, size.into()).layers(layers);
        let image = graph.device().image("ui sheet", desc)?;
        let group = graph.device().bind_group("ui sheet");
        Ok(Self { group: group.texture("sheet", &image, SamplerDesc::LINEAR_CLAMP).build(), image })
    }
}

struct Page {
    allocator: BucketedAtlasAllocator,
    texels: Vec<[u8; 4]>,
    has_changed: bool,
}

#[derive(Default)]
pub(super) struct Atlas {
    pages: Vec<Page>,
    pub(super) texture: Option<Texture>,
}

impl Atlas {
    pub(super) fn page_count(&self) -> usize {
        self.pages.len()
    }

    pub(super) fn clear(&mut self) {
        self.pages.clear();
    }

    /// The page and the corner that the bitmap got, unless that takes more than `max_pages`.
    pub(super) fn insert(&mut self, bitmap: &Bitmap, max_pages: usize) -> Option<(u16, UVec2)> {
        let place = |(index, page): (usize, &mut Page)| Some((index as u16, page.insert(bitmap)?));
        if let Some(found) = self.pages.iter_mut().enumerate().rev().find_map(place) {
            return Some(found);
        }
        (self.pages.len() < max_pages).then(|| self.pages.push(Page::new()))?;
        self.pages.iter_mut().enumerate().next_back().and_then(place)
    }

    pub(super) fn upload(&mut self, graph: &mut FrameGraph) -> Result<()> {
        let layers = self.pages.len().next_power_of_two() as u32;
        let kept = self.texture.take().filter(|it| it.image.desc().layer_count() >= layers);
        let is_new = kept.is_none();
        let texture = self.texture.insert(match kept {
            Some(texture) => texture,
            None => Texture::new(graph, UVec2::splat(PAGE_SIDE), layers)?,
        });
        for (layer, page) in (0..).zip(&mut self.pages) {
            if std::mem::take(&mut page.has_changed) || is_new {
                graph.write_image(&texture.image, 0, layer, page.texels.as_flattened());
            }
        }
        if is_new {
            // The graph zeroes a new image only if no layer of it is written.
            let blank = vec![0; (PAGE_SIDE * PAGE_SIDE * 4) as usize];
            for layer in self.pages.len() as u32..layers {
                graph.write_image(&texture.image, 0, layer, &blank);
            }
        }
        Ok(())
    }
}

impl Page {
    fn new() -> Self {
        Self {
            allocator: BucketedAtlasAllocator::new(size2(PAGE_SIDE as i32, PAGE_SIDE as i32)),
            texels: vec![[0; 4]; (PAGE_SIDE * PAGE_SIDE) as usize],
            has_changed: true,
        }
    }

    fn insert(&mut self, bitmap: &Bitmap) -> Option<UVec2> {
        let size = bitmap.size.as_ivec2();
        let corner = self.allocator.allocate(size2(size.x, size.y))?.rectangle.min;
        let corner = UVec2::new(corner.x as u32, corner.y as u32);
        for (y, row) in (corner.y..).zip(bitmap.texels.chunks(size.x as usize)) {
            self.texels[(y * PAGE_SIDE + corner.x) as usize..][..row.len()].copy_from_slice(row);
        }
        self.has_changed = true;
        Some(corner)
    }
}
