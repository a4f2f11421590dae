//! The frame rate and what frames cost, averaged so that they can be read.

use crate::{Anchor, Element, GameUi, Theme, UiSettings};
use bunraku::{FrameStats, prelude::*};
use std::time::Instant;

/// The seconds that one reading covers, and stays for.
const WINDOW: f64 = 0.5;

/// Sums over some frames, and the longest of them.
#[derive(Clone, Copy, Default)]
struct Reading {
    frames: f64,
    seconds: f64,
    peak: f64,
    cpu_ms: f64,
    draw_calls: f64,
    triangles: f64,
}

#[derive(Default)]
struct Meter {
    growing: Reading,
    shown: Option<Reading>,
}

impl Meter {
    fn add(&mut self, seconds: f64, stats: &FrameStats) {
        let sums = &mut self.growing;
        sums.frames += 1.0;
        sums.seconds += seconds;
        sums.peak = sums.peak.max(seconds);
        sums.cpu_ms += stats.cpu_ms;
        sums.draw_calls += stats.draw_calls as f64;
        sums.triangles += stats.triangles as f64;
        if sums.seconds >= WINDOW {
            self.shown = Some(std::mem::take(sums));
        }
    }

    /// Each row's label, value, decimals and unit.
    fn rows(&self) -> Option<[(&'static str, f64, usize, &'static str); 6]> {
        let Reading { frames, seconds, peak, cpu_ms, draw_calls, triangles } = self.shown?;
        Some([
            ("Rate", frames / seconds, 1, " fps"),
            ("Mean", 1e3 * seconds / frames, 1, " ms"),
            ("Peak", 1e3 * peak, 1, " ms"),
            ("Engine CPU", cpu_ms / frames, 2, " ms"),
            ("Draw calls", draw_calls / frames, 0, ""),
            ("Triangles", triangles / frames / 1e3, 1, " k"),
        ])
    }

    fn declare(&self, screen: &Element, theme: &Theme) {
        let panel = screen.column().anchor(Anchor::TopRight).width(216.0).gap(1.0).text_size(15.0);
        let backing = crate::Color::from(theme.panel).with_alpha(0.75);
        panel.padding(14.0, 10.0).radius(theme.radius * 0.7).fill(backing);
        let Some(rows) = self.rows() else { return drop(panel.text("Measuring…")) };
        for (label, value, decimals, unit) in rows {
            let row = panel.row();
            row.text(label).grow(1.0).opacity(0.7);
            row.text(format_args!("{value:.decimals$}{unit}")).bold();
        }
    }
}

/// It reads the wall's clock, since the game's gives a slow frame less than its time.
pub(crate) fn system() -> System {
    let mut running: Option<(Meter, Instant)> = None;
    System::exclusive("measure frames", move |game| {
        if !game.settings.get::<UiSettings>().frame_stats {
            running = None;
            return Ok(());
        }
        let now = Instant::now();
        let (meter, last_frame) = running.get_or_insert_with(|| (Meter::default(), now));
        let elapsed = now - std::mem::replace(last_frame, now);
        if let Some(stats) = game.frame_stats() {
            meter.add(elapsed.as_secs_f64(), stats);
        }
        meter.declare(&game.ui(), game.settings.get());
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reading_covers_half_a_second_and_then_forgets_its_peak() {
        let (mut meter, mut stats) = (Meter::default(), FrameStats::default());
        let values = |meter: &Meter| meter.rows().map(|rows| rows.map(|it| it.1));
        for (seconds, calls) in [(0.125, 10), (0.25, 20), (0.0625, 30), (0.0625, 40)] {
            assert_eq!(values(&meter), None);
            (stats.draw_calls, stats.triangles, stats.cpu_ms) = (calls, 100 * calls, seconds);
            meter.add(seconds, &stats);
        }
        assert_eq!(values(&meter), Some([8.0, 125.0, 250.0, 0.125, 25.0, 2.5]));
        (0..8).for_each(|_| meter.add(0.0625, &stats));
        assert_eq!(values(&meter), Some([16.0, 62.5, 62.5, 0.0625, 40.0, 4.0]));
    }
}
