//! One row's growth and its uncertainty, as logarithms of ratios.
//!
//! Rows feel a slow machine differently: arithmetic little, system calls much. So a line is fitted
//! to a row's growth against the drift, block by block, and read off where the drift is zero.

use super::{
    drift::Drift,
    series::{MIN_BLOCKS, Series},
};
use crate::statistics::{errors_exceeded_by_chance, mean, median, spread};

/// How far the line's slope is expected to lie from 1, before the blocks say more.
const SLOPE_DOUBT: f64 = 0.3;
/// What stays of that doubt, since drift between runs need not be of the kind seen within them.
const LASTING_SLOPE_DOUBT: f64 = 0.1;
/// A block further from the line than this many standard deviations is pulled in to there.
const OUTLIER_LIMIT: f64 = 2.5;
/// What a run adds to a row however short it is. Rows other than systems call the driver or the
/// operating system, whose cost depends on which threads happen to be asleep.
const SYSTEM_NOISE_MS: f64 = 0.0003;
const OTHER_NOISE_MS: f64 = 0.008;
const LEAST_SCATTER: f64 = 0.005;
const FITTING_ROUNDS: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Estimate {
    /// With the drift taken out.
    pub(super) growth: f64,
    /// What noise exceeds only by the given chance.
    pub(super) margin: f64,
    /// With the drift left in.
    pub(super) measured_growth: f64,
}

impl Estimate {
    pub(super) fn new(series: &Series, drift: &Drift, chance: f64) -> Option<Self> {
        let blocks = drift.by_block.iter().zip(series.growths());
        let (drifts, growths): (Vec<f64>, Vec<f64>) =
            blocks.filter_map(|(drift, growth)| Some((*drift, growth?))).unzip();
        if growths.len() < MIN_BLOCKS {
            return None;
        }
        // A total is made of the rows that define the drift, and so follows it more closely.
        let doubt = if series.is_total() { SLOPE_DOUBT / 2.0 } else { SLOPE_DOUBT };
        let refit = |line: Line, _| line.refit(&drifts, &growths, doubt);
        let line = (0..FITTING_ROUNDS).fold(Line { slope: 1.0, at_zero: 0.0, error: 0.0 }, refit);

        let within_runs =
            line.error * errors_exceeded_by_chance(chance, growths.len() as f64 - 2.0);
        let noise_ms = if series.is_system() { SYSTEM_NOISE_MS } else { OTHER_NOISE_MS };
        let run_noise = (drift.run_noise)
            .hypot(mean(&drifts) * LASTING_SLOPE_DOUBT)
            .hypot((noise_ms / series.larger_ms()).min(1.0));
        let between_runs = run_noise * errors_exceeded_by_chance(chance, f64::INFINITY);
        let margin = within_runs.hypot(between_runs);
        Some(Self { growth: line.at_zero, margin, measured_growth: median(&growths) })
    }
}

struct Line {
    slope: f64,
    at_zero: f64,
    /// The standard error of `at_zero`.
    error: f64,
}

impl Line {
    /// Least squares with the slope drawn towards 1, after pulling in this line's outliers.
    fn refit(&self, xs: &[f64], ys: &[f64], slope_doubt: f64) -> Self {
        let offsets: Vec<_> = xs.iter().zip(ys).map(|(x, y)| y - self.slope * x).collect();
        let (middle, limit) =
            (median(&offsets), spread(&offsets).max(LEAST_SCATTER) * OUTLIER_LIMIT);
        let offsets: Vec<_> =
            offsets.iter().map(|it| it.clamp(middle - limit, middle + limit)).collect();

        let (count, mean_x, mean_offset) = (xs.len() as f64, mean(xs), mean(&offsets));
        let centred = || xs.iter().zip(&offsets).map(|(x, it)| (x - mean_x, it - mean_offset));
        let variance = centred().map(|(_, it)| it * it).sum::<f64>() / (count - 2.0) + 1e-6;
        let prior = slope_doubt.powi(-2);
        let precision = centred().map(|(x, _)| x * x).sum::<f64>() / variance + prior;
        let pull = centred().map(|(x, it)| x * it).sum::<f64>() / variance;
        let tilt = (pull + (1.0 - self.slope) * prior) / precision;
        Self {
            slope: self.slope + tilt,
            at_zero: mean_offset - tilt * mean_x,
            error: (variance / count + mean_x * mean_x / precision).sqrt(),
        }
    }
}
