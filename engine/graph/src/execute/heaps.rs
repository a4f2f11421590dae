//! The memory of transient resources. All cached plans share it, since only one runs at a time.

use bunraku_gpu::{Device, GpuError, Memory, vk};

use crate::compile::{Lifetime, MemoryModel};
use crate::declare::{Labels, Physical};
use crate::error::{GraphError, Result};
use crate::plan_cache::{Entry, PlanCache};
use crate::shape::Kind;

/// Asks the device what resources need.
pub(super) struct DeviceMemory<'a> {
    pub(super) device: &'a Device,
    pub(super) labels: &'a Labels,
}

impl MemoryModel for DeviceMemory<'_> {
    fn page_size(&self) -> u64 {
        self.device.info().buffer_image_granularity
    }

    fn requirements(
        &self,
        resource: usize,
        kind: Kind,
        lifetime: &Lifetime,
    ) -> Result<vk::MemoryRequirements> {
        let (name, (pass, _)) =
            (self.labels.resources[resource], self.labels.passes[lifetime.first]);
        self.device.note_pass(pass);
        match kind {
            Kind::Buffer(size) => self.device.buffer_requirements(name, size),
            Kind::Image(desc) => self.device.image_requirements(name, desc, lifetime.usage),
        }
        .map_err(|error| GraphError::in_pass(pass, error))
    }
}

/// Each with the requirements that it was allocated for.
#[derive(Default)]
pub(super) struct Heaps(Vec<Option<(Memory, vk::MemoryRequirements)>>);

impl Heaps {
    /// Makes sure that the newest plan has its transients.
    pub(super) fn prepare(
        &mut self,
        device: &Device,
        plans: &mut PlanCache,
        labels: &Labels,
    ) -> Result<(), GpuError> {
        self.release_oversized(plans);
        if plans.entries[0].transients.is_some() {
            return Ok(());
        }
        for heap in 0..plans.entries[0].plan.heaps.len() {
            self.grow(device, plans, heap, labels)?;
        }
        let entry = &mut plans.entries[0];
        let made = (0..entry.shape.resources.len())
            .map(|resource| self.create(device, entry, resource, labels));
        entry.transients = Some(made.collect::<Result<_, _>>()?);
        Ok(())
    }

    /// Lets go of a heap once no cached plan needs half of it.
    fn release_oversized(&mut self, plans: &mut PlanCache) {
        for heap in 0..self.0.len() {
            let needs = plans.entries.iter().filter_map(|entry| entry.plan.heaps.get(heap));
            let most = needs.map(|needed| needed.size).max().unwrap_or(0);
            if self.0[heap].as_ref().is_some_and(|(_, held)| held.size / 2 > most) {
                self.release(plans, heap);
            }
        }
    }

    fn release(&mut self, plans: &mut PlanCache, heap: usize) {
        self.0[heap] = None;
        let tenants = plans.entries.iter_mut().filter(|entry| entry.plan.heaps.len() > heap);
        tenants.for_each(|entry| entry.transients = None);
    }

    fn grow(
        &mut self,
        device: &Device,
        plans: &mut PlanCache,
        heap: usize,
        labels: &Labels,
    ) -> Result<(), GpuError> {
        let mut needed = plans.entries[0].plan.heaps[heap];
        self.0.resize(self.0.len().max(heap + 1), None);
        match &self.0[heap] {
            Some((memory, _)) if memory.fits(&needed, 0) => return Ok(()),
            Some((_, held)) => needed = suit_both(held, needed),
            None => {}
        }
        if self.0[heap].is_some() {
            // One stall, so that the old heap and the new one are never alive together.
            self.release(plans, heap);
            device.wait_idle()?;
        }
        let plan = &plans.entries[0].plan;
        let tenants =
            plan.placements.iter().zip(&plan.lifetimes).filter_map(|(at, when)| at.zip(*when));
        if let Some((_, largest)) =
            tenants.filter(|(at, _)| at.heap == heap).max_by_key(|(at, _)| at.size)
        {
            device.note_pass(labels.passes[largest.first].0);
        }
        self.0[heap] = Some((device.memory("transient resources", needed)?, needed));
        Ok(())
    }

    fn create(
        &self,
        device: &Device,
        entry: &Entry,
        resource: usize,
        labels: &Labels,
    ) -> Result<Option<Physical>, GpuError> {
        let Some((at, lifetime)) =
            entry.plan.placements[resource].zip(entry.plan.lifetimes[resource])
        else {
            return Ok(None);
        };
        let (name, (memory, _)) =
            (labels.resources[resource], self.0[at.heap].as_ref().expect("heaps come first"));
        Ok(Some(match entry.shape.resources[resource].kind {
            Kind::Buffer(size) => {
                Physical::Buffer(device.buffer_in(name, size, memory, at.offset)?)
            }
            Kind::Image(desc) => {
                Physical::Image(device.image_in(name, desc, lifetime.usage, memory, at.offset)?)
            }
        }))
    }
}

/// Requirements for a heap that still serves the plans that `held` did. It grows by at least an
/// eighth, so that dragging a window's corner does not reallocate in every frame.
fn suit_both(
    held: &vk::MemoryRequirements,
    needed: vk::MemoryRequirements,
) -> vk::MemoryRequirements {
    let common_types = held.memory_type_bits & needed.memory_type_bits;
    vk::MemoryRequirements {
        size: if needed.size > held.size {
            needed.size.max(held.size + held.size / 8)
        } else {
            held.size
        },
        alignment: held.alignment.max(needed.alignment),
        memory_type_bits: if common_types == 0 { needed.memory_type_bits } else { common_types },
    }
}
