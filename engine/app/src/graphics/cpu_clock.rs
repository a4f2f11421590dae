//! The processor time that the engine's threads have used.

use bunraku_zones::wait;
use cpu_time::ThreadTime;
use std::time::Duration;

/// The processor time so far of this thread and of the pool's.
pub(super) fn own_cpu_time() -> Duration {
    let _zone = wait("read thread clocks");
    if rayon::current_thread_index().is_some() {
        return ask_the_pool();
    }
    kernel::time_of_pool().unwrap_or_else(ask_the_pool) + of_this_thread()
}

fn of_this_thread() -> Duration {
    ThreadTime::try_now().map(|time| time.as_duration()).unwrap_or_default()
}

/// This wakes every thread, and each then looks for work a while: time that the answer includes.
fn ask_the_pool() -> Duration {
    rayon::broadcast(|_| of_this_thread()).into_iter().sum()
}

#[cfg(target_os = "linux")]
mod kernel {
    use std::{fs::File, os::unix::fs::FileExt, sync::LazyLock, time::Duration};

    /// The time of the global pool, whose threads sleep on. That of a thread which is still
    /// running may come with the next reading.
    pub(super) fn time_of_pool() -> Option<Duration> {
        static FILES: LazyLock<Option<Vec<File>>> = LazyLock::new(|| {
            let open = |_: rayon::BroadcastContext<'_>| {
                // Reading its own clock brings a thread's count up to date.
                let least = super::of_this_thread();
                let file = File::open("/proc/thread-self/schedstat").ok()?;
                (time_in(&file)? >= least).then_some(file)
            };
            rayon::broadcast(open).into_iter().collect()
        });
        FILES.as_ref()?.iter().map(time_in).sum()
    }

    fn time_in(file: &File) -> Option<Duration> {
        let mut bytes = [0; 64];
        let length = file.read_at(&mut bytes, 0).ok()?;
        let nanoseconds = str::from_utf8(&bytes[..length]).ok()?.split(' ').next()?;
        nanoseconds.parse().ok().map(Duration::from_nanos)
    }
}

#[cfg(not(target_os = "linux"))]
mod kernel {
    pub(super) fn time_of_pool() -> Option<std::time::Duration> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_work_of_the_pool_counts() {
        let (before, share) = (own_cpu_time(), Duration::from_millis(20));
        let work = |_: rayon::BroadcastContext<'_>| {
            let end = of_this_thread() + share;
            while of_this_thread() < end {}
        };
        let threads = rayon::broadcast(work).len() as u32;
        assert!(own_cpu_time() - before >= share * threads);
    }
}
