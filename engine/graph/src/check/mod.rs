//! A hazard checker: a plain model of Vulkan's rules, which shares no logic with the compiler.
//!
//! It remembers every access until a barrier has put it before everything, and compares each new
//! access with all that it remembers of the same memory. It is stricter than Vulkan in one way: a
//! stage stands only for itself, not for those logically before or after it.

mod contents;
mod past;
mod place;

use std::collections::BTreeMap;

use bunraku_gpu::trace::{Access, Dependency, Event, Region};
use bunraku_gpu::vk::{self, ImageLayout as Layout};

use self::contents::Cells;
use self::past::Past;
use self::place::Place;

/// A broken rule.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("pass `{pass}`, `{resource}`: {fault}")]
pub(crate) struct Hazard {
    pub(crate) pass: &'static str,
    pub(crate) resource: String,
    pub(crate) fault: Fault,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum Fault {
    #[error("no barrier shows it what `{0}` wrote to `{1}`")]
    AfterWrite(&'static str, String),
    #[error("no barrier holds its write until `{0}` has read `{1}`")]
    AfterRead(&'static str, String),
    #[error("it expects the layout {expected:?}, but the image is in {found:?}")]
    Layout { expected: Layout, found: Layout },
    #[error("its contents are gone: {0}")]
    Lost(String),
    #[error("a layout transition waits for nothing, not even earlier frames")]
    Unanchored,
}

#[derive(Default)]
pub(crate) struct Checker {
    /// By allocation.
    memories: BTreeMap<u64, Memory>,
    frame: u64,
    hazards: Vec<Hazard>,
}

#[derive(Default)]
struct Memory {
    past: Vec<Past>,
    cells: Cells,
}

impl Checker {
    /// Checks the next submission against itself and against all earlier ones, any of which may
    /// still be running.
    pub(crate) fn check_frame(&mut self, events: &[Event]) -> Vec<Hazard> {
        self.frame += 1;
        for (index, event) in events.iter().enumerate() {
            match event {
                Event::Work(pass, accesses) => self.work(pass, accesses),
                Event::Barriers(batch) => self.barriers(next_pass(&events[index..]), batch),
            }
        }
        self.memories.retain(|_, memory| {
            memory.cells.forget_idle(self.frame);
            !memory.past.is_empty() || !memory.cells.is_empty()
        });
        std::mem::take(&mut self.hazards)
    }

    fn work(&mut self, pass: &'static str, accesses: &[Access]) {
        let each = || {
            accesses.iter().flat_map(|it| {
                Place::all(&it.target, &it.region).into_iter().map(move |place| (it, place))
            })
        };
        for (access, place) in each() {
            let memory = self.memories.entry(place.target.memory).or_default();
            let races = memory.past.iter().filter_map(|past| past.races_with(&place, access.scope));
            let faults: Vec<_> = races.chain(memory.cells.check(&place, access)).collect();
            self.report(pass, &place, faults);
        }
        for (access, place) in each() {
            let memory = self.memories.entry(place.target.memory).or_default();
            memory.cells.access(&place, access, self.frame);
            memory.remember(Past::access(pass, place, access.scope));
        }
        // What the pass needs must survive its own writes to other resources.
        for (access, place) in
            each().filter(|(access, _)| access.contents.needed && access.contents.kept)
        {
            let faults = self.memories[&place.target.memory].cells.check(&place, access);
            self.report(pass, &place, faults);
        }
    }

    /// The barriers of a batch all act on the state before it.
    fn barriers(&mut self, pass: &'static str, batch: &[Dependency]) {
        let transitions = transitions(batch);
        for (barrier, place, old, _) in &transitions {
            let memory = self.memories.entry(place.target.memory).or_default();
            let races =
                memory.past.iter().filter_map(|past| past.races_with_transition(place, barrier));
            let unanchored = barrier.src.stages.is_empty().then_some(Fault::Unanchored);
            let faults: Vec<_> =
                races.chain(memory.cells.check_layout(place, *old)).chain(unanchored).collect();
            self.report(pass, place, faults);
        }
        for memory in self.memories.values_mut() {
            memory.past.iter_mut().for_each(|past| past.apply(batch));
            memory.past.retain(|past| !past.is_settled());
        }
        for (barrier, place, old, new) in transitions {
            let memory = self.memories.entry(place.target.memory).or_default();
            memory.cells.transition(&place, old, new, self.frame);
            memory.remember(Past::transition(place, barrier.dst));
        }
    }

    fn report(
        &mut self,
        pass: &'static str,
        place: &Place,
        faults: impl IntoIterator<Item = Fault>,
    ) {
        for fault in faults {
            let hazard = Hazard { pass, resource: place.target.name.to_string(), fault };
            if !self.hazards.contains(&hazard) {
                self.hazards.push(hazard);
            }
        }
    }
}

impl Memory {
    fn remember(&mut self, new: Past) {
        if new.is_write() {
            self.past.retain_mut(|past| past.outlives(&new));
        }
        if new.is_on_device() {
            self.past.push(new);
        }
    }
}

/// Each cell whose layout the batch changes, with the barrier and the old and new layout.
fn transitions(batch: &[Dependency]) -> Vec<(&Dependency, Place, Layout, Layout)> {
    let mut all = Vec::new();
    for barrier in batch {
        if let Some((target, part, old, new)) = &barrier.image
            && old != new
        {
            let places = Place::all(target, &Region::Texels(*part, vk::ImageLayout::UNDEFINED));
            all.extend(places.into_iter().map(|place| (barrier, place, *old, *new)));
        }
    }
    all
}

fn next_pass(events: &[Event]) -> &'static str {
    let name = |event: &Event| if let Event::Work(pass, _) = event { Some(*pass) } else { None };
    events.iter().find_map(name).unwrap_or("end of frame")
}
