//! Clips for the plain body.

use super::body::{PLAIN, SIDES};
use crate::random::Random;
use bunraku_anim::{Clip, ClipBuilder, Interpolation::Linear, Skeleton};
use glam::{Mat3, Quat, Vec3, vec3};
use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

/// Metres in each cycle of one second.
pub(super) const STRIDE: f32 = 1.0;
/// The share of a cycle for which a foot is down. The left lands at 0, the right at 0.5.
pub(super) const STANCE: f32 = 0.55;

/// Every joint turning at random, on a root that travels.
pub(super) fn flail(skeleton: &Skeleton, seed: u64) -> Clip {
    let mut random = Random::new(seed);
    let mut clip = ClipBuilder::new("flail");
    let times = vec![0.0, 0.5, 1.0];
    for joint in 1..skeleton.joint_count() {
        let turns = [0; 3].map(|_| random.rotation(0.9) * skeleton.rest(joint).rotation);
        clip.rotation(joint, Linear, times.clone(), turns.to_vec());
    }
    let travel = [0; 3].map(|_| random.vector(1.0) * vec3(2.0, 0.2, 2.0));
    clip.translation(1, Linear, times, travel.to_vec());
    clip.build(skeleton).unwrap()
}

/// Two cycles along +Z with swaying hips. A foot lands flat, then rolls on its still ball.
pub(super) fn walk(skeleton: &Skeleton) -> Clip {
    let times: Vec<f32> = (0..=120).map(|frame| frame as f32 / 60.0).collect();
    let mut rotations = BTreeMap::<String, Vec<Quat>>::new();
    for &time in &times {
        let mut key = |name: String, rotation| rotations.entry(name).or_default().push(rotation);
        let sway = (TAU * time).cos();
        let hips = Quat::from_rotation_y(-0.2 * sway) * Quat::from_rotation_z(0.08 * sway);
        key("Hips".into(), hips);
        for (side, sign) in SIDES {
            let socket = hips * vec3(sign * PLAIN.half_width, -0.05, 0.0);
            let hip = vec3(0.0, HIPS, STRIDE * time) + socket;
            let (ankle, foot) = foot_at(time + (1.0 - sign) / 4.0, sign);
            let [thigh, shin] = leg_between(hip, ankle);
            key(format!("{side}UpLeg"), hips.conjugate() * thigh);
            key(format!("{side}Leg"), thigh.conjugate() * shin);
            key(format!("{side}Foot"), shin.conjugate() * foot);
        }
    }
    let mut clip = ClipBuilder::new("walk");
    for (name, keys) in rotations {
        clip.rotation(skeleton.find(&name).unwrap(), Linear, times.clone(), keys);
    }
    let [root, hips] = ["Root", "Hips"].map(|name| skeleton.find(name).unwrap());
    clip.translation(root, Linear, vec![0.0, 2.0], vec![Vec3::ZERO, Vec3::Z * 2.0 * STRIDE]);
    clip.translation(hips, Linear, vec![0.0], vec![Vec3::Y * HIPS]);
    clip.build(skeleton).unwrap()
}

const HIPS: f32 = 0.92;

fn foot_at(cycles: f32, sign: f32) -> (Vec3, Quat) {
    let phase = cycles.fract();
    let swing = ((phase - STANCE) / (1.0 - STANCE)).max(0.0);
    let roll = ((phase - 0.3) / (STANCE - 0.3)).clamp(0.0, 1.0) * (1.0 - swing);
    let foot = Quat::from_rotation_x(0.7 * roll);
    let steps = cycles.floor() + (1.0 - (PI * swing).cos()) / 2.0 - (1.0 - sign) / 4.0;
    let ball = vec3(sign * 0.1, 0.02 + 0.12 * (PI * swing).sin(), STRIDE * steps + 0.36);
    (ball - foot * PLAIN.ball(), foot)
}

/// The rotations of thigh and shin, which are of one length.
fn leg_between(hip: Vec3, ankle: Vec3) -> [Quat; 2] {
    let up = (hip - ankle).normalize();
    let left = up.cross(Vec3::Z).normalize();
    let line = Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up)));
    let bend = (hip.distance(ankle) / (PLAIN.thigh + PLAIN.shin)).acos();
    [-bend, bend].map(|angle| line * Quat::from_rotation_x(angle))
}
