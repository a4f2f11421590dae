//! The side of a case's own process, and the files through which it is asked and answers.

use super::{Playback, playback};
use crate::Case;
use bunraku::{Error, Result, Scene, assets::write_file};
use serde::{Deserialize, Serialize};
use std::{
    io::Write,
    path::{Path, PathBuf},
    process,
    time::Duration,
};

/// Names the folder of the exchange, and so marks a process as a case's.
pub(super) const FOLDER_VARIABLE: &str = "BUNRAKU_REGRESS_EXCHANGE";
pub(super) const REQUEST_FILE: &str = "request.json";
pub(super) const ANSWER_FILE: &str = "answer.json";
/// The exit status of a process that could not write its answer, as in `sysexits.h`.
pub(super) const UNWRITTEN: i32 = 74;
/// How long a case outlives its timeout if the runner is gone and cannot end it.
const ORPHAN_SECONDS: f64 = 30.0;

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) case: Case,
    pub(super) device: Option<String>,
}

pub(super) type Answer = Result<Playback, Stop>;

/// What kept a case from its end, with the error's message.
#[derive(Serialize, Deserialize)]
pub(super) enum Stop {
    Device(String),
    Disk(String),
    Error(String),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        if error.is_device_fault() { Self::Device(message) } else { Self::Error(message) }
    }
}

pub(super) fn picture_file(folder: &Path, tick: u64) -> PathBuf {
    folder.join(format!("{tick}.png"))
}

/// Returns only in a process that is not a case's.
pub(super) fn serve_if_asked(open: impl FnOnce(&Path, Option<&str>) -> Result<Scene>) {
    let Some(folder) = std::env::var_os(FOLDER_VARIABLE).map(PathBuf::from) else { return };
    if log::set_logger(&StandardError).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
    let json = serde_json::to_vec(&serve(&folder, open)).unwrap_or_default();
    if let Err(error) = write_file(&folder.join(ANSWER_FILE), &json) {
        log::error!("{error}");
        process::exit(UNWRITTEN);
    }
    process::exit(0)
}

fn serve(folder: &Path, open: impl FnOnce(&Path, Option<&str>) -> Result<Scene>) -> Answer {
    let json = std::fs::read(folder.join(REQUEST_FILE)).map_err(Error::other)?;
    let Request { case, device } = serde_json::from_slice(&json).map_err(Error::other)?;
    let lifetime = Duration::from_secs_f64(case.timeout + ORPHAN_SECONDS);
    std::thread::spawn(move || {
        std::thread::sleep(lifetime);
        process::abort();
    });

    let scene =
        open(Path::new(&case.scene), case.clip.as_deref()).map_err(|error| match &case.file {
            Some(path) => Error::File { path: path.clone(), problem: error.to_string() },
            None => error,
        })?;
    let playback = playback::play(&case, scene, device.as_deref())?;
    for (instant, picture) in playback.instants.iter().zip(&playback.pictures) {
        let saved = picture.save_png(picture_file(folder, instant.tick));
        saved.map_err(|error| Stop::Disk(error.to_string()))?;
    }
    Ok(playback)
}

/// Carries the text of validation messages to the report where the program has no logger.
struct StandardError;

impl log::Log for StandardError {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        let label = if record.level() == log::Level::Warn { "warning: " } else { "" };
        writeln!(std::io::stderr(), "{label}{}", record.args()).ok();
    }

    fn flush(&self) {}
}
