//! Graphs as TOML text and files.

use super::Graph;
use crate::graph::GraphError;
use crate::whole_file::replace;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::Read;
use std::path::Path;

const VERSION: i64 = 1;
const MOST_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Version(i64);

impl Default for Version {
    fn default() -> Self {
        Self(VERSION)
    }
}

/// Read first, since the rest of another version may have another shape.
#[derive(Deserialize)]
struct Header {
    version: Option<i64>,
}

impl Graph {
    /// Reads TOML. Only its shape is checked, so that an editor can open a faulty graph; see
    /// [`Graph::validate`].
    ///
    /// # Errors
    /// If the text is not TOML of this version, or a field is missing or of the wrong type.
    pub fn from_text(text: &str) -> Result<Self, GraphError> {
        check_size(text.len())?;
        let text = text.trim_start_matches('\u{feff}');
        let located = |error| locate(text, &error);
        match toml::from_str::<Header>(text).map_err(located)?.version {
            Some(VERSION) => toml::from_str(text).map_err(located),
            Some(other) => Err(GraphError::new(
                "version",
                format!("this engine reads graphs of version {VERSION}, not {other}"),
                "use the engine that wrote the file",
            )),
            None => Err(GraphError::new(
                "version",
                "there is no version",
                format!("start the file with `version = {VERSION}`"),
            )),
        }
    }

    /// Reads a file as [`Graph::from_text`] does. Errors from binding the graph will name the file.
    ///
    /// # Errors
    /// Also if the file is unreadable, not UTF-8, or larger than 1 MiB.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, GraphError> {
        let path = path.as_ref();
        let graph = read(path).and_then(|text| Self::from_text(&text));
        let graph = graph.map_err(|error| error.in_file(Some(path)))?;
        Ok(Self { file: Some(path.to_owned()), ..graph })
    }

    /// The graph as TOML, with any unknown fields that it was read with. Comments are not kept.
    pub fn to_text(&self) -> String {
        toml::to_string(self).expect("every field of a graph has a form in TOML")
    }

    /// Writes the file whole or not at all.
    ///
    /// # Errors
    /// If it cannot be written, or the text could not be loaded again.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), GraphError> {
        let (path, text) = (path.as_ref(), self.to_text());
        let unwritable = |error| {
            GraphError::new("", format!("cannot write it: {error}"), "choose a writable folder")
        };
        let written =
            Self::from_text(&text).and_then(|_| replace(path, text.as_bytes()).map_err(unwritable));
        written.map_err(|error| error.in_file(Some(path)))
    }
}

fn check_size(bytes: usize) -> Result<(), GraphError> {
    match bytes {
        ..=MOST_BYTES => Ok(()),
        _ => Err(GraphError::new("", "it is larger than 1 MiB", "check that it is a graph")),
    }
}

fn read(path: &Path) -> Result<String, GraphError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| {
            GraphError::new("", format!("cannot read it: {error}"), "check the path")
        })?;
    check_size(bytes.len())?;
    if bytes.starts_with(b"version https://git-lfs") {
        let problem = "it is a Git LFS pointer, not the file itself";
        return Err(GraphError::new("", problem, "run `git lfs pull` in its repository"));
    }
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| GraphError::new("", "it is not UTF-8 text", "save it as UTF-8"))
}

fn locate(text: &str, error: &toml::de::Error) -> GraphError {
    let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|letter| *letter != '\n').count() + 1;
    let message = error.message();
    let is_typeset =
        |letter| matches!(letter, '\u{a0}' | '\u{200b}' | '\u{2018}'..='\u{201d}' | '\u{2212}');
    let repair = if text.lines().nth(line - 1).is_some_and(|line| line.contains(is_typeset)) {
        "retype the line with plain spaces, quotes and signs"
    } else if message.contains("expected a sequence") {
        "put the value in square brackets"
    } else if message.contains("map, expected f32") {
        "write a number, and put quotes round a name that has a dot"
    } else if message.ends_with("expected f32") || message.ends_with("expected i64") {
        "write a number, with no quotes"
    } else if message.starts_with("missing field") {
        "add that field to the table"
    } else {
        "correct the text there"
    };
    GraphError::new(format!("line {line}, column {column}"), message, repair)
}
