//! Immutable bags of named resources, for materials and meshes.

use std::sync::Arc;

use ash::vk;
use parking_lot::Mutex;

use super::SetLayout;
use crate::commands::write_set;
use crate::device::Owned;
use crate::error::{GpuError, Result};
use crate::{Binding, BindingKind, Buffer, Descriptor, Device, Image, SamplerDesc};

/// Read-only resources by name, which any pipeline can take as its set 2 or 3.
///
/// Names that a pipeline does not use are ignored. Handles are equal if they share the group.
#[derive(Clone)]
pub struct BindGroup(Arc<Inner>);

struct Inner {
    /// One for each set layout that the group has met, by the layout's number.
    sets: Mutex<Vec<(usize, vk::DescriptorSet, Owned<vk::DescriptorPool>)>>,
    contents: BindGroupBuilder,
}

/// Gathers the resources of a [`BindGroup`].
#[must_use]
pub struct BindGroupBuilder {
    name: String,
    buffers: Vec<(String, Buffer)>,
    textures: Vec<(String, Image, SamplerDesc)>,
    device: Device,
}

impl Device {
    /// Starts a bind group.
    pub fn bind_group(&self, name: &str) -> BindGroupBuilder {
        let (buffers, textures) = Default::default();
        BindGroupBuilder { name: name.to_owned(), buffers, textures, device: self.clone() }
    }
}

impl BindGroupBuilder {
    /// Adds a whole buffer for the uniform or storage block `name`, in place of an earlier one.
    pub fn buffer(mut self, name: &str, buffer: &Buffer) -> Self {
        self.buffers.retain(|entry| entry.0 != name);
        self.buffers.push((name.to_owned(), buffer.clone()));
        self
    }

    /// Adds a whole image for the sampler `name`, in place of an earlier one.
    pub fn texture(mut self, name: &str, image: &Image, sampler: SamplerDesc) -> Self {
        self.textures.retain(|entry| entry.0 != name);
        self.textures.push((name.to_owned(), image.clone(), sampler));
        self
    }

    /// Finishes the group. Its descriptor sets are made when pipelines first use it.
    pub fn build(self) -> BindGroup {
        BindGroup(Arc::new(Inner { sets: Mutex::default(), contents: self }))
    }
}

impl BindGroup {
    /// The name that it was made with.
    pub fn name(&self) -> &str {
        &self.0.contents.name
    }

    /// Its buffers.
    #[doc(hidden)]
    pub fn buffers(&self) -> impl Iterator<Item = &Buffer> {
        self.0.contents.buffers.iter().map(|entry| &entry.1)
    }

    /// Its images.
    #[doc(hidden)]
    pub fn images(&self) -> impl Iterator<Item = &Image> {
        self.0.contents.textures.iter().map(|entry| &entry.1)
    }

    /// Whether it holds something that a shader can read through `binding`.
    #[doc(hidden)]
    pub fn serves(&self, binding: &Binding) -> bool {
        match (self.descriptor(binding), binding.kind) {
            (Ok(Descriptor::Image(image, part, _)), BindingKind::SampledImage(view)) => {
                image.desc().can_view(part, view)
            }
            (Ok(Descriptor::Buffer(_)), kind) => {
                matches!(kind, BindingKind::UniformBuffer | BindingKind::StorageBuffer)
            }
            _ => false,
        }
    }

    pub(crate) fn set(&self, layout: &SetLayout) -> Result<vk::DescriptorSet> {
        let mut sets = self.0.sets.lock();
        if let Some(&(_, set, _)) = sets.iter().find(|entry| entry.0 == layout.number) {
            return Ok(set);
        }
        let descriptors = self.descriptors(layout)?;
        let (pool, new) = layout.allocate(self.name(), 1)?;
        // SAFETY: the set is new, so no command uses it, and the group keeps its resources alive.
        unsafe { write_set(&self.0.contents.device, new[0], layout, &descriptors) }?;
        sets.push((layout.number, new[0], pool));
        Ok(new[0])
    }

    pub(crate) fn descriptors(&self, layout: &SetLayout) -> Result<Vec<Descriptor<'_>>> {
        layout.bindings.iter().map(|binding| self.descriptor(binding)).collect()
    }

    fn descriptor(&self, binding: &Binding) -> Result<Descriptor<'_>> {
        let (BindGroupBuilder { buffers, textures, .. }, name) = (&self.0.contents, &*binding.name);
        let problem = if binding.scope.writes() {
            format!("the shader writes `{name}`, but bind groups are read-only: move it to set 1")
        } else if let Some((_, buffer)) = buffers.iter().find(|entry| entry.0 == name) {
            return Ok(Descriptor::Buffer(buffer.into()));
        } else if let Some((_, image, sampler)) = textures.iter().find(|entry| entry.0 == name) {
            return Ok(Descriptor::Image(image, image.desc().whole(), *sampler));
        } else {
            format!("the shader uses `{name}` in set {}: add it to this bind group", binding.set)
        };
        Err(GpuError::invalid(self.name(), problem))
    }
}

impl PartialEq for BindGroup {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for BindGroup {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "BindGroup({})", self.name())
    }
}
