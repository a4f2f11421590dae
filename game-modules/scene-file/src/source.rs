//! The text of a scene file: errors about its places, and the paths that it holds.

use bunraku::{VersionedFile, assets::pack_folder, prelude::*, suggestion};
use serde::de::DeserializeOwned;
use std::{
    fmt::Display,
    path::{Path, PathBuf},
};
use toml::Spanned;

pub(crate) const PACK_PREFIX: &str = "pack:";
/// The most names that a message lists.
const LISTED: usize = 20;

pub(crate) struct Source {
    pub path: PathBuf,
    pub file: VersionedFile,
}

impl Source {
    pub(crate) fn new(path: &Path, file: VersionedFile) -> Self {
        Self { path: path.into(), file }
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(self.file.text()).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let problem = unknown_word(error.message());
            self.file.error_at(offset, problem.as_deref().unwrap_or(error.message()))
        })
    }

    pub(crate) fn error<T>(&self, place: &Spanned<T>, problem: impl Display) -> Error {
        self.file.error_at(place.span().start, problem)
    }

    /// Relative paths start in the file's folder, and `pack:` in the folder of asset packs.
    pub(crate) fn locate(&self, path: &str) -> PathBuf {
        let path = path.replace('\\', "/");
        match path.strip_prefix(PACK_PREFIX) {
            Some(inside) => pack_folder().unwrap_or_default().join(inside),
            None => self.path.parent().unwrap_or(Path::new("")).join(path),
        }
    }
}

/// `no KIND "typed"`, with the nearest of `known`, and then all of them.
pub(crate) fn unknown(kind: &str, typed: &str, known: &[&str]) -> String {
    let nearest = suggestion(typed, known.iter().copied());
    let more = if known.len() > LISTED { " and more" } else { "" };
    match &known[..known.len().min(LISTED)] {
        [] => format!("no {kind} {typed:?}; there is none to choose from, so add it"),
        listed => format!("no {kind} {typed:?}; {nearest}give one of {}{more}", listed.join(", ")),
    }
}

/// Rewords serde's message on an unknown key or choice, which quotes it and then the right ones.
fn unknown_word(message: &str) -> Option<String> {
    let kinds = [("unknown field `", "key"), ("unknown variant `", "choice")];
    let (rest, kind) =
        kinds.iter().find_map(|(start, kind)| Some((message.strip_prefix(start)?, kind)))?;
    let (typed, known) = rest.rsplit_once("`, expected")?;
    Some(unknown(kind, typed, &known.split('`').skip(1).step_by(2).collect::<Vec<_>>()))
}
