//! Dynamic rendering, draws and dispatches.

use std::ops::Range;

use ash::vk;
use smallvec::SmallVec;

use super::{BufferRange, Encoder};
use crate::error::Result;
use crate::{Image, Part, Scope};

const INDEXED_DRAW_BYTES: u32 = size_of::<vk::DrawIndexedIndirectCommand>() as u32;

/// A colour or depth target of [`Encoder::begin_rendering`].
#[derive(Debug, Clone, Copy)]
pub struct Attachment<'a> {
    /// The image.
    pub image: &'a Image,
    /// One mip of one or more layers.
    pub part: Part,
    /// The layout that it is in.
    pub layout: vk::ImageLayout,
    /// What happens at the start.
    pub load: vk::AttachmentLoadOp,
    /// What happens at the end.
    pub store: vk::AttachmentStoreOp,
    /// The colour to clear to, or the depth followed by zeros.
    pub clear: [f32; 4],
}

impl Attachment<'_> {
    fn info(&self) -> Result<vk::RenderingAttachmentInfo<'static>> {
        let view = match self.part.layer_count {
            1 => vk::ImageViewType::TYPE_2D,
            _ => vk::ImageViewType::TYPE_2D_ARRAY,
        };
        Ok(vk::RenderingAttachmentInfo::default()
            .image_view(self.image.view(self.part, view)?)
            .image_layout(self.layout)
            .load_op(self.load)
            .store_op(self.store)
            // The union's depth lies where its first colour channel does.
            .clear_value(vk::ClearValue { color: vk::ClearColorValue { float32: self.clear } }))
    }
}

