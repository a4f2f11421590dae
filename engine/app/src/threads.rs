//! The engine's threads, named for profilers and debuggers.

use std::{
    sync::Once,
    thread::{Builder, JoinHandle},
};

/// Starts rayon's global pool, unless the game has set up its own.
pub(crate) fn start_workers() {
    static START: Once = Once::new();
    START.call_once(|| {
        let pool = rayon::ThreadPoolBuilder::new().thread_name(|index| format!("worker {index}"));
        pool.build_global().ok();
    });
}

/// Runs `load` on a thread of its own: the pool's threads may be the ones that wait for it.
pub(crate) fn spawn_loader<T: Send + 'static>(
    load: impl FnOnce() -> T + Send + 'static,
) -> JoinHandle<T> {
    Builder::new().name("loader".into()).spawn(load).expect("the system can start a thread")
}
