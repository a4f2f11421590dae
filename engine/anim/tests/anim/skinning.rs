use crate::random::{self, Mesh, Random, Scaling};
use crate::reference;
use bunraku_anim::SkinningMethod::{Blended, DualQuaternion, Linear};
use bunraku_anim::*;
use glam::{Affine3A, Quat, Vec3};

pub(crate) const SKINNED: Binding = Binding::Skinned { first_slot: 0 };

pub(crate) fn palette(
    skeleton: &Skeleton,
    skin: &Skin,
    pose: &Pose,
    method: SkinningMethod,
) -> Palette {
    let (mut model, mut palette) = (ModelPose::rest(skeleton), Palette::new(skin));
    skeleton.to_model(pose, &mut model);
    palette.update(skin, &model, method);
    palette
}

pub(crate) fn deformed(
    mesh: &Mesh,
    binding: Binding,
    palette: &Palette,
    weights: &[f32],
) -> (Vec<Vec3>, Vec<Vec3>) {
    let (mut positions, mut normals) = (vec![Vec3::NAN], vec![Vec3::NAN]);
    deform(&mesh.bind(), binding, palette, weights, &mut positions, Some(&mut normals));
    (positions, normals)
}

/// A palette of unrelated joints, each bound at the origin, and whether each is rigid.
pub(crate) fn palette_of(joints: &[(Transform, bool)], method: SkinningMethod) -> (Skin, Palette) {
    let mut builder = SkeletonBuilder::new();
    let slots = joints.iter().map(|&(transform, rigid)| SkinSlot {
        joint: builder.joint("joint", None, transform),
        inverse_bind: Affine3A::IDENTITY,
        rigid,
    });
    let skin = Skin::new(slots.collect());
    let skeleton = builder.build().unwrap();
    let palette = palette(&skeleton, &skin, &Pose::rest(&skeleton), method);
    (skin, palette)
}

/// Where two joints take `point` at equal weights.
fn halfway(joints: [Transform; 2], method: SkinningMethod, point: Vec3) -> Vec3 {
    let mut mesh = Mesh::default();
    mesh.push(point, Vec3::Y, vec![(0, 1.0), (1, 1.0)]);
    deformed(&mesh, SKINNED, &palette_of(&joints.map(|joint| (joint, false)), method).1, &[]).0[0]
}

/// `exact_method` is what `method` must come to in this pose.
fn assert_matches_reference(
    seed: u64,
    (joints, influences): (usize, usize),
    scaling: Scaling,
    (method, exact_method): (SkinningMethod, SkinningMethod),
) {
    let mut random = Random::new(seed);
    let skeleton = random.skeleton(joints, 3);
    let (skin, mesh) = (random::skin(&skeleton), random.mesh(&skeleton, 2 * joints, influences, 3));
    let pose = random.pose(&skeleton, 3.2, scaling);
    let palette = palette(&skeleton, &skin, &pose, method);
    assert_eq!(palette.dual_quaternions().is_some(), exact_method != Linear);

    let (positions, normals) = deformed(&mesh, SKINNED, &palette, pose.morph_weights());
    let size = Aabb::from_points(positions.iter().copied()).size().length();
    let matrices = reference::palette(&skeleton, &skin, &pose);
    let mut normals_off = 0;
    for vertex in 0..mesh.positions.len() {
        let exact = reference::deform(&mesh, vertex, &matrices, pose.morph_weights(), exact_method);
        let error = positions[vertex].distance(exact.0.as_vec3());
        assert!(error < 1e-4 * size, "seed {seed}, {method:?}, vertex {vertex}: {error} of {size}");
        normals_off += usize::from(normals[vertex].distance(exact.1.as_vec3()) > 5e-3);
    }
    // Where a blended matrix is nearly singular, quantising the weights can turn a normal far.
    assert!(normals_off <= mesh.positions.len() / 50, "seed {seed}, {method:?}: {normals_off}");
}

#[test]
fn every_method_matches_the_reference() {
    for method in [Linear, DualQuaternion, Blended] {
        for scaling in [Scaling::None, Scaling::Uniform] {
            for (seed, influences) in (0..).zip([1, 2, 4, 8, 12, 32]) {
                assert_matches_reference(seed, (50, influences), scaling, (method, method));
            }
        }
        assert_matches_reference(9, (1500, 32), Scaling::None, (method, method));
    }
}

#[test]
fn uneven_and_mirrored_poses_fall_back_to_matrices_with_all_influences() {
    for method in [Linear, DualQuaternion, Blended] {
        for seed in 0..5 {
            assert_matches_reference(seed, (50, 32), Scaling::Any, (method, Linear));
        }
    }
}

#[test]
fn only_slots_that_are_not_rigid_cause_the_fallback() {
    let turned = Transform::from_rotation(Quat::from_rotation_y(2.0));
    for (scale, is_even) in [
        (Vec3::splat(0.001), true),
        (Vec3::splat(100.0), true),
        (Vec3::new(-1.0, -1.0, 1.0), true),
        (Vec3::new(1.0005, 1.0, 1.0), true),
        (Vec3::new(1.003, 1.0, 1.0), false),
        (Vec3::new(-1.0, 1.0, 1.0), false),
        (Vec3::splat(-1.0), false),
        (Vec3::ZERO, false),
    ] {
        for rigid in [false, true] {
            let mut joints = vec![(turned, false); 10];
            joints[9] = (turned.with_scale(scale), rigid);
            let (_, palette) = palette_of(&joints, DualQuaternion);
            let dual_quaternions = palette.dual_quaternions();
            assert_eq!(dual_quaternions.is_some(), is_even || rigid, "{scale}, rigid: {rigid}");
            assert!(
                dual_quaternions.unwrap_or_default().as_flattened().iter().all(|v| v.is_finite())
            );
        }
    }
}

