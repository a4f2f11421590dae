use crate::random::{Random, Scaling};
use crate::reference::{self, rotation_error, widen};
use bunraku_anim::*;

#[test]
fn the_hierarchy_matches_the_reference() {
    for joints in (0..40).chain([1500]) {
        let mut random = Random::new(joints as u64);
        let skeleton = random.skeleton(joints, 2);
        let pose = random.pose(&skeleton, 3.2, Scaling::Any);
        let mut model = ModelPose::rest(&skeleton);
        skeleton.to_model(&pose, &mut model);
        assert_eq!(model.joints().len(), joints);
        for (joint, exact) in reference::to_model(&skeleton, &pose).iter().enumerate() {
            let exact = exact.to_cols_array();
            let size = exact.iter().fold(1.0, |size, entry| entry.abs().max(size));
            for (ours, exact) in model.joint(joint).to_cols_array().into_iter().zip(exact) {
                assert!((f64::from(ours) - exact).abs() < 2e-5 * size, "joint {joint} of {joints}");
            }
        }
    }
}

#[test]
fn a_chain_of_fifteen_hundred_joints_closes_its_circle() {
    let turn = glam::Quat::from_rotation_z(std::f32::consts::TAU / 1500.0);
    let link = Transform::from_xyz(0.01, 0.0, 0.0).with_rotation(turn);
    let mut builder = SkeletonBuilder::new();
    let tip = (0..1500).fold(None, |parent, _| Some(builder.joint("link", parent, link))).unwrap();
    let model = ModelPose::rest(&builder.build().unwrap());
    let diameter = 15.0 / std::f32::consts::PI;
    assert!((model.joint(749).translation.length() - diameter).abs() < 1e-3);
    assert!(model.joint(tip).translation.length() < 1e-3);
}

#[test]
fn blending_matches_the_reference_and_transform_lerp() {
    for seed in 0..50 {
        let mut random = Random::new(seed);
        let skeleton = random.skeleton(1 + seed as usize, 13);
        let [from, to] = [0; 2].map(|_| random.pose(&skeleton, 3.2, Scaling::Any));
        let (mut pose, t) = (from.clone(), random.range(0.0, 1.0));
        pose.blend(&to, t);
        for joint in 0..skeleton.joint_count() {
            let (ours, a, b) = (pose.joint(joint), from.joint(joint), to.joint(joint));
            let exact = reference::slerp(widen(a.rotation), widen(b.rotation), t.into());
            assert!(rotation_error(ours.rotation, exact) < 8e-5);
            assert!(
                ours.translation.distance(a.translation * (1.0 - t) + b.translation * t) < 1e-6
            );
            assert!(ours.scale.distance(a.scale * (1.0 - t) + b.scale * t) < 1e-6);
            assert_eq!(ours, a.lerp(b, t));
        }
        for (index, ours) in pose.morph_weights().iter().enumerate() {
            let exact = from.morph_weights()[index] * (1.0 - t) + to.morph_weights()[index] * t;
            assert!((ours - exact).abs() < 2e-6);
        }
    }
}

#[test]
fn rotations_stay_at_unit_length_through_endless_blending() {
    let mut random = Random::new(1);
    let skeleton = random.skeleton(16, 0);
    let targets = [0; 7].map(|_| random.pose(&skeleton, 3.2, Scaling::None));
    for weight in [0.001, 0.1, 0.9] {
        let mut pose = Pose::rest(&skeleton);
        targets.iter().cycle().take(100_000).for_each(|target| pose.blend(target, weight));
        for joint in 0..16 {
            let length = pose.joint(joint).rotation.length();
            assert!((length - 1.0).abs() < 1e-6, "weight {weight}: {length}");
        }
    }
}

#[test]
fn blend_weights_clamp() {
    let mut random = Random::new(1);
    let skeleton = random.skeleton(10, 2);
    let [from, to] = [0; 2].map(|_| random.pose(&skeleton, 3.2, Scaling::Any));
    for (weight, expected) in
        [(-1.0, &from), (0.0, &from), (f32::NAN, &from), (1.0, &to), (2.0, &to)]
    {
        let mut pose = from.clone();
        pose.blend(&to, weight);
        assert_eq!(&pose, expected, "weight {weight}");
    }
}

#[test]
fn a_skeleton_keeps_what_it_was_given() {
    let mut builder = SkeletonBuilder::new();
    let hips = builder.joint("hips", None, Transform::from_xyz(0.0, 1.0, 0.0));
    let long = Transform::from_rotation(glam::Quat::from_xyzw(0.0, 2.0, 0.0, 0.0));
    let spine = builder.joint("spine", Some(hips), long);
    assert_eq!((builder.morph_weights(&[0.5]), builder.morph_weights(&[0.0, 1.0])), (0, 1));
    let skeleton = builder.build().unwrap();
    assert_eq!((skeleton.parent(hips), skeleton.parent(spine)), (None, Some(hips)));
    assert_eq!((skeleton.find("spine"), skeleton.find("tail")), (Some(spine), None));
    assert_eq!(skeleton.rest(hips), Transform::from_xyz(0.0, 1.0, 0.0));
    assert_eq!(skeleton.rest(spine).rotation.to_array(), [0.0, 1.0, 0.0, 0.0]);
    assert_eq!(Pose::rest(&skeleton).morph_weights(), [0.5, 0.0, 1.0]);
}

#[test]
#[should_panic(expected = "no joint 3 in a pose of 3")]
fn a_joint_past_the_end_is_not_read_from_padding() {
    Pose::rest(&Random::new(1).skeleton(3, 0)).joint(3);
}
