//! Finds the files that a model names, as they were on its author's machine.

use std::fs;
use std::path::{Path, PathBuf};

/// The most names at the end of a path that are tried.
const DEEPEST_PATH: usize = 16;

/// Looks in each folder for the whole path, then for ever shorter ends of it, with either kind of
/// slash and in any letter case. An absolute path is tried as it stands last of all, unless it
/// leads to a network.
pub(super) fn locate(written: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let written = written.trim().trim_matches('"').replace('\\', "/");
    // A drive's name would replace the folder that it is joined to.
    let names = written.split('/').filter(|name| !name.is_empty() && !name.contains(':'));
    let names: Vec<&str> = names.collect();
    let mut ends = (names.len().saturating_sub(DEEPEST_PATH)..names.len()).map(|n| &names[n..]);
    let nearby = ends.find_map(|end| folders.iter().find_map(|folder| file_under(folder, end)));
    nearby.or_else(|| {
        let path = PathBuf::from(&written);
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

/// The entry of exactly this name, else the first in order that differs only in letter case.
fn entry(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let wanted = name.to_lowercase();
    let names = fs::read_dir(folder.join(".")).ok()?.flatten().map(|entry| entry.file_name());
    let name = names.filter(|name| name.to_string_lossy().to_lowercase() == wanted).min()?;
    Some(folder.join(name))
}