#[test]
fn a_twist_keeps_its_radius_and_never_flips() {
    let twist =
        |degrees: f32| Transform::from_rotation(Quat::from_rotation_x(degrees.to_radians()));
    // Both joints pass 180 degrees, and each change of sign in their quaternions, together.
    for start in (0..720).step_by(5).map(|degrees| degrees as f32) {
        let joints = [twist(start), twist(start + 170.0)];
        let expected = twist(start + 85.0).rotation * Vec3::Y;
        assert!(halfway(joints, DualQuaternion, Vec3::Y).distance(expected) < 1e-4, "from {start}");
        assert!(halfway(joints, Linear, Vec3::Y).length() < 0.09);
    }
    // More than half a turn between two joints goes the short way.
    let point = halfway([twist(0.0), twist(200.0)], DualQuaternion, Vec3::Y);
    assert!(point.distance(twist(-80.0).rotation * Vec3::Y) < 1e-4);
}

#[test]
fn dual_quaternions_keep_uniform_scale() {
    let bone = |scale, angle| {
        Transform::from_rotation(Quat::from_rotation_x(angle)).with_scale(Vec3::splat(scale))
    };
    let point = halfway([bone(2.0, 0.0), bone(4.0, 2.0)], DualQuaternion, Vec3::Y);
    assert!(point.distance(Quat::from_rotation_x(1.0) * Vec3::Y * 3.0) < 1e-4);
}

#[test]
fn rigid_meshes_follow_one_matrix_and_mirror_their_normals() {
    let prop = Transform::from_xyz(0.0, 0.0, 5.0).with_scale(Vec3::new(-2.0, 1.0, 1.0));
    let (_, palette) = palette_of(&[(Transform::IDENTITY, false), (prop, true)], DualQuaternion);
    let mut mesh = Mesh::default();
    mesh.push(Vec3::ONE, Vec3::new(1.0, 1.0, 0.0).normalize(), vec![(0, 1.0)]);
    let (positions, normals) = deformed(&mesh, Binding::Rigid { slot: 1 }, &palette, &[]);
    assert_eq!(positions, [Vec3::new(-2.0, 1.0, 6.0)]);
    assert!(normals[0].distance(Vec3::new(-1.0, 2.0, 0.0).normalize()) < 1e-6);
    assert_eq!(palette.matrix(1), prop.to_affine());
}

#[test]
fn slots_count_from_the_first_and_an_unweighted_vertex_stays() {
    let joints = [1.0, 2.0, 3.0].map(|x| (Transform::from_xyz(x, 0.0, 0.0), false));
    let mut mesh = Mesh::default();
    mesh.push(Vec3::Y, Vec3::Y, vec![(1, 0.99)]);
    mesh.push(Vec3::Z, Vec3::Y, vec![(1, 0.0)]);
    for method in [Linear, DualQuaternion, Blended] {
        let palette = palette_of(&joints, method).1;
        let (positions, _) = deformed(&mesh, Binding::Skinned { first_slot: 1 }, &palette, &[]);
        assert_eq!(positions, [Vec3::new(3.0, 1.0, 0.0), Vec3::Z]);
    }
}

#[test]
fn eight_bit_weights_do_not_drift_ten_kilometres_out() {
    let far = Vec3::new(10_000.0, 0.0, 0.0);
    let mut random = Random::new(1);
    let mut mesh = Mesh::default();
    for _ in 0..500 {
        // Sums of 254 to 256 would be off by 39 metres if taken as they are.
        let [a, b, c] = [0; 3].map(|_| random.below(80));
        let bytes = [a, b, c, 254 + random.below(3) - a - b - c];
        let weights = (0..).zip(bytes.map(|byte| byte as f32 / 255.0)).collect();
        mesh.push(random.vector(1.0), Vec3::Y, weights);
    }
    for method in [Linear, DualQuaternion] {
        let palette = palette_of(&[(Transform::from_translation(far), false); 4], method).1;
        for (posed, bound) in deformed(&mesh, SKINNED, &palette, &[]).0.iter().zip(&mesh.positions)
        {
            assert!((*posed - far).distance(*bound) < 4e-3, "{method:?}: {posed}");
        }
    }
}

#[test]
fn a_palette_does_not_depend_on_its_past() {
    let mut random = Random::new(1);
    let skeleton = random.skeleton(12, 0);
    let skin = random::skin(&skeleton);
    let bent = palette(&skeleton, &skin, &random.pose(&skeleton, 1.0, Scaling::None), Blended);
    let at_rest = palette(&skeleton, &skin, &Pose::rest(&skeleton), Linear);
    let mut reused = at_rest.clone();
    reused.clone_from(&bent);
    assert!(reused == bent && reused != at_rest);
    assert_eq!(reused.dual_quaternions(), bent.dual_quaternions());
    reused.update(&skin, &ModelPose::rest(&skeleton), Linear);
    assert!(reused == at_rest && reused.dual_quaternions().is_none());
}
