//! A frame's passes and resources as plain data, for tools that run inside the game.

use std::ops::Range;

use bunraku_gpu::{ImageDesc, Part};

use crate::FrameGraph;
use crate::shape::Effect;

/// Names a pass or a resource from one frame to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Mention {
    /// The name that it was declared with.
    pub name: &'static str,
    /// How many before it have that name too.
    pub nth: usize,
}

impl Mention {
    pub(crate) fn find(self, names: impl Iterator<Item = &'static str>) -> Option<usize> {
        Some(names.enumerate().filter(|(_, name)| *name == self.name).nth(self.nth)?.0)
    }

    fn of(names: &[&'static str], index: usize) -> Self {
        let name = names[index];
        Self { name, nth: names[..index].iter().filter(|other| **other == name).count() }
    }
}

/// The passes and resources of one frame. They refer to each other by index.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Outline {
    /// In the order declared.
    pub passes: Vec<OutlinedPass>,
    /// In the order declared.
    pub resources: Vec<OutlinedResource>,
    /// The bytes of each heap that transients share.
    pub heaps: Vec<u64>,
}

/// A pass of an [`Outline`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct OutlinedPass {
    /// Its name.
    pub mention: Mention,
    /// Whether it was left out, since nothing needs what it writes.
    pub is_culled: bool,
    /// The barriers before it.
    pub barriers: usize,
    /// The resources that it only reads.
    pub reads: Vec<(usize, Part)>,
    /// The resources that it writes.
    pub writes: Vec<(usize, Part)>,
}

/// A resource of an [`Outline`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct OutlinedResource {
    /// Its name.
    pub mention: Mention,
    /// `None` for a buffer.
    pub image: Option<ImageDesc>,
    /// The passes from the first that uses it to the last.
    pub lifetime: Range<usize>,
    /// The heap of a transient, and its bytes there.
    pub memory: Option<(usize, Range<u64>)>,
}

impl FrameGraph {
    /// The passes and resources of the last executed frame.
    #[doc(hidden)]
    pub fn outline(&self) -> Option<Outline> {
        let (entry, labels) = (self.plans.entries.first()?, self.last_labels.as_ref()?);
        let (shape, plan) = (&entry.shape, &entry.plan);
        let pass_names = Vec::from_iter(labels.passes.iter().map(|pass| pass.0));
        let pass = |index| {
            let step = plan.schedule.steps.iter().find(|step| step.pass == index);
            let uses = |writes: bool| {
                let uses = shape.uses_of(index).iter();
                let uses = uses.filter(|it| (it.effect != Effect::Read) == writes);
                uses.map(|it| (it.resource as usize, it.part)).collect()
            };
            OutlinedPass {
                mention: Mention::of(&pass_names, index),
                is_culled: step.is_none(),
                barriers: step.map_or(0, |step| step.barriers.len()),
                reads: uses(false),
                writes: uses(true),
            }
        };
        let resource = |index: usize| OutlinedResource {
            mention: Mention::of(&labels.resources, index),
            image: shape.resources[index].image().copied(),
            lifetime: plan.lifetimes[index].map_or(0..0, |it| it.first..it.last + 1),
            memory: plan.placements[index].map(|at| (at.heap, at.offset..at.offset + at.size)),
        };
        Some(Outline {
            passes: (0..shape.passes.len()).map(pass).collect(),
            resources: (0..shape.resources.len()).map(resource).collect(),
            heaps: plan.heaps.iter().map(|heap| heap.size).collect(),
        })
    }
}
