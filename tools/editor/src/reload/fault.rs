//! Why an edit was not taken, and where.

use super::{
    files::{Files, Paths, name_of, text_of},
    place,
};
use bunraku::Error;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

/// The lines that are shown on each side of the faulty one.
const CONTEXT: usize = 2;
const MAX_LINES: usize = 4;
const MAX_LETTERS: usize = 400;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Fault {
    pub(super) file: PathBuf,
    pub(super) line: Option<usize>,
    /// Whether the line is only the first that was edited.
    pub(super) is_guessed: bool,
    /// With whole paths.
    pub(super) message: String,
    /// Its first lines, without the folders and the place.
    pub(super) summary: String,
    /// Lines with their numbers.
    pub(super) excerpt: Vec<(usize, String)>,
}

impl Fault {
    /// `sources` are all that were read, the main one first, and `edited` those that changed.
    pub(super) fn new(error: &Error, sources: &[PathBuf], edited: &Paths, files: &Files) -> Self {
        let message = error.to_string().trim().to_owned();
        let named = place::of_shader_error(&message)
            .or_else(|| place::of_graph_error(error))
            .or_else(|| place::of_line_number(&message, sources));
        let is_guessed = named.is_none();
        let guess =
            || edited.iter().find_map(|it| Some((it.clone(), files.first_edited_line(it)?)));
        let (file, line) = match named.or_else(guess) {
            Some((file, line)) => (file, Some(line)),
            None => (edited.first().or(sources.first()).cloned().unwrap_or_default(), None),
        };
        let excerpt = line.map(|line| excerpt(&file, line)).unwrap_or_default();
        let short = without_folders(&message, sources.iter().chain([&file]));
        let lines = short.lines().take(MAX_LINES).map(|it| cut(without_place(it, &file, line)));
        let summary = Vec::from_iter(lines).join("\n");
        Self { file, line, is_guessed, message, summary, excerpt }
    }

    pub(super) fn title(&self) -> String {
        let name = name_of(&self.file);
        match (self.line, self.is_guessed) {
            (Some(line), false) => format!("{name}, line {line}"),
            (Some(line), true) => format!("{name}, edited from line {line}"),
            (None, _) => name,
        }
    }
}

fn excerpt(file: &Path, line: usize) -> Vec<(usize, String)> {
    let text = text_of(file).unwrap_or_default();
    let near = (1..).zip(text.lines()).filter(|(number, _)| line.abs_diff(*number) <= CONTEXT);
    near.map(|(number, text)| (number, cut(text).replace('\t', "    "))).collect()
}

fn without_folders<'a>(message: &str, sources: impl Iterator<Item = &'a PathBuf>) -> String {
    let folders = sources.filter_map(|it| it.parent()?.to_str()).filter(|it| it.len() > 1);
    let mut folders = Vec::from_iter(folders.map(|it| format!("{it}{MAIN_SEPARATOR}")));
    folders.sort_by_key(|folder| std::cmp::Reverse(folder.len()));
    folders.iter().fold(message.to_owned(), |text, folder| text.replace(folder, ""))
}

/// Leaves out what the title says.
fn without_place<'a>(text: &'a str, file: &Path, line: Option<usize>) -> &'a str {
    let (name, line) = (name_of(file), line.unwrap_or_default());
    let rest = text.trim_start_matches("../");
    let places = [format!("{name}:{line}: error: "), format!("{name}: line {line}: "), name + ": "];
    places.iter().find_map(|place| rest.strip_prefix(place.as_str())).unwrap_or(text)
}

fn cut(line: &str) -> String {
    line.chars().take(MAX_LETTERS).collect()
}
