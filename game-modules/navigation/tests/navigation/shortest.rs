//! Paths over meshes against a visibility graph and closed forms.

use crate::{levels::*, plot::plot};
use bunraku::math::{DVec2, Vec3Swizzles};
use bunraku::{Random, prelude::*};
use bunraku_navigation::{NavMesh, PathError};

/// Widens each triangle a little, as its corners are rounded to `f32`.
const TOUCH: f64 = 1e-5;

/// The floor at height 0, as its triangles.
struct Plan(Vec<[DVec2; 3]>);

impl Plan {
    fn of(mesh: &NavMesh) -> Self {
        let low = mesh.triangles().filter(|triangle| triangle[0].y < 0.5);
        Self(low.map(|triangle| triangle.map(|corner| corner.xz().as_dvec2())).collect())
    }

    /// Whether the triangles together cover a segment.
    fn covers(&self, from: DVec2, to: DVec2) -> bool {
        let clip = |&[a, b, c]: &[DVec2; 3]| {
            let mut part = [0.0f64, 1.0];
            for (p, q) in [(a, b), (b, c), (c, a)] {
                let [start, end] =
                    [from, to].map(|it| (it - p).perp_dot(q - p) / p.distance(q) + TOUCH);
                match (start < 0.0, end < 0.0) {
                    (true, true) => return None,
                    (true, false) => part[0] = part[0].max(start / (start - end)),
                    (false, true) => part[1] = part[1].min(start / (start - end)),
                    (false, false) => {}
                }
            }
            (part[0] <= part[1]).then_some(part)
        };
        let mut parts: Vec<_> = self.0.iter().filter_map(clip).collect();
        parts.sort_by(|a, b| a[0].total_cmp(&b[0]));
        parts.iter().fold(0.0f64, |end, it| if it[0] <= end { end.max(it[1]) } else { end }) >= 1.0
    }

    /// The distances between all of `ends`, by Floyd and Warshall over them and every vertex.
    fn distances(&self, ends: &[DVec2]) -> Vec<Vec<f64>> {
        let mut points = ends.to_vec();
        for corner in self.0.iter().flatten() {
            if !points[ends.len()..].contains(corner) {
                points.push(*corner);
            }
        }
        let mut table = vec![vec![f64::INFINITY; points.len()]; points.len()];
        for (a, b) in (0..points.len()).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            if self.covers(points[a], points[b]) {
                let distance = points[a].distance(points[b]);
                (table[a][b], table[b][a]) = (distance, distance);
            }
        }
        for via in 0..points.len() {
            let onward = table[via].clone();
            for row in &mut table {
                let first = row[via];
                row.iter_mut().zip(&onward).for_each(|(best, rest)| *best = best.min(first + rest));
            }
        }
        table
    }
}

#[test]
fn paths_among_random_boxes_are_those_of_the_visibility_graph() {
    let (mut bent, mut parted) = (0, 0);
    for seed in 0..8 {
        let mut random = Random::new(seed);
        let fence = if seed == 0 { wall([2.0, -6.0], [2.1, 6.0]) } else { Vec::new() };
        let mesh = cluttered(&scatter(&mut random, 8 + 2 * seed as usize))
            .triangles(fence)
            .build()
            .unwrap();
        let plan = Plan::of(&mesh);
        // Vertices and the middles of edges are where ties arise.
        let end = |index: usize| {
            let [a, b, c] = plan.0[random.below(plan.0.len())];
            [a, a.midpoint(b), (a + b + c) / 3.0][index % 3]
        };
        let ends: Vec<_> = (0..24).map(end).collect();
        let (table, mut lines) = (plan.distances(&ends), Vec::new());
        for (a, b) in (0..24).flat_map(|a| (0..24).map(move |b| (a, b))) {
            let [from, to] = [ends[a], ends[b]].map(|it| at(it.x as f32, it.y as f32));
            let expected = table[a][b];
            let Ok(path) = mesh.path(from, to) else {
                assert_eq!((mesh.path(from, to), expected), (Err(PathError::NoWay), f64::INFINITY));
                parted += 1;
                continue;
            };
            let length = f64::from(path.length());
            assert!((length - expected).abs() < 1e-3, "seed {seed}: {path:?} {length} {expected}");
            let flat = |point: Vec3| point.xz().as_dvec2();
            assert!(
                path.points().windows(2).all(|it| plan.covers(flat(it[0]), flat(it[1]))),
                "{path:?}"
            );
            if a % 3 == 2 && b % 3 == 2 && mesh.is_straight_walk(from, to) {
                assert!(expected < f64::from(from.distance(to)) + 1e-3);
            }
            bent += usize::from(path.points().len() > 2);
            lines.extend((a == 2).then(|| path.points().to_vec()));
        }
        plot(&format!("boxes {seed}"), &mesh, &lines);
    }
    assert!(bent > 2000 && parted > 0, "{bent} {parted}");
}

#[test]
fn the_way_round_a_wall_is_two_tangents_and_an_arc_near_and_far() {
    // The far level's numbers are whole multiples of the spacing of `f32` there.
    for offset in [Vec3::ZERO, Vec3::new(10_000.0, 500.0, -10_000.0)] {
        let level = [block([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]), wall([0.0, -4.0], [0.0, 2.0])];
        let level = level.concat().into_iter().map(|it| it.map(|corner| corner + offset));
        let mesh = NavMesh::builder().radius(0.5).cell_size(0.05).triangles(level).build().unwrap();
        let path = mesh.path(at(-2.0, 0.0) + offset, at(2.0, 0.0) + offset).unwrap();
        let taut = |radius: f32| {
            let arc = std::f32::consts::FRAC_PI_4 + (radius / 8f32.sqrt()).asin();
            2.0 * ((8.0 - radius * radius).sqrt() + radius * arc)
        };
        assert!((taut(0.5)..taut(0.6)).contains(&path.length()), "{}", path.length());
    }
}

#[test]
fn floors_with_the_same_plan_do_not_cut_each_other_short() {
    // The wall goes through both floors, so its corners are the same in plan.
    let mesh = storeys().triangles(block([2.5, 0.0, -3.0], [3.0, 5.0, 6.0])).build().unwrap();
    let (below, above) = (at(4.5, 3.0), Vec3::new(4.5, 2.4, 3.0));
    let foot_of_stairs = at(-5.0, 3.0);
    let path = mesh.path(below, above).unwrap();
    let in_two = [(below, foot_of_stairs), (foot_of_stairs, above)]
        .map(|(from, to)| mesh.path(from, to).unwrap().length());
    assert!(path.length() > 30.0 && path.length() < in_two[0] + in_two[1], "{}", path.length());
    assert!((mesh.path(above, below).unwrap().length() - path.length()).abs() < 1e-3);
    assert!(!mesh.is_straight_walk(below, above));
    plot("storeys", &mesh, &[path.points().to_vec()]);
}
