use crate::random::{self, Random, Track};
use crate::reference::{self, rotation_error, widen};
use bunraku_anim::Interpolation::{CubicSpline, Linear, Step};
use bunraku_anim::*;
use glam::{Quat, Vec3, Vec4};

fn sampled(clip: &Clip, skeleton: &Skeleton, time: f32) -> Pose {
    let mut pose = Pose::rest(skeleton);
    clip.sample(time, &mut pose);
    pose
}

fn track_error(track: &Track, pose: &Pose, time: f32) -> f64 {
    let exact = reference::sample(track, time);
    match track.channel {
        Channel::Translation(joint) => {
            pose.joint(joint).translation.as_dvec3().distance(exact.truncate())
        }
        Channel::Scale(joint) => pose.joint(joint).scale.as_dvec3().distance(exact.truncate()),
        Channel::Rotation(joint) => rotation_error(pose.joint(joint).rotation, exact),
        Channel::MorphWeight(index) => (f64::from(pose.morph_weights()[index]) - exact.x).abs(),
        other => panic!("no reference for {other}"),
    }
}

fn assert_matches_reference(seed: u64, joints: usize) {
    let mut random = Random::new(seed);
    let skeleton = random.skeleton(joints, seed as usize % 20);
    let tracks = random.tracks(&skeleton, 12);
    let clip = random::clip(&tracks, &skeleton);
    let key_times: Vec<_> = tracks.iter().take(3).flat_map(|track| track.times.clone()).collect();
    assert_eq!(
        clip.duration(),
        tracks.iter().flat_map(|track| &track.times).fold(0.0, |a, b| b.max(a))
    );
    for time in (0..30).map(|_| random.range(-0.5, 3.5)).chain(key_times) {
        let pose = sampled(&clip, &skeleton, time);
        for track in &tracks {
            let error = track_error(track, &pose, time);
            assert!(error < 1e-4, "seed {seed}, {} at {time}: {error}", track.channel);
        }
    }
}

#[test]
fn mixed_tracks_match_the_reference() {
    (0..100).for_each(|seed| assert_matches_reference(seed, 1 + seed as usize % 30));
}

#[test]
fn fifteen_hundred_joints_match_the_reference() {
    assert_matches_reference(7, 1500);
}

#[test]
fn every_key_is_found_in_timelines_of_any_length() {
    let skeleton = Random::new(1).skeleton(1, 2);
    for count in (2..140).chain([1000, 4097]) {
        let times: Vec<_> = (0..count).map(|key| 0.5 + (key * key) as f32 * 1e-3).collect();
        let values: Vec<_> = (0..count).map(|key| key as f32).collect();
        let clip = ClipBuilder::new("ramp")
            .morph_weight(0, Step, times.clone(), values.clone())
            .morph_weight(1, Linear, times.clone(), values.clone())
            .build(&skeleton)
            .unwrap();
        let weights_at = |time| sampled(&clip, &skeleton, time).morph_weights().to_vec();
        for (time, value) in times.into_iter().zip(values) {
            assert_eq!(weights_at(time), [value; 2], "{count} keys");
            assert_eq!(weights_at(time.next_down())[0], (value - 1.0).max(0.0), "{count} keys");
        }
        assert_eq!(weights_at(1e9), [(count - 1) as f32; 2]);
    }
}

#[test]
fn linear_rotation_is_slerp_up_to_half_a_turn() {
    let mut random = Random::new(1);
    let skeleton = random.skeleton(1, 0);
    for degrees in (0..180).map(|whole| whole as f32).chain([179.99]) {
        let from = random.rotation(3.0);
        let to = from * Quat::from_axis_angle(random.direction(), degrees.to_radians());
        let mut builder = ClipBuilder::new("turn");
        let clip =
            builder.rotation(0, Linear, vec![0.0, 1.0], vec![from, -to]).build(&skeleton).unwrap();
        let limit = if degrees <= 20.0 { 1e-5 } else { 8e-5 };
        for time in (0..=64).map(|step| step as f32 / 64.0) {
            let exact = reference::slerp(widen(from), widen(to), time.into());
            let error = rotation_error(sampled(&clip, &skeleton, time).joint(0).rotation, exact);
            assert!(error < limit, "{degrees} degrees at {time}: {error}");
        }
    }
}

#[test]
fn keys_exactly_half_a_turn_apart_and_of_any_length_turn_evenly() {
    let skeleton = Random::new(1).skeleton(1, 0);
    let keys = vec![Quat::from_xyzw(0.0, 0.0, 0.0, 3.0), Quat::from_xyzw(0.0, 0.5, 0.0, 0.0)];
    let clip = ClipBuilder::new("turn")
        .rotation(0, Linear, vec![0.0, 4.0], keys)
        .build(&skeleton)
        .unwrap();
    let exact = widen(Quat::from_rotation_y(45_f32.to_radians()));
    assert!(rotation_error(sampled(&clip, &skeleton, 1.0).joint(0).rotation, exact) < 8e-5);
}

