//! The processor time of a thread.

use cpu_time::ThreadTime;
use std::{
    sync::LazyLock,
    time::{Duration, Instant},
};

/// Whether the system counts a thread's processor time finely enough to time a zone. Windows counts
/// in steps of 16 ms; there, a zone's processor time is its elapsed time, and a wait's is zero.
pub fn has_thread_clock() -> bool {
    static IS_FINE: LazyLock<bool> = LazyLock::new(|| (0..4).all(|_| advances_while_busy()));
    *IS_FINE
}

fn advances_while_busy() -> bool {
    let (before, start) = (thread_time(), Instant::now());
    while start.elapsed() < Duration::from_micros(20) {}
    thread_time() > before
}

pub(crate) fn thread_time() -> Duration {
    ThreadTime::try_now().map(|time| time.as_duration()).unwrap_or_default()
}
