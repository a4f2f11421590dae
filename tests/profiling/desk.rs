//! An empty folder in which the real binary runs, with no display and no `tracy-capture`.

use serde_json::Value;
use std::{
    fs::{self, File},
    path::PathBuf,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};
use tempfile::TempDir;

/// A scene that draws quickly.
pub(crate) const SMALL: &str = "figure --size 96x64 --set shadows.size=256";
/// Only a hang takes this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(180);

pub(crate) struct Desk(TempDir);

/// Ends with the test, even a failed one.
pub(crate) struct Process(pub(crate) Child);

pub(crate) struct Run {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Desk {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    pub(crate) fn files_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `line` is split at spaces. The only folder on its `PATH` is the desk's `bin`.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bunraku"));
        command.args(line.split(' ')).current_dir(self.path("")).env("PATH", self.path("bin"));
        for variable in ["DISPLAY", "WAYLAND_DISPLAY", "BUNRAKU_LOG", "TRACY_PORT"] {
            command.env_remove(variable);
        }
        command
    }

    pub(crate) fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    /// Its standard error goes to the file `log`.
    pub(crate) fn spawn(&self, command: &mut Command) -> Process {
        let log = File::create(self.path("log")).unwrap();
        Process(command.stdout(Stdio::null()).stderr(log).spawn().unwrap())
    }

    pub(crate) fn wait_until(&self, game: &mut Process, mut has_happened: impl FnMut() -> bool) {
        let start = Instant::now();
        loop {
            let is_running = game.0.try_wait().unwrap().is_none();
            if has_happened() {
                return;
            }
            assert!(is_running && start.elapsed() < PATIENCE, "{}", self.text("log"));
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }

    /// Checks the exit status, and that one of the two streams has this text.
    #[track_caller]
    pub(crate) fn ends(self, status: i32, text: &str) -> Self {
        let both = format!("{}\n{}", self.stdout, self.stderr);
        assert!(self.status == Some(status) && both.contains(text), "{:?}\n{both}", self.status);
        self
    }
}

impl Process {
    /// Waits for its end, but not for ever.
    pub(crate) fn exit_code(&mut self) -> Option<i32> {
        let start = Instant::now();
        loop {
            if let Some(status) = self.0.try_wait().unwrap() {
                return status.code();
            }
            assert!(start.elapsed() < PATIENCE, "the process never ended");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Unlike `Child::kill`, this lets an X server remove its socket.
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status().ok();
        }
        self.0.wait().ok();
    }
}