impl<'a> Encoder<'a> {
    /// Starts drawing to the whole of the attachments, which have one size, with counter-clockwise
    /// front faces and no culling. Panics if there is none.
    pub fn begin_rendering(
        &mut self,
        colors: &[Attachment<'a>],
        depth: Option<&Attachment<'a>>,
    ) -> Result<()> {
        let first = colors.first().or(depth).expect("there is an attachment");
        let [width, height, _] = first.image.desc().mip_extent(first.part.mip);
        let area = vk::Rect2D::from(vk::Extent2D { width, height });
        let color_infos =
            colors.iter().map(Attachment::info).collect::<Result<SmallVec<[_; 8]>>>()?;
        let depth_info = depth.map(Attachment::info).transpose()?;
        let mut info = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(first.part.layer_count)
            .color_attachments(&color_infos);
        if let Some(depth_info) = &depth_info {
            info = info.depth_attachment(depth_info);
        }
        let viewport =
            vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
        let (device, commands) = self.vulkan();
        // SAFETY: the buffer is recording, and the views live as long as the borrowed images.
        unsafe {
            device.cmd_begin_rendering(commands, &info);
            device.cmd_set_viewport(commands, 0, &[viewport]);
        }
        self.set_scissor(area);
        self.set_cull_mode(vk::CullModeFlags::NONE);
        self.set_front_face(vk::FrontFace::COUNTER_CLOCKWISE);
        self.trace(|tracer| colors.iter().chain(depth).for_each(|it| tracer.attachment(it)));
        Ok(())
    }

    /// Ends what [`Encoder::begin_rendering`] started.
    pub fn end_rendering(&mut self) {
        let (device, commands) = self.vulkan();
        // SAFETY: the buffer is recording.
        unsafe { device.cmd_end_rendering(commands) };
    }

    /// Limits later draws to a rectangle.
    pub fn set_scissor(&mut self, area: vk::Rect2D) {
        let (device, commands) = self.vulkan();
        // SAFETY: the buffer is recording.
        unsafe { device.cmd_set_scissor(commands, 0, &[area]) };
    }

    /// Sets the winding of front faces.
    pub fn set_front_face(&mut self, face: vk::FrontFace) {
        let (device, commands) = self.vulkan();
        // SAFETY: the buffer is recording.
        unsafe { device.cmd_set_front_face(commands, face) };
    }

    /// Sets the faces that are not drawn.
    pub fn set_cull_mode(&mut self, mode: vk::CullModeFlags) {
        let (device, commands) = self.vulkan();
        // SAFETY: the buffer is recording.
        unsafe { device.cmd_set_cull_mode(commands, mode) };
    }

    /// Binds a vertex or instance stream.
    pub fn bind_vertices(&mut self, binding: u32, range: BufferRange<'a>) {
        let (device, commands) = self.vulkan();
        // SAFETY: the buffer is recording, and the vertices are borrowed until it is submitted.
        unsafe {
            device.cmd_bind_vertex_buffers(
                commands,
                binding,
                &[range.buffer.raw()],
                &[range.offset],
            );
        };
        self.trace(|tracer| tracer.bind_vertices(binding, range));
    }

    /// Binds 32-bit indices.
    pub fn bind_indices(&mut self, range: BufferRange<'a>) {
        let (device, commands) = self.vulkan();
        // SAFETY: the buffer is recording, and the indices are borrowed until it is submitted.
        unsafe {
            device.cmd_bind_index_buffer(
                commands,
                range.buffer.raw(),
                range.offset,
                vk::IndexType::UINT32,
            );
        };
        self.trace(|tracer| tracer.bind_indices(range));
    }

    /// Draws without indices.
    pub fn draw(&mut self, vertices: Range<u32>, instances: Range<u32>) {
        let (count, copies) = (vertices.len() as u32, instances.len() as u32);
        let (device, commands) = self.vulkan();
        // SAFETY: the buffer is recording, and all that is bound is borrowed.
        unsafe { device.cmd_draw(commands, count, copies, vertices.start, instances.start) };
        self.trace_run(false, &[]);
    }

    /// Draws with indices.
    pub fn draw_indexed(&mut self, indices: Range<u32>, vertex_offset: i32, instances: Range<u32>) {
        let (count, copies) = (indices.len() as u32, instances.len() as u32);
        let (device, commands) = self.vulkan();
        // SAFETY: the buffer is recording, and all that is bound is borrowed.
        unsafe {
            device.cmd_draw_indexed(
                commands,
                count,
                copies,
                indices.start,
                vertex_offset,
                instances.start,
            );
        };
        self.trace_run(true, &[]);
    }

    /// Runs the packed `VkDrawIndexedIndirectCommand`s of `draws`: as many as the first word of
    /// `count` says, or all of them if there is no count or the device cannot take one.
    pub fn draw_indexed_indirect(
        &mut self,
        draws: BufferRange<'a>,
        count: Option<BufferRange<'a>>,
    ) {
        let (raw, stride) = (draws.buffer.raw(), INDEXED_DRAW_BYTES);
        let most = (draws.size / u64::from(stride)) as u32;
        let at_once = self.list.device.context.properties.limits.max_draw_indirect_count;
        if most > at_once {
            let bytes = u64::from(at_once) * u64::from(stride);
            self.draw_indexed_indirect(draws.take(bytes), None);
            return self.draw_indexed_indirect(draws.skip(bytes), None);
        }
        let count = count.filter(|_| self.list.device.info().draw_indirect_count);
        let limit = count.or(self.list.no_limit.as_ref().map(Into::into));
        let (device, commands) = self.vulkan();
        // SAFETY: the buffer is recording, all that is bound is borrowed, and a count is only
        // used where the feature is on.
        unsafe {
            match limit {
                Some(count) => device.cmd_draw_indexed_indirect_count(
                    commands,
                    raw,
                    draws.offset,
                    count.buffer.raw(),
                    count.offset,
                    most,
                    stride,
                ),
                None => device.cmd_draw_indexed_indirect(commands, raw, draws.offset, most, stride),
            }
        }
        self.trace_run(true, &[draws, count.unwrap_or(draws)]);
    }

    /// Runs the bound compute pipeline on this many workgroups.
    pub fn dispatch(&mut self, [x, y, z]: [u32; 3]) {
        let (device, commands) = self.vulkan();
        // SAFETY: the buffer is recording, and all that is bound is borrowed.
        unsafe { device.cmd_dispatch(commands, x, y, z) };
        self.trace_run(false, &[]);
    }

    /// Runs it on as many workgroups as the first three words of `arguments` say.
    pub fn dispatch_indirect(&mut self, arguments: BufferRange<'a>) {
        let (device, commands) = self.vulkan();
        // SAFETY: the buffer is recording, and all that is bound is borrowed.
        unsafe { device.cmd_dispatch_indirect(commands, arguments.buffer.raw(), arguments.offset) };
        self.trace_run(false, &[arguments]);
    }

    fn trace_run(&mut self, is_indexed: bool, indirect: &[BufferRange<'_>]) {
        if let (Some(tracer), Some(pipeline)) = (&mut self.list.tracer, self.pipeline) {
            tracer.run(pipeline, &self.bound_sets, is_indexed);
            indirect.iter().for_each(|&range| tracer.buffer(range, Scope::INDIRECT));
        }
    }
}
