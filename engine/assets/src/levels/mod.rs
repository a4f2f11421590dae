//! Levels of detail: simplified by meshoptimizer, then measured.

mod attributes;
mod distance;
mod seams;
mod shapes;
mod tree;

use crate::{Material, Mesh};
use attributes::Attributes;
use glam::Vec3;
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};
use seams::{Patch, Seams};
use shapes::Shapes;

/// The most levels of detail that a mesh has.
pub const MAX_LEVELS: usize = 8;

/// The triangles that the coarsest level aims for.
const FEWEST_TRIANGLES: f32 = 12.0;
/// The share of its triangles that one level hands to the next.
const STEP_RANGE: (f32, f32) = (0.3, 0.6);
/// A level that keeps more of the one before is not worth a draw of its own.
const MOST_KEPT: f32 = 0.85;

/// One level of detail: a range of [`Mesh::indices`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// Where the range starts.
    pub first_index: u32,
    /// Three for each triangle; never 0.
    pub index_count: u32,
    /// The level uses only vertices below this. It never grows from one level to the next.
    pub vertex_count: u32,
    /// The greatest distance measured between this level's surface and level 0's, either way, in
    /// mesh units. It is 0 at level 0 and never shrinks.
    pub error: f32,
}

/// What a model knows about the use of a mesh.
#[derive(Default)]
pub(crate) struct Guide<'a> {
    pub(crate) material: Option<&'a Material>,
    /// The mesh's positions in some frames of its clips, in mesh units.
    pub(crate) poses: Vec<Vec<Vec3>>,
}

pub(crate) struct Simplified {
    /// Finest first. Indices past the mesh's own vertices name `patches`.
    pub(crate) levels: Vec<Triangles>,
    pub(crate) patches: Vec<Patch>,
}

pub(crate) struct Triangles {
    pub(crate) indices: Vec<u32>,
    pub(crate) error: f32,
}

pub(crate) fn simplify(mesh: &Mesh, guide: &Guide) -> Simplified {
    let mut levels = vec![Triangles { indices: mesh.triangles().to_vec(), error: 0.0 }];
    let targets = triangle_targets(mesh.triangles().len() / 3);
    if targets.is_empty() {
        return Simplified { levels, patches: Vec::new() };
    }
    let shapes = Shapes::new(mesh, guide);
    let attributes = Attributes::new(mesh, guide);
    for target in targets {
        let indices = collapse(mesh, &attributes, target);
        let most = levels[levels.len() - 1].indices.len() as f32 * MOST_KEPT;
        if indices.is_empty() || indices.len() as f32 > most {
            continue;
        }
        let error = shapes.error(&indices);
        // A finer level with no less error would never be chosen.
        while levels.len() > 1 && levels.pop_if(|finer| finer.error >= error).is_some() {}
        levels.push(Triangles { indices, error });
    }
    let mut seams = Seams::new(mesh, guide, shapes.bind_tree());
    for level in &mut levels[1..] {
        seams.mend(&mut level.indices);
    }
    Simplified { levels, patches: seams.into_patches() }
}

/// Equal ratios from the full mesh down to a dozen triangles.
fn triangle_targets(triangles: usize) -> Vec<usize> {
    let steps = MAX_LEVELS as i32 - 1;
    let step = (FEWEST_TRIANGLES / triangles as f32).powf(1.0 / steps as f32);
    let step = step.clamp(STEP_RANGE.0, STEP_RANGE.1);
    let targets = (1..=steps).map(|level| (triangles as f32 * step.powi(level)).round());
    targets.filter(|&target| target >= FEWEST_TRIANGLES * 0.75).map(|t| t as usize).collect()
}

fn collapse(mesh: &Mesh, attributes: &Attributes, triangles: usize) -> Vec<u32> {
    meshopt::simplify_with_attributes_and_locks(
        mesh.triangles(),
        &adapter(mesh.positions()),
        attributes.values(),
        attributes.weights(),
        attributes.stride(),
        &vec![SimplifyVertex::None; mesh.positions().len()],
        triangles * 3,
        1.0,
        SimplifyOptions::Permissive | SimplifyOptions::Prune,
        None,
    )
}

/// For each vertex, the first vertex that has its position.
pub(crate) fn first_at_same_position(positions: &[Vec3]) -> Vec<u32> {
    meshopt::generate_position_remap(&adapter(positions))
}

fn adapter(positions: &[Vec3]) -> VertexDataAdapter<'_> {
    VertexDataAdapter::new(bytemuck::cast_slice(positions), size_of::<Vec3>(), 0)
        .expect("the stride divides a slice of positions")
}
