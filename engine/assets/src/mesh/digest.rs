//! Tells meshes apart by all that they hold.

use super::{Mesh, MeshData};
use bytemuck::cast_slice;
use std::hash::{Hash, Hasher};

impl Mesh {
    /// Hashes every vertex, and the triangles of level 0.
    pub(crate) fn hash_finest_level(&self, state: &mut impl Hasher) {
        let MeshData {
            positions,
            normals,
            tangents,
            uvs,
            second_uvs,
            colors,
            indices: _,
            influences,
            dual_quaternion_share,
            morph_targets,
            needs_tangents: _,
            tangents_follow_second_uvs: _,
        } = &self.data;
        let lists: [&[u32]; 8] = [
            cast_slice(positions),
            cast_slice(normals),
            cast_slice(tangents),
            cast_slice(uvs),
            cast_slice(second_uvs),
            cast_slice(colors),
            cast_slice(dual_quaternion_share),
            self.triangles(),
        ];
        (lists, self.flat_shaded, influences.is_some(), morph_targets.len()).hash(state);
        for list in influences.iter().flat_map(|it| (0..positions.len()).map(|v| it.vertex(v))) {
            list.len().hash(state);
            list.iter().for_each(|influence| (influence.slot, influence.weight).hash(state));
        }
        for target in morph_targets {
            target.deltas.len().hash(state);
            for delta in &target.deltas {
                let changes = [delta.position, delta.normal, delta.tangent];
                (delta.vertex, cast_slice::<_, u32>(&changes)).hash(state);
            }
        }
    }
}
