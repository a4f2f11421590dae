//! The logical device, which every object keeps alive.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use ash::{ext, khr, vk};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use parking_lot::Mutex;

use super::adapter::Adapter;
use super::faults::Faults;
use super::features::Features;
use super::instance::Instance;
use super::{DeviceInfo, DeviceOptions, Garbage, limits};
use crate::error::{GpuError, Result};

const MIB: u64 = 1 << 20;

pub(crate) struct Context {
    pub(crate) raw: ash::Device,
    pub(crate) physical: vk::PhysicalDevice,
    pub(crate) properties: vk::PhysicalDeviceProperties,
    pub(crate) info: DeviceInfo,
    pub(crate) max_allocation_size: u64,
    /// A bit for each memory type that is local to the device.
    pub(crate) local_memory_types: u32,
    pub(crate) timestamp_bits: u32,
    pub(crate) queue_family: u32,
    pub(crate) queue: Mutex<vk::Queue>,
    /// One of each other family, for a window that `queue` cannot reach. Its lock guards them too.
    pub(crate) spare_queues: Vec<(u32, vk::Queue)>,
    /// Reaches each submission's serial number when that submission is done.
    pub(super) timeline: vk::Semaphore,
    pub(super) submitted: AtomicU64,
    pub(super) finished: AtomicU64,
    /// Dropped objects, each with the last submission that may use it.
    pub(super) garbage: Mutex<VecDeque<(u64, Garbage)>>,
    /// Empty only while the device opens or closes.
    pub(crate) allocator: Mutex<Option<Allocator>>,
    pub(crate) last_pass: Mutex<Option<&'static str>>,
    pub(super) is_lost: AtomicBool,
    pub(crate) faults: Faults,
    is_least_capable: bool,
    pub(crate) debug_utils: Option<ext::debug_utils::Device>,
    pub(super) calibration: Option<ext::calibrated_timestamps::Device>,
    pub(crate) swapchains: Option<khr::swapchain::Device>,
    pub(crate) instance: Instance,
}

impl Context {
    pub(super) fn new(
        instance: Instance,
        mut adapter: Adapter,
        options: &DeviceOptions,
    ) -> Result<Self> {
        if options.is_least_capable {
            adapter.weaken();
        }
        let mut features = adapter.features.wanted(!options.is_least_capable);
        if !options.allows_draw_indirect_count() {
            features.v12.draw_indirect_count = vk::FALSE;
        }
        let presents = options.display.is_some();
        let raw = create_device(&instance.raw, &adapter, features, presents)?;
        // SAFETY: the device was made with one queue of each family that this is called for.
        let queue_of = |family| unsafe { raw.get_device_queue(family, 0) };
        let mut context = Self {
            physical: adapter.raw,
            properties: adapter.properties,
            info: DeviceInfo::new(&adapter, &features),
            max_allocation_size: adapter.max_allocation_size,
            local_memory_types: local_memory_types(&instance.raw, adapter.raw),
            timestamp_bits: adapter.timestamp_bits,
            queue_family: adapter.queue_family,
            queue: Mutex::new(queue_of(adapter.queue_family)),
            spare_queues: adapter.spare_families.iter().map(|&it| (it, queue_of(it))).collect(),
            timeline: vk::Semaphore::null(),
            submitted: AtomicU64::new(0),
            finished: AtomicU64::new(0),
            garbage: Mutex::default(),
            allocator: Mutex::default(),
            last_pass: Mutex::default(),
            is_lost: AtomicBool::new(false),
            faults: Faults::default(),
            is_least_capable: options.is_least_capable,
            debug_utils: instance
                .has_debug_utils
                .then(|| ext::debug_utils::Device::new(&instance.raw, &raw)),
            calibration: adapter
                .is_calibrateable
                .then(|| ext::calibrated_timestamps::Device::new(&instance.raw, &raw)),
            swapchains: presents.then(|| khr::swapchain::Device::new(&instance.raw, &raw)),
            raw,
            instance,
        };
        context.timeline = context.create_timeline()?;
        context.allocator = Mutex::new(Some(context.create_allocator()?));
        Ok(context)
    }

