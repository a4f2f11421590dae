//! Levels kept on disk between runs, since they take most of a model's load time.
//!
//! A file's name is a digest of all that its levels depend on, this code included. The cache only
//! saves time: a file that is damaged, or cannot be read or written, is no error.

use super::{Corner, Guide, Simplified, Triangles};
use crate::files::{level_cache_folder, read_file};
use crate::{Mesh, write_file};
use bytemuck::{cast_slice, pod_collect_to_vec};
use std::cmp::Reverse;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Once;

/// A smaller mesh is simplified in about the time that a file takes.
const FEWEST_TRIANGLES: usize = 200;
const MOST_BYTES: u64 = 256 << 20;
/// The least that a file takes of a disk.
const BLOCK_BYTES: u64 = 4096;
const EXTENSION: &str = "bunraku-levels";

/// What `build` gives, from the cache if it is there.
pub(super) fn kept(mesh: &Mesh, guide: &Guide, build: impl FnOnce() -> Simplified) -> Simplified {
    let folder = level_cache_folder().filter(|_| mesh.triangles().len() / 3 >= FEWEST_TRIANGLES);
    let Some(folder) = folder else { return build() };
    let key = key(mesh, guide);
    let file = folder.join(format!("{key:016x}.{EXTENSION}"));
    read_file(&file, crate::limits::FILE_BYTES)
        .ok()
        .and_then(|bytes| decode(&bytes, key, mesh))
        .unwrap_or_else(|| {
            static TIDY: Once = Once::new();
            TIDY.call_once(|| drop_oldest(&folder));
            let built = build();
            write_file(&file, &encode(&built, key)).ok();
            built
        })
}

fn key(mesh: &Mesh, guide: &Guide) -> u64 {
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), env!("LEVELS_SOURCE"), guide).hash(&mut hasher);
    mesh.hash_finest_level(&mut hasher);
    hasher.finish()
}

fn checksum(key: u64, bytes: &[u8]) -> [u8; 8] {
    let mut hasher = DefaultHasher::new();
    (key, bytes).hash(&mut hasher);
    hasher.finish().to_le_bytes()
}

/// A checksum, and then words: the counted patches, and each coarser level's error and counted
/// indices.
fn encode(built: &Simplified, key: u64) -> Vec<u8> {
    let mut words = vec![built.patches.len() as u32];
    words.extend(built.patches.iter().flat_map(|corner| [corner.vertex, corner.paint]));
    for level in &built.levels[1..] {
        words.extend([level.error.to_bits(), level.indices.len() as u32]);
        words.extend(&level.indices);
    }
    let bytes: &[u8] = cast_slice(&words);
    [&checksum(key, bytes), bytes].concat()
}

fn decode(bytes: &[u8], key: u64, mesh: &Mesh) -> Option<Simplified> {
    let (_, bytes) = bytes.split_first_chunk().filter(|it| *it.0 == checksum(key, it.1))?;
    let words: Vec<u32> = pod_collect_to_vec(bytes);
    let (&count, words) = words.split_first()?;
    let (patches, mut rest) = words.split_at_checked(2 * count as usize)?;
    let patches = patches.as_chunks().0.iter().map(|&[vertex, paint]| Corner { vertex, paint });
    let mut levels = vec![Triangles { indices: mesh.triangles().to_vec(), error: 0.0 }];
    while let Some((&[error, count], words)) = rest.split_first_chunk() {
        let (indices, words) = words.split_at_checked(count as usize)?;
        levels.push(Triangles { indices: indices.to_vec(), error: f32::from_bits(error) });
        rest = words;
    }
    Some(Simplified { levels, patches: patches.collect() })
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
