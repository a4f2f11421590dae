//! Sprite sets from the files that artists make.

mod aseprite;
mod bitmap;
mod grid;
mod views;

pub use aseprite::Aseprite;
pub(crate) use bitmap::{Bitmap, pack};

use crate::SpriteSetBuilder;
use bunraku::{Error, Result};
use std::{fmt::Display, path::Path};

impl SpriteSetBuilder {
    /// Reads any kind of sprite file, by its extension, and checks that it builds.
    ///
    /// - `.aseprite`, `.ase` and `.json` are read as by [`Aseprite`], whose warnings are logged.
    /// - `.toml` is a description of grid sheets if it has a `cell`, and else a stored set.
    pub fn import(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let set = match extension(path).as_str() {
            "aseprite" | "ase" | "json" => {
                let file = Aseprite::load(path)?;
                file.warnings().iter().for_each(|it| log::warn!("{}: {it}", path.display()));
                file.builder()?
            }
            "toml" => match grid::read(path)? {
                Some(set) => set,
                None => return Self::load(path),
            },
            _ => {
                let repair = "give an .aseprite, .ase, .json or .toml file; a picture needs a \
                              .toml file that describes its grid";
                return Err(fault(path, format!("is no kind of sprite file; {repair}")));
            }
        };
        set.build().map_err(|error| fault(path, error))?;
        Ok(set)
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn fault(path: &Path, problem: impl Display) -> Error {
    Error::File { path: path.into(), problem: problem.to_string() }
}

/// A file that another names, with either kind of slash.
fn beside(path: &Path, name: &str) -> std::path::PathBuf {
    path.parent().unwrap_or(Path::new("")).join(name.replace('\\', "/"))
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/sprite-import.md")]
struct Manual;
