//! The one thing that compiling needs to know of a device: the memory that resources take.

use bunraku_gpu::vk;

use super::Lifetime;
use crate::error::Result;
use crate::shape::Kind;

pub(crate) trait MemoryModel {
    /// `bufferImageGranularity`.
    fn page_size(&self) -> u64;

    fn requirements(
        &self,
        resource: usize,
        kind: Kind,
        lifetime: &Lifetime,
    ) -> Result<vk::MemoryRequirements>;
}

/// The figures of a typical discrete GPU, for headless graphs.
pub(crate) struct Estimates {
    pub(crate) page_size: u64,
    pub(crate) buffer_memory_types: u32,
    pub(crate) image_memory_types: u32,
}

impl Default for Estimates {
    fn default() -> Self {
        Self { page_size: 1024, buffer_memory_types: 1, image_memory_types: 1 }
    }
}

impl MemoryModel for Estimates {
    fn page_size(&self) -> u64 {
        self.page_size
    }

    fn requirements(&self, _: usize, kind: Kind, _: &Lifetime) -> Result<vk::MemoryRequirements> {
        let (size, alignment, memory_type_bits) = match kind {
            Kind::Buffer(size) => (size.max(1), 256, self.buffer_memory_types),
            Kind::Image(desc) => {
                let layer = (0..desc.mip_count())
                    .map(|mip| desc.layer_bytes(mip))
                    .fold(0, u64::saturating_add);
                (layer.saturating_mul(desc.layer_count().into()), 4096, self.image_memory_types)
            }
        };
        // No device has a terabyte, and the cap keeps sums of sizes from overflowing.
        Ok(vk::MemoryRequirements { size: size.min(1 << 40), alignment, memory_type_bits })
    }
}
