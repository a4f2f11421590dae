//! What a mesh covers, and at what height.

use crate::{levels::*, plot::plot};
use bunraku::{Random, prelude::*};
use bunraku_navigation::{NavMesh, PathError};
use std::sync::Arc;

#[test]
fn the_mesh_keeps_its_radius_from_every_box_and_covers_the_rest() {
    for seed in 20..26 {
        let mut random = Random::new(seed);
        let boxes = scatter(&mut random, 12);
        let mesh = cluttered(&boxes).build().unwrap();
        let clearance = |point: Vec3| {
            let to_box = |&(middle, half, turn): &(Vec3, Vec3, Quat)| {
                ((turn.inverse() * (point - middle)).abs() - half).max(Vec3::ZERO).length()
            };
            boxes.iter().map(to_box).fold(f32::INFINITY, f32::min)
        };
        for [a, b, c] in mesh.triangles().filter(|triangle| triangle[0].y < 0.5) {
            assert!((b - a).cross(c - a).y > 0.0);
            let along =
                |(from, to): (Vec3, Vec3)| (0..20).map(move |it| from.lerp(to, it as f32 / 20.0));
            let least = [(a, b), (b, c), (c, a)]
                .into_iter()
                .flat_map(along)
                .map(clearance)
                .fold(9.0, f32::min);
            assert!(least > 0.299, "seed {seed}: {least}");
        }
        for _ in 0..2000 {
            let point = at(random.between(-5.5..5.5), random.between(-5.5..5.5));
            let miss = mesh.nearest(point).unwrap() - point;
            assert!(
                clearance(point) < 0.7 || (miss * Vec3::new(50.0, 1.0, 50.0)).length() < 5e-3,
                "seed {seed}: {point} {miss}"
            );
        }
    }
}

#[test]
fn the_nearest_point_is_that_of_brute_force() {
    let mut random = Random::new(3);
    let mesh = cluttered(&scatter(&mut random, 20)).reachable_from(at(5.5, 5.5)).build().unwrap();
    let edges: Vec<_> = mesh.triangles().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    for _ in 0..300 {
        let point = at(random.between(-9.0..9.0), random.between(-9.0..9.0));
        let to_edge = |&(a, b): &(Vec3, Vec3)| {
            a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0))
                .distance(point)
        };
        let is_inside =
            edges.chunks(3).any(|it| it.iter().all(|(a, b)| (b - a).cross(point - a).y >= 0.0));
        let expected = if is_inside { 0.0 } else { edges.iter().map(to_edge).fold(99.0, f32::min) };
        assert!((mesh.nearest(point).unwrap().with_y(0.0).distance(point) - expected).abs() < 1e-4);
    }
    assert_eq!(mesh.nearest(Vec3::NAN), None);
}

#[test]
fn paths_follow_stairs_and_hills() {
    let path = storeys().build().unwrap().path(at(-5.0, 3.0), Vec3::new(3.0, 2.4, 3.0)).unwrap();
    for index in 0..12 {
        let x = -4.0 + (index as f32 + 0.5) / 3.0;
        let leg = path.points().windows(2).find(|leg| leg[1].x >= x).unwrap();
        let height = leg[0].lerp(leg[1], (x - leg[0].x) / (leg[1].x - leg[0].x)).y;
        assert!((height - 0.2 * (index + 1) as f32).abs() < 0.04, "stair {index}: {height}");
    }

    let hill = |x: f32, z: f32| Vec3::new(x, (x * 0.6).sin() * (z * 0.5).cos(), z);
    let patch = |index: u16| {
        let (x, z) = (f32::from(index % 48) / 4.0 - 6.0, f32::from(index / 48) / 4.0 - 6.0);
        quad([hill(x, z), hill(x, z + 0.25), hill(x + 0.25, z + 0.25), hill(x + 0.25, z)])
    };
    let mesh = NavMesh::builder().triangles((0..48 * 48).flat_map(patch)).build().unwrap();
    let mut random = Random::new(4);
    let mut lines = Vec::new();
    for _ in 0..40 {
        let [from, to] =
            [(); 2].map(|()| hill(random.between(-5.0..5.0), random.between(-5.0..5.0)));
        let points = mesh.path(from, to).unwrap().points().to_vec();
        let flat: f32 = points.windows(2).map(|leg| (leg[1] - leg[0]).with_y(0.0).length()).sum();
        assert!((flat - (to - from).with_y(0.0).length()).abs() < 1e-3);
        for point in points.windows(2).flat_map(|leg| [leg[0], leg[0].midpoint(leg[1])]) {
            assert!((point.y - hill(point.x, point.z).y).abs() < 0.05, "{point}");
        }
        lines.push(points);
    }
    plot("hills", &mesh, &lines);
}

