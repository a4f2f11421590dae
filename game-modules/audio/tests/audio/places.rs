//! Where a sound is heard from, and how loud.

use crate::studio::*;
use bunraku::{Random, prelude::*};
use bunraku_audio::{Group, Listener, Speaker};
use std::f32::consts::{FRAC_PI_2, PI};

/// The manual's law, for the cosine of the angle to the right ear.
fn panned(gain: f32, rightness: f32) -> [f32; 2] {
    [-0.8, 0.8].map(|pan: f32| gain * (1.0 + pan * rightness).sqrt())
}

#[test]
fn a_sound_is_louder_on_its_side_and_follows_the_cameras_turn() {
    let mut studio = Studio::new();
    let camera = studio.world().spawn((Transform::from_xyz(10_000.0, 0.0, 0.0), Camera::default()));
    studio
        .world()
        .spawn((Transform::from_xyz(10_002.0, 0.0, 0.0), Speaker::looping(&tone(500.0, 0.1))));
    let [left, right] = studio.settled().loudness();
    assert!((right / left - 3.0).abs() < 0.01, "{left} {right}");
    for yaw in [PI, FRAC_PI_2, 1.0, -2.5] {
        studio.get::<Transform>(camera).rotation = Quat::from_rotation_y(yaw);
        assert_near(strength(&studio.settled(), 500.0), panned(1.0, yaw.cos()));
    }
}

#[test]
fn a_listener_hears_from_its_own_place() {
    let mut studio = Studio::new();
    studio.world().spawn((Transform::from_xyz(0.0, 0.0, 500.0), Camera::default()));
    let hero = studio.world().spawn((Transform::IDENTITY, Listener::TurnsWithCamera));
    let cart = studio.world().spawn((Transform::from_xyz(3.0, 0.0, 0.0),));
    let bell = Speaker::looping(&tone(500.0, 0.1));
    studio.world().spawn((Transform::from_xyz(1.0, 0.0, 0.0), Parent::new(cart), bell));
    assert_near(strength(&studio.settled(), 500.0), panned(0.5, 1.0));
    // A model that faces +Z has +X on its left.
    *studio.get(hero) = Listener::TurnsWithEntity;
    assert_near(strength(&studio.settled(), 500.0), panned(0.5, -1.0));
}

#[test]
fn amplitude_falls_with_distance_and_ends_at_the_range() {
    let (mut studio, mut random) = (Studio::new(), Random::new(1));
    let speaker = Speaker::looping(&tone(500.0, 0.1)).with_range(3.0, 40.0).with_volume(2.0);
    let source = studio.world().spawn((Transform::IDENTITY, speaker));
    for (distance, gain) in
        [(1.0, 2.0), (6.0, 1.0), (30.0, 0.2), (35.0, 3.0 / 35.0), (41.0, 0.0), (12.0, 0.5)]
    {
        let direction = Vec3::from([(); 3].map(|()| random.between(-1.0..1.0))).normalize();
        studio.get::<Transform>(source).translation = direction * distance;
        assert_near(strength(&studio.settled(), 500.0), panned(gain, direction.x));
    }
    studio.get::<Transform>(source).translation = Vec3::NAN;
    assert_eq!(studio.settled().loudness(), [0.0; 2]);
    studio.mixer().play_at(Speaker::once(&tone(700.0, 1.0)), Vec3::NEG_X * 4.0);
    assert_near(strength(&studio.settled(), 700.0), panned(0.5, -1.0));
}

#[test]
fn each_group_follows_its_setting_and_the_master() {
    let mut studio = Studio::new();
    let groups = [
        (Group::Effects, "audio.effects", 300.0, 0.9),
        (Group::Ambience, "audio.ambience", 400.0, 0.7),
        (Group::Speech, "audio.speech", 500.0, 0.4),
        (Group::Music, "audio.music", 600.0, 0.2),
        (Group::Interface, "audio.interface", 700.0, 0.0),
    ];
    for (group, _, hertz, _) in groups {
        studio.world().spawn((Speaker::looping(&tone(hertz, 0.1)).in_group(group),));
    }
    studio.record(0.1);
    studio.set("audio.master", "0.5");
    groups.iter().for_each(|(_, key, _, volume)| studio.set(key, &volume.to_string()));
    let heard = studio.settled();
    for (_, _, hertz, volume) in groups {
        assert_near(strength(&heard, hertz), [0.5 * volume; 2]);
    }
}

#[test]
fn the_loudest_get_the_voices_and_speech_comes_first() {
    let mut studio = Studio::new();
    studio.set("audio.voices", "3");
    let mut spawn = |hertz, volume, group| {
        studio
            .world()
            .spawn((Speaker::looping(&tone(hertz, 0.1)).with_volume(volume).in_group(group),))
    };
    spawn(300.0, 0.5, Group::Effects);
    spawn(400.0, 0.1, Group::Speech);
    let loudest = spawn(500.0, 1.0, Group::Effects);
    spawn(600.0, 0.7, Group::Effects);
    let check = |studio: &mut Studio, volumes: [f32; 4]| {
        let heard = studio.settled();
        for (hertz, volume) in [300.0, 400.0, 500.0, 600.0].into_iter().zip(volumes) {
            assert_near(strength(&heard, hertz), [volume; 2]);
        }
        assert_eq!(studio.mixer().voices(), 3);
    };
    check(&mut studio, [0.0, 0.1, 1.0, 0.7]);
    studio.world().despawn(loudest).unwrap();
    check(&mut studio, [0.5, 0.1, 0.0, 0.7]);
}

#[test]
fn a_mix_that_is_too_loud_is_turned_down_and_not_clipped() {
    let (mut studio, sound) = (Studio::new(), tone(500.0, 0.1));
    (0..40).for_each(|_| _ = studio.world().spawn((Speaker::looping(&sound),)));
    let heard = studio.settled();
    assert_near(strength(&heard, 500.0), [10.0; 2]);
    assert!(strength(&heard, 1500.0)[0] < 0.02);
}
