//! The faces of one material, as triangles with a vertex for each corner.

use super::materials::Needs;
use super::numbers::{dvec3, vec4};
use super::skins::MeshSkin;
use super::{Log, inconsistent};
use crate::error::Result;
use crate::{MeshData, limits};
use bunraku_anim::{Influence, MorphDelta, MorphTarget, SkinningMethod};
use glam::{DAffine3, Vec2, Vec3, Vec4};
use std::collections::HashMap;
use ufbx::{Mesh, MeshPart};

/// About the most that a vertex holds, without its weights and morphs.
type Vertex = [f32; 16];

/// What the parts of one mesh share.
pub(super) struct Geometry<'a> {
    mesh: &'a Mesh,
    skin: Option<MeshSkin<'a>>,
    to_bind: DAffine3,
    targets: Vec<MorphTarget>,
}

impl<'a> Geometry<'a> {
    pub(super) fn new(mesh: &'a Mesh, log: &mut Log) -> Result<Self> {
        limits::check(mesh.num_triangles, limits::MESH_TRIANGLES, "triangles")?;
        if mesh.vertex_indices.iter().any(|&vertex| vertex as usize >= mesh.vertices.len()) {
            return Err(inconsistent("a face names a vertex that does not exist"));
        }
        let skin = MeshSkin::of(mesh);
        let to_bind = skin.map_or(DAffine3::IDENTITY, |skin| skin.to_bind);
        Ok(Self { mesh, skin, to_bind, targets: super::shapes::targets(mesh, to_bind, log)? })
    }

    pub(super) fn part(&self, part: &MeshPart, needs: &Needs, log: &mut Log) -> Result<MeshData> {
        let faces = part.face_indices.iter().map(|&face| self.mesh.faces[face as usize]);
        let count = faces.map(|face| face.num_indices as usize).sum();
        limits::check(count, limits::MESH_VERTICES, "corners of faces")?;
        let (corners, indices) = self.triangulate(part);
        log.spend::<Vertex>(corners.len())?;
        let vertices: Vec<u32> = corners.iter().map(|&c| self.mesh.vertex_indices[c]).collect();
        let position = |&vertex: &u32| {
            self.to_bind.transform_point3(dvec3(self.mesh.vertices[vertex as usize])).as_vec3()
        };
        let mut data = MeshData::new(vertices.iter().map(position).collect(), indices);
        data.normals = self.normals(&corners);
        let mut uv_sets = needs.uv_sets.iter().map(|name| self.uvs(name, &corners));
        data.uvs = uv_sets.next().unwrap_or_default();
        data.second_uvs = uv_sets.next().unwrap_or_default();
        data.needs_tangents = needs.tangents_from.is_some();
        data.tangents_follow_second_uvs = needs.tangents_from == Some(1);
        if needs.colors {
            data.colors = self.colors(&corners);
        }
        if let Some(skin) = self.skin {
            log.spend::<Influence>(vertices.iter().map(|&v| skin.weight_count(v)).sum())?;
            data.influences = Some(skin.influences(&vertices));
            if skin.method() != SkinningMethod::Linear {
                let shares = vertices.iter().map(|&vertex| skin.dual_quaternion_share(vertex));
                data.dual_quaternion_share = shares.collect();
            }
        }
        data.morph_targets = self.morph_targets(&vertices, log)?;
        Ok(data)
    }

    /// The mesh's corners that the part uses, and triangles that index that list.
    fn triangulate(&self, part: &MeshPart) -> (Vec<usize>, Vec<u32>) {
        let (mut corners, mut indices) = (Vec::new(), Vec::with_capacity(part.num_triangles * 3));
        let mut scratch = vec![0; self.mesh.max_face_triangles * 3];
        let faces = part.face_indices.iter().map(|&face| self.mesh.faces[face as usize]);
        for face in faces.filter(|face| face.num_indices >= 3) {
            let count = ufbx::triangulate_face(&mut scratch, self.mesh, face) as usize * 3;
            let first = corners.len() as u32;
            indices.extend(scratch[..count].iter().map(|index| index - face.index_begin + first));
            corners.extend((face.index_begin as usize..).take(face.num_indices as usize));
        }
        if self.to_bind.matrix3.determinant() < 0.0 {
            indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
        }
        (corners, indices)
    }

    /// A mesh with neither normals nor smoothing has none, and is flat shaded.
    fn normals(&self, corners: &[usize]) -> Vec<Vec3> {
        let Mesh { vertex_normal: normals, face_smoothing, edge_smoothing, .. } = self.mesh;
        let is_smooth = face_smoothing.contains(&true) || edge_smoothing.contains(&true);
        if !normals.exists || (self.mesh.generated_normals && !is_smooth) {
            return Vec::new();
        }
        let turn = self.to_bind.matrix3.inverse().transpose();
        let normals = at_corners(&normals.values, &normals.indices, corners);
        normals.map(|normal| (turn * dvec3(normal)).normalize_or_zero().as_vec3()).collect()
    }

    /// The set of this name, else the first. The file's V points up.
    fn uvs(&self, name: &str, corners: &[usize]) -> Vec<Vec2> {
        let set = self.mesh.uv_sets.iter().find(|set| set.name == name);
        let uvs = set.map_or(&self.mesh.vertex_uv, |set| &set.vertex_uv);
        if !uvs.exists {
            return Vec::new();
        }
        let uvs = at_corners(&uvs.values, &uvs.indices, corners);
        uvs.map(|uv| Vec2::new(uv.x as f32, (1.0 - uv.y) as f32)).collect()
    }

    fn colors(&self, corners: &[usize]) -> Vec<Vec4> {
        let colors = &self.mesh.vertex_color;
        if !colors.exists {
            return Vec::new();
        }
        let colors = at_corners(&colors.values, &colors.indices, corners).map(vec4);
        colors.map(|color| color.truncate().map(linear_from_srgb).extend(color.w)).collect()
    }

    /// The mesh's targets, for a part whose vertex `i` is the file's `vertices[i]`.
    fn morph_targets(&self, vertices: &[u32], log: &mut Log) -> Result<Vec<MorphTarget>> {
        if self.targets.is_empty() {
            return Ok(Vec::new());
        }
        let mut copies: HashMap<u32, Vec<u32>> = HashMap::new();
        for (copy, &vertex) in (0..).zip(vertices) {
            copies.entry(vertex).or_default().push(copy);
        }
        let for_part = |target: &MorphTarget| {
            let mut deltas = Vec::new();
            for delta in &target.deltas {
                let copies = copies.get(&delta.vertex).into_iter().flatten();
                deltas.extend(copies.map(|&vertex| MorphDelta { vertex, ..*delta }));
            }
            log.spend::<u8>(size_of::<MorphTarget>() + target.deltas.len())?;
            log.spend::<MorphDelta>(deltas.len())?;
            Ok(MorphTarget { name: target.name.clone(), deltas })
        };
        self.targets.iter().map(for_part).collect()
    }
}

/// A corner that has no value gets zero.
fn at_corners<T: Copy + Default>(
    values: &[T],
    indices: &[u32],
    corners: &[usize],
) -> impl Iterator<Item = T> {
    let value = move |&corner: &usize| values.get(*indices.get(corner)? as usize).copied();
    corners.iter().map(move |corner| value(corner).unwrap_or_default())
}

fn linear_from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { libm::powf((value + 0.055) / 1.055, 2.4) }
}
