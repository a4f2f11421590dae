//! The mesh is one closed, outward-facing sheet.

use std::collections::{HashMap, HashSet};

use crate::{FIGURE, mesh, triangles, welded};

/// For each welded vertex, the next neighbour counter-clockwise after each neighbour.
fn fans() -> HashMap<usize, HashMap<usize, usize>> {
    let welded = welded();
    let mut fans = HashMap::<_, HashMap<_, _>>::new();
    for [a, b, c] in triangles().map(|corners| corners.map(|vertex| welded[vertex])) {
        for (center, from, to) in [(a, b, c), (b, c, a), (c, a, b)] {
            let earlier = fans.entry(center).or_default().insert(from, to);
            assert!(earlier.is_none(), "an edge repeats at {}", mesh().positions()[center]);
        }
    }
    fans
}

#[test]
fn every_vertex_has_one_closed_fan() {
    for (center, fan) in fans() {
        let start = *fan.keys().next().unwrap();
        let walk = std::iter::successors(fan.get(&start), |neighbour| fan.get(neighbour));
        let steps = walk.take(fan.len()).position(|&neighbour| neighbour == start);
        assert_eq!(steps, Some(fan.len() - 1), "at {}", mesh().positions()[center]);
    }
}

#[test]
fn it_is_one_piece_with_no_handle() {
    let fans = fans();
    let (mut reached, mut open) = (HashSet::from([0]), vec![0]);
    while let Some(vertex) = open.pop() {
        open.extend(fans[&vertex].keys().filter(|&&neighbour| reached.insert(neighbour)));
    }
    assert_eq!(reached.len(), fans.len());
    let faces = triangles().count();
    assert_eq!(fans.len() + faces - faces * 3 / 2, 2, "Euler's characteristic of a sphere");
}

#[test]
fn no_triangle_faces_against_its_normals() {
    let (positions, normals) = (mesh().positions(), mesh().normals());
    for [a, b, c] in triangles() {
        let facing = (positions[b] - positions[a]).cross(positions[c] - positions[a]);
        assert!(facing.dot(normals[a] + normals[b] + normals[c]) > 0.0, "at {}", positions[a]);
    }
}

#[test]
fn it_is_one_draw_within_its_budget() {
    assert_eq!(FIGURE.parts().len(), 1);
    assert!((12_000..=20_000).contains(&triangles().count()));
    assert!(mesh().influences().unwrap().max_per_vertex() <= 4);
}

#[test]
fn a_second_build_is_identical() {
    let again = bunraku_figure::model().unwrap();
    let other = &again.meshes()[0];
    assert!(other.positions() == mesh().positions() && other.normals() == mesh().normals());
    assert!(other.colors() == mesh().colors() && other.indices() == mesh().indices());
}
