//! Levels that are wrong, too large, or noise.

use crate::levels::*;
use bunraku::{Random, prelude::*};
use bunraku_navigation::{NavMesh, PathError};

#[test]
fn wrong_input_gets_an_error_that_says_why() {
    let upside_down = quad([at(0.0, 0.0), at(5.0, 0.0), at(5.0, 5.0), at(0.0, 5.0)]);
    let slabs =
        (0..70).flat_map(|it| block([0.0, it as f32 * 2.0, 0.0], [1.0, it as f32 * 2.0, 1.0]));
    let sheet = quad([at(0.0, 0.0), at(0.0, 200.0), at(200.0, 200.0), at(200.0, 0.0)]);
    for (level, words) in [
        (NavMesh::builder(), "no floor"),
        (NavMesh::builder().triangles([[Vec3::ONE; 3]]), "no floor"),
        (NavMesh::builder().triangles(upside_down), "face up"),
        (ground(0.2), "no floor"),
        (ground(3.0).within(Vec3::splat(8.0), Vec3::splat(9.0)), "no floor"),
        (ground(3.0).within(Vec3::NAN, Vec3::ONE), "finite corners"),
        (ground(3.0).triangles([[Vec3::ZERO, Vec3::X, Vec3::NAN]]), "triangle 2 is"),
        (ground(1e30), "triangle 0 is"),
        (ground(5000.0), "raise `cell_size`"),
        (ground(3.0).triangles(wall([0.0, 0.0], [1.0, 1e5])), "crop the level"),
        (ground(3.0).triangles(block([0.0; 3], [1.0, 900.0, 1.0])), "900 m high"),
        (NavMesh::builder().triangles(sheet.repeat(1000)), "simpler triangles"),
        (NavMesh::builder().triangles(slabs), "70 floors"),
        (ground(3.0).radius(0.0), "radius is 0"),
        (ground(3.0).height(f32::NAN), "height is NaN"),
        (ground(3.0).step(1.0), "from 0 to 0.9"),
        (ground(3.0).slope(45.0), "radians"),
        (ground(3.0).cell_size(1e-4), "cell size"),
        (ground(3.0).reachable_from(at(9.0, 0.0)), "no floor near [9, 0, 0]"),
    ] {
        let message = level.build().unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_box_crops_ground_that_runs_to_the_horizon() {
    let mesh = ground(5000.0).within(Vec3::splat(-4.0), Vec3::splat(4.0)).build().unwrap();
    assert_eq!(mesh.triangles().len(), 2);
    assert!(
        (mesh.path(at(-3.0, -3.0), at(3.0, 3.0)).unwrap().length() - 72f32.sqrt()).abs() < 1e-4
    );
}

#[test]
fn heaps_of_random_triangles_give_paths_that_are_the_same_both_ways() {
    let mut found = 0;
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let mut point = |size: f32, height: f32| {
            at(random.between(-size..size), random.between(-size..size))
                .with_y(random.between(0.0..height))
        };
        let triangle = |_| {
            let middle = point(3.0, 2.5);
            [(); 3].map(|()| middle + point(2.5, 1.0))
        };
        let heap: Vec<_> = (0..30).map(triangle).collect();
        let mesh = ground(3.0)
            .radius(0.1)
            .cell_size(0.1)
            .height(0.6)
            .step(0.3)
            .triangles(heap)
            .build()
            .unwrap();
        for _ in 0..40 {
            let [from, to] = [(); 2].map(|()| mesh.nearest(point(3.0, 2.5)).unwrap());
            let flat = |from, to| {
                let path = mesh.path(from, to)?;
                Ok(path.points().windows(2).map(|it| (it[1] - it[0]).with_y(0.0).length()).sum())
            };
            let both: [Result<f32, PathError>; 2] = [flat(from, to), flat(to, from)];
            match both {
                [Ok(there), Ok(back)] => assert!((there - back).abs() < 1e-3, "seed {seed}"),
                _ => assert_eq!(both, [Err(PathError::NoWay); 2], "seed {seed}"),
            }
            found += usize::from(both[0].is_ok());
        }
    }
    assert!(found > 50, "{found}");
}
