//! The facts about an open device that callers may depend on.

use ash::vk;

use super::adapter::Adapter;
use super::features::Features;

/// A device's name, limits and optional features.
#[derive(Debug, Clone, serde::Serialize)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The device's name.
    pub name: String,
    /// The driver's name and version.
    pub driver: String,
    /// The Vulkan version, such as `1.3.230`.
    pub api_version: String,
    /// Whether the driver draws on the CPU.
    pub is_software: bool,
    /// The most bytes that one storage binding may cover.
    pub max_storage_buffer_range: u64,
    /// The most bytes that one uniform binding may cover.
    pub max_uniform_buffer_range: u64,
    /// The largest side of a 2D image that can be drawn to, in texels.
    pub max_image_size: u32,
    /// The largest side of a 3D image, in texels.
    pub max_volume_size: u32,
    /// The most workgroups of one dispatch along each axis.
    pub max_workgroups: [u32; 3],
    /// Buffers and images that are alive together must not share a page of this many bytes.
    pub buffer_image_granularity: u64,
    /// Whether the GPU can supply the count of an indirect draw.
    pub draw_indirect_count: bool,
    /// Whether depth can be clamped in place of clipped.
    pub depth_clamp: bool,
    /// Whether 32-bit depth images can be filtered linearly.
    pub filters_depth: bool,
    /// The highest anisotropy; 1 where there is none.
    pub max_anisotropy: f32,
}

impl DeviceInfo {
    pub(super) fn new(adapter: &Adapter, enabled: &Features) -> Self {
        let limits = &adapter.properties.limits;
        let has_anisotropy = enabled.core.sampler_anisotropy == vk::TRUE;
        Self {
            name: adapter.name.clone(),
            driver: adapter.driver.clone(),
            api_version: adapter.api_version(),
            is_software: adapter.properties.device_type == vk::PhysicalDeviceType::CPU,
            max_storage_buffer_range: limits.max_storage_buffer_range.into(),
            max_uniform_buffer_range: limits.max_uniform_buffer_range.into(),
            max_image_size: (limits.max_image_dimension2_d)
                .min(limits.max_framebuffer_width)
                .min(limits.max_framebuffer_height),
            max_volume_size: limits.max_image_dimension3_d,
            max_workgroups: limits.max_compute_work_group_count,
            buffer_image_granularity: limits.buffer_image_granularity,
            draw_indirect_count: enabled.v12.draw_indirect_count == vk::TRUE,
            depth_clamp: enabled.core.depth_clamp == vk::TRUE,
            filters_depth: adapter
                .depth_features
                .contains(vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR),
            max_anisotropy: if has_anisotropy { limits.max_sampler_anisotropy } else { 1.0 },
        }
    }
}
