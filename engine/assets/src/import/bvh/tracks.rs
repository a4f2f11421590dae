//! Turns channels into tracks.

use super::axes::UpAxis;
use super::hierarchy::{Channel, Joint};
use super::motion::Motion;
use bunraku_anim::Interpolation::Linear;
use bunraku_anim::{ClipBuilder, Transform};
use glam::{DQuat, Vec3};

/// `None` for a file without frames.
pub(super) fn clip(
    name: &str,
    joints: &[Joint],
    motion: &Motion,
    up: UpAxis,
) -> Option<ClipBuilder> {
    let adds_to_offsets = positions_add_to_offsets(joints, motion.frames().next()?);
    let times = motion.times();
    let mut clip = ClipBuilder::new(name);
    for (index, (joint, first)) in with_first_values(joints).enumerate() {
        if joint.channels.is_empty() {
            continue;
        }
        let adds = adds_to_offsets && joint.parent.is_some();
        let keys: Vec<_> = motion.frames().map(|f| posed(joint, &f[first..], adds, up)).collect();
        let has = |kind: fn(usize) -> Channel| (0..3).any(|a| joint.channels.contains(&kind(a)));
        if has(Channel::Position) {
            let values = keys.iter().map(|key| key.translation).collect();
            clip.translation(index, Linear, times.clone(), values);
        }
        if has(Channel::Rotation) {
            let values = keys.iter().map(|key| key.rotation).collect();
            clip.rotation(index, Linear, times.clone(), values);
        }
        if has(Channel::Scale) {
            clip.scale(index, Linear, times.clone(), keys.iter().map(|key| key.scale).collect());
        }
    }
    Some(clip)
}

/// Each joint, and where its values start in a frame.
fn with_first_values(joints: &[Joint]) -> impl Iterator<Item = (&Joint, usize)> {
    joints.iter().scan(0, |end, joint| {
        *end += joint.channels.len();
        Some((joint, *end - joint.channels.len()))
    })
}

/// Below the root, most writers' positions replace a joint's offset, and some, such as
/// MakeHuman's, add to it. The right reading is the one that keeps the bones nearer their offsets.
fn positions_add_to_offsets(joints: &[Joint], frame: &[f32]) -> bool {
    let strain = |adds: bool| -> f32 {
        let children = with_first_values(joints).filter(|(joint, _)| joint.parent.is_some());
        let strains = children.map(|(joint, first)| {
            posed(joint, &frame[first..], adds, UpAxis::Y).translation.distance(joint.offset)
        });
        strains.sum()
    };
    strain(true) < strain(false)
}

fn posed(joint: &Joint, values: &[f32], adds_to_offset: bool, up: UpAxis) -> Transform {
    let (mut translation, mut rotation, mut scale) = (joint.offset, DQuat::IDENTITY, Vec3::ONE);
    for (&channel, &value) in joint.channels.iter().zip(values) {
        match channel {
            Channel::Position(axis) if adds_to_offset => translation[axis] += value,
            Channel::Position(axis) => translation[axis] = value,
            Channel::Rotation(axis) => rotation *= turn(up.to_y_up(Vec3::AXES[axis]), value),
            Channel::Scale(axis) => scale[axis] = value,
        }
    }
    let (translation, scale) = (up.to_y_up(translation), up.scale_to_y_up(scale));
    Transform { translation, rotation: rotation.as_quat(), scale }
}

/// Without the system's sine, so that a clip has the same bits on every machine.
fn turn(axis: Vec3, degrees: f32) -> DQuat {
    let (sine, cosine) = libm::sincos(f64::from(degrees).to_radians() / 2.0);
    DQuat::from_vec4((axis.as_dvec3() * sine).extend(cosine))
}
