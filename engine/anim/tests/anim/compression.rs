//! Compressed clips, against their authored keys in `f64`.

use crate::random::{self, Mesh, Random, Track};
use crate::reference;
use bunraku_anim::Interpolation::{Linear, Step};
use bunraku_anim::SkinningMethod::DualQuaternion;
use bunraku_anim::*;
use glam::{DAffine3, DQuat, Quat, Vec3, Vec4};

const TOLERANCE: f64 = 1e-4;
const MATRICES: &[SkinningMethod] = &[SkinningMethod::Linear];
const EVERY_METHOD: &[SkinningMethod] =
    &[SkinningMethod::Linear, DualQuaternion, SkinningMethod::Blended];

fn true_joints(skeleton: &Skeleton, tracks: &[Track], time: f32) -> Vec<DAffine3> {
    let rest = |joint| {
        let Transform { translation, rotation, scale } = skeleton.rest(joint);
        (translation.as_dvec3(), rotation.as_dquat(), scale.as_dvec3())
    };
    let mut locals: Vec<_> = (0..skeleton.joint_count()).map(rest).collect();
    for track in tracks {
        let value = reference::sample(track, time);
        match track.channel {
            Channel::Translation(joint) => locals[joint].0 = value.truncate(),
            Channel::Rotation(joint) => locals[joint].1 = DQuat::from_vec4(value),
            Channel::Scale(joint) => locals[joint].2 = value.truncate(),
            _ => {}
        }
    }
    let mut joints: Vec<DAffine3> = Vec::new();
    for (joint, (translation, rotation, scale)) in locals.into_iter().enumerate() {
        let local =
            DAffine3::from_scale_rotation_translation(scale, rotation.normalize(), translation);
        joints.push(skeleton.parent(joint).map_or(local, |parent| joints[parent] * local));
    }
    joints
}

/// Whether a vertex's slots are so near half a turn apart that two palettes go opposite ways round.
fn is_jumping(influences: &[Influence], palettes: &[Vec<DAffine3>; 2]) -> bool {
    let turns = |it: &Influence| {
        palettes.each_ref().map(|all| all[usize::from(it.slot)].to_scale_rotation_translation().1)
    };
    let [a, b] = turns(&influences[0]);
    influences.iter().map(turns).any(|[c, d]| a.dot(c) * b.dot(d) * a.dot(b) * c.dot(d) < 0.0)
}

/// Over the vertices of a mesh under each method, and points 3 cm from each joint.
fn worst_error(
    (skeleton, mesh): (&Skeleton, &Mesh),
    (tracks, clip): (&[Track], &Clip),
    methods: &[SkinningMethod],
    random: &mut Random,
) -> f64 {
    let (skin, exact) = (random::skin(skeleton), random::clip(tracks, skeleton));
    let (mut pose, mut exact_pose) = (Pose::rest(skeleton), Pose::rest(skeleton));
    let mut worst = 0.0_f64;
    for _ in 0..100 {
        let time = random.range(0.0, clip.duration() + 0.1);
        clip.sample(time, &mut pose);
        exact.sample(time, &mut exact_pose);
        assert_eq!(pose.morph_weights(), exact_pose.morph_weights());
        let joints = [true_joints(skeleton, tracks, time), reference::to_model(skeleton, &pose)];
        for (truth, found) in joints[0].iter().zip(&joints[1]) {
            let point = random.direction().as_dvec3() * 0.03;
            worst =
                worst.max(truth.transform_point3(point).distance(found.transform_point3(point)));
        }
        let palettes = joints.map(|joints| -> Vec<_> {
            skin.slots().iter().map(|it| joints[it.joint] * it.inverse_bind.as_daffine3()).collect()
        });
        for vertex in 0..mesh.positions.len() {
            for &method in methods {
                let influences = mesh.influences.vertex(vertex);
                if method != SkinningMethod::Linear && is_jumping(influences, &palettes) {
                    continue;
                }
                let place = |palette| {
                    reference::deform(mesh, vertex, palette, pose.morph_weights(), method)
                };
                worst = worst.max(place(&palettes[0]).0.distance(place(&palettes[1]).0));
            }
        }
    }
    worst
}

