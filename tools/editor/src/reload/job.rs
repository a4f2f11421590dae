//! Work on another thread, whose result a frame picks up.

use std::thread::{self, JoinHandle};

pub(super) struct Job<T>(Option<JoinHandle<T>>);

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Job<T> {
    pub(super) fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Some(thread::spawn(work)))
    }

    /// Whether a result is still to be taken.
    pub(super) fn is_pending(&self) -> bool {
        self.0.is_some()
    }

    /// The result, once. It never waits.
    pub(super) fn take(&mut self) -> Option<T> {
        let finished = self.0.take_if(|thread| thread.is_finished())?;
        Some(finished.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}
