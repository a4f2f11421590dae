//! Chooses the sprung joints, and checks them once.

use super::{Guard, Node, Spring, Springs, Swing};
use crate::{ModelPose, Skeleton};
use glam::{Affine3A, Quat, Vec3, Vec3A};
use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

/// Why springs cannot be built or stepped.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SpringError {
    /// An index is past the skeleton's end.
    #[error("springs name joint {joint}; give an index below {count}")]
    NoSuchJoint {
        /// The index.
        joint: usize,
        /// The skeleton's joints.
        count: usize,
    },
    /// A bone has no length to swing.
    #[error("the spring on {joint:?} has no length; give its tip with `bone`, away from the joint")]
    NoLength {
        /// The joint's name.
        joint: String,
    },
    /// A number is outside its range.
    #[error("the {field} on {joint:?} is out of range; give one from 0 to {most}")]
    OutOfRange {
        /// The joint's name.
        joint: String,
        /// The number's name.
        field: &'static str,
        /// Its largest value.
        most: f32,
    },
    /// The pose is not of the springs' skeleton.
    #[error("the pose has {found} joints and the springs {expected}; build them for this model")]
    OtherSkeleton {
        /// The joints that the springs were built for.
        expected: usize,
        /// The pose's joints.
        found: usize,
    },
}

/// In metres.
const WIDEST_GUARD: f32 = 100.0;

/// Collects the joints of [`Springs`]. Where two calls name one joint, the later counts.
#[derive(Clone, Debug)]
#[must_use]
pub struct SpringsBuilder<'a> {
    skeleton: &'a Skeleton,
    bones: BTreeMap<usize, (Vec3, Spring)>,
    guards: Vec<([usize; 2], f32)>,
}

impl<'a> SpringsBuilder<'a> {
    pub(super) fn new(skeleton: &'a Skeleton) -> Self {
        Self { skeleton, bones: BTreeMap::new(), guards: Vec::new() }
    }

    /// Springs one joint, whose mass is at `tip` in the joint's own space.
    pub fn bone(mut self, joint: usize, tip: Vec3, spring: Spring) -> Self {
        self.bones.insert(joint, (tip, spring));
        self
    }

    /// Springs a joint and all below it. Each points at its first child, and the last of a strand
    /// continues the bone before it.
    pub fn chain(mut self, root: usize, spring: Spring) -> Self {
        let skeleton = self.skeleton;
        let joints = root..skeleton.joint_count();
        self.bones.insert(root, (Vec3::ZERO, spring));
        for joint in joints.clone().filter(|it| lineage(skeleton, *it).any(|it| it == root)) {
            let child = joints.clone().find(|it| skeleton.parent(*it) == Some(joint));
            let own = skeleton.rest(joint);
            let tip = match child {
                Some(child) => skeleton.rest(child).translation,
                None if joint == root => Vec3::ZERO,
                None => own.rotation.conjugate() * own.translation / own.scale,
            };
            self.bones.insert(joint, (tip, spring));
        }
        self
    }

    /// Keeps all tips out of the capsule between two joints, whose radius is in metres.
    pub fn guard(mut self, joints: [usize; 2], radius: f32) -> Self {
        self.guards.push((joints, radius));
        self
    }

    /// Checks them.
    ///
    /// # Errors
    /// If a joint does not exist, a bone has no length, or a number is out of its range.
    pub fn build(self) -> Result<Springs, SpringError> {
        self.check()?;
        let (skeleton, rest) = (self.skeleton, ModelPose::rest(self.skeleton));
        let joints: BTreeSet<_> = self.named().flat_map(|it| lineage(skeleton, it)).collect();
        let index = |joint: usize| joints.range(..joint).count();
        let node = |&joint: &usize| Node {
            joint,
            parent: skeleton.parent(joint).map(index),
            frame: Affine3A::IDENTITY,
            swing: self.bones.get(&joint).map(|&(tip, it)| swing(rest.joint(joint), tip, it)),
        };
        let guard = |&(ends, radius): &([usize; 2], f32)| Guard { nodes: ends.map(index), radius };
        Ok(Springs {
            joint_count: skeleton.joint_count(),
            nodes: joints.iter().map(node).collect(),
            guards: self.guards.iter().map(guard).collect(),
            wind: Vec3A::ZERO,
            origin: None,
        })
    }

    fn named(&self) -> impl Iterator<Item = usize> {
        self.bones.keys().copied().chain(self.guards.iter().flat_map(|(joints, _)| *joints))
    }

    fn check(&self) -> Result<(), SpringError> {
        let count = self.skeleton.joint_count();
        if let Some(joint) = self.named().find(|joint| *joint >= count) {
            return Err(SpringError::NoSuchJoint { joint, count });
        }
        let name = |joint: usize| self.skeleton.name(joint).to_owned();
        for (&joint, (tip, spring)) in &self.bones {
            if !tip.length().is_normal() {
                return Err(SpringError::NoLength { joint: name(joint) });
            }
            if let Some((field, most)) = spring.fault() {
                return Err(SpringError::OutOfRange { joint: name(joint), field, most });
            }
        }
        let wrong = self.guards.iter().find(|(_, radius)| !(0.0..=WIDEST_GUARD).contains(radius));
        wrong.map_or(Ok(()), |([joint, _], _)| {
            let (field, most) = ("guard's radius", WIDEST_GUARD);
            Err(SpringError::OutOfRange { joint: name(*joint), field, most })
        })
    }
}

fn lineage(skeleton: &Skeleton, joint: usize) -> impl Iterator<Item = usize> {
    successors(Some(joint), |joint| skeleton.parent(*joint))
}

fn swing(rest: Affine3A, tip: Vec3, spring: Spring) -> Swing {
    let along = rest.transform_vector3a(tip.into()).normalize_or_zero();
    let across = Vec3A::Y - along * along.y;
    Swing {
        spring,
        tip: tip.into(),
        support: ((rest.matrix3.inverse() * across).normalize_or_zero(), across.length()),
        place: Vec3A::ZERO,
        velocity: Vec3A::ZERO,
        goal: Vec3A::ZERO,
        bends: [Quat::IDENTITY; 2],
        applied: None,
    }
}
