use crate::random::{self, Mesh, Random, Scaling};
use crate::skinning::{SKINNED, deformed, palette, palette_of};
use bunraku_anim::SkinningMethod::{Blended, DualQuaternion, Linear};
use bunraku_anim::*;
use glam::{Quat, Vec3};
use std::f32::consts::{PI, TAU};

#[test]
fn wild_poses_stay_inside() {
    for seed in 0..4000 {
        let mut random = Random::new(seed);
        let joints = [2, 2, 3, 5, 19, 40][random.below(6)];
        let skeleton = random.skeleton(joints, 4);
        let skin = random::skin(&skeleton);
        // With very few vertices no other box can hide a bound that is too small.
        let parts: Vec<_> = (0..=random.below(3))
            .map(|part| {
                let (vertices, influences) =
                    ([1, 1, 2, 30][random.below(4)], [2, 2, 4, 32][random.below(4)]);
                let binding =
                    if part == 2 { Binding::Rigid { slot: random.below(joints) } } else { SKINNED };
                let targets = random.below(3);
                (random.mesh(&skeleton, vertices, influences, targets), binding, random.below(3))
            })
            .collect();
        let mut bounds = SkinBounds::new(&skin);
        for (mesh, binding, first_weight) in &parts {
            bounds.add(&mesh.bind(), *binding, *first_weight);
        }
        for scaling in [Scaling::None, Scaling::Uniform, Scaling::NearlyUniform, Scaling::Any] {
            let angle = [0.0, 0.3, PI, PI][random.below(4)];
            let pose = random.pose(&skeleton, angle, scaling);
            for method in [Linear, DualQuaternion, Blended] {
                let palette = palette(&skeleton, &skin, &pose, method);
                let posed = bounds.posed(&palette, pose.morph_weights());
                assert!(posed.size().is_finite());
                for (mesh, binding, first_weight) in &parts {
                    let weights = &pose.morph_weights()[*first_weight..];
                    for point in deformed(mesh, *binding, &palette, weights).0 {
                        assert!(
                            posed.contains(point),
                            "seed {seed}, {scaling:?}, {method:?}: {point}, {posed:?}"
                        );
                    }
                }
            }
        }
    }
}

/// The bounds of a mesh's one vertex, and the vertex.
fn bound_one(mesh: &Mesh, joints: [Transform; 2], method: SkinningMethod) -> (Aabb, Vec3) {
    let (skin, palette) = palette_of(&joints.map(|joint| (joint, false)), method);
    let mut bounds = SkinBounds::new(&skin);
    bounds.add(&mesh.bind(), SKINNED, 0);
    (bounds.posed(&palette, &[]), deformed(mesh, SKINNED, &palette, &[]).0[0])
}

#[test]
fn dual_quaternions_leave_the_linear_hull_but_not_their_bounds() {
    let mut mesh = Mesh::default();
    mesh.push(Vec3::Y, Vec3::Y, vec![(0, 1.0), (1, 1.0)]);
    let joints = [-1.5, 1.5].map(|angle| Transform::from_rotation(Quat::from_rotation_x(angle)));
    let (bounds, point) = bound_one(&mesh, joints, DualQuaternion);
    assert!(bounds.contains(point));
    assert!(!bound_one(&mesh, joints, Linear).0.contains(point));
}

#[test]
fn joints_that_agree_on_a_vertex_but_differ_in_scale_stay_inside() {
    let point = Vec3::Y * 5.0;
    let mut mesh = Mesh::default();
    mesh.push(point, Vec3::Y, vec![(0, 1.0), (1, 1.0)]);
    let grown = Transform::from_rotation(Quat::from_rotation_x(2.0)).with_scale(Vec3::splat(3.0));
    let grown = grown.with_translation(point - grown.to_affine().transform_point3(point));
    let (bounds, posed) = bound_one(&mesh, [Transform::IDENTITY, grown], DualQuaternion);
    assert!(posed.distance(point) > 1.0 && bounds.contains(posed), "{posed}, {bounds:?}");
}

/// Four bones of 0.4 m along X in a tube of radius 0.08 m, with weights that fade over each joint.
fn limb() -> (Skeleton, Mesh) {
    let mut builder = SkeletonBuilder::new();
    let root = builder.joint("bone", None, Transform::IDENTITY);
    (0..3).fold(root, |parent, _| {
        builder.joint("bone", Some(parent), Transform::from_xyz(0.4, 0.0, 0.0))
    });
    let mut mesh = Mesh::default();
    for x in (0..=80).map(|ring| ring as f32 * 0.02) {
        let past = |joint: u16| ((x - 0.4 * f32::from(joint)) / 0.2 + 0.5).clamp(0.0, 1.0);
        let weights = [1.0 - past(1), past(1) - past(2), past(2) - past(3), past(3)];
        for side in 0..12 {
            let normal = Quat::from_rotation_x(side as f32 * TAU / 12.0) * Vec3::Y;
            mesh.push(Vec3::X * x + normal * 0.08, normal, (0..).zip(weights).collect());
        }
    }
    (builder.build().unwrap(), mesh)
}

#[test]
fn a_limb_is_bounded_tightly() {
    let (skeleton, mesh) = limb();
    let skin = random::skin(&skeleton);
    let mut bounds = SkinBounds::new(&skin);
    bounds.add(&mesh.bind(), SKINNED, 0);
    let mut random = Random::new(1);
    for (angle, limit) in [(0.0, 1.001), (0.8, 1.25), (1.6, 1.6)] {
        for method in [Linear, DualQuaternion].repeat(100) {
            let palette =
                palette(&skeleton, &skin, &random.pose(&skeleton, angle, Scaling::None), method);
            let exact = Aabb::from_points(deformed(&mesh, SKINNED, &palette, &[]).0);
            let ratio = bounds.posed(&palette, &[]).size().length() / exact.size().length();
            assert!((1.0..limit).contains(&ratio), "{method:?}, up to {angle} radians: {ratio}");
        }
    }
}

#[test]
fn morphs_grow_the_bounds_only_as_far_as_their_weights_go() {
    let (skin, palette) = palette_of(&[(Transform::from_xyz(0.0, 50.0, 0.0), false)], Linear);
    for (weights, base) in [(vec![(0, 1.0)], Vec3::Y * 50.0), (vec![], Vec3::ZERO)] {
        let mut mesh = Mesh::default();
        (0..2).for_each(|_| mesh.push(Vec3::ZERO, Vec3::Y, weights.clone()));
        let delta =
            MorphDelta { vertex: 1, position: Vec3::X, normal: Vec3::ZERO, tangent: Vec3::ZERO };
        mesh.targets.push(MorphTarget { name: "nose".into(), deltas: vec![delta] });
        let mut bounds = SkinBounds::new(&skin);
        assert_eq!(bounds.posed(&palette, &[]), Aabb::EMPTY);
        bounds.add(&mesh.bind(), SKINNED, 1);
        for weight in [0.0, 1.0, -100.0] {
            let exact = Aabb::from_points([base, base + Vec3::X * weight]);
            let posed = bounds.posed(&palette, &[7.0, weight]);
            assert_eq!(posed.union(exact), posed);
            assert!(posed.size().distance(exact.size()) < 0.01, "{posed:?}");
        }
    }
}
