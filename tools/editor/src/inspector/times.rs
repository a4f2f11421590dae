//! The times of the last frames, and their plot.

use super::units;
use crate::theme;
use bunraku::FrameStats;
use egui::{Align2, Color32, FontId, Painter, Rect, RichText, Sense, Stroke, Ui, pos2, vec2};
use std::{
    collections::{HashMap, VecDeque},
    time::Instant,
};

const FRAMES: usize = 180;
const PLOT_HEIGHT: f32 = 84.0;
/// A pass's time is averaged over about so many seconds.
const SMOOTHING: f64 = 0.5;
const SERIES: [(&str, Color32); 3] = [
    ("Frame", theme::BRIGHT),
    ("GPU", theme::ACCENT),
    ("CPU", Color32::from_rgb(0x6c, 0xb6, 0xff)),
];

#[derive(Default)]
pub(super) struct Times {
    /// Milliseconds, in the order of `SERIES`. The newest comes last.
    frames: VecDeque<[f64; 3]>,
    pub(super) last_frame: Option<Instant>,
    pub(super) stats: FrameStats,
    /// By name, and by how many passes of that name ran before.
    passes: HashMap<(String, usize), f64>,
}

impl Times {
    pub(super) fn record(&mut self, stats: Option<&FrameStats>) {
        let now = Instant::now();
        let before = self.last_frame.replace(now);
        let (Some(before), Some(stats)) = (before, stats) else { return };
        let seconds = (now - before).as_secs_f64();
        if self.frames.len() == FRAMES {
            self.frames.pop_front();
        }
        let gpu = stats.passes.iter().map(|pass| pass.gpu_ms).sum();
        self.frames.push_back([seconds * 1e3, gpu, stats.cpu_ms]);

        let (old, weight) = (std::mem::take(&mut self.passes), 1.0 - (-seconds / SMOOTHING).exp());
        let mut counts = HashMap::<&str, usize>::new();
        for pass in &stats.passes {
            let nth = counts.entry(&pass.name).and_modify(|nth| *nth += 1).or_default();
            let key = (pass.name.clone(), *nth);
            let time = old.get(&key).map_or(pass.gpu_ms, |old| old + (pass.gpu_ms - old) * weight);
            self.passes.insert(key, time);
        }
        self.stats.clone_from(stats);
    }

    pub(super) fn of_pass(&self, name: &str, nth: usize) -> Option<f64> {
        self.passes.get(&(name.to_owned(), nth)).copied()
    }

    pub(super) fn show(&self, ui: &mut Ui) {
        let size = vec2(ui.available_width(), PLOT_HEIGHT);
        let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
        let (painter, plot) = (ui.painter_at(rect), rect.shrink(4.0));
        painter.rect_filled(rect, 3.0, theme::BAR);
        let step = plot.width() / (FRAMES - 1) as f32;
        let age = response.hover_pos().map(|at| (plot.right() - at.x) / step);
        let age = age.map(|age| age.round() as usize).filter(|age| *age < self.frames.len());
        self.plot(&painter, plot, step);
        if let Some(age) = age {
            let stroke = Stroke::new(1.0, theme::FAINT);
            painter.vline(plot.right() - age as f32 * step, rect.y_range(), stroke);
        }

        let pointed = age.map(|age| self.frames[self.frames.len() - 1 - age]);
        ui.columns(SERIES.len(), |columns| {
            for (series, (ui, (name, color))) in columns.iter_mut().zip(SERIES).enumerate() {
                let time = pointed.map(|times| times[series]).or(self.quantile(series, 0.5));
                let text = format!("{name} {}", time.map_or("–".into(), units::milliseconds));
                let worst = self.quantile(series, 1.0).map_or("–".into(), units::milliseconds);
                ui.label(RichText::new(text).color(color))
                    .on_hover_text(format!("The median of the plot. The worst was {worst}."));
            }
        });
        let FrameStats { draws, triangles, dispatches, barriers, .. } = self.stats;
        let [draws, triangles, dispatches, barriers] =
            [draws, triangles, dispatches, barriers].map(units::count);
        let counts = format!(
            "{draws} draws · {triangles} triangles · {dispatches} dispatches · {barriers} barriers"
        );
        ui.label(RichText::new(counts).size(11.5).color(theme::FAINT));
    }

    fn plot(&self, painter: &Painter, plot: Rect, step: f32) {
        // A few slow frames may run off the top, so that they do not flatten the rest.
        let usual = (0..SERIES.len()).filter_map(|series| self.quantile(series, 0.9));
        let top = ceiling(usual.fold(0.0, f64::max) * 1.15);
        let height_of = |time: f64| plot.bottom() - (time / top).min(1.0) as f32 * plot.height();
        for time in [top, top / 2.0] {
            painter.hline(plot.x_range(), height_of(time), Stroke::new(1.0, theme::EDGE));
        }
        for (series, (_, color)) in SERIES.into_iter().enumerate() {
            let point = |(age, times): (usize, &[f64; 3])| {
                pos2(plot.right() - age as f32 * step, height_of(times[series]))
            };
            let points = self.frames.iter().rev().enumerate().map(point).collect();
            painter.line(points, Stroke::new(1.0, color));
        }
        for time in [top, top / 2.0] {
            let text = format!("{time:.0$} ms", usize::from(time < 50.0));
            let galley = painter.layout_no_wrap(text, FontId::proportional(10.5), theme::FAINT);
            let at = pos2(plot.left(), height_of(time) + 1.0);
            painter.rect_filled(Align2::LEFT_TOP.anchor_size(at, galley.size()), 2.0, theme::BAR);
            painter.galley(at, galley, theme::FAINT);
        }
    }

    fn quantile(&self, series: usize, share: f64) -> Option<f64> {
        let mut times = Vec::from_iter(self.frames.iter().map(|times| times[series]));
        times.sort_by(f64::total_cmp);
        Some(times[(times.len().checked_sub(1)? as f64 * share).round() as usize])
    }
}

/// The least time above `time` that is a frame at 60 Hz, doubled or halved.
fn ceiling(time: f64) -> f64 {
    const FRAME: f64 = 1000.0 / 60.0;
    FRAME * (time / FRAME).log2().ceil().max(-3.0).exp2()
}
