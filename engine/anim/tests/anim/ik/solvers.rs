use super::{frame, place};
use crate::random::Random;
use bunraku_anim::humanoid::Bone;
use bunraku_anim::ik::{Fabrik, IkError, Look, TwoBone};
use bunraku_anim::{Pose, Skeleton, SkeletonBuilder, Transform};
use glam::{Quat, Vec3, vec3};

/// Plain, in centimetres, huge, mirrored and uneven.
const SCALES: [Vec3; 5] =
    [Vec3::ONE, Vec3::splat(0.01), Vec3::splat(40.0), vec3(-2.0, 2.0, 2.0), vec3(0.5, 2.0, 1.2)];

/// Joint 0 has `scale`, and the others hang from it in a crooked line, each with axes of its own.
fn crooked(random: &mut Random, joints: usize, scale: Vec3, bone_scale: Vec3) -> Skeleton {
    let mut builder = SkeletonBuilder::new();
    for joint in 0..joints {
        let rest = Transform::from_translation(random.direction() * random.range(0.3, 0.5))
            .with_rotation(random.rotation(3.2))
            .with_scale(if joint == 0 { scale } else { bone_scale });
        builder.joint(format!("joint {joint}"), joint.checked_sub(1), rest);
    }
    builder.build().unwrap()
}

/// Joints a metre apart along +Y.
fn straight(joints: usize) -> Skeleton {
    let mut builder = SkeletonBuilder::new();
    for joint in 0..joints {
        let rest = Transform::from_xyz(0.0, joint.min(1) as f32, 0.0);
        builder.joint(format!("joint {joint}"), joint.checked_sub(1), rest);
    }
    builder.build().unwrap()
}

/// Where the last joint is once `joints` have turned at random, which a solver can therefore reach.
fn reachable(random: &mut Random, skeleton: &Skeleton, joints: &[usize], angle: f32) -> Vec3 {
    let mut pose = Pose::rest(skeleton);
    for &joint in joints {
        let rest = skeleton.rest(joint);
        pose.set_joint(joint, rest.with_rotation(rest.rotation * random.rotation(angle)));
    }
    place(skeleton, &pose, skeleton.joint_count() - 1)
}

fn assert_only_turned(skeleton: &Skeleton, pose: &Pose, turned: &[usize]) {
    for joint in 0..skeleton.joint_count() {
        let (rest, now) = (skeleton.rest(joint), pose.joint(joint));
        assert!(now.rotation.is_normalized());
        assert_eq!(
            now,
            if turned.contains(&joint) { rest.with_rotation(now.rotation) } else { rest }
        );
    }
}

#[test]
fn two_bones_reach_their_target_on_scaled_rigs_with_joints_between_them() {
    let mut random = Random::new(1);
    for (scale, bone_scale) in
        SCALES.into_iter().flat_map(|it| [1.0, 1.3, -1.0].map(|bone| (it, bone)))
    {
        for _ in 0..100 {
            let skeleton = crooked(&mut random, 6, scale, Vec3::splat(bone_scale));
            let (target, mut pose) =
                (reachable(&mut random, &skeleton, &[1, 3], 3.2), Pose::rest(&skeleton));
            let pole = (random.below(2) == 0).then(|| random.vector(5.0));
            TwoBone::new(&skeleton, [1, 3, 5]).unwrap().solve(&mut pose, target, pole, 1.0);
            let miss = place(&skeleton, &pose, 5).distance(target) / scale.abs().max_element();
            assert!(miss < 2e-4, "{miss} at {scale} and {bone_scale}");
            assert_only_turned(&skeleton, &pose, &[1, 3]);
        }
    }
}

#[test]
fn bones_that_are_stretched_along_their_length_reach_too() {
    let skeleton = straight(3);
    let (mut random, limb) = (Random::new(2), TwoBone::new(&skeleton, [0, 1, 2]).unwrap());
    for _ in 0..200 {
        let (target, mut pose) =
            (random.direction() * random.range(0.7, 2.5), Pose::rest(&skeleton));
        pose.set_joint(0, Transform::IDENTITY.with_scale(vec3(0.9, 1.3, 0.9)));
        limb.solve(&mut pose, target, None, 1.0);
        assert!(place(&skeleton, &pose, 2).distance(target) < 1e-3, "{target}");
    }
}

