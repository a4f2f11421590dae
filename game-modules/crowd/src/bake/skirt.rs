//! A narrow strip of the surface around a piece. Pieces are drawn from slightly different sides and
//! moved by different maps, so without it the background shows through their joins.

use super::surface::{Facet, Shape, Surface};
use bunraku::math::Vec3;
use std::collections::HashSet;

/// The triangles that touch those of a piece, each cut off `width` model units from it.
pub(super) fn around(
    surface: &Surface<'_>,
    shape: &Shape,
    piece: &[[u32; 3]],
    width: f32,
) -> Vec<Facet> {
    // Seams split vertices, so corners are told apart by their places.
    let key = |vertex: u32| shape.positions[vertex as usize].to_array().map(f32::to_bits);
    let points: HashSet<_> = piece.as_flattened().iter().map(|vertex| key(*vertex)).collect();
    let own: HashSet<_> = piece.iter().collect();
    let strip = |triangle: &[u32; 3]| {
        let is_shared = triangle.map(|vertex| points.contains(&key(vertex)));
        let first = is_shared.iter().position(|it| *it).filter(|_| !own.contains(triangle))?;
        let last = is_shared.iter().rposition(|it| *it)?;
        let facet = surface.facet(shape, *triangle);
        let along = (facet.corners[last] - facet.corners[first]).normalize_or_zero();
        let outward = std::array::from_fn(|corner| {
            let offset = facet.corners[corner] - facet.corners[first];
            if is_shared[corner] { 0.0 } else { (offset - along * offset.dot(along)).length() }
        });
        Some(Facet { outward: Vec3::from_array(outward) / width, ..facet })
    };
    surface.triangles.iter().filter_map(strip).collect()
}
