//! Finds the files that a model names, as they were on its author's machine.

use crate::error::{AssetError, AssetErrorKind};
use std::fs;
use std::path::{Path, PathBuf};

/// The most names at the end of a path that are tried.
const DEEPEST_PATH: usize = 16;

/// Combining accents, the letters that they go on, and the same letters as one character each.
const ACCENTS: [(char, &str, &str); 11] = [
    ('\u{300}', "aeiou", "àèìòù"),
    ('\u{301}', "aceinosuyz", "áćéíńóśúýź"),
    ('\u{302}', "aeiou", "âêîôû"),
    ('\u{303}', "ano", "ãñõ"),
    ('\u{306}', "agи", "ăğй"),
    ('\u{307}', "ez", "ėż"),
    ('\u{308}', "aeiouyе", "äëïöüÿё"),
    ('\u{30A}', "au", "åů"),
    ('\u{30C}', "cdenrstz", "čďěňřšťž"),
    ('\u{327}', "cs", "çş"),
    ('\u{328}', "ae", "ąę"),
];

/// Whether a path leads to a network. A `file:` URL without a host is only a path.
pub(super) fn is_url(written: &str) -> bool {
    let written = written.replace('\\', "/");
    // `C://art` has a drive's name, not a scheme.
    let has_scheme = written.find("://").is_some_and(|length| length > 1);
    written.starts_with("//") || (has_scheme && !written.starts_with("file:///"))
}

pub(super) fn never_fetched(what: &str) -> AssetError {
    let problem = format!("{what} is a URL, and URLs are never fetched");
    let repair = "download that file, and name it by a path; a model's own files go beside it";
    AssetError::new(AssetErrorKind::File, problem, repair)
}

/// The same for all paths to one file.
pub(super) fn identity(file: &Path) -> PathBuf {
    fs::canonicalize(file).unwrap_or_else(|_| file.to_owned())
}

/// Looks in each folder for the whole path, then for ever shorter ends of it, with either kind of
/// slash and in any letter case. An absolute path is tried as it stands last of all, unless it
/// leads to a network.
pub(super) fn locate(written: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let written = written.trim().trim_matches('"').replace('\\', "/");
    let written =
        written.strip_prefix("file://").filter(|it| it.starts_with('/')).unwrap_or(&written);
    // A drive's name would replace the folder that it is joined to.
    let names = written.split('/').filter(|name| !name.is_empty() && !name.contains(':'));
    let names: Vec<&str> = names.collect();
    let mut ends = (names.len().saturating_sub(DEEPEST_PATH)..names.len()).map(|n| &names[n..]);
    let nearby = ends.find_map(|end| folders.iter().find_map(|folder| file_under(folder, end)));
    nearby.or_else(|| {
        let path = PathBuf::from(written);
        (path.is_absolute() && !written.starts_with("//") && path.is_file()).then_some(path)
    })
}

/// The folders beside a model where exporters and asset stores put its textures, nearest first.
pub(super) fn texture_folders(model: &Path) -> Vec<PathBuf> {
    let folder = model.parent().unwrap_or(Path::new(""));
    let media = format!("{}.fbm", model.file_stem().unwrap_or_default().to_string_lossy());
    let others = [&[media.as_str()][..], &["textures"], &["..", "textures"]];
    let others = others.into_iter().filter_map(|names| follow(folder, names));
    std::iter::once(folder.to_owned()).chain(others).collect()
}

fn file_under(folder: &Path, names: &[&str]) -> Option<PathBuf> {
    follow(folder, names).filter(|path| path.is_file())
}

fn follow(folder: &Path, names: &[&str]) -> Option<PathBuf> {
    names.iter().try_fold(folder.to_owned(), |folder, name| entry(&folder, name))
}

/// The entry of exactly this name, else the first in order that differs only in letter case, or in
/// how its accents are stored.
fn entry(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let wanted = folded(name);
    let names = fs::read_dir(folder.join(".")).ok()?.flatten().map(|entry| entry.file_name());
    let name = names.filter(|name| folded(&name.to_string_lossy()) == wanted).min()?;
    Some(folder.join(name))
}

/// In lower case, with accents joined to their letters: macOS keeps them apart in files' names.
fn folded(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    for letter in name.to_lowercase().chars() {
        let joined =
            ACCENTS.iter().find(|accent| accent.0 == letter).and_then(|(_, bare, whole)| {
                bare.chars().zip(whole.chars()).find(|(bare, _)| folded.ends_with(*bare))
            });
        if joined.is_some() {
            folded.pop();
        }
        folded.push(joined.map_or(letter, |(_, whole)| whole));
    }
    folded
}