#[test]
fn steps_and_repeated_times_switch_exactly_at_their_key() {
    let skeleton = Random::new(1).skeleton(1, 2);
    let clip = ClipBuilder::new("steps")
        .morph_weight(0, Step, vec![0.1, 0.3, 0.7], vec![1.0, 2.0, 3.0])
        .morph_weight(1, Linear, vec![0.1, 0.3, 0.3, 0.7], vec![5.0, 5.0, 6.0, 6.0])
        .build(&skeleton)
        .unwrap();
    for (time, expected) in [
        (f32::NEG_INFINITY, [1.0, 5.0]),
        (f32::NAN, [1.0, 5.0]),
        (0.3_f32.next_down(), [1.0, 5.0]),
        (0.3, [2.0, 6.0]),
        (0.7_f32.next_down(), [2.0, 6.0]),
        (0.7, [3.0, 6.0]),
        (f32::INFINITY, [3.0, 6.0]),
    ] {
        assert_eq!(sampled(&clip, &skeleton, time).morph_weights(), expected, "at {time}");
    }
}

#[test]
fn a_spline_through_zero_still_gives_a_rotation() {
    let skeleton = Random::new(1).skeleton(1, 0);
    let (flat, key) = (Quat::from_vec4(Vec4::ZERO), Quat::from_rotation_x(1.0));
    let mut builder = ClipBuilder::new("flip");
    builder.rotation(0, CubicSpline, vec![0.0, 1.0], vec![flat, key, flat, flat, -key, flat]);
    let pose = sampled(&builder.build(&skeleton).unwrap(), &skeleton, 0.5);
    assert!(rotation_error(pose.joint(0).rotation, widen(key)) < 1e-6);
}

#[test]
fn channels_with_no_track_return_to_rest() {
    let mut random = Random::new(2);
    let skeleton = random.skeleton(20, 3);
    let clip = ClipBuilder::new("two joints")
        .translation(9, Linear, vec![0.0, 1.0], vec![Vec3::ZERO, Vec3::X])
        .scale(11, Linear, vec![0.0, 2.0], vec![Vec3::splat(2.0); 2])
        .build(&skeleton)
        .unwrap();
    let mut expected = Pose::rest(&skeleton);
    expected.set_joint(9, skeleton.rest(9).with_translation(Vec3::X * 0.25));
    expected.set_joint(11, skeleton.rest(11).with_scale(Vec3::splat(2.0)));

    let mut pose = random.pose(&skeleton, 3.0, random::Scaling::Any);
    clip.sample(0.25, &mut pose);
    assert_eq!(pose, expected);
    assert_eq!((0..25).filter(|&joint| clip.animates(joint)).collect::<Vec<_>>(), [9, 11]);
    assert_eq!((clip.name(), clip.duration()), ("two joints", 2.0));

    let empty = ClipBuilder::new("empty").build(&skeleton).unwrap();
    empty.sample(1.0, &mut pose);
    assert_eq!((pose, empty.duration()), (Pose::rest(&skeleton), 0.0));
}

#[test]
fn constant_tracks_take_no_memory() {
    let skeleton = Random::new(3).skeleton(16, 0);
    let times: Vec<_> = (0..500).map(|key| key as f32).collect();
    let mut builder = ClipBuilder::new("clip");
    builder.translation(0, Linear, times.clone(), times.iter().map(|&t| Vec3::splat(t)).collect());
    let before = builder.build(&skeleton).unwrap().size_in_bytes();
    for joint in 1..16 {
        builder.translation(joint, Linear, times.clone(), vec![Vec3::Y; 500]);
        builder.scale(
            joint,
            CubicSpline,
            times.clone(),
            [Vec3::ZERO, Vec3::ONE, Vec3::ZERO].repeat(500),
        );
    }
    assert_eq!(builder.build(&skeleton).unwrap().size_in_bytes(), before);
}

#[test]
fn unrelated_key_times_take_little_more_memory_than_their_keys() {
    let mut random = Random::new(4);
    let skeleton = random.skeleton(1500, 0);
    let mut builder = ClipBuilder::new("unrelated");
    for joint in 0..1500 {
        let times = (0..50).map(|key| key as f32 + random.range(0.0, 0.9)).collect();
        builder.rotation(joint, Linear, times, (0..50).map(|_| random.rotation(3.0)).collect());
    }
    let mut clip = None;
    let held = allocation_counter::measure(|| clip = builder.build(&skeleton).ok()).bytes_current;
    let authored = 1500 * 50 * size_of::<(f32, [f32; 4])>();
    assert!((held as usize) < authored * 5 / 4, "{held} bytes for {authored} of keys");
    assert_eq!(clip.unwrap().size_in_bytes(), held as usize + size_of::<Clip>());
}