fn compressed(skeleton: &Skeleton, mesh: &Mesh, tracks: &[Track], how: Compression) -> Clip {
    let binding = Binding::Skinned { first_slot: 0 };
    let compressor = ClipCompressor::new(skeleton, how);
    let compressor = compressor.with_mesh(&random::skin(skeleton), &mesh.bind(), binding);
    compressor.clip(&random::clip(tracks, skeleton))
}

#[test]
fn tracks_of_every_kind_stay_within_the_tolerance() {
    let mut smaller = 0;
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let skeleton = random.skeleton(1 + seed as usize % 20, 2);
        let (mesh, tracks) = (random.mesh(&skeleton, 12, 3, 2), random.tracks(&skeleton, 90));
        let clip = compressed(&skeleton, &mesh, &tracks, Compression::default());
        if clip.is_compressed() {
            // These tracks scale unevenly, which turns dual quaternions off.
            let error = worst_error((&skeleton, &mesh), (&tracks, &clip), MATRICES, &mut random);
            assert!(error <= TOLERANCE, "seed {seed}: {error}");
            smaller += 1;
        }
    }
    assert!(smaller > 30, "{smaller}");
}

#[test]
fn the_error_follows_the_tolerance_under_every_skinning() {
    for (seed, keys) in [9, 16, 17, 18, 33, 129, 130, 400].into_iter().enumerate() {
        let mut random = Random::new(seed as u64);
        let skeleton = random.skeleton(19, 0);
        let (mesh, tracks) = (random.mesh(&skeleton, 20, 2, 0), random.motion(&skeleton, keys));
        let mut size = random::clip(&tracks, &skeleton).size_in_bytes();
        for tolerance in [1e-4, 3e-3] {
            let how = Compression::default().with_tolerance(tolerance);
            let clip = compressed(&skeleton, &mesh, &tracks, how);
            let error =
                worst_error((&skeleton, &mesh), (&tracks, &clip), EVERY_METHOD, &mut random);
            let share = error / f64::from(tolerance);
            assert!((0.2..=1.0).contains(&share), "{keys} keys: {share}");
            assert!(clip.size_in_bytes() < size);
            size = clip.size_in_bytes();
        }
    }
}

#[test]
fn dual_quaternions_keep_the_tolerance_with_many_influences_morphs_and_scales() {
    for seed in 0..8 {
        let mut random = Random::new(seed);
        let skeleton = random.skeleton(12, 2);
        let (mesh, mut tracks) = (random.mesh(&skeleton, 16, 4, 2), random.motion(&skeleton, 60));
        let values = (0..60).map(|key| Vec4::splat(0.8 + 0.005 * key as f32)).collect();
        let times = tracks[0].times.clone();
        tracks.push(Track { channel: Channel::Scale(5), interpolation: Linear, times, values });
        let clip = compressed(&skeleton, &mesh, &tracks, Compression::default());
        assert!(clip.is_compressed(), "seed {seed}");
        let error =
            worst_error((&skeleton, &mesh), (&tracks, &clip), &[DualQuaternion], &mut random);
        assert!(error <= TOLERANCE, "seed {seed}: {error}");
    }
}

#[test]
fn what_cannot_be_rounded_safely_stays_exact() {
    let mut random = Random::new(1);
    let skeleton = random.skeleton(9, 0);
    let mut tracks = random.motion(&skeleton, 60);
    // Too far away for any lattice; half turns, whose way round must stay; an uneven scale.
    tracks[0].values.iter_mut().for_each(|value| value.x += 300.0);
    tracks[9].values = [Vec4::W, Vec4::X].repeat(30);
    let values = (0..60).map(|key| Vec4::new(1.0, 1.0 + 0.003 * key as f32, 0.7, 0.0)).collect();
    let times = tracks[0].times.clone();
    tracks.push(Track { channel: Channel::Scale(8), interpolation: Linear, times, values });
    let clip = compressed(&skeleton, &Mesh::default(), &tracks, Compression::default());
    assert!(clip.is_compressed());
    let (mut pose, mut exact) = (Pose::rest(&skeleton), Pose::rest(&skeleton));
    clip.sample(0.41, &mut pose);
    random::clip(&tracks, &skeleton).sample(0.41, &mut exact);
    assert_eq!(pose.joint(0).translation, exact.joint(0).translation);
    assert_eq!(pose.joint(8).scale, exact.joint(8).scale);
    assert!(pose.joint(8).rotation.abs_diff_eq(exact.joint(8).rotation, 1e-4));
}

