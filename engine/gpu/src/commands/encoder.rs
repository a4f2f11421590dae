//! The start and end of passes and of a submission.

use ash::vk;
use smallvec::SmallVec;

use super::CommandList;
use super::tracer::Tracer;
use crate::error::Result;
use crate::{Pipeline, SwapchainImage};

/// Records into a [`CommandList`].
///
/// It borrows every object that it is given until it submits, so none can be destroyed early.
/// Ordering, layouts and the ranges of draws are the caller's duty, as in Vulkan; the frame graph
/// sees to them. Dropping an encoder abandons its commands.
pub struct Encoder<'a> {
    pub(super) list: &'a mut CommandList,
    pub(super) pipeline: Option<&'a Pipeline>,
    pub(super) bound_sets: [vk::DescriptorSet; crate::SET_COUNT],
}

impl<'a> Encoder<'a> {
    pub(super) fn new(list: &'a mut CommandList) -> Self {
        Self { list, pipeline: None, bound_sets: Default::default() }
    }

    pub(super) fn vulkan(&self) -> (&ash::Device, vk::CommandBuffer) {
        (&self.list.device.context.raw, self.list.raw)
    }

    pub(super) fn trace(&mut self, log: impl FnOnce(&mut Tracer)) {
        if let Some(tracer) = &mut self.list.tracer {
            log(tracer);
        }
    }

    /// Labels serve debuggers and validation messages. A software driver would only pay for them.
    fn labels(&self) -> Option<&ash::ext::debug_utils::Device> {
        let device = &self.list.device;
        device
            .context
            .debug_utils
            .as_ref()
            .filter(|_| device.is_validating() || !device.info().is_software)
    }

    /// Starts a named, timed group of commands with nothing bound.
    pub fn begin_pass(&mut self, name: &'static str) {
        self.list.device.note_pass(name);
        self.pipeline = None;
        self.trace(|tracer| tracer.begin_pass(name));
        if let Some(labels) = self.labels() {
            let text: SmallVec<[u8; 64]> = name.bytes().chain([0]).collect();
            let text = std::ffi::CStr::from_bytes_until_nul(&text).unwrap_or_default();
            let label = vk::DebugUtilsLabelEXT::default().label_name(text);
            // SAFETY: the buffer is recording.
            unsafe { labels.cmd_begin_debug_utils_label(self.list.raw, &label) };
        }
    }

    /// Ends the group that [`Encoder::begin_pass`] started with this name.
    pub fn end_pass(&mut self, name: &'static str) {
        self.trace(Tracer::end_work);
        if let Some(labels) = self.labels() {
            // SAFETY: the buffer is recording, with a label open.
            unsafe { labels.cmd_end_debug_utils_label(self.list.raw) };
        }
        self.list.timestamps.end_pass(&self.list.device.context, self.list.raw, name);
    }

    /// Copies the passes' timestamps to the host. A barrier from transfers to the host must follow.
    pub fn resolve_timestamps(&mut self) {
        self.list.timestamps.resolve(&self.list.device.context, self.list.raw);
    }

    /// Submits the commands and returns the submission's serial number.
    pub fn submit(self) -> Result<u64> {
        self.finish(None)
    }

    /// Submits the commands, with `first_use` waiting until the window gives up `image`, and
    /// presents it. They must leave it in the layout for presenting.
    pub fn submit_and_present(
        mut self,
        image: &SwapchainImage,
        first_use: vk::PipelineStageFlags2,
    ) -> Result<u64> {
        self.trace(|tracer| tracer.present(image.image()));
        let serial = self.finish(Some((image, first_use)))?;
        let _zone = bunraku_zones::wait("present");
        image.present(serial)?;
        Ok(serial)
    }

    fn finish(mut self, window: Option<(&SwapchainImage, vk::PipelineStageFlags2)>) -> Result<u64> {
        let _zone = bunraku_zones::zone("submit");
        self.trace(Tracer::read_on_host);
        self.list.timestamps.note_submission();
        let context = &self.list.device.context;
        // SAFETY: the buffer is recording.
        let ended = unsafe { context.raw.end_command_buffer(self.list.raw) };
        context.check(ended, "recording a frame")?;
        let (wait, signal) = match window {
            Some((image, stages)) => {
                image.semaphores().map(|it| (Some((it.0, stages)), Some(it.1)))?
            }
            None => (None, None),
        };
        // SAFETY: all that the commands use is borrowed for 'a, and an image that is not yet
        // presented has its first semaphore pending and its second free.
        self.list.serial = unsafe { context.submit(Some(self.list.raw), wait, signal) }?;
        Ok(self.list.serial)
    }
}
