//! What a caller may ask of a new device.

use std::ffi::CStr;
use std::path::PathBuf;

use raw_window_handle::RawDisplayHandle;

/// How to open a [`Device`](crate::Device). The default is headless, with no validation.
#[derive(Debug, Default, Clone)]
pub struct DeviceOptions {
    pub(crate) device: Option<String>,
    pub(crate) validate: bool,
    pub(crate) display: Option<Display>,
    /// The indices of devices that turned out unable to present.
    pub(crate) unpresentable: Vec<usize>,
    pub(crate) without_draw_indirect_count: bool,
    pub(crate) is_least_capable: bool,
    pub(crate) cache_folder: Option<PathBuf>,
}

/// The instance extensions that a window system needs, or why it is not supported.
pub(crate) type Display = Result<Vec<&'static CStr>, ash::vk::Result>;

impl DeviceOptions {
    /// Picks the device by its index or by a part of its name, in any case.
    #[must_use]
    pub fn device(mut self, name_or_index: impl Into<String>) -> Self {
        self.device = Some(name_or_index.into());
        self
    }

    /// Turns on the validation layer, with its synchronization checks, and command tracing.
    #[must_use]
    pub fn validate(mut self, validate: bool) -> Self {
        self.validate = validate;
        self
    }

    /// Prepares the device for a [`Swapchain`](crate::Swapchain) on this display.
    #[must_use]
    #[doc(hidden)]
    pub fn presenting_to(mut self, display: RawDisplayHandle) -> Self {
        self.display = Some(ash_window::enumerate_required_extensions(display).map(|names| {
            // SAFETY: ash-window returns pointers to constant C strings.
            names.iter().map(|&name| unsafe { CStr::from_ptr(name) }).collect()
        }));
        self
    }

    /// Acts as a device that lacks `drawIndirectCount`. So does setting `BUNRAKU_NO_DRAW_COUNT=1`.
    #[must_use]
    pub fn without_draw_indirect_count(mut self) -> Self {
        self.without_draw_indirect_count = true;
        self
    }

    /// Acts as the weakest device that the engine accepts: no optional feature, no optional use of
    /// a format, the lowest limits and the widest alignments.
    #[must_use]
    pub fn least_capable(mut self) -> Self {
        self.is_least_capable = true;
        self
    }

    /// Keeps the pipeline cache here and not in the user's cache folder.
    #[must_use]
    pub fn pipeline_cache_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.cache_folder = Some(folder.into());
        self
    }

    pub(crate) fn allows_draw_indirect_count(&self) -> bool {
        !self.without_draw_indirect_count
            && std::env::var_os("BUNRAKU_NO_DRAW_COUNT").is_none_or(|value| value != "1")
    }
}
