//! Reads the pack's files, and says where one is wrong.

use bunraku::{Error, Result, assets::read_file, math::Vec3};
use serde::de::DeserializeOwned;
use std::{
    fmt::Display,
    path::{Path, PathBuf},
    str::SplitAsciiWhitespace,
};

/// No number in the pack comes near this.
const LARGEST: f32 = 100.0;
/// Nine times the largest file.
const MOST_BYTES: usize = 16 << 20;

pub(crate) fn fault(path: &Path, problem: impl Display) -> Error {
    let problem = format!("{problem}; mend the pack with `bunraku assets fetch makehuman`");
    Error::File { path: path.to_owned(), problem }
}

pub(crate) struct Text {
    path: PathBuf,
    text: String,
}

impl Text {
    pub(crate) fn read(path: PathBuf) -> Result<Self> {
        if !path.is_file() {
            return Err(fault(&path, "there is no such file"));
        }
        let bytes = read_file(&path, MOST_BYTES).map_err(|error| fault(&path, error.problem()))?;
        // Comments and authors' names may be in any encoding.
        let text = Self { path, text: String::from_utf8_lossy(&bytes).into_owned() };
        if text.body().is_empty() { Err(text.fault("it is empty")) } else { Ok(text) }
    }

    fn body(&self) -> &str {
        self.text.trim_start_matches('\u{feff}')
    }

    pub(crate) fn fault(&self, problem: impl Display) -> Error {
        fault(&self.path, problem)
    }

    pub(crate) fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(self.body()).map_err(|error| self.fault(error))
    }

    /// All but blank lines and comments.
    pub(crate) fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        (1..).zip(self.body().lines()).filter_map(|(number, line)| {
            let mut rest = line.split_ascii_whitespace();
            let first = rest.next().filter(|word| !word.starts_with('#'))?;
            Some(Line { text: self, number, first, rest })
        })
    }
}

pub(crate) struct Line<'a> {
    text: &'a Text,
    number: usize,
    pub(crate) first: &'a str,
    pub(crate) rest: SplitAsciiWhitespace<'a>,
}

impl<'a> Line<'a> {
    pub(crate) fn fault(&self, problem: impl Display) -> Error {
        self.text.fault(format!("line {}: {problem}", self.number))
    }

    pub(crate) fn word(&mut self) -> Result<&'a str> {
        self.rest.next().ok_or_else(|| self.fault("it ends too soon"))
    }

    pub(crate) fn number(&mut self) -> Result<f32> {
        let word = self.word()?;
        let number = word.parse().ok().filter(|number: &f32| number.abs() < LARGEST);
        number.ok_or_else(|| self.fault(format!("{word:?} is not a number under {LARGEST}")))
    }

    pub(crate) fn vector(&mut self) -> Result<Vec3> {
        Ok(Vec3::new(self.number()?, self.number()?, self.number()?))
    }

    /// Reads `word` as an index from `first` into `count` things, and gives it from 0.
    pub(crate) fn index(&self, word: &str, first: u32, count: usize) -> Result<u32> {
        let index = word.parse().ok().and_then(|index: u32| index.checked_sub(first));
        let index = index.filter(|index| (*index as usize) < count);
        index.ok_or_else(|| self.fault(format!("{word:?} is not the index of one of {count}")))
    }

    /// Reads the next word as a vertex of the base mesh.
    pub(crate) fn vertex(&mut self) -> Result<u32> {
        let word = self.word()?;
        self.index(word, 0, super::BASE_VERTICES)
    }
}