    fn create_timeline(&self) -> Result<vk::Semaphore> {
        let mut kind =
            vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        let info = vk::SemaphoreCreateInfo::default().push_next(&mut kind);
        // SAFETY: timeline semaphores are enabled.
        self.check(unsafe { self.raw.create_semaphore(&info, None) }, "opening the device")
    }

    fn create_allocator(&self) -> Result<Allocator> {
        // Blocks start small and double, so that a small scene takes little memory.
        let allocation_sizes = AllocationSizes::new(16 * MIB, 8 * MIB)
            .with_max_device_memblock_size(256 * MIB)
            .with_max_host_memblock_size(64 * MIB);
        Allocator::new(&AllocatorCreateDesc {
            instance: self.instance.raw.clone(),
            device: self.raw.clone(),
            physical_device: self.physical,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes,
        })
        .map_err(|error| GpuError::NoUsableDevice(error.to_string()))
    }

    /// Gives a failure its type. `action` completes "while ...".
    pub(crate) fn check<T>(&self, result: Result<T, vk::Result>, action: &str) -> Result<T> {
        result.map_err(|result| self.error(result, action))
    }

    pub(crate) fn error(&self, result: vk::Result, action: &str) -> GpuError {
        if result == vk::Result::ERROR_DEVICE_LOST {
            self.is_lost.store(true, Relaxed);
        }
        GpuError::from_vulkan(result, action, *self.last_pass.lock())
    }

    pub(crate) fn format_features(&self, format: vk::Format) -> vk::FormatFeatureFlags {
        // SAFETY: the physical device belongs to the instance.
        let all = unsafe {
            self.instance.raw.get_physical_device_format_properties(self.physical, format)
        }
        .optimal_tiling_features;
        if self.is_least_capable { all & !limits::optional_features(format) } else { all }
    }
}

fn create_device(
    instance: &ash::Instance,
    adapter: &Adapter,
    mut features: Features,
    presents: bool,
) -> Result<ash::Device> {
    let mut extensions = Vec::new();
    extensions.extend(presents.then_some(khr::swapchain::NAME.as_ptr()));
    extensions
        .extend(adapter.is_calibrateable.then_some(ext::calibrated_timestamps::NAME.as_ptr()));
    let one_of = |&family| {
        vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])
    };
    let families = [&adapter.queue_family].into_iter().chain(&adapter.spare_families);
    let queues: Vec<_> = families.map(one_of).collect();
    let mut portability = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
    let mut chain = features.chain();
    if adapter.is_portability_subset {
        extensions.push(khr::portability_subset::NAME.as_ptr());
        let mut query = vk::PhysicalDeviceFeatures2::default().push_next(&mut portability);
        // SAFETY: the device lists the extension.
        unsafe { instance.get_physical_device_features2(adapter.raw, &mut query) };
        chain = chain.push_next(&mut portability);
    }
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .push_next(&mut chain);
    // SAFETY: the adapter has these features and extensions, and the chain outlives the call.
    unsafe { instance.create_device(adapter.raw, &info, None) }
        .map_err(|result| GpuError::from_vulkan(result, "opening the device", None))
}

fn local_memory_types(instance: &ash::Instance, physical: vk::PhysicalDevice) -> u32 {
    // SAFETY: the physical device belongs to the instance.
    let memory = unsafe { instance.get_physical_device_memory_properties(physical) };
    let types = memory.memory_types_as_slice().iter().enumerate();
    types
        .filter(|(_, it)| it.property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL))
        .fold(0, |bits, (index, _)| bits | 1 << index)
}

impl Drop for Context {
    fn drop(&mut self) {
        self.drain_queue();
        for (_, garbage) in std::mem::take(self.garbage.get_mut()) {
            self.destroy(garbage);
        }
        *self.allocator.get_mut() = None;
        // SAFETY: the queue is idle, and every object held the context, so none is left.
        unsafe {
            self.raw.destroy_semaphore(self.timeline, None);
            self.raw.destroy_device(None);
        }
    }
}
