//! From a shape to a plan. Nothing here touches a device.

mod barriers;
mod batch;
mod cull;
mod lifetimes;
mod memory_model;
mod placement;
#[cfg(test)]
mod tests;

use std::ops::Range;

use bunraku_gpu::{Part, Scope, vk};

pub(crate) use lifetimes::Lifetime;
pub(crate) use memory_model::{Estimates, MemoryModel};
pub(crate) use placement::Placement;

use crate::error::Result;
use crate::shape::Shape;

pub(crate) fn compile(shape: &Shape, memory: &impl MemoryModel) -> Result<Plan> {
    let cull::Culled { live, is_stored } = cull::cull(shape);
    let lifetimes = lifetimes::find(shape, &live);
    let (heaps, placements) = placement::place(shape, &lifetimes, memory)?;
    let schedule = barriers::derive(shape, &live, &lifetimes, &placements);
    Ok(Plan { schedule, is_stored, lifetimes, heaps, placements })
}

/// How to run any frame of one shape, whatever frames came before it.
#[derive(Debug, Clone)]
pub(crate) struct Plan {
    pub(crate) schedule: Schedule,
    /// By use: whether anything needs what it leaves behind.
    pub(crate) is_stored: Vec<bool>,
    /// By resource; `None` if no live pass uses it.
    pub(crate) lifetimes: Vec<Option<Lifetime>>,
    pub(crate) heaps: Vec<vk::MemoryRequirements>,
    /// By resource; only transients in use have one.
    pub(crate) placements: Vec<Option<Placement>>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Schedule {
    /// Orders the frame after all earlier work, and makes the first transitions.
    pub(crate) opening: Vec<Barrier>,
    pub(crate) steps: Vec<Step>,
    /// The batches of all steps.
    pub(crate) barriers: Vec<Barrier>,
    /// Returns images to the layouts in which they leave, and shows read-backs to the host.
    pub(crate) closing: Vec<Barrier>,
    /// The stages that first touch the swapchain's image.
    pub(crate) acquire_stages: vk::PipelineStageFlags2,
}

/// A live pass, and the batch of barriers before it.
#[derive(Debug, Clone)]
pub(crate) struct Step {
    pub(crate) pass: usize,
    pub(crate) barriers: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Barrier {
    /// What it is for; `None` if it is for the whole frame.
    pub(crate) resource: Option<u32>,
    pub(crate) src: Scope,
    pub(crate) dst: Scope,
    /// The part of the resource and its old and new layout; `None` if it covers all memory.
    pub(crate) image: Option<(Part, vk::ImageLayout, vk::ImageLayout)>,
}
