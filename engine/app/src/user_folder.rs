//! Where a player's saved games, bindings and settings go.

use crate::{App, Context, Error, Result, interrupt::Delay};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};
use tempfile::TempDir;

#[derive(Clone, Debug)]
pub(crate) enum UserFolder {
    /// Made when it is first needed, and removed with the last clone.
    Private(Arc<OnceLock<(TempDir, Delay)>>),
    Given(PathBuf),
}

impl Default for UserFolder {
    fn default() -> Self {
        Self::Private(Arc::default())
    }
}

impl UserFolder {
    pub(crate) fn path(&self) -> Result<&Path> {
        let private = match self {
            Self::Given(path) => return Ok(path),
            Self::Private(private) => private,
        };
        if let Some((folder, _)) = private.get() {
            return Ok(folder.path());
        }
        let delay = Delay::begin();
        let made = TempDir::with_prefix("bunraku-").map_err(|error| {
            Error::other(format!("no temporary folder ({error}); set TMPDIR to a writable one"))
        })?;
        Ok(private.get_or_init(|| (made, delay)).0.path())
    }
}

/// The folder in which this system keeps a game's files for its user, or `None` for a user with
/// no home. It may not exist yet.
///
/// | System | Folder |
/// |---|---|
/// | Linux | `$XDG_DATA_HOME/GAME`, or `~/.local/share/GAME` |
/// | Windows | `%APPDATA%\GAME` |
/// | macOS | `~/Library/Application Support/GAME` |
fn players_folder(game: &str) -> Option<PathBuf> {
    folder_on(std::env::consts::OS, game, |name| std::env::var_os(name))
}

fn folder_on(
    system: &str,
    game: &str,
    variable: impl Fn(&str) -> Option<OsString>,
) -> Option<PathBuf> {
    let folder = |name| variable(name).map(PathBuf::from).filter(|path| path.has_root());
    let data = match system {
        "windows" => folder("APPDATA"),
        "macos" => folder("HOME").map(|home| home.join("Library/Application Support")),
        _ => folder("XDG_DATA_HOME").or_else(|| Some(folder("HOME")?.join(".local/share"))),
    };
    let name = game.trim().replace(|it: char| !it.is_alphanumeric() && !" -_".contains(it), "-");
    Some(data?.join(if name.is_empty() { "game" } else { &name }))
}

impl App {
    /// Keeps the player's files in `folder`, and reads the bindings and settings that are there,
    /// unless it replays a recording, which has its own. Without this call a game has a fresh
    /// private folder that is removed when it ends.
    pub fn set_user_folder(&mut self, folder: impl Into<PathBuf>) -> &mut Self {
        let folder = folder.into();
        if self.input_script().recording().is_none() {
            self.context.read_bindings(&folder);
            self.context.read_settings(&folder);
        }
        self.context.saves.folder = UserFolder::Given(folder);
        self
    }

    /// Takes the folder named `game`, or else after the program, where the system keeps players'
    /// data. A game that has been given a folder keeps that, and one that plays a script keeps its
    /// private one.
    /// [`Display::play`](crate::Display::play) calls this with no name.
    pub fn use_players_folder(&mut self, game: Option<&str>) -> &mut Self {
        if matches!(self.context.saves.folder, UserFolder::Given(_))
            || !self.input_script().is_empty()
        {
            return self;
        }
        let program = std::env::current_exe().unwrap_or_default();
        let program = program.file_stem().unwrap_or_default().to_string_lossy();
        match players_folder(game.unwrap_or(&program)) {
            Some(folder) => _ = self.set_user_folder(folder),
            None => log::warn!("this user has no home folder, so nothing that is saved will last"),
        }
        self
    }
}

impl Context {
    /// The folder for the player's files, for a game's own too. It may not exist yet.
    pub fn user_folder(&self) -> Result<PathBuf> {
        self.saves.folder.path().map(Path::to_owned)
    }
}

/// Turns the error of reading a file into the reason for not writing it.
pub(crate) fn refuse_to_replace(error: Error) -> Error {
    match error {
        Error::File { path, problem } => {
            let problem = format!(
                "not replaced, since it cannot be read ({problem}). Mend, move or delete it, and \
                 save again"
            );
            Error::File { path, problem }
        }
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_has_its_usual_folder_and_a_name_cannot_leave_it() {
        let folder = |system, game, data: &str| {
            let variable =
                |name: &str| Some(if name == "HOME" { "/home/ada" } else { data }.into());
            folder_on(system, game, variable).unwrap()
        };
        assert_eq!(folder("linux", "Keep", "/data"), Path::new("/data/Keep"));
        assert_eq!(folder("linux", "Keep", "data"), Path::new("/home/ada/.local/share/Keep"));
        assert_eq!(folder("windows", "../Keep 2", "/roaming"), Path::new("/roaming/---Keep 2"));
        assert_eq!(
            folder("macos", "", ""),
            Path::new("/home/ada/Library/Application Support/game")
        );
        assert_eq!(folder_on("linux", "Keep", |_| None), None);
    }

    #[test]
    fn each_game_has_a_private_folder_that_ends_with_it() {
        let (one, other) = (App::new(), App::new());
        let folder = one.context.user_folder().unwrap();
        assert!(folder.is_dir() && folder != other.context.user_folder().unwrap());
        drop(one);
        assert!(!folder.exists());
    }
}
