//! What one profiling zone costs, while nothing records and while `profile` does.

use crate::{BenchError, Report};
use bunraku::zones::{Events, Recorder, zone};
use std::{hint::black_box, time::Instant};

const ROUNDS: usize = 200;
/// Zones in a round. Rounds are short, so that most run without being interrupted.
const IDLE_ZONES: u32 = 100_000;
const RECORDED_ZONES: u32 = 200;

/// The benchmark has no options.
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct Options {}

/// A frame of the report is a round of idle zones. `idle_ns` and `recording_ns` are the medians
/// for one zone, the loop around it included. The second is absent in a build without zones.
pub fn run(_: &Options) -> Result<Report, BenchError> {
    let idle_ms: Vec<_> = (0..ROUNDS).map(|_| round_ms(IDLE_ZONES)).collect();
    let recording_ns = Recorder::start().map(|mut recorder| {
        let mut events = Events::default();
        let round = |_| {
            recorder.take(&mut events);
            round_ms(RECORDED_ZONES)
        };
        let recording_ms: Vec<_> = (0..ROUNDS).map(round).collect();
        Report::new("recording", &recording_ms).median_ms() * 1e6 / f64::from(RECORDED_ZONES)
    });
    let report = Report::new("zone", &idle_ms);
    let idle_ns = report.median_ms() * 1e6 / f64::from(IDLE_ZONES);
    Ok(report.with("zones", IDLE_ZONES).with("idle_ns", idle_ns).with("recording_ns", recording_ns))
}

fn round_ms(zones: u32) -> f64 {
    let start = Instant::now();
    for index in 0..zones {
        let _zone = zone("benchmark");
        black_box(index);
    }
    start.elapsed().as_secs_f64() * 1e3
}
