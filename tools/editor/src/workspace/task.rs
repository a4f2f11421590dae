//! Work that must not hold up a frame.

use bunraku::{Context, Error, Result};
use std::thread::{Builder, JoinHandle};

/// A result that another thread is working on. Dropping it abandons the result.
pub(super) struct Task<T>(Option<Result<JoinHandle<Result<T>>>>);

impl<T: Send + 'static> Task<T> {
    pub(super) fn start(work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        Self(Some(Builder::new().name("workspace".into()).spawn(work).map_err(Error::other)))
    }

    /// Gives the result once. With no window it waits for it, so that a still or a script shows the
    /// same on any machine.
    pub(super) fn poll(&mut self, game: &Context) -> Option<Result<T>> {
        let is_ready = |thread: &JoinHandle<_>| thread.is_finished() || !game.has_window();
        let ended = self.0.take_if(|it| it.as_ref().map_or(true, is_ready))?;
        let failed = |_| Err(Error::other("the work failed; the log has the reason"));
        Some(ended.and_then(|thread| thread.join().unwrap_or_else(failed)))
    }
}
