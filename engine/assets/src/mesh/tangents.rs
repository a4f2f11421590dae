//! MikkTSpace tangents, which normal maps are baked against.

use super::{MeshData, weld::weld};
use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec2, Vec4};

/// Generates tangents where they are asked for and missing, and makes all of them unit vectors.
pub(super) fn complete(mut data: MeshData) -> MeshData {
    if data.needs_tangents && data.tangents.is_empty() && !followed_uvs(&data).is_empty() {
        data = generate(&data);
    }
    for (tangent, normal) in data.tangents.iter_mut().zip(&data.normals) {
        let direction = tangent.truncate().as_dvec3().try_normalize();
        let direction = direction.map_or_else(|| normal.any_orthonormal_vector(), |d| d.as_vec3());
        *tangent = direction.extend(if tangent.w < 0.0 { -1.0 } else { 1.0 });
    }
    data
}

fn followed_uvs(data: &MeshData) -> &[Vec2] {
    if data.tangents_follow_second_uvs { &data.second_uvs } else { &data.uvs }
}

/// Tangents belong to corners, so the mesh is taken apart and welded again.
fn generate(data: &MeshData) -> MeshData {
    let mut corners = data.gather(&data.indices, (0..data.indices.len() as u32).collect());
    corners.tangents = vec![Vec4::ZERO; corners.positions.len()];
    // A corner that gets no tangent stays zero, and `complete` gives it one across its normal.
    let _ = bevy_mikktspace::generate_tangents(&mut Corners(&mut corners));
    weld(corners)
}

struct Corners<'a>(&'a mut MeshData);

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.0.positions.len() / 3
    }

    fn num_vertices_of_face(&self, _face: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.0.positions[face * 3 + corner].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.0.normals[face * 3 + corner].into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        // MikkTSpace counts V up the image, and we count it down.
        let uv = followed_uvs(self.0)[face * 3 + corner];
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        if let Some(space) = space {
            self.0.tangents[face * 3 + corner] = space.tangent_encoded().into();
        }
    }
}
