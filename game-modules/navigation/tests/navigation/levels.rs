//! Levels made of boxes.

use bunraku::{Random, prelude::*};
use bunraku_navigation::{NavMesh, NavMeshBuilder};

pub(crate) fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

pub(crate) fn quad([a, b, c, d]: [Vec3; 4]) -> [[Vec3; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

pub(crate) fn block(low: impl Into<Vec3>, high: impl Into<Vec3>) -> Vec<[Vec3; 3]> {
    let ends = [low.into(), high.into()];
    let corner =
        |bits: usize| Vec3::new(ends[bits & 1].x, ends[bits >> 1 & 1].y, ends[bits >> 2].z);
    let faces =
        [[2, 6, 7, 3], [0, 1, 5, 4], [0, 4, 6, 2], [1, 3, 7, 5], [0, 2, 3, 1], [4, 5, 7, 6]];
    faces.into_iter().flat_map(|face| quad(face.map(corner))).collect()
}

/// From one corner in plan to the other, and 2.5 m high.
pub(crate) fn wall([x0, z0]: [f32; 2], [x1, z1]: [f32; 2]) -> Vec<[Vec3; 3]> {
    block([x0, 0.0, z0], [x1, 2.5, z1])
}

/// A square floor at height 0, from `-half` to `half`.
pub(crate) fn ground(half: f32) -> NavMeshBuilder {
    let corners = [at(-half, -half), at(-half, half), at(half, half), at(half, -half)];
    NavMesh::builder().triangles(quad(corners))
}

/// Two rooms either side of x = 0, joined by a passage.
pub(crate) fn doorway(width: f32, length: f32) -> NavMeshBuilder {
    let (x, z) = (length / 2.0, width / 2.0);
    ground(6.0).triangles(wall([-x, -6.0], [x, -z])).triangles(wall([-x, z], [x, 6.0]))
}

/// Twelve stairs along z = 3 rise from x = -4 to a deck at height 2.4, which covers x > 0.
pub(crate) fn storeys() -> NavMeshBuilder {
    let stair = |index: u8| {
        let x = -4.0 + f32::from(index) / 3.0;
        block([x, 0.0, 2.0], [x + 1.0 / 3.0, 0.2 * f32::from(index + 1), 4.0])
    };
    let deck = block([0.0, 2.2, -6.0], [6.0, 2.4, 6.0]);
    ground(6.0).triangles((0..12).flat_map(stair)).triangles(deck)
}

/// Boxes at random in a square of 12 m, as their middles, half sizes and turns.
pub(crate) fn scatter(random: &mut Random, count: usize) -> Vec<(Vec3, Vec3, Quat)> {
    let one = |_| {
        let middle = at(random.between(-5.0..5.0), random.between(-5.0..5.0));
        let half = Vec3::new(random.between(0.05..1.2), 1.0, random.between(0.05..0.4));
        let is_square = random.below(2) == 0;
        let turn = Quat::from_rotation_y(if is_square { 0.0 } else { random.between(0.0..3.0) });
        (middle, half, turn)
    };
    (0..count).map(one).collect()
}

pub(crate) fn cluttered(boxes: &[(Vec3, Vec3, Quat)]) -> NavMeshBuilder {
    let placed = |&(middle, half, turn): &(Vec3, Vec3, Quat)| {
        block(-half, half).into_iter().map(move |it| it.map(|corner| middle + turn * corner))
    };
    ground(6.0).triangles(boxes.iter().flat_map(placed))
}
