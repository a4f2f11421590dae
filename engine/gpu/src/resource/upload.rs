//! The upload ring: mapped chunks that go round from the host to the device and back.

use gpu_allocator::MemoryLocation;

use crate::error::Result;
use crate::{Buffer, BufferRange, Device};

const CHUNK_BYTES: u64 = 1 << 20;
/// Free chunks beyond these bytes are left over from a load, and go after `BRIEF_REST` frames.
const SPARE_BYTES: u64 = 4 << 20;
const BRIEF_REST: u64 = 4;
const LONG_REST: u64 = 240;

/// Host-visible memory for data that lives for one frame. It grows and shrinks with demand.
pub struct UploadRing {
    device: Device,
    alignment: u64,
    frame: u64,
    open: Vec<Chunk>,
    in_flight: Vec<Chunk>,
    free: Vec<Chunk>,
}

struct Chunk {
    buffer: Buffer,
    used: u64,
    /// The last submission that reads it, and the frame in which it last came free.
    serial: u64,
    freed_in: u64,
}

/// Where [`UploadRing::push`] put some bytes. It is valid until the frame is closed.
#[derive(Debug, Clone, Copy, Default)]
pub struct Upload {
    chunk: usize,
    offset: u64,
    size: u64,
}

impl UploadRing {
    /// Makes an empty ring.
    pub fn new(device: &Device) -> Self {
        let limits = &device.context.properties.limits;
        let alignment = (limits.min_uniform_buffer_offset_alignment)
            .max(limits.min_storage_buffer_offset_alignment)
            .max(limits.optimal_buffer_copy_offset_alignment)
            .max(16);
        let (open, in_flight, free) = Default::default();
        Self { device: device.clone(), alignment, frame: 0, open, in_flight, free }
    }

    /// Copies `bytes` to an offset that suits any binding or copy. `name` is for errors.
    pub fn push(&mut self, name: &str, bytes: &[u8]) -> Result<Upload> {
        let size = bytes.len() as u64;
        let padded = size.max(1).next_multiple_of(self.alignment);
        let index = match self.open.iter().rposition(|it| it.buffer.size() - it.used >= padded) {
            Some(index) => index,
            None => self.open_chunk(name, padded)?,
        };
        let chunk = &mut self.open[index];
        let offset = chunk.used;
        chunk.used += padded;
        // SAFETY: the range is inside the mapping and handed out once, and the device is done
        // with an open chunk.
        unsafe {
            let start = chunk.buffer.mapped().add(offset as usize);
            start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
        Ok(Upload { chunk: index, offset, size })
    }

    /// Reuses the smallest free chunk that is large enough, or makes one.
    fn open_chunk(&mut self, name: &str, size: u64) -> Result<usize> {
        let large_enough = (0..self.free.len()).filter(|&at| self.free[at].buffer.size() >= size);
        let chunk = match large_enough.min_by_key(|&at| self.free[at].buffer.size()) {
            Some(at) => self.free.remove(at),
            None => {
                self.device.context.refuse_if_too_large(name, size)?;
                // An eighth to spare, so that data which grows slowly stays in its chunk.
                let size = (size + size / 8).next_multiple_of(CHUNK_BYTES);
                let buffer =
                    self.device.create_buffer("uploads", size, MemoryLocation::CpuToGpu, None)?;
                Chunk { buffer, used: 0, serial: 0, freed_in: 0 }
            }
        };
        self.open.push(chunk);
        Ok(self.open.len() - 1)
    }

    /// The buffer and bytes that hold an upload of the open frame.
    pub fn range(&self, upload: Upload) -> BufferRange<'_> {
        BufferRange {
            buffer: &self.open[upload.chunk].buffer,
            offset: upload.offset,
            size: upload.size,
        }
    }

    /// Ends the frame. Call it after submitting whatever reads the frame's uploads.
    pub fn close_frame(&mut self) {
        let serial = self.device.context.submitted();
        self.in_flight.extend(self.open.drain(..).map(|chunk| Chunk { serial, used: 0, ..chunk }));
        self.frame += 1;
        let mut kept = 0;
        self.free.retain(|chunk| {
            kept += chunk.buffer.size();
            self.frame - chunk.freed_in <= if kept > SPARE_BYTES { BRIEF_REST } else { LONG_REST }
        });
    }

    /// Frees for reuse the chunks of submissions up to `serial`, if those are done.
    pub fn recycle(&mut self, serial: u64) {
        let serial = serial.min(self.device.context.finished());
        let done = self.in_flight.extract_if(.., |chunk| chunk.serial <= serial);
        self.free.extend(done.map(|chunk| Chunk { freed_in: self.frame, ..chunk }));
    }

    /// Gives back the memory of all chunks that no frame uses.
    pub fn trim(&mut self) {
        self.free.clear();
    }
}
