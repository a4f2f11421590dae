//! Step 4: walking forwards, derive the barriers and layouts of each mip, layer and buffer.

use bunraku_gpu::vk::{
    self, AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stages,
};
use bunraku_gpu::{Part, Scope};

use super::{Barrier, Lifetime, Placement, Schedule, Step, batch};
use crate::shape::{Effect, Origin, Resource, Shape, Use};

/// What has happened to a cell since the frame opened.
#[derive(Clone, Copy, Default)]
struct State {
    layout: Layout,
    /// The last write. A transition counts as one with no access, in the stages that wait for it.
    write: Scope,
    /// The stages that have read since, and the scope that the write has been shown to.
    reads: Stages,
    visible: Scope,
}

/// All that one pass wants of a cell.
#[derive(Clone, Copy)]
struct Need {
    scope: Scope,
    layout: Layout,
    keeps_contents: bool,
}

struct Walk<'a> {
    shape: &'a Shape,
    states: Vec<State>,
    needs: Vec<Option<Need>>,
    /// Transients that are finished, with what their successors in memory must wait for.
    retired: Vec<(Placement, Scope)>,
    schedule: Schedule,
}

pub(super) fn derive(
    shape: &Shape,
    live: &[usize],
    lifetimes: &[Option<Lifetime>],
    placements: &[Option<Placement>],
) -> Schedule {
    let transients =
        || (0..placements.len()).filter_map(|at| Some((at, placements[at]?, lifetimes[at]?)));
    let (mut births, mut deaths): (Vec<_>, Vec<_>) =
        (transients().collect(), transients().collect());
    births.sort_unstable_by_key(|(.., lifetime)| std::cmp::Reverse(lifetime.first));
    deaths.sort_unstable_by_key(|(.., lifetime)| std::cmp::Reverse(lifetime.last));

    let mut walk = Walk::open(shape);
    for &pass in live {
        while let Some((resource, placement, _)) =
            births.pop_if(|(.., lifetime)| lifetime.first == pass)
        {
            walk.inherit_memory(&shape.resources[resource], &placement);
        }
        walk.visit(pass);
        while let Some((resource, placement, _)) =
            deaths.pop_if(|(.., lifetime)| lifetime.last == pass)
        {
            walk.retire(&shape.resources[resource], placement);
        }
    }
    walk.close()
}

impl State {
    /// What a write or a transition must wait for. A write that was read is already flushed.
    fn outstanding(&self) -> Scope {
        let access = if self.reads.is_empty() { self.write.access } else { Access::NONE };
        Scope::new(self.write.stages | self.reads, access)
    }

    /// Moves on to `need`, and returns the two sides of the barrier if one must come first.
    fn advance(&mut self, need: Need) -> Option<(Scope, Scope)> {
        let Need { scope, layout, .. } = need;
        let changes_layout = layout != self.layout;
        if changes_layout || scope.writes() {
            let src = self.outstanding();
            *self = State { layout, write: scope.only_writes(), ..State::default() };
            if !scope.writes() {
                (self.reads, self.visible) = (scope.stages, scope);
            }
            return (changes_layout || !src.stages.is_empty()).then_some((src, scope));
        }
        self.reads |= scope.stages;
        if self.write.stages.is_empty() || self.visible.contains(scope) {
            return None;
        }
        // Naming the earlier readers again keeps `visible` true for every pair of stage and access.
        self.visible |= scope;
        Some((self.write, self.visible))
    }
}

impl<'a> Walk<'a> {
    /// One barrier puts the frame after all earlier work, so a plan needs to know nothing of it.
    fn open(shape: &'a Shape) -> Self {
        let mut states = vec![State::default(); shape.cell_count()];
        for resource in shape.resources.iter().filter(|it| it.origin == Origin::Imported) {
            let layout = resource.image().map_or(Layout::UNDEFINED, |desc| desc.read_layout());
            states[resource.all_cells()].fill(State { layout, ..State::default() });
        }
        let schedule = Schedule {
            opening: vec![Barrier {
                resource: None,
                src: Scope::ALL_WRITES,
                dst: Scope::ALL,
                image: None,
            }],
            barriers: Vec::with_capacity(shape.uses.len()),
            ..Schedule::default()
        };
        Self { shape, needs: vec![None; states.len()], states, retired: Vec::new(), schedule }
    }

