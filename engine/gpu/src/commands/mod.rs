//! Recording and submitting commands.

mod barrier;
mod bind;
mod descriptor;
mod draw;
mod encoder;
mod timestamps;
mod tracer;
mod transfer;

use ash::vk;

pub use barrier::{Barrier, Scope, Transition};
pub use bind::DescriptorSet;
pub(crate) use descriptor::write_set;
pub use descriptor::{BufferRange, Descriptor};
pub use draw::Attachment;
pub use encoder::Encoder;

use crate::device::Owned;
use crate::error::Result;
use crate::trace::Event;
use crate::{Buffer, Device};

/// All that one frame in flight needs: a command buffer, descriptor sets and timestamps.
/// They are reused each time the list is recorded.
pub struct CommandList {
    pool: Owned<vk::CommandPool>,
    raw: vk::CommandBuffer,
    sets: descriptor::SetPools,
    timestamps: timestamps::Timestamps,
    tracer: Option<tracer::Tracer>,
    /// Lavapipe limits an indirect draw that has no count by the count of the last one that had.
    /// There, such a draw is given this count, which limits nothing.
    no_limit: Option<Buffer>,
    /// The last submission.
    serial: u64,
    device: Device,
}

impl CommandList {
    /// Makes an empty list.
    pub fn new(device: &Device) -> Result<Self> {
        let context = &device.context;
        let info = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::TRANSIENT)
            .queue_family_index(context.queue_family);
        // SAFETY: the device has a queue of this family.
        let pool =
            context.own("commands", unsafe { context.raw.create_command_pool(&info, None) })?;
        let info =
            vk::CommandBufferAllocateInfo::default().command_pool(pool.raw).command_buffer_count(1);
        // SAFETY: the pool is new.
        let buffers = unsafe { context.raw.allocate_command_buffers(&info) };
        let keeps_counts = device.info().is_software && device.info().draw_indirect_count;
        Ok(Self {
            no_limit: keeps_counts
                .then(|| device.constant_word("no limit", u32::MAX))
                .transpose()?,
            raw: context.check(buffers, "allocating a command buffer")?[0],
            pool,
            sets: Default::default(),
            timestamps: Default::default(),
            tracer: device.is_validating().then(Default::default),
            serial: 0,
            device: device.clone(),
        })
    }

    /// Sleeps until the list's last submission is done, and returns its serial number.
    pub fn wait(&self) -> Result<u64> {
        self.device.context.wait_for(self.serial).map(|()| self.serial)
    }

    /// Waits for the last submission, then starts recording. Up to `passes` passes are timed.
    pub fn record(&mut self, passes: usize) -> Result<Encoder<'_>> {
        self.wait()?;
        let context = &self.device.context;
        let begin = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the device has finished with the buffer, and `&mut self` excludes other threads.
        let begun = unsafe {
            (context.raw.reset_command_pool(self.pool.raw, vk::CommandPoolResetFlags::empty()))
                .and_then(|()| context.raw.begin_command_buffer(self.raw, &begin))
        };
        context.check(begun, "starting a frame")?;
        self.sets.rewind();
        if let Some(tracer) = &mut self.tracer {
            *tracer = Default::default();
        }
        self.timestamps.begin(&self.device, self.raw, passes)?;
        Ok(Encoder::new(self))
    }

    /// Each pass of the last submission with its milliseconds on the device, once it has finished.
    /// The times are zero on a device with no timestamps. The first call also tells profilers.
    pub fn pass_times(&mut self) -> impl Iterator<Item = (&'static str, f64)> {
        self.timestamps.read(&self.device.context)
    }

    /// What was last recorded. It is empty unless the device is validating.
    pub fn trace(&self) -> &[Event] {
        self.tracer.as_ref().map_or(&[], |tracer| &tracer.events)
    }
}
