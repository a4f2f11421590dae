//! Samplers, made once for each description.

use std::collections::HashMap;
use std::sync::Arc;

use ash::vk;
use parking_lot::Mutex;

use crate::device::{Context, Owned};
use crate::error::Result;

/// How a shader samples an image. Formats that the device cannot filter are sampled as nearest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct SamplerDesc {
    mag: vk::Filter,
    min: vk::Filter,
    wrap: [vk::SamplerAddressMode; 2],
    anisotropy: u32,
    compares: bool,
}

impl SamplerDesc {
    /// Trilinear, clamped to the edge.
    pub const LINEAR_CLAMP: Self = Self {
        mag: vk::Filter::LINEAR,
        min: vk::Filter::LINEAR,
        wrap: [vk::SamplerAddressMode::CLAMP_TO_EDGE; 2],
        anisotropy: 1,
        compares: false,
    };
    /// The nearest texel of the nearest mip, clamped to the edge.
    pub const NEAREST_CLAMP: Self = Self::LINEAR_CLAMP.nearest();
    /// Trilinear, repeating.
    pub const LINEAR_REPEAT: Self = Self::LINEAR_CLAMP.wrap([vk::SamplerAddressMode::REPEAT; 2]);
    /// Gives 1 where the reference is at least the stored depth: lit, with reversed depth.
    pub const SHADOW: Self = Self { compares: true, ..Self::LINEAR_CLAMP };

    /// Sets the filters. `min` also applies between mips.
    #[must_use]
    pub const fn filters(self, mag: vk::Filter, min: vk::Filter) -> Self {
        Self { mag, min, ..self }
    }

    /// Sets what lies past the edges, across and down. A volume's third axis follows the first.
    #[must_use]
    pub const fn wrap(self, wrap: [vk::SamplerAddressMode; 2]) -> Self {
        Self { wrap, ..self }
    }

    /// Sets the anisotropy, which the device's limit caps. 1 turns it off.
    #[must_use]
    pub const fn anisotropy(self, anisotropy: u32) -> Self {
        Self { anisotropy, ..self }
    }

    pub(crate) const fn nearest(self) -> Self {
        self.filters(vk::Filter::NEAREST, vk::Filter::NEAREST).anisotropy(1)
    }

    fn create_info(self, max_anisotropy: f32) -> vk::SamplerCreateInfo<'static> {
        let anisotropy = (self.anisotropy as f32).clamp(1.0, max_anisotropy);
        let between_mips = match self.min {
            vk::Filter::NEAREST => vk::SamplerMipmapMode::NEAREST,
            _ => vk::SamplerMipmapMode::LINEAR,
        };
        vk::SamplerCreateInfo::default()
            .mag_filter(self.mag)
            .min_filter(self.min)
            .mipmap_mode(between_mips)
            .address_mode_u(self.wrap[0])
            .address_mode_v(self.wrap[1])
            .address_mode_w(self.wrap[0])
            .anisotropy_enable(anisotropy > 1.0)
            .max_anisotropy(anisotropy)
            .compare_enable(self.compares)
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL)
            .max_lod(vk::LOD_CLAMP_NONE)
    }
}

#[derive(Default)]
pub(crate) struct Samplers(Mutex<HashMap<SamplerDesc, Owned<vk::Sampler>>>);

impl Samplers {
    pub(crate) fn get(&self, context: &Arc<Context>, desc: SamplerDesc) -> Result<vk::Sampler> {
        let mut samplers = self.0.lock();
        if let Some(sampler) = samplers.get(&desc) {
            return Ok(sampler.raw);
        }
        let info = desc.create_info(context.info.max_anisotropy);
        // SAFETY: the anisotropy is within the device's limit, and off where it has none.
        let sampler = context.own("sampler", unsafe { context.raw.create_sampler(&info, None) })?;
        Ok(samplers.entry(desc).or_insert(sampler).raw)
    }
}
