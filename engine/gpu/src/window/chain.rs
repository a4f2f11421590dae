//! One Vulkan swapchain of one size, with its semaphores.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use ash::vk;

use super::surface::Surface;
use crate::device::Owned;
use crate::error::Result;
use crate::{Image, ImageDesc};

/// A covered window may never give an image, and the program must still handle events.
const ACQUIRE_TIMEOUT_NS: u64 = 100_000_000;
/// Stands for the submission of an image that is acquired and not yet submitted.
const HELD: u64 = u64::MAX;

pub(super) struct Chain {
    /// Each image has its own semaphore for presenting: only acquiring the image again proves
    /// that the semaphore is free.
    images: Vec<(Image, Owned<vk::Semaphore>)>,
    /// Semaphores for acquiring, each with the submission that last waited on it.
    slots: Vec<(Owned<vk::Semaphore>, AtomicU64)>,
    acquired: AtomicUsize,
    is_outdated: AtomicBool,
    handle: Arc<Handle>,
}

/// The images hold this, since they die with it.
struct Handle {
    raw: vk::SwapchainKHR,
    surface: Arc<Surface>,
}

impl Chain {
    pub(super) fn new(
        surface: &Arc<Surface>,
        settings: vk::SwapchainCreateInfoKHR<'_>,
        old: Option<&Self>,
    ) -> Result<Self> {
        const ACTION: &str = "creating the swapchain";
        let context = &surface.context;
        let info = settings.old_swapchain(old.map(|old| old.handle.raw).unwrap_or_default());
        context.drain_queue();
        // SAFETY: the settings are within what the surface has just reported.
        let raw =
            surface.check(unsafe { surface.swapchains.create_swapchain(&info, None) }, ACTION)?;
        context.instance.counters.created(vk::ObjectType::SWAPCHAIN_KHR);
        let handle = Arc::new(Handle { raw, surface: surface.clone() });

        let mut desc =
            ImageDesc::new(info.image_format, [info.image_extent.width, info.image_extent.height]);
        desc.usage = info.image_usage;
        let semaphore = |name| {
            // SAFETY: a binary semaphore needs nothing of the device.
            context.own(name, unsafe { context.raw.create_semaphore(&Default::default(), None) })
        };
        // SAFETY: the swapchain is alive.
        let images =
            context.check(unsafe { surface.swapchains.get_swapchain_images(raw) }, ACTION)?;
        let slots = (0..=images.len()).map(|_| Ok((semaphore("acquired")?, AtomicU64::new(0))));
        let slots = slots.collect::<Result<_>>()?;
        let wrap = |image| {
            Ok((Image::of_swapchain(context, image, desc, handle.clone()), semaphore("drawn")?))
        };
        let images = images.into_iter().map(wrap).collect::<Result<_>>()?;
        Ok(Self {
            images,
            slots,
            acquired: AtomicUsize::new(0),
            is_outdated: AtomicBool::new(false),
            handle,
        })
    }

    pub(super) fn image(&self, index: u32) -> &Image {
        &self.images[index as usize].0
    }

    pub(super) fn semaphores(&self, index: u32, slot: usize) -> (vk::Semaphore, vk::Semaphore) {
        (self.slots[slot].0.raw, self.images[index as usize].1.raw)
    }

    pub(super) fn is_outdated(&self) -> bool {
        self.is_outdated.load(Relaxed)
    }

    pub(super) fn mark_outdated(&self) {
        self.is_outdated.store(true, Relaxed);
    }

    /// The index of an image and the slot of the semaphore that it will signal.
    pub(super) fn acquire(&self) -> Result<Option<(u32, usize)>> {
        let Surface { context, swapchains, .. } = &*self.handle.surface;
        let slot = self.acquired.load(Relaxed) % self.slots.len();
        let (semaphore, serial) = &self.slots[slot];
        match serial.load(Relaxed) {
            HELD => return Ok(None),
            last => context.wait_for(last)?,
        }
        // SAFETY: the last wait on the semaphore has finished, and the swapchain is not retired.
        let result = unsafe {
            swapchains.acquire_next_image(
                self.handle.raw,
                ACQUIRE_TIMEOUT_NS,
                semaphore.raw,
                vk::Fence::null(),
            )
        };
        match result {
            Ok((index, is_suboptimal)) => {
                self.is_outdated.fetch_or(is_suboptimal, Relaxed);
                self.acquired.fetch_add(1, Relaxed);
                serial.store(HELD, Relaxed);
                return Ok(Some((index, slot)));
            }
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => {}
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.mark_outdated(),
            Err(result) => self.handle.surface.check(Err(result), "acquiring a window image")?,
        }
        Ok(None)
    }

    /// Submission `serial` must have taken the semaphores of this image and slot.
    pub(super) fn present(&self, index: u32, slot: usize, serial: u64) -> Result<()> {
        let Surface { context, swapchains, queue, is_lost, has_presented, .. } =
            &*self.handle.surface;
        self.slots[slot].1.store(serial, Relaxed);
        let (waits, chains, indices) =
            ([self.semaphores(index, slot).1], [self.handle.raw], [index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&waits)
            .swapchains(&chains)
            .image_indices(&indices);
        let _queues = context.queue.lock();
        // SAFETY: the queue is locked, the image is acquired, and its semaphore will be signalled.
        let mut result = unsafe { swapchains.queue_present(*queue, &info) };
        if context.faults.presents.fails() {
            context.faults.presents.set(None);
            result = Err(vk::Result::ERROR_SURFACE_LOST_KHR);
        }
        has_presented.fetch_or(result.is_ok(), Relaxed);
        match result {
            Ok(false) => {}
            Ok(true) | Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.mark_outdated(),
            // The next acquire sees to it.
            Err(vk::Result::ERROR_SURFACE_LOST_KHR) => is_lost.store(true, Relaxed),
            Err(result) => return Err(context.error(result, "presenting")),
        }
        Ok(())
    }

    /// Only a new swapchain gets an unpresented image back.
    pub(super) fn abandon(&self, slot: usize) {
        self.mark_outdated();
        let wait = (self.slots[slot].0.raw, vk::PipelineStageFlags2::ALL_COMMANDS);
        // SAFETY: the acquire's signal is pending, and no submission has waited on it.
        if let Err(error) = unsafe { self.handle.surface.context.submit(None, Some(wait), None) } {
            log::debug!("cannot give back a window image: {error}");
        }
    }
}

impl Drop for Chain {
    fn drop(&mut self) {
        // The timeline does not tell when presentation is done with the semaphores.
        self.handle.surface.context.drain_queue();
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let Surface { context, swapchains, .. } = &*self.surface;
        context.drain_queue();
        context.collect_garbage();
        // SAFETY: no handle to an image is left, and the queue is idle.
        unsafe { swapchains.destroy_swapchain(self.raw, None) };
        context.instance.counters.destroyed(vk::ObjectType::SWAPCHAIN_KHR);
    }
}
