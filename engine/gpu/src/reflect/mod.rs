//! What a pipeline's shaders bind, read from their SPIR-V.

mod module;
mod signature;
mod types;

use ash::vk;
use bunraku_shaders::Shader;

pub(crate) use signature::Signature;

use crate::Scope;
use crate::error::{GpuError, Result};

/// The descriptor sets that a pipeline may use: frame, pass, material and mesh.
pub const SET_COUNT: usize = 4;
/// The push constants that every device has room for.
pub const MAX_PUSH_BYTES: usize = 128;

/// The kind of resource that a shader declares.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BindingKind {
    /// A `uniform` block.
    UniformBuffer,
    /// A `buffer` block.
    StorageBuffer,
    /// A `sampler2D` or one of its kin.
    SampledImage(vk::ImageViewType),
    /// An `image2D` or one of its kin.
    StorageImage(vk::ImageViewType),
}

impl BindingKind {
    pub(crate) fn descriptor_type(self) -> vk::DescriptorType {
        match self {
            Self::UniformBuffer => vk::DescriptorType::UNIFORM_BUFFER,
            Self::StorageBuffer => vk::DescriptorType::STORAGE_BUFFER,
            Self::SampledImage(_) => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
            Self::StorageImage(_) => vk::DescriptorType::STORAGE_IMAGE,
        }
    }
}

/// A resource that a shader's code uses.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Binding {
    /// The GLSL instance name, or the block's name where it has none.
    pub name: Box<str>,
    /// The descriptor set.
    pub set: u32,
    /// The binding number within the set.
    pub index: u32,
    /// The kind of resource.
    pub kind: BindingKind,
    /// The stages that use it, and whether their code loads, stores or both.
    pub scope: Scope,
    key: u64,
}

impl Binding {
    fn new(name: &str, set: u32, index: u32, kind: BindingKind, scope: Scope) -> Self {
        Self { name: name.into(), set, index, kind, scope, key: Self::key_of(name) }
    }

    /// A digest of its name, by which the frame graph matches it without reading any text.
    #[doc(hidden)]
    #[inline]
    pub fn key(&self) -> u64 {
        self.key
    }

    /// The [key](Self::key) of a name: FNV-1a.
    #[doc(hidden)]
    #[inline]
    pub fn key_of(name: &str) -> u64 {
        let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        name.bytes().fold(0xcbf2_9ce4_8422_2325, step)
    }
}

/// Everything that a pipeline needs bound.
#[derive(Debug, Clone, Default)]
pub struct Interface {
    /// In order of set and index.
    bindings: Vec<Binding>,
    push_bytes: u32,
    local_size: [u32; 3],
    may_discard: bool,
}

impl Interface {
    /// An interface written by hand, for a [stand-in](crate::ComputePipeline::stand_in) pipeline.
    pub fn new(local_size: [u32; 3]) -> Self {
        Self { local_size, ..Self::default() }
    }

    /// Adds the next binding of `set`.
    #[must_use]
    pub fn with_binding(mut self, set: u32, name: &str, kind: BindingKind, scope: Scope) -> Self {
        let index = self.set(set).len() as u32;
        self.bindings.push(Binding::new(name, set, index, kind, scope));
        self.bindings.sort_by_key(|binding| (binding.set, binding.index));
        self
    }

    /// The bindings of all sets, in order.
    #[inline]
    pub fn bindings(&self) -> &[Binding] {
        &self.bindings
    }

    /// The bindings of one set, in order.
    pub fn set(&self, set: u32) -> &[Binding] {
        let start = self.bindings.partition_point(|binding| binding.set < set);
        &self.bindings[start..self.bindings.partition_point(|binding| binding.set <= set)]
    }

    /// How many bytes of push constants the shaders need.
    pub fn push_bytes(&self) -> u32 {
        self.push_bytes
    }

    /// The threads of one compute workgroup.
    pub fn local_size(&self) -> [u32; 3] {
        self.local_size
    }

    /// Whether the fragment shader can leave a pixel as it was.
    pub fn may_discard(&self) -> bool {
        self.may_discard
    }

    /// Adds what one stage uses.
    pub(crate) fn add_stage(
        &mut self,
        shader: Shader,
        words: &[u32],
        stage: vk::PipelineStageFlags2,
        specialization: &[u32],
    ) -> Result<()> {
        module::reflect(words, stage, specialization)
            .and_then(|other| self.merge(other))
            .map_err(|problem| GpuError::invalid(shader.name(), problem))
    }

    /// Adds what only `original` binds, since passes go on giving it.
    pub(crate) fn keep_all_of(&mut self, original: &Self) {
        for old in &original.bindings {
            if let Some(new) = self.bindings.iter_mut().find(|new| new.name == old.name) {
                new.scope |= old.scope;
                continue;
            }
            let is_taken =
                |index| self.bindings.iter().any(|it| (it.set, it.index) == (old.set, index));
            let index = (old.index..u32::MAX).find(|index| !is_taken(*index)).unwrap_or_default();
            self.bindings.push(Binding { index, ..old.clone() });
        }
        self.bindings.sort_by_key(|binding| (binding.set, binding.index));
    }

    fn merge(&mut self, other: Self) -> Result<(), String> {
        for new in other.bindings {
            let Binding { name, set, index, .. } = &new;
            let slot = (*set, *index);
            match self
                .bindings
                .iter_mut()
                .find(|old| (old.set, old.index) == slot || old.name == *name)
            {
                None => self.bindings.push(new),
                Some(old) if *old == Binding { scope: old.scope, ..new.clone() } => {
                    old.scope |= new.scope;
                }
                Some(old) => {
                    return Err(format!(
                        "`{name}` (set {set}, binding {index}) clashes with `{}` (set {}, binding {}): \
                         give each resource one name, one kind and a binding of its own",
                        old.name, old.set, old.index
                    ));
                }
            }
        }
        self.bindings.sort_by_key(|binding| (binding.set, binding.index));
        self.push_bytes = self.push_bytes.max(other.push_bytes);
        self.local_size = self.local_size.max(other.local_size);
        self.may_discard |= other.may_discard;
        Ok(())
    }
}

pub(crate) fn words(name: &str, spirv: &[u8]) -> Result<Vec<u32>> {
    ash::util::read_spv(&mut std::io::Cursor::new(spirv))
        .map_err(|error| GpuError::invalid(name, format!("not SPIR-V ({error}): compile it again")))
}
