//! The frame times as an SVG chart.

use super::{
    hitches::{Hitch, LISTED_HITCHES},
    html::ms,
};
use crate::{Profile, statistics::percentile};

const WIDTH: f64 = 1160.0;
const HEIGHT: f64 = 230.0;
const LEFT: f64 = 64.0;
const RIGHT: f64 = WIDTH - 16.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = HEIGHT - 24.0;
/// Of more frames than this, each point shows the worst of several.
const MAX_POINTS: usize = 1000;

struct Axes {
    last_frame: f64,
    top_ms: f64,
}

pub(super) fn draw(profile: &Profile, hitches: &[Hitch]) -> String {
    let (times, lines) = (&profile.frames().frame_ms, profile.frames().headlines());
    // One huge hitch must not flatten the rest, so it is cut off.
    let highest = |(_, times): (_, &[f64])| percentile(times, 100).min(percentile(times, 95) * 4.0);
    let top_ms = lines.map(highest).into_iter().fold(1e-3, f64::max) * 1.05;
    let axes = Axes { last_frame: (times.len() - 1).max(1) as f64, top_ms };
    let mark = |&Hitch { frame, .. }: &Hitch| {
        let (x, y, time) = (axes.x(frame as f64), axes.y(times[frame]), ms(times[frame]));
        format!(
            r##"<a href="#frame-{frame}"><circle cx="{x:.1}" cy="{y:.1}" r="4"><title>Frame {frame}: {time} ms</title></circle></a>"##
        )
    };
    format!(
        r#"<p class="legend">{legend}<span class="hitch">hitch</span></p><svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="Milliseconds of each frame">{grid}{lines}{marks}</svg>"#,
        legend = lines.map(|(name, _)| format!(r#"<span class="{name}">{name}</span>"#)).concat(),
        grid = axes.grid(),
        lines = lines.into_iter().rev().map(|line| axes.line(line)).collect::<String>(),
        marks = hitches.iter().take(LISTED_HITCHES).map(mark).collect::<String>(),
    )
}

impl Axes {
    fn x(&self, frame: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * frame / self.last_frame
    }

    fn y(&self, ms: f64) -> f64 {
        BOTTOM - (BOTTOM - TOP) * (ms / self.top_ms).min(1.0)
    }

    fn grid(&self) -> String {
        let level = |ms: f64| {
            let (y, label_x, ms) = (self.y(ms), LEFT - 8.0, (ms * 1e6).round() / 1e6);
            format!(
                r#"<path d="M{LEFT} {y:.1}H{RIGHT}"/><text x="{label_x}" y="{y:.1}" dy="4" text-anchor="end">{ms} ms</text>"#
            )
        };
        let number = |frame: f64| {
            let (x, y) = (self.x(frame), HEIGHT - 6.0);
            format!(r#"<text x="{x:.1}" y="{y}" text-anchor="middle">{frame}</text>"#)
        };
        let frames = round_steps(self.last_frame, 10).filter(|frame| frame.fract() == 0.0);
        round_steps(self.top_ms, 6).map(level).chain(frames.map(number)).collect()
    }

    fn line(&self, (name, times): (&str, &[f64])) -> String {
        let stride = times.len().div_ceil(MAX_POINTS);
        let point = |(index, times): (usize, &[f64])| {
            let worst = times.iter().copied().fold(0.0, f64::max);
            format!("{:.1},{:.1} ", self.x((index * stride) as f64), self.y(worst))
        };
        let points: String = times.chunks(stride).enumerate().map(point).collect();
        format!(r#"<polyline class="{name}" points="{points}"/>"#)
    }
}

/// From 0 to `end` in at most `most` steps of 1, 2 or 5 times a power of ten.
fn round_steps(end: f64, most: u32) -> impl Iterator<Item = f64> {
    let least = end / f64::from(most);
    let power = 10_f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|step| *step >= least);
    let step = step.unwrap_or(10.0 * power);
    (0..=most).map(move |index| f64::from(index) * step).take_while(move |value| *value <= end)
}
