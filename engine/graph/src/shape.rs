//! The shape of a frame: all that a plan depends on, and nothing else.
//!
//! Names, commands, pipelines, uploads, clear values and the identity of imports are left out, so
//! that changing them keeps the plan.

use std::ops::Range;

use bunraku_gpu::{ImageDesc, Part, Scope, vk};

/// The part that stands for all of a buffer.
pub(crate) const WHOLE_BUFFER: Part = Part::single(0, 0);

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Shape {
    pub(crate) passes: Vec<Pass>,
    pub(crate) resources: Vec<Resource>,
    pub(crate) uses: Vec<Use>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Pass {
    pub(crate) uses: Range<usize>,
    /// It has an effect that the shape does not show: it reads back.
    pub(crate) is_kept: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Resource {
    pub(crate) kind: Kind,
    pub(crate) origin: Origin,
    /// A cell is one mip of one layer, or a whole buffer. Tables of cells are indexed from here.
    pub(crate) first_cell: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// The size in bytes; 0 for an import, whose size does not matter.
    Buffer(u64),
    Image(ImageDesc),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Transient,
    /// Outlives the frame. An image arrives and leaves in its read layout.
    Imported,
    /// Arrives undefined, and leaves in the layout for presenting.
    Swapchain,
}

/// One pass's use of part of one resource.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Use {
    pub(crate) resource: u32,
    pub(crate) part: Part,
    pub(crate) scope: Scope,
    /// `UNDEFINED` for a buffer.
    pub(crate) layout: vk::ImageLayout,
    pub(crate) effect: Effect,
}

/// What a use does to the contents.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    Read,
    Overwrite,
    Modify,
}

impl Shape {
    pub(crate) fn clear(&mut self) {
        self.passes.clear();
        self.resources.clear();
        self.uses.clear();
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.resources.last().map_or(0, |resource| resource.all_cells().end)
    }

    pub(crate) fn uses_of(&self, pass: usize) -> &[Use] {
        &self.uses[self.passes[pass].uses.clone()]
    }

    #[inline]
    pub(crate) fn resource_of(&self, usage: &Use) -> &Resource {
        &self.resources[usage.resource as usize]
    }
}

impl Resource {
    #[inline]
    pub(crate) fn image(&self) -> Option<&ImageDesc> {
        match &self.kind {
            Kind::Image(desc) => Some(desc),
            Kind::Buffer(_) => None,
        }
    }

    #[inline]
    pub(crate) fn whole(&self) -> Part {
        self.image().map_or(WHOLE_BUFFER, ImageDesc::whole)
    }

    pub(crate) fn all_cells(&self) -> Range<usize> {
        let whole = self.whole();
        self.first_cell..self.first_cell + (whole.mip_count * whole.layer_count) as usize
    }

    /// Visits the index and the place of each cell of `part`, layer by layer.
    #[inline]
    pub(crate) fn for_cells(&self, part: Part, mut visit: impl FnMut(usize, Part)) {
        let mips = self.whole().mip_count;
        for layer in part.layers() {
            for mip in part.mips() {
                visit(self.first_cell + (layer * mips + mip) as usize, Part::single(mip, layer));
            }
        }
    }
}

impl Use {
    /// The usage that an image needs for this use.
    #[inline]
    pub(crate) fn image_usage(&self) -> vk::ImageUsageFlags {
        use vk::{ImageLayout as Layout, ImageUsageFlags as Usage};
        match self.layout {
            Layout::GENERAL => Usage::STORAGE,
            Layout::TRANSFER_SRC_OPTIMAL => Usage::TRANSFER_SRC,
            Layout::TRANSFER_DST_OPTIMAL => Usage::TRANSFER_DST,
            Layout::COLOR_ATTACHMENT_OPTIMAL => Usage::COLOR_ATTACHMENT,
            _ if self.scope.contains(Scope::DEPTH_READ) => Usage::DEPTH_STENCIL_ATTACHMENT,
            _ => Usage::SAMPLED,
        }
    }

    /// An image cannot be in two layouts during one pass.
    #[inline]
    pub(crate) fn conflicts_with(&self, other: &Self) -> bool {
        self.resource == other.resource
            && self.layout != other.layout
            && self.part.overlaps(&other.part)
    }
}
