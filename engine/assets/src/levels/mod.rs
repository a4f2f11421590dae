//! Levels of detail.
//!
//! meshoptimizer's quadrics bring a dense mesh down quickly. They minimise the mean error, while a
//! level is chosen by its greatest, so the last few thousand triangles go by collapses that are
//! each checked against a tolerance. The levels that save most are kept, and then measured.

mod bounded;
mod cache;
mod choice;
mod corners;
mod distance;
mod guide;
mod looks;
mod quadric;
mod shapes;
mod tree;
mod triangle;

pub(crate) use corners::Corner;
pub(crate) use guide::{Guide, digest};

use crate::Mesh;
use corners::{Corners, Patches};
use glam::Vec3;
use looks::Looks;
use meshopt::VertexDataAdapter;
use shapes::Shapes;

/// The most levels of detail that a mesh has.
pub const MAX_LEVELS: usize = 8;

/// No level is simplified further once it has this few triangles.
const FEWEST_TRIANGLES: usize = 12;
/// Denser meshes are left to the quadrics, which are several times as quick.
const MOST_BOUNDED: usize = 2500;
/// A character is worth the time: it is drawn many times over, and one thin part that the quadrics
/// lose would spoil the error of all its later levels.
const MOST_BOUNDED_IF_POSED: usize = 20_000;
/// The measured error times this covers the peaks that lie between the samples of a surface.
const STILL_MARGIN: f32 = 1.15;
/// This covers the frames that lie between the measured ones too.
const POSED_MARGIN: f32 = 1.3;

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
    /// How far this level strays from level 0, in mesh units: the greatest distance measured
    /// between the two surfaces, or the distance that a colour shifts if that is greater,
    /// with a margin for what the samples miss.
    /// It is 0 at level 0 and never shrinks.
    pub error: f32,
}

pub(crate) struct Simplified {
    /// Finest first. Indices past the mesh's own vertices name `patches`.
    pub(crate) levels: Vec<Triangles>,
    /// Vertices that only coarse levels use.
    pub(crate) patches: Vec<Corner>,
}

pub(crate) struct Triangles {
    pub(crate) indices: Vec<u32>,
    pub(crate) error: f32,
}

/// A level that may be kept, with its simplifier's estimate of the error.
struct Candidate {
    triangles: Vec<[Corner; 3]>,
    error: f32,
}

pub(crate) fn simplify(mesh: &Mesh, guide: &Guide) -> Simplified {
    cache::kept(mesh, guide, || build(mesh, guide))
}

fn build(mesh: &Mesh, guide: &Guide) -> Simplified {
    let mut levels = vec![Triangles { indices: mesh.triangles().to_vec(), error: 0.0 }];
    let size = mesh.bounds().size().length();
    if mesh.triangles().len() / 3 <= FEWEST_TRIANGLES || size == 0.0 {
        return Simplified { levels, patches: Vec::new() };
    }
    let shapes = Shapes::new(mesh, guide);
    let looks = Looks::new(mesh, guide, size);
    let corners = Corners::new(mesh, &looks);

    let finest = mesh.triangles().as_chunks().0.iter().map(|t| t.map(Corner::whole)).collect();
    let mut candidates = vec![Candidate { triangles: finest, error: 0.0 }];
    let most = if guide.poses.is_empty() { MOST_BOUNDED } else { MOST_BOUNDED_IF_POSED };
    quadric::extend(&mut candidates, mesh, &shapes, &looks, &corners, most);
    bounded::extend(&mut candidates, &shapes, &looks, &corners, size, most);
    choice::keep_best(&mut candidates, size);

    let margin = if guide.poses.is_empty() { STILL_MARGIN } else { POSED_MARGIN };
    let mut patches = Patches::new(&corners);
    for Candidate { triangles, error } in &candidates[1..] {
        let error = shapes.error(triangles, *error) * margin;
        // A finer level with no less error would never be chosen.
        while levels.len() > 1 && levels.pop_if(|finer| finer.error >= error).is_some() {}
        let indices = triangles.as_flattened().iter().map(|&c| patches.index(c)).collect();
        levels.push(Triangles { indices, error });
    }
    Simplified { levels, patches: patches.into_corners() }
}

/// For each vertex, the first vertex that has its position.
pub(crate) fn first_at_same_position(positions: &[Vec3]) -> Vec<u32> {
    meshopt::generate_position_remap(&adapter(positions))
}

fn adapter(positions: &[Vec3]) -> VertexDataAdapter<'_> {
    VertexDataAdapter::new(bytemuck::cast_slice(positions), size_of::<Vec3>(), 0)
        .expect("the stride divides a slice of positions")
}
