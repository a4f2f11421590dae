//! Spring bones, against the closed forms of a pendulum.

use crate::random::Random;
use bunraku_anim::ground::Flat;
use bunraku_anim::springs::{Spring, Springs};
use bunraku_anim::{ModelPose, Pose, Skeleton, SkeletonBuilder, Transform};
use glam::{Affine3A, Quat, Vec3};
use std::f32::consts::TAU;

const FAR_BELOW: Flat = Flat(-100.0);
const LENGTH: f32 = 0.8;

/// A post, then a bone that hangs from a height of 1 m, then its end.
fn pendulum() -> Skeleton {
    let mut rig = SkeletonBuilder::new();
    let post = rig.joint("post", None, Transform::IDENTITY);
    let bone = rig.joint("bone", Some(post), Transform::from_xyz(0.0, 1.0, 0.0));
    rig.joint("end", Some(bone), Transform::from_xyz(0.0, -LENGTH, 0.0));
    rig.build().unwrap()
}

fn hung(spring: Spring) -> Springs {
    Springs::builder(&pendulum()).bone(1, Vec3::Y * -LENGTH, spring).build().unwrap()
}

/// Takes a step, and gives the way from the pendulum's joint to its end, in the world.
fn swing(springs: &mut Springs, placement: Affine3A, ground: Flat) -> Vec3 {
    let mut pose = Pose::rest(&pendulum());
    springs.step(&pose, placement, &ground).unwrap();
    springs.apply(1.0, &mut pose);
    placement.transform_vector3(pose.joint(1).rotation * Vec3::Y * -LENGTH)
}

#[test]
fn it_swings_with_the_period_of_its_spring_and_its_weight() {
    for (frequency, gravity) in [(0.0, 9.81), (1.0, 0.0), (2.0, 9.81)] {
        let mut spring = Spring::HAIR;
        (spring.frequency, spring.gravity, spring.damping, spring.drag) =
            (frequency, gravity, 0.0, 0.0);
        let mut springs = hung(spring);
        swing(&mut springs, Affine3A::IDENTITY, FAR_BELOW);
        let nudged = Affine3A::from_translation(Vec3::X * 0.05);
        let path: Vec<_> = (0..1200).map(|_| swing(&mut springs, nudged, FAR_BELOW).x).collect();
        let rises: Vec<_> = (1..1200).filter(|it| path[it - 1] < 0.0 && path[*it] >= 0.0).collect();
        let period = (rises[rises.len() - 1] - rises[0]) as f32 / 60.0 / (rises.len() - 1) as f32;
        let expected = TAU / ((TAU * frequency).powi(2) + gravity / LENGTH).sqrt();
        assert!((period / expected - 1.0).abs() < 0.01, "{period} s for {expected} s");
    }
}

#[test]
fn a_run_or_a_wind_lifts_it_until_drag_meets_spring_and_weight() {
    let (spring, speed) = (Spring::CAPE, 4.0);
    let far_and_mirrored = Affine3A::from_scale_rotation_translation(
        Vec3::new(-0.5, 0.5, 0.5),
        Quat::from_rotation_y(1.0),
        Vec3::X * 10_000.0,
    );
    for (start, length) in [(Affine3A::IDENTITY, LENGTH), (far_and_mirrored, LENGTH / 2.0)] {
        let (mut running, mut blown) = (hung(spring), hung(spring));
        blown.set_wind(Vec3::Z * -speed);
        let expected = spring.drag * speed / ((TAU * spring.frequency).powi(2) * length + 9.81);
        for step in 0..400 {
            let moved = Affine3A::from_translation(Vec3::Z * speed * step as f32 / 60.0) * start;
            let ways = [swing(&mut running, moved, FAR_BELOW), swing(&mut blown, start, FAR_BELOW)];
            assert!(step < 300 || ways.iter().all(|it| (it.z / it.y - expected).abs() < 0.005));
        }
        let teleported = swing(&mut running, start, FAR_BELOW);
        assert!(teleported.distance(Vec3::Y * -length) < 1e-5);
    }
}

