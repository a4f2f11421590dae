//! Descriptions of images and of their parts.

use std::ops::Range;

use ash::vk;

use super::format;
use crate::error::{GpuError, Result};

/// An image's format, size, mips and layers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ImageDesc {
    format: vk::Format,
    extent: [u32; 3],
    mips: u32,
    layers: u32,
    shape: Shape,
    pub(crate) usage: vk::ImageUsageFlags,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Shape {
    Flat,
    Cube,
    Volume,
}

/// A range of an image's mips and layers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Part {
    /// The first mip.
    pub mip: u32,
    /// How many mips.
    pub mip_count: u32,
    /// The first layer.
    pub layer: u32,
    /// How many layers.
    pub layer_count: u32,
}

impl Part {
    /// One mip of one layer.
    pub const fn single(mip: u32, layer: u32) -> Self {
        Self { mip, mip_count: 1, layer, layer_count: 1 }
    }

    /// The mips that it covers.
    #[inline]
    pub fn mips(&self) -> Range<u32> {
        self.mip..self.mip.saturating_add(self.mip_count)
    }

    /// The layers that it covers.
    #[inline]
    pub fn layers(&self) -> Range<u32> {
        self.layer..self.layer.saturating_add(self.layer_count)
    }

    /// Whether some mip of some layer is in both.
    pub fn overlaps(&self, other: &Self) -> bool {
        let meet = |a: Range<u32>, b: Range<u32>| a.start < b.end && b.start < a.end;
        meet(self.mips(), other.mips()) && meet(self.layers(), other.layers())
    }
}

impl ImageDesc {
    /// No device has more, and per-layer tables must stay small whatever a caller asks for.
    const MAX_LAYERS: u32 = 8192;

    /// A 2D image with one mip and one layer, for sampling and transfers.
    pub const fn new(format: vk::Format, [width, height]: [u32; 2]) -> Self {
        use vk::ImageUsageFlags as Usage;
        let usage = Usage::from_raw(
            Usage::SAMPLED.as_raw() | Usage::TRANSFER_SRC.as_raw() | Usage::TRANSFER_DST.as_raw(),
        );
        Self { format, extent: [width, height, 1], mips: 1, layers: 1, shape: Shape::Flat, usage }
    }

    /// A 3D image.
    pub const fn volume(format: vk::Format, extent: [u32; 3]) -> Self {
        Self { extent, shape: Shape::Volume, ..Self::new(format, [1, 1]) }
    }

    /// Sets the number of mips.
    #[must_use]
    pub const fn mips(self, mips: u32) -> Self {
        Self { mips, ..self }
    }

    /// Gives it every mip, down to one texel.
    #[must_use]
    pub fn full_mips(self) -> Self {
        self.mips(u32::BITS - (self.extent[0] | self.extent[1] | self.extent[2]).leading_zeros())
    }

    /// Sets the number of layers. A shader may bind any count, even one, as an array.
    #[must_use]
    pub const fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Makes it a cube map of six layers.
    #[must_use]
    pub const fn cube(self) -> Self {
        Self { layers: 6, shape: Shape::Cube, ..self }
    }

    /// Allows more uses, besides sampling and transfers.
    #[must_use]
    pub fn usage(self, usage: vk::ImageUsageFlags) -> Self {
        Self { usage: self.usage | usage, ..self }
    }

    /// The width and height of the first mip.
    pub const fn size(&self) -> [u32; 2] {
        [self.extent[0], self.extent[1]]
    }

    /// The width, height and depth of a mip.
    #[inline]
    pub fn mip_extent(&self, mip: u32) -> [u32; 3] {
        let side = |axis: usize| self.extent[axis].checked_shr(mip).unwrap_or(0).max(1);
        [side(0), side(1), side(2)]
    }

    /// The texel format.
    pub const fn format(&self) -> vk::Format {
        self.format
    }

    /// The number of mips.
    pub const fn mip_count(&self) -> u32 {
        self.mips
    }

    /// The number of layers.
    pub const fn layer_count(&self) -> u32 {
        self.layers
    }

    /// The uses that it allows.
    #[doc(hidden)]
    pub const fn allowed_usage(&self) -> vk::ImageUsageFlags {
        self.usage
    }

    /// All mips of all layers.
    pub const fn whole(&self) -> Part {
        Part { mip: 0, mip_count: self.mips, layer: 0, layer_count: self.layers }
    }

