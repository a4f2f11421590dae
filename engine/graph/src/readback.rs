//! Getting results back to the host.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bunraku_gpu::{Device, GpuError, ReadbackBuffer, Scope};

use crate::declare::{Command, Intent, PassKind};
use crate::handle::Handle;
use crate::{Buffer, FrameGraph, Image};

const MAX_IDLE_FRAMES: u64 = 120;
/// Counters are small, and their readers let go of them as soon as the device has finished. So that
/// the number of buffers does not depend on when that is, a small one is not handed out again for as
/// many frames as a reader may have to hold it: its own and the two that follow.
const SMALL_BYTES: u64 = 4096;
const SMALL_TURN_FRAMES: u64 = 3;
const UNSUBMITTED: u64 = u64::MAX;

/// Bytes on their way to the host. Dropping it frees its buffer for the next read-back.
#[derive(Debug)]
#[must_use]
pub struct Readback {
    slot: Option<Arc<Slot>>,
    size: u64,
}

#[derive(Debug)]
pub(crate) struct Slot {
    pub(crate) buffer: ReadbackBuffer,
    /// The submission that fills it.
    pub(crate) serial: AtomicU64,
}

impl Readback {
    /// The bytes, once the frame has finished; [`FrameGraph::wait`] makes sure of that. It stays
    /// `None` if the frame failed, or if the graph is headless.
    pub fn take(&self, graph: &FrameGraph) -> Option<Vec<u8>> {
        let arrived = self.arrived(graph)?;
        let mut bytes = vec![0; self.size as usize];
        arrived.read(0, &mut bytes);
        Some(bytes)
    }

    /// As [`Self::take`], but it copies nothing: for a large result of which little is read.
    pub fn arrived(&self, graph: &FrameGraph) -> Option<Arrived> {
        let slot = self.slot.as_ref()?;
        let has_finished = graph.any_device()?.has_finished(slot.serial.load(Relaxed));
        has_finished.then(|| Arrived { slot: Arc::clone(slot), size: self.size })
    }
}

/// The bytes of a finished [`Readback`], where the device put them. They stay until it is dropped.
#[derive(Debug)]
pub struct Arrived {
    slot: Arc<Slot>,
    size: u64,
}

impl Arrived {
    /// Fills `bytes` from `offset` on.
    ///
    /// # Panics
    /// If that reaches past the end of what was read back.
    pub fn read(&self, offset: u64, bytes: &mut [u8]) {
        let end = offset.saturating_add(bytes.len() as u64);
        assert!(end <= self.size, "a read up to byte {end} of a read-back of {}", self.size);
        self.slot.buffer.read(offset, bytes);
    }
}

impl FrameGraph {
    /// Reads back a buffer, which keeps the passes that make it alive.
    pub fn read_buffer(&mut self, buffer: Buffer) -> Readback {
        self.read_back(buffer.handle, buffer.size)
    }

    /// Reads back the first mip of an image, tightly packed, row by row and layer by layer.
    pub fn read_image(&mut self, image: Image) -> Readback {
        let Image { handle, desc } = image.mip(0);
        self.read_back(
            handle,
            desc.layer_bytes(handle.part.mip).saturating_mul(handle.part.layer_count.into()),
        )
    }

    fn read_back(&mut self, from: Handle, size: u64) -> Readback {
        let frame = &mut self.frame;
        let device = self.executor.as_ref().map(|executor| &executor.device);
        let slot = device.and_then(|device| {
            self.readbacks.slot(device, size).map_err(|error| frame.keep_error(error.into())).ok()
        });
        frame.begin_pass("read back", PassKind::Readback);
        frame.use_directly(from, Intent::Read, Scope::TRANSFER_READ);
        let to = frame.readbacks.len();
        frame.commands.push(Command::ReadBack { from: from.source, part: from.part, to });
        frame.readbacks.extend(slot.clone());
        frame.end_pass();
        Readback { slot, size }
    }
}

/// Host buffers, each with the frame in which it was last handed out.
#[derive(Default)]
pub(crate) struct Readbacks {
    slots: Vec<(Arc<Slot>, u64)>,
    frame: u64,
}

impl Readbacks {
    /// A buffer that nobody will read need not wait for the device: frames run in order.
    fn slot(&mut self, device: &Device, size: u64) -> Result<Arc<Slot>, GpuError> {
        let capacity = |slot: &Slot| slot.buffer.buffer().size();
        let is_small = size <= SMALL_BYTES;
        let free = self.slots.iter_mut().filter(|(slot, last_frame)| {
            let fits = capacity(slot) >= size && (capacity(slot) <= SMALL_BYTES) == is_small;
            let has_turn = !is_small || self.frame - last_frame >= SMALL_TURN_FRAMES;
            fits && has_turn && Arc::strong_count(slot) == 1
        });
        if let Some((slot, last_frame)) = free.min_by_key(|(slot, _)| capacity(slot)) {
            *last_frame = self.frame;
            slot.serial.store(UNSUBMITTED, Relaxed);
            return Ok(slot.clone());
        }
        let buffer = device.readback_buffer("read back", size)?;
        let slot = Arc::new(Slot { buffer, serial: AtomicU64::new(UNSUBMITTED) });
        self.slots.push((slot.clone(), self.frame));
        Ok(slot)
    }

    pub(crate) fn end_frame(&mut self) {
        self.frame += 1;
        self.slots.retain(|(_, last_frame)| self.frame - last_frame <= MAX_IDLE_FRAMES);
    }

    pub(crate) fn trim(&mut self) {
        self.slots.clear();
    }
}
