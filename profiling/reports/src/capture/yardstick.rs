//! A fixed piece of work, whose time tells a slow machine from a slow game.
//!
//! Profiles of one format version must all use the same work.

use super::stopwatch::thread_time;
use bunraku::zones::has_thread_clock;
use std::{
    hint::black_box,
    time::{Duration, Instant},
};

/// They fit the first-level cache, so the work pushes little of the game's data out.
const VALUES: usize = 2048;
const ROUNDS: usize = 32;

pub(super) struct Yardstick(Vec<f32>);

impl Yardstick {
    pub(super) fn new() -> Self {
        Self(vec![1.0; VALUES])
    }

    pub(super) fn measure(&mut self) -> Duration {
        let (cpu_start, start) = (thread_time(), Instant::now());
        for _ in 0..ROUNDS {
            // Independent sums fill the core as game code does, so a busy sibling thread shows.
            for value in &mut self.0 {
                *value = black_box(*value) * 0.5 + 1.0;
            }
        }
        if has_thread_clock() { thread_time().saturating_sub(cpu_start) } else { start.elapsed() }
    }
}
