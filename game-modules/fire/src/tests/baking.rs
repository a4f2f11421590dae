use super::{assert_near, instance, soup};
use crate::{Fire, FireBox, FireError};
use bunraku::{Random, math::UVec3, prelude::*};

fn area(fire: &Fire) -> f32 {
    fire.fuel.pieces.iter().map(|piece| piece.area).sum()
}

#[test]
fn the_distance_field_is_within_a_cell_of_brute_force() {
    const DIVISIONS: u32 = 100;
    let mut random = Random::new(5);
    for stretch in [Vec3::ONE, Vec3::new(0.05, 1.0, 0.1), Vec3::new(300.0, 0.0, 200.0)] {
        let mut point = || Vec3::from([0; 3].map(|_| random.between(0.0..1.0)));
        let mut triangles = [0.05, 0.1, 0.2, 0.3, 0.3].map(|size| {
            let corner = point();
            [0; 3].map(|_| (corner + point() * size) * stretch)
        });
        triangles[4][2] = triangles[4][1].lerp(triangles[4][2], 0.01);
        // The faces as a cloud of points, much finer than the field.
        let shares = (0..=DIVISIONS).flat_map(|u| (0..=DIVISIONS - u).map(move |v| [u, v]));
        let shares = shares.map(|it| it.map(|it| it as f32 / DIVISIONS as f32));
        let cloud =
            shares.flat_map(|[u, v]| triangles.map(|[a, b, c]| a + (b - a) * u + (c - a) * v));
        let cloud: Vec<_> = cloud.collect();

        let fire = Fire::new(&soup(&triangles)).unwrap();
        let field = &fire.fuel.pieces[0].field;
        let near = (0..field.distances.len()).filter(|it| field.distances[*it] < 1.5).step_by(17);
        for index in near.take(100).chain((0..field.distances.len()).step_by(311)) {
            let (UVec3 { x, y, .. }, at) = (field.size, index as u32);
            let place = field.origin
                + UVec3::new(at % x, at / x % y, at / (x * y)).as_vec3() * field.spacing;
            let nearest =
                cloud.iter().map(|it| it.distance_squared(place)).fold(f32::MAX, f32::min);
            let error = field.distances[index] - nearest.sqrt() / field.spacing;
            assert!(error.abs() < 0.75, "{error} cells at {place}");
        }
    }
}

#[test]
fn a_box_keeps_just_the_area_within_it() {
    let rod = instance(MeshData::cuboid(Vec3::new(0.1, 2.0, 0.1)));
    assert_near(area(&Fire::new(&rod).unwrap()), 0.82, 1e-5);
    let exact = FireBox::new(Vec3::ZERO, Vec3::new(0.1, 2.0, 0.1));
    assert_near(area(&Fire::within(&rod, exact).unwrap()), 0.82, 1e-5);
    let end = FireBox::new(Vec3::Y, Vec3::ONE);
    assert_near(area(&Fire::within(&rod, end).unwrap()), 0.21, 1e-3);
    // A slab that crosses the rod at 60 degrees cuts twice its own thickness from it.
    let slab = FireBox::new(Vec3::ZERO, Vec3::new(5.0, 0.25, 5.0));
    let slab = slab.with_rotation(Quat::from_rotation_z(60f32.to_radians()));
    assert_near(area(&Fire::within(&rod, slab).unwrap()), 0.2, 1e-3);
}

#[test]
fn what_cannot_burn_is_refused_with_the_repair() {
    let mut cube = instance(MeshData::cuboid(Vec3::ONE));
    let mut fire = Fire::new(&cube).unwrap();
    let unit = FireBox::new(Vec3::ZERO, Vec3::ONE);
    let bad = [Vec3::ZERO, Vec3::NEG_ONE, Vec3::X, Vec3::NAN, Vec3::INFINITY]
        .map(|size| FireBox::new(Vec3::ZERO, size));
    let worse = [FireBox::new(Vec3::NAN, Vec3::ONE), unit.with_rotation(Quat::NAN)];
    for region in bad.into_iter().chain(worse) {
        assert!(
            matches!(fire.set_region(Some(region)), Err(FireError::BadBox { .. })),
            "{region:?}"
        );
    }
    for region in
        [FireBox::new(Vec3::X * 3.0, Vec3::ONE), FireBox::new(Vec3::ZERO, Vec3::splat(0.5))]
    {
        let message = fire.set_region(Some(region)).unwrap_err().to_string();
        assert!(
            message.contains("no face of `shape`") && message.contains("0.5]; move"),
            "{message}"
        );
    }
    assert_eq!((fire.region(), area(&fire)), (None, 6.0));

    let line = soup(&[[Vec3::ZERO, Vec3::ONE, Vec3::ONE * 2.0], [Vec3::X; 3]]);
    cube.set_part_visible(0, false);
    for model in [line, cube] {
        assert!(matches!(Fire::new(&model), Err(FireError::NoArea { .. })));
    }
}
