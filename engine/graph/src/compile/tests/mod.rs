//! The checker must accept every compiled plan, and reject every plan that is damaged in a way
//! that must matter. What must matter is worked out here from the shape alone.

mod events;
mod random_frame;

use bunraku_gpu::trace::{Dependency, Event};
use bunraku_gpu::vk::{
    AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stages,
};

use self::events::events;
use self::random_frame::random_shape;
use super::{Estimates, MemoryModel, Plan, barriers, compile};
use crate::check::Checker;
use crate::shape::{Effect, Origin, Shape, Use};

fn model(seed: u64) -> Estimates {
    let (buffer_memory_types, image_memory_types) = [(1, 1), (1, 2), (3, 6)][seed as usize % 3];
    Estimates {
        page_size: [1, 1024, 65_536, 64][seed as usize % 4],
        buffer_memory_types,
        image_memory_types,
    }
}

fn compiled(seed: u64) -> (Shape, Plan) {
    let shape = random_shape(seed);
    let plan = compile(&shape, &model(seed)).unwrap();
    (shape, plan)
}

/// Runs `damaged` between two sound frames, since some damage only shows in the next one.
fn is_rejected(sound: &[Event], damaged: &[Event]) -> bool {
    let mut checker = Checker::default();
    assert_eq!(checker.check_frame(sound), []);
    [damaged, sound].iter().any(|frame| !checker.check_frame(frame).is_empty())
}

fn with_batch(sound: &[Event], at: usize, damage: impl FnOnce(&mut Vec<Dependency>)) -> Vec<Event> {
    let mut damaged = sound.to_vec();
    let Event::Barriers(batch) = &mut damaged[at] else { panic!("event {at} is no batch") };
    damage(batch);
    damaged
}

fn meet(a: &Use, b: &Use) -> bool {
    a.resource == b.resource && a.part.overlaps(&b.part)
}

#[test]
fn the_checker_accepts_random_frames_in_flight_together() {
    for run in 0..1500 {
        let frames = [0, 1, 2].map(|number| {
            let (shape, plan) = compiled(run * 3 + number);
            events(&shape, &plan, number)
        });
        let mut checker = Checker::default();
        for number in [0, 0, 1, 0, 2, 2, 1] {
            assert_eq!(
                checker.check_frame(&frames[number]),
                [],
                "seed {}",
                run * 3 + number as u64
            );
        }
    }
}

#[test]
fn a_barrier_between_dependent_passes_cannot_be_removed_or_weakened() {
    type Damage = fn(&mut Dependency);
    let stages: [Damage; 2] = [
        |it| it.src.stages = Stages::GEOMETRY_SHADER,
        |it| it.dst.stages = Stages::GEOMETRY_SHADER,
    ];
    let access: [Damage; 2] =
        [|it| it.src.access = Access::NONE, |it| it.dst.access = Access::NONE];
    let mut tried = 0;
    for seed in 0..400 {
        let (shape, plan) = compiled(seed);
        let sound = events(&shape, &plan, 0);
        for (index, pair) in plan.schedule.steps.windows(2).enumerate() {
            let (first, second) = (shape.uses_of(pair[0].pass), shape.uses_of(pair[1].pass));
            let shared = || {
                first.iter().flat_map(|a| second.iter().filter(|b| meet(a, b)).map(move |b| (a, b)))
            };
            if !shared().any(|(a, b)| a.scope.writes() || b.scope.writes()) {
                continue;
            }
            let at = 2 * index + 3;
            assert!(
                is_rejected(&sound, &with_batch(&sound, at, Vec::clear)),
                "seed {seed}, step {index}"
            );
            let needs_flush = shared().any(|(a, _)| a.scope.writes());
            for (kind, damage) in
                stages.iter().chain(access.iter().filter(|_| needs_flush)).enumerate()
            {
                let damaged = with_batch(&sound, at, |batch| batch.iter_mut().for_each(damage));
                assert!(is_rejected(&sound, &damaged), "seed {seed}, step {index}, damage {kind}");
                tried += 1;
            }
        }
    }
    assert!(tried > 3000, "only {tried} cases");
}

#[test]
fn no_single_transition_can_be_removed_and_few_other_barriers() {
    let (mut all, mut rejected) = (0, 0);
    for seed in 0..300 {
        let (shape, plan) = compiled(seed);
        let sound = events(&shape, &plan, 0);
        for (at, event) in sound.iter().enumerate() {
            let Event::Barriers(batch) = event else { continue };
            for (index, barrier) in batch.iter().enumerate() {
                let is_rejected =
                    is_rejected(&sound, &with_batch(&sound, at, |batch| drop(batch.remove(index))));
                let keeps_contents = |&(_, _, old, new): &(_, _, Layout, Layout)| {
                    old != new && old != Layout::UNDEFINED
                };
                assert!(
                    is_rejected || !barrier.image.as_ref().is_some_and(keeps_contents),
                    "seed {seed}: {barrier:?}"
                );
                (all, rejected) = (all + 1, rejected + usize::from(is_rejected));
            }
        }
    }
    // The others are covered by a neighbour, with which recording merges them.
    assert!(rejected * 2 > all, "only {rejected} of {all} barriers are needed");
}

