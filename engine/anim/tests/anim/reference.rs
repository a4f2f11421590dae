//! The textbook formulas in `f64`, sharing no code with the crate.

use crate::random::{Mesh, Track};
use bunraku_anim::*;
use glam::{DAffine3, DQuat, DVec3, DVec4, Quat};

pub(crate) fn slerp(from: DVec4, to: DVec4, t: f64) -> DVec4 {
    let (from, to) = (from.normalize(), to.normalize());
    let to = if from.dot(to) < 0.0 { -to } else { to };
    let angle = 2.0 * from.distance(to).atan2((from + to).length());
    if angle == 0.0 {
        return from;
    }
    (from * ((1.0 - t) * angle).sin() + to * (t * angle).sin()) / angle.sin()
}

pub(crate) fn widen(rotation: Quat) -> DVec4 {
    rotation.as_dquat().into()
}

/// The turn between two rotations in radians, plus any error in the length of `ours`.
pub(crate) fn rotation_error(ours: Quat, exact: DVec4) -> f64 {
    let (ours, exact) = (widen(ours), exact.normalize());
    2.0 * ours.distance(exact).min(ours.distance(-exact))
}

/// A track's value as glTF defines it. Rotations are not normalised.
pub(crate) fn sample(track: &Track, time: f32) -> DVec4 {
    let is_cubic = track.interpolation == Interpolation::CubicSpline;
    let entry = |index: usize| track.values[index].as_dvec4();
    let value = |key| entry(if is_cubic { 3 * key + 1 } else { key });
    let Some(key) = track.times.iter().rposition(|key| *key <= time) else { return value(0) };
    let Some(&end) = track.times.get(key + 1) else { return value(key) };
    let span = f64::from(end) - f64::from(track.times[key]);
    let t = (f64::from(time) - f64::from(track.times[key])) / span;
    match (track.interpolation, track.channel) {
        (Interpolation::Step, _) => value(key),
        (Interpolation::Linear, Channel::Rotation(_)) => slerp(value(key), value(key + 1), t),
        (Interpolation::Linear, _) => value(key) * (1.0 - t) + value(key + 1) * t,
        (Interpolation::CubicSpline, _) => {
            value(key) * (2.0 * t.powi(3) - 3.0 * t * t + 1.0)
                + entry(3 * key + 2) * span * (t.powi(3) - 2.0 * t * t + t)
                + value(key + 1) * (3.0 * t * t - 2.0 * t.powi(3))
                + entry(3 * key + 3) * span * (t.powi(3) - t * t)
        }
    }
}

pub(crate) fn to_model(skeleton: &Skeleton, pose: &Pose) -> Vec<DAffine3> {
    let mut joints: Vec<DAffine3> = Vec::new();
    for joint in 0..skeleton.joint_count() {
        let Transform { translation, rotation, scale } = pose.joint(joint);
        let local = DAffine3::from_translation(translation.as_dvec3())
            * DAffine3::from_quat(rotation.as_dquat().normalize())
            * DAffine3::from_scale(scale.as_dvec3());
        joints.push(skeleton.parent(joint).map_or(local, |parent| joints[parent] * local));
    }
    joints
}

pub(crate) fn palette(skeleton: &Skeleton, skin: &Skin, pose: &Pose) -> Vec<DAffine3> {
    let joints = to_model(skeleton, pose);
    let widen = |slot: &SkinSlot| {
        DAffine3::from_cols_array(&slot.inverse_bind.to_cols_array().map(f64::from))
    };
    skin.slots().iter().map(|slot| joints[slot.joint] * widen(slot)).collect()
}

/// A vertex's position and normal, from its weights as they were before quantisation.
pub(crate) fn deform(
    mesh: &Mesh,
    vertex: usize,
    palette: &[DAffine3],
    morph_weights: &[f32],
    method: SkinningMethod,
) -> (DVec3, DVec3) {
    let (mut position, mut normal) =
        (mesh.positions[vertex].as_dvec3(), mesh.normals[vertex].as_dvec3());
    for (target, &weight) in mesh.targets.iter().zip(morph_weights) {
        for delta in target.deltas.iter().filter(|delta| delta.vertex as usize == vertex) {
            position += delta.position.as_dvec3() * f64::from(weight);
            normal += delta.normal.as_dvec3() * f64::from(weight);
        }
    }
    let sum: f64 = mesh.weights[vertex].iter().map(|(_, weight)| f64::from(*weight)).sum();
    let weighted =
        |&(slot, weight): &(u16, f32)| (palette[usize::from(slot)], f64::from(weight) / sum);
    let slots: Vec<_> = mesh.weights[vertex].iter().map(weighted).collect();
    let apply = |matrix: DAffine3| {
        let normal = matrix.matrix3.inverse().transpose() * normal;
        (matrix.transform_point3(position), normal.normalize())
    };
    let linear = apply(blend_matrices(&slots));
    let share = match method {
        SkinningMethod::Linear => return linear,
        SkinningMethod::DualQuaternion => 1.0,
        _ => f64::from(mesh.shares[vertex]),
    };
    let heaviest = palette[usize::from(mesh.influences.vertex(vertex)[0].slot)];
    let dual = apply(blend_dual_quaternions(&slots, heaviest));
    (linear.0.lerp(dual.0, share), linear.1.lerp(dual.1, share).normalize())
}

fn blend_matrices(slots: &[(DAffine3, f64)]) -> DAffine3 {
    let entry =
        |i: usize| slots.iter().map(|(matrix, weight)| matrix.to_cols_array()[i] * weight).sum();
    DAffine3::from_cols_array(&std::array::from_fn(entry))
}

fn blend_dual_quaternions(slots: &[(DAffine3, f64)], heaviest: DAffine3) -> DAffine3 {
    let pivot = heaviest.to_scale_rotation_translation().1;
    let zero = DQuat::from_vec4(DVec4::ZERO);
    let (mut real, mut dual, mut scale) = (zero, zero, DVec3::ZERO);
    for &(matrix, weight) in slots {
        let (size, rotation, translation) = matrix.to_scale_rotation_translation();
        let rotation = rotation * weight.copysign(rotation.dot(pivot));
        real += rotation;
        dual += DQuat::from_vec4(translation.extend(0.0)) * rotation * 0.5;
        scale += size * weight;
    }
    let translation = (dual * real.conjugate()).xyz() * 2.0 / real.length_squared();
    DAffine3::from_scale_rotation_translation(scale, real.normalize(), translation)
}
