//! A chain of any length, solved by forward and backward reaching (FABRIK).

use super::chain::{Path, aim, descend, origin, span};
use super::{IkError, JointKey};
use crate::pose::share;
use crate::{Pose, Skeleton, Transform};
use glam::{Affine3A, Vec3};
use smallvec::SmallVec;

/// The share of the chain's length within which the target is reached.
const TOLERANCE: f32 = 1e-4;
const SWEEPS: usize = 64;
/// One is enough, unless a bone's own scale is uneven: its length then changes as the chain bends.
const PASSES: usize = 12;

/// One value for each joint. A longer chain than this allocates.
type PerJoint<T> = SmallVec<[T; 32]>;

/// Bends a tail, a tentacle or a spine so that its tip reaches a point.
#[derive(Clone, Debug)]
pub struct Fabrik {
    /// From a root to the tip.
    path: Vec<usize>,
    /// Where the base is in `path`.
    base: usize,
}

impl Fabrik {
    /// Takes every joint from `base` down to `tip`.
    ///
    /// # Errors
    /// If one is unknown, or the tip does not hang from the base.
    pub fn new<K: JointKey>(skeleton: &Skeleton, base: K, tip: K) -> Result<Self, IkError> {
        let Path { joints, named } = Path::new(skeleton, &[base, tip])?;
        Ok(Self { path: joints, base: named[0] })
    }

    /// From the base to the tip. All but the tip are turned.
    pub fn joints(&self) -> &[usize] {
        &self.path[self.base..]
    }

    /// Brings the tip to `target`, in model space, or stretches the chain towards it.
    ///
    /// `weight` mixes from the pose as it is, at 0, to the solution, at 1. A target that is not
    /// finite changes nothing.
    pub fn solve(&self, pose: &mut Pose, target: Vec3, weight: f32) {
        let target = span(pose, &self.path[..self.base]).inverse().transform_point3(target);
        if share(weight) == 0.0 || !target.is_finite() {
            return;
        }
        let before: PerJoint<Transform> = self.joints().iter().map(|it| pose.joint(*it)).collect();
        let mut last_tip = Vec3::INFINITY;
        for _ in 0..PASSES {
            let mut points = self.points(pose);
            let lengths: PerJoint<f32> =
                points.windows(2).map(|it| it[0].distance(it[1])).collect();
            let (tip, tolerance) = (points[lengths.len()], TOLERANCE * lengths.iter().sum::<f32>());
            if tip.distance(target).min(tip.distance(last_tip)) <= tolerance {
                break;
            }
            last_tip = tip;
            reach(&mut points, &lengths, target, tolerance);
            self.follow(pose, &points);
        }
        for (joint, before) in self.joints().iter().zip(before) {
            pose.set_joint(*joint, before.lerp(pose.joint(*joint), weight));
        }
    }

    /// The joints' places, in the space of the base's parent.
    fn points(&self, pose: &Pose) -> PerJoint<Vec3> {
        let mut frame = Affine3A::IDENTITY;
        let place = |joint: &usize| {
            frame = descend(pose, frame, &[*joint]);
            origin(frame)
        };
        self.joints().iter().map(place).collect()
    }

    /// Turns each joint so that the next one comes to its point.
    fn follow(&self, pose: &mut Pose, points: &[Vec3]) {
        let mut parent = Affine3A::IDENTITY;
        for (pair, point) in self.joints().windows(2).zip(&points[1..]) {
            let to = parent.inverse().transform_point3(*point);
            if pose.joint(pair[1]).translation != Vec3::ZERO {
                aim(pose, pair[0], span(pose, pair).translation, to.into());
            }
            parent = descend(pose, parent, &pair[..1]);
        }
    }
}

/// Moves the points, keeping the first in its place and each at its distance from the next.
fn reach(points: &mut [Vec3], lengths: &[f32], target: Vec3, tolerance: f32) {
    let (base, total) = (points[0], lengths.iter().sum::<f32>());
    let line = (target - base).normalize_or((points[lengths.len()] - base).normalize_or(Vec3::Y));
    if base.distance(target) >= total {
        for (index, length) in lengths.iter().enumerate() {
            points[index + 1] = points[index] + line * *length;
        }
        return;
    }
    // A chain that lies along the line to its target would never leave that line.
    if points.iter().all(|it| (*it - base).reject_from_normalized(line).length() < 0.01 * total) {
        let bow = line.any_orthonormal_vector() * 0.1 * total;
        points[1..].iter_mut().for_each(|point| *point += bow);
    }
    let pull =
        |anchor: Vec3, point: Vec3, length| anchor + (point - anchor).normalize_or(line) * length;
    for _ in 0..SWEEPS {
        points[lengths.len()] = target;
        for (index, length) in lengths.iter().enumerate().skip(1).rev() {
            points[index] = pull(points[index + 1], points[index], *length);
        }
        for (index, length) in lengths.iter().enumerate() {
            points[index + 1] = pull(points[index], points[index + 1], *length);
        }
        if points[lengths.len()].distance(target) <= tolerance / 2.0 {
            break;
        }
    }
}
