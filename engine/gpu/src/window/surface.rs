//! A window's surface, and the swapchain settings that it allows.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::device::Context;
use crate::error::{GpuError, Result};

const ACTION: &str = "examining the window";

pub(super) trait Window: HasWindowHandle + HasDisplayHandle + Send + Sync {}

impl<T: HasWindowHandle + HasDisplayHandle + Send + Sync> Window for T {}

pub(super) struct Surface {
    raw: vk::SurfaceKHR,
    api: khr::surface::Instance,
    pub(super) format: vk::Format,
    pub(super) swapchains: khr::swapchain::Device,
    pub(super) context: Arc<Context>,
    pub(super) window: Arc<dyn Window>,
    /// The queue that presents. The lock of the context's own guards it.
    pub(super) queue: vk::Queue,
    /// The queue family that draws, and the one that presents.
    families: [u32; 2],
    pub(super) is_lost: AtomicBool,
    pub(super) has_presented: AtomicBool,
}

impl Surface {
    pub(super) fn new(context: &Arc<Context>, window: Arc<dyn Window>) -> Result<Self> {
        let swapchains = context.swapchains.clone().ok_or_else(|| {
            GpuError::invalid("swapchain", "the device is headless: open it with `presenting_to`")
        })?;
        let no_handle =
            |error: raw_window_handle::HandleError| GpuError::CannotPresent(error.to_string());
        let display = window.display_handle().map_err(no_handle)?.as_raw();
        let handle = window.window_handle().map_err(no_handle)?.as_raw();
        let (entry, instance) = (&context.instance.entry, &context.instance.raw);
        // SAFETY: the handles are valid while the window lives, and the surface keeps it alive.
        let raw = unsafe { ash_window::create_surface(entry, instance, display, handle, None) };
        let mut surface = Self {
            raw: context.check(raw, ACTION)?,
            api: khr::surface::Instance::new(entry, instance),
            format: vk::Format::UNDEFINED,
            swapchains,
            context: context.clone(),
            window,
            queue: *context.queue.lock(),
            families: [context.queue_family; 2],
            is_lost: AtomicBool::new(false),
            has_presented: AtomicBool::new(false),
        };
        context.instance.counters.created(vk::ObjectType::SURFACE_KHR);
        (surface.families[1], surface.queue) = surface.choose_queue()?;
        surface.format = surface.choose_format()?;
        Ok(surface)
    }

    /// As [`Context::check`], and notes if the surface is lost.
    pub(super) fn check<T>(&self, result: Result<T, vk::Result>, action: &str) -> Result<T> {
        self.is_lost.fetch_or(matches!(result, Err(vk::Result::ERROR_SURFACE_LOST_KHR)), Relaxed);
        self.context.check(result, action)
    }

    /// The queue that draws if it can present too, or else the first that can.
    fn choose_queue(&self) -> Result<(u32, vk::Queue)> {
        let Context { physical, spare_queues, info, .. } = &*self.context;
        for &(family, queue) in [&(self.families[0], self.queue)].into_iter().chain(spare_queues) {
            // SAFETY: the surface and the physical device belong to one instance.
            let supported = unsafe {
                self.api.get_physical_device_surface_support(*physical, family, self.raw)
            };
            if self.check(supported, ACTION)? {
                return Ok((family, queue));
            }
        }
        Err(GpuError::CannotPresent(format!("{} cannot reach its display", info.name)))
    }

    fn choose_format(&self) -> Result<vk::Format> {
        let physical = self.context.physical;
        // SAFETY: the device supports the surface.
        let offered = unsafe { self.api.get_physical_device_surface_formats(physical, self.raw) };
        let offered = self.check(offered, ACTION)?;
        let color_space = vk::ColorSpaceKHR::SRGB_NONLINEAR;
        [vk::Format::B8G8R8A8_UNORM, vk::Format::R8G8B8A8_UNORM, vk::Format::A8B8G8R8_UNORM_PACK32]
            .into_iter()
            .find(|&format| offered.contains(&vk::SurfaceFormatKHR { format, color_space }))
            .ok_or_else(|| GpuError::CannotPresent("it has no 8-bit sRGB format".to_owned()))
    }

