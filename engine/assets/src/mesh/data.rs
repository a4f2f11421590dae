//! The editable form of a mesh.

use super::{Mesh, check, normals, tangents, weld};
use crate::error::{AssetError, Result};
use crate::levels::{Guide, Level, Triangles};
use bunraku_anim::{Aabb, Influences, MorphDelta, MorphTarget};
use glam::{Vec2, Vec3, Vec4};

/// A mesh as its author has it. An attribute is either empty or has a value for each position.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MeshData {
    /// In the bind pose.
    pub positions: Vec<Vec3>,
    /// Of any length. Without them the mesh is [flat shaded](Mesh::is_flat_shaded).
    pub normals: Vec<Vec3>,
    /// The bitangent is `cross(normal, tangent) * w`.
    pub tangents: Vec<Vec4>,
    /// Texture coordinates, from the top left corner of the image.
    pub uvs: Vec<Vec2>,
    /// Texture coordinates for maps whose `uv_set` is 1.
    pub second_uvs: Vec<Vec2>,
    /// Linear colour and alpha.
    pub colors: Vec<Vec4>,
    /// Three for each triangle, counter-clockwise when seen from the front.
    pub indices: Vec<u32>,
    /// Skin weights: at least one for every vertex.
    pub influences: Option<Influences>,
    /// From 0 (linear) to 1 (dual quaternion), for blended skinning.
    pub dual_quaternion_share: Vec<f32>,
    /// Applied before skinning.
    pub morph_targets: Vec<MorphTarget>,
    /// Asks for MikkTSpace tangents where there are texture coordinates and no tangents.
    pub needs_tangents: bool,
    /// Whether generated tangents follow `second_uvs`.
    pub(crate) tangents_follow_second_uvs: bool,
}

impl MeshData {
    /// Triangles with no other attribute.
    pub fn new(positions: Vec<Vec3>, indices: Vec<u32>) -> Self {
        Self { positions, indices, ..Self::default() }
    }

    /// Checks the data, generates what is missing, welds equal vertices, builds levels of detail
    /// and orders everything for the GPU. Vertices and triangles do not keep their numbers.
    ///
    /// A skinned mesh gets its coarser levels only as part of a model, whose clips show how it bends.
    pub fn build(self) -> Result<Mesh, AssetError> {
        let mesh = self.build_finest_level()?;
        Ok(if mesh.influences().is_some() { mesh } else { mesh.with_levels(&Guide::UNKNOWN) })
    }

    /// As [`build`](Self::build), for meshes that are made in bulk: nothing is welded or
    /// simplified, and triangles keep their order. `coarser` gives the indices and the
    /// [`error`](Level::error) of each level after the first, over the same vertices.
    pub fn build_with_levels(mut self, coarser: Vec<(Vec<u32>, f32)>) -> Result<Mesh, AssetError> {
        check::check(&self)?;
        check::check_levels(&self, &coarser)?;
        let flat_shaded = self.normals.is_empty();
        normals::complete(&mut self);
        let finest = (std::mem::take(&mut self.indices), 0.0);
        let levels = [finest].into_iter().chain(coarser);
        let levels = levels.map(|(indices, error)| Triangles { indices, error }).collect();
        Ok(Mesh::with_own_levels(&self, levels, flat_shaded))
    }

    /// For importers, whose meshes get their levels once materials and clips are known.
    pub(crate) fn build_finest_level(self) -> Result<Mesh> {
        check::check(&self)?;
        let flat_shaded = self.normals.is_empty();
        let mut data = weld::weld(self);
        normals::complete(&mut data);
        let data = tangents::complete(data);
        let finest = Level {
            first_index: 0,
            index_count: data.indices.len() as u32,
            vertex_count: data.positions.len() as u32,
            error: 0.0,
        };
        let bounds = Aabb::from_points(data.positions.iter().copied());
        Ok(Mesh { data, levels: vec![finest], bounds, flat_shaded, has_own_levels: false })
    }

    /// A mesh whose vertex `i` is this one's `sources[i]`. Vertices may repeat or be left out.
    pub(super) fn gather(&self, sources: &[u32], indices: Vec<u32>) -> Self {
        Self {
            positions: pick(&self.positions, sources),
            normals: pick(&self.normals, sources),
            tangents: pick(&self.tangents, sources),
            uvs: pick(&self.uvs, sources),
            second_uvs: pick(&self.second_uvs, sources),
            colors: pick(&self.colors, sources),
            indices,
            influences: self.influences.as_ref().map(|influences| influences.remapped(sources)),
            dual_quaternion_share: pick(&self.dual_quaternion_share, sources),
            morph_targets: self.gather_morph_targets(sources),
            needs_tangents: self.needs_tangents,
            tangents_follow_second_uvs: self.tangents_follow_second_uvs,
        }
    }

    fn gather_morph_targets(&self, sources: &[u32]) -> Vec<MorphTarget> {
        if self.morph_targets.is_empty() {
            return Vec::new();
        }
        let mut copies = vec![Vec::new(); self.positions.len()];
        for (copy, &source) in (0u32..).zip(sources) {
            copies[source as usize].push(copy);
        }
        let gather = |target: &MorphTarget| {
            let mut deltas = Vec::with_capacity(target.deltas.len());
            for delta in &target.deltas {
                let copies = &copies[delta.vertex as usize];
                deltas.extend(copies.iter().map(|&vertex| MorphDelta { vertex, ..*delta }));
            }
            deltas.sort_by_key(|delta| delta.vertex);
            MorphTarget { name: target.name.clone(), deltas }
        };
        self.morph_targets.iter().map(gather).collect()
    }
}

/// An absent attribute stays absent.
pub(super) fn pick<T: Copy>(values: &[T], sources: &[u32]) -> Vec<T> {
    if values.is_empty() {
        return Vec::new();
    }
    sources.iter().map(|&source| values[source as usize]).collect()
}
