//! Tracy's timeline of the device.
//!
//! A pass is sent whole, once it has finished, so its two query ids are free again at once and a
//! viewer that comes or goes never sees half of one.

use super::{shortened, sys, while_connected};
use crate::GpuSpan;
use std::{
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};
use tracy_client::Client;

const CONTEXT: u8 = 0;
const NAME: &str = "GPU";
const VULKAN: u8 = 2;
const IS_CALIBRATED: u8 = 1;
/// Tracy's clock is the processor's counter, which slowly drifts from the host's clock.
const CALIBRATION_INTERVAL: Duration = Duration::from_secs(1);

static TIMELINE: Mutex<Option<Timeline>> = Mutex::new(None);

/// To Tracy, the device's clock is the host's, in nanoseconds since `origin`.
struct Timeline {
    origin: Instant,
    calibrated: Instant,
}

pub(crate) fn gpu_pass(span: GpuSpan) {
    while_connected(|client| {
        let mut timeline = TIMELINE.lock().unwrap_or_else(PoisonError::into_inner);
        timeline.get_or_insert_with(|| Timeline::new(client, span.start)).send(client, span);
    });
}

pub(super) fn calibrate() {
    while_connected(|client| {
        if let Some(timeline) = &mut *TIMELINE.lock().unwrap_or_else(PoisonError::into_inner) {
            timeline.calibrate(client);
        }
    });
}

/// Each method takes the client as proof that it runs.
impl Timeline {
    fn new(_: &Client, origin: Instant) -> Self {
        let timeline = Self { origin, calibrated: Instant::now() };
        let context = sys::___tracy_gpu_new_context_data {
            gpuTime: timeline.nanoseconds(timeline.calibrated),
            period: 1.0,
            context: CONTEXT,
            flags: IS_CALIBRATED,
            type_: VULKAN,
        };
        let (name, len) = (NAME.as_ptr().cast(), NAME.len() as u16);
        let name = sys::___tracy_gpu_context_name_data { context: CONTEXT, name, len };
        // SAFETY: the client runs, the context is made once, and Tracy copies `len` bytes of text.
        unsafe {
            sys::___tracy_emit_gpu_new_context_serial(context);
            sys::___tracy_emit_gpu_context_name_serial(name);
        }
        timeline
    }

    fn nanoseconds(&self, instant: Instant) -> i64 {
        instant.saturating_duration_since(self.origin).as_nanos() as i64
    }

    fn send(&self, _: &Client, span: GpuSpan) {
        let (name, context) = (shortened(span.name), CONTEXT);
        let time = |query, instant| sys::___tracy_gpu_time_data {
            gpuTime: self.nanoseconds(instant),
            queryId: query,
            context,
        };
        let (text, none) = (name.as_ptr().cast(), c"".as_ptr());
        // SAFETY: the client runs and the context exists. Tracy copies the texts, whose lengths are
        // right, and the zone takes over the place that holds them.
        unsafe {
            let srcloc =
                sys::___tracy_alloc_srcloc_name(0, none, 0, text, name.len(), text, name.len(), 0);
            let begin = sys::___tracy_gpu_zone_begin_data { srcloc, queryId: 0, context };
            sys::___tracy_emit_gpu_zone_begin_alloc_serial(begin);
            let end = sys::___tracy_gpu_zone_end_data { queryId: 1, context };
            sys::___tracy_emit_gpu_zone_end_serial(end);
            sys::___tracy_emit_gpu_time_serial(time(0, span.start));
            sys::___tracy_emit_gpu_time_serial(time(1, span.end));
        }
    }

    fn calibrate(&mut self, _: &Client) {
        let now = Instant::now();
        if now - self.calibrated >= CALIBRATION_INTERVAL {
            let calibration = sys::___tracy_gpu_calibration_data {
                gpuTime: self.nanoseconds(now),
                cpuDelta: (now - self.calibrated).as_nanos() as i64,
                context: CONTEXT,
            };
            // SAFETY: the client runs, and the context exists and is calibrated.
            unsafe { sys::___tracy_emit_gpu_calibration_serial(calibration) };
            self.calibrated = now;
        }
    }
}