#[test]
fn the_middle_joint_follows_the_pole_or_else_the_pose_or_else_the_hint() {
    let skeleton = straight(3);
    let limb = TwoBone::new(&skeleton, ["joint 0", "joint 1", "joint 2"]).unwrap();
    let knee = |limb: &TwoBone, bend: f32, pole| {
        let mut pose = Pose::rest(&skeleton);
        pose.set_joint(0, Transform::from_rotation(Quat::from_rotation_z(bend)));
        pose.set_joint(1, skeleton.rest(1).with_rotation(Quat::from_rotation_z(-2.0 * bend)));
        limb.solve(&mut pose, Vec3::Y * 1.2, pole, 1.0);
        place(&skeleton, &pose, 1)
    };
    let hinted = limb.clone().bending(&skeleton, Vec3::NEG_Z);
    for (found, side) in [
        (knee(&limb, 0.3, Some(vec3(3.0, 9.0, 4.0))), vec3(0.6, 0.0, 0.8)),
        (knee(&limb, 0.3, None), Vec3::NEG_X),
        (knee(&limb, 0.0, None), Vec3::Z),
        (knee(&hinted, 0.0, None), Vec3::NEG_Z),
    ] {
        assert!(found.distance(Vec3::Y * 0.6 + side * 0.8) < 1e-4, "{found} for {side}");
    }
}

#[test]
fn chains_reach_their_target_on_scaled_rigs() {
    let mut random = Random::new(3);
    for (scale, joints) in SCALES.into_iter().flat_map(|it| [4, 7, 40].map(|joints| (it, joints))) {
        for _ in 0..30 {
            let skeleton = crooked(&mut random, joints, scale, Vec3::ONE);
            let chain = Fabrik::new(&skeleton, 1, joints - 1).unwrap();
            let target = reachable(&mut random, &skeleton, chain.joints(), 1.5);
            let mut pose = Pose::rest(&skeleton);
            chain.solve(&mut pose, target, 1.0);
            let miss =
                place(&skeleton, &pose, joints - 1).distance(target) / scale.abs().max_element();
            assert!(miss < 1e-3 * 0.4 * (joints - 2) as f32, "{miss} with {joints} at {scale}");
            assert_only_turned(&skeleton, &pose, &chain.joints()[..joints - 2]);
        }
    }
}

#[test]
fn limbs_stretch_fold_take_a_weight_and_ignore_bad_targets() {
    let skeleton = straight(3);
    let (limb, chain) =
        (TwoBone::new(&skeleton, [0, 1, 2]).unwrap(), Fabrik::new(&skeleton, 0, 2).unwrap());
    let half_way = vec3(1.0, 1.0, 0.0).normalize() * 2.0;
    for (target, weight, expected) in [
        (Vec3::X * 9.0, 1.0, Vec3::X * 2.0),
        (Vec3::X * 9.0, 0.5, half_way),
        (Vec3::NEG_Y * 9.0, 7.0, Vec3::NEG_Y * 2.0),
        (Vec3::Y, 1.0, Vec3::Y),
        (Vec3::ZERO, 1.0, Vec3::ZERO),
        (Vec3::X, f32::NAN, Vec3::Y * 2.0),
        (Vec3::NAN, 1.0, Vec3::Y * 2.0),
        (Vec3::INFINITY, 1.0, Vec3::Y * 2.0),
    ] {
        let mut poses = [(); 2].map(|()| Pose::rest(&skeleton));
        limb.solve(&mut poses[0], target, Some(Vec3::NAN), weight);
        chain.solve(&mut poses[1], target, weight);
        for tip in poses.map(|pose| place(&skeleton, &pose, 2)) {
            assert!(tip.distance(expected) < 2e-3, "{tip} for {target} at {weight}");
        }
    }
}

/// Where the last joint faces, given that it faces +Z at rest.
fn facing(skeleton: &Skeleton, pose: &Pose) -> Vec3 {
    let last = skeleton.joint_count() - 1;
    let since_rest =
        frame(skeleton, pose, last) * frame(skeleton, &Pose::rest(skeleton), last).inverse();
    since_rest.transform_vector3(Vec3::Z).normalize()
}