#[test]
fn frames_in_flight_race_without_the_opening_barrier() {
    let mut tried = 0;
    for seed in 0..3000 {
        let (shape, plan) = compiled(seed);
        let steps = &plan.schedule.steps;
        let (first, last) =
            (shape.uses_of(steps[0].pass), shape.uses_of(steps[steps.len() - 1].pass));
        let is_buffer_write =
            |it: &&Use| it.scope.writes() && shape.resource_of(it).image().is_none();
        if last.iter().filter(is_buffer_write).any(|a| first.iter().any(|b| meet(a, b))) {
            let sound = events(&shape, &plan, 0);
            let damaged =
                with_batch(&sound, 0, |batch| batch.retain(|barrier| barrier.image.is_some()));
            assert!(is_rejected(&sound, &damaged), "seed {seed}");
            tried += 1;
        }
    }
    assert!(tried > 30, "only {tried} cases");
}

#[test]
fn an_added_memory_overlap_is_rejected_even_with_barriers_to_match() {
    let mut tried = 0;
    for seed in 0..1000 {
        let (shape, plan) = compiled(seed);
        let live: Vec<_> = plan.schedule.steps.iter().map(|step| step.pass).collect();
        let transients = |pass| {
            shape
                .uses_of(pass)
                .iter()
                .filter(|it| shape.resource_of(it).origin == Origin::Transient)
        };
        for pair in live.windows(2) {
            // One pass writes the intruder, and the next needs older contents of the victim.
            let is_spared = |it: &&Use| {
                shape.uses_of(pair[0]).iter().all(|other| other.resource != it.resource)
            };
            let victim =
                transients(pair[1]).filter(is_spared).find(|it| it.effect != Effect::Overwrite);
            let Some((victim, intruder)) =
                victim.zip(transients(pair[0]).find(|it| it.scope.writes()))
            else {
                continue;
            };
            let mut damaged = plan.clone();
            damaged.placements[intruder.resource as usize] =
                plan.placements[victim.resource as usize];
            damaged.schedule =
                barriers::derive(&shape, &live, &damaged.lifetimes, &damaged.placements);
            assert_ne!(
                Checker::default().check_frame(&events(&shape, &damaged, 0)),
                [],
                "seed {seed}"
            );
            tried += 1;
        }
    }
    assert!(tried > 300, "only {tried} cases");
}

#[test]
fn placements_suit_the_device_and_save_memory() {
    let (mut shared, mut unshared) = (0, 0);
    for seed in 0..2000 {
        let ((shape, plan), model) = (compiled(seed), model(seed));
        for (index, at) in
            plan.placements.iter().enumerate().filter_map(|(index, at)| Some((index, (*at)?)))
        {
            let needed = model
                .requirements(index, shape.resources[index].kind, &plan.lifetimes[index].unwrap())
                .unwrap();
            let heap = plan.heaps[at.heap];
            assert!(
                at.size >= needed.size
                    && at.end() <= heap.size
                    && heap.alignment >= needed.alignment
            );
            assert_eq!(
                [
                    at.offset % needed.alignment,
                    at.offset % model.page_size,
                    at.size % model.page_size
                ],
                [0; 3]
            );
            assert!(
                heap.memory_type_bits != 0 && heap.memory_type_bits & !needed.memory_type_bits == 0
            );
            unshared += at.size;
        }
        shared += plan.heaps.iter().map(|heap| heap.size).sum::<u64>();
    }
    assert!(shared < unshared * 9 / 10, "{shared} of {unshared} bytes");
}

/// Marks `pass` and, by searching back from each cell that it needs, all that it depends on.
fn mark_live(shape: &Shape, pass: usize, is_live: &mut [bool]) {
    if std::mem::replace(&mut is_live[pass], true) {
        return;
    }
    for usage in shape.uses_of(pass).iter().filter(|it| it.effect != Effect::Overwrite) {
        shape.resource_of(usage).for_cells(usage.part, |_, part| {
            let writes = |it: &Use| it.effect != Effect::Read && meet(it, &Use { part, ..*usage });
            if let Some(writer) =
                (0..pass).rfind(|&earlier| shape.uses_of(earlier).iter().any(writes))
            {
                mark_live(shape, writer, is_live);
            }
        });
    }
}

#[test]
fn exactly_the_passes_that_results_depend_on_run() {
    let mut culled = 0;
    for seed in 0..2000 {
        let (shape, plan) = compiled(seed);
        let mut is_live = vec![false; shape.passes.len()];
        for pass in 0..shape.passes.len() {
            let is_result = |it: &Use| {
                it.effect != Effect::Read && shape.resource_of(it).origin != Origin::Transient
            };
            if shape.passes[pass].is_kept || shape.uses_of(pass).iter().any(is_result) {
                mark_live(&shape, pass, &mut is_live);
            }
        }
        let expected: Vec<_> = (0..is_live.len()).filter(|&pass| is_live[pass]).collect();
        assert_eq!(
            plan.schedule.steps.iter().map(|step| step.pass).collect::<Vec<_>>(),
            expected,
            "seed {seed}"
        );
        culled += shape.passes.len() - expected.len();
    }
    assert!(culled > 1000);
}
