//! Distances between surfaces, the slow way and in `f64`.

use bunraku_assets::{Level, MAX_LEVELS, Mesh};
use glam::{DVec3, Vec3};

/// Each edge of a triangle is cut into this many pieces for sampling.
const PIECES: usize = 6;

pub(crate) fn indices_of<'a>(mesh: &'a Mesh, level: &Level) -> &'a [u32] {
    &mesh.indices()[level.first_index as usize..][..level.index_count as usize]
}

/// The two-sided distance between a level and level 0, with the vertices at these positions.
pub(crate) fn distance(mesh: &Mesh, level: &Level, positions: &[Vec3]) -> f32 {
    let surface = |indices: &[u32]| -> Vec<[DVec3; 3]> {
        let triangles = indices.as_chunks::<3>().0.iter();
        triangles.map(|triangle| triangle.map(|v| positions[v as usize].as_dvec3())).collect()
    };
    let (fine, coarse) = (surface(mesh.triangles()), surface(indices_of(mesh, level)));
    farthest(&fine, &coarse).max(farthest(&coarse, &fine)) as f32
}

fn farthest(from: &[[DVec3; 3]], to: &[[DVec3; 3]]) -> f64 {
    let (mut record, mut start) = (0.0_f64, 0);
    for &[a, b, c] in from {
        for (i, j) in (0..=PIECES).flat_map(|i| (0..=PIECES - i).map(move |j| (i, j))) {
            let point = a + ((b - a) * i as f64 + (c - a) * j as f64) / PIECES as f64;
            let mut nearest = f64::MAX;
            for index in (start..to.len()).chain(0..start) {
                nearest = nearest.min(to_triangle(point, to[index]));
                if nearest <= record {
                    start = index;
                    break;
                }
            }
            record = record.max(nearest);
        }
    }
    record
}

fn to_triangle(point: DVec3, [a, b, c]: [DVec3; 3]) -> f64 {
    let normal = (b - a).cross(c - a);
    let inside = |p: DVec3, q: DVec3| (q - p).cross(point - p).dot(normal) > 0.0;
    if inside(a, b) && inside(b, c) && inside(c, a) {
        return (point - a).dot(normal).abs() / normal.length();
    }
    let to_edge = |p: DVec3, q: DVec3| {
        let along = (point - p).dot(q - p) / p.distance_squared(q).max(1e-300);
        point.distance_squared(p + (q - p) * along.clamp(0.0, 1.0))
    };
    to_edge(a, b).min(to_edge(b, c)).min(to_edge(c, a)).sqrt()
}

/// What the renderer relies on.
#[track_caller]
pub(crate) fn assert_well_formed(mesh: &Mesh) {
    let levels = mesh.levels();
    assert!((1..=MAX_LEVELS).contains(&levels.len()));
    assert_eq!((levels[0].first_index, levels[0].error), (0, 0.0));
    assert_eq!(levels[0].vertex_count as usize, mesh.positions().len());
    for level in levels {
        assert!(level.index_count > 0 && level.index_count % 3 == 0 && level.error.is_finite());
        assert!(indices_of(mesh, level).iter().all(|&index| index < level.vertex_count));
    }
    for [fine, coarse] in levels.array_windows() {
        assert_eq!(coarse.first_index, fine.first_index + fine.index_count);
        assert!(coarse.index_count < fine.index_count && coarse.vertex_count <= fine.vertex_count);
        assert!(coarse.error >= fine.error);
    }
    assert_eq!(mesh.normals().len(), mesh.positions().len());
    assert!(mesh.normals().iter().all(|normal| normal.is_normalized()));
    assert!(mesh.tangents().iter().all(|t| t.truncate().is_normalized() && t.w.abs() == 1.0));
    if let Some(influences) = mesh.influences() {
        let sum = |v| influences.vertex(v).iter().map(|i| u32::from(i.weight)).sum::<u32>();
        assert!((0..mesh.positions().len()).all(|vertex| sum(vertex) == 65535));
    }
}
