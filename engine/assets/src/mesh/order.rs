//! Lays out a mesh's levels: triangles for the vertex cache, vertices coarsest level first.

use super::Mesh;
use crate::levels::{self, Guide, Level, Simplified};

impl Mesh {
    /// The same finest level, with coarser ones built anew.
    pub(crate) fn with_levels(&self, guide: &Guide) -> Self {
        let Simplified { mut levels, patches } = levels::simplify(self, guide);
        let own_count = self.positions().len();
        let vertex_count = own_count + patches.len();
        for level in &mut levels {
            meshopt::optimize_vertex_cache_in_place(&mut level.indices, vertex_count);
        }

        let mut numbers: Vec<Option<u32>> = vec![None; vertex_count];
        let mut order = Vec::new();
        let mut ranges = Vec::new();
        let mut end: usize = levels.iter().map(|level| level.indices.len()).sum();
        for level in levels.iter_mut().rev() {
            for index in &mut level.indices {
                *index = *numbers[*index as usize].get_or_insert_with(|| {
                    order.push(*index);
                    order.len() as u32 - 1
                });
            }
            end -= level.indices.len();
            ranges.push(Level {
                first_index: end as u32,
                index_count: level.indices.len() as u32,
                vertex_count: order.len() as u32,
                error: level.error,
            });
        }
        ranges.reverse();

        let patch = |vertex: u32| Some(patches[(vertex as usize).checked_sub(own_count)?]);
        let sources: Vec<u32> = order.iter().map(|&v| patch(v).map_or(v, |p| p.vertex)).collect();
        let indices = levels.into_iter().flat_map(|level| level.indices).collect();
        let mut data = self.data.gather(&sources, indices);
        for (number, patch) in order.iter().enumerate().filter_map(|(n, &v)| Some((n, patch(v)?))) {
            let sets = [(&mut data.uvs, self.uvs()), (&mut data.second_uvs, self.second_uvs())];
            for (new, old) in sets.into_iter().filter(|(_, old)| !old.is_empty()) {
                new[number] = old[patch.uvs_from as usize];
            }
        }
        Self { data, levels: ranges, ..*self }
    }
}
