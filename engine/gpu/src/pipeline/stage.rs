//! One shader stage on its way into a pipeline.

use ash::vk;
use bunraku_shaders::Shader;

use super::edits::Edit;
use crate::device::Owned;
use crate::error::Result;
use crate::{Device, Interface, reflect};

pub(super) struct Stage {
    module: Owned<vk::ShaderModule>,
    stage: vk::PipelineStageFlags2,
}

impl Stage {
    /// Also adds what the shader uses to `interface`.
    pub(super) fn new(
        device: &Device,
        shader: Shader,
        stage: vk::PipelineStageFlags2,
        specialization: &[u32],
        interface: &mut Interface,
        edit: Option<Edit<'_>>,
    ) -> Result<Self> {
        let spirv = edit.map_or(shader.spirv(), |edit| edit.spirv(shader));
        let (context, words) = (&device.context, reflect::words(shader.name(), spirv)?);
        interface.add_stage(shader, &words, stage, specialization)?;
        let words = match edit {
            Some(_) => words,
            None => reflect::words(shader.name(), shader.optimized())?,
        };
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        // SAFETY: the words are a whole module for this stage. Shaders are trusted, like code.
        let created = unsafe { context.raw.create_shader_module(&info, None) };
        Ok(Self { module: context.own(shader.name(), created)?, stage })
    }

    pub(super) fn info<'a>(
        &self,
        constants: &'a vk::SpecializationInfo<'a>,
    ) -> vk::PipelineShaderStageCreateInfo<'a> {
        vk::PipelineShaderStageCreateInfo::default()
            .stage(shader_stages(self.stage))
            .module(self.module.raw)
            .name(c"main")
            .specialization_info(constants)
    }
}

/// Calls `build` with `values` as the constants whose ids are their indices.
pub(super) fn specialize<T>(
    values: &[u32],
    build: impl FnOnce(&vk::SpecializationInfo<'_>) -> T,
) -> T {
    let entries: Vec<_> = (0..values.len() as u32)
        .map(|id| vk::SpecializationMapEntry { constant_id: id, offset: id * 4, size: 4 })
        .collect();
    build(
        &vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(values)),
    )
}

pub(super) fn shader_stages(stages: vk::PipelineStageFlags2) -> vk::ShaderStageFlags {
    [
        (vk::PipelineStageFlags2::VERTEX_SHADER, vk::ShaderStageFlags::VERTEX),
        (vk::PipelineStageFlags2::FRAGMENT_SHADER, vk::ShaderStageFlags::FRAGMENT),
        (vk::PipelineStageFlags2::COMPUTE_SHADER, vk::ShaderStageFlags::COMPUTE),
    ]
    .into_iter()
    .filter(|(stage, _)| stages.contains(*stage))
    .fold(vk::ShaderStageFlags::empty(), |all, (_, stage)| all | stage)
}
