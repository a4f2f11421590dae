//! Reads the TOML files that users write, each of which starts with its format's version.

use crate::{Error, Result};
use serde::{Deserialize, de::DeserializeOwned};
use std::{
    collections::BTreeMap,
    fmt::Display,
    path::{Path, PathBuf},
};
use toml::Spanned;

/// Far above any real preset or recording.
const MAX_BYTES: usize = 256 << 20;

/// A TOML file with a `version` key, for a game's or a module's own formats too.
/// Its errors name the file and the line.
pub struct VersionedFile {
    path: PathBuf,
    text: String,
}

impl VersionedFile {
    /// Reads the file, and refuses a version that is not from 1 to `newest_version`.
    pub fn load(path: impl AsRef<Path>, newest_version: u32) -> Result<Self> {
        let path = path.as_ref();
        let text = read_text(path).map_err(|problem| Error::File { path: path.into(), problem })?;
        Self::from_text(path, text, newest_version)
    }

    /// As [`Self::load`], for text that is at hand. Its errors name `path`.
    pub fn from_text(
        path: impl AsRef<Path>,
        text: impl Into<String>,
        newest_version: u32,
    ) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            version: Option<Spanned<u32>>,
        }

        let file = Self { path: path.as_ref().into(), text: text.into() };
        match file.parse::<Header>()?.version {
            Some(version) if (1..=newest_version).contains(version.get_ref()) => Ok(file),
            Some(version) => Err(file.error_at(
                version.span().start,
                format!("version {version} is unknown, and this engine reads up to {newest_version}; update the engine"),
            )),
            None => Err(file.error_at(
                0,
                format!("no version; add `version = {newest_version}` as the first line"),
            )),
        }
    }

    /// The whole file as a `T`, which sees the `version` key too.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            self.error_at(error.span().map_or(0, |span| span.start), error.message())
        })
    }

    /// The text, without any byte-order mark. Offsets count its bytes.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line of a byte, counted from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
    }

    /// An error about the line that holds this byte. `problem` should include the repair.
    pub fn error_at(&self, offset: usize, problem: impl Display) -> Error {
        let problem = format!("line {}: {problem}", self.line_at(offset));
        Error::File { path: self.path.clone(), problem }
    }
}

fn read_text(path: &Path) -> Result<String, String> {
    let bytes = bunraku_assets::read_file(path, MAX_BYTES)
        .map_err(|error| format!("{}; {}", error.problem(), error.repair()))?;
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text = text.ok_or("not UTF-8 text; save it as UTF-8")?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// A line `"key" = "value"` for each entry.
pub(crate) fn text_lines(entries: &BTreeMap<String, String>) -> String {
    entries.iter().map(|(key, value)| format!("{} = {}\n", quoted(key), quoted(value))).collect()
}

/// A TOML string on one line, which can also be a key.
pub(crate) fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04X}", letter as u32),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
