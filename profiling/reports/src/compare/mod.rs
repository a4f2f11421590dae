//! Tells a slowdown from noise. `docs/profiling.md` explains the method.

mod burst;
mod drift;
mod estimate;
mod series;
#[cfg(test)]
mod tests;
mod text;

use crate::Profile;
use drift::{Drift, Drifts};
use estimate::Estimate;
use serde::Serialize;
use series::{MIN_FRAMES, Series};

/// The chance that noise alone makes any row of a comparison slower.
const FALSE_ALARM_CHANCE: f64 = 0.02;

/// How large a change must be to count.
#[derive(Clone, Debug)]
#[must_use]
pub struct CompareOptions {
    threshold: f64,
    floor_ms: f64,
    drift: f64,
}

impl Default for CompareOptions {
    fn default() -> Self {
        Self { threshold: 0.1, floor_ms: 0.002, drift: 0.25 }
    }
}

impl CompareOptions {
    /// The share by which a time may grow. The default is 0.1.
    pub fn threshold(self, share: f64) -> Self {
        Self { threshold: share.max(0.0), ..self }
    }

    /// The milliseconds a frame by which a time may grow. The default is 0.002.
    pub fn floor_ms(self, ms: f64) -> Self {
        Self { floor_ms: ms.max(0.0), ..self }
    }

    /// The share by which all times may move together and still be put down to the machine, even
    /// if the captures measured no change in its speed. The default is 0.25.
    pub fn drift(self, share: f64) -> Self {
        Self { drift: share.max(0.0), ..self }
    }
}

/// Which clock a row is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Measure {
    /// A zone's own processor time.
    Cpu,
    /// The time from a zone's start to its end, where it sleeps or waits for other threads.
    Elapsed,
    /// A pass's time on the device.
    Gpu,
}

/// What a row shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// Grown by more than its uncertainty, the threshold and the floor.
    Slower,
    /// Shrunk by as much.
    Faster,
    /// Neither.
    Same,
    /// Only the second capture has it. Its cost counts in the total.
    Added,
    /// Only the first capture has it.
    Removed,
}

/// One zone, pass or total in both captures.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Its name.
    pub name: String,
    /// A zone's kind, `pass`, or `total`.
    pub kind: String,
    /// Which clock.
    pub measure: Measure,
    /// Its time a frame in the first capture, as measured: the mean of its blocks.
    pub before_ms: f64,
    /// The same in the second.
    pub after_ms: f64,
    /// The share by which it grew, once the machine's drift is taken out. `None` where there is
    /// too little to judge by.
    pub change: Option<f64>,
    /// The least and the most that this share can be, given the noise. `None` too for a slowdown
    /// in one stretch of the frames.
    pub interval: Option<[f64; 2]>,
    /// What that comes to.
    pub verdict: Verdict,
}

/// The changes from one profile to another. It prints as a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The rows by measure, each total first and then the costliest.
    pub changes: Vec<Change>,
    /// The share by which CPU times grew together, and which was put down to the machine.
    pub cpu_drift: f64,
    /// The same for the device.
    pub gpu_drift: f64,
    /// What makes the captures less than comparable.
    pub warnings: Vec<String>,
}

impl Comparison {
    /// Compares the frames that both have, each with the frame of its number.
    pub fn new(before: &Profile, after: &Profile, options: &CompareOptions) -> Self {
        let all = Series::of_all([before, after]);
        let drifts = Drifts::new([before, after], &all, options.drift);
        // Bonferroni's correction, over the rows that are large enough to be called slower.
        let candidates = all.iter().filter(|series| series.after_ms() > options.floor_ms).count();
        let chance = FALSE_ALARM_CHANCE / candidates.max(1) as f64;
        let change = |it: &Series| Change::new(it, drifts.of(it.measure), chance, options);
        Self {
            changes: all.iter().map(change).collect(),
            cpu_drift: drifts.cpu.excused.exp_m1(),
            gpu_drift: drifts.gpu.excused.exp_m1(),
            warnings: warnings(before, after),
        }
    }

    /// The rows that are slower.
    pub fn slowdowns(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.verdict == Verdict::Slower)
    }

    /// Whether there are any.
    pub fn has_slowdown(&self) -> bool {
        self.slowdowns().next().is_some()
    }
}

impl Change {
    fn new(series: &Series, drift: &Drift, chance: f64, options: &CompareOptions) -> Self {
        let estimate = Estimate::new(series, drift, chance);
        let verdict = match (&series.before, &series.after, estimate) {
            (None, ..) => Verdict::Added,
            (_, None, _) => Verdict::Removed,
            (.., Some(estimate)) => judge(estimate, series, drift, options),
            (.., None) => Verdict::Same,
        };
        let steady = Self {
            name: series.name.clone(),
            kind: series.kind.clone(),
            measure: series.measure,
            before_ms: series.before_ms(),
            after_ms: series.after_ms(),
            change: estimate.map(|it| it.growth.exp_m1()),
            interval: estimate
                .map(|it| [-it.margin, it.margin].map(|end| (it.growth + end).exp_m1())),
            verdict,
        };
        match burst::growth(series, drift, options.floor_ms).filter(|it| *it > options.threshold) {
            Some(change) if verdict != Verdict::Slower => {
                Self { change: Some(change), interval: None, verdict: Verdict::Slower, ..steady }
            }
            _ => steady,
        }
    }
}

fn judge(estimate: Estimate, series: &Series, drift: &Drift, options: &CompareOptions) -> Verdict {
    let (verdict, sign, larger_ms) = match estimate.growth > 0.0 {
        true => (Verdict::Slower, 1.0, series.after_ms()),
        false => (Verdict::Faster, -1.0, series.before_ms()),
    };
    let (size, threshold) = (estimate.growth.abs(), options.threshold.ln_1p());
    let size_ms = larger_ms * (1.0 - (-size).exp());
    // A row that stood still while the game sped up around it has not become slower.
    let own_movement = sign * estimate.measured_growth - (sign * drift.measured).min(0.0);
    let counts = size > estimate.margin.max(threshold)
        && size_ms > options.floor_ms
        && own_movement > threshold / 2.0;
    if counts { verdict } else { Verdict::Same }
}

fn warnings(before: &Profile, after: &Profile) -> Vec<String> {
    let mut warnings = before.setup().differences(after.setup());
    let (first, second) = (before.frame_count(), after.frame_count());
    let shared = first.min(second);
    if first != second {
        warnings.push(format!("{first} frames, then {second}: the first {shared} are compared"));
    }
    if shared < MIN_FRAMES {
        warnings.push(format!(
            "{shared} frames are too few to tell a change from noise; capture at least {MIN_FRAMES}, better 300"
        ));
    }
    warnings
}
