//! Set and pipeline layouts, shared by all pipelines that bind the same things.

use std::collections::HashMap;
use std::sync::Arc;

use ash::vk;
use parking_lot::Mutex;

use super::stage::shader_stages;
use crate::device::{Context, Owned};
use crate::error::{GpuError, Result};
use crate::{Binding, BindingKind, Interface, MAX_PUSH_BYTES};

pub(crate) struct SetLayout {
    pub(crate) object: Owned<vk::DescriptorSetLayout>,
    pub(crate) bindings: Vec<Binding>,
    /// Counts the device's set layouts from 0.
    pub(crate) number: usize,
}

pub(crate) struct PipelineLayout {
    pub(crate) object: Owned<vk::PipelineLayout>,
    pub(crate) sets: Vec<Arc<SetLayout>>,
    pub(crate) bind_point: vk::PipelineBindPoint,
    pub(crate) push_stages: vk::ShaderStageFlags,
}

type PipelineKey = (vk::PipelineBindPoint, Vec<usize>);

#[derive(Default)]
pub(crate) struct Layouts {
    sets: Mutex<HashMap<Vec<Binding>, Arc<SetLayout>>>,
    pipelines: Mutex<HashMap<PipelineKey, Arc<PipelineLayout>>>,
}

impl Layouts {
    pub(super) fn get(
        &self,
        context: &Arc<Context>,
        name: &str,
        interface: &Interface,
        bind_point: vk::PipelineBindPoint,
    ) -> Result<Arc<PipelineLayout>> {
        check_limits(name, interface, &context.properties.limits)?;
        let count = interface.bindings().last().map_or(0, |binding| binding.set + 1);
        let sets = (0..count).map(|set| self.set(context, name, interface.set(set)));
        let sets = sets.collect::<Result<Vec<_>>>()?;
        let key = (bind_point, sets.iter().map(|set| set.number).collect());
        let mut known = self.pipelines.lock();
        if let Some(layout) = known.get(&key) {
            return Ok(layout.clone());
        }
        let push_stages = match bind_point {
            vk::PipelineBindPoint::COMPUTE => vk::ShaderStageFlags::COMPUTE,
            _ => vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT,
        };
        let push = [vk::PushConstantRange {
            stage_flags: push_stages,
            offset: 0,
            size: MAX_PUSH_BYTES as u32,
        }];
        let raws: Vec<_> = sets.iter().map(|set| set.object.raw).collect();
        let info =
            vk::PipelineLayoutCreateInfo::default().set_layouts(&raws).push_constant_ranges(&push);
        // SAFETY: the set layouts are alive and within the device's limits.
        let object =
            context.own(name, unsafe { context.raw.create_pipeline_layout(&info, None) })?;
        let layout = Arc::new(PipelineLayout { object, sets, bind_point, push_stages });
        known.insert(key, layout.clone());
        Ok(layout)
    }

    fn set(
        &self,
        context: &Arc<Context>,
        name: &str,
        bindings: &[Binding],
    ) -> Result<Arc<SetLayout>> {
        let mut known = self.sets.lock();
        if let Some(layout) = known.get(bindings) {
            return Ok(layout.clone());
        }
        let describe = |binding: &Binding| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding.index)
                .descriptor_type(binding.kind.descriptor_type())
                .descriptor_count(1)
                .stage_flags(shader_stages(binding.scope.stages))
        };
        let described: Vec<_> = bindings.iter().map(describe).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&described);
        // SAFETY: reflection gave each binding a number of its own.
        let object =
            context.own(name, unsafe { context.raw.create_descriptor_set_layout(&info, None) })?;
        let layout =
            Arc::new(SetLayout { object, bindings: bindings.to_vec(), number: known.len() });
        known.insert(bindings.to_vec(), layout.clone());
        Ok(layout)
    }
}

fn check_limits(
    name: &str,
    interface: &Interface,
    limits: &vk::PhysicalDeviceLimits,
) -> Result<()> {
    for binding in interface.bindings() {
        let limit = match binding.kind {
            BindingKind::UniformBuffer => limits.max_per_stage_descriptor_uniform_buffers,
            BindingKind::StorageBuffer => limits.max_per_stage_descriptor_storage_buffers,
            BindingKind::StorageImage(_) => limits.max_per_stage_descriptor_storage_images,
            BindingKind::SampledImage(_) => limits
                .max_per_stage_descriptor_sampled_images
                .min(limits.max_per_stage_descriptor_samplers),
        };
        let kind = binding.kind.descriptor_type();
        let rivals = interface.bindings().iter().filter(|other| {
            other.kind.descriptor_type() == kind
                && other.scope.stages.contains(binding.scope.stages)
        });
        if rivals.count() > limit as usize {
            let problem =
                format!("a stage binds more than the device's {limit} of {kind:?}: merge some");
            return Err(GpuError::invalid(name, problem));
        }
    }
    Ok(())
}

impl SetLayout {
    /// Makes a pool that holds exactly `count` sets of this layout, and those sets.
    pub(crate) fn allocate(
        &self,
        name: &str,
        count: u32,
    ) -> Result<(Owned<vk::DescriptorPool>, Vec<vk::DescriptorSet>)> {
        let context = &self.object.context;
        let size = |it: &Binding| vk::DescriptorPoolSize {
            ty: it.kind.descriptor_type(),
            descriptor_count: count,
        };
        let sizes: Vec<_> = self.bindings.iter().map(size).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(count).pool_sizes(&sizes);
        // SAFETY: `sizes` outlives the call.
        let pool = context.own(name, unsafe { context.raw.create_descriptor_pool(&info, None) })?;
        let layouts = vec![self.object.raw; count as usize];
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(pool.raw)
            .set_layouts(&layouts);
        // SAFETY: the pool is new, and has room for these sets.
        let sets = unsafe { context.raw.allocate_descriptor_sets(&info) };
        Ok((pool, context.check(sets, "allocating descriptor sets")?))
    }
}
