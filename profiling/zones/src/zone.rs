//! Opening and closing zones.

use crate::{
    Kind, Label, Span, Thread, clock, has_thread_clock, is_active, listeners::Listener, recorder,
    tracy,
};
use std::{
    cell::RefCell,
    marker::PhantomData,
    panic::Location,
    time::{Duration, Instant},
};

thread_local! {
    /// This thread's open zones, the innermost last.
    static OPEN: RefCell<Vec<Open>> = const { RefCell::new(Vec::new()) };
}

/// A span of time on one thread, which ends when this is dropped. Zones nest: drop the newest first.
#[must_use = "the zone ends when this is dropped; bind it to a name such as `_zone`"]
pub struct Zone {
    is_open: bool,
    stays_on_its_thread: PhantomData<*const ()>,
}

/// Opens a zone around some work.
#[inline]
#[track_caller]
pub fn zone(name: &'static str) -> Zone {
    Label::new(Kind::Code, name).enter()
}

/// Opens a zone around a sleep. `compare` does not count a longer wait as a slowdown.
#[inline]
#[track_caller]
pub fn wait(name: &'static str) -> Zone {
    Label::new(Kind::Wait, name).enter()
}

/// The label of this thread's innermost zone, while anything listens.
/// Enter it in the jobs that other threads do for that zone, and their time is added to it.
#[inline]
pub fn current() -> Option<Label> {
    is_active().then(|| OPEN.with_borrow(|open| open.last().map(|zone| zone.label)))?
}

impl Label {
    /// Opens a zone with this label.
    #[inline]
    #[track_caller]
    pub fn enter(self) -> Zone {
        let is_open = is_active() && open(self, Location::caller());
        Zone { is_open, stays_on_its_thread: PhantomData }
    }
}

impl Drop for Zone {
    #[inline]
    fn drop(&mut self) {
        if cfg!(feature = "record") && self.is_open {
            close();
        }
    }
}

struct Open {
    label: Label,
    timer: Option<Timer>,
    _in_tracy: Option<tracy::Span>,
}

struct Timer {
    start: Instant,
    cpu_start: Duration,
    /// Of the zones that have ended directly inside it.
    inner_wall: Duration,
    inner_cpu: Duration,
}

/// Returns false on a thread that is already ending.
#[cold]
fn open(label: Label, place: &'static Location<'static>) -> bool {
    let _in_tracy = Listener::Tracy.is_on().then(|| tracy::open(label, place)).flatten();
    let timer = Listener::Recorder.is_on().then(Timer::start);
    OPEN.try_with(|open| open.borrow_mut().push(Open { label, timer, _in_tracy })).is_ok()
}

#[cold]
fn close() {
    let span = OPEN.try_with(|open| {
        let mut open = open.borrow_mut();
        let zone = open.pop()?;
        let outer = open.last_mut().and_then(|outer| outer.timer.as_mut());
        Some(zone.timer?.stop(zone.label, outer))
    });
    if let Ok(Some(span)) = span {
        recorder::note(|events| events.spans.push(span));
    }
}

impl Timer {
    fn start() -> Self {
        let (start, cpu_start) = (Instant::now(), clock::thread_time());
        Self { start, cpu_start, inner_wall: Duration::ZERO, inner_cpu: Duration::ZERO }
    }

    fn stop(self, label: Label, outer: Option<&mut Self>) -> Span {
        let cpu = clock::thread_time().saturating_sub(self.cpu_start);
        let wall = self.start.elapsed();
        if let Some(outer) = outer {
            outer.inner_wall += wall;
            outer.inner_cpu += cpu;
        }
        let own_wall = wall.saturating_sub(self.inner_wall);
        let own_cpu = match (has_thread_clock(), label.kind) {
            (true, _) => cpu.saturating_sub(self.inner_cpu),
            (false, Kind::Wait) => Duration::ZERO,
            (false, _) => own_wall,
        };
        Span { label, thread: Thread::current(), start: self.start, wall, own_wall, own_cpu }
    }
}
