//! The machine's physical devices, and the choice among them.

use ash::{ext, khr, vk};

use super::features::Features;
use super::instance::{Instance, lists, text, version_text};
use super::limits;
use crate::error::{GpuError, Result};

#[derive(Default)]
pub(super) struct Adapter {
    pub(super) raw: vk::PhysicalDevice,
    pub(super) name: String,
    pub(super) driver: String,
    pub(super) properties: vk::PhysicalDeviceProperties,
    pub(super) max_allocation_size: u64,
    pub(super) features: Features,
    /// What it can do with 32-bit depth.
    pub(super) depth_features: vk::FormatFeatureFlags,
    pub(super) queue_family: u32,
    /// The other families, of which a window may need one.
    pub(super) spare_families: Vec<u32>,
    pub(super) timestamp_bits: u32,
    pub(super) is_portability_subset: bool,
    /// Whether the host can read the clock of its timestamps.
    pub(super) is_calibrateable: bool,
    /// What the engine needs and the device lacks.
    pub(super) missing: Vec<&'static str>,
}

pub(super) fn list(instance: &Instance, presents: bool) -> Result<Vec<Adapter>> {
    // SAFETY: the instance is alive.
    let devices = unsafe { instance.raw.enumerate_physical_devices() }
        .map_err(|result| GpuError::NoDriver(format!("{result:?}")))?;
    if devices.is_empty() {
        return Err(GpuError::NoDriver("no driver lists a device".to_owned()));
    }
    Ok(devices.into_iter().map(|raw| Adapter::examine(instance, raw, presents)).collect())
}

/// The index of the best usable device among those that `wanted` names, or among all.
pub(super) fn choose(adapters: &[Adapter], wanted: Option<&str>) -> Result<usize> {
    let named: Vec<usize> = (0..adapters.len())
        .filter(|&index| wanted.is_none_or(|wanted| adapters[index].answers_to(index, wanted)))
        .collect();
    if let (Some(wanted), []) = (wanted, named.as_slice()) {
        let all = adapters.iter().enumerate().map(|(index, it)| format!("{index}: {}", it.name));
        let available = all.collect::<Vec<_>>().join(", ");
        return Err(GpuError::UnknownDevice { wanted: wanted.to_owned(), available });
    }
    let usable = named.iter().copied().filter(|&index| adapters[index].missing.is_empty());
    usable.min_by_key(|&index| adapters[index].kind().0).ok_or_else(|| {
        let faults = named.iter().map(|&index| &adapters[index]);
        let faults = faults.map(|it| format!("{} lacks {}", it.name, it.missing.join(", ")));
        GpuError::NoUsableDevice(faults.collect::<Vec<_>>().join("; "))
    })
}

/// `raw` must list `VK_EXT_calibrated_timestamps`.
fn has_device_clock(instance: &Instance, raw: vk::PhysicalDevice) -> bool {
    let extension = ext::calibrated_timestamps::Instance::new(&instance.entry, &instance.raw);
    // SAFETY: `raw` came from this instance, and has the extension.
    let clocks = unsafe { extension.get_physical_device_calibrateable_time_domains(raw) };
    clocks.is_ok_and(|clocks| clocks.contains(&vk::TimeDomainEXT::DEVICE))
}

/// Those besides `own`, but for the ones that serve video and the like.
fn spare_families(families: &[vk::QueueFamilyProperties], own: u32) -> Vec<u32> {
    use vk::QueueFlags as Flags;
    let plain = Flags::GRAPHICS
        | Flags::COMPUTE
        | Flags::TRANSFER
        | Flags::SPARSE_BINDING
        | Flags::PROTECTED;
    let spare = (0..).zip(families).filter(|(at, it)| *at != own && plain.contains(it.queue_flags));
    spare.map(|(index, _)| index).collect()
}

impl Adapter {
    /// Hides what it has beyond the least that the engine accepts.
    pub(super) fn weaken(&mut self) {
        self.properties.limits = limits::least(self.properties.limits);
        self.depth_features &= !limits::optional_features(vk::Format::D32_SFLOAT);
        self.is_calibrateable = false;
    }