#[test]
fn each_measure_of_the_agent_opens_or_closes_a_way() {
    let crosses = |level: bunraku_navigation::NavMeshBuilder, height: f32| {
        match level.build().unwrap().path(at(-2.5, 0.0), Vec3::new(2.5, height, 0.0)) {
            Err(error) => assert_eq!(error, PathError::NoWay),
            Ok(_) => return true,
        }
        false
    };
    assert!(crosses(doorway(0.9, 0.3), 0.0) && !crosses(doorway(0.59, 0.3), 0.0));
    assert!(
        crosses(doorway(1.5, 0.3).radius(0.5), 0.0)
            && !crosses(doorway(0.99, 0.3).radius(0.5), 0.0)
    );
    let beam = |height| ground(3.0).triangles(block([0.0, height, -3.0], [0.2, 3.0, 3.0]));
    assert!(
        crosses(beam(1.85), 0.0)
            && !crosses(beam(1.75), 0.0)
            && crosses(beam(1.75).height(1.7), 0.0)
    );
    let ledge = |height| ground(3.0).triangles(block([0.0, 0.0, -3.0], [3.0, height, 3.0]));
    assert!(
        crosses(ledge(0.4), 0.4)
            && !crosses(ledge(0.45), 0.45)
            && crosses(ledge(0.45).step(0.5), 0.45)
    );
    let ramp = |angle: f32| {
        let foot = 1.0 - 2.0 / angle.tan();
        let top = |z| Vec3::new(1.0, 2.0, z);
        let level = ground(3.0).triangles(block([1.0, 0.0, -3.0], [3.0, 2.0, 3.0]));
        level.triangles(quad([at(foot, -3.0), at(foot, 3.0), top(3.0), top(-3.0)]))
    };
    assert!(
        crosses(ramp(0.78), 2.0)
            && !crosses(ramp(0.82), 2.0)
            && crosses(ramp(0.82).slope(0.9), 2.0)
    );
    assert!(crosses(ramp(0.78).step(0.0), 2.0));
}

#[test]
fn an_end_off_the_mesh_is_named() {
    let mesh = ground(4.0).triangles(wall([-2.0, -2.0], [2.0, 2.0])).reachable_from(at(3.0, 3.0));
    let (mesh, open) = (mesh.build().unwrap(), at(3.0, 0.0));
    for off in [Vec3::ZERO, at(9.0, 0.0), open + Vec3::Y * 2.0, Vec3::NAN, Vec3::MAX] {
        assert_eq!(mesh.path(off, open), Err(PathError::StartOffMap));
        assert_eq!(mesh.path(open, off), Err(PathError::GoalOffMap));
    }
    let against_wall = *mesh.path(open, at(2.0, 0.0)).unwrap().points().last().unwrap();
    assert!((2.3..2.41).contains(&against_wall.x), "{against_wall}");
}

#[test]
fn a_model_is_placed_turned_and_mirrored() {
    let positions = vec![at(0.0, 0.0), at(0.0, 2.0), at(8.0, 2.0), at(8.0, 0.0)];
    let mut strip = MeshData::default();
    (strip.positions, strip.indices) = (positions, vec![0, 1, 2, 0, 2, 3]);
    let model = Arc::new(Model::from_mesh("strip", strip.build().unwrap(), Material::default()));
    let place = Transform {
        translation: Vec3::new(20.0, 5.0, 0.0),
        rotation: Quat::from_rotation_y(std::f32::consts::FRAC_PI_2),
        scale: Vec3::new(-1.0, 1.0, 1.0),
    };
    let mesh = NavMesh::builder().model(&model, place).build().unwrap();
    let path = mesh.path(Vec3::new(21.0, 5.0, 1.0), Vec3::new(21.0, 5.0, 7.0)).unwrap();
    assert!((path.length() - 6.0).abs() < 1e-4 && (path.points()[0].y - 5.0).abs() < 1e-4);
}
