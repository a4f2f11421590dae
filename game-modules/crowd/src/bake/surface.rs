//! One level of a part, posed on the CPU for the impostors.

use super::poses::{Posed, Subject};
use bunraku::{
    anim::{MorphTarget, deform},
    assets::{Mesh, Part},
    math::Vec3,
};

pub(super) struct Surface<'a> {
    pub(super) part: usize,
    pub(super) triangles: Vec<[u32; 3]>,
    placed: &'a Part,
    mesh: &'a Mesh,
    vertex_count: usize,
    morph_targets: Vec<MorphTarget>,
}

/// A surface's vertices in model space.
pub(super) struct Shape {
    pub(super) positions: Vec<Vec3>,
    normals: Vec<Vec3>,
}

/// A posed triangle.
pub(super) struct Facet {
    pub(super) part: usize,
    pub(super) vertices: [u32; 3],
    pub(super) corners: [Vec3; 3],
    pub(super) normals: [Vec3; 3],
    /// A number for each corner. The triangle is cut off where their blend passes 1.
    pub(super) outward: Vec3,
}

impl<'a> Surface<'a> {
    /// Every part, within `error` as a share of the model's size.
    pub(super) fn all(subject: &Subject<'a>, error: f32) -> Vec<Self> {
        let surface = |(part, placed)| {
            let (mesh, level) = (subject.mesh(part), subject.level(part, error * subject.size));
            let mut morph_targets = mesh.morph_targets().to_vec();
            for target in &mut morph_targets {
                target.deltas.retain(|delta| delta.vertex < level.vertex_count);
            }
            let (triangles, vertex_count) = (subject.triangles(part, level), level.vertex_count);
            Self {
                part,
                triangles,
                placed,
                mesh,
                vertex_count: vertex_count as usize,
                morph_targets,
            }
        };
        subject.model.parts().iter().enumerate().map(surface).collect()
    }

    pub(super) fn positions(&self, posed: &Posed) -> Vec<Vec3> {
        self.deform(posed, None)
    }

    pub(super) fn shape(&self, posed: &Posed) -> Shape {
        let mut normals = Vec::new();
        Shape { positions: self.deform(posed, Some(&mut normals)), normals }
    }

    pub(super) fn facet(&self, shape: &Shape, vertices: [u32; 3]) -> Facet {
        let corners = vertices.map(|vertex| shape.positions[vertex as usize]);
        let normals = match self.mesh.is_flat_shaded() {
            true => [area_vector(corners).normalize_or_zero(); 3],
            false => vertices.map(|vertex| shape.normals[vertex as usize]),
        };
        Facet { part: self.part, vertices, corners, normals, outward: Vec3::ZERO }
    }

    fn deform(&self, posed: &Posed, normals: Option<&mut Vec<Vec3>>) -> Vec<Vec3> {
        let mut mesh = self.mesh.bind_mesh();
        mesh.positions = &mesh.positions[..self.vertex_count];
        mesh.normals = &self.mesh.normals()[..self.vertex_count];
        mesh.morph_targets = &self.morph_targets;
        let weights = posed.pose.morph_weights().get(self.placed.first_morph_weight..);
        let (weights, mut positions) = (weights.unwrap_or_default(), Vec::new());
        deform(&mesh, self.placed.binding, &posed.palette, weights, &mut positions, normals);
        positions
    }
}

/// Along a triangle's normal, and as long as its area.
pub(super) fn area_vector([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a) / 2.0
}
