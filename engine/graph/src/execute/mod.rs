//! Running a plan on the device, with two frames in flight.

mod heaps;
mod pass;
mod resolver;
mod staging;
#[cfg(test)]
mod tests;

use std::sync::atomic::Ordering::Relaxed;

use bunraku_gpu::{CommandList, Device, Encoder, UploadRing};
use bunraku_zones::{Kind, Label, zone};

use self::heaps::{DeviceMemory, Heaps};
use self::resolver::Resolver;
use crate::check::Checker;
use crate::compile::{MemoryModel, Plan};
use crate::declare::Frame;
use crate::error::{GraphError, Result};
use crate::plan_cache::PlanCache;
use crate::{FrameStats, PassTime};

const STAGING_PASS: &str = "uploads";

pub(crate) struct Executor {
    pub(crate) device: Device,
    pub(crate) uploads: UploadRing,
    /// The older frame comes first, and is the next to be recorded.
    in_flight: [InFlight; 2],
    heaps: Heaps,
    staged_writes: staging::Writes,
    /// Present when the device is validating.
    checker: Option<Checker>,
}

struct InFlight {
    commands: CommandList,
    counts: FrameStats,
    /// The frame's submission, until its stats are published.
    unreported: Option<u64>,
}

impl Executor {
    pub(crate) fn new(device: &Device) -> Result<Self> {
        let slot = || {
            CommandList::new(device).map(|commands| InFlight {
                commands,
                counts: FrameStats::default(),
                unreported: None,
            })
        };
        Ok(Self {
            device: device.clone(),
            uploads: UploadRing::new(device),
            in_flight: [slot()?, slot()?],
            heaps: Heaps::default(),
            staged_writes: staging::Writes::default(),
            checker: device.is_validating().then(Checker::default),
        })
    }

    pub(crate) fn memory_model<'a>(&'a self, frame: &'a Frame) -> impl MemoryModel + 'a {
        DeviceMemory { device: &self.device, labels: &frame.labels }
    }

    /// Runs `frame` by the newest plan, and publishes to `stats` the frames that have finished.
    pub(crate) fn run(
        &mut self,
        frame: &Frame,
        plans: &mut PlanCache,
        stats: &mut FrameStats,
    ) -> Result<()> {
        self.heaps.prepare(&self.device, plans, &frame.labels)?;
        self.retire(0, stats)?;
        self.device.finish_pipelines_among(&frame.pipelines);
        let serial = self.record_and_submit(frame, plans)?;
        // The rest are compiled while the device draws.
        self.device.finish_pipelines();
        frame.staging.images.iter().for_each(|staged| staged.image.mark_initialized());
        frame.readbacks.iter().for_each(|slot| slot.serial.store(serial, Relaxed));
        self.check_recorded_commands();
        self.in_flight[0].unreported = Some(serial);
        self.in_flight.swap(0, 1);
        if self.in_flight[0].unreported.is_some_and(|serial| self.device.has_finished(serial)) {
            self.in_flight[0].report(stats);
        }
        Ok(())
    }

    pub(crate) fn wait(&mut self, stats: &mut FrameStats) -> Result<()> {
        (0..self.in_flight.len()).try_for_each(|slot| self.retire(slot, stats))
    }

    pub(crate) fn trim(&mut self) {
        self.heaps = Heaps::default();
        self.uploads.trim();
    }

    /// Upload chunks come back only here, so their number never depends on the device's timing.
    fn retire(&mut self, slot: usize, stats: &mut FrameStats) -> Result<()> {
        self.uploads.recycle(self.in_flight[slot].commands.wait()?);
        self.in_flight[slot].report(stats);
        Ok(())
    }

    fn record_and_submit(&mut self, frame: &Frame, plans: &PlanCache) -> Result<u64> {
        let _zone = zone("record graph");
        let (InFlight { commands, counts, .. }, entry) =
            (&mut self.in_flight[0], &plans.entries[0]);
        let (plan, transients) = (&entry.plan, entry.transients.as_deref().unwrap_or_default());
        let resolver = Resolver { frame, transients, uploads: &self.uploads };
        *counts = FrameStats { uploaded_bytes: frame.uploaded_bytes, ..FrameStats::default() };
        let mut encoder = commands.record(plan.schedule.steps.len() + 1)?;
        if !frame.staging.is_empty() {
            let _zone = Label::new(Kind::Pass, STAGING_PASS).enter();
            encoder.begin_pass(STAGING_PASS);
            counts.barriers += staging::record(&mut encoder, resolver, &mut self.staged_writes)
                .map_err(|error| GraphError::in_pass(STAGING_PASS, error))?;
            encoder.end_pass(STAGING_PASS);
        }
        record_passes(&mut encoder, resolver, plan, counts)?;
        Ok(match &frame.swapchain {
            Some(image) => encoder.submit_and_present(image, plan.schedule.acquire_stages)?,
            None => encoder.submit()?,
        })
    }

    fn check_recorded_commands(&mut self) {
        if let Some(checker) = &mut self.checker {
            let _zone = zone("check hazards");
            for hazard in checker.check_frame(self.in_flight[0].commands.trace()) {
                self.device.report_validation_message(&format!("frame graph hazard: {hazard}"));
            }
        }
    }
}

fn record_passes<'a>(
    encoder: &mut Encoder<'a>,
    resolver: Resolver<'a>,
    plan: &Plan,
    counts: &mut FrameStats,
) -> Result<()> {
    let schedule = &plan.schedule;
    counts.barriers += resolver.record_barriers(encoder, &schedule.opening);
    for step in &schedule.steps {
        let (name, _) = resolver.frame.labels.passes[step.pass];
        let _zone = Label::new(Kind::Pass, name).enter();
        encoder.begin_pass(name);
        counts.barriers +=
            resolver.record_barriers(encoder, &schedule.barriers[step.barriers.clone()]);
        pass::record(encoder, resolver, plan, step.pass, counts)
            .map_err(|error| GraphError::in_pass(name, error))?;
        encoder.end_pass(name);
    }
    encoder.resolve_timestamps();
    counts.barriers += resolver.record_barriers(encoder, &schedule.closing);
    Ok(())
}

impl InFlight {
    /// The frame must have finished.
    fn report(&mut self, stats: &mut FrameStats) {
        if self.unreported.take().is_some() {
            let mut passes = std::mem::take(&mut stats.passes);
            passes.clear();
            passes
                .extend(self.commands.pass_times().map(|(name, gpu_ms)| PassTime { name, gpu_ms }));
            *stats = FrameStats { passes, ..self.counts };
        }
    }
}
