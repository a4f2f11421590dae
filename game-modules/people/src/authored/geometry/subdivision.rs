//! One step of Catmull-Clark subdivision, as stencils.

use super::{Quads, Rows};
use std::collections::HashMap;

struct Edge {
    ends: [u32; 2],
    /// The first two faces on it.
    faces: [u32; 2],
    face_count: u32,
}

/// New points come in this order: the old ones, one for each face, one for each edge.
/// Face `i` becomes faces `4 i` to `4 i + 3`. Borders follow a cubic B-spline, and texture
/// coordinates are halved in straight lines.
pub(super) fn subdivide(quads: &Quads, point_count: usize) -> (Quads, Rows) {
    let (points, edges) = split(&quads.points, point_count);
    let mut stencils = old_points(&quads.points, &edges, point_count);
    let middle = |face: u32, weight: f32| quads.points[face as usize].map(|it| (it, weight / 4.0));
    (0..quads.points.len() as u32).for_each(|face| stencils.push(middle(face, 1.0)));
    for Edge { ends, faces, face_count } in edges {
        if face_count == 2 {
            let faces = faces.into_iter().flat_map(|face| middle(face, 0.25));
            stencils.push(faces.chain(ends.map(|end| (end, 0.25))));
        } else {
            stencils.push(ends.map(|end| (end, 0.5)));
        }
    }

    let (corners, edges) = split(&quads.corners, quads.uvs.len());
    let uv = |index: u32| quads.uvs[index as usize];
    let mut uvs = quads.uvs.clone();
    uvs.extend(quads.corners.iter().map(|&[a, b, c, d]| (uv(a) + uv(b) + uv(c) + uv(d)) / 4.0));
    uvs.extend(edges.iter().map(|edge| uv(edge.ends[0]).midpoint(uv(edge.ends[1]))));
    (Quads { points, corners, uvs }, stencils)
}

fn split(faces: &[[u32; 4]], point_count: usize) -> (Vec<[u32; 4]>, Vec<Edge>) {
    let first_edge = (point_count + faces.len()) as u32;
    let mut known = HashMap::with_capacity(2 * faces.len());
    let (mut quarters, mut edges) = (Vec::new(), Vec::<Edge>::new());
    for (face, corners) in (0..).zip(faces) {
        let middles = [0, 1, 2, 3].map(|side| {
            let (a, b) = (corners[side], corners[(side + 1) % 4]);
            let index = *known.entry((a.min(b), a.max(b))).or_insert_with(|| {
                edges.push(Edge { ends: [a, b], faces: [face; 2], face_count: 0 });
                edges.len() - 1
            });
            edges[index].faces[1] = face;
            edges[index].face_count += 1;
            first_edge + index as u32
        });
        let center = point_count as u32 + face;
        quarters.extend((0..4).map(|i| [corners[i], middles[i], center, middles[(i + 3) % 4]]));
    }
    (quarters, edges)
}

fn old_points(faces: &[[u32; 4]], edges: &[Edge], point_count: usize) -> Rows {
    let mut around = vec![Vec::new(); point_count];
    for &[a, b, c, d] in faces {
        for (point, next, across) in [(a, b, c), (b, c, d), (c, d, a), (d, a, b)] {
            around[point as usize].push((next, across));
        }
    }
    let mut along_border = vec![Vec::new(); point_count];
    for &Edge { ends: [a, b], .. } in edges.iter().filter(|edge| edge.face_count != 2) {
        along_border[a as usize].push(b);
        along_border[b as usize].push(a);
    }
    let mut stencils = Rows::default();
    for (point, (around, border)) in (0..).zip(around.iter().zip(&along_border)) {
        let valence = around.len() as f32;
        match border[..] {
            [] if around.len() > 1 => {
                let share = 1.0 / (valence * valence);
                let ring = around.iter().flat_map(|&(a, b)| [(a, 1.5 * share), (b, 0.25 * share)]);
                stencils.push(ring.chain([(point, 1.0 - 1.75 / valence)]));
            }
            [a, b] if around.len() > 1 => stencils.push([(point, 0.75), (a, 0.125), (b, 0.125)]),
            _ => stencils.push([(point, 1.0)]),
        }
    }
    stencils
}
