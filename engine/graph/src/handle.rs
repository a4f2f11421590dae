//! Versioned handles to the resources of one frame.

use bunraku_gpu::{ImageDesc, Part, vk};

/// The part that [`Image`] and [`Buffer`] have in common.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub struct Handle {
    pub(crate) name: &'static str,
    pub(crate) frame: u32,
    pub(crate) source: Source,
    pub(crate) part: Part,
    /// The frame's clock when the handle was made. A later write to `part` makes it stale.
    pub(crate) stamp: u32,
}

/// An index into the frame's resources or its uploads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Resource(u32),
    Upload(u32),
}

/// An [`Image`] or a [`Buffer`].
pub trait Resource: Copy {
    #[doc(hidden)]
    fn handle(&mut self) -> &mut Handle;
}

/// One version of a buffer in one frame. A write through `&mut` moves it to the next version.
#[derive(Debug, Clone, Copy)]
pub struct Buffer {
    pub(crate) handle: Handle,
    pub(crate) size: u64,
}

impl Buffer {
    /// The size in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }
}

impl Resource for Buffer {
    #[inline]
    fn handle(&mut self) -> &mut Handle {
        &mut self.handle
    }
}

/// One version of an image, or of some of its mips and layers, in one frame.
///
/// Versions are kept for each mip of each layer: writing one leaves handles to the others valid.
#[derive(Debug, Clone, Copy)]
pub struct Image {
    pub(crate) handle: Handle,
    pub(crate) desc: ImageDesc,
}

impl Image {
    /// The width and height of its first mip.
    pub fn size(&self) -> [u32; 2] {
        let [width, height, _] = self.desc.mip_extent(self.handle.part.mip);
        [width, height]
    }

    /// The texel format.
    pub fn format(&self) -> vk::Format {
        self.desc.format()
    }

    /// How many mips it covers.
    pub fn mip_count(&self) -> u32 {
        self.handle.part.mip_count
    }

    /// How many layers it covers.
    pub fn layer_count(&self) -> u32 {
        self.handle.part.layer_count
    }

    /// Whether both are of one image, in any version and any part.
    pub fn is_same_image(&self, other: Self) -> bool {
        (self.handle.frame, self.handle.source) == (other.handle.frame, other.handle.source)
    }

    /// A view of one of its mips.
    #[must_use]
    pub fn mip(mut self, mip: u32) -> Self {
        let part = &mut self.handle.part;
        // An index past the end leaves an empty part, which is reported where it is used.
        (part.mip, part.mip_count) =
            (part.mip.saturating_add(mip), u32::from(mip < part.mip_count));
        self
    }

    /// A view of one of its layers.
    #[must_use]
    pub fn layer(mut self, layer: u32) -> Self {
        let part = &mut self.handle.part;
        (part.layer, part.layer_count) =
            (part.layer.saturating_add(layer), u32::from(layer < part.layer_count));
        self
    }
}

impl Resource for Image {
    #[inline]
    fn handle(&mut self) -> &mut Handle {
        &mut self.handle
    }
}