#[test]
fn steps_and_jumps_keep_their_instants_and_loops_stay_closed() {
    let mut skeleton = SkeletonBuilder::new();
    skeleton.joint("root", None, Transform::IDENTITY);
    let skeleton = skeleton.build().unwrap();
    let times: Vec<_> = (0..200).map(|key| (key / 2) as f32).collect();
    let places = (0..200).map(|key| Vec3::X * (key % 199) as f32 * 0.01).collect();
    let turns = (0..200).map(|key| Quat::from_rotation_y((key % 199) as f32)).collect();
    let clip = ClipBuilder::new("stairs")
        .translation(0, Linear, times, places)
        .rotation(0, Step, (0..200).map(|key| key as f32 / 2.0).collect(), turns)
        .build(&skeleton)
        .unwrap();
    let small = ClipCompressor::new(&skeleton, Compression::default()).clip(&clip);
    assert!(small.is_compressed() && small.animates(0));
    assert_eq!((small.name(), small.duration()), ("stairs", 99.5));
    assert_eq!(small.key_times(), clip.key_times());
    let at = |time: f32| {
        let mut pose = Pose::rest(&skeleton);
        small.sample(time, &mut pose);
        pose.joint(0)
    };
    for (time, x, angle) in [(32.0_f32.next_down(), 0.64, 63.0), (32.0, 0.65, 64.0)] {
        let expected = Quat::from_rotation_y(angle).as_dquat().into();
        assert!((at(time).translation.x - x).abs() < 1e-4);
        assert!(reference::rotation_error(at(time).rotation, expected) < 1e-4 / 0.03);
    }
    assert_eq!(at(f32::NAN), at(0.0));
    assert!(at(f32::INFINITY).rotation.abs_diff_eq(at(0.0).rotation, 1e-6));
}

#[test]
fn an_exporters_noise_takes_no_room_and_the_size_is_what_is_held() {
    let mut random = Random::new(2);
    let skeleton = random.skeleton(30, 0);
    let mut tracks = random.motion(&skeleton, 50);
    let compressor = ClipCompressor::new(&skeleton, Compression::default());
    let (clean, mut small) = (random::clip(&tracks, &skeleton), None);
    let held = allocation_counter::measure(|| small = Some(compressor.clip(&clean))).bytes_current;
    let size = small.unwrap().size_in_bytes();
    assert_eq!(size, held as usize + size_of::<Clip>());

    for joint in 0..30 {
        let values = (0..50).map(|_| (Vec3::ONE + random.vector(2e-7)).extend(0.0)).collect();
        let times = tracks[0].times.clone();
        tracks.push(Track { channel: Channel::Scale(joint), interpolation: Linear, times, values });
    }
    let noisy = compressor.clip(&random::clip(&tracks, &skeleton));
    assert!(noisy.size_in_bytes().abs_diff(size) < size / 20);
}

#[test]
fn a_hopeless_request_or_a_second_one_gives_a_plain_copy() {
    let mut random = Random::new(3);
    let skeleton = random.skeleton(9, 0);
    let (clip, how) =
        (random::clip(&random.motion(&skeleton, 40), &skeleton), Compression::default());
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(
            !ClipCompressor::new(&skeleton, how.with_tolerance(bad)).clip(&clip).is_compressed()
        );
        ClipCompressor::new(&skeleton, how.with_unit(bad)).clip(&clip);
        ClipCompressor::new(&skeleton, how.with_skin_distance(bad)).clip(&clip);
    }
    let lossless = ClipCompressor::new(&skeleton, how.with_tolerance(1e-30)).clip(&clip);
    let [mut exact, mut found] = [(); 2].map(|()| Pose::rest(&skeleton));
    clip.sample(0.41, &mut exact);
    lossless.sample(0.41, &mut found);
    let [exact, found] = [exact, found].map(|pose| reference::to_model(&skeleton, &pose));
    assert!(exact.iter().zip(found).all(|(exact, found)| exact.abs_diff_eq(found, 1e-6)));
    let once = ClipCompressor::new(&skeleton, how).clip(&clip);
    let twice = ClipCompressor::new(&skeleton, how.with_tolerance(0.1)).clip(&once);
    assert!(once.is_compressed() && once.size_in_bytes() == twice.size_in_bytes());
}
