//! Pipelines, their layouts and cache, and the groups of resources that they bind.

mod backlog;
mod bind_group;
mod cache;
mod compute;
mod edit_rules;
mod edits;
mod layout;
mod raster;
mod raster_desc;
mod stage;

use std::sync::{Arc, OnceLock};

use ash::vk;
use bunraku_shaders::Shader;

pub(crate) use backlog::Backlog;
pub use bind_group::{BindGroup, BindGroupBuilder};
pub(crate) use cache::PipelineCache;
pub use compute::ComputePipeline;
pub(crate) use edits::Editing;
pub use edits::ShaderEdits;
pub(crate) use layout::{Layouts, PipelineLayout, SetLayout};
pub use raster::RasterPipeline;
pub use raster_desc::{Blend, RasterDesc};

use crate::device::Owned;
use crate::error::{GpuError, Result};
use crate::{Device, Interface, SET_COUNT};

/// A counted handle to a pipeline of either kind. Handles are equal if they share the pipeline.
#[derive(Clone)]
pub struct Pipeline(Arc<Inner>);

struct Inner {
    name: Box<str>,
    interface: Interface,
    uses_set: [bool; SET_COUNT],
    recipe: Recipe,
    /// `None` for a stand-in.
    object: Option<PipelineObject>,
}

/// What a pipeline is built from.
#[allow(clippy::large_enum_variant)]
enum Recipe {
    /// With its specialization.
    Compute(Shader, Vec<u32>),
    Raster(RasterDesc),
}

impl Recipe {
    fn specialization(&self) -> &[u32] {
        match self {
            Self::Compute(_, values) => values,
            Self::Raster(desc) => &desc.specialization,
        }
    }
}

pub(crate) struct PipelineObject {
    /// Empty while it is in the [`Backlog`].
    pipeline: OnceLock<Result<Owned<vk::Pipeline>>>,
    pub(crate) layout: Arc<PipelineLayout>,
}

impl Pipeline {
    fn new(
        name: &str,
        interface: Interface,
        recipe: Recipe,
        layout: Option<Arc<PipelineLayout>>,
    ) -> Self {
        let object = layout.map(|layout| PipelineObject { pipeline: OnceLock::new(), layout });
        let uses_set = std::array::from_fn(|set| !interface.set(set as u32).is_empty());
        Self(Arc::new(Inner { name: name.into(), interface, uses_set, recipe, object }))
    }

    /// Its name, for messages.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// What its shaders need bound.
    #[inline]
    #[doc(hidden)]
    pub fn interface(&self) -> &Interface {
        &self.0.interface
    }

    /// Whether its shaders use anything in this descriptor set.
    #[inline]
    #[doc(hidden)]
    pub fn uses_set(&self, set: u32) -> bool {
        self.0.uses_set.get(set as usize) == Some(&true)
    }

    /// Its fixed state, if it is a raster pipeline.
    #[inline]
    #[doc(hidden)]
    pub fn raster(&self) -> Option<&RasterDesc> {
        match &self.0.recipe {
            Recipe::Raster(desc) => Some(desc),
            Recipe::Compute(..) => None,
        }
    }

    /// What the driver made of it.
    pub(crate) fn raw(&self, device: &Device) -> Result<vk::Pipeline> {
        let compiled = &self.object()?.pipeline;
        if compiled.get().is_none() {
            device.finish_pipelines();
        }
        match compiled.get() {
            Some(compiled) => compiled.as_ref().map(|it| it.raw).map_err(GpuError::clone),
            None => Err(GpuError::invalid(self.name(), "it was made on another device")),
        }
    }

    pub(crate) fn object(&self) -> Result<&PipelineObject> {
        self.0.object.as_ref().ok_or_else(|| {
            GpuError::invalid(self.name(), "a stand-in cannot run: make the pipeline on the device")
        })
    }
}

impl PartialEq for Pipeline {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Pipeline {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Pipeline({})", self.name())
    }
}
