//! Counts of live objects and validation messages.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use ash::vk;

/// What a device holds at one moment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Usage {
    /// Live buffers.
    pub buffers: usize,
    /// Live images, without the swapchain's.
    pub images: usize,
    /// Live pipelines.
    pub pipelines: usize,
    /// Live memory allocations.
    pub allocations: usize,
    /// The size of those allocations together.
    pub memory_bytes: u64,
    /// Every Vulkan object and allocation made so far. It stands still over steady frames.
    pub objects_created: u64,
}

/// What a device's memory is used for.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryReport {
    /// The name and the bytes of each.
    pub allocations: Vec<(String, u64)>,
    /// The blocks that they lie in, as the driver sees them.
    pub reserved_bytes: u64,
}

/// A device's counts, which can still be read after it has closed.
#[derive(Clone)]
pub struct Audit(pub(crate) Arc<Counters>);

impl Audit {
    /// How many validation messages there have been, those at shutdown too.
    pub fn validation_messages(&self) -> usize {
        self.0.validation_messages.load(Relaxed)
    }

    /// Whether the device has been destroyed. One leaked handle keeps it open.
    pub fn is_closed(&self) -> bool {
        self.0.is_closed.load(Relaxed)
    }

    /// Memory allocations and Vulkan objects that are not yet destroyed.
    pub fn live_allocations(&self) -> usize {
        self.0.allocations.load(Relaxed) + self.0.objects.load(Relaxed)
    }
}

#[derive(Default)]
pub(crate) struct Counters {
    validation_messages: AtomicUsize,
    objects: AtomicUsize,
    buffers: AtomicUsize,
    images: AtomicUsize,
    pipelines: AtomicUsize,
    allocations: AtomicUsize,
    memory_bytes: AtomicU64,
    objects_created: AtomicU64,
    is_closed: AtomicBool,
}

impl Counters {
    pub(crate) fn report(&self, message: &str) {
        self.validation_messages.fetch_add(1, Relaxed);
        log::error!("{message}");
    }

    pub(crate) fn created(&self, kind: vk::ObjectType) {
        self.objects_created.fetch_add(1, Relaxed);
        for count in self.counts_of(kind) {
            count.fetch_add(1, Relaxed);
        }
    }

    pub(crate) fn destroyed(&self, kind: vk::ObjectType) {
        for count in self.counts_of(kind) {
            count.fetch_sub(1, Relaxed);
        }
    }

    fn counts_of(&self, kind: vk::ObjectType) -> impl Iterator<Item = &AtomicUsize> {
        let own = match kind {
            vk::ObjectType::BUFFER => Some(&self.buffers),
            vk::ObjectType::IMAGE => Some(&self.images),
            vk::ObjectType::PIPELINE => Some(&self.pipelines),
            _ => None,
        };
        own.into_iter().chain([&self.objects])
    }

    pub(crate) fn allocated(&self, bytes: u64) {
        self.objects_created.fetch_add(1, Relaxed);
        self.allocations.fetch_add(1, Relaxed);
        self.memory_bytes.fetch_add(bytes, Relaxed);
    }

    pub(crate) fn freed(&self, bytes: u64) {
        self.allocations.fetch_sub(1, Relaxed);
        self.memory_bytes.fetch_sub(bytes, Relaxed);
    }

    pub(crate) fn close(&self) {
        self.is_closed.store(true, Relaxed);
    }

    pub(crate) fn usage(&self) -> Usage {
        Usage {
            buffers: self.buffers.load(Relaxed),
            images: self.images.load(Relaxed),
            pipelines: self.pipelines.load(Relaxed),
            allocations: self.allocations.load(Relaxed),
            memory_bytes: self.memory_bytes.load(Relaxed),
            objects_created: self.objects_created.load(Relaxed),
        }
    }
}
