//! The Vulkan loader and instance.

use std::ffi::CStr;
use std::sync::Arc;

use ash::{ext, khr, vk};

use super::audit::Counters;
use super::{DeviceOptions, validation};
use crate::error::{GpuError, Result};

pub(crate) struct Instance {
    pub(crate) raw: ash::Instance,
    pub(crate) entry: ash::Entry,
    pub(crate) counters: Arc<Counters>,
    pub(crate) has_debug_utils: bool,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
}

/// Finds the system's loader at run time, so that a machine without one gets a message.
pub(super) fn load() -> Result<ash::Entry> {
    // SAFETY: the library is the system's Vulkan loader, and `Instance` keeps it loaded.
    unsafe { ash::Entry::load() }.map_err(|error| GpuError::NoLoader(error.to_string()))
}

pub(super) fn layer_names(entry: &ash::Entry) -> Vec<String> {
    // SAFETY: a query with no arguments.
    let layers = unsafe { entry.enumerate_instance_layer_properties() }.unwrap_or_default();
    layers.iter().map(|layer| text(layer.layer_name_as_c_str())).collect()
}

pub(super) fn has_validation_layer(layers: &[String]) -> bool {
    layers.iter().any(|name| name.as_bytes() == validation::LAYER.to_bytes())
}

pub(super) fn text<E>(name: Result<&CStr, E>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn lists(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

pub(super) fn version_text(version: u32) -> String {
    let (major, minor) = (vk::api_version_major(version), vk::api_version_minor(version));
    format!("{major}.{minor}.{}", vk::api_version_patch(version))
}

impl Instance {
    pub(super) fn new(entry: ash::Entry, options: &DeviceOptions) -> Result<Self> {
        if options.validate && !has_validation_layer(&layer_names(&entry)) {
            return Err(GpuError::NoValidationLayer);
        }
        let counters = Arc::new(Counters::default());
        let extensions = choose_extensions(&entry, options)?;
        let raw = create(&entry, &extensions, options.validate.then_some(&counters))?;
        let has_debug_utils = extensions.contains(&ext::debug_utils::NAME);
        let mut instance = Self { raw, entry, counters, has_debug_utils, messenger: None };
        if options.validate {
            let info = validation::messenger(&instance.counters);
            // SAFETY: the extension is enabled, and `drop` destroys the messenger before the counters.
            let made = unsafe { instance.debug_utils().create_debug_utils_messenger(&info, None) };
            instance.messenger =
                Some(made.map_err(|result| {
                    GpuError::from_vulkan(result, "starting validation", None)
                })?);
        }
        Ok(instance)
    }

    pub(crate) fn is_validating(&self) -> bool {
        self.messenger.is_some()
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

fn choose_extensions(entry: &ash::Entry, options: &DeviceOptions) -> Result<Vec<&'static CStr>> {
    // SAFETY: a query with no arguments.
    let present =
        unsafe { entry.enumerate_instance_extension_properties(None) }.unwrap_or_default();
    let mut extensions = match options.display.clone() {
        Some(Ok(names)) => names,
        Some(Err(_)) => return Err(GpuError::CannotPresent("unknown window system".to_owned())),
        None => Vec::new(),
    };
    if let Some(name) = extensions.iter().find(|name| !lists(&present, name)) {
        return Err(GpuError::NoDriver(format!("none offers {}", name.to_string_lossy())));
    }
    if options.validate || lists(&present, ext::debug_utils::NAME) {
        extensions.push(ext::debug_utils::NAME);
    }
    // Without this the loader hides drivers built on Metal.
    if lists(&present, khr::portability_enumeration::NAME) {
        extensions.push(khr::portability_enumeration::NAME);
    }
    Ok(extensions)
}

fn create(
    entry: &ash::Entry,
    extensions: &[&CStr],
    validate_into: Option<&Arc<Counters>>,
) -> Result<ash::Instance> {
    let application =
        vk::ApplicationInfo::default().engine_name(c"Bunraku").api_version(vk::API_VERSION_1_3);
    let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
    let layers = [validation::LAYER.as_ptr()];
    let settings = validation::settings();
    let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
    let mut features =
        vk::ValidationFeaturesEXT::default().enabled_validation_features(&validation::FEATURES);
    let mut messenger = validate_into.map(validation::messenger);

    let mut info = vk::InstanceCreateInfo::default()
        .application_info(&application)
        .enabled_extension_names(&names);
    if extensions.contains(&khr::portability_enumeration::NAME) {
        info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
    }
    if let Some(messenger) = &mut messenger {
        info = info.enabled_layer_names(&layers);
        info = info.push_next(&mut settings).push_next(&mut features).push_next(messenger);
    }
    // SAFETY: everything that `info` points to lives until the call returns.
    unsafe { entry.create_instance(&info, None) }.map_err(|result| match result {
        vk::Result::ERROR_LAYER_NOT_PRESENT => GpuError::NoValidationLayer,
        _ => GpuError::NoDriver(format!("{result:?}")),
    })
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device and all surfaces own the instance, so they are gone by now.
        unsafe {
            if let Some(messenger) = self.messenger {
                self.debug_utils().destroy_debug_utils_messenger(messenger, None);
            }
            self.raw.destroy_instance(None);
        }
        self.counters.close();
    }
}
