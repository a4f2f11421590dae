//! Writes to long-lived resources. They run in call order, ahead of all the frame's passes.

use bunraku_gpu::{self as gpu, Part, vk};

use crate::{FrameGraph, Misuse};

pub(crate) enum Staged {
    Zero(gpu::Buffer),
    Buffer { to: gpu::Buffer, offset: u64, from: gpu::Upload },
    Copy { from: gpu::Buffer, to: gpu::Buffer },
    Image { to: gpu::Image, part: Part, from: gpu::Upload },
    Mips(gpu::Image),
}

#[derive(Default)]
pub(crate) struct Staging {
    pub(crate) steps: Vec<Staged>,
    /// The images that the steps touch, and new ones that the frame uses, sorted by id.
    pub(crate) images: Vec<StagedImage>,
}

pub(crate) struct StagedImage {
    pub(crate) image: gpu::Image,
    pub(crate) is_written: bool,
}

impl Staging {
    pub(crate) fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.images.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.steps.clear();
        self.images.clear();
    }

    #[inline]
    pub(super) fn include_if_new(&mut self, image: &gpu::Image) {
        if !image.is_initialized() {
            self.include(image);
        }
    }

    fn include(&mut self, image: &gpu::Image) -> &mut StagedImage {
        let at = self.images.binary_search_by_key(&image.id(), |it| it.image.id()).unwrap_or_else(
            |at| {
                self.images.insert(at, StagedImage { image: image.clone(), is_written: false });
                at
            },
        );
        &mut self.images[at]
    }
}

impl FrameGraph {
    /// Writes `bytes` into a long-lived buffer, after earlier frames and before all of this frame's
    /// passes, even those already declared.
    pub fn write_buffer(&mut self, buffer: &gpu::Buffer, offset: u64, bytes: &[u8]) {
        let (size, available) = (bytes.len() as u64, buffer.size());
        if offset.saturating_add(size) > available {
            self.frame.fail_in(
                "write_buffer",
                buffer.name(),
                Misuse::OutOfRange { offset, size, available },
            );
        } else if size > 0
            && let Some(from) = self.push_upload(buffer.name(), bytes)
        {
            self.frame.staging.steps.push(Staged::Buffer { to: buffer.clone(), offset, from });
        }
    }

    /// Copies as many bytes as both buffers hold, in order with [`FrameGraph::write_buffer`].
    /// This is how a long-lived buffer grows.
    pub fn copy_buffer_now(&mut self, from: &gpu::Buffer, to: &gpu::Buffer) {
        if from.id() != to.id() {
            self.frame.staging.steps.push(Staged::Copy { from: from.clone(), to: to.clone() });
        }
    }

    /// Fills one mip of one layer with tightly packed texels, when [`FrameGraph::write_buffer`] would.
    pub fn write_image(&mut self, image: &gpu::Image, mip: u32, layer: u32, bytes: &[u8]) {
        let (desc, part) = (image.desc(), Part::single(mip, layer));
        let (needed, given) = (desc.layer_bytes(mip), bytes.len() as u64);
        if !desc.contains(part) {
            self.frame.fail_in("write_image", image.name(), Misuse::NoSuchPart);
        } else if needed != given {
            self.frame.fail_in(
                "write_image",
                image.name(),
                Misuse::WrongByteCount { needed, given },
            );
        } else if let Some(from) = self.push_upload(image.name(), bytes) {
            self.frame.staging.include(image).is_written = true;
            self.frame.staging.steps.push(Staged::Image { to: image.clone(), part, from });
        }
    }

    /// Fills each further mip from the one before it, in order with [`FrameGraph::write_image`].
    pub fn generate_mips(&mut self, image: &gpu::Image) {
        let blits = vk::FormatFeatureFlags::BLIT_SRC | vk::FormatFeatureFlags::BLIT_DST;
        if image.desc().mip_count() == 1 {
            return;
        }
        if !image.format_features().contains(blits) {
            let problem = "the device cannot scale its format: write each mip with `write_image`";
            return self.frame.fail_in(
                "generate_mips",
                image.name(),
                Misuse::Refused(problem.to_owned()),
            );
        }
        self.frame.staging.include(image);
        self.frame.staging.steps.push(Staged::Mips(image.clone()));
    }
}
