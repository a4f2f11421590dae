//! The mesh levels: all parts of the model together, at each of a few errors.

use super::{influences, ladder, poses::Subject};
use bunraku::{
    anim::{Binding, Influences, SkinningMethod},
    assets::{Level, Mesh},
    math::Vec4,
    render::{VertexBinding, VertexTexture},
};
use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

pub(crate) const MESH_LEVELS: usize = 6;
/// The error of fewer bones, as a share of that of fewer triangles.
const BONE_SHARE: f32 = 0.25;

/// What `member.vert` reads of a vertex. They stand in the order of their first use, which suits
/// every kind of vertex cache.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Attributes {
    pub(crate) uvs: [[f32; 2]; 2],
    pub(crate) color: [f32; 4],
    pub(crate) part: u32,
    /// Its number in the vertex texture.
    pub(crate) vertex: u32,
}

pub(crate) struct Meshes {
    /// Each level has vertices of its own, since it has bones of its own.
    pub(crate) vertices: VertexTexture,
    pub(crate) attributes: Vec<Attributes>,
    /// For each level, the indices of each part.
    pub(crate) indices: [Vec<Vec<u32>>; MESH_LEVELS],
    /// In model units.
    pub(crate) errors: [f32; MESH_LEVELS],
    pub(crate) has_morphs: bool,
}

impl Meshes {
    pub(super) fn new(subject: &Subject<'_>) -> Self {
        let mut meshes = Self {
            vertices: VertexTexture::new(),
            attributes: Vec::new(),
            indices: Default::default(),
            errors: [0.0; MESH_LEVELS],
            has_morphs: subject.model.meshes().iter().any(|it| !it.morph_targets().is_empty()),
        };
        let errors = ladder::errors(subject);
        let parts = 0..subject.model.parts().len();
        let all: Vec<_> =
            (0..MESH_LEVELS).flat_map(|level| parts.clone().map(move |it| (level, it))).collect();
        let simplified = all.par_iter().map(|&(index, part)| {
            let error = errors[index];
            let level = subject.level(part, error);
            let count = level.vertex_count as usize;
            (level, influences::reduced(subject, part, count, error * BONE_SHARE))
        });
        for (&(index, part), (level, influences)) in all.iter().zip(simplified.collect::<Vec<_>>())
        {
            let error = level.error * subject.scale(part) + errors[index] * BONE_SHARE;
            meshes.errors[index] = meshes.errors[index].max(error);
            let indices = meshes.push(subject, part, level, &influences);
            meshes.indices[index].push(indices);
        }
        meshes
    }

    /// Adds the vertices of one level of a part, and returns its indices.
    fn push(
        &mut self,
        subject: &Subject<'_>,
        part: usize,
        level: Level,
        influences: &Influences,
    ) -> Vec<u32> {
        let (mesh, placed) = (subject.mesh(part), &subject.model.parts()[part]);
        let (first, vertices) = (self.vertices.vertex_count(), 0..level.vertex_count as usize);
        let binding = |vertex| match placed.binding {
            Binding::Rigid { slot } => VertexBinding::Rigid(slot as u16),
            Binding::Skinned { .. } => {
                let share = dual_quaternion_share(subject.skinning, mesh, vertex);
                VertexBinding::Skinned(influences.vertex(vertex), share)
            }
        };
        self.vertices.push(mesh, placed.first_morph_weight as u32, vertices.clone().map(binding));
        let mut numbers = vec![None; vertices.len()];
        let mut number = |vertex: usize| {
            *numbers[vertex].get_or_insert_with(|| {
                self.attributes.push(Attributes {
                    uvs: [mesh.uvs(), mesh.second_uvs()]
                        .map(|set| set.get(vertex).copied().unwrap_or_default().to_array()),
                    color: mesh.colors().get(vertex).unwrap_or(&Vec4::ONE).to_array(),
                    part: part as u32,
                    vertex: first + vertex as u32,
                });
                self.attributes.len() as u32 - 1
            })
        };
        subject.triangles(part, level).into_iter().flatten().map(|it| number(it as usize)).collect()
    }
}

fn dual_quaternion_share(method: SkinningMethod, mesh: &Mesh, vertex: usize) -> f32 {
    match method {
        SkinningMethod::Linear => 0.0,
        SkinningMethod::DualQuaternion => 1.0,
        _ => mesh.dual_quaternion_share().get(vertex).copied().unwrap_or(0.0),
    }
}
