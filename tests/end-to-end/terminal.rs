//! Runs the real binary in an empty folder, with no display.

use bunraku::assets::Image;
use serde_json::Value;
use std::{fs, path::PathBuf, process::Command};
use tempfile::TempDir;

/// Arguments that keep a scene command quick and checked.
pub(crate) const SMALL: &str = "--size 96x64 --set shadows.size=256 --validate";

pub(crate) struct Terminal {
    folder: TempDir,
    variables: Vec<(&'static str, String)>,
}

pub(crate) struct Run {
    line: String,
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Terminal {
    pub(crate) fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), variables: Vec::new() }
    }

    pub(crate) fn with_variable(mut self, name: &'static str, value: &str) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// `line` is split at spaces.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bunraku"));
        command.args(line.split_whitespace()).current_dir(&self.folder);
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "BUNRAKU_LOG"] {
            command.env_remove(name);
        }
        for name in ["XDG_DATA_HOME", "APPDATA"] {
            command.env(name, self.path("data"));
        }
        command.envs(self.variables.iter().cloned());
        command
    }

    pub(crate) fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    pub(crate) fn image(&self, name: &str) -> Image {
        Image::load(self.path(name)).unwrap()
    }

    /// The names in the folder, sorted.
    pub(crate) fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.folder).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            line: format!("{:?}", command.get_args().collect::<Vec<_>>()),
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub(crate) fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "{}: {}", self.line, self.stderr);
        self
    }

    /// With no result printed, and each of `words` in the message.
    #[track_caller]
    pub(crate) fn fails(self, status: i32, words: &[&str]) {
        let Self { line, stdout, stderr, .. } = &self;
        assert_eq!((self.status, stdout.as_str()), (Some(status), ""), "{line}: {stderr}");
        for word in words {
            assert!(stderr.contains(word), "{line}: no {word:?} in: {stderr}");
        }
    }

    #[track_caller]
    pub(crate) fn json(self) -> Value {
        serde_json::from_str(&self.succeeds().stdout).unwrap()
    }
}
