//! Sizes past which input is refused before anything is allocated for it.

use crate::error::{AssetError, Result};

pub(crate) const FILE_BYTES: usize = 2 << 30;
pub(crate) const MESH_VERTICES: usize = 1 << 24;
pub(crate) const MESH_TRIANGLES: usize = 1 << 24;
/// An influence names its slot in 16 bits, and one slot is kept for unweighted vertices.
pub(crate) const JOINTS: usize = u16::MAX as usize;
/// The joints of all skins together.
pub(crate) const SKIN_SLOTS: usize = 1 << 20;
pub(crate) const PARTS: usize = 1 << 18;
/// The vertices and morph offsets of all parts together: a shared mesh counts each time.
pub(crate) const PLACED_VERTICES: usize = 1 << 28;
pub(crate) const MORPH_WEIGHTS: usize = 1 << 16;
/// Joints times clips: every clip can give a value for every joint.
pub(crate) const CLIP_JOINTS: usize = 1 << 24;
pub(crate) const IMAGE_SIDE: u32 = 16_384;
/// Of all images of one model.
const TEXELS: usize = 1 << 31;
/// Under the parser's own limit, whose error would call the file damaged.
pub(crate) const JSON_DEPTH: usize = 100;
pub(crate) const JSON_VALUES: usize = 1 << 24;
/// The items of one of a glTF file's own lists.
pub(crate) const JSON_LIST: usize = 1 << 20;
/// Coordinates stay small enough for squared areas to fit in an `f32`.
pub(crate) const COORDINATE: f32 = 1e9;

/// How much data a file of this size may unpack to, through compression and repeated references.
pub(crate) fn unpacked_bytes(stored_bytes: usize) -> usize {
    stored_bytes.saturating_mul(256).saturating_add(16 << 20)
}

/// How many texels images of this size may unpack to.
pub(crate) fn texels(stored_bytes: usize) -> usize {
    stored_bytes.saturating_mul(1024).saturating_add(1 << 26).min(TEXELS)
}

pub(crate) fn check_texels(count: usize, stored_bytes: usize) -> Result<()> {
    let limit = texels(stored_bytes);
    if count <= limit {
        return Ok(());
    }
    let problem = format!("{count} texels pass the limit of {limit} for {stored_bytes} bytes");
    Err(AssetError::too_large(problem, "scale the images down, first any of one colour"))
}

#[inline]
pub(crate) fn check(count: usize, limit: usize, what: &str) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    let problem = format!("{count} {what} pass the limit of {limit}");
    Err(AssetError::too_large(problem, "reduce them or split the asset, and export it again"))
}
