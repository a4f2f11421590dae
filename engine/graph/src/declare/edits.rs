//! Runs edited shaders in the place of those that a pass was declared with.
//!
//! An edited pipeline binds all that its original does. Only what it reads besides needs a check,
//! and an edit that fails it is taken back: it must never fail the frame.

use bunraku_gpu::{Binding, Pipeline, SET_COUNT};

use super::bindings::PASS_SET;
use super::{Command, Frame, Given, Intent};
use crate::handle::Source;
use crate::shape::Effect;

impl Frame {
    #[cold]
    pub(super) fn take_edited_pipelines(&mut self) {
        for index in self.open.first_pipeline..self.pipelines.len() {
            while let Some(edited) = self.edited(&self.pipelines[index]) {
                let Some(lacking) = self.lacking(index, &edited) else {
                    self.pipelines[index] = edited;
                    break;
                };
                let reason = format!(
                    "`{}` now reads {lacking}, which the pass `{}` does not have: undo that, or \
                     change the program to match and build it again",
                    edited.name(),
                    self.open.name
                );
                self.edits = self.edits.take().and_then(|edits| edits.refuse(reason));
            }
        }
    }

    pub(super) fn edit_discards(&self, original: &Pipeline) -> bool {
        self.edited(original).is_some_and(|edited| edited.interface().may_discard())
    }

    fn edited(&self, original: &Pipeline) -> Option<Pipeline> {
        self.edits.as_ref()?.version_of(original)
    }

    /// What the open pass cannot give to `edited`, in the place of its pipeline `index`.
    fn lacking(&self, index: usize, edited: &Pipeline) -> Option<String> {
        let (old, new) = (self.pipelines[index].interface(), edited.interface());
        let is_new = |it: &&Binding| old.bindings().iter().all(|old| old.name != it.name);
        let added = || new.bindings().iter().filter(is_new);
        let named = |binding: &Binding| Some(format!("`{}`", binding.name));
        if let Some(binding) = added().find(|it| it.set <= PASS_SET && !self.can_give(it)) {
            return named(binding);
        }
        let (mut is_bound, mut groups, mut constants) = (false, [None; SET_COUNT], 0);
        for command in &self.commands[self.open.record.commands.start..] {
            match command {
                Command::Pipeline(bound) => is_bound = *bound == index,
                Command::Group { set, group } => groups[*set as usize] = Some(&self.groups[*group]),
                Command::Constants(bytes) => constants = bytes.len() as u32,
                Command::Draw { .. }
                | Command::DrawIndexed { .. }
                | Command::DrawIndirect { .. }
                | Command::Dispatch(_)
                | Command::DispatchIndirect { .. }
                    if is_bound =>
                {
                    let is_served = |it: &Binding| {
                        groups[it.set as usize].is_some_and(|group| group.serves(it))
                    };
                    if let Some(binding) = added().find(|it| it.set > PASS_SET && !is_served(it)) {
                        return named(binding);
                    } else if constants < new.push_bytes() {
                        return Some("push constants".into());
                    }
                }
                _ => {}
            }
        }
        None
    }

    fn can_give(&self, binding: &Binding) -> bool {
        let own = &self.givens[self.open.record.givens.start..];
        let shared = self.shares.iter().filter(|_| binding.set == 0);
        let Some(Given { handle, .. }) =
            own.iter().chain(shared).find(|it| it.name == &*binding.name)
        else {
            return false;
        };
        let Ok(layout) = self.layout_for(handle, binding.kind) else { return false };
        let is_given_to_write = own.iter().any(|it| {
            it.handle.source == handle.source && matches!(it.intent, Intent::Write | Intent::Modify)
        });
        let is_drawn_to = self.shape.uses[self.open.first_use..].iter().any(|it| {
            Source::Resource(it.resource) == handle.source
                && it.part.overlaps(&handle.part)
                && (it.effect != Effect::Read || it.layout != layout)
        });
        !is_given_to_write && !is_drawn_to && self.check_current(handle, true).is_ok()
    }
}
