//! Starts a case's process, waits for it, and collects what it left.

use super::{
    Playback,
    child::{
        ANSWER_FILE, Answer, FOLDER_VARIABLE, REQUEST_FILE, Request, Stop, UNWRITTEN, picture_file,
    },
};
use crate::{Case, Failure, FailureKind};
use bunraku::{assets::Image, interrupt};
use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    path::Path,
    process::{Child, Command, ExitStatus, Stdio},
    time::{Duration, Instant},
};

const OUTPUT_FILE: &str = "output.txt";
/// Of long output, this much of the start and of the end is kept.
const KEPT_BYTES: u64 = 4096;
const POLL: Duration = Duration::from_millis(10);

/// Either result comes with what the process printed.
pub(super) fn play(
    arguments: &[OsString],
    case: Case,
    device: Option<String>,
) -> Result<(Playback, String), (Failure, String)> {
    let folder = tempfile::tempdir().map_err(|error| (cannot_run(error), String::new()))?;
    let played = exchange(arguments, &Request { case, device }, folder.path());
    let output = read_ends(&folder.path().join(OUTPUT_FILE)).unwrap_or_default();
    match played {
        Ok(playback) => Ok((playback, output)),
        Err(failure) => Err((failure, output)),
    }
}

fn exchange(arguments: &[OsString], request: &Request, folder: &Path) -> Result<Playback, Failure> {
    let timeout = request.case.timeout;
    let child = start(arguments, request, folder).map_err(cannot_run)?;
    match wait(child, Duration::from_secs_f64(timeout)).map_err(cannot_run)? {
        Some(status) if status.success() => read_answer(folder),
        Some(status) if status.code() == Some(UNWRITTEN) => {
            Err(cannot_run("it could not write its result"))
        }
        Some(status) => Err(Failure::new(FailureKind::Crash, format!("crashed ({status})"))),
        None => Err(Failure::new(
            FailureKind::Hang,
            format!("stopped after {timeout} s; if it is only slow, raise its `timeout`"),
        )),
    }
}

fn start(arguments: &[OsString], request: &Request, folder: &Path) -> io::Result<Child> {
    fs::write(folder.join(REQUEST_FILE), serde_json::to_vec(request)?)?;
    // A file, since a pipe that nobody reads would block the case.
    let output = File::create(folder.join(OUTPUT_FILE))?;
    Command::new(std::env::current_exe()?)
        .args(arguments)
        .env(FOLDER_VARIABLE, folder)
        // What a case leaves when it is killed then goes with the folder.
        .envs(["TMPDIR", "TMP"].map(|name| (name, folder)))
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(output)
        .spawn()
}

/// `None` if the process had to be killed.
fn wait(mut child: Child, timeout: Duration) -> io::Result<Option<ExitStatus>> {
    let start = Instant::now();
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        if start.elapsed() > timeout || interrupt::is_requested() {
            child.kill()?;
            child.wait()?;
            return Ok(None);
        }
        std::thread::sleep(POLL);
    }
}

fn read_answer(folder: &Path) -> Result<Playback, Failure> {
    let json = fs::read(folder.join(ANSWER_FILE)).map_err(|_| {
        Failure::new(FailureKind::Crash, "the program exited before the case had ended".into())
    })?;
    let answer: Answer = serde_json::from_slice(&json).map_err(cannot_run)?;
    let mut playback = answer.map_err(|stop| match stop {
        Stop::Device(message) => Failure::new(FailureKind::Device, message),
        Stop::Disk(message) => Failure::new(FailureKind::Disk, message),
        Stop::Error(message) => Failure::new(FailureKind::Error, message),
    })?;
    for instant in &playback.instants {
        playback
            .pictures
            .push(Image::load(picture_file(folder, instant.tick)).map_err(cannot_run)?);
    }
    Ok(playback)
}

fn cannot_run(error: impl std::fmt::Display) -> Failure {
    let repair = "check that the program is still there and the temporary folder has room";
    Failure::new(FailureKind::Disk, format!("cannot run its process ({error}); {repair}"))
}

/// The first message is usually the cause, and the last is where a crash speaks.
fn read_ends(path: &Path) -> io::Result<String> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    (&mut file).take(KEPT_BYTES).read_to_end(&mut bytes)?;
    if file.metadata()?.len() > 2 * KEPT_BYTES {
        bytes.extend(b"\n[...]\n");
        file.seek(SeekFrom::End(-(KEPT_BYTES as i64)))?;
    }
    file.take(KEPT_BYTES).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    Ok(text.trim().trim_start_matches("running 1 test").trim_start().into())
}
