//! The commands of a raster pass.

use std::ops::Range;

use bunraku_gpu::{BindGroup, RasterPipeline, Scope, vk};

use super::{Command, Frame};
use crate::handle::Source;
use crate::{Buffer, Misuse};

/// Every device has this many vertex bindings.
const MAX_STREAMS: usize = 16;
const INDEXED_DRAW_BYTES: u64 = size_of::<vk::DrawIndexedIndirectCommand>() as u64;

/// Appends commands to a raster pass.
///
/// Constants, groups and buffers stay set when the pipeline changes. Commands that change nothing,
/// and empty draws, are dropped.
pub struct RasterCommands<'a> {
    frame: &'a mut Frame,
    stream_count: usize,
    streams: [Option<(Source, u64)>; MAX_STREAMS],
    indices: Option<Buffer>,
    front_face: vk::FrontFace,
    culling: Culling,
}

#[derive(Default)]
struct Culling {
    of_pipeline: vk::CullModeFlags,
    chosen: Option<vk::CullModeFlags>,
    recorded: vk::CullModeFlags,
}

impl<'a> RasterCommands<'a> {
    pub(super) fn new(frame: &'a mut Frame) -> Self {
        let front_face = vk::FrontFace::COUNTER_CLOCKWISE;
        Self {
            frame,
            stream_count: 0,
            streams: [None; MAX_STREAMS],
            indices: None,
            front_face,
            culling: Culling::default(),
        }
    }

    /// Sets the pipeline for later draws.
    pub fn pipeline(&mut self, pipeline: &RasterPipeline) {
        self.stream_count = pipeline.desc().stream_count() as usize;
        self.culling.of_pipeline = pipeline.desc().cull_mode();
        if self.frame.set_pipeline(pipeline)
            && let Err(problem) = self.frame.check_attachments(pipeline.desc())
        {
            self.frame.fail(pipeline.name(), problem);
        }
    }

    /// Binds a group as set 2 or 3.
    pub fn bind_group(&mut self, set: u32, group: &BindGroup) {
        self.frame.set_group(set, group);
    }

    /// Sets the push constants.
    pub fn constants(&mut self, constants: impl bytemuck::NoUninit) {
        self.frame.set_constants(bytemuck::bytes_of(&constants));
    }

    /// Sets the winding of front faces. A pass starts counter-clockwise.
    pub fn front_face(&mut self, face: vk::FrontFace) {
        if std::mem::replace(&mut self.front_face, face) != face {
            self.frame.commands.push(Command::FrontFace(face));
        }
    }

    /// Sets the faces that the rest of the pass does not draw, in place of each pipeline's own.
    pub fn cull_mode(&mut self, mode: vk::CullModeFlags) {
        self.culling.chosen = Some(mode);
    }

    /// Limits later draws to a rectangle, in pixels from the top left. A pass starts with all.
    pub fn scissor(&mut self, offset: [u32; 2], size: [u32; 2]) {
        // Vulkan needs each sum to fit an `i32`.
        let cap = |pixels: u32| pixels.min(i32::MAX as u32 / 2);
        let offset = vk::Offset2D { x: cap(offset[0]) as i32, y: cap(offset[1]) as i32 };
        let extent = vk::Extent2D { width: cap(size[0]), height: cap(size[1]) };
        self.frame.commands.push(Command::Scissor(vk::Rect2D { offset, extent }));
    }

    /// Feeds one of the pipeline's streams from a buffer that the pass declared with `vertices`.
    pub fn vertex_buffer(&mut self, binding: u32, buffer: Buffer, offset: u64) {
        let (name, least) = (buffer.handle.name, u64::from(offset > 0));
        let buffer = self.frame.command_buffer(buffer, Scope::VERTICES, offset, least);
        let Some(stream) = self.streams.get_mut(binding as usize) else {
            return self
                .frame
                .fail(name, Misuse::Refused(format!("use a binding below {MAX_STREAMS}")));
        };
        if stream.replace((buffer, offset)) != Some((buffer, offset)) {
            self.frame.commands.push(Command::Vertices { binding, buffer, offset });
        }
    }

