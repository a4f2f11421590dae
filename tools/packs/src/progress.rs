//! Counts megabytes on standard error: in place on a terminal, and else with a line now and then.

use crate::list::megabytes;
use std::{
    io::{IsTerminal, Write, stderr},
    time::{Duration, Instant},
};

pub(crate) struct Progress<'a> {
    pack: &'a str,
    is_in_place: bool,
    last_shown: Option<(Instant, u64)>,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(pack: &'a str) -> Self {
        Self { pack, is_in_place: stderr().is_terminal(), last_shown: None }
    }

    pub(crate) fn show(&mut self, done: u64, due: u64) {
        let interval = Duration::from_millis(if self.is_in_place { 100 } else { 3000 });
        let is_time = self.last_shown.is_none_or(|(time, shown)| {
            shown != done && (done == due || time.elapsed() > interval)
        });
        if is_time && log::log_enabled!(log::Level::Info) {
            let end = if self.is_in_place && done < due { '\r' } else { '\n' };
            write!(stderr(), "{}: {} of {}{end}", self.pack, megabytes(done), megabytes(due)).ok();
            self.last_shown = Some((Instant::now(), done));
        }
    }
}
