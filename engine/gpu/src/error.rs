//! What can go wrong, each with its repair.

use ash::vk;

pub(crate) type Result<T, E = GpuError> = std::result::Result<T, E>;

pub(crate) const INSTALL_LOADER: &str =
    "install the Vulkan loader (Debian and Ubuntu: libvulkan1; elsewhere the graphics driver)";
pub(crate) const INSTALL_DRIVER: &str = "install or update the graphics driver (Debian and \
    Ubuntu: mesa-vulkan-drivers, which also works with no GPU)";
pub(crate) const INSTALL_LAYERS: &str = "install the validation layers (Debian and Ubuntu: \
    vulkan-validationlayers; elsewhere the Vulkan SDK)";

/// An error of the device layer.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// The Vulkan library is not on this machine. Holds the system's reason.
    #[error("cannot load Vulkan ({0}): {INSTALL_LOADER}")]
    NoLoader(String),
    /// The loader found no working driver. Holds the loader's reason.
    #[error("no Vulkan driver was found ({0}): {INSTALL_DRIVER}")]
    NoDriver(String),
    /// No device has what the engine needs. Holds what each one lacks.
    #[error("no usable Vulkan device ({0}): {INSTALL_DRIVER}")]
    NoUsableDevice(String),
    /// No device has the name or index that was asked for.
    #[error("no device matches `{wanted}`: choose by name or index from {available}")]
    UnknownDevice {
        /// What was asked for.
        wanted: String,
        /// The devices of this machine.
        available: String,
    },
    /// Validation was asked for, but its layer is not installed.
    #[error("cannot validate: {INSTALL_LAYERS}, or run without validation")]
    NoValidationLayer,
    /// The driver reset or removed the device.
    #[error(
        "the device was lost while {action}{}: restart, and if it happens again update the \
         driver and run with validation",
        after(.last_pass)
    )]
    DeviceLost {
        /// What the engine was doing.
        action: String,
        /// The last pass that was recorded or prepared.
        last_pass: Option<&'static str>,
    },
    /// Device or host memory ran out.
    #[error(
        "out of memory while {action}{}: use a smaller size or scene, or close other programs",
        after(.last_pass)
    )]
    OutOfMemory {
        /// What the engine was doing.
        action: String,
        /// The last pass that was recorded or prepared.
        last_pass: Option<&'static str>,
    },
    /// The window cannot be drawn to. Holds the reason.
    #[error(
        "cannot present to the window ({0}): choose another with --device, or render to a file"
    )]
    CannotPresent(String),
    /// A shader, resource or request is malformed or past a limit of the device.
    #[error("`{name}`: {problem}")]
    Invalid {
        /// The object at fault.
        name: String,
        /// The rule that it breaks, and the repair.
        problem: String,
    },
    /// Any other failure of a Vulkan call.
    #[error(
        "Vulkan failed with {result:?} while {action}: update the driver, or run with validation"
    )]
    Vulkan {
        /// What the engine was doing.
        action: String,
        /// What the call returned.
        result: vk::Result,
    },
}

fn after(last_pass: &Option<&'static str>) -> String {
    last_pass.map(|pass| format!(" (last pass: `{pass}`)")).unwrap_or_default()
}

impl GpuError {
    /// Whether the machine is at fault (exit status 3) and not the request (exit status 2).
    pub fn is_device_fault(&self) -> bool {
        !matches!(self, Self::UnknownDevice { .. } | Self::NoValidationLayer | Self::Invalid { .. })
    }

    pub(crate) fn invalid(name: &str, problem: impl Into<String>) -> Self {
        Self::Invalid { name: name.to_owned(), problem: problem.into() }
    }

    pub(crate) fn from_vulkan(
        result: vk::Result,
        action: &str,
        last_pass: Option<&'static str>,
    ) -> Self {
        let action = action.to_owned();
        match result {
            vk::Result::ERROR_DEVICE_LOST => Self::DeviceLost { action, last_pass },
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
                Self::OutOfMemory { action, last_pass }
            }
            vk::Result::ERROR_SURFACE_LOST_KHR => Self::CannotPresent("it is gone".to_owned()),
            _ => Self::Vulkan { action, result },
        }
    }
}
