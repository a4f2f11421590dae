//! How a command talks and ends.

use bunraku::{Error, Result, gpu::Audit, interrupt};
use std::{
    io::{ErrorKind, IsTerminal, Write},
    process::ExitCode,
    time::{Duration, Instant},
};

const CHECK_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
const DEVICE_FAULT: u8 = 3;

/// How a command that ran to its end came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub enum Outcome {
    /// Exit status 0.
    Done,
    /// Exit status 1. The reason has been printed.
    CheckFailed,
    /// Exit status 3. The reason has been printed.
    NoDevice,
}

impl Outcome {
    /// Fails on any validation message or leak of a device that has been dropped.
    pub fn of_audit(audit: &Audit) -> Self {
        let (messages, leaks) = (audit.validation_messages(), audit.live_allocations());
        log::debug!("device closed: {}; live allocations: {leaks}", audit.is_closed());
        if messages == 0 && leaks == 0 && audit.is_closed() {
            return Self::Done;
        }
        log::error!("{messages} validation messages, and {leaks} GPU allocations live at exit");
        Self::CheckFailed
    }
}

/// Runs a command with the log going to standard error, and turns its result into an exit status:
/// 2 for bad input, and 3 for a missing or lost device. `BUNRAKU_LOG` sets the log's level.
/// Ctrl-C [ends it in order](interrupt).
pub fn run_main(command: impl FnOnce() -> Result<Outcome>) -> ExitCode {
    if log::set_logger(&StandardError).is_ok() {
        let level = std::env::var("BUNRAKU_LOG").ok().and_then(|level| level.parse().ok());
        log::set_max_level(level.unwrap_or(log::LevelFilter::Info));
    }
    interrupt::catch();
    let outcome = command();
    interrupt::end_if_requested();
    ExitCode::from(match outcome {
        Ok(Outcome::Done) => 0,
        Ok(Outcome::CheckFailed) => CHECK_FAILED,
        Ok(Outcome::NoDevice) => DEVICE_FAULT,
        Err(error) => {
            writeln!(std::io::stderr(), "error: {error}").ok();
            if error.is_device_fault() { DEVICE_FAULT } else { BAD_INPUT }
        }
    })
}

/// Prints a result and a newline. A reader that has stopped listening is no error.
pub fn print(text: impl std::fmt::Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::other(format!("standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Counts on standard error: in place on a terminal, and else with a line every few seconds.
pub(crate) struct Progress {
    unit: &'static str,
    is_in_place: bool,
    last_shown: Option<Instant>,
}

impl Progress {
    pub(crate) fn new(opening: &str, unit: &'static str) -> Self {
        log::info!("{opening}");
        Self { unit, is_in_place: std::io::stderr().is_terminal(), last_shown: None }
    }

    pub(crate) fn show(&mut self, done: u32, due: u32) {
        let interval = Duration::from_millis(if self.is_in_place { 200 } else { 3000 });
        let is_time = done == due || self.last_shown.is_none_or(|last| last.elapsed() > interval);
        if is_time && log::log_enabled!(log::Level::Info) {
            let end = if self.is_in_place && done < due { '\r' } else { '\n' };
            write!(std::io::stderr(), "{} {done} of {due}{end}", self.unit).ok();
            self.last_shown = Some(Instant::now());
        }
    }
}

struct StandardError;

impl log::Log for StandardError {
    /// The window and allocator libraries' notes are of no use to a player.
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        let is_library = ["winit", "gpu_allocator", "calloop", "sctk"]
            .iter()
            .any(|it| metadata.target().starts_with(it));
        !is_library || metadata.level() == log::Level::Error
    }

    fn log(&self, record: &log::Record<'_>) {
        let label = match record.level() {
            log::Level::Error => "error: ",
            log::Level::Warn => "warning: ",
            _ => "",
        };
        if self.enabled(record.metadata()) {
            writeln!(std::io::stderr(), "{label}{}", record.args()).ok();
        }
    }

    fn flush(&self) {}
}
