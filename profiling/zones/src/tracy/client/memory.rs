//! Tracy's pool of device memory. A viewer that connects late is told of all that is alive.

use super::{sys, visits, while_running};
use std::{
    collections::BTreeMap,
    ffi::CStr,
    num::NonZeroU64,
    ptr::without_provenance,
    sync::{Mutex, MutexGuard, PoisonError},
};
use tracy_client::Client;

/// Tracy knows a pool by the address of its name.
static NAME: &CStr = c"GPU memory";
static POOL: Mutex<Pool> = Mutex::new(Pool { blocks: BTreeMap::new(), visit: None });

/// Device memory has no addresses, so blocks are laid out in a space of our own.
struct Pool {
    /// Sizes by address.
    blocks: BTreeMap<u64, u64>,
    /// The connection whose viewer knows of all the blocks.
    visit: Option<u64>,
}

pub(crate) fn allocate(bytes: u64) -> Option<NonZeroU64> {
    while_running(|client| {
        let mut pool = pool(client);
        let address = pool.blocks.last_key_value().map_or(1, |(at, size)| at + size.max(&1));
        pool.blocks.insert(address, bytes);
        if pool.visit.is_some() {
            announce(client, address, bytes);
        }
        NonZeroU64::new(address)
    })?
}

pub(crate) fn free(address: NonZeroU64) {
    while_running(|client| {
        let mut pool = pool(client);
        if pool.blocks.remove(&address.get()).is_some() && pool.visit.is_some() {
            let address = without_provenance(address.get() as usize);
            // SAFETY: the client runs and never follows the address, and the name is static.
            unsafe { sys::___tracy_emit_memory_free_named(address, 0, NAME.as_ptr()) };
        }
    });
}

pub(super) fn greet_new_viewer(client: &Client) {
    drop(pool(client));
}

/// Locks the pool, and brings a viewer that has just connected up to date.
fn pool(client: &Client) -> MutexGuard<'static, Pool> {
    let mut pool = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    let last_visit =
        std::mem::replace(&mut pool.visit, Client::is_connected().then(visits::current));
    if pool.visit.is_some() && pool.visit != last_visit {
        pool.blocks.iter().for_each(|(address, bytes)| announce(client, *address, *bytes));
    }
    pool
}

fn announce(_: &Client, address: u64, bytes: u64) {
    let address = without_provenance(address as usize);
    // SAFETY: the client runs and never follows the address, and the name is static.
    unsafe { sys::___tracy_emit_memory_alloc_named(address, bytes as usize, 0, NAME.as_ptr()) };
}
