//! Compute passes.

use bunraku_gpu::{BindGroup, ComputePipeline, Scope};

use super::builder::binding_methods;
use super::{Command, Frame, Intent, PassKind};
use crate::{Buffer, FrameGraph, Image, Misuse};

/// A compute pass being declared. One of the `dispatch` methods or `commands` ends it.
#[must_use = "a pass must end with a dispatch or with `commands`"]
pub struct ComputePass<'a> {
    frame: &'a mut Frame,
    local_size: [u32; 3],
}

/// The commands of a compute pass. No barrier stands between them, so they must not depend on
/// each other's writes.
pub struct ComputeCommands<'a>(ComputePass<'a>);

impl FrameGraph {
    /// Starts a pass that runs `pipeline`.
    pub fn compute(&mut self, name: &'static str, pipeline: &ComputePipeline) -> ComputePass<'_> {
        self.frame.begin_pass(name, PassKind::Compute);
        self.frame.set_pipeline(pipeline);
        ComputePass { frame: &mut self.frame, local_size: pipeline.interface().local_size() }
    }
}

impl ComputePass<'_> {
    binding_methods!();

    /// Ends the pass with this many workgroups.
    pub fn dispatch(self, groups: [u32; 3]) {
        self.commands(|commands| commands.dispatch(groups));
    }

    /// Ends the pass with at least this many threads.
    pub fn dispatch_threads(self, threads: [u32; 3]) {
        self.commands(|commands| commands.dispatch_threads(threads));
    }

    /// Ends the pass with a thread for each texel of the image's first mip; layers lie along z.
    pub fn dispatch_over(self, image: Image) {
        let [width, height, depth] = image.desc.mip_extent(image.handle.part.mip);
        self.dispatch_threads([width, height, depth.max(image.layer_count())]);
    }

    /// Ends the pass with the commands that `record` gives. It runs at once.
    pub fn commands(self, record: impl FnOnce(&mut ComputeCommands<'_>)) {
        let mut commands = ComputeCommands(self);
        record(&mut commands);
        commands.0.frame.end_pass();
    }
}

impl ComputeCommands<'_> {
    /// Binds a group as set 2 or 3.
    pub fn bind_group(&mut self, set: u32, group: &BindGroup) {
        self.0.frame.set_group(set, group);
    }

    /// Sets the push constants.
    pub fn constants(&mut self, constants: impl bytemuck::NoUninit) {
        self.0.frame.set_constants(bytemuck::bytes_of(&constants));
    }

    /// Runs this many workgroups. An empty dispatch is dropped.
    pub fn dispatch(&mut self, groups: [u32; 3]) {
        let (frame, [x, y, z]) = (&mut *self.0.frame, groups);
        let limit = frame.max_workgroups;
        if x > limit[0] || y > limit[1] || z > limit[2] {
            frame.fail("dispatch", Misuse::TooManyWorkgroups { groups, limit });
        } else if x > 0 && y > 0 && z > 0 {
            frame.push_run(Command::Dispatch(groups));
        }
    }

    /// Runs at least this many threads: whole workgroups of the shader's local size.
    pub fn dispatch_threads(&mut self, threads: [u32; 3]) {
        let groups = |axis: usize| threads[axis].div_ceil(self.0.local_size[axis].max(1));
        self.dispatch([groups(0), groups(1), groups(2)]);
    }

    /// Runs as many workgroups as the three words at `offset` say.
    pub fn dispatch_indirect(&mut self, arguments: Buffer, offset: u64) {
        let arguments = self.0.frame.command_buffer(arguments, Scope::INDIRECT, offset, 12);
        self.0.frame.push_run(Command::DispatchIndirect { arguments, offset });
    }
}
