//! What a capture measured: the contents of `profile.json`.

mod file;
mod setup;
#[cfg(test)]
pub(crate) mod synthetic;

pub(crate) use file::FILE_NAME;
pub use setup::Setup;

use crate::statistics::{median, percentile};
use bunraku::zones::Kind;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fmt};

/// The times and counts of a run of frames. Every list in it has one entry for each frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile(pub(crate) Tables);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tables {
    pub(crate) setup: Setup,
    pub(crate) frames: FrameTimes,
    pub(crate) zones: Vec<ZoneTimes>,
    pub(crate) passes: Vec<PassTimes>,
    pub(crate) counters: BTreeMap<String, Vec<f64>>,
}

/// The milliseconds of whole frames.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FrameTimes {
    /// From the frame's first system until the device had finished it.
    pub frame_ms: Vec<f64>,
    /// Processor time, summed over the engine's threads.
    pub cpu_ms: Vec<f64>,
    /// The device's time for all passes.
    pub gpu_ms: Vec<f64>,
    /// The processor time of the process's other threads, which are a software driver's above all.
    pub driver_cpu_ms: Vec<f64>,
    /// The processor time of a fixed sum done before the frame: how fast the machine was just then.
    pub yardstick_ms: Vec<f64>,
}

/// One zone's own times in each frame: without the zones inside it, summed over calls and threads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ZoneTimes {
    /// Its name.
    pub name: String,
    /// `stage`, `system`, `pass`, `code` or `wait`.
    pub kind: String,
    /// How often it was entered.
    pub calls: Vec<u32>,
    /// Processor time.
    pub cpu_ms: Vec<f64>,
    /// Elapsed time, which includes sleeping and being put aside by the system.
    pub wall_ms: Vec<f64>,
}

/// The device's time in each frame for the passes of one name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PassTimes {
    /// Their name.
    pub name: String,
    /// Milliseconds.
    pub gpu_ms: Vec<f64>,
}

impl Profile {
    /// What ran, and on what.
    pub fn setup(&self) -> &Setup {
        &self.0.setup
    }

    /// How many frames there are: at least one.
    pub fn frame_count(&self) -> usize {
        self.0.frames.frame_ms.len()
    }

    /// The times of whole frames.
    pub fn frames(&self) -> &FrameTimes {
        &self.0.frames
    }

    /// Each zone, in the order in which they first ended.
    pub fn zones(&self) -> &[ZoneTimes] {
        &self.0.zones
    }

    /// Each pass, in the order in which they first ran.
    pub fn passes(&self) -> &[PassTimes] {
        &self.0.passes
    }

    /// The engine's counts and the game's plots, by name.
    pub fn counters(&self) -> &BTreeMap<String, Vec<f64>> {
        &self.0.counters
    }
}

impl FrameTimes {
    pub(crate) fn headlines(&self) -> [(&'static str, &[f64]); 3] {
        [("frame", &self.frame_ms), ("CPU", &self.cpu_ms), ("GPU", &self.gpu_ms)]
    }
}

impl ZoneTimes {
    pub(crate) fn is_wait(&self) -> bool {
        self.kind == Kind::Wait.name()
    }
}

/// A small table of the frame, CPU and GPU times.
impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:5} {:>10} {:>10} {:>10}", "ms", "median", "p95", "p99")?;
        for (name, times) in self.frames().headlines() {
            let (p95, p99) = (percentile(times, 95), percentile(times, 99));
            write!(f, "\n{name:5} {:10.3} {p95:10.3} {p99:10.3}", median(times))?;
        }
        Ok(())
    }
}
