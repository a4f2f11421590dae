//! For faults that strike a whole process.

use crate::terminal::Terminal;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::Command,
};

/// A regression case of `rig.gltf`.
pub(super) const CASE: &str = "version = 1\nscene = 'rig.gltf'\nsize = '64x64'\n";

/// Whether this process was started by [`alone`].
pub(super) fn is_alone() -> bool {
    std::env::var_os("BUNRAKU_TEST_ALONE").is_some()
}

/// Runs the calling test again as a process of its own, in the terminal's folder.
pub(super) fn alone(terminal: &Terminal) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([
        std::thread::current().name().unwrap(),
        "--exact",
        "--include-ignored",
        "--nocapture",
    ]);
    command.env("BUNRAKU_TEST_ALONE", "1").current_dir(terminal.path(""));
    command
}

/// The same command, with `prefix` before it in a shell.
pub(super) fn in_shell(command: &Command, prefix: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{prefix} \"$@\""), "sh"]);
    shell.arg(command.get_program()).args(command.get_args());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    shell.current_dir(command.get_current_dir().unwrap());
    shell
}

/// Each file below a folder with its bytes, hidden ones too.
pub(super) fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let below = |path: PathBuf| match path.is_dir() {
        true => contents(&path),
        false => [(path.clone(), std::fs::read(path).unwrap())].into(),
    };
    paths.flat_map(below).collect()
}
