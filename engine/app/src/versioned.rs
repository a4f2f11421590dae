//! Reads the TOML files that users write, each of which starts with its format's version.

use crate::{Error, Result};
use serde::{Deserialize, de::DeserializeOwned};
use std::{
    fs::File,
    io::Read,
    ops::Range,
    path::{Path, PathBuf},
};

/// Far above any real preset or recording.
const MAX_BYTES: u64 = 256 << 20;

/// The text of a file whose version this engine reads.
pub(crate) struct VersionedFile {
    path: PathBuf,
    text: String,
}

impl VersionedFile {
    pub(crate) fn open(path: &Path, newest_version: u32) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            version: Option<u32>,
        }

        let mut file = Self { path: path.into(), text: String::new() };
        file.text = read_text(path).map_err(|problem| file.error(problem))?;
        match file.parse::<Header>()?.version {
            None => Err(file.error(format!("no version; add `version = {newest_version}` as the first line"))),
            Some(version) if (1..=newest_version).contains(&version) => Ok(file),
            Some(version) => Err(file.error(format!(
                "version {version} is unknown, and this engine reads up to {newest_version}; update the engine"
            ))),
        }
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text)
            .map_err(|error| self.error_at(error.span().unwrap_or(0..0), error.message()))
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// `span` is in bytes.
    pub(crate) fn error_at(&self, span: Range<usize>, problem: impl std::fmt::Display) -> Error {
        let line = self.text.bytes().take(span.start).filter(|byte| *byte == b'\n').count() + 1;
        self.error(format!("line {line}: {problem}"))
    }

    fn error(&self, problem: String) -> Error {
        Error::File { path: self.path.clone(), problem }
    }
}

fn read_text(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("{error}; check the path"))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(format!("larger than {} MiB; check the path", MAX_BYTES >> 20));
    }
    let text = String::from_utf8(bytes).map_err(|_| "not UTF-8 text; save it as UTF-8")?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}