    fn inherit_memory(&mut self, resource: &Resource, placement: &Placement) {
        let mut write = Scope::NONE;
        for (_, outstanding) in self.retired.iter().filter(|(other, _)| other.overlaps(placement)) {
            write |= *outstanding;
        }
        self.states[resource.all_cells()].fill(State { write, ..State::default() });
    }

    fn retire(&mut self, resource: &Resource, placement: Placement) {
        let mut outstanding = Scope::NONE;
        self.states[resource.all_cells()]
            .iter()
            .for_each(|state| outstanding |= state.outstanding());
        self.retired.push((placement, outstanding));
    }

    fn visit(&mut self, pass: usize) {
        let (shape, start) = (self.shape, self.schedule.barriers.len());
        // Barriers of one batch do not chain, so a cell gets one for all of the pass's uses.
        for usage in shape.uses_of(pass) {
            shape.resource_of(usage).for_cells(usage.part, |cell, _| {
                let blank =
                    Need { scope: Scope::NONE, layout: usage.layout, keeps_contents: false };
                let need = self.needs[cell].get_or_insert(blank);
                need.scope |= usage.scope;
                need.keeps_contents |= usage.effect != Effect::Overwrite;
            });
        }
        for usage in shape.uses_of(pass) {
            shape
                .resource_of(usage)
                .for_cells(usage.part, |cell, part| self.meet_need(usage, cell, part, start));
        }
        self.schedule.steps.push(Step { pass, barriers: start..self.schedule.barriers.len() });
    }

    fn meet_need(&mut self, usage: &Use, cell: usize, part: Part, start: usize) {
        let Some(need) = self.needs[cell].take() else { return };
        let (resource, was) = (self.shape.resource_of(usage), self.states[cell].layout);
        let Some((src, dst)) = self.states[cell].advance(need) else { return };
        let discards =
            !need.keeps_contents && was != need.layout && resource.origin == Origin::Transient;
        let old = if discards { Layout::UNDEFINED } else { was };
        let image = resource.image().map(|_| (part, old, need.layout));
        let mut barrier = Barrier { resource: Some(usage.resource), src, dst, image };
        let Schedule { opening, barriers, acquire_stages, .. } = &mut self.schedule;

        if src.stages.is_empty() && resource.origin != Origin::Swapchain {
            // Nothing in this frame has touched the memory: the transition joins the first batch.
            return batch::push(opening, 0, Barrier { src: Scope::ALL_WRITES, ..barrier });
        }
        if src.stages.is_empty() {
            // The transition chains to the submission's wait for the window.
            (*acquire_stages, barrier.src.stages) = (dst.stages, dst.stages);
        } else if image.is_some() && was == Layout::UNDEFINED && !src.access.is_empty() {
            // An image barrier does not flush what was written through the memory's last tenant.
            let flush = Barrier { image: None, ..barrier };
            if !barriers[start..].contains(&flush) {
                barriers.push(flush);
            }
        }
        batch::push(barriers, start, barrier);
    }

    fn close(mut self) -> Schedule {
        let closing = &mut self.schedule.closing;
        for (index, resource) in self.shape.resources.iter().enumerate() {
            let new = match (resource.origin, resource.image()) {
                (Origin::Imported, Some(desc)) => desc.read_layout(),
                (Origin::Swapchain, _) => vk::ImageLayout::PRESENT_SRC_KHR,
                _ => continue,
            };
            resource.for_cells(resource.whole(), |cell, part| {
                let state = self.states[cell];
                if state.layout != new {
                    // The next frame's opening barrier, or the semaphore for presenting, chains on.
                    let (src, dst) =
                        (state.outstanding(), Scope::new(Stages::ALL_COMMANDS, Access::NONE));
                    let image = Some((part, state.layout, new));
                    batch::push(
                        closing,
                        0,
                        Barrier { resource: Some(index as u32), src, dst, image },
                    );
                }
            });
        }
        closing.push(Barrier {
            resource: None,
            src: Scope::TRANSFER_WRITE,
            dst: Scope::HOST_READ,
            image: None,
        });
        self.schedule
    }
}
