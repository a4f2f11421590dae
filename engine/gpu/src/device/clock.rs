//! The device's clock, and its place on the host's.

use std::time::{Duration, Instant};

use ash::vk;

use super::Context;

/// A timestamp of the device, and the same moment on the host.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub(crate) ticks: u64,
    pub(crate) instant: Instant,
}

impl Context {
    /// The seconds from one timestamp to another, negative if the second is the earlier.
    pub(crate) fn seconds_between(&self, from: u64, to: u64) -> f64 {
        let ticks = wrapped_difference(from, to, self.timestamp_bits);
        ticks as f64 * f64::from(self.properties.limits.timestamp_period) * 1e-9
    }

    /// When the device wrote a timestamp, reckoned from a moment near it.
    pub(crate) fn instant_of(&self, ticks: u64, known: Moment) -> Option<Instant> {
        let seconds = self.seconds_between(known.ticks, ticks);
        let gap = Duration::try_from_secs_f64(seconds.abs()).ok()?;
        if seconds < 0.0 { known.instant.checked_sub(gap) } else { known.instant.checked_add(gap) }
    }

    /// Reads both clocks, where the device has `VK_EXT_calibrated_timestamps`.
    ///
    /// The extension's host clocks differ by system, and none converts to an `Instant`. So the
    /// reading is bracketed, a few times in case the thread is interrupted.
    pub(crate) fn calibrate(&self) -> Option<Moment> {
        let extension = self.calibration.as_ref()?;
        let clock =
            [vk::CalibratedTimestampInfoEXT::default().time_domain(vk::TimeDomainEXT::DEVICE)];
        let read = |_| {
            let before = Instant::now();
            // SAFETY: the extension is enabled only on a device that lists this time domain.
            let (ticks, _) = unsafe { extension.get_calibrated_timestamps(&clock) }.ok()?;
            let bracket = before.elapsed();
            Some((bracket, Moment { ticks: ticks[0], instant: before + bracket / 2 }))
        };
        (0..3).filter_map(read).min_by_key(|(bracket, _)| *bracket).map(|(_, moment)| moment)
    }
}

/// Of a counter with `bits` bits, taking the shorter way round.
fn wrapped_difference(from: u64, to: u64, bits: u32) -> i64 {
    let unused = 64 - bits.clamp(1, 64);
    (to.wrapping_sub(from) << unused) as i64 >> unused
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_survives_the_counter_wrapping() {
        for (bits, last) in [(36, (1 << 36) - 1), (64, u64::MAX)] {
            assert_eq!(wrapped_difference(last - 2, 4, bits), 7);
            assert_eq!(wrapped_difference(4, last - 2, bits), -7);
            assert_eq!(wrapped_difference(10, 25, bits), 15);
        }
    }
}
