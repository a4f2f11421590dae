//! Finds the closed shells of a mesh.
//!
//! Many exporters mark every material as double-sided. Seen from outside, a closed shell hides
//! all of its own back faces, so those can be culled with no change to the picture.

use bunraku_assets::Mesh;
use glam::DVec3;
use std::collections::HashMap;

/// Triangles, in two lists that keep their order.
#[derive(Default)]
pub(crate) struct Shells {
    pub(crate) closed: Vec<u32>,
    pub(crate) open: Vec<u32>,
}

/// Splits each level of a mesh.
pub(crate) fn of_levels(mesh: &Mesh) -> Vec<Shells> {
    let points = points(mesh);
    let indices = |level: &bunraku_assets::Level| {
        &mesh.indices()[level.first_index as usize..][..level.index_count as usize]
    };
    mesh.levels().iter().map(|level| split(mesh, &points, indices(level))).collect()
}

/// For each vertex, the first one that is at the same place in every pose.
fn points(mesh: &Mesh) -> Vec<u32> {
    let mut first = HashMap::new();
    let point = |vertex: usize| {
        let influences = mesh.influences().map_or(&[][..], |all| all.vertex(vertex));
        let influences: &[u16] = bytemuck::cast_slice(influences);
        // Adding zero makes -0 and 0 alike.
        let place = (mesh.positions()[vertex] + 0.0).to_array().map(f32::to_bits);
        *first.entry((place, influences)).or_insert(vertex as u32)
    };
    (0..mesh.positions().len()).map(point).collect()
}

fn split(mesh: &Mesh, points: &[u32], indices: &[u32]) -> Shells {
    let triangles =
        indices.chunks_exact(3).map(|corners| [0, 1, 2].map(|i| points[corners[i] as usize]));
    let mut pieces = Pieces((0..points.len() as u32).collect());
    // In a closed piece, each edge is walked as often one way as the other.
    let mut balances = HashMap::<_, i32>::new();
    for (from, to) in triangles.clone().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]) {
        pieces.join(from, to);
        *balances.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
    }

    // Negative for a piece that faces inward, and made so for one that is open.
    let mut volumes = vec![0.0; points.len()];
    let place = |point: u32| -> DVec3 { mesh.positions()[point as usize].as_dvec3() };
    for corners in triangles.clone() {
        let piece = pieces.root(corners[0]);
        let [a, b, c] = corners.map(|point| place(point) - place(piece));
        volumes[piece as usize] += a.dot(b.cross(c));
    }
    for ((point, _), _) in balances.into_iter().filter(|(_, balance)| *balance != 0) {
        volumes[pieces.root(point) as usize] = f64::NEG_INFINITY;
    }

    let mut shells = Shells::default();
    for ([point, ..], corners) in triangles.zip(indices.chunks_exact(3)) {
        let is_closed = volumes[pieces.root(point) as usize] > 0.0;
        if is_closed { &mut shells.closed } else { &mut shells.open }.extend(corners);
    }
    shells
}

/// Disjoint sets of points.
struct Pieces(Vec<u32>);

impl Pieces {
    fn root(&mut self, mut point: u32) -> u32 {
        while self.0[point as usize] != point {
            self.0[point as usize] = self.0[self.0[point as usize] as usize];
            point = self.0[point as usize];
        }
        point
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bunraku_assets::MeshData;
    use glam::Vec3;

    #[test]
    fn only_a_whole_box_that_faces_outward_is_closed() {
        let cube = MeshData::cuboid(Vec3::ONE);
        let inward: Vec<_> = cube.indices.iter().rev().copied().collect();
        let mut all = MeshData::default();
        for (x, indices) in [(0.0, &cube.indices[..]), (2.0, &cube.indices[3..]), (4.0, &inward)] {
            all.indices.extend(indices.iter().map(|index| index + all.positions.len() as u32));
            all.positions.extend(cube.positions.iter().map(|position| position + Vec3::X * x));
            all.normals.extend(&cube.normals);
        }
        let mesh = all.build().unwrap();
        let Shells { closed, open } = &of_levels(&mesh)[0];
        assert_eq!((closed.len() / 3, open.len() / 3), (12, 23));
        assert!(closed.iter().all(|vertex| mesh.positions()[*vertex as usize].x < 1.0));
    }
}
