//! From a frame's indices to the real buffers and images.

use bunraku_gpu::{self as gpu, BufferRange, Descriptor, Encoder, UploadRing};

use crate::compile::Barrier;
use crate::declare::{Frame, Given, Physical};
use crate::handle::Source;

/// Declaring has checked every kind, so a mismatch here is a fault of the graph itself.
#[derive(Clone, Copy)]
pub(super) struct Resolver<'a> {
    pub(super) frame: &'a Frame,
    pub(super) transients: &'a [Option<Physical>],
    pub(super) uploads: &'a UploadRing,
}

impl<'a> Resolver<'a> {
    pub(super) fn as_image(self, source: Source) -> Option<&'a gpu::Image> {
        match source {
            Source::Resource(index) => match self.physical(index) {
                Physical::Image(image) => Some(image),
                Physical::Buffer(_) => None,
            },
            Source::Upload(_) => None,
        }
    }

    pub(super) fn image(self, source: Source) -> &'a gpu::Image {
        self.as_image(source).expect("an image handle names an image")
    }

    pub(super) fn buffer(self, source: Source) -> BufferRange<'a> {
        match source {
            Source::Upload(index) => self.uploads.range(self.frame.uploads[index as usize]),
            Source::Resource(index) => match self.physical(index) {
                Physical::Buffer(buffer) => buffer.into(),
                Physical::Image(_) => unreachable!("a buffer handle names a buffer"),
            },
        }
    }

    fn physical(self, index: u32) -> &'a Physical {
        let imported = self.frame.imported[index as usize].as_ref();
        imported
            .or(self.transients[index as usize].as_ref())
            .expect("a live pass's resources exist")
    }

    pub(super) fn descriptor(self, given: &Given) -> Descriptor<'a> {
        match self.as_image(given.handle.source) {
            Some(image) => Descriptor::Image(image, given.handle.part, given.sampler),
            None => Descriptor::Buffer(self.buffer(given.handle.source)),
        }
    }

    /// Returns how many barriers were recorded.
    pub(super) fn record_barriers(self, encoder: &mut Encoder<'a>, batch: &[Barrier]) -> u64 {
        let real = batch.iter().map(|barrier| {
            let image = barrier.resource.zip(barrier.image).map(|(index, (part, old, new))| {
                gpu::Transition { image: self.image(Source::Resource(index)), part, old, new }
            });
            gpu::Barrier { src: barrier.src, dst: barrier.dst, image }
        });
        encoder.barriers(real) as u64
    }
}
