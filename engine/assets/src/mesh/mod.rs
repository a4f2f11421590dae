//! Triangle meshes: editable [`MeshData`] is built once into an immutable [`Mesh`].

mod check;
mod data;
mod digest;
mod normals;
mod order;
mod shapes;
mod tangents;
mod weld;

pub use data::MeshData;

use crate::levels::Level;
use bunraku_anim::{Aabb, BindMesh, Influences, MorphTarget};
use glam::{Vec2, Vec3, Vec4};
use std::fmt;

/// Checked, welded and ordered vertices, with levels of detail. An empty attribute is absent.
#[derive(Clone)]
pub struct Mesh {
    /// Its `indices` hold every level, finest first.
    data: MeshData,
    levels: Vec<Level>,
    bounds: Aabb,
    flat_shaded: bool,
    /// Whether its author gave its levels, which are then never built anew.
    pub(crate) has_own_levels: bool,
}

impl Mesh {
    /// In the bind pose.
    pub fn positions(&self) -> &[Vec3] {
        &self.data.positions
    }

    /// Unit vectors; always present.
    pub fn normals(&self) -> &[Vec3] {
        &self.data.normals
    }

    /// Unit vectors. The bitangent is `cross(normal, tangent) * w`.
    pub fn tangents(&self) -> &[Vec4] {
        &self.data.tangents
    }

    /// Texture coordinates, from the top left corner of the image.
    pub fn uvs(&self) -> &[Vec2] {
        &self.data.uvs
    }

    /// Texture coordinates for maps whose `uv_set` is 1.
    pub fn second_uvs(&self) -> &[Vec2] {
        &self.data.second_uvs
    }

    /// Linear colour and alpha, which multiply the base colour.
    pub fn colors(&self) -> &[Vec4] {
        &self.data.colors
    }

    /// Skin weights: at least one for every vertex.
    pub fn influences(&self) -> Option<&Influences> {
        self.data.influences.as_ref()
    }

    /// How far each vertex goes from linear (0) to dual-quaternion (1) skinning, when blended.
    pub fn dual_quaternion_share(&self) -> &[f32] {
        &self.data.dual_quaternion_share
    }

    /// Each target's deltas are sorted by vertex.
    pub fn morph_targets(&self) -> &[MorphTarget] {
        &self.data.morph_targets
    }

    /// What CPU skinning reads.
    pub fn bind_mesh(&self) -> BindMesh<'_> {
        let mut mesh = BindMesh::new(self.positions(), self.influences());
        mesh.normals = self.normals();
        mesh.dual_quaternion_share = self.dual_quaternion_share();
        mesh.morph_targets = self.morph_targets();
        mesh
    }

    /// Of the bind pose, without morphs.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Whether the source had no normals. Such a mesh is shaded with the normal of each face;
    /// its stored normals are smooth ones.
    pub fn is_flat_shaded(&self) -> bool {
        self.flat_shaded
    }

    /// The triangles of all levels, one level after another.
    pub fn indices(&self) -> &[u32] {
        &self.data.indices
    }

    /// From 1 to [`MAX_LEVELS`](crate::MAX_LEVELS) levels of detail, finest first.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// Level 0: every triangle of the source.
    pub fn triangles(&self) -> &[u32] {
        &self.indices()[..self.levels[0].index_count as usize]
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh").field("levels", &self.levels).finish_non_exhaustive()
    }
}
