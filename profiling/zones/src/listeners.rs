//! Who wants to hear of zones now.

use std::sync::atomic::{AtomicU8, Ordering};

static LISTENERS: AtomicU8 = AtomicU8::new(0);

#[derive(Clone, Copy)]
pub(crate) enum Listener {
    Recorder = 1,
    Tracy = 2,
}

impl Listener {
    #[inline]
    pub(crate) fn is_on(self) -> bool {
        cfg!(feature = "record") && LISTENERS.load(Ordering::Relaxed) & self as u8 != 0
    }

    /// Returns false if it was on already.
    pub(crate) fn turn_on(self) -> bool {
        LISTENERS.fetch_or(self as u8, Ordering::AcqRel) & self as u8 == 0
    }

    pub(crate) fn turn_off(self) {
        LISTENERS.fetch_and(!(self as u8), Ordering::AcqRel);
    }
}

/// Whether anything listens. Ask before working out a value that only a plot needs.
#[inline]
pub fn is_active() -> bool {
    cfg!(feature = "record") && LISTENERS.load(Ordering::Relaxed) != 0
}
