//! Raster pipelines, for dynamic rendering.

use ash::vk;

use super::edits::Edit;
use super::stage::Stage;
use super::{Blend, Pipeline, RasterDesc, Recipe};
use crate::error::{GpuError, Result};
use crate::{Device, Interface};

/// A counted handle to a raster pipeline.
#[derive(Debug, Clone, PartialEq)]
pub struct RasterPipeline(Pipeline);

impl RasterPipeline {
    /// A pipeline that needs no device and cannot run, for declaring and compiling graphs.
    /// `interface` stands for the shaders of `desc`, which are not read.
    #[doc(hidden)]
    pub fn stand_in(name: &str, desc: &RasterDesc, interface: Interface) -> Self {
        Self(Pipeline::new(name, interface, Recipe::Raster(desc.clone()), None))
    }

    /// Its fixed state.
    #[inline]
    pub fn desc(&self) -> &RasterDesc {
        self.0.raster().expect("made from a description")
    }
}

impl std::ops::Deref for RasterPipeline {
    type Target = Pipeline;

    fn deref(&self) -> &Pipeline {
        &self.0
    }
}

impl Device {
    /// Makes a raster pipeline, which is [compiled](Self::finish_pipelines) with the next frame.
    pub fn raster_pipeline(&self, name: &str, desc: &RasterDesc) -> Result<RasterPipeline> {
        self.check_attachment_formats(name, desc)?;
        let pipeline = self.compile_later(self.plan_raster(name, desc, None)?);
        Ok(RasterPipeline(self.keep_editable(pipeline)))
    }

    pub(super) fn plan_raster(
        &self,
        name: &str,
        desc: &RasterDesc,
        edit: Option<Edit<'_>>,
    ) -> Result<(Pipeline, Vec<Stage>)> {
        let mut interface = Interface::default();
        let shaders = [(desc.vertex, vk::PipelineStageFlags2::VERTEX_SHADER)]
            .into_iter()
            .chain(desc.fragment.map(|shader| (shader, vk::PipelineStageFlags2::FRAGMENT_SHADER)));
        let stages = shaders
            .map(|(shader, stage)| {
                Stage::new(self, shader, stage, &desc.specialization, &mut interface, edit)
            })
            .collect::<Result<Vec<_>>>()?;
        edit.map(|edit| edit.complete(&mut interface)).transpose()?;
        let layout = self.caches.layouts.get(
            &self.context,
            name,
            &interface,
            vk::PipelineBindPoint::GRAPHICS,
        )?;
        Ok((Pipeline::new(name, interface, Recipe::Raster(desc.clone()), Some(layout)), stages))
    }

    fn check_attachment_formats(&self, name: &str, desc: &RasterDesc) -> Result<()> {
        use vk::FormatFeatureFlags as Feature;
        let colors = desc.colors.iter().map(|&(format, blend)| match blend {
            Blend::Replace => (format, Feature::COLOR_ATTACHMENT),
            _ => (format, Feature::COLOR_ATTACHMENT_BLEND),
        });
        let depth = desc.depth_format().map(|format| (format, Feature::DEPTH_STENCIL_ATTACHMENT));
        for (format, feature) in colors.chain(depth) {
            if !self.context.format_features(format).contains(feature) {
                let problem =
                    format!("the device lacks {feature:?} for {format:?}: choose another format");
                return Err(GpuError::invalid(name, problem));
            }
        }
        Ok(())
    }

    pub(super) fn create_raster(
        &self,
        desc: &RasterDesc,
        stages: &[vk::PipelineShaderStageCreateInfo<'_>],
        layout: vk::PipelineLayout,
    ) -> Result<vk::Pipeline, vk::Result> {
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&desc.streams)
            .vertex_attribute_descriptions(&desc.attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(desc.topology);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization = rasterization(desc, self.info().depth_clamp);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(desc.depth.is_some())
            .depth_write_enable(desc.writes_depth())
            .depth_compare_op(desc.depth.map_or(vk::CompareOp::ALWAYS, |(_, compare, _)| compare));
        let (formats, blends): (Vec<_>, Vec<_>) =
            desc.colors.iter().map(|&(format, blend)| (format, blend_state(blend))).unzip();
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&[
            vk::DynamicState::VIEWPORT,
            vk::DynamicState::SCISSOR,
            vk::DynamicState::FRONT_FACE,
            vk::DynamicState::CULL_MODE,
        ]);
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&formats)
            .depth_attachment_format(desc.depth_format().unwrap_or_default());
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout)
            .push_next(&mut rendering);
        // SAFETY: the layout was derived from these shaders, and all state outlives the call.
        unsafe {
            self.context.raw.create_graphics_pipelines(self.caches.pipelines.raw(), &[info], None)
        }
        .map(|all| all[0])
        .map_err(|failure| failure.1)
    }
}

fn rasterization(
    desc: &RasterDesc,
    can_clamp: bool,
) -> vk::PipelineRasterizationStateCreateInfo<'static> {
    let (constant, slope) = desc.depth_bias.unwrap_or_default();
    vk::PipelineRasterizationStateCreateInfo::default()
        .depth_clamp_enable(desc.depth_clamp && can_clamp)
        .depth_bias_enable(desc.depth_bias.is_some())
        .depth_bias_constant_factor(constant)
        .depth_bias_slope_factor(slope)
        .line_width(1.0)
}

fn blend_state(blend: Blend) -> vk::PipelineColorBlendAttachmentState {
    let kept = match blend {
        Blend::Replace => vk::BlendFactor::ZERO,
        Blend::Premultiplied => vk::BlendFactor::ONE_MINUS_SRC_ALPHA,
        Blend::Additive => vk::BlendFactor::ONE,
    };
    vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(blend != Blend::Replace)
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .src_alpha_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(kept)
        .dst_alpha_blend_factor(kept)
        .color_write_mask(vk::ColorComponentFlags::RGBA)
}
