//! Reading and writing whole files.

use crate::error::{AssetError, AssetErrorKind, Result};
use bunraku_anim::whole_file::replace;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const LFS_POINTER: &[u8] = b"version https://git-lfs";

/// The folder of asset packs: `BUNRAKU_ASSETS`, else `bunraku/assets` in the user's cache folder.
/// It may not exist yet.
pub fn pack_folder() -> Option<PathBuf> {
    folder_variable("BUNRAKU_ASSETS").or_else(|| Some(cache_folder()?.join("bunraku/assets")))
}

/// `BUNRAKU_LEVEL_CACHE`, else `bunraku/levels` in the user's cache folder. `off` means none.
pub(crate) fn level_cache_folder() -> Option<PathBuf> {
    match folder_variable("BUNRAKU_LEVEL_CACHE") {
        Some(folder) => (folder != Path::new("off")).then_some(folder),
        None => Some(cache_folder()?.join("bunraku/levels")),
    }
}

fn cache_folder() -> Option<PathBuf> {
    if cfg!(windows) {
        folder_variable("LOCALAPPDATA")
    } else if cfg!(target_os = "macos") {
        Some(folder_variable("HOME")?.join("Library/Caches"))
    } else {
        folder_variable("XDG_CACHE_HOME").or_else(|| Some(folder_variable("HOME")?.join(".cache")))
    }
}

fn folder_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Reads a whole file. A folder, a pipe, a Git LFS pointer and a file of over `most_bytes` are
/// refused as what they are.
pub fn read_file(path: &Path, most_bytes: usize) -> Result<Vec<u8>, AssetError> {
    let fault = |problem: &str, repair: &str| {
        AssetError::new(AssetErrorKind::File, problem, repair).in_file(path)
    };
    let unreadable = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => fault("no such file", "check the path and its letter case"),
        _ => fault(&format!("cannot be read ({error})"), "check the path and its permissions"),
    };
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(fault("is not a regular file", "give the path of a file"));
    }
    if metadata.len() > most_bytes as u64 {
        let problem = format!("its {} bytes pass the limit of {most_bytes}", metadata.len());
        return Err(AssetError::too_large(problem, "check the path, or split it").in_file(path));
    }
    let bytes = fs::read(path).map_err(unreadable)?;
    if bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).starts_with(LFS_POINTER) {
        let repair = "run `git lfs pull` in its repository";
        return Err(fault("is a Git LFS pointer, not the file itself", repair));
    }
    Ok(bytes)
}

/// Writes a whole file or leaves the old one untouched, and creates missing folders.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), AssetError> {
    replace(path, bytes).map_err(|error| {
        let repair = "choose a file name in a writable folder with free space";
        AssetError::new(AssetErrorKind::File, format!("cannot be written ({error})"), repair)
            .in_file(path)
    })
}
