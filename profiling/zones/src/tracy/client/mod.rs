//! The calls into Tracy's client.
#![allow(unsafe_code)]

mod gpu;
mod memory;
mod visits;

pub(crate) use gpu::gpu_pass;
pub(crate) use memory::{allocate, free};

use crate::Label;
use std::{
    cell::Cell,
    collections::BTreeMap,
    ffi::CString,
    mem::ManuallyDrop,
    panic::Location,
    sync::{Mutex, PoisonError, RwLock},
};
use tracy_client::Client;
use tracy_client_sys as sys;

/// Holds the client while it runs. Each call into Tracy holds this lock, so none overlaps `stop`.
static CLIENT: RwLock<Option<Client>> = RwLock::new(None);

pub(super) fn start() {
    *CLIENT.write().unwrap_or_else(PoisonError::into_inner) = Some(Client::start());
    visits::start_counting();
}

/// Blocks until a connected viewer has fetched everything.
pub(super) fn stop() {
    let client = CLIENT.write().unwrap_or_else(PoisonError::into_inner).take();
    if client.is_some() {
        // SAFETY: the profiler runs, no call into it is under way, and `CLIENT` now admits none.
        unsafe { sys::___tracy_shutdown_profiler() };
    }
}

fn while_running<T>(call: impl FnOnce(&Client) -> T) -> Option<T> {
    CLIENT.read().unwrap_or_else(PoisonError::into_inner).as_ref().map(call)
}

fn while_connected<T>(call: impl FnOnce(&Client) -> T) -> Option<T> {
    while_running(|client| Client::is_connected().then(|| call(client)))?
}

pub(super) fn is_connected() -> bool {
    while_connected(|_| ()).is_some()
}

/// Ends its zone when dropped, unless the client has stopped or the viewer has left.
pub(crate) struct Span {
    zone: Option<ManuallyDrop<tracy_client::Span>>,
    visit: u64,
}

impl Drop for Span {
    fn drop(&mut self) {
        if self.visit == visits::current() {
            while_connected(|_| drop(self.zone.take().map(ManuallyDrop::into_inner)));
        }
    }
}

pub(crate) fn open(label: Label, place: &Location<'_>) -> Option<Span> {
    while_connected(|client| {
        name_thread(client);
        let (name, kind) = (Some(shortened(label.name)), label.kind.name());
        let span = client.clone().span_alloc(name, kind, place.file(), place.line(), 0);
        Span { zone: Some(ManuallyDrop::new(span)), visit: visits::current() }
    })
}

/// Tracy counts the bytes of a zone's name and place in 16 bits.
fn shortened(name: &str) -> &str {
    &name[..name.floor_char_boundary(256)]
}

fn name_thread(client: &Client) {
    thread_local!(static IS_NAMED: Cell<bool> = const { Cell::new(false) });
    if !IS_NAMED.replace(true) {
        // Tracy knows the main thread, and naming that would rename the process.
        if let Some(name) = std::thread::current().name().filter(|name| *name != "main") {
            client.set_thread_name(name);
        }
    }
}

pub(crate) fn frame_mark() {
    while_running(|client| {
        client.frame_mark();
        memory::greet_new_viewer(client);
    });
    gpu::calibrate();
}

pub(crate) fn plot(name: &'static str, value: f64, is_bytes: bool) {
    /// Tracy knows a plot by the address of its name, so no entry is ever removed.
    static NAMES: Mutex<BTreeMap<&str, CString>> = Mutex::new(BTreeMap::new());
    while_connected(|_| {
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        let name = names.entry(name).or_insert_with(|| {
            let name = CString::new(shortened(name).replace('\0', " ")).unwrap_or_default();
            let (format, has_steps, is_filled) = (i32::from(is_bytes), 1, 1);
            // SAFETY: the client runs, and the text ends in a zero and is never freed.
            unsafe {
                sys::___tracy_emit_plot_config(name.as_ptr(), format, has_steps, is_filled, 0);
            }
            name
        });
        // SAFETY: as above.
        unsafe { sys::___tracy_emit_plot(name.as_ptr(), value) };
    });
}
