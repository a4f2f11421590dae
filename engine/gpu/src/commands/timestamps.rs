//! A timestamp at the start of a frame and after each pass.
//!
//! The frame copies them to a host buffer itself, since `vkGetQueryPoolResults` makes some drivers
//! wait for every frame in flight.

use std::time::Instant;

use ash::vk;

use crate::device::{Context, Moment, Owned};
use crate::error::Result;
use crate::{Device, ReadbackBuffer};

#[derive(Default)]
pub(super) struct Timestamps {
    queries: Option<(Owned<vk::QueryPool>, ReadbackBuffer)>,
    capacity: usize,
    passes: Vec<&'static str>,
    ticks: Vec<u64>,
    /// When the frame was submitted, until profilers have been told of its passes.
    submitted: Option<Instant>,
}

impl Timestamps {
    pub(super) fn begin(
        &mut self,
        device: &Device,
        commands: vk::CommandBuffer,
        passes: usize,
    ) -> Result<()> {
        self.passes.clear();
        if self.capacity <= passes {
            self.grow(device, (passes + 1).next_power_of_two().max(64))?;
        }
        if let Some((pool, _)) = &self.queries {
            // SAFETY: the buffer is recording, and the pool holds this many queries.
            unsafe {
                device.context.raw.cmd_reset_query_pool(
                    commands,
                    pool.raw,
                    0,
                    self.capacity as u32,
                );
            };
        }
        self.write(&device.context, commands);
        Ok(())
    }

    fn grow(&mut self, device: &Device, capacity: usize) -> Result<()> {
        let context = &device.context;
        if context.timestamp_bits > 0 {
            let info = vk::QueryPoolCreateInfo::default()
                .query_type(vk::QueryType::TIMESTAMP)
                .query_count(capacity as u32);
            // SAFETY: the queue supports timestamps.
            let pool =
                context.own("timestamps", unsafe { context.raw.create_query_pool(&info, None) })?;
            self.queries = Some((pool, device.readback_buffer("timestamps", 8 * capacity as u64)?));
        }
        self.capacity = capacity;
        Ok(())
    }

    pub(super) fn end_pass(
        &mut self,
        context: &Context,
        commands: vk::CommandBuffer,
        name: &'static str,
    ) {
        if self.passes.len() + 1 < self.capacity {
            self.passes.push(name);
            self.write(context, commands);
        }
    }

    fn write(&self, context: &Context, commands: vk::CommandBuffer) {
        if let Some((pool, _)) = &self.queries {
            let (stage, query) = (vk::PipelineStageFlags2::ALL_COMMANDS, self.passes.len() as u32);
            // SAFETY: the buffer is recording, and the query was reset and is not yet written.
            unsafe { context.raw.cmd_write_timestamp2(commands, stage, pool.raw, query) };
        }
    }

    pub(super) fn resolve(&self, context: &Context, commands: vk::CommandBuffer) {
        if let Some((pool, results)) = &self.queries {
            let (count, results) = (self.passes.len() as u32 + 1, results.buffer().raw());
            let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
            // SAFETY: the buffer is recording, these queries are written, and the results fit.
            unsafe {
                context.raw.cmd_copy_query_pool_results(
                    commands, pool.raw, 0, count, results, 0, 8, flags,
                );
            };
        }
    }

    pub(super) fn note_submission(&mut self) {
        self.submitted = bunraku_zones::is_active().then(Instant::now);
    }

    pub(super) fn read(&mut self, context: &Context) -> impl Iterator<Item = (&'static str, f64)> {
        self.ticks.resize(self.passes.len() + 1, 0);
        if let Some((_, results)) = &self.queries {
            results.read(0, bytemuck::cast_slice_mut(&mut self.ticks));
        }
        if let Some(submitted) = self.submitted.take().filter(|_| self.queries.is_some()) {
            self.tell_profilers(context, submitted);
        }
        self.passes.iter().zip(self.ticks.windows(2)).map(move |(&name, ticks)| {
            // A driver may stamp an empty pass a little before the one that it follows.
            (name, context.seconds_between(ticks[0], ticks[1]).max(0.0) * 1e3)
        })
    }

    /// On a device that cannot be calibrated, a frame is shown as starting when it was submitted.
    fn tell_profilers(&self, context: &Context, submitted: Instant) {
        let known =
            context.calibrate().unwrap_or(Moment { ticks: self.ticks[0], instant: submitted });
        let mut instants = self.ticks.iter().map_while(|&ticks| context.instant_of(ticks, known));
        let Some(mut start) = instants.next() else { return };
        for (name, end) in self.passes.iter().zip(instants) {
            let end = end.max(start);
            bunraku_zones::gpu_pass(name, start, end);
            start = end;
        }
    }
}
