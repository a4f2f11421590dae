//! Levels of detail in milliseconds, for a mesh that may be one of dozens.

use bunraku::assets::{AssetError, Mesh, MeshData};
use meshopt::{SimplifyOptions, simplify_decoder};

/// What each level may stray from the one before, in metres. Any more would flatten the joints.
const TOLERANCES: [f32; 3] = [0.001, 0.003, 0.008];
/// The simplifier measures the bind pose, and by the mean.
const MARGIN: f32 = 2.5;

pub(crate) fn build(mesh: MeshData) -> Result<Mesh, AssetError> {
    let positions: Vec<[f32; 3]> = mesh.positions.iter().map(|it| it.to_array()).collect();
    let mut levels: Vec<(Vec<u32>, f32)> = Vec::new();
    if mesh.positions.iter().all(|position| position.is_finite()) {
        for tolerance in TOLERANCES {
            let finer = levels.last().map_or(&mesh.indices, |level| &level.0);
            let options = SimplifyOptions::ErrorAbsolute;
            let indices = simplify_decoder(finer, &positions, 0, tolerance, options, None);
            levels.push((indices, tolerance * MARGIN));
        }
    }
    mesh.build_with_levels(levels)
}
