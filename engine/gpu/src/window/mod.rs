//! Presenting to a window.

mod chain;
mod surface;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ash::vk;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use self::chain::Chain;
use self::surface::Surface;
use crate::error::{GpuError, Result};
use crate::{Device, Image};

/// A window's images. It rebuilds itself when the window's size changes or its surface is lost.
pub struct Swapchain {
    chain: Option<Arc<Chain>>,
    surface: Arc<Surface>,
    size: [u32; 2],
    vsync: bool,
}

impl Swapchain {
    /// The device must have been opened [`presenting_to`](crate::DeviceOptions::presenting_to) the
    /// window's display. `size` is in pixels and may be zero.
    pub fn new(
        device: &Device,
        window: Arc<impl HasWindowHandle + HasDisplayHandle + Send + Sync + 'static>,
        size: [u32; 2],
        vsync: bool,
    ) -> Result<Self> {
        Ok(Self {
            chain: None,
            surface: Arc::new(Surface::new(&device.context, window)?),
            size,
            vsync,
        })
    }

    /// Call this on every resize event: some window systems never report an outdated swapchain.
    pub fn resize(&mut self, size: [u32; 2]) {
        if std::mem::replace(&mut self.size, size) != size
            && let Some(chain) = &self.chain
        {
            chain.mark_outdated();
        }
    }

    /// Sets whether images wait for the display, from the next one on.
    pub fn set_vsync(&mut self, vsync: bool) {
        if std::mem::replace(&mut self.vsync, vsync) != vsync
            && let Some(chain) = &self.chain
        {
            chain.mark_outdated();
        }
    }

    /// An 8-bit UNORM format in the sRGB colour space: shaders do the encoding.
    pub fn format(&self) -> vk::Format {
        self.surface.format
    }

    /// The next image to draw to, or `None` if this frame should be skipped because the window has
    /// no area, is covered, or gave no image in time.
    pub fn acquire(&mut self) -> Result<Option<SwapchainImage>> {
        if self.surface.is_lost.load(Relaxed) {
            self.replace_surface()?;
        }
        match self.next_image() {
            Err(_) if self.surface.is_lost.load(Relaxed) => Ok(None),
            outcome => outcome,
        }
    }

    /// One that is lost before it has shown anything is not replaced, or that would never end.
    fn replace_surface(&mut self) -> Result<()> {
        let refusal = |reason: &str| Err(GpuError::CannotPresent(reason.to_owned()));
        // A window takes one swapchain at a time.
        self.chain = None;
        if !self.surface.has_presented.load(Relaxed) {
            return refusal("its surface is lost");
        }
        let surface = Surface::new(&self.surface.context, self.surface.window.clone())?;
        if surface.format != self.surface.format {
            return refusal("its format has changed");
        }
        log::warn!("the window's surface was lost, and is made anew");
        self.surface = Arc::new(surface);
        Ok(())
    }

    fn next_image(&mut self) -> Result<Option<SwapchainImage>> {
        // A second try follows when the first finds the images out of date.
        for _ in 0..2 {
            let Some(chain) = self.current_chain()? else { break };
            if let Some((index, slot)) = chain.acquire()? {
                return Ok(Some(SwapchainImage {
                    chain,
                    index,
                    slot,
                    is_spent: AtomicBool::new(false),
                }));
            }
            if !chain.is_outdated() {
                break;
            }
        }
        Ok(None)
    }

    fn current_chain(&mut self) -> Result<Option<Arc<Chain>>> {
        if self.size.contains(&0) {
            return Ok(None);
        }
        if self.chain.as_ref().is_none_or(|chain| chain.is_outdated()) {
            let Some(settings) = self.surface.settings(self.size, self.vsync)? else {
                return Ok(None);
            };
            // Even a failed attempt retires the old chain.
            let old = self.chain.take();
            self.chain = Some(Arc::new(Chain::new(&self.surface, settings, old.as_deref())?));
        }
        Ok(self.chain.clone())
    }
}

/// An image acquired from a [`Swapchain`]. Dropping it unpresented is safe, but rebuilds the chain.
pub struct SwapchainImage {
    chain: Arc<Chain>,
    index: u32,
    slot: usize,
    is_spent: AtomicBool,
}

impl SwapchainImage {
    /// The size in pixels, which the window system may have made unlike the window's.
    pub fn size(&self) -> [u32; 2] {
        self.image().desc().size()
    }

    /// The image, whose contents and layout are undefined.
    pub fn image(&self) -> &Image {
        self.chain.image(self.index)
    }

    /// The semaphore for a submission to wait on, and the one for it to signal.
    pub(crate) fn semaphores(&self) -> Result<(vk::Semaphore, vk::Semaphore)> {
        match self.is_spent.load(Relaxed) {
            true => {
                Err(GpuError::invalid("swapchain", "this image was presented: acquire another"))
            }
            false => Ok(self.chain.semaphores(self.index, self.slot)),
        }
    }

    pub(crate) fn present(&self, serial: u64) -> Result<()> {
        self.is_spent.store(true, Relaxed);
        self.chain.present(self.index, self.slot, serial)
    }
}

impl Drop for SwapchainImage {
    fn drop(&mut self) {
        if !*self.is_spent.get_mut() {
            self.chain.abandon(self.slot);
        }
    }
}
