//! Retargeted clips, against the source's own joint positions.

use super::body::{Body, PLAIN, SIDES};
use super::walk::{STANCE, STRIDE, flail, walk};
use crate::random::Random;
use bunraku_anim::humanoid::{Bone, Side};
use bunraku_anim::retarget::{RetargetError, Retargeter, Rig};
use bunraku_anim::{Clip, ClipBuilder, Interpolation, Pose, Skeleton, Transform};
use glam::{Quat, Vec3, vec3};
use std::f32::consts::{FRAC_PI_2, PI};

/// Short legs on wide hips, big feet, long arms and a stiff back.
const DWARF: Body = Body {
    thigh: 0.24,
    shin: 0.16,
    half_width: 0.17,
    ankle_height: 0.14,
    foot: 0.13,
    arm: 0.33,
    spine_joints: 2,
    arm_drop: 0.7,
    axes: Some(5),
    ..PLAIN
};

fn retarget(clip: &Clip, source: &Skeleton, target: &Skeleton) -> Clip {
    Retargeter::new(Rig::detect(source).unwrap(), Rig::detect(target).unwrap()).clip(clip).unwrap()
}

fn frames(seconds: f32) -> impl Iterator<Item = f32> {
    (0..=(seconds * 60.0) as u32).map(|frame| frame as f32 / 60.0)
}

/// The plain body in other axes, units, rest pose and facing.
fn disguise(seed: u64) -> Body {
    let mut random = Random::new(seed);
    let facings =
        [Quat::from_rotation_y(PI), Quat::from_rotation_x(FRAC_PI_2), Quat::from_rotation_y(0.7)];
    let scales = [Vec3::ONE, Vec3::splat(0.01)];
    Body {
        prefix: "mixamorig7:",
        arm_drop: random.range(0.0, 1.0),
        arm_roll: random.range(-0.6, 0.6),
        elbow_bend: random.range(0.4, 0.9),
        leg_spread: random.range(0.0, 0.15),
        has_root: seed % 4 != 3,
        axes: Some(seed),
        units: 100.0,
        wrapper: Transform::from_rotation(facings[seed as usize % 3])
            .with_scale(scales[seed as usize % 2]),
        ..PLAIN
    }
}

#[test]
fn a_disguised_copy_of_a_rig_gets_the_same_joint_positions_and_gives_them_back() {
    let plain = PLAIN.skeleton();
    for seed in 0..12 {
        let (body, clip) = (disguise(seed), flail(&plain, seed));
        let copy = body.skeleton();
        let there = retarget(&clip, &plain, &copy);
        let back = retarget(&there, &copy, &plain);
        assert_eq!((there.name(), there.duration()), ("flail", 1.0));
        for time in frames(1.0) {
            let expected = PLAIN.places(&plain, &clip, time);
            let found = [body.places(&copy, &there, time), PLAIN.places(&plain, &back, time)];
            for name in (2..plain.joint_count()).map(|joint| plain.name(joint)) {
                let gaps = found.each_ref().map(|found| found(name).distance(expected(name)));
                assert!(
                    gaps.iter().all(|gap| *gap < 0.002),
                    "seed {seed}, {name}, {time} s: {gaps:?}"
                );
            }
        }
    }
}

#[test]
fn a_rig_below_a_mirror_moves_as_its_names_say() {
    let plain = PLAIN.skeleton();
    // The offsets undo the mirror, so the joints stay in place, but their frames are mirrored.
    let body = Body { wrapper: Transform::IDENTITY.with_scale(vec3(1.0, 1.0, -1.0)), ..PLAIN };
    let mut mirrored = bunraku_anim::SkeletonBuilder::new();
    mirrored.joint("Armature", None, body.wrapper);
    for joint in 1..plain.joint_count() {
        let rest = Transform::from_translation(plain.rest(joint).translation * body.wrapper.scale);
        mirrored.joint(plain.name(joint), plain.parent(joint), rest);
    }
    let (mirrored, clip) = (mirrored.build().unwrap(), flail(&plain, 3));
    let moved = retarget(&clip, &plain, &mirrored);
    let (expected, found) =
        (PLAIN.places(&plain, &clip, 0.5), PLAIN.places(&mirrored, &moved, 0.5));
    for name in ["Head", "LeftHandIndex3", "RightToeBase"] {
        assert!(found(name).distance(expected(name)) < 0.002, "{name}");
    }
}

#[test]
fn arms_and_fingers_point_as_the_sources_do_on_other_proportions_and_spines() {
    let plain = PLAIN.skeleton();
    for (seed, spine_joints) in [1, 2, 5].into_iter().enumerate() {
        let body = Body { spine_joints, ..DWARF };
        let (dwarf, clip) = (body.skeleton(), flail(&plain, seed as u64));
        let moved = retarget(&clip, &plain, &dwarf);
        for time in frames(1.0) {
            let both = [PLAIN.places(&plain, &clip, time), body.places(&dwarf, &moved, time)];
            let angle = |from: &str, to: &str| {
                let [a, b] = both.each_ref().map(|place| (place(to) - place(from)).normalize());
                a.distance(b)
            };
            let bones = [
                ("LeftArm", "LeftForeArm"),
                ("RightForeArm", "RightHand"),
                ("LeftHandPinky1", "LeftHandIndex1"),
                ("RightHandMiddle2", "RightHandMiddle3"),
                ("LeftShoulder", "RightShoulder"),
                ("LeftUpLeg", "RightUpLeg"),
                ("Neck", "Head"),
            ];
            for (from, to) in bones {
                assert!(angle(from, to) < 0.002, "{from} to {to}: {}", angle(from, to));
            }
        }
    }
}

