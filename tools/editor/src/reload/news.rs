//! What the watchers of each kind of file tell the panel.

use super::{fault::Fault, files::Paths, files::name_of};
use crate::{Host, host::Tone};
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Unchanged,
    Reloaded,
    Broken,
    Reading,
}

/// Something that is watched.
pub(super) struct Entry<'a> {
    pub(super) kind: &'static str,
    /// The main one comes first.
    pub(super) files: &'a [PathBuf],
    pub(super) status: Status,
    pub(super) fault: Option<&'a Fault>,
}

impl Status {
    pub(super) fn of(is_reading: bool, fault: Option<&Fault>, was_reloaded: bool) -> Self {
        match (is_reading, fault, was_reloaded) {
            (true, ..) => Self::Reading,
            (_, Some(_), _) => Self::Broken,
            (.., true) => Self::Reloaded,
            _ => Self::Unchanged,
        }
    }
}

pub(super) fn announce(edited: &Paths, host: &mut Host) {
    let names = Vec::from_iter(edited.iter().take(3).map(|file| name_of(file))).join(", ");
    let text = match edited.len() {
        0 => return,
        1..=3 => format!("Reloaded {names}"),
        count => format!("Reloaded {names} and {} more", count - 3),
    };
    // One file may feed many assets.
    if host.desk.notices().next().is_none_or(|last| last.text != text) {
        host.notify(text);
    }
}

/// Puts a new fault in the place of the old, and into the console and the log.
pub(super) fn report(fault: Fault, slot: &mut Option<Fault>, host: &mut Host) {
    if slot.as_ref().is_none_or(|old| old.message != fault.message) {
        log::warn!("{}", fault.message);
        host.desk.write(&fault.message, Tone::Fault, 0.0);
    }
    *slot = Some(fault);
}
