//! What is reported besides zones: frames, plots, and the device's passes and memory.

use crate::{GpuSpan, listeners::Listener, recorder, tracy};
use std::{num::NonZeroU64, time::Instant};

/// Ends a frame. The engine calls it.
#[inline]
pub fn frame_mark() {
    if Listener::Tracy.is_on() {
        tracy::frame_mark();
    }
}

/// Adds a point to a plot. A profile keeps each frame's last value as a counter.
#[inline]
pub fn plot(name: &'static str, value: f64) {
    add_point(name, value, false);
}

/// As [`plot`], for an amount of memory.
#[inline]
pub fn plot_bytes(name: &'static str, bytes: u64) {
    add_point(name, bytes as f64, true);
}

#[inline]
fn add_point(name: &'static str, value: f64, is_bytes: bool) {
    recorder::note(|events| events.plots.push((name, value)));
    if Listener::Tracy.is_on() {
        tracy::plot(name, value, is_bytes);
    }
}

/// Reports a pass that the device has finished, with its timestamps moved to the host's clock.
#[inline]
pub fn gpu_pass(name: &'static str, start: Instant, end: Instant) {
    let span = GpuSpan { name, start, end };
    recorder::note(|events| events.gpu_spans.push(span));
    if Listener::Tracy.is_on() {
        tracy::gpu_pass(span);
    }
}

/// Shows a block of device memory in Tracy until this is dropped.
#[derive(Debug)]
pub struct GpuAllocation(Option<NonZeroU64>);

impl GpuAllocation {
    /// A block of this size.
    #[inline]
    pub fn new(bytes: u64) -> Self {
        Self(Listener::Tracy.is_on().then(|| tracy::allocate(bytes)).flatten())
    }
}

impl Drop for GpuAllocation {
    #[inline]
    fn drop(&mut self) {
        if let Some(address) = self.0.filter(|_| cfg!(feature = "tracy")) {
            tracy::free(address);
        }
    }
}