#[test]
fn a_bend_of_the_back_is_spread_over_a_longer_spine() {
    let (plain, body) = (PLAIN.skeleton(), Body { spine_joints: 6, ..PLAIN });
    let mut bow = ClipBuilder::new("bow");
    for name in ["Spine", "Spine1", "Spine2"] {
        let joint = plain.find(name).unwrap();
        bow.rotation(joint, Interpolation::Linear, vec![0.0], vec![Quat::from_rotation_x(0.4)]);
    }
    let (long, bow) = (body.skeleton(), bow.build(&plain).unwrap());
    let moved = retarget(&bow, &plain, &long);
    let gap = body.places(&long, &moved, 0.0)("Head") - PLAIN.places(&plain, &bow, 0.0)("Head");
    assert!(gap.length() < 0.01, "{gap}");
    let mut pose = Pose::rest(&long);
    moved.sample(0.0, &mut pose);
    for index in 1..6 {
        let bend =
            pose.joint(long.find(&format!("Spine{index}")).unwrap()).rotation.to_scaled_axis();
        assert!((0.08..0.22).contains(&bend.x), "Spine{index} bends by {bend}");
    }
}

#[test]
fn planted_feet_stay_put_and_on_the_ground_while_the_root_travels() {
    let plain = PLAIN.skeleton();
    let giant = Body { thigh: 0.9, shin: 0.7, foot: 0.12, half_width: 0.1, ..disguise(1) };
    for body in [DWARF, giant] {
        let skeleton = body.skeleton();
        let moved = retarget(&walk(&plain), &plain, &skeleton);
        let at = |name: &str, time| body.places(&skeleton, &moved, time)(name);
        for (side, sign) in SIDES {
            let (ball, lands) = (format!("{side}ToeBase"), 1.0 - (1.0 - sign) / 4.0);
            for time in frames(STANCE).map(|time| lands + time) {
                let slide = at(&ball, time).distance(at(&ball, lands));
                assert!(slide < 0.002, "{ball} slid {slide} m by {time} s");
                assert!((at(&ball, time).y - 0.02).abs() < 0.001, "{}", at(&ball, time));
            }
        }
        let travel = Vec3::Z * 2.0 * STRIDE * (body.thigh + body.shin) / (PLAIN.thigh + PLAIN.shin);
        assert!(at("Root", 2.0).distance(travel) < 1e-4);
        for name in ["Hips", "LeftLeg", "RightFoot"] {
            assert!(
                (at(name, 2.0) - at(name, 0.0)).distance(travel) < 1e-3,
                "{name} pops at the seam"
            );
        }
    }
}

#[test]
fn a_source_that_rests_below_the_ground_finds_its_floor_in_the_clip() {
    let plain = PLAIN.skeleton();
    let mut sunk = bunraku_anim::SkeletonBuilder::new();
    for joint in 0..plain.joint_count() {
        let rest =
            if plain.name(joint) == "Hips" { Transform::IDENTITY } else { plain.rest(joint) };
        sunk.joint(plain.name(joint), plain.parent(joint), rest);
    }
    let sunk = sunk.build().unwrap();
    let (clip, moved) = (walk(&plain), retarget(&walk(&sunk), &sunk, &plain));
    for time in frames(2.0) {
        let (expected, found) =
            (PLAIN.places(&plain, &clip, time), PLAIN.places(&plain, &moved, time));
        for name in ["Head", "LeftLeg", "RightToeBase"] {
            assert!(found(name).distance(expected(name)) < 0.003, "{name} at {time} s");
        }
    }
}

#[test]
fn collapsed_rigs_and_endless_clips_are_refused() {
    let stump = Body { shin: 0.0, ..PLAIN }.skeleton();
    let collapsed = RetargetError::Collapsed { bone: Bone::LowerLeg(Side::Left) };
    assert_eq!(Rig::detect(&stump).unwrap_err(), collapsed);

    let plain = PLAIN.skeleton();
    let rig = Rig::detect(&plain).unwrap();
    let retargeter = Retargeter::new(rig.clone(), rig);
    let slide = |seconds, far| {
        let mut clip = ClipBuilder::new("slide");
        for joint in [1, 2] {
            clip.translation(
                joint,
                Interpolation::Linear,
                vec![0.0, seconds],
                vec![Vec3::ZERO, far],
            );
        }
        retargeter.clip(&clip.build(&plain).unwrap())
    };
    assert!(matches!(slide(1e9, Vec3::X), Err(RetargetError::TooLong { .. })));
    assert!(matches!(slide(1.0, Vec3::MAX), Err(RetargetError::Clip(_))));
}
