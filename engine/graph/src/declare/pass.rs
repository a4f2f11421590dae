//! What all kinds of pass share: their start, their uses and their end.

use std::ops::Range;

use bunraku_gpu::{Part, Scope, vk};

use super::Frame;
use super::command::Bound;
use crate::Misuse;
use crate::handle::{Handle, Source};
use crate::shape::{Effect, Origin, Pass, Use};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum PassKind {
    Raster,
    Compute,
    #[default]
    Transfer,
    Readback,
}

/// What a pass says that it does with a resource.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Intent {
    Read,
    /// A read, if some shader of the pass wants it.
    Offer,
    Write,
    Modify,
}

impl Intent {
    pub(super) fn effect(self) -> Effect {
        match self {
            Self::Read | Self::Offer => Effect::Read,
            Self::Write => Effect::Overwrite,
            Self::Modify => Effect::Modify,
        }
    }
}

/// A pass's share of the frame's lists.
#[derive(Debug, Clone, Default)]
pub(crate) struct PassRecord {
    pub(crate) givens: Range<usize>,
    pub(crate) attachments: Range<usize>,
    pub(crate) commands: Range<usize>,
    pub(crate) groups: Range<usize>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Attachment {
    /// Its place among the pass's uses.
    pub(crate) usage: usize,
    pub(crate) clear: Option<[f32; 4]>,
    pub(crate) format: vk::Format,
    pub(crate) size: [u32; 2],
    pub(crate) part: Part,
}

/// The pass being declared. Its ranges run to the ends of the frame's lists.
#[derive(Default)]
pub(super) struct OpenPass {
    pub(super) is_open: bool,
    pub(super) name: &'static str,
    kind: PassKind,
    pub(super) record: PassRecord,
    pub(super) first_use: usize,
    pub(super) first_pipeline: usize,
    /// The buffers that commands may use, and in which role.
    pub(super) command_buffers: Vec<(Source, Scope)>,
    pub(super) bound: Bound,
}

impl Frame {
    pub(crate) fn begin_pass(&mut self, name: &'static str, kind: PassKind) {
        self.check_no_pass_is_open();
        let open = &mut self.open;
        (open.is_open, open.name, open.kind) = (true, name, kind);
        open.record.givens.start = self.givens.len();
        open.record.attachments.start = self.attachments.len();
        open.record.commands.start = self.commands.len();
        open.record.groups.start = self.groups.len();
        open.first_use = self.shape.uses.len();
        open.first_pipeline = self.pipelines.len();
        open.command_buffers.clear();
        open.bound = Bound::default();
    }

    pub(crate) fn end_pass(&mut self) {
        if self.edits.is_some() {
            self.take_edited_pipelines();
        }
        self.resolve_bindings();
        self.stamp_writes();
        let open = &mut self.open;
        open.is_open = false;
        open.record.givens.end = self.givens.len();
        open.record.attachments.end = self.attachments.len();
        open.record.commands.end = self.commands.len();
        open.record.groups.end = self.groups.len();
        self.passes.push(open.record.clone());
        self.labels.passes.push((open.name, open.kind));
        let is_kept = open.kind == PassKind::Readback;
        self.shape.passes.push(Pass { uses: open.first_use..self.shape.uses.len(), is_kept });
        if let Some(tap) = self.taps.now {
            self.serve(tap);
        }
    }

    pub(super) fn check_no_pass_is_open(&mut self) {
        if self.open.is_open {
            self.fail(self.open.name, Misuse::Unfinished);
        }
    }

    /// Declares a use that goes through no shader binding. Only transfers give an image a layout.
    pub(crate) fn use_directly(&mut self, handle: Handle, intent: Intent, scope: Scope) {
        let layout = match scope.writes() {
            true => vk::ImageLayout::TRANSFER_DST_OPTIMAL,
            false => vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
        };
        if let Err(problem) = self.add_use(&handle, intent.effect(), scope, layout) {
            self.fail(handle.name, problem);
        }
    }

    /// Checks a use and adds it to the open pass. A buffer ignores `layout`.
    pub(super) fn add_use(
        &mut self,
        handle: &Handle,
        effect: Effect,
        scope: Scope,
        layout: vk::ImageLayout,
    ) -> Result<(), Misuse> {
        self.check_current(handle, effect != Effect::Overwrite)?;
        // Submitting makes the host's writes visible, so an upload needs no barrier.
        let Source::Resource(index) = handle.source else {
            return if effect == Effect::Read { Ok(()) } else { Err(Misuse::WritesUpload) };
        };
        let mut usage = Use { resource: index, part: handle.part, scope, layout, effect };
        let resource = self.shape.resource_of(&usage);
        match resource.image() {
            None => usage.layout = vk::ImageLayout::UNDEFINED,
            Some(desc) => {
                let needed = usage.image_usage();
                if needed != vk::ImageUsageFlags::SAMPLED && usage.part.mip_count > 1 {
                    return Err(Misuse::SeveralMips);
                }
                if resource.origin != Origin::Transient && !desc.allowed_usage().contains(needed) {
                    return Err(Misuse::MissingUsage(needed));
                }
                if self.shape.uses[self.open.first_use..].iter().any(|it| it.conflicts_with(&usage))
                {
                    return Err(Misuse::LayoutConflict);
                }
            }
        }
        self.shape.uses.push(usage);
        Ok(())
    }
}
