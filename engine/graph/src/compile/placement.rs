//! Step 3: transients whose lifetimes do not meet share memory.
//!
//! Largest first, each takes the lowest offset that is free for all of its lifetime.

use std::cmp::Reverse;

use bunraku_gpu::vk;

use super::{Lifetime, MemoryModel};
use crate::error::Result;
use crate::shape::{Origin, Shape};

/// Well below the largest allocation of any device. A larger resource gets a heap to match.
const MAX_HEAP_BYTES: u64 = 512 << 20;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Placement {
    pub(crate) heap: usize,
    pub(crate) offset: u64,
    pub(crate) size: u64,
}

impl Placement {
    pub(crate) fn end(&self) -> u64 {
        self.offset + self.size
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.heap == other.heap && self.offset < other.end() && other.offset < self.end()
    }
}

struct Heap {
    requirements: vk::MemoryRequirements,
    /// In order of offset.
    tenants: Vec<(Placement, Lifetime)>,
}

type Request = (usize, vk::MemoryRequirements, Lifetime);

pub(super) fn place(
    shape: &Shape,
    lifetimes: &[Option<Lifetime>],
    memory: &impl MemoryModel,
) -> Result<(Vec<vk::MemoryRequirements>, Vec<Option<Placement>>)> {
    let mut requests = requests(shape, lifetimes, memory)?;
    requests.sort_unstable_by_key(|&(resource, needed, _)| (Reverse(needed.size), resource));
    let mut heaps = Vec::<Heap>::new();
    let mut placements = vec![None; shape.resources.len()];
    for (resource, needed, lifetime) in requests {
        let room = heaps
            .iter()
            .enumerate()
            .find_map(|(at, heap)| Some((at, heap.find_room(&needed, &lifetime)?)));
        let (heap, offset) = room.unwrap_or_else(|| {
            heaps.push(Heap { requirements: needed, tenants: Vec::new() });
            (heaps.len() - 1, 0)
        });
        let placement = Placement { heap, offset, size: needed.size };
        heaps[heap].admit(placement, &needed, lifetime);
        placements[resource] = Some(placement);
    }
    Ok((heaps.into_iter().map(|heap| heap.requirements).collect(), placements))
}

/// Every request is for whole pages, so that a buffer and an image never share one.
fn requests(
    shape: &Shape,
    lifetimes: &[Option<Lifetime>],
    memory: &impl MemoryModel,
) -> Result<Vec<Request>> {
    let page = memory.page_size();
    let mut requests = Vec::with_capacity(shape.resources.len());
    for (index, (resource, lifetime)) in shape.resources.iter().zip(lifetimes).enumerate() {
        if let (Origin::Transient, Some(lifetime)) = (resource.origin, lifetime) {
            let mut needed = memory.requirements(index, resource.kind, lifetime)?;
            needed.size = needed.size.next_multiple_of(page);
            needed.alignment = needed.alignment.max(page);
            requests.push((index, needed, *lifetime));
        }
    }
    Ok(requests)
}

impl Heap {
    fn find_room(&self, needed: &vk::MemoryRequirements, lifetime: &Lifetime) -> Option<u64> {
        if self.requirements.memory_type_bits & needed.memory_type_bits == 0 {
            return None;
        }
        let mut offset = 0;
        for (tenant, _) in self.tenants.iter().filter(|(_, other)| other.overlaps(lifetime)) {
            if offset + needed.size <= tenant.offset {
                break;
            }
            offset = offset.max(tenant.end().next_multiple_of(needed.alignment));
        }
        (offset + needed.size <= self.requirements.size.max(MAX_HEAP_BYTES)).then_some(offset)
    }

    fn admit(&mut self, placement: Placement, needed: &vk::MemoryRequirements, lifetime: Lifetime) {
        let own = &mut self.requirements;
        own.size = own.size.max(placement.end());
        own.alignment = own.alignment.max(needed.alignment);
        own.memory_type_bits &= needed.memory_type_bits;
        let at = self.tenants.partition_point(|(tenant, _)| tenant.offset <= placement.offset);
        self.tenants.insert(at, (placement, lifetime));
    }
}
