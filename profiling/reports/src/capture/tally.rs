//! Adds up each frame's events into the lists of a profile.

use super::stopwatch::MeasuredFrame;
use crate::{PassTimes, Profile, Setup, ZoneTimes, profile::Tables};
use bunraku::{
    FrameStats,
    zones::{Events, Label, Span},
};
use std::{collections::HashMap, time::Duration};

pub(super) struct Tally {
    tables: Tables,
    zone_indices: HashMap<Label, usize>,
    frames_due: usize,
}

impl Tally {
    pub(super) fn new(setup: Setup, frames_due: usize) -> Self {
        let tables = Tables { setup, ..Tables::default() };
        Self { tables, zone_indices: HashMap::new(), frames_due }
    }

    pub(super) fn add_frame(&mut self, measured: &MeasuredFrame, events: &Events) {
        self.add_totals(measured, events);
        events.spans.iter().for_each(|span| self.add_span(span));
        measured.stats.passes.iter().for_each(|pass| self.add_pass(&pass.name, pass.gpu_ms));
        // The engine's plots lag behind, so the finished frame's own counts come last and win.
        for (name, value) in events.plots.iter().copied().chain(counts(&measured.stats)) {
            self.set_counter(name, value);
        }
    }

    pub(super) fn newest_counters(&self) -> impl Iterator<Item = (&str, f64)> {
        self.tables.counters.iter().map(|(name, values)| (name.as_str(), values[self.frame()]))
    }

    pub(super) fn finish(self) -> Profile {
        Profile(self.tables)
    }

    fn frame(&self) -> usize {
        self.tables.frames.frame_ms.len() - 1
    }

    fn add_totals(&mut self, measured: &MeasuredFrame, events: &Events) {
        let cpu = match self.tables.setup.has_thread_clock {
            true => measured.engine_cpu,
            false => events.spans.iter().map(|span| span.own_cpu).sum(),
        };
        let frames = &mut self.tables.frames;
        frames.frame_ms.push(ms(measured.wall));
        frames.cpu_ms.push(ms(cpu));
        frames.gpu_ms.push(rounded(measured.stats.passes.iter().map(|pass| pass.gpu_ms).sum()));
        frames.driver_cpu_ms.push(ms(measured.process_cpu.saturating_sub(cpu)));
        frames.yardstick_ms.push(ms(measured.yardstick));
    }

    fn add_span(&mut self, span: &Span) {
        let (frame, zones) = (self.frame(), &mut self.tables.zones);
        let index = *self.zone_indices.entry(span.label).or_insert_with(|| {
            zones.push(ZoneTimes {
                name: span.label.name.into(),
                kind: span.label.kind.name().into(),
                calls: vec![0; self.frames_due],
                cpu_ms: vec![0.0; self.frames_due],
                wall_ms: vec![0.0; self.frames_due],
            });
            zones.len() - 1
        });
        let zone = &mut zones[index];
        zone.calls[frame] += 1;
        zone.cpu_ms[frame] = rounded(zone.cpu_ms[frame] + ms(span.own_cpu));
        zone.wall_ms[frame] = rounded(zone.wall_ms[frame] + ms(span.own_wall));
    }

    fn add_pass(&mut self, name: &str, gpu_ms: f64) {
        let (frame, passes) = (self.frame(), &mut self.tables.passes);
        let index = passes.iter().position(|pass| pass.name == name).unwrap_or_else(|| {
            passes.push(PassTimes { name: name.into(), gpu_ms: vec![0.0; self.frames_due] });
            passes.len() - 1
        });
        passes[index].gpu_ms[frame] = rounded(passes[index].gpu_ms[frame] + gpu_ms);
    }

    /// JSON has no infinity and no NaN, so these count as not plotted, which is 0.
    fn set_counter(&mut self, name: &str, value: f64) {
        let (frame, frames_due) = (self.frame(), self.frames_due);
        let values = self.tables.counters.entry(name.into());
        values.or_insert_with(|| vec![0.0; frames_due])[frame] =
            if value.is_finite() { value } else { 0.0 };
    }
}

fn counts(stats: &FrameStats) -> [(&'static str, f64); 8] {
    let counts = [
        ("draws", stats.draws),
        ("draw_calls", stats.draw_calls),
        ("dispatches", stats.dispatches),
        ("triangles", stats.triangles),
        ("barriers", stats.barriers),
        ("skinned_vertices", stats.skinned_vertices),
        ("uploaded_bytes", stats.uploaded_bytes),
        ("gpu_memory_bytes", stats.gpu_memory_bytes),
    ];
    counts.map(|(name, count)| (name, count as f64))
}

fn ms(length: Duration) -> f64 {
    length.as_nanos() as f64 / 1e6
}

/// To whole nanoseconds, which keeps the file short. The sum of no passes would be -0.
fn rounded(ms: f64) -> f64 {
    (ms * 1e6).round() / 1e6 + 0.0
}
