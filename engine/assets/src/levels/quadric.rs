//! The fine levels of a dense mesh, by meshoptimizer.

use super::corners::{Corner, Corners};
use super::looks::{COLOR_WORTH, Looks};
use super::shapes::Shapes;
use super::{Candidate, adapter};
use crate::Mesh;
use glam::Vec3;
use meshopt::{SimplifyOptions, SimplifyVertex};

/// The share of the mesh's size that a change of 1 is worth, in texture coordinates and in weights.
const UV_WORTH: f32 = 0.02;
const SKIN_WORTH: f32 = 0.03;
/// The morphs and frames that fit into the 32 attributes that meshoptimizer takes.
const MOST_SHAPES: usize = 6;

/// Halves the last candidate until it is small enough for bounded collapses, or will not shrink.
pub(super) fn extend(
    candidates: &mut Vec<Candidate>,
    mesh: &Mesh,
    shapes: &Shapes,
    looks: &Looks,
    corners: &Corners,
    most_triangles: usize,
) {
    if mesh.triangles().len() / 3 <= most_triangles || has_huge_fan(mesh, corners) {
        return;
    }
    let size = mesh.bounds().size().max_element();
    let (attributes, weights) = attributes(shapes, looks, size);
    let unlocked = vec![SimplifyVertex::None; mesh.positions().len()];
    let mut indices = mesh.triangles().to_vec();
    let mut error = 0.0_f32;
    while indices.len() / 3 > most_triangles {
        let mut relative_error = 0.0;
        let halved = meshopt::simplify_with_attributes_and_locks(
            &indices,
            &adapter(mesh.positions()),
            &attributes,
            &weights,
            size_of_val(weights.as_slice()),
            &unlocked,
            indices.len() / 6 * 3,
            1.0,
            SimplifyOptions::Permissive | SimplifyOptions::Prune,
            Some(&mut relative_error),
        );
        if halved.is_empty() || halved.len() > indices.len() / 10 * 9 {
            return;
        }
        (indices, error) = (halved, error.max(relative_error * size));
        candidates.push(Candidate { triangles: on_islands(&indices, shapes, corners), error });
    }
}

/// meshoptimizer's time grows with the square of the triangles that meet at a point.
fn has_huge_fan(mesh: &Mesh, corners: &Corners) -> bool {
    const MOST_TRIANGLES_AT_A_POINT: u32 = 8192;
    let mut uses = vec![0_u32; corners.vertex_count()];
    for &vertex in mesh.triangles() {
        uses[corners.point(Corner::whole(vertex)) as usize] += 1;
    }
    uses.iter().any(|&count| count > MOST_TRIANGLES_AT_A_POINT)
}

/// A row of numbers for each vertex, and a weight for each column that varies.
fn attributes(shapes: &Shapes, looks: &Looks, size: f32) -> (Vec<f32>, Vec<f32>) {
    let bind = &shapes.bind().positions;
    let column = |weight: f32, value: &dyn Fn(u32) -> Vec3| {
        (weight, (0..bind.len() as u32).map(value).collect::<Vec<Vec3>>())
    };
    let mut columns = vec![
        column(looks.normal_worth, &|v| looks.of_vertex(v).normal.into()),
        column(COLOR_WORTH, &|v| looks.color(looks.of_vertex(v)).truncate()),
        column(UV_WORTH, &|v| looks.of_vertex(v).uv.extend(looks.of_vertex(v).tint.w)),
        column(SKIN_WORTH, &|v| looks.of_vertex(v).skin.into()),
    ];
    for shape in shapes.deformed().iter().rev().take(MOST_SHAPES) {
        columns.push(column(1.0, &|v| (shape.positions[v as usize] - bind[v as usize]) / size));
    }
    let varies = |values: &[Vec3], axis: usize| values.iter().any(|v| v[axis] != values[0][axis]);
    let weights = |(weight, values): &(f32, Vec<Vec3>)| {
        [0, 1, 2].map(|axis| if varies(values, axis) { *weight } else { 0.0 })
    };
    let row = |vertex: usize| columns.iter().flat_map(move |(_, values)| values[vertex].to_array());
    ((0..bind.len()).flat_map(row).collect(), columns.iter().flat_map(weights).collect())
}

/// Moves a triangle that spans islands onto the island of the surface under its centre.
fn on_islands(indices: &[u32], shapes: &Shapes, corners: &Corners) -> Vec<[Corner; 3]> {
    let bind = shapes.bind();
    let mut under = bind.tree.any_triangle();
    let mend = |&vertices: &[u32; 3]| {
        let triangle = vertices.map(Corner::whole);
        let [a, b, c] = triangle.map(|corner| corners.island(corner));
        if a == b && b == c {
            return triangle;
        }
        bind.tree.nearest(bind.triangle(vertices).at([1.0 / 3.0; 3]), 0.0, &mut under);
        let source = Corner::whole(shapes.vertices_of(under)[0]);
        triangle.map(|corner| match corners.island(corner) == corners.island(source) {
            true => corner,
            false => corners.moved(source, corners.point(corner)),
        })
    };
    indices.as_chunks().0.iter().map(mend).collect()
}
