//! A cursor over the words of a BVH file, which knows its line.

use crate::error::{AssetError, Result};
use crate::import::text::quoted;
use crate::limits;
use std::fmt::Display;

const BRACES: [char; 2] = ['{', '}'];

/// Words end at white space, at a brace and after a colon.
pub(super) struct Words<'a> {
    rest: &'a str,
    /// The line of the last word read, from 1.
    line: usize,
}

impl<'a> Words<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text.trim_end(), line: 1 }
    }

    /// The next word; empty at the end of the file.
    pub(super) fn word(&mut self) -> &'a str {
        self.skip_space();
        let ends_word = |c: char| c.is_whitespace() || c == ':' || BRACES.contains(&c);
        let length = match self.rest.find(ends_word) {
            Some(0) => 1,
            found => found.unwrap_or(self.rest.len()),
        };
        self.take(length)
    }

    /// The rest of the line up to a brace: names may hold spaces and colons.
    pub(super) fn name(&mut self) -> &'a str {
        self.take(self.rest.find(['\n', '{']).unwrap_or(self.rest.len())).trim()
    }

    /// Reads these words, in any letter case.
    pub(super) fn expect(&mut self, keywords: &[&str]) -> Result<()> {
        keywords.iter().try_for_each(|keyword| match self.word() {
            word if word.eq_ignore_ascii_case(keyword) => Ok(()),
            word => Err(self.unexpected(word, format!("\"{keyword}\""))),
        })
    }

    pub(super) fn number(&mut self) -> Result<f64> {
        let word = self.word();
        let number = word.parse().ok().filter(|n: &f64| n.abs() <= f64::from(limits::COORDINATE));
        number.ok_or_else(|| self.unexpected(word, "a number such as -1.5, within ±1e9"))
    }

    pub(super) fn count(&mut self) -> Result<usize> {
        let word = self.word();
        word.parse().map_err(|_| self.unexpected(word, "a whole number"))
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    pub(super) fn is_at_line_end(&self) -> bool {
        self.rest.chars().take_while(|&c| c != '\n').all(char::is_whitespace)
    }

    pub(super) fn line(&self) -> usize {
        self.line
    }

    pub(super) fn unexpected(&self, word: &str, expected: impl Display) -> AssetError {
        match word {
            "" => self.fault(
                format!("the file ends before {expected}"),
                "copy or export the whole file again",
            ),
            _ => self.fault(
                format!("expected {expected}, but found {}", quoted(word)),
                "correct this line, or export the motion again",
            ),
        }
    }

    pub(super) fn fault(&self, problem: impl Display, repair: impl Display) -> AssetError {
        AssetError::invalid(problem, repair).at(format!("line {}", self.line))
    }

    fn skip_space(&mut self) {
        let space = self.take(self.rest.len() - self.rest.trim_start().len());
        self.line += space.bytes().filter(|&byte| byte == b'\n').count();
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }
}
