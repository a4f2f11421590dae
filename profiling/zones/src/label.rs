//! What zones are called.

use std::{
    collections::BTreeSet,
    sync::{Mutex, PoisonError},
};

/// What a zone covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A stage of the schedule.
    Stage,
    /// A system.
    System,
    /// The recording of a pass's commands.
    Pass,
    /// Any other work.
    Code,
    /// Sleep until the device or the display is ready.
    Wait,
}

impl Kind {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stage => "stage",
            Self::System => "system",
            Self::Pass => "pass",
            Self::Code => "code",
            Self::Wait => "wait",
        }
    }
}

/// Identifies a zone. Reports add up the zones that have one label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Label {
    /// What it covers.
    pub kind: Kind,
    /// What it is shown as.
    pub name: &'static str,
}

impl Label {
    /// A label.
    pub const fn new(kind: Kind, name: &'static str) -> Self {
        Self { kind, name }
    }
}

/// Makes a name that was built at run time last for good. Each distinct name is stored once.
pub fn intern(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.get(name).copied().unwrap_or_else(|| {
        let kept = &*String::from(name).leak();
        names.insert(kept);
        kept
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_stored_once() {
        let [first, again, other] = [1, 1, 2].map(|number| intern(&format!("wave {number}")));
        assert!(std::ptr::eq(first, again));
        assert_eq!((first, other), ("wave 1", "wave 2"));
    }
}
