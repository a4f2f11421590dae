//! Runs and times one frame.

use super::yardstick::Yardstick;
use bunraku::{FrameStats, Headless, Result, zones::zone};
use cpu_time::{ProcessTime, ThreadTime};
use std::time::{Duration, Instant};

pub(super) struct Stopwatch {
    yardstick: Yardstick,
    /// This thread's processor time when the last frame ended.
    last_end: Duration,
}

pub(super) struct MeasuredFrame {
    pub(super) start: Instant,
    pub(super) wall: Duration,
    pub(super) engine_cpu: Duration,
    pub(super) process_cpu: Duration,
    pub(super) yardstick: Duration,
    pub(super) stats: FrameStats,
}

impl Stopwatch {
    pub(super) fn new() -> Self {
        Self { yardstick: Yardstick::new(), last_end: thread_time() }
    }

    pub(super) fn measure(&mut self, game: &mut Headless, tick: u64) -> Result<MeasuredFrame> {
        let yardstick = self.yardstick.measure();
        // The engine counts from frame to frame, and so includes the capture's own work.
        let bookkeeping = thread_time().saturating_sub(self.last_end);
        let (process_start, start) = (process_time(), Instant::now());
        let stats = run_frame(game, tick)?;
        let (wall, process_cpu) = (start.elapsed(), process_time().saturating_sub(process_start));
        self.last_end = thread_time();
        let engine_cpu = Duration::from_secs_f64(stats.cpu_ms / 1e3).saturating_sub(bookkeeping);
        Ok(MeasuredFrame { start, wall, engine_cpu, process_cpu, yardstick, stats })
    }
}

fn run_frame(game: &mut Headless, tick: u64) -> Result<FrameStats> {
    let _zone = zone("frame");
    game.app.advance_to_tick(tick)?;
    game.draw()?;
    game.finish()
}

pub(super) fn thread_time() -> Duration {
    ThreadTime::try_now().map(|time| time.as_duration()).unwrap_or_default()
}

fn process_time() -> Duration {
    ProcessTime::try_now().map(|time| time.as_duration()).unwrap_or_default()
}
