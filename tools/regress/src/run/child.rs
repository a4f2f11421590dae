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
/// How long a case outlives its timeout if the runner is gone and cannot end it.
const ORPHAN_SECONDS: f64 = 30.0;

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) case: Case,
    pub(super) device: Option<String>,
}

/// What was played, or the message of the error that stopped it.
pub(super) type Answer = Result<Playback, String>;

pub(super) fn picture_file(folder: &Path, tick: u64) -> PathBuf {
    folder.join(format!("{tick}.png"))
}

/// Returns only in a process that is not a case's.
pub(super) fn serve_if_asked(open: impl FnOnce(&Path, Option<&str>) -> Result<Scene>) {
    let Some(folder) = std::env::var_os(FOLDER_VARIABLE).map(PathBuf::from) else { return };
    if log::set_logger(&StandardError).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
    let answer: Answer = serve(&folder, open).map_err(|error| error.to_string());
    let json = serde_json::to_vec(&answer).unwrap_or_default();
    if let Err(error) = write_file(&folder.join(ANSWER_FILE), &json) {
        log::error!("{error}");
        process::exit(1);
    }
    process::exit(0)
}

fn serve(
    folder: &Path,
    open: impl FnOnce(&Path, Option<&str>) -> Result<Scene>,
) -> Result<Playback> {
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
        picture.save_png(picture_file(folder, instant.tick))?;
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
