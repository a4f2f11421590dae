//! Facts about texel formats.

use ash::vk::{self, Format};

/// Whether the format holds depth.
pub fn is_depth_format(format: Format) -> bool {
    aspects(format).contains(vk::ImageAspectFlags::DEPTH)
}

pub(super) fn aspects(format: Format) -> vk::ImageAspectFlags {
    match format {
        Format::D16_UNORM | Format::X8_D24_UNORM_PACK32 | Format::D32_SFLOAT => {
            vk::ImageAspectFlags::DEPTH
        }
        Format::D16_UNORM_S8_UINT | Format::D24_UNORM_S8_UINT | Format::D32_SFLOAT_S8_UINT => {
            vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL
        }
        _ => vk::ImageAspectFlags::COLOR,
    }
}

/// The bytes of one texel in a copy (of depth alone, where there is stencil). Compressed and
/// three-channel formats, which few devices can render to, are not supported.
pub(super) fn texel_bytes(format: Format) -> Option<u64> {
    // The specification numbers formats of one size consecutively.
    const RUNS: &[(Format, Format, u64)] = &[
        (Format::R4G4B4A4_UNORM_PACK16, Format::A1R5G5B5_UNORM_PACK16, 2),
        (Format::R8_UNORM, Format::R8_SRGB, 1),
        (Format::R8G8_UNORM, Format::R8G8_SRGB, 2),
        (Format::R8G8B8A8_UNORM, Format::A2B10G10R10_SINT_PACK32, 4),
        (Format::R16_UNORM, Format::R16_SFLOAT, 2),
        (Format::R16G16_UNORM, Format::R16G16_SFLOAT, 4),
        (Format::R16G16B16A16_UNORM, Format::R16G16B16A16_SFLOAT, 8),
        (Format::R32_UINT, Format::R32_SFLOAT, 4),
        (Format::R32G32_UINT, Format::R32G32_SFLOAT, 8),
        (Format::R32G32B32A32_UINT, Format::R32G32B32A32_SFLOAT, 16),
        (Format::B10G11R11_UFLOAT_PACK32, Format::E5B9G9R9_UFLOAT_PACK32, 4),
        (Format::D16_UNORM, Format::D16_UNORM, 2),
        (Format::X8_D24_UNORM_PACK32, Format::D32_SFLOAT, 4),
        (Format::D16_UNORM_S8_UINT, Format::D16_UNORM_S8_UINT, 2),
        (Format::D24_UNORM_S8_UINT, Format::D32_SFLOAT_S8_UINT, 4),
    ];
    RUNS.iter().find(|(first, last, _)| (*first..=*last).contains(&format)).map(|run| run.2)
}
