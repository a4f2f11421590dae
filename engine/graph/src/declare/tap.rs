//! Copies any image out of the middle of a frame, before its memory goes to another.

use bunraku_gpu::{ImageDesc, Part, Scope, vk};

use super::{Command, Frame, Intent, PassKind};
use crate::handle::{Handle, Source};
use crate::shape::{Kind, Origin};
use crate::{Buffer, FrameGraph, Mention};

/// One mip of one layer of an image, as some pass leaves it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tap {
    image: Mention,
    after: Mention,
    part: Part,
}

impl Tap {
    /// The name of the pass that copies, and of its buffer.
    pub const NAME: &str = "tap";

    /// The names come from an [`Outline`](crate::Outline).
    pub fn new(image: Mention, after: Mention, mip: u32, layer: u32) -> Self {
        Self { image, after, part: Part::single(mip, layer) }
    }
}

#[derive(Default)]
pub(crate) struct Taps {
    pub(super) next: Option<Tap>,
    pub(super) now: Option<Tap>,
    pub(super) copy: Option<(Tap, Buffer, ImageDesc)>,
}

impl FrameGraph {
    /// Has the next frame, and only that one, copy an image's texels to a transient buffer. The
    /// copy is a pass like any other, with its barriers, and is culled unless something reads it.
    #[doc(hidden)]
    pub fn tap_next_frame(&mut self, tap: Tap) {
        self.frame.taps.next = Some(tap);
    }

    /// This frame's tap, its tightly packed texels, and their format and size. It is `None` until
    /// the tap's pass has been declared, and if that part of the image has no contents by then.
    #[doc(hidden)]
    pub fn tapped(&self) -> Option<(Tap, Buffer, ImageDesc)> {
        self.frame.taps.copy
    }
}

impl Frame {
    /// Comes after each pass.
    #[cold]
    pub(super) fn serve(&mut self, tap: Tap) {
        if tap.after.find(self.labels.passes.iter().map(|pass| pass.0)).is_none() {
            return;
        }
        self.taps.now = None;
        let Some((from, desc)) = self.tappable(tap) else { return };
        let size = desc.layer_bytes(0).next_multiple_of(4);
        let mut handle = self.add(Tap::NAME, Kind::Buffer(size), Origin::Transient, None, false);
        self.begin_pass(Tap::NAME, PassKind::Transfer);
        let to = self.advance(&mut handle);
        self.use_directly(from, Intent::Read, Scope::TRANSFER_READ);
        self.use_directly(to, Intent::Write, Scope::TRANSFER_WRITE);
        self.commands.push(Command::CopyImage { from: from.source, part: tap.part, to: to.source });
        self.end_pass();
        self.taps.copy = Some((tap, Buffer { handle, size }, desc));
    }

    fn tappable(&self, Tap { image, part, .. }: Tap) -> Option<(Handle, ImageDesc)> {
        let index = image.find(self.labels.resources.iter().copied())?;
        let desc = self.shape.resources[index].image()?;
        let can_copy = desc.allowed_usage().contains(vk::ImageUsageFlags::TRANSFER_SRC);
        let handle = self.handle(image.name, Source::Resource(index as u32), part);
        (can_copy && desc.contains(part) && self.is_written(&handle))
            .then(|| (handle, desc.of_part(part)))
    }
}
