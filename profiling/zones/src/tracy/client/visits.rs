//! Tells one viewer's connection from the next, which Tracy's C interface does not.
//!
//! A viewer that is sent the end of a zone which began before it came gives up the capture.

use super::while_running;
use std::{
    sync::atomic::{AtomicU64, Ordering},
    thread,
    time::Duration,
};
use tracy_client::Client;

/// Far less than it takes to start a viewer again.
const INTERVAL: Duration = Duration::from_millis(2);

static ENDED: AtomicU64 = AtomicU64::new(0);

/// A number that changes when a viewer leaves.
pub(super) fn current() -> u64 {
    ENDED.load(Ordering::Acquire)
}

/// Watches on a thread of its own, since the game's may all be asleep, until the client stops.
pub(super) fn start_counting() {
    let count = || {
        let mut was_connected = false;
        while let Some(is_connected) = while_running(|_| Client::is_connected()) {
            if was_connected && !is_connected {
                ENDED.fetch_add(1, Ordering::AcqRel);
            }
            was_connected = is_connected;
            thread::sleep(INTERVAL);
        }
    };
    // Without it, only a viewer that follows another within one zone is affected.
    thread::Builder::new().name("Tracy visits".into()).spawn(count).ok();
}
