//! The shapes that a level must follow: the bind pose, frames of clips, and morphs.

use super::distance::Farthest;
use super::tree::{Entry, TriangleTree};
use super::triangle::Triangle;
use super::{Corner, Guide};
use crate::Mesh;
use glam::{Vec3, Vec3A};
use std::borrow::Cow;

/// Morph targets are merged into at most this many shapes.
const MORPH_SHAPES: usize = 4;

pub(super) struct Shapes<'a> {
    /// The bind pose comes first, and the morphs last.
    shapes: Vec<Shape<'a>>,
    finest: &'a [u32],
}

pub(super) struct Shape<'a> {
    pub(super) positions: Cow<'a, [Vec3]>,
    /// Level 0 in this shape.
    pub(super) tree: TriangleTree,
}

impl Shape<'_> {
    #[inline]
    pub(super) fn triangle(&self, [a, b, c]: [u32; 3]) -> Triangle {
        let positions: &[Vec3] = &self.positions;
        let position = |vertex: u32| Vec3A::from(positions[vertex as usize]);
        Triangle([position(a), position(b), position(c)])
    }
}

impl<'a> Shapes<'a> {
    pub(super) fn new(mesh: &'a Mesh, guide: &'a Guide) -> Self {
        let morph_count = mesh.morph_targets().len().min(MORPH_SHAPES);
        let posed = guide.poses.iter().map(|pose| Cow::Borrowed(pose.as_slice()));
        let morphed = (0..morph_count).map(|group| morphed(mesh, group).into());
        let all = [Cow::Borrowed(mesh.positions())].into_iter().chain(posed).chain(morphed);
        let shape = |positions: Cow<'a, [Vec3]>| Shape {
            tree: TriangleTree::new(&positions, mesh.triangles()),
            positions,
        };
        Self { shapes: all.map(shape).collect(), finest: mesh.triangles() }
    }

    pub(super) fn bind(&self) -> &Shape<'a> {
        &self.shapes[0]
    }

    /// All but the bind pose.
    pub(super) fn deformed(&self) -> &[Shape<'a>] {
        &self.shapes[1..]
    }

    /// The vertices of a triangle of level 0.
    pub(super) fn vertices_of(&self, entry: &Entry) -> [u32; 3] {
        self.finest.as_chunks().0[entry.number as usize]
    }

    /// The greatest two-sided distance between these triangles and level 0, if above `at_least`.
    pub(super) fn error(&self, triangles: &[[Corner; 3]], at_least: f32) -> f32 {
        let coarse: Vec<u32> = triangles.as_flattened().iter().map(|c| c.vertex).collect();
        let mut farthest = Farthest::at_least(at_least);
        for Shape { positions, tree } in &self.shapes {
            farthest.search(positions, self.finest, &TriangleTree::new(positions, &coarse));
            farthest.search(positions, &coarse, tree);
        }
        farthest.distance()
    }
}

/// Each vertex takes the longest delta that a target of the group gives it.
fn morphed(mesh: &Mesh, group: usize) -> Vec<Vec3> {
    let mut offsets = vec![Vec3::ZERO; mesh.positions().len()];
    let targets = mesh.morph_targets()[group..].iter().step_by(MORPH_SHAPES);
    for delta in targets.flat_map(|target| &target.deltas) {
        let offset = &mut offsets[delta.vertex as usize];
        if delta.position.length_squared() > offset.length_squared() {
            *offset = delta.position;
        }
    }
    mesh.positions().iter().zip(offsets).map(|(position, offset)| position + offset).collect()
}
