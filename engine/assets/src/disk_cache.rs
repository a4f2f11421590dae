//! What is slow to make, kept on disk between runs.
//!
//! A file's name is a digest of all that its contents depend on. The cache only saves time: a file
//! that is damaged, or cannot be read or written, is no error.

use crate::files::{level_cache_folder, read_file};
use crate::{limits, write_file};
use std::cmp::Reverse;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Once;

const MOST_BYTES: u64 = 256 << 20;
/// The least that a file takes of a disk.
const BLOCK_BYTES: u64 = 4096;
const EXTENSION: &str = "bunraku-levels";

/// The bytes that `make` gives, or that it gave for this name in an earlier run of the very same
/// program. It is for content that code generates, and that depends on nothing but the name.
pub fn made_once(name: &str, make: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
    let program = || {
        let path = std::env::current_exe().ok()?;
        let about = path.metadata().ok()?;
        Some((path, about.len(), about.modified().ok()?))
    };
    match program() {
        Some(program) => kept(digest((name, program)), make),
        None => make(),
    }
}

/// What `make` gives, from the cache if it is there.
pub(crate) fn kept(key: u64, make: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
    let Some(folder) = level_cache_folder() else { return make() };
    let file = folder.join(format!("{key:016x}.{EXTENSION}"));
    let checksum = |bytes: &[u8]| digest((key, bytes)).to_le_bytes();
    let stored = read_file(&file, limits::FILE_BYTES).unwrap_or_default();
    if let Some((_, bytes)) = stored.split_first_chunk().filter(|it| *it.0 == checksum(it.1)) {
        return bytes.to_vec();
    }
    static TIDY: Once = Once::new();
    TIDY.call_once(|| drop_oldest(&folder));
    let bytes = make();
    write_file(&file, &[&checksum(&bytes), &bytes[..]].concat()).ok();
    bytes
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Keeps the newest files that fit. The folder may be the user's own, so other files stay.
fn drop_oldest(folder: &Path) {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|it| it == EXTENSION))
        .filter_map(|path| Some((path.metadata().ok()?, path)))
        .collect();
    files.sort_by_key(|(about, _)| Reverse(about.modified().ok()));
    let mut bytes = 0;
    for (about, path) in files {
        bytes += about.len().max(BLOCK_BYTES);
        if bytes > MOST_BYTES {
            std::fs::remove_file(path).ok();
        }
    }
}
