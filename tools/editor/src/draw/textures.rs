//! egui's textures. They are kept on the processor too, since each scene has a graph of its own.

use bunraku::{
    Result,
    gpu::{self, ImageDesc, SamplerDesc, vk},
    graph::{FrameGraph, Image},
};
use egui::{ColorImage, ImageData, TextureFilter, TextureId, TexturesDelta};
use std::{collections::BTreeMap, sync::Arc};

struct Sheet {
    texels: Arc<ColorImage>,
    filter: TextureFilter,
    /// Rises with each change.
    version: u64,
}

#[derive(Default)]
pub(super) struct Sheets {
    sheets: BTreeMap<TextureId, Sheet>,
    /// The shapes that came with these may still use them.
    freed: Vec<TextureId>,
    changes: u64,
}

impl Sheets {
    pub(super) fn apply(&mut self, delta: TexturesDelta) {
        for id in std::mem::replace(&mut self.freed, delta.free) {
            self.sheets.remove(&id);
        }
        for (id, change) in delta.set {
            self.changes += 1;
            let (ImageData::Color(texels), version) = (change.image, self.changes);
            match (change.pos, self.sheets.get_mut(&id)) {
                (Some([left, top]), Some(sheet)) => {
                    let whole = Arc::make_mut(&mut sheet.texels);
                    let width = whole.width();
                    for (y, row) in (top..).zip(texels.pixels.chunks(texels.width().max(1))) {
                        whole.pixels[y * width + left..][..row.len()].copy_from_slice(row);
                    }
                    sheet.version = version;
                }
                _ => {
                    let filter = change.options.magnification;
                    self.sheets.insert(id, Sheet { texels, filter, version });
                }
            }
        }
    }
}

/// The sheets on one device, with the version that each holds.
#[derive(Default)]
pub(super) struct Textures(BTreeMap<TextureId, (gpu::Image, u64)>);

impl Textures {
    pub(super) fn upload(&mut self, sheets: &Sheets, graph: &mut FrameGraph) -> Result<()> {
        self.0.retain(|id, _| sheets.sheets.contains_key(id));
        for (id, sheet) in &sheets.sheets {
            let size = sheet.texels.size.map(|side| side as u32);
            let image = match self.0.get(id) {
                Some((_, version)) if *version == sheet.version => continue,
                Some((image, _)) if image.desc().size() == size => image.clone(),
                _ => {
                    let desc = ImageDesc::new(vk::Format::R8G8B8A8_UNORM, size);
                    graph.device().image("editor sheet", desc)?
                }
            };
            graph.write_image(&image, 0, 0, bytemuck::cast_slice(&sheet.texels.pixels));
            self.0.insert(*id, (image, sheet.version));
        }
        Ok(())
    }

    pub(super) fn import(
        &self,
        id: TextureId,
        sheets: &Sheets,
        graph: &mut FrameGraph,
    ) -> Option<(Image, SamplerDesc)> {
        let sampler = match sheets.sheets.get(&id)?.filter {
            TextureFilter::Nearest => SamplerDesc::NEAREST_CLAMP,
            TextureFilter::Linear => SamplerDesc::LINEAR_CLAMP,
        };
        Some((graph.import_image("editor sheet", &self.0.get(&id)?.0), sampler))
    }
}
