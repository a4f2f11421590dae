//! Buffers in device memory, and buffers that the host reads.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;

use super::Memory;
use crate::Device;
use crate::device::Owned;
use crate::error::Result;
use crate::trace::Target;

/// A counted handle to a buffer with storage, uniform, vertex, index, indirect and transfer usage.
#[derive(Clone)]
pub struct Buffer(Arc<Inner>);

struct Inner {
    object: Owned<vk::Buffer>,
    memory: Memory,
    size: u64,
    location: MemoryLocation,
    target: Target,
}

/// Sizes are padded, since Vulkan has no empty buffer and fills whole words.
fn create_info(size: u64) -> vk::BufferCreateInfo<'static> {
    use vk::BufferUsageFlags as Usage;
    let shaders = Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER;
    let draws = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER | Usage::INDIRECT_BUFFER;
    vk::BufferCreateInfo::default()
        .size(size.max(1).next_multiple_of(4))
        .usage(shaders | draws | Usage::TRANSFER_SRC | Usage::TRANSFER_DST)
}

impl Device {
    /// Makes a device-local buffer with undefined contents.
    pub fn buffer(&self, name: &str, size: u64) -> Result<Buffer> {
        self.create_buffer(name, size, MemoryLocation::GpuOnly, None)
    }

    /// Makes a buffer at `offset` in `memory`, where it may overlap other resources.
    #[doc(hidden)]
    pub fn buffer_in(&self, name: &str, size: u64, memory: &Memory, offset: u64) -> Result<Buffer> {
        self.create_buffer(name, size, MemoryLocation::GpuOnly, Some((memory, offset)))
    }

    /// What [`Device::buffer_in`] needs of its memory. `name` is for errors.
    #[doc(hidden)]
    pub fn buffer_requirements(&self, name: &str, size: u64) -> Result<vk::MemoryRequirements> {
        self.context.refuse_if_too_large(name, size)?;
        let info = create_info(size);
        let query = vk::DeviceBufferMemoryRequirements::default().create_info(&info);
        let mut answer = vk::MemoryRequirements2::default();
        // SAFETY: `info` describes a valid buffer.
        unsafe { self.context.raw.get_device_buffer_memory_requirements(&query, &mut answer) };
        answer.memory_requirements.memory_type_bits &= self.context.local_memory_types;
        Ok(answer.memory_requirements)
    }

    /// Makes a buffer for the device to copy into and the host to read.
    #[doc(hidden)]
    pub fn readback_buffer(&self, name: &str, size: u64) -> Result<ReadbackBuffer> {
        let buffer = self.create_buffer(name, size, MemoryLocation::GpuToCpu, None)?;
        // SAFETY: the mapping holds `size` bytes, and nothing else has the buffer yet.
        unsafe { buffer.mapped().write_bytes(0, size as usize) };
        Ok(ReadbackBuffer(buffer))
    }

    /// Makes a buffer that holds one word from the start.
    pub(crate) fn constant_word(&self, name: &str, word: u32) -> Result<Buffer> {
        let bytes = word.to_ne_bytes();
        let buffer =
            self.create_buffer(name, bytes.len() as u64, MemoryLocation::CpuToGpu, None)?;
        // SAFETY: the mapping holds these bytes, and nothing else has the buffer yet.
        unsafe { buffer.mapped().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Ok(buffer)
    }

    pub(super) fn create_buffer(
        &self,
        name: &str,
        size: u64,
        location: MemoryLocation,
        place: Option<(&Memory, u64)>,
    ) -> Result<Buffer> {
        let context = &self.context;
        context.refuse_if_too_large(name, size)?;
        // SAFETY: the size is neither zero nor past the limit.
        let object =
            context.own(name, unsafe { context.raw.create_buffer(&create_info(size), None) })?;
        // SAFETY: the buffer is alive.
        let needed = unsafe { context.raw.get_buffer_memory_requirements(object.raw) };
        let (memory, offset) = match place {
            Some((memory, offset)) => (memory.clone(), offset),
            None => (Memory::allocate(context, name, needed, location, true)?, 0),
        };
        let (raw_memory, raw_offset, target) = memory.place(name, &needed, offset)?;
        // SAFETY: `place` checked the size, alignment and type, and the buffer keeps the memory.
        let bound = unsafe { context.raw.bind_buffer_memory(object.raw, raw_memory, raw_offset) };
        context.check(bound, "binding a buffer's memory")?;
        Ok(Buffer(Arc::new(Inner { object, memory, size, location, target })))
    }
}

impl Buffer {
    /// The size in bytes.
    pub fn size(&self) -> u64 {
        self.0.size
    }

    /// The name that it was made with.
    pub fn name(&self) -> &str {
        &self.0.target.name
    }

    /// The same for all handles to this buffer, and for no other buffer or image.
    #[doc(hidden)]
    pub fn id(&self) -> u64 {
        self.0.target.id
    }

    pub(crate) fn raw(&self) -> vk::Buffer {
        self.0.object.raw
    }

    pub(crate) fn target(&self) -> &Target {
        &self.0.target
    }

    pub(crate) fn is_read_by_host(&self) -> bool {
        self.0.location == MemoryLocation::GpuToCpu
    }

    pub(super) fn mapped(&self) -> *mut u8 {
        self.0.memory.mapped()
    }
}

impl std::fmt::Debug for Buffer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Buffer({}, {} bytes)", self.name(), self.size())
    }
}

/// A buffer in memory that the host can read quickly.
#[derive(Debug)]
pub struct ReadbackBuffer(Buffer);

impl ReadbackBuffer {
    /// The buffer to copy into.
    pub fn buffer(&self) -> &Buffer {
        &self.0
    }

    /// Fills `bytes` from `offset` on. Call it once the copy has finished.
    ///
    /// # Panics
    /// If that reaches past the end of the buffer.
    pub fn read(&self, offset: u64, bytes: &mut [u8]) {
        let end = offset.saturating_add(bytes.len() as u64);
        assert!(end <= self.0.size(), "read past the end of {:?}", self.0);
        // SAFETY: the range is mapped and initialised, and no reference into it ever exists.
        unsafe {
            let first = self.0.mapped().add(offset as usize);
            first.copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len());
        }
    }
}
