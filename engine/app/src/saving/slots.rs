//! How a system asks to save and load, and learns how that went.

use super::entity;
use crate::{App, Error, Result, user_folder::UserFolder};
use hecs::Entity;
use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    fmt,
    path::PathBuf,
};

const FOLDER: &str = "saves";
const MAX_SLOT_LETTERS: usize = 60;
/// A game that never asks for outcomes must not pile them up.
const MAX_OUTCOMES: usize = 16;

/// How a request to save or load went. Its `Display` is a line for the player.
#[derive(Debug)]
#[non_exhaustive]
pub enum SaveOutcome {
    /// The game was saved.
    Saved {
        /// Where.
        slot: String,
    },
    /// This game is the one that was loaded.
    Loaded {
        /// From where.
        slot: String,
    },
    /// The slot is as it was.
    NotSaved {
        /// The slot.
        slot: String,
        /// Why, and the repair.
        error: Error,
    },
    /// The game is as it was.
    NotLoaded {
        /// The slot.
        slot: String,
        /// Why, and the repair.
        error: Error,
    },
}

impl fmt::Display for SaveOutcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Saved { slot } => write!(formatter, "Saved \"{slot}\""),
            Self::Loaded { slot } => write!(formatter, "Loaded \"{slot}\""),
            Self::NotSaved { error, .. } => write!(formatter, "Not saved: {error}"),
            Self::NotLoaded { error, .. } => write!(formatter, "Not loaded: {error}"),
        }
    }
}

/// The player's saved games, each in a named slot: `saves/SLOT.toml` in the
/// [user's folder](crate::Context::user_folder).
#[derive(Debug, Default)]
pub struct Saves {
    pub(crate) folder: UserFolder,
    to_save: Vec<String>,
    to_load: Option<String>,
    outcomes: VecDeque<SaveOutcome>,
    /// The slots that have been saved since the game began.
    written: BTreeSet<String>,
    /// Slots that a replay lists as the recorded game did, though it has no file for them.
    listed: BTreeSet<String>,
}

impl Saves {
    /// Saves the game as it is at the end of this tick. A slot's name has letters, digits, spaces,
    /// `-` and `_`.
    pub fn save(&mut self, slot: impl Into<String>) {
        self.to_save.push(slot.into());
    }

    /// Loads a game after this tick, so that the next one follows on the tick that was saved.
    /// [`Scenes::loading`](crate::Scenes::loading) tells how far it is.
    pub fn load(&mut self, slot: impl Into<String>) {
        self.to_load = Some(slot.into());
    }

    /// How the oldest request went that nobody has asked about. It is there on the next tick.
    pub fn take_outcome(&mut self) -> Option<SaveOutcome> {
        self.outcomes.pop_front()
    }

    /// The slots that hold a file, in the order of their names. It reads the disk.
    pub fn slots(&self) -> Vec<String> {
        let files = self.folder.path().ok().and_then(|path| path.join(FOLDER).read_dir().ok());
        let slot = |file: std::fs::DirEntry| {
            Some(file.file_name().to_str()?.strip_suffix(".toml")?.to_owned())
                .filter(|it| is_slot(it))
        };
        let mut slots = self.listed.clone();
        slots.extend(files.into_iter().flatten().flatten().filter_map(slot));
        slots.into_iter().collect()
    }

    /// Deletes a slot's file, even a damaged one. An empty slot is no error.
    pub fn delete(&mut self, slot: &str) -> Result<()> {
        let path = self.path_of(slot)?;
        self.listed.remove(slot);
        match std::fs::remove_file(&path) {
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
                let problem = format!("cannot be deleted ({error}); check the folder's rights");
                Err(Error::File { path, problem })
            }
            _ => Ok(()),
        }
    }

    /// While state is restored: what an entity of the saved game is in this one, for ids that did
    /// not go through [`saving::entity`](super::entity).
    pub fn relink(&self, old: Entity) -> Option<Entity> {
        entity::relink(old)
    }

    /// While state is restored: whether the scene started with the same entities as when it was
    /// saved. If not, state that describes the whole level may no longer fit it.
    pub fn is_scene_unchanged(&self) -> bool {
        entity::is_scene_unchanged()
    }

    pub(crate) fn for_next_scene(&self) -> Self {
        Self { folder: self.folder.clone(), listed: self.listed.clone(), ..Self::default() }
    }

    pub(crate) fn go_on_from(&mut self, before: &mut Self) {
        self.outcomes = std::mem::take(&mut before.outcomes);
        self.written = std::mem::take(&mut before.written);
    }

    /// Fills the private folder with the slots of a recording.
    pub(crate) fn stand_in(&mut self, slots: &BTreeMap<String, String>) -> Result<()> {
        if matches!(self.folder, UserFolder::Private(_)) {
            for (slot, text) in slots {
                let path = self.path_of(slot)?;
                self.listed.insert(slot.clone());
                if !text.is_empty() {
                    bunraku_assets::write_file(&path, text.as_bytes())?;
                }
            }
        }
        Ok(())
    }

    pub(crate) fn path_of(&self, slot: &str) -> Result<PathBuf> {
        if !is_slot(slot) {
            return Err(Error::other(format!(
                "{slot:?} cannot name a save; use 1 to {MAX_SLOT_LETTERS} letters, digits, \
                 spaces, - and _"
            )));
        }
        Ok(self.folder.path()?.join(FOLDER).join(format!("{slot}.toml")))
    }

    pub(crate) fn report(&mut self, outcome: SaveOutcome) {
        let is_fine = matches!(outcome, SaveOutcome::Saved { .. } | SaveOutcome::Loaded { .. });
        log::log!(if is_fine { log::Level::Debug } else { log::Level::Warn }, "{outcome}");
        if self.outcomes.len() == MAX_OUTCOMES {
            self.outcomes.pop_front();
        }
        self.outcomes.push_back(outcome);
    }
}

fn is_slot(name: &str) -> bool {
    (1..=MAX_SLOT_LETTERS).contains(&name.chars().count())
        && name.chars().all(|letter| letter.is_alphanumeric() || " -_".contains(letter))
}

impl App {
    /// Saves what was asked for, and returns the slot that is to be loaded.
    pub(crate) fn serve_saves(&mut self) -> Option<String> {
        for slot in std::mem::take(&mut self.context.saves.to_save) {
            let outcome = match self.context.saves.path_of(&slot).and_then(|path| self.save(path)) {
                Ok(()) => {
                    self.context.saves.written.insert(slot.clone());
                    SaveOutcome::Saved { slot }
                }
                Err(error) => SaveOutcome::NotSaved { slot, error },
            };
            self.context.saves.report(outcome);
        }
        self.context.saves.to_load.take()
    }

    pub(crate) fn path_to_load(&self, slot: &str) -> Result<PathBuf> {
        let saves = &self.context.saves;
        let path = saves.path_of(slot)?;
        if let Some(recorder) =
            self.feed.recorder.as_ref().filter(|_| !saves.written.contains(slot))
        {
            recorder.note_load(slot, &path);
        }
        Ok(path)
    }
}
