//! Brings any rest pose into one T-pose: legs straight down, feet flat, arms straight out with the
//! palms down. Spine, neck and collar bones keep the curve that the rig gave them, unless the rest
//! pose is a frame of some clip.
//!
//! A bone's *motion* is its rotation in body space since this stance. It is the same on every rig.

use super::rig::Rig;
use super::turn::{arc, ramp, twist};
use crate::humanoid::{Bone, Finger, Segment, Side};
use glam::{Quat, Vec3, vec3};

/// Where the left thumb points.
const THUMB: Vec3 = vec3(0.78, -0.45, 0.43);
/// The sines of the bends, 10 and 20 degrees, between which a limb starts to show its hinge.
const BENT: [f32; 2] = [0.17, 0.34];

/// The turn that takes each joint from the rest pose to the T-pose.
#[derive(Clone, Debug)]
pub(super) struct Stance {
    pub turns: Vec<Quat>,
    /// See [`stands`].
    pub stands: bool,
}

impl Stance {
    pub(super) fn of(rig: &Rig<'_>) -> Self {
        let stands = stands(rig);
        let mut spine = Vec::new();
        if !is_symmetric(rig) {
            spine = rig.joints_between(rig.joint(Bone::Hips), rig.joint(Bone::Head));
            spine.push(rig.joint(Bone::Head));
        }
        let mut turns = Vec::with_capacity(rig.skeleton.joint_count());
        for joint in 0..rig.skeleton.joint_count() {
            let inherited = rig.skeleton.parent(joint).map_or(Quat::IDENTITY, |it| turns[it]);
            turns.push(match (spine.binary_search(&joint), rig.humanoid.bone(joint)) {
                (Ok(index), _) => straighten(rig, &spine[index..]),
                (_, Some(Bone::Foot(_))) if stands => Quat::IDENTITY,
                (_, Some(bone)) => align(rig, bone, inherited),
                (_, None) => inherited,
            });
        }
        Self { turns, stands }
    }
}

/// The bone that a limb's bone points at, and where that is in the stance.
pub(super) fn aim_of(bone: Bone) -> Option<(Bone, Vec3)> {
    let mirror = |side, left: Vec3| if side == Side::Left { left } else { left.with_x(-left.x) };
    Some(match bone {
        Bone::UpperArm(side) => (Bone::LowerArm(side), mirror(side, Vec3::X)),
        Bone::LowerArm(side) => (Bone::Hand(side), mirror(side, Vec3::X)),
        Bone::UpperLeg(side) => (Bone::LowerLeg(side), Vec3::NEG_Y),
        Bone::LowerLeg(side) => (Bone::Foot(side), Vec3::NEG_Y),
        Bone::Hand(side) => (knuckle(side, Finger::Middle), mirror(side, Vec3::X)),
        Bone::Finger(side, finger, segment) => {
            let next = *Segment::ALL.get(segment as usize + 1)?;
            let left = if finger == Finger::Thumb { THUMB } else { Vec3::X };
            (Bone::Finger(side, finger, next), mirror(side, left))
        }
        _ => return None,
    })
}

fn knuckle(side: Side, finger: Finger) -> Bone {
    Bone::Finger(side, finger, Segment::First)
}

/// Adds to `turn` the least that brings a bone into the stance.
fn align(rig: &Rig<'_>, bone: Bone, turn: Quat) -> Quat {
    let span = |from, to| Some(turn * (rig.find(to)? - rig.find(from)?));
    let across = |bone: fn(Side) -> Bone| span(bone(Side::Right), bone(Side::Left));
    let correction = match bone {
        Bone::Hips => across(Bone::UpperLeg).map(|line| arc(line, Vec3::X)),
        _ => aim_of(bone).and_then(|(child, direction)| {
            let swing = arc(span(bone, child)?, direction);
            Some(roll(rig, bone, swing * turn, direction).unwrap_or(Quat::IDENTITY) * swing)
        }),
    };
    (correction.unwrap_or(Quat::IDENTITY) * turn).normalize()
}

/// Stands the first of `spine` upright below the next. The head, the last, stays as it is.
fn straighten(rig: &Rig<'_>, spine: &[usize]) -> Quat {
    let &[joint, next, ..] = spine else { return Quat::IDENTITY };
    let upright = arc(rig.place(next) - rig.place(joint), Vec3::Y);
    let across = |bone: fn(Side) -> Bone| rig.at(bone(Side::Left)) - rig.at(bone(Side::Right));
    let (hips, head) = (rig.at(Bone::Hips), rig.at(Bone::Head));
    let height = ramp(rig.place(next).distance(hips) / head.distance(hips), 0.0, 0.8);
    let left = across(Bone::UpperLeg)
        .normalize_or_zero()
        .lerp(across(Bone::UpperArm).normalize_or_zero(), height);
    twist(Vec3::Y, upright * left, Vec3::X) * upright
}

/// Turns a bone that points along `axis` about itself, where the joints show which way it faces.
fn roll(rig: &Rig<'_>, bone: Bone, turn: Quat, axis: Vec3) -> Option<Quat> {
    let span = |from, to| (turn * (rig.find(to)? - rig.find(from)?)).try_normalize();
    let hinge = |lower: Vec3, folds_to: Vec3| {
        let sureness = ramp(lower.cross(axis).length(), BENT[0], BENT[1]);
        // A limb that folds the wrong way is built so, like a bird's leg.
        (lower.dot(folds_to) > 0.0)
            .then(|| Quat::IDENTITY.lerp(twist(axis, lower, folds_to), sureness))
    };
    match bone {
        Bone::UpperArm(side) => hinge(span(Bone::LowerArm(side), Bone::Hand(side))?, Vec3::Z),
        Bone::UpperLeg(side) => hinge(span(Bone::LowerLeg(side), Bone::Foot(side))?, Vec3::NEG_Z),
        Bone::Hand(side) => {
            let knuckles = span(knuckle(side, Finger::Little), knuckle(side, Finger::Index))?;
            Some(twist(axis, knuckles, Vec3::Z))
        }
        _ => None,
    }
}

/// Whether the rest pose has both feet side by side on the ground, which is at height 0.
pub(super) fn stands(rig: &Rig<'_>) -> bool {
    let height = rig.between(Bone::Foot).y / rig.leg_length();
    is_symmetric(rig) && (0.0..0.6).contains(&height)
}

/// The slack allows for a captured actor, whose left and right differ.
fn is_symmetric(rig: &Rig<'_>) -> bool {
    let bones: [fn(Side) -> Bone; 4] = [Bone::LowerLeg, Bone::Foot, Bone::Toes, Bone::Hand];
    bones.into_iter().all(|bone| {
        let pair = rig.find(bone(Side::Left)).zip(rig.find(bone(Side::Right)));
        let gap = pair.map_or(Vec3::ZERO, |(left, right)| (left - right).with_x(0.0));
        gap.length() < 0.08 * rig.leg_length()
    })
}
