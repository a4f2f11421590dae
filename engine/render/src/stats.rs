//! What the GPU counted while it culled.

use crate::layout::shader_struct;
use bunraku_assets::MAX_LEVELS;

shader_struct! {
    struct Counters as "Counters" in bunraku_shaders::render::ASSIGN_COMP, tested by counters_match {
        needed: u32,
        lacking: u32,
        leased: u32,
        skinned: u32,
        draws: u32,
        triangles: u32,
        records: u32,
        level_instances: [u32; MAX_LEVELS],
        level_triangles: [u32; MAX_LEVELS],
    }
}

/// The work that the GPU gave itself in one frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SceneStats {
    /// Non-empty indirect draws, in all passes.
    pub draws: u32,
    /// Their triangles.
    pub triangles: u32,
    /// Vertices that the compute pass skinned.
    pub skinned_vertices: u32,
    /// The instances that the camera sees, by the level of their largest part.
    pub instances_by_level: Vec<u32>,
    /// The triangles that the camera sees, by level.
    pub triangles_by_level: Vec<u32>,
}

impl From<Counters> for SceneStats {
    fn from(counters: Counters) -> Self {
        Self {
            draws: counters.draws,
            triangles: counters.triangles,
            skinned_vertices: counters.skinned,
            instances_by_level: counters.level_instances.to_vec(),
            triangles_by_level: counters.level_triangles.to_vec(),
        }
    }
}