    fn examine(owner: &Instance, raw: vk::PhysicalDevice, presents: bool) -> Self {
        let instance = &owner.raw;
        // SAFETY: `raw` came from this instance.
        let (properties, families, extensions) = unsafe {
            (
                instance.get_physical_device_properties(raw),
                instance.get_physical_device_queue_family_properties(raw),
                instance.enumerate_device_extension_properties(raw).unwrap_or_default(),
            )
        };
        let name = text(properties.device_name_as_c_str());
        let mut adapter = Self { raw, name, properties, ..Self::default() };
        if properties.api_version < vk::API_VERSION_1_3 {
            adapter.missing.push("Vulkan 1.3");
            return adapter;
        }
        adapter.read_driver_properties(instance);
        adapter.features = Features::query(instance, raw);
        adapter.missing = adapter.features.missing_required();
        adapter.missing.extend(limits::missing(properties.limits));
        // SAFETY: `raw` came from this instance.
        let depth =
            unsafe { instance.get_physical_device_format_properties(raw, vk::Format::D32_SFLOAT) };
        adapter.depth_features = depth.optimal_tiling_features;
        if !adapter.depth_features.contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT) {
            adapter.missing.push("32-bit depth");
        }
        adapter.is_portability_subset = lists(&extensions, khr::portability_subset::NAME);
        adapter.is_calibrateable =
            lists(&extensions, ext::calibrated_timestamps::NAME) && has_device_clock(owner, raw);
        let needed = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        match families.iter().position(|family| family.queue_flags.contains(needed)) {
            Some(index) => {
                adapter.queue_family = index as u32;
                adapter.timestamp_bits = families[index].timestamp_valid_bits;
            }
            None => adapter.missing.push("a graphics and compute queue"),
        }
        if presents {
            adapter.spare_families = spare_families(&families, adapter.queue_family);
        }
        if presents && !lists(&extensions, khr::swapchain::NAME) {
            adapter.missing.push("VK_KHR_swapchain");
        }
        adapter
    }

    fn read_driver_properties(&mut self, instance: &ash::Instance) {
        let mut v11 = vk::PhysicalDeviceVulkan11Properties::default();
        let mut v12 = vk::PhysicalDeviceVulkan12Properties::default();
        let mut chain =
            vk::PhysicalDeviceProperties2::default().push_next(&mut v11).push_next(&mut v12);
        // SAFETY: a Vulkan 1.3 device knows every structure of the chain.
        unsafe { instance.get_physical_device_properties2(self.raw, &mut chain) };
        self.driver =
            format!("{} {}", text(v12.driver_name_as_c_str()), text(v12.driver_info_as_c_str()));
        self.max_allocation_size = v11.max_memory_allocation_size;
    }

    fn answers_to(&self, index: usize, wanted: &str) -> bool {
        match wanted.parse::<usize>() {
            // Larger numbers are model numbers, such as 4090.
            Ok(number) if number < 16 => number == index,
            _ => self.name.to_lowercase().contains(&wanted.to_lowercase()),
        }
    }

    /// The rank (lowest is best) and the word for this kind of device.
    pub(super) fn kind(&self) -> (u32, &'static str) {
        match self.properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => (0, "discrete"),
            vk::PhysicalDeviceType::INTEGRATED_GPU => (1, "integrated"),
            vk::PhysicalDeviceType::VIRTUAL_GPU => (2, "virtual"),
            vk::PhysicalDeviceType::CPU => (4, "software"),
            _ => (3, "other"),
        }
    }

    pub(super) fn api_version(&self) -> String {
        version_text(self.properties.api_version)
    }
}

#[cfg(test)]
mod tests {
    use vk::PhysicalDeviceType as Type;

    use super::*;

    fn machine() -> Vec<Adapter> {
        let adapter = |name: &str, device_type| Adapter {
            name: name.to_owned(),
            properties: vk::PhysicalDeviceProperties { device_type, ..Default::default() },
            ..Adapter::default()
        };
        vec![
            adapter("llvmpipe", Type::CPU),
            adapter("Intel Arc", Type::INTEGRATED_GPU),
            adapter("GeForce 4090", Type::DISCRETE_GPU),
        ]
    }

    #[test]
    fn discrete_comes_first_and_software_last() {
        let mut adapters = machine();
        for expected in [2, 1, 0] {
            assert_eq!(choose(&adapters, None).unwrap(), expected);
            adapters[expected].missing.push("maintenance4");
        }
        let error = choose(&adapters, None).unwrap_err();
        assert!(error.is_device_fault());
        assert!(error.to_string().contains("Intel Arc lacks maintenance4"));
    }

    #[test]
    fn any_family_but_one_for_video_may_be_the_one_that_presents() {
        use vk::QueueFlags as Flags;
        let video = Flags::VIDEO_DECODE_KHR | Flags::TRANSFER;
        let families = [Flags::COMPUTE, Flags::GRAPHICS | Flags::COMPUTE, video, Flags::empty()]
            .map(|flags| vk::QueueFamilyProperties::default().queue_flags(flags));
        assert_eq!(spare_families(&families, 1), [0, 3]);
    }

    #[test]
    fn a_name_or_an_index_overrides_the_rank() {
        for (wanted, expected) in [("0", 0), ("intel", 1), ("4090", 2)] {
            assert_eq!(choose(&machine(), Some(wanted)).unwrap(), expected);
        }
        let error = choose(&machine(), Some("9")).unwrap_err();
        assert!(!error.is_device_fault());
        assert!(error.to_string().contains("1: Intel Arc"));
    }
}
