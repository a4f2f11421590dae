//! Faults on purpose, to see how a program bears them.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use parking_lot::Mutex;

use crate::error::{GpuError, Result};
use crate::{Device, DeviceOptions};

const VARIABLE: &str = "BUNRAKU_SIMULATE";

/// What [`Device::simulate`] can make go wrong. Each takes the place of an earlier one of its kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The device is lost for good after this many more submissions.
    LostDevice(u64),
    /// A window's surface is lost once, after this many more of its images were presented.
    LostSurface(u64),
    /// Memory runs out after this many more allocations and Vulkan objects of any kind.
    OutOfMemory(u64),
    /// All allocations together may take this many bytes.
    MemoryLimit(u64),
    /// New memory holds NaN where the host can reach it, as it can all of a software driver's.
    DirtyMemory,
}

impl Device {
    /// Brings a fault about. The variable `BUNRAKU_SIMULATE` does so for any program.
    pub fn simulate(&self, fault: Fault) {
        let faults = &self.context.faults;
        match fault {
            Fault::LostDevice(0) => self.context.is_lost.store(true, Relaxed),
            Fault::LostDevice(submissions) => faults.submissions.set(Some(submissions)),
            Fault::LostSurface(images) => faults.presents.set(Some(images)),
            Fault::OutOfMemory(objects) => faults.objects.set(Some(objects)),
            Fault::MemoryLimit(bytes) => faults.memory_limit.store(bytes, Relaxed),
            Fault::DirtyMemory => faults.dirties_memory.store(true, Relaxed),
        }
    }
}

/// The faults that a device has coming.
pub(crate) struct Faults {
    pub(crate) submissions: Countdown,
    pub(crate) presents: Countdown,
    pub(crate) objects: Countdown,
    pub(crate) memory_limit: AtomicU64,
    pub(crate) dirties_memory: AtomicBool,
}

impl Default for Faults {
    fn default() -> Self {
        let [submissions, presents, objects] = Default::default();
        let (memory_limit, dirties_memory) = (u64::MAX.into(), false.into());
        Self { submissions, presents, objects, memory_limit, dirties_memory }
    }
}

/// How many more times something succeeds, if not for ever.
#[derive(Default)]
pub(crate) struct Countdown(Mutex<Option<u64>>);

impl Countdown {
    pub(crate) fn set(&self, left: Option<u64>) {
        *self.0.lock() = left;
    }

    /// Counts one attempt, and tells whether that fails.
    pub(crate) fn fails(&self) -> bool {
        self.0.lock().as_mut().is_some_and(|left| {
            let before = std::mem::replace(left, left.saturating_sub(1));
            before == 0
        })
    }
}

/// Changes `options` as the environment asks, and returns the faults that it names.
pub(super) fn from_environment(options: &mut DeviceOptions) -> Result<Vec<Fault>> {
    let text = std::env::var_os(VARIABLE).unwrap_or_default();
    let mut faults = Vec::new();
    for word in text.to_string_lossy().split(',').map(str::trim).filter(|it| !it.is_empty()) {
        let (name, number) = word.split_once('=').unwrap_or((word, ""));
        match (name, number.parse::<u64>()) {
            ("lost-device", Ok(count)) => faults.push(Fault::LostDevice(count)),
            ("lost-surface", Ok(count)) => faults.push(Fault::LostSurface(count)),
            ("out-of-memory", Ok(count)) => faults.push(Fault::OutOfMemory(count)),
            ("memory-mib", Ok(mib)) => faults.push(Fault::MemoryLimit(mib.saturating_mul(1 << 20))),
            _ if word == "dirty-memory" => faults.push(Fault::DirtyMemory),
            _ if word == "least-device" => options.is_least_capable = true,
            _ => {
                let problem = format!(
                    "{word:?} is no fault: put commas between any of lost-device=N, \
                     lost-surface=N, out-of-memory=N, memory-mib=N, dirty-memory and least-device"
                );
                return Err(GpuError::invalid(VARIABLE, problem));
            }
        }
    }
    Ok(faults)
}
