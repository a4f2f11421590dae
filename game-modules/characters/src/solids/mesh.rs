//! The faces of a piece.

use super::piece::{Form, Piece};
use bunraku::prelude::*;
use std::f32::consts::TAU;

const CYLINDER_SIDES: usize = 48;

impl Piece {
    /// Every form is a prism: two ends, and a face on each edge of their outline.
    pub(super) fn add_to(&self, mesh: &mut MeshData) {
        let (axis, outline) = self.outline();
        let ends = [axis, -axis].map(|axis| axis * self.half);
        self.add_face(mesh, outline.iter().map(|it| (*it + ends[0], axis)));
        self.add_face(mesh, outline.iter().rev().map(|it| (*it + ends[1], -axis)));
        for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            let flat = (to - from).cross(axis).normalize();
            let normal = |at: Vec3| if self.form == Form::Cylinder { at.normalize() } else { flat };
            let corners = [(from, 1), (to, 1), (to, 0), (from, 0)];
            self.add_face(mesh, corners.map(|(at, end)| (at + ends[end], normal(at))).into_iter());
        }
    }

    /// The prism's axis, and its cross-section counter-clockwise about that.
    fn outline(&self) -> (Vec3, Vec<Vec3>) {
        let corner = |[y, z]: [f32; 2]| Vec3::new(0.0, y, z) * self.half;
        let on_rim = |side: usize| {
            let (x, z) = libm::sincosf(TAU * side as f32 / CYLINDER_SIDES as f32);
            Vec3::new(x, 0.0, z) * self.half
        };
        let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].map(corner);
        match self.form {
            Form::Cuboid => (Vec3::X, corners.to_vec()),
            Form::Ramp => (Vec3::X, corners[..3].to_vec()),
            Form::Cylinder => (Vec3::Y, (0..CYLINDER_SIDES).map(on_rim).collect()),
        }
    }

    /// Takes a convex face's corners and their normals, in the piece's own space.
    fn add_face(&self, mesh: &mut MeshData, corners: impl Iterator<Item = (Vec3, Vec3)>) {
        let first = mesh.positions.len();
        for (corner, normal) in corners {
            mesh.positions.push(self.centre + self.rotation * corner);
            mesh.normals.push(self.rotation * normal);
        }
        let level = Vec3::Y.cross(mesh.normals[first]).try_normalize();
        let right = level.unwrap_or(self.rotation * Vec3::X);
        let down = right.cross(mesh.normals[first]);
        mesh.uvs.extend(
            mesh.positions[first..].iter().map(|it| Vec2::new(it.dot(right), it.dot(down))),
        );
        let fan = (first + 2..mesh.positions.len()).flat_map(|last| [first, last - 1, last]);
        mesh.indices.extend(fan.map(|index| index as u32));
    }
}
