//! Gives every vertex a unit normal.

use super::MeshData;
use crate::levels::first_at_same_position;
use glam::{DVec3, Vec3};

/// Normalises the normals, and puts a smooth one where there is none or it has no length.
pub(super) fn complete(data: &mut MeshData) {
    data.normals.resize(data.positions.len(), Vec3::ZERO);
    for normal in &mut data.normals {
        // The square of a tiny normal loses its digits in an `f32`.
        *normal = normal.as_dvec3().normalize_or_zero().as_vec3();
    }
    if !data.normals.contains(&Vec3::ZERO) {
        return;
    }
    let smooth = smooth_normals(&data.positions, &data.indices);
    for (normal, smooth) in data.normals.iter_mut().zip(smooth) {
        if *normal == Vec3::ZERO {
            *normal = smooth;
        }
    }
}

/// Weighted by area, and shared across seams.
fn smooth_normals(positions: &[Vec3], indices: &[u32]) -> Vec<Vec3> {
    let points = first_at_same_position(positions);
    let mut sums = vec![DVec3::ZERO; positions.len()];
    for triangle in indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|vertex| positions[vertex as usize].as_dvec3());
        for &vertex in triangle {
            sums[points[vertex as usize] as usize] += (b - a).cross(c - a);
        }
    }
    points.iter().map(|&point| sums[point as usize].normalize_or(DVec3::Y).as_vec3()).collect()
}
