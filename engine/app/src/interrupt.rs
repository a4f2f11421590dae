//! Ends the process in order on Ctrl-C, or when the system asks it to stop.
//!
//! After [`catch`], such a signal closes the window, and makes a game without one fail with
//! [`Error::Interrupted`]. The process ends by that signal as soon as no [`Delay`] is held and no
//! file is half written.

use crate::{Error, Result};
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag, low_level,
};
use std::{
    sync::{
        Arc, LazyLock, Once,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    thread,
    time::{Duration, Instant},
};

/// The longest that delays can hold the end back.
const GRACE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(50);

/// The signal that came, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static DELAYS: AtomicUsize = AtomicUsize::new(0);

/// Takes over Ctrl-C and `SIGTERM`, and has a limit on file sizes fail the write instead of ending
/// the process. The scene commands call it; a game with a `main` of its own may.
pub fn catch() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let watcher = thread::Builder::new().name("interrupts".into()).spawn(watch);
        let caught = watcher.and_then(|_| {
            #[cfg(unix)]
            flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
            flag::register_usize(SIGINT, SIGNAL.clone(), SIGINT as usize)?;
            flag::register_usize(SIGTERM, SIGNAL.clone(), SIGTERM as usize)
        });
        if let Err(error) = caught {
            log::warn!("Ctrl-C will end the program without tidying up: {error}");
        }
    });
}

/// Whether a signal has come.
pub fn is_requested() -> bool {
    SIGNAL.load(SeqCst) != 0
}

/// Fails with [`Error::Interrupted`] once a signal has come.
pub fn check() -> Result<()> {
    if is_requested() { Err(Error::Interrupted) } else { Ok(()) }
}

/// If a signal has come, ends the process by it, so that a shell stops its script too.
pub fn end_if_requested() {
    let signal = SIGNAL.load(SeqCst) as i32;
    if signal != 0 {
        bunraku_assets::end_writing();
        low_level::emulate_default_handler(signal).ok();
        std::process::exit(128 + signal);
    }
}

/// Keeps an interrupted process alive while it is held, for up to ten seconds. Whoever has
/// something to tidy or to save holds one, and calls [`check`] often.
#[derive(Debug)]
#[must_use]
pub struct Delay(());

impl Delay {
    /// Begins one.
    pub fn begin() -> Self {
        DELAYS.fetch_add(1, SeqCst);
        Self(())
    }
}

impl Drop for Delay {
    fn drop(&mut self) {
        DELAYS.fetch_sub(1, SeqCst);
    }
}

fn watch() {
    while !is_requested() {
        thread::sleep(POLL);
    }
    let start = Instant::now();
    while DELAYS.load(SeqCst) > 0 && start.elapsed() < GRACE {
        thread::sleep(POLL);
    }
    end_if_requested();
}
