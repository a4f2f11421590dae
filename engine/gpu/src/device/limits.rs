//! The limits that the engine needs beyond Vulkan's least, and that least.

use ash::vk::{self, Format, FormatFeatureFlags as Feature, PhysicalDeviceLimits as Limits};

/// What a device lacks if it has less, the amount, and its place.
type Limit = (&'static str, u32, fn(&mut Limits) -> &mut u32);

const REQUIRED: &[Limit] = &[
    ("16 storage buffers for a stage", 16, |it| &mut it.max_per_stage_descriptor_storage_buffers),
    ("8 outputs and storage buffers for a fragment", 8, |it| {
        &mut it.max_fragment_combined_output_resources
    }),
    ("256 threads in a workgroup", 256, |it| &mut it.max_compute_work_group_invocations),
    ("workgroups 256 wide", 256, |it| &mut it.max_compute_work_group_size[0]),
];

pub(super) fn missing(mut limits: Limits) -> impl Iterator<Item = &'static str> {
    REQUIRED.iter().filter(move |(_, least, limit)| *limit(&mut limits) < *least).map(|row| row.0)
}

/// `limits`, with those that the engine reads at the worst that it accepts.
pub(super) fn least(limits: Limits) -> Limits {
    let mut least = Limits {
        max_image_dimension2_d: 4096,
        max_image_dimension3_d: 256,
        max_image_array_layers: 256,
        max_uniform_buffer_range: 16_384,
        max_storage_buffer_range: 1 << 27,
        buffer_image_granularity: 131_072,
        max_per_stage_descriptor_samplers: 16,
        max_per_stage_descriptor_uniform_buffers: 12,
        max_per_stage_descriptor_sampled_images: 16,
        max_per_stage_descriptor_storage_images: 4,
        max_compute_work_group_count: [65_535; 3],
        max_compute_work_group_size: [128, 128, 64],
        max_draw_indirect_count: 65_535,
        min_uniform_buffer_offset_alignment: 256,
        min_storage_buffer_offset_alignment: 256,
        ..limits
    };
    for (_, amount, limit) in REQUIRED {
        *limit(&mut least) = *amount;
    }
    least
}

/// What devices often can do with a format, but need not.
pub(super) fn optional_features(format: vk::Format) -> Feature {
    match format {
        Format::R32_SFLOAT | Format::R32G32_SFLOAT | Format::R32G32B32A32_SFLOAT => {
            Feature::SAMPLED_IMAGE_FILTER_LINEAR | Feature::COLOR_ATTACHMENT_BLEND
        }
        Format::D16_UNORM | Format::D32_SFLOAT => {
            Feature::SAMPLED_IMAGE_FILTER_LINEAR | Feature::BLIT_DST
        }
        Format::R8_UNORM | Format::R16_UINT | Format::R8G8B8A8_SRGB => Feature::STORAGE_IMAGE,
        _ => Feature::empty(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_one_short_of_a_limit_lacks_just_that() {
        let enough = least(Limits::default());
        assert_eq!(missing(enough).count(), 0);
        let short = Limits { max_per_stage_descriptor_storage_buffers: 15, ..enough };
        assert_eq!(Vec::from_iter(missing(short)), ["16 storage buffers for a stage"]);
    }
}
