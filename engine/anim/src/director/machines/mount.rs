//! Riding.

use crate::director::{Act, Ride};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::director) struct Mount {
    pub ride: Option<Ride>,
}

impl Mount {
    pub(in crate::director) fn answer(self, is_fast: bool) -> Option<Act> {
        Some(match self.ride? {
            Ride::Ground if is_fast => Act::MountRun,
            Ride::Ground => Act::MountIdle,
            Ride::Flight => Act::Flight,
            Ride::Taxi => Act::Taxi,
        })
    }
}