    /// Whether the image has all of `part`.
    #[inline]
    #[doc(hidden)]
    pub fn contains(&self, part: Part) -> bool {
        let is_empty = part.mip_count == 0 || part.layer_count == 0;
        !is_empty && part.mips().end <= self.mips && part.layers().end <= self.layers
    }

    /// Describes an image that is just like `part` of this one.
    #[must_use]
    #[doc(hidden)]
    pub fn of_part(&self, part: Part) -> Self {
        let is_cut_cube = self.shape == Shape::Cube && part.layer_count != self.layers;
        Self {
            extent: self.mip_extent(part.mip),
            mips: part.mip_count,
            layers: part.layer_count,
            shape: if is_cut_cube { Shape::Flat } else { self.shape },
            ..*self
        }
    }

    /// The bytes of one tightly packed layer of a mip.
    pub fn layer_bytes(&self, mip: u32) -> u64 {
        let texel = format::texel_bytes(self.format).unwrap_or(0);
        self.mip_extent(mip).iter().fold(texel, |bytes, &side| bytes.saturating_mul(side.into()))
    }

    /// The layout for sampling, which is also where a long-lived image rests between frames.
    #[inline]
    #[doc(hidden)]
    pub fn read_layout(&self) -> vk::ImageLayout {
        match format::is_depth_format(self.format) {
            true => vk::ImageLayout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
            false => vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        }
    }

    /// Whether a shader can bind `part` as this type of view.
    #[inline]
    #[doc(hidden)]
    pub fn can_view(&self, part: Part, view: vk::ImageViewType) -> bool {
        match view {
            vk::ImageViewType::TYPE_2D => self.shape != Shape::Volume && part.layer_count == 1,
            vk::ImageViewType::TYPE_2D_ARRAY => self.shape != Shape::Volume,
            vk::ImageViewType::TYPE_3D => self.shape == Shape::Volume,
            vk::ImageViewType::CUBE => self.shape == Shape::Cube && part.layer_count == 6,
            vk::ImageViewType::CUBE_ARRAY => {
                self.shape == Shape::Cube && part.layer_count.is_multiple_of(6)
            }
            _ => false,
        }
    }

    /// Checks the rules that hold on every device. `name` is for the error.
    #[doc(hidden)]
    pub fn check(&self, name: &str) -> Result<()> {
        let [width, height, _] = self.extent;
        let problem = if self.extent.contains(&0) {
            format!("its size is {:?}: every side needs at least one texel", self.extent)
        } else if !(1..=self.full_mips().mips).contains(&self.mips) {
            format!("it has {} mips: give it 1 to {}", self.mips, self.full_mips().mips)
        } else if !(1..=Self::MAX_LAYERS).contains(&self.layers) {
            format!("it has {} layers: give it 1 to {}", self.layers, Self::MAX_LAYERS)
        } else if self.shape == Shape::Volume && self.layers > 1 {
            "a volume cannot have layers".to_owned()
        } else if self.shape == Shape::Cube && (width != height || !self.layers.is_multiple_of(6)) {
            "a cube needs six square faces".to_owned()
        } else if format::texel_bytes(self.format).is_none() {
            format!("{:?} is not supported: use a plain format of 1, 2 or 4 channels", self.format)
        } else {
            return Ok(());
        };
        Err(GpuError::invalid(name, problem))
    }

    pub(crate) fn create_info(&self) -> vk::ImageCreateInfo<'static> {
        let [width, height, depth] = self.extent;
        let (image_type, flags) = match self.shape {
            Shape::Flat => (vk::ImageType::TYPE_2D, vk::ImageCreateFlags::empty()),
            Shape::Cube => (vk::ImageType::TYPE_2D, vk::ImageCreateFlags::CUBE_COMPATIBLE),
            Shape::Volume => (vk::ImageType::TYPE_3D, vk::ImageCreateFlags::empty()),
        };
        vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(image_type)
            .format(self.format)
            .extent(vk::Extent3D { width, height, depth })
            .mip_levels(self.mips)
            .array_layers(self.layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(self.usage)
    }

    /// `part` with every aspect, as barriers and clears need.
    pub(crate) fn subresources(&self, part: Part) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange {
            aspect_mask: format::aspects(self.format),
            base_mip_level: part.mip,
            level_count: part.mip_count,
            base_array_layer: part.layer,
            layer_count: part.layer_count,
        }
    }

    /// The one aspect that views and copies see.
    pub(crate) fn main_aspect(&self) -> vk::ImageAspectFlags {
        format::aspects(self.format) & !vk::ImageAspectFlags::STENCIL
    }
}
