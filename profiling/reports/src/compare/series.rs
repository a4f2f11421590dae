//! Pairs the lists of two profiles, and cuts them into blocks.
//!
//! Neighbouring frames share their noise, so blocks of frames are what counts as independent.

use super::Measure;
use crate::{
    Profile,
    statistics::{mean, percentile},
};
use bunraku::zones::Kind;
use std::{borrow::Cow, collections::BTreeMap};

const MAX_BLOCKS: usize = 20;
/// Fewer blocks say too little about their own scatter.
pub(super) const MIN_BLOCKS: usize = 5;
const MIN_BLOCK_FRAMES: usize = 2;
pub(super) const MIN_FRAMES: usize = MIN_BLOCKS * MIN_BLOCK_FRAMES;
/// A zone gets an elapsed row where that time is this many times its processor time.
const BLOCKING_FACTOR: f64 = 1.25;
/// The clocks of one zone differ by this much in any case.
const LEAST_BLOCKED_MS: f64 = 0.005;
/// Keeps the ratio of two times finite.
const LEAST_MS: f64 = 1e-4;
const TOTAL: &str = "total";

/// One zone, pass or total: its milliseconds a frame in each block of each capture that has it.
pub(super) struct Series {
    pub(super) measure: Measure,
    pub(super) kind: String,
    pub(super) name: String,
    pub(super) before: Option<Vec<f64>>,
    pub(super) after: Option<Vec<f64>>,
}

impl Series {
    /// In the order of a comparison's rows.
    pub(super) fn of_all(profiles: [&Profile; 2]) -> Vec<Self> {
        let blocks = Blocks::shared_by(profiles);
        let is_software = profiles.iter().any(|profile| profile.setup().is_software);
        let mut paired = BTreeMap::<_, [Option<Vec<f64>>; 2]>::new();
        for (side, profile) in profiles.into_iter().enumerate() {
            for (key, times) in lists(profile) {
                let summary = summary_for(key.0, is_software);
                paired.entry(key).or_default()[side] = Some(blocks.summarise(&times, summary));
            }
        }
        let blocking: Vec<_> = profiles.into_iter().flat_map(blocking_zones).collect();
        paired.retain(|key, _| key.0 != Measure::Elapsed || blocking.contains(&(key.1, key.2)));
        let mut all: Vec<_> = paired
            .into_iter()
            .map(|((measure, kind, name), [before, after])| Self {
                measure,
                kind: kind.into(),
                name: name.into(),
                before,
                after,
            })
            .collect();
        all.sort_by(|a, b| b.larger_ms().total_cmp(&a.larger_ms()));
        all.sort_by_key(|series| (series.measure, !series.is_total()));
        all
    }

    pub(super) fn is_total(&self) -> bool {
        self.kind == TOTAL
    }

    pub(super) fn is_system(&self) -> bool {
        self.kind == Kind::System.name()
    }

    pub(super) fn before_ms(&self) -> f64 {
        self.before.as_deref().map_or(0.0, mean)
    }

    pub(super) fn after_ms(&self) -> f64 {
        self.after.as_deref().map_or(0.0, mean)
    }

    pub(super) fn larger_ms(&self) -> f64 {
        self.before_ms().max(self.after_ms())
    }

    /// Each block's growth, as the logarithm of the ratio. `None` where it was idle both times.
    pub(super) fn growths(&self) -> Vec<Option<f64>> {
        let idle_ms = self.larger_ms() / 20.0;
        let pairs = self.before.iter().flatten().zip(self.after.iter().flatten());
        pairs.map(|(a, b)| (a.max(*b) > idle_ms).then(|| growth(*a, *b))).collect()
    }
}

pub(super) fn growth(before_ms: f64, after_ms: f64) -> f64 {
    (after_ms.max(LEAST_MS) / before_ms.max(LEAST_MS)).ln()
}

type Key<'a> = (Measure, &'a str, &'a str);

/// The total leaves out waits and the pool's idle spinning, which the system's scheduler decides.
fn lists(profile: &Profile) -> Vec<(Key<'_>, Cow<'_, [f64]>)> {
    let zones = || profile.zones().iter().filter(|zone| !zone.is_wait());
    let total = (0..profile.frame_count()).map(|frame| zones().map(|it| it.cpu_ms[frame]).sum());
    let mut lists = vec![
        ((Measure::Cpu, TOTAL, "all zones"), total.collect()),
        ((Measure::Gpu, TOTAL, "all passes"), Cow::from(&profile.frames().gpu_ms)),
    ];
    for zone in zones() {
        lists.push(((Measure::Cpu, &zone.kind, &zone.name), Cow::from(&zone.cpu_ms)));
        lists.push(((Measure::Elapsed, &zone.kind, &zone.name), Cow::from(&zone.wall_ms)));
    }
    for pass in profile.passes() {
        lists.push(((Measure::Gpu, "pass", &pass.name), Cow::from(&pass.gpu_ms)));
    }
    lists
}

/// A mean counts work that comes only now and then. But a clock that runs on while another program
/// has the processor is only ever disturbed upwards, and there the least time is the truest.
fn summary_for(measure: Measure, is_software: bool) -> fn(&[f64]) -> f64 {
    match (measure, is_software) {
        (Measure::Cpu, _) | (Measure::Gpu, false) => mean,
        _ => |times| percentile(times, 0),
    }
}

/// The zones that are off the processor in nearly every frame. A busy machine does that to a zone
/// only now and then; a sleep, a lock or a wait for the pool does it always.
fn blocking_zones(profile: &Profile) -> impl Iterator<Item = (&str, &str)> {
    let blocking = profile.zones().iter().filter(|zone| {
        let frames = zone.wall_ms.iter().zip(&zone.cpu_ms);
        let excesses: Vec<_> = frames.map(|(wall, cpu)| wall - cpu * BLOCKING_FACTOR).collect();
        percentile(&excesses, 5) > LEAST_BLOCKED_MS
    });
    blocking.map(|zone| (&*zone.kind, &*zone.name))
}

/// How the frames that both captures have are divided.
#[derive(Clone, Copy)]
pub(super) struct Blocks {
    frames: usize,
    count: usize,
}

impl Blocks {
    pub(super) fn shared_by([before, after]: [&Profile; 2]) -> Self {
        let frames = before.frame_count().min(after.frame_count());
        Self { frames, count: (frames / MIN_BLOCK_FRAMES).clamp(1, MAX_BLOCKS) }
    }

    pub(super) fn summarise(self, times: &[f64], summary: fn(&[f64]) -> f64) -> Vec<f64> {
        let edge = |block| block * self.frames / self.count;
        (0..self.count).map(|block| summary(&times[edge(block)..edge(block + 1)])).collect()
    }
}
