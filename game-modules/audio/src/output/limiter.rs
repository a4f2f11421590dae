//! Turns the whole mix down while it would clip, and leaves it untouched otherwise.

use kira::{Frame, effect::Effect, info::Info};

/// In seconds: the time constant with which the volume comes back.
const RELEASE: f64 = 0.25;

#[derive(Default)]
pub(super) struct Limiter {
    peak: f32,
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], seconds_each: f64, _: &Info) {
        let decay = (1.0 - seconds_each / RELEASE) as f32;
        for frame in frames {
            self.peak = (self.peak * decay).max(frame.left.abs()).max(frame.right.abs()).max(1.0);
            *frame /= self.peak;
        }
    }
}
