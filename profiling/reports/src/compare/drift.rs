//! How much of a change is the machine's. All growths are logarithms of ratios.

use super::{
    Measure,
    series::{Blocks, Series, growth},
};
use crate::{
    Profile,
    statistics::{median, spread},
};

/// With fewer rows, one or two real changes would pass for drift.
const MIN_WITNESSES: usize = 5;
/// Shorter times are mostly the clock's own.
const LEAST_WITNESS_MS: f64 = 0.002;
/// A whole run moves a row by this much, for one through the layout of memory.
const RUN_NOISE: f64 = 0.04;
/// A time that depends on waking threads moves more.
const WAKING_NOISE: f64 = 0.1;
/// Other programs delay a software driver's passes unevenly: the share of a change in their load,
/// and of its scatter within a run, that a single pass may see on top of the others.
const LOAD_CHANGE_SHARE: f64 = 0.7;
const LOAD_SCATTER_SHARE: f64 = 0.7;

/// What the rows of one measure did together.
#[derive(Clone)]
pub(super) struct Drift {
    /// The growth that the machine is known to have caused.
    pub(super) measured: f64,
    /// The growth that is put down to the machine.
    pub(super) excused: f64,
    /// The same for each block.
    pub(super) by_block: Vec<f64>,
    /// The standard deviation of what a whole run adds to one row, and which no block shows.
    pub(super) run_noise: f64,
}

pub(super) struct Drifts {
    pub(super) cpu: Drift,
    pub(super) gpu: Drift,
    elapsed: Drift,
}

impl Drifts {
    /// `allowance` is the share that is excused even where nothing was measured.
    pub(super) fn new(profiles: [&Profile; 2], all: &[Series], allowance: f64) -> Self {
        let blocks = Blocks::shared_by(profiles);
        let growth_of = |lists: [&[f64]; 2]| {
            let [before, after] = lists.map(|list| blocks.summarise(list, median));
            median(&before.iter().zip(after).map(|(a, b)| growth(*a, b)).collect::<Vec<_>>())
        };
        let drift = |measure, measured| Drift::new(all, measure, measured, allowance.ln_1p());

        let cpu = drift(Measure::Cpu, growth_of(profiles.map(|it| &*it.frames().yardstick_ms)));
        let gpu = if profiles.iter().all(|it| it.setup().is_software && it.setup().has_thread_clock)
        {
            let loads = profiles.map(load_on_software_driver);
            let load = growth_of(loads.each_ref().map(Vec::as_slice));
            let scatter = loads.iter().map(|it| spread(it) / median(it)).fold(0.0, f64::max);
            let load_noise = (load * LOAD_CHANGE_SHARE).hypot(scatter * LOAD_SCATTER_SHARE);
            let noise = load_noise.hypot(WAKING_NOISE / 2.0);
            drift(Measure::Gpu, cpu.measured + load).with_more_noise(noise)
        } else {
            drift(Measure::Gpu, 0.0)
        };
        let elapsed = cpu.clone().with_more_noise(gpu.run_noise.hypot(WAKING_NOISE));
        Self { cpu, gpu, elapsed }
    }

    pub(super) fn of(&self, measure: Measure) -> &Drift {
        match measure {
            Measure::Cpu => &self.cpu,
            Measure::Elapsed => &self.elapsed,
            Measure::Gpu => &self.gpu,
        }
    }
}

/// Each frame's elapsed time for the processor time that it got, which grows on a busy machine.
fn load_on_software_driver(profile: &Profile) -> Vec<f64> {
    let frames = profile.frames().gpu_ms.iter().zip(&profile.frames().driver_cpu_ms);
    frames.map(|(elapsed, cpu)| growth(*cpu, *elapsed).exp()).collect()
}

impl Drift {
    /// Takes the median row's growth for the machine's, as far as `measured` or `allowance` covers
    /// it. The rest stays in every row, so a slowdown of everything still shows.
    fn new(all: &[Series], measure: Measure, measured: f64, allowance: f64) -> Self {
        let witnesses: Vec<_> = all
            .iter()
            .filter(|it| it.measure == measure && !it.is_total())
            .filter(|it| it.before_ms().min(it.after_ms()) > LEAST_WITNESS_MS)
            .map(Series::growths)
            .collect();
        let common_growth = |block: usize| {
            let growths: Vec<_> = witnesses.iter().filter_map(|it| it[block]).collect();
            if growths.len() < MIN_WITNESSES { measured } else { median(&growths) }
        };
        let common: Vec<_> = (0..all[0].growths().len()).map(common_growth).collect();
        let overall = median(&common);
        let excused = overall.clamp(measured.min(-allowance), measured.max(allowance));
        let by_block = common.iter().map(|it| it - overall + excused).collect();
        Self { measured, excused, by_block, run_noise: RUN_NOISE }
    }

    fn with_more_noise(self, noise: f64) -> Self {
        Self { run_noise: self.run_noise.hypot(noise), ..self }
    }
}
