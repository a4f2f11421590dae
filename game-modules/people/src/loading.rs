//! Builds people while the game goes on.

use crate::preparing::{Progress, Workshop};
use crate::{Person, Posture};
use bunraku::prelude::*;
use std::{sync::Arc, thread};

/// People whose pack is being read, and whose bodies are being built, on other threads.
/// Dropping it cancels that.
///
/// They are the same as people who are spawned at once, but no step waits for their bodies or for
/// any built-in posture.
#[derive(Debug)]
#[must_use = "dropping it cancels the load"]
pub struct LoadingPeople {
    pub(crate) ticket: Ticket,
    pub(crate) loader: thread::JoinHandle<Result<Vec<Person>>>,
}

/// Cancels the work when it is dropped.
#[derive(Debug)]
pub(crate) struct Ticket(pub Arc<Progress>);

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl LoadingPeople {
    /// Returns at once. It takes the settings and each [`ClipLibrary`](crate::ClipLibrary) as they
    /// are now.
    ///
    /// # Errors
    /// If the module [`People`](crate::People) is missing, or the system can start no thread.
    pub fn start(game: &Context, people: impl IntoIterator<Item = Person>) -> Result<Self> {
        let (workshop, mut people) = (Workshop::of(game)?, Vec::from_iter(people));
        let progress = Arc::new(Progress::new(people.len()));
        let ticket = Ticket(Arc::clone(&progress));
        // On the shared pool, a frame could come to wait for a body. One core is left to the game.
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores.max(2) - 1);
        let pool = pool.thread_name(|_| "loader".into()).build().map_err(Error::other)?;
        let load = move || {
            let all = people.iter_mut().collect();
            pool.install(|| workshop.prepare(all, Posture::built_in(), &progress))?;
            Ok(people)
        };
        let loader = thread::Builder::new().name("loader".into()).spawn(load);
        Ok(Self { ticket, loader: loader.map_err(Error::other)? })
    }

    /// From 0 to 1, for a bar. It starts to rise once the pack is read.
    pub fn progress(&self) -> f32 {
        self.ticket.0.share()
    }

    /// Whether [`Self::wait`] would return at once. When that comes varies from run to run, so
    /// gameplay that must replay exactly waits in a step of its own choice.
    pub fn is_done(&self) -> bool {
        self.loader.is_finished()
    }

    /// Blocks until the people are ready to spawn, and returns them in the order given.
    ///
    /// # Errors
    /// If the pack is faulty, or someone names a clip or an expression that does not exist.
    pub fn wait(self) -> Result<Vec<Person>> {
        self.loader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// Returns at once. The threads stop after the files or the bodies that they have in hand, and
    /// free all that they made.
    pub fn cancel(self) {}
}
