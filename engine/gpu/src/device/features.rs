//! The one table of required and optional device features.

use ash::vk;

#[derive(Default, Clone, Copy)]
pub(crate) struct Features {
    pub(crate) core: vk::PhysicalDeviceFeatures,
    pub(crate) v11: vk::PhysicalDeviceVulkan11Features<'static>,
    pub(crate) v12: vk::PhysicalDeviceVulkan12Features<'static>,
    pub(crate) v13: vk::PhysicalDeviceVulkan13Features<'static>,
}

type Feature = (&'static str, fn(&mut Features) -> &mut vk::Bool32);

const REQUIRED: &[Feature] = &[
    ("multiDrawIndirect", |all| &mut all.core.multi_draw_indirect),
    ("drawIndirectFirstInstance", |all| &mut all.core.draw_indirect_first_instance),
    ("independentBlend", |all| &mut all.core.independent_blend),
    ("shaderDrawParameters", |all| &mut all.v11.shader_draw_parameters),
    ("timelineSemaphore", |all| &mut all.v12.timeline_semaphore),
    ("dynamicRendering", |all| &mut all.v13.dynamic_rendering),
    ("synchronization2", |all| &mut all.v13.synchronization2),
    ("maintenance4", |all| &mut all.v13.maintenance4),
    ("shaderDemoteToHelperInvocation", |all| &mut all.v13.shader_demote_to_helper_invocation),
    ("shaderTerminateInvocation", |all| &mut all.v13.shader_terminate_invocation),
];

const OPTIONAL: &[Feature] = &[
    ("drawIndirectCount", |all| &mut all.v12.draw_indirect_count),
    ("scalarBlockLayout", |all| &mut all.v12.scalar_block_layout),
    ("samplerAnisotropy", |all| &mut all.core.sampler_anisotropy),
    ("depthClamp", |all| &mut all.core.depth_clamp),
    ("depthBiasClamp", |all| &mut all.core.depth_bias_clamp),
    ("shaderStorageImageExtendedFormats", |all| {
        &mut all.core.shader_storage_image_extended_formats
    }),
    ("fullDrawIndexUint32", |all| &mut all.core.full_draw_index_uint32),
    ("fragmentStoresAndAtomics", |all| &mut all.core.fragment_stores_and_atomics),
    ("imageCubeArray", |all| &mut all.core.image_cube_array),
    ("shaderClipDistance", |all| &mut all.core.shader_clip_distance),
];

impl Features {
    /// `physical` must support Vulkan 1.3.
    pub(super) fn query(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Self {
        let mut found = Self::default();
        let mut chain = found.chain();
        // SAFETY: the device knows every structure of the chain.
        unsafe { instance.get_physical_device_features2(physical, &mut chain) };
        found.core = chain.features;
        found
    }

    pub(super) fn chain(&mut self) -> vk::PhysicalDeviceFeatures2<'_> {
        // Links of an earlier chain would dangle after a move.
        let unlinked = std::ptr::null_mut();
        (self.v11.p_next, self.v12.p_next, self.v13.p_next) = (unlinked, unlinked, unlinked);
        vk::PhysicalDeviceFeatures2::default()
            .features(self.core)
            .push_next(&mut self.v11)
            .push_next(&mut self.v12)
            .push_next(&mut self.v13)
    }

    pub(super) fn missing_required(self) -> Vec<&'static str> {
        self.missing(REQUIRED)
    }

    pub(super) fn missing_optional(self) -> Vec<&'static str> {
        self.missing(OPTIONAL)
    }

    fn missing(mut self, table: &[Feature]) -> Vec<&'static str> {
        table.iter().filter(|(_, flag)| *flag(&mut self) == vk::FALSE).map(|row| row.0).collect()
    }

    /// The present features that the engine uses. Others stay off, since some cost speed.
    pub(super) fn wanted(mut self, with_optional: bool) -> Self {
        let mut wanted = Self::default();
        for (_, flag) in REQUIRED.iter().chain(if with_optional { OPTIONAL } else { &[] }) {
            *flag(&mut wanted) = *flag(&mut self);
        }
        wanted
    }
}
