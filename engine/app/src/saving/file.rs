//! The file of a saved game.

use super::{layout::Layout, roster::Identity};
use crate::{Error, Result, Scene, StateHasher, error::suggestion, versioned::VersionedFile};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    fmt::Display,
    path::{Path, PathBuf},
};
use toml::Spanned;

pub(super) const VERSION: u32 = 1;

/// Values as text, by the name of their part.
pub(super) type Values = BTreeMap<String, Spanned<String>>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Contents {
    pub(super) version: u32,
    /// Of all the rest, whatever its spacing. It stands early, so that a file cut short has it.
    pub(super) checksum: Option<String>,
    pub(super) scene: String,
    /// As text, since TOML's numbers end at 2^63.
    pub(super) seed: Spanned<String>,
    pub(super) carried: Option<String>,
    /// The fingerprint of the scene's start.
    pub(super) start: String,
    /// The entities of the start that have been despawned.
    pub(super) gone: Vec<Identity>,
    /// Of each part that the game had registered.
    pub(super) versions: BTreeMap<String, u32>,
    pub(super) state: Values,
    pub(super) entities: Vec<SavedEntity>,
    pub(super) hash: BTreeMap<String, String>,
    pub(super) layout: Layout,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedEntity {
    pub(super) id: Spanned<String>,
    pub(super) name: String,
    /// Its place among the start's entities of that name, or nothing if it was spawned later.
    pub(super) nth: Option<u32>,
    pub(super) components: Values,
}

impl Contents {
    pub(super) fn into_text(mut self) -> Result<String> {
        self.checksum = Some(self.sum()?);
        toml::to_string(&self).map_err(Error::other)
    }

    /// Its checksum must be unset.
    fn sum(&self) -> Result<String> {
        let plain = serde_json::to_vec(self).map_err(Error::other)?;
        Ok(StateHasher::default().bytes(plain).as_text())
    }
}

/// A saved game that has been read and found whole.
pub(crate) struct SaveFile {
    path: PathBuf,
    file: VersionedFile,
    pub(super) contents: Contents,
    seed: u64,
}

impl SaveFile {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        const REPAIR: &str = "The save is damaged; put a backup in its place, or use another";
        let error = |problem: String| Error::File { path: path.into(), problem };
        if !path.exists() {
            return Err(error("there is no such save; save the game first".into()));
        }
        let with_repair = |cause| match cause {
            Error::File { problem, .. } if !problem.ends_with("update the engine") => {
                error(format!("{problem}. {REPAIR}"))
            }
            other => other,
        };
        let file = VersionedFile::load(path, VERSION).map_err(with_repair)?;
        let mut contents: Contents = file.parse().map_err(with_repair)?;
        if let Some(stated) = contents.checksum.take()
            && stated != contents.sum()?
        {
            return Err(error(format!(
                "its contents do not match its checksum. {REPAIR}. If it was changed on purpose, \
                 delete the line `checksum`"
            )));
        }
        let seed = contents.seed.get_ref().parse().map_err(|_| {
            with_repair(file.error_at(contents.seed.span().start, "the seed is no whole number"))
        })?;
        Ok(Self { path: path.into(), file, contents, seed })
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    pub(crate) fn carried(&self) -> Option<String> {
        self.contents.carried.clone()
    }

    pub(crate) fn scene_among(&self, known: &[Scene]) -> Result<Scene> {
        let name = &self.contents.scene;
        known.iter().find(|scene| scene.name() == name).cloned().ok_or_else(|| {
            let hint = suggestion(name, known.iter().map(Scene::name));
            let problem = format!(
                "it was saved in the scene {name:?}, which this game does not know; \
                 {hint}`App::add_scene` adds one"
            );
            Error::File { path: self.path.clone(), problem }
        })
    }

    /// An error about the line of `value`.
    pub(super) fn error_at(&self, value: &Spanned<String>, problem: impl Display) -> Error {
        self.file.error_at(value.span().start, problem)
    }
}

/// A value for a file that is yet to be written.
pub(super) fn unplaced(text: String) -> Spanned<String> {
    Spanned::new(0..0, text)
}
