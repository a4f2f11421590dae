//! Levels kept on disk between runs, since they take most of a model's load time.

use super::{Corner, Guide, Simplified, Triangles};
use crate::{Mesh, disk_cache};
use bytemuck::{cast_slice, pod_collect_to_vec};
use std::hash::{DefaultHasher, Hash, Hasher};

/// A smaller mesh is simplified in about the time that a file takes.
const FEWEST_TRIANGLES: usize = 200;

/// What `build` gives, from the cache if it is there.
pub(super) fn kept(mesh: &Mesh, guide: &Guide, build: impl Fn() -> Simplified) -> Simplified {
    if mesh.triangles().len() / 3 < FEWEST_TRIANGLES {
        return build();
    }
    decode(&disk_cache::kept(key(mesh, guide), || encode(&build())), mesh).unwrap_or_else(build)
}

/// A digest of all that the levels depend on, this code included.
fn key(mesh: &Mesh, guide: &Guide) -> u64 {
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), env!("LEVELS_SOURCE"), guide).hash(&mut hasher);
    mesh.hash_finest_level(&mut hasher);
    hasher.finish()
}

/// Words: the counted patches, and each coarser level's error and counted
/// indices.
fn encode(built: &Simplified) -> Vec<u8> {
    let mut words = vec![built.patches.len() as u32];
    words.extend(built.patches.iter().flat_map(|corner| [corner.vertex, corner.paint]));
    for level in &built.levels[1..] {
        words.extend([level.error.to_bits(), level.indices.len() as u32]);
        words.extend(&level.indices);
    }
    cast_slice(&words).to_vec()
}

fn decode(bytes: &[u8], mesh: &Mesh) -> Option<Simplified> {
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
