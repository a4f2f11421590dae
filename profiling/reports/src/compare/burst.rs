//! A slowdown in one stretch of the frames, which the fit over all blocks takes for outliers.

use super::{Measure, drift::Drift, series::Series};
use crate::statistics::{mean, median};

/// How many times its earlier cost a block must take to be part of a burst.
const BLOCK_FACTOR: f64 = 3.0;
/// How many times its earlier cost the whole row must then take.
const ROW_FACTOR: f64 = 2.0;

/// The share by which a burst made a row grow, with the drift taken out. It takes two blocks in a
/// row, since one stall of the machine can fill a single one.
pub(super) fn growth(series: &Series, drift: &Drift, floor_ms: f64) -> Option<f64> {
    let (before, after) = series.before.as_ref().zip(series.after.as_ref())?;
    let without_drift = |(ms, drift): (&f64, &f64)| ms / drift.max(0.0).exp();
    let after: Vec<_> = after.iter().zip(&drift.by_block).map(without_drift).collect();
    let usual = median(before);
    let is_slow = |block: usize| after[block] > BLOCK_FACTOR * before[block].max(usual);
    let (before_ms, after_ms) = (mean(before), mean(&after));
    let counts = series.measure == Measure::Cpu
        && (1..after.len()).any(|block| is_slow(block - 1) && is_slow(block))
        && after_ms > (ROW_FACTOR * before_ms).max(before_ms + floor_ms);
    counts.then(|| super::series::growth(before_ms, after_ms).exp_m1())
}
