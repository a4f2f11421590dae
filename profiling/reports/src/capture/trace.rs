//! A timeline in the Trace Event format, which Perfetto opens.

use bunraku::zones::{Events, Span, Thread};
use serde_json::{Value, json};
use std::{cmp::Reverse, thread::ThreadId, time::Instant};

/// Perfetto needs some times a file's size in memory, so later frames are left out.
const MAX_BYTES: usize = 200 << 20;
const PROCESS: u32 = 1;
/// The device is shown as one more thread. Perfetto takes the process's number for its main thread.
const GPU_TRACK: usize = 1_000_000;

pub(super) struct Trace {
    text: String,
    /// When the first frame began.
    origin: Option<Instant>,
    threads: Vec<ThreadId>,
    frames_left_out: u32,
}

impl Trace {
    pub(super) fn new(scene: &str) -> Self {
        let name =
            json!({"ph": "M", "name": "process_name", "pid": PROCESS, "args": {"name": scene}});
        let text = format!("{{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{name}");
        let mut trace = Self { text, origin: None, threads: Vec::new(), frames_left_out: 0 };
        trace.name_track(GPU_TRACK, "GPU");
        trace
    }

    pub(super) fn add_frame<'a>(
        &mut self,
        start: Instant,
        events: &Events,
        counters: impl Iterator<Item = (&'a str, f64)>,
    ) {
        if self.text.len() > MAX_BYTES {
            self.frames_left_out += 1;
            return;
        }
        let origin = *self.origin.get_or_insert(start);
        let time = |at: Instant| at.saturating_duration_since(origin).as_nanos() as f64 / 1e3;
        let slice = |name, kind, track, start, end| {
            let (start, length) = (time(start), ((time(end) - time(start)) * 1e3).round() / 1e3);
            json!({"ph": "X", "name": name, "cat": kind, "pid": PROCESS, "tid": track, "ts": start, "dur": length})
        };
        let mut spans: Vec<&Span> = events.spans.iter().collect();
        spans.sort_by_key(|span| (span.start, Reverse(span.wall)));
        for Span { label, thread, start, wall, .. } in spans {
            let track = self.track_of(thread);
            self.push(&slice(label.name, label.kind.name(), track, *start, *start + *wall));
        }
        for pass in &events.gpu_spans {
            self.push(&slice(pass.name, "gpu", GPU_TRACK, pass.start, pass.end));
        }
        for (name, value) in counters {
            self.push(&json!({"ph": "C", "name": name, "pid": PROCESS, "ts": time(start), "args": {"value": value}}));
        }
    }

    pub(super) fn finish(self) -> String {
        if self.frames_left_out > 0 {
            let (frames, limit) = (self.frames_left_out, MAX_BYTES >> 20);
            log::warn!("the trace has reached {limit} MiB, and lacks the last {frames} frames");
        }
        self.text + "\n]}\n"
    }

    fn track_of(&mut self, thread: &Thread) -> usize {
        let known = self.threads.iter().position(|id| *id == thread.id());
        known.map(|index| index + 1).unwrap_or_else(|| {
            self.threads.push(thread.id());
            self.name_track(self.threads.len(), thread.name());
            self.threads.len()
        })
    }

    fn name_track(&mut self, track: usize, name: &str) {
        self.push(&json!({"ph": "M", "name": "thread_name", "pid": PROCESS, "tid": track, "args": {"name": name}}));
    }

    fn push(&mut self, event: &Value) {
        self.text += &format!(",\n{event}");
    }
}
