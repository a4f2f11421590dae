//! Collects zones in memory.

use crate::{Label, has_thread_clock, listeners::Listener};
use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    thread::ThreadId,
    time::{Duration, Instant},
};

static EVENTS: Mutex<Events> =
    Mutex::new(Events { spans: Vec::new(), gpu_spans: Vec::new(), plots: Vec::new() });

/// Collects the zones and plots of all threads until it is dropped.
#[derive(Debug)]
pub struct Recorder(());

/// What a [`Recorder`] collected, each list in the order of ending.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Events {
    /// The zones that ended.
    pub spans: Vec<Span>,
    /// The passes that the device finished.
    pub gpu_spans: Vec<GpuSpan>,
    /// The values that were plotted.
    pub plots: Vec<(&'static str, f64)>,
}

/// A zone that has ended. Its "own" times leave out the zones inside it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Span {
    /// Which zone.
    pub label: Label,
    /// Where it ran.
    pub thread: Thread,
    /// When it began.
    pub start: Instant,
    /// From its beginning to its end.
    pub wall: Duration,
    /// Its own part of that.
    pub own_wall: Duration,
    /// The processor time that its thread spent in that part.
    pub own_cpu: Duration,
}

/// A pass on the device, placed on the host's clock.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GpuSpan {
    /// The pass.
    pub name: &'static str,
    /// When it began.
    pub start: Instant,
    /// When it ended.
    pub end: Instant,
}

/// The thread of a [`Span`].
#[derive(Clone, Debug)]
pub struct Thread(std::thread::Thread);

impl Thread {
    pub(crate) fn current() -> Self {
        Self(std::thread::current())
    }

    /// Tells it from others of its name.
    pub fn id(&self) -> ThreadId {
        self.0.id()
    }

    /// Its name.
    pub fn name(&self) -> &str {
        self.0.name().unwrap_or("unnamed")
    }
}

impl Recorder {
    /// Starts to collect. Gives `None` while another runs, and without the feature `record`.
    pub fn start() -> Option<Self> {
        // Finding this out takes some microseconds, which no zone should hold.
        has_thread_clock();
        (cfg!(feature = "record") && Listener::Recorder.turn_on()).then(|| {
            events().clear();
            Self(())
        })
    }

    /// Replaces the contents of `taken` with what came since the last call.
    /// The recorder takes over its memory, so steady recording allocates nothing.
    pub fn take(&mut self, taken: &mut Events) {
        taken.clear();
        std::mem::swap(taken, &mut events());
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        Listener::Recorder.turn_off();
    }
}

impl Events {
    fn clear(&mut self) {
        self.spans.clear();
        self.gpu_spans.clear();
        self.plots.clear();
    }
}

#[inline]
pub(crate) fn note(add: impl FnOnce(&mut Events)) {
    if Listener::Recorder.is_on() {
        add(&mut events());
    }
}

fn events() -> MutexGuard<'static, Events> {
    EVENTS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(all(test, feature = "record"))]
mod tests {
    use super::*;
    use crate::{clock::thread_time, current, is_active, plot, wait, zone};

    fn work_for(length: Duration) {
        let start = thread_time();
        while thread_time() - start < length {}
    }

    #[test]
    fn zones_nest_cross_threads_and_are_heard_only_while_a_recorder_runs() {
        let too_early = zone("too early");
        let mut recorder = Recorder::start().unwrap();
        assert!(Recorder::start().is_none());
        drop(too_early);

        let length = Duration::from_millis(2);
        let outer = zone("outer");
        let label = current().unwrap();
        let helper = std::thread::Builder::new().name("helper".into());
        helper.spawn(move || drop(label.enter())).unwrap().join().unwrap();
        for (open, name) in [(zone as fn(_) -> _, "work"), (wait, "sleep")] {
            let _zone = open(name);
            if name == "work" { work_for(length) } else { std::thread::sleep(length) }
        }
        plot("height", 3.5);
        drop(outer);

        let mut events = Events::default();
        recorder.take(&mut events);
        let [shared, work, sleep, outer] = &events.spans[..] else { panic!("{events:?}") };
        assert_eq!((shared.label, shared.thread.name()), (outer.label, "helper"));
        assert_eq!([work, sleep, outer].map(|span| span.label.name), ["work", "sleep", "outer"]);
        assert_eq!(outer.own_wall, outer.wall - work.wall - sleep.wall);
        assert!(work.own_cpu >= length || !has_thread_clock());
        assert!(sleep.wall >= length && sleep.own_cpu < sleep.wall);
        assert_eq!(events.plots, [("height", 3.5)]);

        recorder.take(&mut events);
        assert!(events.spans.is_empty() && events.plots.is_empty());
        drop(recorder);
        assert!(!is_active());
    }
}
