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
pub(crate) const MORPH_WEIGHTS: usize = 1 << 16;
/// Joints times clips: every clip can give a value for every joint.
pub(crate) const CLIP_JOINTS: usize = 1 << 24;
pub(crate) const IMAGE_SIDE: u32 = 16_384;
/// Coordinates stay small enough for squared areas to fit in an `f32`.
pub(crate) const COORDINATE: f32 = 1e9;

/// How much data a file of this size may unpack to, through compression and repeated references.
pub(crate) fn unpacked_bytes(stored_bytes: usize) -> usize {
    stored_bytes.saturating_mul(256).saturating_add(16 << 20)
}

pub(crate) fn check(count: usize, limit: usize, what: &str) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    let problem = format!("{count} {what} pass the limit of {limit}");
    Err(AssetError::too_large(problem, "reduce them, or split the asset"))
}
