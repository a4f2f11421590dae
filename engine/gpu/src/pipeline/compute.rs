//! Compute pipelines.

use ash::vk;
use bunraku_shaders::Shader;

use super::edits::Edit;
use super::stage::Stage;
use super::{Pipeline, Recipe};
use crate::error::{GpuError, Result};
use crate::{Device, Interface};

/// A counted handle to a compute pipeline.
#[derive(Debug, Clone, PartialEq)]
pub struct ComputePipeline(Pipeline);

impl ComputePipeline {
    /// A pipeline that needs no device and cannot run, for declaring and compiling graphs.
    #[doc(hidden)]
    pub fn stand_in(name: &str, interface: Interface) -> Self {
        let recipe = Recipe::Compute(Shader::new("stand-in", &[]), Vec::new());
        Self(Pipeline::new(name, interface, recipe, None))
    }
}

impl std::ops::Deref for ComputePipeline {
    type Target = Pipeline;

    fn deref(&self) -> &Pipeline {
        &self.0
    }
}

impl Device {
    /// Makes a compute pipeline, which is [compiled](Self::finish_pipelines) with the next frame.
    /// A value's index in `specialization` is its `constant_id`.
    pub fn compute_pipeline(
        &self,
        shader: Shader,
        specialization: &[u32],
    ) -> Result<ComputePipeline> {
        let pipeline = self.compile_later(self.plan_compute(shader, specialization, None)?);
        Ok(ComputePipeline(self.keep_editable(pipeline)))
    }

    pub(super) fn plan_compute(
        &self,
        shader: Shader,
        specialization: &[u32],
        edit: Option<Edit<'_>>,
    ) -> Result<(Pipeline, Vec<Stage>)> {
        let (context, name) = (&self.context, shader.name());
        let mut interface = Interface::default();
        let compute = vk::PipelineStageFlags2::COMPUTE_SHADER;
        let stage = Stage::new(self, shader, compute, specialization, &mut interface, edit)?;
        edit.map(|edit| edit.complete(&mut interface)).transpose()?;
        check_local_size(name, interface.local_size(), &context.properties.limits)?;
        let layout =
            self.caches.layouts.get(context, name, &interface, vk::PipelineBindPoint::COMPUTE)?;
        let recipe = Recipe::Compute(shader, specialization.to_vec());
        Ok((Pipeline::new(name, interface, recipe, Some(layout)), vec![stage]))
    }

    pub(super) fn create_compute(
        &self,
        stage: vk::PipelineShaderStageCreateInfo<'_>,
        layout: vk::PipelineLayout,
    ) -> Result<vk::Pipeline, vk::Result> {
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        // SAFETY: the layout was derived from this shader, and both outlive the call.
        unsafe {
            self.context.raw.create_compute_pipelines(self.caches.pipelines.raw(), &[info], None)
        }
        .map(|all| all[0])
        .map_err(|failure| failure.1)
    }
}

fn check_local_size(name: &str, size: [u32; 3], limits: &vk::PhysicalDeviceLimits) -> Result<()> {
    let (sides, most) =
        (limits.max_compute_work_group_size, limits.max_compute_work_group_invocations);
    let threads = size.into_iter().fold(1, u32::saturating_mul);
    if (1..=most).contains(&threads) && (0..3).all(|axis| size[axis] <= sides[axis]) {
        return Ok(());
    }
    let problem = format!("its local size is {size:?}: use 1 to {most} threads, within {sides:?}");
    Err(GpuError::invalid(name, problem))
}
