use bunraku_anim::ground::{Flat, Ground, HeightField, Surface};
use glam::{Vec3, vec3};

#[test]
fn flat_ground_is_found_from_above_and_below() {
    for height in [-100.0, 2.0, 100.0] {
        assert_eq!(Flat(2.0).below(vec3(5.0, height, -7.0)), Some(Surface::new(2.0, Vec3::Y)));
    }
}

#[test]
fn a_height_fields_normal_is_that_of_its_derivatives_far_from_the_origin_too() {
    for centre in [0.0, 10_000.0] {
        let bowl = HeightField(|x: f32, z: f32| 0.25 * (x - centre).powi(2) - 0.5 * z);
        for x in [-2.0, 0.0, 0.75] {
            let surface = bowl.below(vec3(centre + x, -50.0, 1.0)).unwrap();
            assert_eq!(surface.height, 0.25 * x * x - 0.5);
            assert!(surface.normal.distance(vec3(-0.5 * x, 1.0, 0.5).normalize()) < 1e-4);
        }
    }
}

#[test]
fn a_height_that_is_not_finite_is_a_gap() {
    let island = HeightField(|x: f32, _: f32| if x < 1.0 { 3.0 } else { f32::NAN });
    assert_eq!(island.below(Vec3::X), None);
    assert_eq!(island.below(Vec3::X * 0.999), Some(Surface::new(3.0, Vec3::Y)));
}
