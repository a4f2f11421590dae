//! Copies, blits and clears. Images must be in the layout for their side of a transfer.

use ash::vk;

use super::{BufferRange, Encoder};
use crate::error::{GpuError, Result};
use crate::{Buffer, Image, Part, Scope, is_depth_format};

const SOURCE: vk::ImageLayout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
const DESTINATION: vk::ImageLayout = vk::ImageLayout::TRANSFER_DST_OPTIMAL;

impl<'a> Encoder<'a> {
    /// Sets every word of a buffer.
    pub fn fill_buffer(&mut self, buffer: &'a Buffer, value: u32) {
        let (device, commands) = self.vulkan();
        // SAFETY: the command buffer is recording, and `buffer` is borrowed until it is submitted.
        unsafe { device.cmd_fill_buffer(commands, buffer.raw(), 0, vk::WHOLE_SIZE, value) };
        self.trace(|tracer| tracer.transfer(|it| it.buffer(buffer.into(), Scope::TRANSFER_WRITE)));
    }

    /// Copies as many bytes as both ranges hold.
    pub fn copy_buffer(&mut self, from: BufferRange<'a>, to: BufferRange<'a>) {
        let size = from.size.min(to.size);
        if size == 0 {
            return;
        }
        let region = vk::BufferCopy { src_offset: from.offset, dst_offset: to.offset, size };
        let (device, commands) = self.vulkan();
        // SAFETY: the command buffer is recording, and both buffers are borrowed.
        unsafe { device.cmd_copy_buffer(commands, from.buffer.raw(), to.buffer.raw(), &[region]) };
        self.trace(|tracer| {
            tracer.transfer(|it| {
                it.buffer(from.take(size), Scope::TRANSFER_READ);
                it.buffer(to.take(size), Scope::TRANSFER_WRITE);
            });
        });
    }

    /// Fills one mip of some layers with tightly packed texels. Panics if they are too few.
    pub fn copy_to_image(&mut self, from: BufferRange<'a>, to: &'a Image, part: Part) {
        let region = copy_region(from, to, part);
        let (device, commands) = self.vulkan();
        // SAFETY: the command buffer is recording, both are borrowed, and the region is in both.
        unsafe {
            device.cmd_copy_buffer_to_image(
                commands,
                from.buffer.raw(),
                to.raw(),
                DESTINATION,
                &[region],
            );
        };
        self.trace(|tracer| {
            tracer.transfer(|it| {
                it.buffer(from, Scope::TRANSFER_READ);
                it.image(to, part, DESTINATION, Scope::TRANSFER_WRITE);
            });
        });
    }

    /// Packs one mip of some layers tightly into a buffer. Panics if it is too small.
    pub fn copy_from_image(&mut self, from: &'a Image, part: Part, to: BufferRange<'a>) {
        let region = copy_region(to, from, part);
        let (device, commands) = self.vulkan();
        // SAFETY: the command buffer is recording, both are borrowed, and the region is in both.
        unsafe {
            device.cmd_copy_image_to_buffer(
                commands,
                from.raw(),
                SOURCE,
                to.buffer.raw(),
                &[region],
            );
        };
        self.trace(|tracer| {
            tracer.transfer(|it| {
                it.image(from, part, SOURCE, Scope::TRANSFER_READ);
                it.buffer(to, Scope::TRANSFER_WRITE);
            });
        });
    }

    /// Sets a whole image to zero.
    pub fn zero_image(&mut self, image: &'a Image) {
        let (raw, desc) = (image.raw(), image.desc());
        let all = [desc.subresources(desc.whole())];
        let (device, commands) = self.vulkan();
        // SAFETY: the command buffer is recording, and the image is borrowed.
        unsafe {
            if is_depth_format(desc.format()) {
                device.cmd_clear_depth_stencil_image(
                    commands,
                    raw,
                    DESTINATION,
                    &Default::default(),
                    &all,
                );
            } else {
                device.cmd_clear_color_image(commands, raw, DESTINATION, &Default::default(), &all);
            }
        }
        self.trace(|tracer| {
            tracer.transfer(|it| it.image(image, desc.whole(), DESTINATION, Scope::TRANSFER_WRITE));
        });
    }

    /// Scales and converts one mip to another, filtering where the format allows.
    pub fn blit(
        &mut self,
        from: &'a Image,
        from_part: Part,
        to: &'a Image,
        to_part: Part,
    ) -> Result<()> {
        require(from, vk::FormatFeatureFlags::BLIT_SRC)?;
        require(to, vk::FormatFeatureFlags::BLIT_DST)?;
        let region = vk::ImageBlit {
            src_subresource: layers(from, from_part),
            src_offsets: corners(from, from_part),
            dst_subresource: layers(to, to_part),
            dst_offsets: corners(to, to_part),
        };
        let is_smooth = from.is_filterable() && !is_depth_format(from.desc().format());
        let filter = if is_smooth { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let (device, commands) = self.vulkan();
        // SAFETY: the command buffer is recording, both are borrowed, and the region is in both.
        unsafe {
            device.cmd_blit_image(
                commands,
                from.raw(),
                SOURCE,
                to.raw(),
                DESTINATION,
                &[region],
                filter,
            );
        };
        self.trace(|tracer| {
            tracer.transfer(|it| {
                it.image(from, from_part, SOURCE, Scope::TRANSFER_READ);
                it.image(to, to_part, DESTINATION, Scope::TRANSFER_WRITE);
            });
        });
        Ok(())
    }
}

fn require(image: &Image, feature: vk::FormatFeatureFlags) -> Result<()> {
    if image.format_features().contains(feature) {
        return Ok(());
    }
    let format = image.desc().format();
    Err(GpuError::invalid(
        image.name(),
        format!("the device lacks {feature:?} for {format:?}: choose another format"),
    ))
}

fn layers(image: &Image, part: Part) -> vk::ImageSubresourceLayers {
    assert!(
        image.desc().contains(part) && part.mip_count == 1,
        "{part:?} is not one mip of {image:?}"
    );
    vk::ImageSubresourceLayers {
        aspect_mask: image.desc().main_aspect(),
        mip_level: part.mip,
        base_array_layer: part.layer,
        layer_count: part.layer_count,
    }
}

fn corners(image: &Image, part: Part) -> [vk::Offset3D; 2] {
    let [x, y, z] = image.desc().mip_extent(part.mip).map(|side| side as i32);
    [vk::Offset3D::default(), vk::Offset3D { x, y, z }]
}

fn copy_region(range: BufferRange<'_>, image: &Image, part: Part) -> vk::BufferImageCopy {
    let bytes = image.desc().layer_bytes(part.mip) * u64::from(part.layer_count);
    assert!(range.size >= bytes, "{range:?} is too small for {image:?}");
    let [width, height, depth] = image.desc().mip_extent(part.mip);
    vk::BufferImageCopy::default()
        .buffer_offset(range.offset)
        .image_subresource(layers(image, part))
        .image_extent(vk::Extent3D { width, height, depth })
}
