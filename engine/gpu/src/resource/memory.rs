//! Allocations, which several resources may share.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ash::vk;
use bunraku_zones::GpuAllocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};
use gpu_allocator::{AllocationError, MemoryLocation};

use crate::Device;
use crate::device::{Context, Garbage};
use crate::error::{GpuError, Result};
use crate::trace::Target;

/// A counted handle to a range of device memory in which buffers and images can be placed.
#[derive(Clone)]
pub struct Memory(Arc<Block>);

struct Block {
    id: u64,
    allocation: Allocation,
    requirements: vk::MemoryRequirements,
    context: Arc<Context>,
    _in_profiler: GpuAllocation,
}

/// A number that no other object of the process has, unlike a Vulkan handle, which is reused.
pub(crate) fn unique_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Relaxed)
}

impl Device {
    /// Allocates device-local memory for [`Device::buffer_in`] and [`Device::image_in`].
    #[doc(hidden)]
    pub fn memory(&self, name: &str, mut requirements: vk::MemoryRequirements) -> Result<Memory> {
        // Whole pages keep both buffers and images away from the neighbours.
        let page = self.info().buffer_image_granularity;
        requirements.alignment = requirements.alignment.max(page);
        requirements.size = requirements.size.div_ceil(page).saturating_mul(page);
        Memory::allocate(&self.context, name, requirements, MemoryLocation::GpuOnly, false)
    }
}

impl Context {
    pub(crate) fn refuse_if_too_large(&self, name: &str, bytes: u64) -> Result<()> {
        match bytes > self.max_allocation_size {
            true => Err(self.out_of_memory(name, bytes)),
            false => Ok(()),
        }
    }

    fn try_to_allocate(
        &self,
        request: &AllocationCreateDesc<'_>,
    ) -> Result<Allocation, AllocationError> {
        let bytes = self.instance.counters.usage().memory_bytes + request.requirements.size;
        if self.faults.objects.fails() || bytes > self.faults.memory_limit.load(Relaxed) {
            return Err(AllocationError::OutOfMemory);
        }
        let mut allocation =
            self.allocator.lock().as_mut().expect("the device is open").allocate(request)?;
        if self.faults.dirties_memory.load(Relaxed) {
            allocation.mapped_slice_mut().unwrap_or_default().fill(u8::MAX);
        }
        Ok(allocation)
    }

    fn out_of_memory(&self, name: &str, bytes: u64) -> GpuError {
        let action = match bytes {
            ..0x10_0000 => format!("allocating {} KiB for `{name}`", bytes.div_ceil(1 << 10)),
            _ => format!("allocating {} MiB for `{name}`", bytes.div_ceil(1 << 20)),
        };
        self.error(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY, &action)
    }
}

impl Memory {
    /// Host locations get coherent memory, which Vulkan guarantees for buffers: nothing to flush.
    pub(super) fn allocate(
        context: &Arc<Context>,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Self> {
        context.refuse_if_too_large(name, requirements.size)?;
        context.collect_garbage();
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let request =
            AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let mut result = context.try_to_allocate(&request);
        if matches!(result, Err(AllocationError::OutOfMemory)) {
            // The frames in flight may be all that keeps dropped memory alive.
            context.wait_for(context.submitted())?;
            result = context.try_to_allocate(&request);
        }
        let allocation = result.map_err(|error| match error {
            AllocationError::InvalidAllocationCreateDesc
            | AllocationError::NoCompatibleMemoryTypeFound => {
                GpuError::invalid(name, format!("no memory fits {requirements:?}"))
            }
            _ => context.out_of_memory(name, requirements.size),
        })?;
        context.instance.counters.allocated(allocation.size());
        Ok(Self(Arc::new(Block {
            id: unique_id(),
            _in_profiler: GpuAllocation::new(allocation.size()),
            allocation,
            requirements,
            context: context.clone(),
        })))
    }

    /// The size in bytes.
    pub fn size(&self) -> u64 {
        self.0.requirements.size
    }

    /// Whether something with these requirements can be placed at `offset`.
    pub fn fits(&self, needed: &vk::MemoryRequirements, offset: u64) -> bool {
        let own = &self.0.requirements;
        own.memory_type_bits & !needed.memory_type_bits == 0
            && own.alignment >= needed.alignment
            && offset.is_multiple_of(needed.alignment)
            && offset.saturating_add(needed.size) <= own.size
    }

    /// The Vulkan memory and offset to bind, and the resource's identity in traces.
    pub(super) fn place(
        &self,
        name: &str,
        needed: &vk::MemoryRequirements,
        offset: u64,
    ) -> Result<(vk::DeviceMemory, u64, Target)> {
        if !self.fits(needed, offset) {
            return Err(GpuError::invalid(
                name,
                format!("does not fit its memory at offset {offset}"),
            ));
        }
        let bytes = offset..offset + needed.size;
        let target = Target { id: unique_id(), name: name.into(), memory: self.0.id, bytes };
        // SAFETY: the handle is only bound to a resource that keeps this block alive.
        let raw = unsafe { self.0.allocation.memory() };
        Ok((raw, self.0.allocation.offset() + offset, target))
    }

    pub(super) fn mapped(&self) -> *mut u8 {
        self.0.allocation.mapped_ptr().expect("host memory is mapped").as_ptr().cast()
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        self.context.discard(Garbage::Memory(std::mem::take(&mut self.allocation)));
    }
}
