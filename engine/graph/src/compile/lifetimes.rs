//! Step 2: when each resource is in use, and for what.

use bunraku_gpu::vk;

use crate::shape::Shape;

/// The first and the last live pass that use a resource.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Lifetime {
    pub(crate) first: usize,
    pub(crate) last: usize,
    /// All that an image is used for.
    pub(crate) usage: vk::ImageUsageFlags,
}

impl Lifetime {
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }
}

pub(super) fn find(shape: &Shape, live: &[usize]) -> Vec<Option<Lifetime>> {
    let mut lifetimes = vec![None; shape.resources.len()];
    for &pass in live {
        for usage in shape.uses_of(pass) {
            let new = Lifetime { first: pass, last: pass, usage: vk::ImageUsageFlags::empty() };
            let lifetime = lifetimes[usage.resource as usize].get_or_insert(new);
            lifetime.last = pass;
            lifetime.usage |= usage.image_usage();
        }
    }
    lifetimes
}
