//! Submissions, numbered on one timeline semaphore.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use ash::vk;
use smallvec::SmallVec;

use super::Context;
use crate::error::Result;

impl Context {
    /// Returns the submission's serial number. `wait` and `signal` are binary semaphores.
    ///
    /// # Safety
    /// `commands` must be fully recorded and all it uses alive. `wait` must have a signal
    /// pending, and `signal` none.
    pub(crate) unsafe fn submit(
        &self,
        commands: Option<vk::CommandBuffer>,
        wait: Option<(vk::Semaphore, vk::PipelineStageFlags2)>,
        signal: Option<vk::Semaphore>,
    ) -> Result<u64> {
        const ACTION: &str = "submitting a frame";
        self.is_lost.fetch_or(self.faults.submissions.fails(), Relaxed);
        self.refuse_if_lost(ACTION)?;
        let at = |semaphore, stages| {
            vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(stages)
        };
        let at_end = |semaphore| at(semaphore, vk::PipelineStageFlags2::ALL_COMMANDS);
        let queue = self.queue.lock();
        let serial = self.submitted() + 1;
        let commands = commands.map(|it| vk::CommandBufferSubmitInfo::default().command_buffer(it));
        let wait = wait.map(|(semaphore, stages)| at(semaphore, stages));
        let signals: SmallVec<[_; 2]> =
            signal.map(at_end).into_iter().chain([at_end(self.timeline).value(serial)]).collect();
        let info = vk::SubmitInfo2::default()
            .command_buffer_infos(commands.as_slice())
            .wait_semaphore_infos(wait.as_slice())
            .signal_semaphore_infos(&signals);
        // SAFETY: the queue is locked, and the caller vouches for the rest.
        self.check(unsafe { self.raw.queue_submit2(*queue, &[info], vk::Fence::null()) }, ACTION)?;
        self.submitted.store(serial, SeqCst);
        Ok(serial)
    }

    pub(crate) fn submitted(&self) -> u64 {
        self.submitted.load(SeqCst)
    }

    /// The serial number of the newest submission that is done.
    pub(crate) fn finished(&self) -> u64 {
        if self.finished.load(SeqCst) < self.submitted() {
            // SAFETY: the semaphore is a live timeline.
            let value = unsafe { self.raw.get_semaphore_counter_value(self.timeline) };
            self.finished.fetch_max(value.unwrap_or(0).min(self.submitted()), SeqCst);
        }
        self.finished.load(SeqCst)
    }

    /// Sleeps until submission `serial` is done, then destroys the garbage that this frees.
    pub(crate) fn wait_for(&self, serial: u64) -> Result<()> {
        const ACTION: &str = "waiting for a frame";
        self.refuse_if_lost(ACTION)?;
        let (semaphores, values) = ([self.timeline], [serial]);
        let info = vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&values);
        let waiting = bunraku_zones::wait("wait for device");
        // SAFETY: the semaphore is a live timeline.
        self.check(unsafe { self.raw.wait_semaphores(&info, u64::MAX) }, ACTION)?;
        drop(waiting);
        self.finished.fetch_max(serial, SeqCst);
        self.collect_garbage();
        Ok(())
    }

    /// Waits for presentation too. On a lost device nothing runs, so a failure is as good.
    pub(crate) fn drain_queue(&self) {
        let queue = self.queue.lock();
        for queue in [*queue].into_iter().chain(self.spare_queues.iter().map(|it| it.1)) {
            // SAFETY: the queues are locked.
            if let Err(result) = unsafe { self.raw.queue_wait_idle(queue) } {
                log::debug!("a queue did not drain: {result:?}");
            }
        }
    }

    fn refuse_if_lost(&self, action: &str) -> Result<()> {
        match self.is_lost.load(Relaxed) {
            true => Err(self.error(vk::Result::ERROR_DEVICE_LOST, action)),
            false => Ok(()),
        }
    }
}