#[test]
fn the_limit_the_ground_and_a_guard_stop_it() {
    let settle = |mut springs: Springs, wind: f32, placement, ground| {
        springs.set_wind(Vec3::Z * wind);
        (0..300).map(|_| swing(&mut springs, placement, ground)).last().unwrap()
    };
    let way = settle(hung(Spring::CAPE), 100.0, Affine3A::IDENTITY, FAR_BELOW);
    assert!((way.angle_between(-Vec3::Y) - Spring::CAPE.limit).abs() < 1e-3);
    let way = settle(hung(Spring::CAPE), 0.0, Affine3A::IDENTITY, Flat(0.5));
    assert!((1.0 + way.y - 0.5 - Spring::CAPE.radius).abs() < 1e-4, "{way}");
    let rig = pendulum();
    let guarded =
        Springs::builder(&rig).bone(1, Vec3::Y * -LENGTH, Spring::CAPE).guard([0, 1], 0.2);
    let way = settle(guarded.build().unwrap(), 0.0, Affine3A::IDENTITY, FAR_BELOW);
    assert!((way.with_y(0.0).length() - 0.2 - Spring::CAPE.radius).abs() < 1e-3, "{way}");
}

#[test]
fn any_chain_keeps_its_rest_pose_and_returns_to_it_without_allocating() {
    for seed in 0..20 {
        let mut random = Random::new(seed);
        let mut rig = SkeletonBuilder::new();
        (0..6).fold(None, |parent, joint| {
            let place = Transform::from_translation(random.direction() * 0.3);
            Some(rig.joint(format!("{joint}"), parent, place.with_rotation(random.rotation(3.0))))
        });
        let rig = rig.build().unwrap();
        let mut springs = Springs::builder(&rig).chain(1, Spring::HAIR).build().unwrap();
        let (mut pose, mut model) = (Pose::rest(&rig), ModelPose::rest(&rig));
        let rest = model.joint(5).translation;
        // Nothing resets the pose, so each step meets the last one's result.
        let mut stray = |placement, steps| {
            let swings = allocation_counter::measure(|| {
                for _ in 0..steps {
                    springs.step(&pose, placement, &FAR_BELOW).unwrap();
                    [0.5, 1.0].into_iter().for_each(|fraction| springs.apply(fraction, &mut pose));
                }
            });
            assert_eq!(swings.count_total, 0);
            rig.to_model(&pose, &mut model);
            model.joint(5).translation.distance(rest)
        };
        assert!(stray(Affine3A::IDENTITY, 60) < 1e-4);
        assert!(stray(Affine3A::from_translation(random.direction() * 0.3), 2) > 0.01);
        for bad in [f32::NAN, 0.0, 1e30] {
            assert!(stray(Affine3A::from_scale(Vec3::splat(bad)), 2).is_finite());
        }
        assert!(stray(Affine3A::IDENTITY, 900) < 1e-3, "seed {seed}");
    }
}

#[test]
fn faults_name_the_joint_and_the_repair() {
    let (rig, mut stiff) = (pendulum(), Spring::HAIR);
    stiff.frequency = 50.0;
    let builder = || Springs::builder(&rig);
    for (builder, words) in [
        (builder().chain(3, Spring::HAIR), "joint 3; give an index below 3"),
        (builder().chain(2, Spring::HAIR), "\"end\" has no length"),
        (builder().bone(1, Vec3::NAN, Spring::HAIR), "\"bone\" has no length"),
        (builder().chain(1, stiff), "frequency on \"bone\" is out of range; give one from 0 to 8"),
        (builder().guard([0, 1], f32::NAN), "radius on \"post\""),
    ] {
        let fault = builder.build().unwrap_err().to_string();
        assert!(fault.contains(words), "{fault}");
    }
    let other = Pose::rest(&Random::new(0).skeleton(5, 0));
    assert!(hung(Spring::HAIR).step(&other, Affine3A::IDENTITY, &FAR_BELOW).is_err());
}
