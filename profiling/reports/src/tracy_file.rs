//! Has `tracy-capture` record this process.

use bunraku::{
    Error, Result,
    zones::{TRACY_VERSION, Tracy},
};
use std::{
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    time::{Duration, Instant},
};

const PROGRAM: &str = "tracy-capture";
const TIME_TO_CONNECT: Duration = Duration::from_secs(5);
const TIME_TO_SAVE: Duration = Duration::from_secs(20);
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// A `.tracy` file that is being recorded. Dropping it abandons the file and ends the recorder.
#[derive(Debug)]
pub struct TracyFile {
    recorder: Child,
    path: PathBuf,
    /// Where the recorder writes, until it has succeeded.
    partial: PathBuf,
}

impl TracyFile {
    /// Finds `tracy-capture` on the `PATH`. The error says how to get it.
    pub fn find_recorder() -> Result<PathBuf> {
        let (name, path) =
            (PROGRAM.to_owned() + std::env::consts::EXE_SUFFIX, std::env::var_os("PATH"));
        let folders = path.iter().flat_map(std::env::split_paths);
        let mut programs = folders.filter(|it| it.is_absolute()).map(|folder| folder.join(&name));
        programs.find(|program| program.is_file()).ok_or_else(|| failure("is not on the PATH"))
    }

    /// Starts `recorder`, and waits some seconds at most until it has connected.
    pub fn start(recorder: &Path, tracy: &Tracy, path: impl Into<PathBuf>) -> Result<Self> {
        let (path, address) = (path.into(), tracy.address());
        let partial = path.with_added_extension("partial");
        let recorder = Command::new(recorder)
            .args(["-a", &address.ip().to_string(), "-p", &address.port().to_string(), "-f", "-o"])
            .arg(&partial)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| failure(&format!("did not start ({error})")))?;
        let (mut file, start) = (Self { recorder, path, partial }, Instant::now());
        while !tracy.wait_for_viewer(POLL_INTERVAL) {
            if file.status().is_some() || start.elapsed() > TIME_TO_CONNECT {
                return Err(failure("did not connect, and may be of another version"));
            }
        }
        Ok(file)
    }

    /// Closes the connection, and waits some seconds at most for the file. Returns its path.
    pub fn finish(mut self, tracy: Tracy) -> Result<PathBuf> {
        drop(tracy);
        let start = Instant::now();
        while self.status().is_none() && start.elapsed() < TIME_TO_SAVE {
            std::thread::sleep(POLL_INTERVAL);
        }
        let has_succeeded = self.status().is_some_and(|status| status.success());
        match has_succeeded && std::fs::rename(&self.partial, &self.path).is_ok() {
            true => Ok(self.path.clone()),
            false => Err(failure("did not save its file")),
        }
    }

    fn status(&mut self) -> Option<ExitStatus> {
        self.recorder.try_wait().ok().flatten()
    }
}

impl Drop for TracyFile {
    fn drop(&mut self) {
        if self.recorder.kill().is_ok() {
            self.recorder.wait().ok();
        }
        std::fs::remove_file(&self.partial).ok();
    }
}

fn failure(what: &str) -> Error {
    Error::other(format!(
        "{PROGRAM} {what}; get or build version {TRACY_VERSION} from \
         https://github.com/wolfpld/tracy/releases/tag/v{TRACY_VERSION}"
    ))
}
