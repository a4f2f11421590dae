//! Passes that clear, copy and blit.

use bunraku_gpu::{Scope, is_depth_format};

use super::{Command, Frame, Intent, PassKind};
use crate::handle::Handle;
use crate::{Buffer, FrameGraph, Image, Misuse};

impl FrameGraph {
    /// Adds a pass that sets every word of `buffer` to `value`.
    pub fn clear_buffer(&mut self, name: &'static str, buffer: &mut Buffer, value: u32) {
        let frame = &mut self.frame;
        frame.begin_pass(name, PassKind::Transfer);
        let before = frame.advance(&mut buffer.handle);
        frame.use_directly(before, Intent::Write, Scope::TRANSFER_WRITE);
        frame.commands.push(Command::Fill { buffer: before.source, value });
        frame.end_pass();
    }

    /// Adds a pass that copies all of `from` to the start of `to`. The rest of `to` is kept.
    pub fn copy_buffer(&mut self, name: &'static str, from: Buffer, to: &mut Buffer) {
        let frame = &mut self.frame;
        frame.begin_pass(name, PassKind::Transfer);
        if from.size > to.size {
            frame.fail(
                to.handle.name,
                Misuse::OutOfRange { offset: 0, size: from.size, available: to.size },
            );
        } else if from.handle.source == to.handle.source {
            frame.fail(
                to.handle.name,
                Misuse::Refused("it is copied onto itself: use two buffers".to_owned()),
            );
        }
        let keeps_rest = from.size < to.size && frame.check_current(&to.handle, true).is_ok();
        let before = frame.advance(&mut to.handle);
        frame.transfer(
            from.handle,
            before,
            if keeps_rest { Intent::Modify } else { Intent::Write },
        );
        frame.commands.push(Command::Copy { from: from.handle.source, to: before.source });
        frame.end_pass();
    }

    /// Adds a pass that scales and converts the first mip of `from` into the first mip of `to`.
    pub fn blit(&mut self, name: &'static str, from: Image, to: &mut Image) {
        let frame = &mut self.frame;
        frame.begin_pass(name, PassKind::Transfer);
        let has_depth = is_depth_format(from.format()) || is_depth_format(to.format());
        if from.layer_count() != to.layer_count() || (has_depth && from.format() != to.format()) {
            let problem =
                "a blit changes neither the layer count nor a depth format: make them agree";
            frame.fail(to.handle.name, Misuse::Refused(problem.to_owned()));
        }
        // Advancing must not hide that another of its mips is stale.
        if let Err(problem) = frame.check_current(&to.handle, false) {
            frame.fail(to.handle.name, problem);
        }
        let (from, before) = (from.mip(0).handle, to.mip(0).handle);
        frame.advance(&mut to.handle);
        frame.transfer(from, before, Intent::Write);
        frame.commands.push(Command::Blit {
            from: (from.source, from.part),
            to: (before.source, before.part),
        });
        frame.end_pass();
    }
}

impl Frame {
    fn transfer(&mut self, from: Handle, to: Handle, intent: Intent) {
        self.use_directly(from, Intent::Read, Scope::TRANSFER_READ);
        self.use_directly(to, intent, Scope::TRANSFER_WRITE);
    }
}