    /// Asks the window system anew. `None` means that the surface has no area.
    pub(super) fn settings(
        &self,
        size: [u32; 2],
        vsync: bool,
    ) -> Result<Option<vk::SwapchainCreateInfoKHR<'_>>> {
        use vk::ImageUsageFlags as Usage;
        let physical = self.context.physical;
        // SAFETY: the surface and the physical device belong to one instance.
        let (limits, modes) = unsafe {
            (
                self.api.get_physical_device_surface_capabilities(physical, self.raw),
                self.api.get_physical_device_surface_present_modes(physical, self.raw),
            )
        };
        let (limits, modes) = (self.check(limits, ACTION)?, self.check(modes, ACTION)?);
        // Shared images need no transfer from one queue family to the other.
        let (sharing, families) = match self.families {
            [drawing, presenting] if drawing == presenting => (vk::SharingMode::EXCLUSIVE, &[][..]),
            _ => (vk::SharingMode::CONCURRENT, &self.families[..]),
        };
        let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        Ok(extent(&limits, size).map(|extent| {
            vk::SwapchainCreateInfoKHR::default()
                .surface(self.raw)
                .min_image_count(image_count(&limits))
                .image_format(self.format)
                .image_color_space(vk::ColorSpaceKHR::SRGB_NONLINEAR)
                .image_extent(extent)
                .image_array_layers(1)
                .image_usage(usage & limits.supported_usage_flags)
                .image_sharing_mode(sharing)
                .queue_family_indices(families)
                .pre_transform(limits.current_transform)
                .composite_alpha(composite_alpha(limits.supported_composite_alpha))
                .present_mode(present_mode(&modes, vsync))
                .clipped(true)
        }))
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: every swapchain holds its surface, so none is left.
        unsafe { self.api.destroy_surface(self.raw, None) };
        self.context.instance.counters.destroyed(vk::ObjectType::SURFACE_KHR);
    }
}

/// The surface's own extent wins over the window's size, which may be a moment out of date.
fn extent(limits: &vk::SurfaceCapabilitiesKHR, [width, height]: [u32; 2]) -> Option<vk::Extent2D> {
    let is_ours_to_choose = limits.current_extent.width == u32::MAX;
    let wanted =
        if is_ours_to_choose { vk::Extent2D { width, height } } else { limits.current_extent };
    let (least, most) = (limits.min_image_extent, limits.max_image_extent);
    let width = wanted.width.max(least.width).min(most.width);
    let height = wanted.height.max(least.height).min(most.height);
    (![wanted.width, wanted.height, width, height].contains(&0))
        .then_some(vk::Extent2D { width, height })
}

fn image_count(limits: &vk::SurfaceCapabilitiesKHR) -> u32 {
    let most = if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
    limits.min_image_count.max(3).min(most)
}

/// The lowest bit is the opaque mode, where there is one.
fn composite_alpha(supported: vk::CompositeAlphaFlagsKHR) -> vk::CompositeAlphaFlagsKHR {
    vk::CompositeAlphaFlagsKHR::from_raw(supported.as_raw() & supported.as_raw().wrapping_neg())
}

fn present_mode(offered: &[vk::PresentModeKHR], vsync: bool) -> vk::PresentModeKHR {
    [vk::PresentModeKHR::MAILBOX, vk::PresentModeKHR::IMMEDIATE]
        .into_iter()
        .find(|mode| !vsync && offered.contains(mode))
        .unwrap_or(vk::PresentModeKHR::FIFO)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(current: [u32; 2], most: [u32; 2], window: [u32; 2]) -> Option<[u32; 2]> {
        let to_extent = |[width, height]: [u32; 2]| vk::Extent2D { width, height };
        let limits = vk::SurfaceCapabilitiesKHR::default()
            .current_extent(to_extent(current))
            .min_image_extent(to_extent([1, 1]))
            .max_image_extent(to_extent(most));
        extent(&limits, window).map(|extent| [extent.width, extent.height])
    }

    #[test]
    fn the_extent_follows_the_surface_and_its_limits() {
        assert_eq!(chosen([640, 480], [640, 480], [800, 600]), Some([640, 480]));
        assert_eq!(chosen([u32::MAX; 2], [4096; 2], [800, 9000]), Some([800, 4096]));
    }

    #[test]
    fn a_surface_with_no_area_has_no_extent() {
        assert_eq!(chosen([0, 0], [0, 0], [800, 600]), None);
        assert_eq!(chosen([120, 0], [4096; 2], [120, 90]), None);
        assert_eq!(chosen([u32::MAX; 2], [4096; 2], [120, 0]), None);
    }
}
