//! The commands of a pass, as plain data, and the state that they need.

use std::ops::Range;

use bunraku_gpu::{BindGroup, MAX_PUSH_BYTES, Part, Pipeline, SET_COUNT, Scope, vk};

use super::{Frame, Intent};
use crate::handle::{Handle, Source};
use crate::{Buffer, Misuse};

const GROUP_SETS: Range<u32> = 2..SET_COUNT as u32;

/// Numbers index the frame's lists.
#[derive(Debug, Clone)]
pub(crate) enum Command {
    Pipeline(usize),
    Group { set: u32, group: usize },
    Constants(Range<usize>),
    FrontFace(vk::FrontFace),
    CullMode(vk::CullModeFlags),
    Scissor(vk::Rect2D),
    Vertices { binding: u32, buffer: Source, offset: u64 },
    Indices(Source),
    Draw { vertices: Range<u32>, instances: Range<u32> },
    DrawIndexed { indices: Range<u32>, vertex_offset: i32, instances: Range<u32> },
    DrawIndirect { draws: Source, offset: u64, bytes: u64, count: Option<(Source, u64)> },
    Dispatch([u32; 3]),
    DispatchIndirect { arguments: Source, offset: u64 },
    Fill { buffer: Source, value: u32 },
    Copy { from: Source, to: Source },
    Blit { from: (Source, Part), to: (Source, Part) },
    CopyImage { from: Source, part: Part, to: Source },
    ReadBack { from: Source, part: Part, to: usize },
}

/// What the open pass has set so far, for dropping repeats and for checking draws.
#[derive(Default)]
pub(super) struct Bound {
    pub(super) pipeline: Option<usize>,
    groups: [Option<usize>; SET_COUNT],
    constants: Range<usize>,
}

impl Frame {
    /// Returns whether the pipeline is new to the pass.
    pub(super) fn set_pipeline(&mut self, pipeline: &Pipeline) -> bool {
        let first = self.open.first_pipeline;
        let known = self.pipelines[first..].iter().position(|other| other == pipeline);
        let index = known.map_or(self.pipelines.len(), |at| first + at);
        if known.is_none() {
            self.pipelines.push(pipeline.clone());
        }
        if self.open.bound.pipeline.replace(index) != Some(index) {
            self.commands.push(Command::Pipeline(index));
        }
        known.is_none()
    }

    pub(super) fn set_group(&mut self, set: u32, group: &BindGroup) {
        if !GROUP_SETS.contains(&set) {
            return self.fail(group.name(), Misuse::NotAGroupSet(set));
        }
        let bound = &mut self.open.bound.groups[set as usize];
        if bound.is_none_or(|index| self.groups[index] != *group) {
            *bound = Some(self.groups.len());
            self.commands.push(Command::Group { set, group: self.groups.len() });
            self.groups.push(group.clone());
        }
    }

    pub(super) fn set_constants(&mut self, bytes: &[u8]) {
        if bytes.len() > MAX_PUSH_BYTES {
            return self.fail("constants", Misuse::TooManyConstants(bytes.len()));
        }
        if self.constants[self.open.bound.constants.clone()] != *bytes {
            let start = self.constants.len();
            self.constants.extend_from_slice(bytes);
            self.constants.resize(self.constants.len().next_multiple_of(4), 0);
            self.open.bound.constants = start..start + bytes.len();
            self.commands.push(Command::Constants(start..self.constants.len()));
        }
    }

    /// Adds a draw or dispatch, if the pipeline has its constants and groups.
    pub(super) fn push_run(&mut self, command: Command) {
        let Bound { pipeline, groups, constants } = &self.open.bound;
        let Some(pipeline) = pipeline.map(|index| &self.pipelines[index]) else {
            return self.fail("draw", Misuse::Unset("a pipeline"));
        };
        let (needed, given) = (pipeline.interface().push_bytes(), constants.len() as u32);
        let problem = match GROUP_SETS
            .into_iter()
            .find(|&set| pipeline.uses_set(set) && groups[set as usize].is_none())
        {
            Some(2) => Misuse::Unset("a bind group in set 2"),
            Some(_) => Misuse::Unset("a bind group in set 3"),
            None if given < needed => Misuse::TooFewConstants { needed, given },
            None => return self.commands.push(command),
        };
        self.fail(pipeline.clone().name(), problem);
    }

    pub(super) fn declare_command_buffer(&mut self, handle: Handle, role: Scope) {
        if !self.open.command_buffers.contains(&(handle.source, role)) {
            self.open.command_buffers.push((handle.source, role));
        }
        self.use_directly(handle, Intent::Read, role);
    }

    /// Checks that the pass declared `buffer` in this role, and that it has these bytes.
    pub(super) fn command_buffer(
        &mut self,
        buffer: Buffer,
        role: Scope,
        offset: u64,
        size: u64,
    ) -> Source {
        let Buffer { handle, size: available } = buffer;
        if handle.frame != self.id {
            self.fail(handle.name, Misuse::OtherFrame);
        } else if !self.open.command_buffers.contains(&(handle.source, role)) {
            let method = match role {
                Scope::VERTICES => "vertices",
                Scope::INDICES => "indices",
                _ => "indirect",
            };
            self.fail(handle.name, Misuse::Undeclared(method));
        } else if offset.saturating_add(size) > available || !offset.is_multiple_of(4) {
            self.fail(handle.name, Misuse::OutOfRange { offset, size, available });
        }
        handle.source
    }
}