    /// Takes 32-bit indices from a buffer that the pass declared with `indices`.
    pub fn index_buffer(&mut self, buffer: Buffer) {
        let source = self.frame.command_buffer(buffer, Scope::INDICES, 0, 0);
        if self.indices.replace(buffer).is_none_or(|old| old.handle.source != source) {
            self.frame.commands.push(Command::Indices(source));
        }
    }

    /// Draws without indices.
    pub fn draw(&mut self, vertices: Range<u32>, instances: Range<u32>) {
        if !vertices.is_empty() && !instances.is_empty() {
            self.push_draw(Command::Draw { vertices, instances });
        }
    }

    /// Draws a range of the index buffer, with `vertex_offset` added to each index.
    pub fn draw_indexed(&mut self, indices: Range<u32>, vertex_offset: i32, instances: Range<u32>) {
        if !indices.is_empty() && !instances.is_empty() {
            self.check_indices(&indices);
            self.push_draw(Command::DrawIndexed { indices, vertex_offset, instances });
        }
    }

    /// Runs `count` packed `VkDrawIndexedIndirectCommand`s of 20 bytes each. The index buffer must
    /// not be an upload.
    pub fn draw_indexed_indirect(&mut self, commands: Buffer, offset: u64, count: u32) {
        self.draw_indirect(commands, offset, count, None);
    }

    /// Runs as many as the word at `count_offset` says, and at most `max`. A device without
    /// `drawIndirectCount` runs all `max`, so the unused ones must be zero.
    pub fn draw_indexed_indirect_count(
        &mut self,
        commands: Buffer,
        offset: u64,
        counts: Buffer,
        count_offset: u64,
        max: u32,
    ) {
        if max > 0 {
            let counts = self.frame.command_buffer(counts, Scope::INDIRECT, count_offset, 4);
            self.draw_indirect(commands, offset, max, Some((counts, count_offset)));
        }
    }

    fn draw_indirect(
        &mut self,
        commands: Buffer,
        offset: u64,
        max: u32,
        count: Option<(Source, u64)>,
    ) {
        if max > 0 {
            let bytes = u64::from(max) * INDEXED_DRAW_BYTES;
            let draws = self.frame.command_buffer(commands, Scope::INDIRECT, offset, bytes);
            self.check_indices(&(0..0));
            // Mesa 22's lavapipe ignores the offset of the index buffer in an indirect draw.
            if let Some(Buffer { handle, .. }) = self.indices
                && matches!(handle.source, Source::Upload(_))
            {
                self.frame.fail(handle.name, Misuse::UploadedIndices);
            }
            self.push_draw(Command::DrawIndirect { draws, offset, bytes, count });
        }
    }

    fn check_indices(&mut self, indices: &Range<u32>) {
        let (offset, size) = (u64::from(indices.start) * 4, indices.len() as u64 * 4);
        match self.indices {
            None => self.frame.fail("draw", Misuse::Unset("an index buffer")),
            Some(Buffer { handle, size: available }) if offset + size > available => {
                self.frame.fail(handle.name, Misuse::OutOfRange { offset, size, available });
            }
            Some(_) => {}
        }
    }

    fn push_draw(&mut self, command: Command) {
        if self.streams.iter().take(self.stream_count).any(Option::is_none) {
            self.frame
                .fail("draw", Misuse::Unset("a vertex buffer for each stream of the pipeline"));
        }
        let mode = self.culling.chosen.unwrap_or(self.culling.of_pipeline);
        if std::mem::replace(&mut self.culling.recorded, mode) != mode {
            self.frame.commands.push(Command::CullMode(mode));
        }
        self.frame.push_run(command);
    }
}
