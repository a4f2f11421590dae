//! Spells a plan out as the events that the checker reads.

use bunraku_gpu::trace::{Access, Contents, Dependency, Event, Region, Target};
use bunraku_gpu::{Scope, vk};

use super::random_frame::OUTSIDE;
use crate::compile::{Barrier, Plan};
use crate::shape::{Effect, Shape};

/// Plans with another `number` have their own transients, in the same heaps.
pub(super) fn events(shape: &Shape, plan: &Plan, number: u64) -> Vec<Event> {
    let target = |index: u32| {
        let (name, id) = (format!("resource {index}").into(), u64::from(index));
        match plan.placements[index as usize] {
            Some(at) => Target {
                id: id + 1000 * (number + 1),
                name,
                memory: (OUTSIDE + at.heap) as u64,
                bytes: at.offset..at.end(),
            },
            None => Target { id, name, memory: id, bytes: 0..1 },
        }
    };
    let batch = |barriers: &[Barrier]| {
        let image = |it: &Barrier| {
            it.image.map(|(part, old, new)| (target(it.resource.unwrap()), part, old, new))
        };
        Event::Barriers(
            barriers
                .iter()
                .map(|it| Dependency { src: it.src, dst: it.dst, image: image(it) })
                .collect(),
        )
    };
    let access = |index: usize| {
        let usage = &shape.uses[index];
        let is_attachment = [Scope::COLOR, Scope::DEPTH].contains(&usage.scope);
        Access {
            target: target(usage.resource),
            region: shape
                .resource_of(usage)
                .image()
                .map_or(Region::Bytes(0..1), |_| Region::Texels(usage.part, usage.layout)),
            scope: usage.scope,
            contents: Contents {
                needed: usage.effect != Effect::Overwrite,
                kept: !is_attachment || plan.is_stored[index],
            },
        }
    };
    let mut events = vec![batch(&plan.schedule.opening)];
    for step in &plan.schedule.steps {
        events.push(batch(&plan.schedule.barriers[step.barriers.clone()]));
        events
            .push(Event::Work("pass", shape.passes[step.pass].uses.clone().map(access).collect()));
    }
    let window =
        Region::Texels(shape.resources[OUTSIDE - 1].whole(), vk::ImageLayout::PRESENT_SRC_KHR);
    let contents = Contents { needed: true, kept: true };
    let present =
        Access { target: target(OUTSIDE as u32 - 1), region: window, scope: Scope::NONE, contents };
    events.extend([batch(&plan.schedule.closing), Event::Work("present", vec![present])]);
    events
}
