use crate::random::Random;
use bunraku_anim::{Aabb, Transform};
use glam::{BVec3, Vec3};

fn any_transform(random: &mut Random) -> Transform {
    let scale = Vec3::from([0; 3].map(|_| [-2.0, 0.0, 0.01, 1.0, 3.0][random.below(5)]));
    Transform { translation: random.vector(5.0), rotation: random.rotation(3.2), scale }
}

#[test]
fn matrices_split_and_rejoin_even_when_mirrored_or_collapsed() {
    let mut random = Random::new(1);
    for _ in 0..2000 {
        let transform = any_transform(&mut random);
        let split = Transform::from_affine(transform.to_affine());
        assert!(split.rotation.is_normalized());
        assert!(split.to_affine().abs_diff_eq(transform.to_affine(), 1e-5), "{transform:?}");
    }
}

#[test]
fn looking_at_points_minus_z_at_the_target() {
    let eye = Transform::from_xyz(1.0, 2.0, 3.0);
    for offset in [Vec3::new(3.0, -1.0, 2.0), Vec3::Z, Vec3::Y, Vec3::NEG_Y] {
        let rotation = eye.looking_at(eye.translation + offset, Vec3::Y).rotation;
        assert!((rotation * Vec3::NEG_Z).distance(offset.normalize()) < 1e-6);
        assert!((rotation * Vec3::X).y.abs() < 1e-6 && (rotation * Vec3::Y).y > -1e-6);
    }
    assert_eq!(eye.looking_at(eye.translation, Vec3::Y), eye);
}

#[test]
fn a_transformed_box_is_the_box_of_its_corners() {
    let mut random = Random::new(2);
    for _ in 0..200 {
        let bounds = Aabb::from_points([random.vector(3.0), random.vector(3.0)]);
        let matrix = any_transform(&mut random).to_affine();
        let corner = |i: u8| {
            Vec3::select(BVec3::new(i & 1 > 0, i & 2 > 0, i & 4 > 0), bounds.min, bounds.max)
        };
        let exact = Aabb::from_points((0..8).map(|i| matrix.transform_point3(corner(i))));
        let ours = bounds.transformed(&matrix);
        assert!(ours.min.distance(exact.min) < 1e-5 && ours.max.distance(exact.max) < 1e-5);
        assert_eq!(Aabb::EMPTY.transformed(&matrix).union(bounds), bounds);
    }
    assert!(Aabb::from_points([]).is_empty() && !Aabb::from_points([Vec3::ONE]).is_empty());
    assert_eq!((Aabb::EMPTY.center(), Aabb::EMPTY.size()), (Vec3::ZERO, Vec3::ZERO));
}