#[test]
fn a_look_faces_its_target_whatever_the_rigs_axes_and_scale() {
    let mut random = Random::new(4);
    for scale in SCALES {
        for _ in 0..100 {
            let skeleton = crooked(&mut random, 5, scale, Vec3::ONE);
            let mut pose = Pose::rest(&skeleton);
            let ahead = (Vec3::Z + random.vector(0.35)) * 12.0 * scale.abs().max_element();
            let target = place(&skeleton, &pose, 4) + ahead;
            Look::new(&skeleton, &[1, 3, 4]).unwrap().solve(&mut pose, target, 1.0);
            let line = (target - place(&skeleton, &pose, 4)).normalize();
            assert!(facing(&skeleton, &pose).distance(line) < 1e-3, "at {scale}");
            assert_only_turned(&skeleton, &pose, &[1, 3, 4]);
        }
    }
}

#[test]
fn a_look_keeps_within_limits_that_turn_with_the_body_and_does_not_roll() {
    let skeleton = straight(3);
    let look = Look::new(&skeleton, &[1, 2]).unwrap().with_limits(1.0, 0.5);
    for (body, target, weight, yaw, pitch) in [
        (0.0, vec3(9.0, 2.0, -9.0), 1.0, 1.0, 0.0),
        (0.0, vec3(-9.0, 30.0, 1.0), 1.0, -1.0, 0.5),
        (0.0, vec3(9.0, 2.0, 0.0), 0.5, 0.5, 0.0),
        (1.0, vec3(9.0, 2.0, -90.0), 1.0, 2.0, 0.0),
        (0.0, Vec3::NAN, 1.0, 0.0, 0.0),
        (0.0, Vec3::Y * 2.0, 1.0, 0.0, 0.0),
    ] {
        let mut pose = Pose::rest(&skeleton);
        pose.set_joint(0, Transform::from_rotation(Quat::from_rotation_y(body)));
        look.solve(&mut pose, target, weight);
        let expected = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-pitch);
        let head = Transform::from_affine(frame(&skeleton, &pose, 2)).rotation;
        assert!(head.angle_between(expected) < 2e-3, "{head} for {target}");
        let neck = pose.joint(1).rotation.angle_between(Quat::IDENTITY);
        assert!(pitch != 0.0 || (neck - (yaw - body) / 3.0).abs() < 2e-3, "{neck} for {target}");
    }
}

#[test]
fn joints_that_make_no_chain_are_named() {
    let skeleton = straight(3);
    let mut twins = SkeletonBuilder::new();
    for joint in 0..3_usize {
        twins.joint("twin", joint.checked_sub(1), Transform::IDENTITY);
    }
    let twins = twins.build().unwrap();
    let errors: [(Option<IkError>, &str); 7] = [
        (Fabrik::new(&skeleton, "joint 0", "Joint 2").err(), "such as \"joint 2\""),
        (Fabrik::new(&skeleton, 0, 3).err(), "below 3"),
        (Fabrik::new(&twins, "twin", "twin").err(), "several"),
        (TwoBone::new(&skeleton, [0, 2, 1]).err(), "\"joint 1\" does not hang from \"joint 2\""),
        (TwoBone::new(&twins, [0, 1, 2]).err(), "collapsed"),
        (Look::new(&skeleton, &[Bone::Head]).err(), "no head"),
        (Look::new(&skeleton, &[0; 0]).err(), "one or more"),
    ];
    for (error, words) in errors {
        let message = error.expect(words).to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_look_eases_by_way_of_the_front_unless_it_can_turn_all_round() {
    let skeleton = straight(3);
    let (pose, look) = (Pose::rest(&skeleton), Look::new(&skeleton, &[1, 2]).unwrap());
    let (left, right) = (vec3(3.0, 2.0, -4.0), vec3(-3.0, 2.0, -4.0));
    assert!(look.ease(&pose, left, right, 0.5).distance(vec3(0.0, 2.0, 5.0)) < 1e-4);
    assert_eq!(look.ease(&pose, Vec3::NAN, right, 0.5), right);
    assert_eq!(look.ease(&pose, left, Vec3::NAN, 0.5), left);
    let turret = look.with_limits(f32::INFINITY, 0.5);
    assert!(turret.ease(&pose, left, right, 0.5).distance(vec3(0.0, 2.0, -5.0)) < 1e-4);
}
