//! Turning a head, or a turret, towards a point.

use super::chain::{Path, descend, origin, span, turn};
use super::{IkError, JointKey};
use crate::humanoid::{Bone, Humanoid};
use crate::pose::share;
use crate::retarget::turn::arc;
use crate::{Pose, Skeleton, Transform};
use glam::{Affine3A, Quat, Vec3};
use smallvec::SmallVec;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

/// The default limits, in radians: to either side, and up or down.
const LIMITS: [f32; 2] = [1.3, 0.7];
/// A target is kept this many radians past the limits, so that it stays past them as the head moves.
const LEEWAY: f32 = 0.3;

/// Where a point lies from the last joint, in the body's space.
#[derive(Clone, Copy)]
struct Sight {
    /// Radians to the left.
    yaw: f32,
    /// Radians upward.
    pitch: f32,
    distance: f32,
}

impl Sight {
    fn lerp(self, other: Self, t: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * share(t);
        let (yaw, pitch) = (mix(self.yaw, other.yaw), mix(self.pitch, other.pitch));
        Self { yaw, pitch, distance: mix(self.distance, other.distance) }
    }

    fn offset(self) -> Vec3 {
        self.rotation() * Vec3::Z * self.distance
    }

    fn within(self, [yaw, pitch]: [f32; 2]) -> Self {
        Self { yaw: self.yaw.clamp(-yaw, yaw), pitch: self.pitch.clamp(-pitch, pitch), ..self }
    }

    fn of(offset: Vec3) -> Self {
        let pitch = libm::atan2f(offset.y, offset.with_y(0.0).length());
        Self { yaw: libm::atan2f(offset.x, offset.z), pitch, distance: offset.length() }
    }

    /// Takes +Z to this direction, with no roll.
    fn rotation(self) -> Quat {
        let [yaw, pitch] = [self.yaw, -self.pitch].map(|angle| libm::sincosf(angle / 2.0));
        Quat::from_xyzw(0.0, yaw.0, 0.0, yaw.1) * Quat::from_xyzw(pitch.0, 0.0, 0.0, pitch.1)
    }
}

/// Turns a chain so that its last joint faces a point, within limits. A joint faces the way that
/// the model's +Z does in the rest pose, whatever its own axes.
#[derive(Clone, Debug)]
pub struct Look {
    /// From a root to the last joint.
    path: Vec<usize>,
    /// Where each joint that turns is in `path`.
    turning: Vec<usize>,
    /// The first joint's parent at rest. Angles are measured in the model space of the rest pose,
    /// as that joint carries it along: the body's space.
    carrier: Affine3A,
    /// In the last joint's space.
    forward: Vec3,
    limits: [f32; 2],
}

impl Look {
    /// Takes the joints that share the turn, from the body out. Each takes more of it than the one
    /// before.
    ///
    /// # Errors
    /// If there are none, or one is unknown or does not hang from the one before it.
    pub fn new(skeleton: &Skeleton, joints: &[impl JointKey]) -> Result<Self, IkError> {
        let Path { joints: path, named: turning } = Path::new(skeleton, joints)?;
        let none =
            IkError::Count { what: "a look's list of joints", count: 0, wanted: "one or more" };
        let carrier = span(skeleton.rest_pose(), &path[..*turning.first().ok_or(none)?]);
        let forward = span(skeleton.rest_pose(), &path).inverse().transform_vector3(Vec3::Z);
        Ok(Self { path, turning, carrier, forward, limits: LIMITS })
    }

    /// Turns the head and, if there is one, the neck.
    ///
    /// # Errors
    /// If the mapping has no head.
    pub fn of_humanoid(skeleton: &Skeleton, humanoid: &Humanoid) -> Result<Self, IkError> {
        let head = humanoid.joint(Bone::Head).ok_or(IkError::MissingBone { bone: Bone::Head })?;
        Self::new(skeleton, &Vec::from_iter(humanoid.joint(Bone::Neck).into_iter().chain([head])))
    }

    /// Sets the most radians to either side, and up or down: 1.3 and 0.7 by default. A limit that
    /// is not positive allows no turn.
    #[must_use]
    pub fn with_limits(self, yaw: f32, pitch: f32) -> Self {
        let limit = |angle: f32, most: f32| if angle > 0.0 { angle.min(most) } else { 0.0 };
        Self { limits: [limit(yaw, PI), limit(pitch, FRAC_PI_2)], ..self }
    }

