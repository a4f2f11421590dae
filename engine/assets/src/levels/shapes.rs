//! The shapes in which a level's error is measured: bind pose, clip frames and morph targets.

use super::{Guide, distance::Farthest, tree::TriangleTree};
use crate::Mesh;
use bunraku_anim::MorphTarget;
use glam::Vec3;
use std::borrow::Cow;

/// How many morph targets are measured: those that move a vertex farthest.
const MEASURED_TARGETS: usize = 4;

pub(super) struct Shapes<'a> {
    /// The bind pose comes first.
    shapes: Vec<Shape<'a>>,
    finest: &'a [u32],
}

struct Shape<'a> {
    positions: Cow<'a, [Vec3]>,
    finest: TriangleTree,
}

impl<'a> Shapes<'a> {
    pub(super) fn new(mesh: &'a Mesh, guide: &'a Guide) -> Self {
        let posed = guide.poses.iter().map(|pose| Cow::Borrowed(pose.as_slice()));
        let morphed = largest_targets(mesh).into_iter().map(|target| morph(mesh, target).into());
        let all = [Cow::Borrowed(mesh.positions())].into_iter().chain(posed).chain(morphed);
        let shape = |positions: Cow<'a, [Vec3]>| Shape {
            finest: TriangleTree::new(&positions, mesh.triangles()),
            positions,
        };
        Self { shapes: all.map(shape).collect(), finest: mesh.triangles() }
    }

    pub(super) fn bind_tree(&self) -> &TriangleTree {
        &self.shapes[0].finest
    }

    /// The greatest two-sided distance between these triangles and the finest level.
    pub(super) fn error(&self, coarse: &[u32]) -> f32 {
        let mut farthest = Farthest::default();
        for Shape { positions, finest } in &self.shapes {
            farthest.search(positions, self.finest, &TriangleTree::new(positions, coarse));
            farthest.search(positions, coarse, finest);
        }
        farthest.distance()
    }
}

fn largest_targets(mesh: &Mesh) -> Vec<&MorphTarget> {
    let reach = |target: &MorphTarget| {
        target.deltas.iter().map(|delta| delta.position.length()).fold(0.0, f32::max)
    };
    let mut targets: Vec<_> = mesh.morph_targets().iter().map(|t| (reach(t), t)).collect();
    targets.retain(|&(reach, _)| reach > 0.0);
    targets.sort_by(|a, b| b.0.total_cmp(&a.0));
    targets.into_iter().take(MEASURED_TARGETS).map(|(_, target)| target).collect()
}

fn morph(mesh: &Mesh, target: &MorphTarget) -> Vec<Vec3> {
    let mut positions = mesh.positions().to_vec();
    for delta in &target.deltas {
        positions[delta.vertex as usize] += delta.position;
    }
    positions
}
