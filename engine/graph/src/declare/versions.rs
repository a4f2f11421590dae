//! Who wrote each cell last, and whether a handle has seen that write.
//!
//! The clock is the number of the open or next pass. A cell holds 0 if it was never written, 1 if
//! it came with contents, and otherwise its writer's number plus `FIRST_PASS`.

use super::Frame;
use crate::Misuse;
use crate::handle::{Handle, Source};

pub(super) const CAME_WRITTEN: u32 = 1;
const FIRST_PASS: u32 = 2;

impl Frame {
    /// The stamp of a handle that has seen every pass so far.
    pub(super) fn now(&self) -> u32 {
        self.passes.len() as u32 + FIRST_PASS - 1
    }

    /// The oldest and the newest stamp among a valid handle's cells.
    #[inline]
    fn stamp_range(&self, handle: &Handle) -> (u32, u32) {
        let Source::Resource(index) = handle.source else { return (CAME_WRITTEN, 0) };
        let (mut oldest, mut newest) = (u32::MAX, 0);
        self.shape.resources[index as usize].for_cells(handle.part, |cell, _| {
            oldest = oldest.min(self.stamps[cell]);
            newest = newest.max(self.stamps[cell]);
        });
        (oldest, newest)
    }

    /// Whether every cell of a valid handle has contents.
    pub(crate) fn is_written(&self, handle: &Handle) -> bool {
        self.stamp_range(handle).0 > 0
    }

    /// Whether some cell of a valid handle has contents.
    pub(super) fn is_partly_written(&self, handle: &Handle) -> bool {
        self.stamp_range(handle).1 > 0
    }

    /// Checks that the handle names something in this frame.
    #[inline]
    pub(super) fn check_valid(&self, handle: &Handle) -> Result<(), Misuse> {
        if handle.frame != self.id {
            Err(Misuse::OtherFrame)
        } else if handle.part.mip_count == 0 || handle.part.layer_count == 0 {
            Err(Misuse::NoSuchPart)
        } else {
            Ok(())
        }
    }

    /// Checks that the handle is valid and current, and has contents if they are needed.
    #[inline]
    pub(super) fn check_current(
        &self,
        handle: &Handle,
        needs_contents: bool,
    ) -> Result<(), Misuse> {
        self.check_valid(handle)?;
        let (oldest, newest) = self.stamp_range(handle);
        if newest > handle.stamp {
            Err(Misuse::Stale { writer: self.labels.passes[(newest - FIRST_PASS) as usize].0 })
        } else if needs_contents && oldest == 0 {
            Err(Misuse::NeverWritten)
        } else {
            Ok(())
        }
    }

    /// Stamps what the open pass writes. Its other handles stay valid until it ends.
    pub(super) fn stamp_writes(&mut self) {
        let stamp = self.now() + 1;
        for usage in &self.shape.uses[self.open.first_use..] {
            if usage.effect != crate::shape::Effect::Read {
                self.shape
                    .resource_of(usage)
                    .for_cells(usage.part, |cell, _| self.stamps[cell] = stamp);
            }
        }
    }

    /// Moves a handle to the version that the open pass makes, and returns it as it was.
    #[inline]
    pub(super) fn advance(&self, handle: &mut Handle) -> Handle {
        let before = *handle;
        handle.stamp = self.now() + 1;
        before
    }
}