    /// The joints that are turned.
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        self.turning.iter().map(|index| self.path[*index])
    }

    /// Faces `target`, in model space, as nearly as the limits allow.
    ///
    /// `weight` mixes from the pose as it is, at 0, to the solution, at 1. A target that is not
    /// finite, or is at the last joint itself, changes nothing.
    pub fn solve(&self, pose: &mut Pose, target: Vec3, weight: f32) {
        let Some(sight) = self.sight(pose, target).filter(|_| share(weight) > 0.0) else { return };
        let target = self.eye(pose) + sight.offset();
        let before: SmallVec<[Transform; 8]> = self.joints().map(|it| pose.joint(it)).collect();
        let mut wanted = Vec3::Z;
        for (rank, &index) in self.turning.iter().enumerate() {
            // Each turn moves the last joint, and with it the line to the target.
            let last = self.in_body(pose, self.path.len());
            let line = Sight::of(target - origin(last)).within(self.limits);
            let now = Sight::of(last.transform_vector3(self.forward));
            let left: usize = (rank + 1..=self.turning.len()).sum();
            let next = self.between(now, line, (rank + 1) as f32 / left as f32).rotation();
            let by = in_space(self.in_body(pose, index), next * now.rotation().conjugate());
            turn(pose, self.path[index], by);
            wanted = next * Vec3::Z;
        }
        // Uneven scale bends angles, and leaves a remainder.
        let (last, parent) =
            (self.path[self.path.len() - 1], self.in_body(pose, self.path.len() - 1));
        let facing = pose.joint(last).to_affine().transform_vector3(self.forward);
        turn(pose, last, arc(facing, parent.inverse().transform_vector3(wanted)));
        for (joint, before) in self.joints().zip(before) {
            pose.set_joint(joint, before.lerp(pose.joint(joint), weight));
        }
    }

    /// The point to face, `t` of the way through a turn from `from` to `to`, all in model space. The
    /// turn goes by way of the front, or the short way round if the yaw's limit is π.
    ///
    /// If one point is not finite or is at the last joint, the answer is the other.
    pub fn ease(&self, pose: &Pose, from: Vec3, to: Vec3, t: f32) -> Vec3 {
        let Some(start) = self.sight(pose, from) else { return to };
        let Some(end) = self.sight(pose, to) else { return from };
        let point = self.eye(pose) + self.between(start, end, t).offset();
        self.model_to_body(pose).inverse().transform_point3(point)
    }

    fn between(&self, from: Sight, mut to: Sight, t: f32) -> Sight {
        if self.limits[0] == PI && (to.yaw - from.yaw).abs() > PI {
            to.yaw -= TAU.copysign(to.yaw);
        }
        from.lerp(to, t)
    }

    fn sight(&self, pose: &Pose, target: Vec3) -> Option<Sight> {
        let offset = self.model_to_body(pose).transform_point3(target) - self.eye(pose);
        let limits = self.limits.map(|limit| limit + LEEWAY);
        offset.try_normalize().map(|_| Sight::of(offset).within(limits))
    }

    fn model_to_body(&self, pose: &Pose) -> Affine3A {
        self.carrier * span(pose, &self.path[..self.turning[0]]).inverse()
    }

    /// The last joint's place, in the body's space.
    fn eye(&self, pose: &Pose) -> Vec3 {
        origin(self.in_body(pose, self.path.len()))
    }

    /// The frame that the first `count` joints of the path lead to, in the body's space.
    fn in_body(&self, pose: &Pose, count: usize) -> Affine3A {
        descend(pose, self.carrier, &self.path[self.turning[0]..count])
    }
}

/// A rotation as seen from inside `frame`, which may be mirrored.
fn in_space(frame: Affine3A, rotation: Quat) -> Quat {
    let axis = frame.inverse().transform_vector3(rotation.xyz()).normalize_or_zero();
    let sine = rotation.xyz().length() * frame.matrix3.determinant().signum();
    Quat::from_vec4((axis * sine).extend(rotation.w))
}
