//! Filling descriptor sets, and the pools of sets that a frame rewrites.

use ash::vk;
use smallvec::SmallVec;

use crate::device::Owned;
use crate::error::{GpuError, Result};
use crate::pipeline::SetLayout;
use crate::{Binding, BindingKind, Buffer, Device, Image, Part, SamplerDesc};

/// Some bytes of a buffer.
#[derive(Debug, Clone, Copy)]
pub struct BufferRange<'a> {
    /// The buffer.
    pub buffer: &'a Buffer,
    /// The first byte.
    pub offset: u64,
    /// How many bytes.
    pub size: u64,
}

impl BufferRange<'_> {
    /// The range without its first `bytes`.
    #[must_use]
    pub fn skip(self, bytes: u64) -> Self {
        let bytes = bytes.min(self.size);
        Self { offset: self.offset + bytes, size: self.size - bytes, ..self }
    }

    /// The first `bytes` of the range, or all of a shorter one.
    #[must_use]
    pub fn take(self, bytes: u64) -> Self {
        Self { size: self.size.min(bytes), ..self }
    }
}

impl<'a> From<&'a Buffer> for BufferRange<'a> {
    fn from(buffer: &'a Buffer) -> Self {
        Self { buffer, offset: 0, size: buffer.size() }
    }
}

/// What one binding gets.
#[derive(Debug, Clone, Copy)]
pub enum Descriptor<'a> {
    /// For a uniform or storage block.
    Buffer(BufferRange<'a>),
    /// For a sampled image, or for a storage image, which ignores the sampler.
    Image(&'a Image, Part, SamplerDesc),
}

pub(super) fn image_layout(kind: BindingKind, image: &Image) -> vk::ImageLayout {
    match kind {
        BindingKind::StorageImage(_) => vk::ImageLayout::GENERAL,
        _ => image.desc().read_layout(),
    }
}

enum Info {
    Buffer(vk::DescriptorBufferInfo),
    Image(vk::DescriptorImageInfo),
}

/// Gives each binding of `layout` the descriptor at the same position.
///
/// # Safety
/// `set` must have this layout, and no recorded or running command may use it.
pub(crate) unsafe fn write_set(
    device: &Device,
    set: vk::DescriptorSet,
    layout: &SetLayout,
    descriptors: &[Descriptor<'_>],
) -> Result<()> {
    assert_eq!(layout.bindings.len(), descriptors.len(), "one descriptor for each binding");
    let mut infos = SmallVec::<[Info; 32]>::new();
    for (binding, descriptor) in layout.bindings.iter().zip(descriptors) {
        infos.push(describe(device, binding, descriptor)?);
    }
    let writes = layout.bindings.iter().zip(&infos).map(|(binding, info)| {
        let write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(binding.index)
            .descriptor_type(binding.kind.descriptor_type());
        match info {
            Info::Buffer(info) => write.buffer_info(std::slice::from_ref(info)),
            Info::Image(info) => write.image_info(std::slice::from_ref(info)),
        }
    });
    // SAFETY: each descriptor suits its binding, and the caller vouches for the set.
    unsafe {
        device.context.raw.update_descriptor_sets(&writes.collect::<SmallVec<[_; 32]>>(), &[]);
    };
    Ok(())
}

fn describe(device: &Device, binding: &Binding, descriptor: &Descriptor<'_>) -> Result<Info> {
    match (binding.kind, *descriptor) {
        (BindingKind::UniformBuffer, Descriptor::Buffer(range)) => {
            describe_buffer(binding, range, device.info().max_uniform_buffer_range)
        }
        (BindingKind::StorageBuffer, Descriptor::Buffer(range)) => {
            describe_buffer(binding, range, device.info().max_storage_buffer_range)
        }
        (
            BindingKind::SampledImage(view) | BindingKind::StorageImage(view),
            Descriptor::Image(image, part, sampler),
        ) => {
            let sampler = if image.is_filterable() { sampler } else { sampler.nearest() };
            Ok(Info::Image(vk::DescriptorImageInfo {
                sampler: device.caches.samplers.get(&device.context, sampler)?,
                image_view: image.view(part, view)?,
                image_layout: image_layout(binding.kind, image),
            }))
        }
        (kind, _) => Err(GpuError::invalid(
            &binding.name,
            format!("the shader needs a {kind:?} here: give it one"),
        )),
    }
}

fn describe_buffer(binding: &Binding, range: BufferRange<'_>, limit: u64) -> Result<Info> {
    let BufferRange { buffer, offset, size } = range;
    if size > limit {
        let problem = format!(
            "binding {size} bytes of `{}` passes the device's limit of {limit}: split the buffer",
            buffer.name()
        );
        return Err(GpuError::invalid(&binding.name, problem));
    }
    // Vulkan has no empty range. One byte is too few for any element, so `length()` is still 0.
    Ok(Info::Buffer(vk::DescriptorBufferInfo { buffer: buffer.raw(), offset, range: size.max(1) }))
}

/// Sets that stay allocated and are written anew in each frame, by set layout number.
#[derive(Default)]
pub(super) struct SetPools(Vec<SetPool>);

#[derive(Default)]
struct SetPool {
    pools: Vec<Owned<vk::DescriptorPool>>,
    sets: Vec<vk::DescriptorSet>,
    used: usize,
}

impl SetPools {
    pub(super) fn rewind(&mut self) {
        self.0.iter_mut().for_each(|pool| pool.used = 0);
    }

    /// A set that nothing has used since the last rewind.
    pub(super) fn next(&mut self, layout: &SetLayout) -> Result<vk::DescriptorSet> {
        if self.0.len() <= layout.number {
            self.0.resize_with(layout.number + 1, SetPool::default);
        }
        let pool = &mut self.0[layout.number];
        if pool.used == pool.sets.len() {
            let (more, sets) = layout.allocate("frame sets", pool.sets.len().max(4) as u32)?;
            pool.pools.push(more);
            pool.sets.extend(sets);
        }
        pool.used += 1;
        Ok(pool.sets[pool.used - 1])
    }
}
