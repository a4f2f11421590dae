//! A report on the machine's Vulkan, for people whose machine does not work.

use std::fmt;

use super::adapter::{self, Adapter};
use super::instance::{self, Instance};
use crate::DeviceOptions;
use crate::error::{INSTALL_LAYERS, Result};

/// What [`survey`] found.
#[derive(Debug, Clone, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Survey {
    /// The loader's version, if there is a loader.
    pub loader: Option<String>,
    /// The installed layers.
    pub layers: Vec<String>,
    /// Whether the validation layer is among them.
    pub can_validate: bool,
    /// Every device, usable or not.
    pub devices: Vec<DeviceReport>,
    /// The index of the device that the engine picks by itself.
    pub chosen: Option<usize>,
    /// What is wrong or missing, and what to do about it.
    pub repairs: Vec<String>,
}

/// One device of a [`Survey`].
#[derive(Debug, Clone, serde::Serialize)]
#[non_exhaustive]
pub struct DeviceReport {
    /// The index that [`DeviceOptions::device`] takes.
    pub index: usize,
    /// The device's name.
    pub name: String,
    /// `discrete`, `integrated`, `virtual`, `software` or `other`.
    pub kind: &'static str,
    /// The driver's name and version.
    pub driver: String,
    /// The Vulkan version.
    pub api_version: String,
    /// Features that the engine cannot do without.
    pub missing_required: Vec<&'static str>,
    /// Features that the engine uses where it can.
    pub missing_optional: Vec<&'static str>,
}

/// Examines the loader, the layers and the devices without opening one.
pub fn survey() -> Survey {
    let mut survey = Survey::default();
    if let Err(error) = survey.examine() {
        survey.repairs.push(error.to_string());
    }
    if survey.loader.is_some() && !survey.can_validate {
        survey.repairs.push(format!("only to run with validation, {INSTALL_LAYERS}"));
    }
    survey
}

impl Survey {
    /// Whether some device can run the engine.
    pub fn is_usable(&self) -> bool {
        self.chosen.is_some()
    }

    fn examine(&mut self) -> Result<()> {
        let entry = instance::load()?;
        // SAFETY: a query with no arguments.
        let version = unsafe { entry.try_enumerate_instance_version() }.ok().flatten();
        self.loader = Some(instance::version_text(version.unwrap_or(ash::vk::API_VERSION_1_0)));
        self.layers = instance::layer_names(&entry);
        self.can_validate = instance::has_validation_layer(&self.layers);
        let instance = Instance::new(entry, &DeviceOptions::default())?;
        let adapters = adapter::list(&instance, false)?;
        self.devices = adapters.iter().enumerate().map(report).collect();
        self.chosen = Some(adapter::choose(&adapters, None)?);
        Ok(())
    }
}

fn report((index, adapter): (usize, &Adapter)) -> DeviceReport {
    DeviceReport {
        index,
        name: adapter.name.clone(),
        kind: adapter.kind().1,
        driver: adapter.driver.clone(),
        api_version: adapter.api_version(),
        missing_required: adapter.missing.clone(),
        missing_optional: adapter.features.missing_optional(),
    }
}

impl fmt::Display for Survey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let or_none = |list: String| if list.is_empty() { "none".to_owned() } else { list };
        writeln!(out, "Vulkan loader: {}", self.loader.as_deref().unwrap_or("not found"))?;
        write!(out, "Layers: {}", or_none(self.layers.join(", ")))?;
        for device in &self.devices {
            let DeviceReport { index, name, kind, driver, api_version, .. } = device;
            let mark = if self.chosen == Some(*index) { ", chosen" } else { "" };
            write!(out, "\nDevice {index}: {name} ({kind}{mark})")?;
            write!(out, "\n  driver: {driver}, Vulkan {api_version}")?;
            write!(out, "\n  missing, required: {}", or_none(device.missing_required.join(", ")))?;
            write!(out, "\n  missing, optional: {}", or_none(device.missing_optional.join(", ")))?;
        }
        self.repairs.iter().try_for_each(|repair| write!(out, "\nRepair: {repair}"))
    }
}
