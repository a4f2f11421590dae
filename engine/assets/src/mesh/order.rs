//! Lays out a mesh's levels: triangles for the vertex cache, vertices coarsest level first.

use super::Mesh;
use super::data::{MeshData, pick};
use crate::levels::{self, Corner, Guide, Level, Simplified, Triangles};
use bunraku_anim::Aabb;

impl Mesh {
    /// The same finest level, with coarser ones built anew.
    pub(crate) fn with_levels(&self, guide: &Guide) -> Self {
        let Simplified { mut levels, patches } = levels::simplify(self, guide);
        let own = (0..self.positions().len() as u32).map(Corner::whole);
        let corners: Vec<Corner> = own.chain(patches).collect();
        for level in &mut levels {
            order_for_cache(&mut level.indices, corners.len());
        }
        let (corners, ranges) = number_coarsest_first(&mut levels, &corners);
        let indices = levels.into_iter().flat_map(|level| level.indices).collect();
        Self { data: self.vertices_of(&corners, indices), levels: ranges, ..*self }
    }

    pub(super) fn with_own_levels(
        data: &MeshData,
        mut levels: Vec<Triangles>,
        flat_shaded: bool,
    ) -> Self {
        let corners: Vec<Corner> = (0..data.positions.len() as u32).map(Corner::whole).collect();
        let (corners, ranges) = number_coarsest_first(&mut levels, &corners);
        let sources: Vec<u32> = corners.iter().map(|corner| corner.vertex).collect();
        let data = data.gather(&sources, levels.into_iter().flat_map(|it| it.indices).collect());
        let bounds = Aabb::from_points(data.positions.iter().copied());
        Self { data, levels: ranges, bounds, flat_shaded, has_own_levels: true }
    }

    fn vertices_of(&self, corners: &[Corner], indices: Vec<u32>) -> MeshData {
        let (vertices, paints): (Vec<_>, Vec<_>) =
            corners.iter().map(|c| (c.vertex, c.paint)).unzip();
        MeshData {
            uvs: pick(self.uvs(), &paints),
            second_uvs: pick(self.second_uvs(), &paints),
            colors: pick(self.colors(), &paints),
            ..self.data.gather(&vertices, indices)
        }
    }
}

/// The optimiser's time grows with the square of a vertex's triangles, so huge fans stay as they are.
fn order_for_cache(indices: &mut [u32], vertex_count: usize) {
    const MOST_TRIANGLES_AT_A_VERTEX: u32 = 1024;
    let mut uses = vec![0_u32; vertex_count];
    indices.iter().for_each(|&vertex| uses[vertex as usize] += 1);
    if uses.iter().all(|&count| count <= MOST_TRIANGLES_AT_A_VERTEX) {
        meshopt::optimize_vertex_cache_in_place(indices, vertex_count);
    }
}

/// Renumbers the corners in the order of their first use, and returns those that are used.
fn number_coarsest_first(
    levels: &mut [Triangles],
    corners: &[Corner],
) -> (Vec<Corner>, Vec<Level>) {
    let mut numbers: Vec<Option<u32>> = vec![None; corners.len()];
    let mut used = Vec::new();
    let mut ranges = Vec::new();
    let mut first_index: usize = levels.iter().map(|level| level.indices.len()).sum();
    for level in levels.iter_mut().rev() {
        for index in &mut level.indices {
            *index = *numbers[*index as usize].get_or_insert_with(|| {
                used.push(corners[*index as usize]);
                used.len() as u32 - 1
            });
        }
        first_index -= level.indices.len();
        ranges.push(Level {
            first_index: first_index as u32,
            index_count: level.indices.len() as u32,
            vertex_count: used.len() as u32,
            error: level.error,
        });
    }
    ranges.reverse();
    (used, ranges)
}
