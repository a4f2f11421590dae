//! An arm or a leg, solved in closed form.

use super::chain::{Path, aim, descend, origin, span, swing, turn};
use super::{IkError, JointKey};
use crate::pose::share;
use crate::retarget::turn::twist;
use crate::{Pose, Skeleton};
use glam::{Affine3A, Quat, Vec3, Vec3A};

/// A middle joint nearer to the limb's line than this share of its length shows no sure direction.
const STRAIGHT: f32 = 0.02;
/// How strongly the limb's own way of bending then overrules the pose.
const BIAS: f32 = 4.0;
/// The share of the limb's length within which the target is reached.
const TOLERANCE: f32 = 2e-5;
/// One is exact, unless a bone's own scale is uneven: its length then changes as the limb bends.
const PASSES: usize = 24;

/// Bends a limb of two bones so that its tip reaches a point.
#[derive(Clone, Debug)]
pub struct TwoBone {
    /// From a root to the tip.
    path: Vec<usize>,
    /// Where the upper and the middle joint are in `path`.
    upper: usize,
    middle: usize,
    /// Where the middle joint of a straight limb goes, in the upper joint's space.
    bend: Vec3,
}

impl TwoBone {
    /// Takes the upper joint, the middle one and the tip, such as shoulder, elbow and wrist. Other
    /// joints may lie between them.
    ///
    /// # Errors
    /// If one is unknown, does not hang from the one before it, or rests at the same place.
    pub fn new(skeleton: &Skeleton, joints: [impl JointKey; 3]) -> Result<Self, IkError> {
        let Path { joints: path, named } = Path::new(skeleton, &joints)?;
        let [a, b, c] = [0, 1, 2].map(|it| origin(span(skeleton.rest_pose(), &path[..=named[it]])));
        if let Some(bone) = [b - a, c - b].iter().position(|it| it.try_normalize().is_none()) {
            return Err(IkError::Collapsed { joint: skeleton.name(path[named[bone]]).to_owned() });
        }
        let line = (c - a).normalize_or((b - a).normalize());
        let sure = |side: &Vec3| side.length() > 0.01;
        let sides =
            [(b - a).normalize(), Vec3::Z, Vec3::Y].map(|it| it.reject_from_normalized(line));
        let limb = Self { path, upper: named[0], middle: named[1], bend: Vec3::ZERO };
        Ok(limb.bending(skeleton, sides.into_iter().find(sure).unwrap_or(Vec3::X)))
    }

    /// Sets where the middle joint goes when the limb is straight and there is no pole, as a
    /// direction of the rest pose in model space. The default is the way that it is bent at rest,
    /// or else +Z. A direction with no length is ignored.
    #[must_use]
    pub fn bending(self, skeleton: &Skeleton, direction: Vec3) -> Self {
        let upper = span(skeleton.rest_pose(), &self.path[..=self.upper]);
        Self { bend: upper.inverse().transform_vector3(direction).normalize_or(self.bend), ..self }
    }

    /// The upper joint, the middle one and the tip. Only the first two are turned.
    pub fn joints(&self) -> [usize; 3] {
        [self.upper, self.middle, self.path.len() - 1].map(|index| self.path[index])
    }

    /// Brings the tip to `target`, or as near as the limb allows. The middle joint points towards
    /// `pole`, or else keeps to the side that the pose has it on. Both points are in model space.
    ///
    /// `weight` mixes from the pose as it is, at 0, to the solution, at 1. A target that is not
    /// finite changes nothing.
    pub fn solve(&self, pose: &mut Pose, target: Vec3, pole: Option<Vec3>, weight: f32) {
        let (weight, to_base) = (share(weight), span(pose, self.above()).inverse());
        let target = to_base.transform_point3a(target.into());
        if weight == 0.0 || !target.is_finite() {
            return;
        }
        let before = self.joints().map(|joint| (joint, pose.joint(joint)));
        self.reach(pose, target, pole.map(|pole| to_base.transform_point3a(pole.into())));
        for (joint, before) in before {
            pose.set_joint(joint, before.lerp(pose.joint(joint), weight));
        }
    }

    /// The joints that carry the limb, from a root down.
    pub(super) fn above(&self) -> &[usize] {
        &self.path[..self.upper]
    }

    /// The three joints' frames, where the upper one's parent has `base`.
    #[inline]
    pub(super) fn frames(&self, pose: &Pose, base: Affine3A) -> [Affine3A; 3] {
        let upper = descend(pose, base, &self.path[self.upper..=self.upper]);
        let middle = descend(pose, upper, &self.path[self.upper + 1..=self.middle]);
        [upper, middle, descend(pose, middle, &self.path[self.middle + 1..])]
    }

    /// Solves in the space of the upper joint's parent, and returns the tip's parent in that space.
    pub(super) fn reach(&self, pose: &mut Pose, target: Vec3A, pole: Option<Vec3A>) -> Affine3A {
        let [upper, middle, tip] = self.joints();
        let (thigh, shin) =
            self.path[self.upper..self.path.len() - 1].split_at(self.middle - self.upper);
        let offset = |joint| Vec3A::from(pose.joint(joint).translation);
        let (from, knee, tip) = (offset(upper), offset(middle), offset(tip));
        let (mut thigh_frame, mut shin_frame) = (span(pose, thigh), span(pose, shin));
        let mut guess = None;
        for _ in 0..PASSES {
            let end = shin_frame.transform_point3a(tip);
            let knee = thigh_frame.transform_point3a(knee) - from;
            let ankle = thigh_frame.transform_point3a(end) - from;
            // Taking a changed length whole would overshoot, back and forth.
            let length = knee.distance(ankle);
            let length = *guess.insert(guess.map_or(length, |last: f32| last.midpoint(length)));
            let bend = || pose.joint(upper).to_affine().transform_vector3a(self.bend.into());
            let by =
                upper_turn([knee, ankle], length, bend, target - from, pole.map(|it| it - from));
            turn(pose, upper, by);
            thigh_frame = span(pose, thigh);
            aim(pose, middle, end, thigh_frame.inverse().transform_point3a(target));
            shin_frame = span(pose, shin);
            let reached = thigh_frame.transform_point3a(shin_frame.transform_point3a(tip));
            let left = reached.distance_squared(target).min(reached.distance_squared(ankle + from));
            if left <= (TOLERANCE * (knee.length() + length)).powi(2) {
                break;
            }
        }
        thigh_frame * shin_frame
    }
}

/// The rotation, of any length, that puts the knee where both bones fit. Points are relative to
/// the hip, and `bend` gives the way for a straight limb.
#[inline]
fn upper_turn(
    [knee, ankle]: [Vec3A; 2],
    shin: f32,
    bend: impl Fn() -> Vec3A,
    goal: Vec3A,
    pole: Option<Vec3A>,
) -> Quat {
    let thigh = knee.length();
    let line = ankle.try_normalize().unwrap_or_else(|| knee / thigh);
    let mut side = knee.reject_from_normalized(line);
    let doubt = STRAIGHT * (thigh + shin) - side.length();
    if doubt > 0.0 {
        side += bend().reject_from_normalized(line).normalize_or_zero() * (BIAS * doubt);
    }
    let side = side.try_normalize().unwrap_or_else(|| line.any_orthonormal_vector());

    let distance = goal.length().max(TOLERANCE * thigh);
    let cosine = (thigh * thigh + distance * distance - shin * shin) / (2.0 * thigh * distance);
    let cosine = cosine.clamp(-1.0, 1.0);
    let fold = swing(knee, line * cosine + side * (1.0 - cosine * cosine).sqrt());
    let to_goal = swing(line, goal);
    match pole.filter(|pole| pole.is_finite()) {
        Some(pole) => {
            let to_goal = to_goal.normalize();
            twist((to_goal * line).into(), (to_goal * side).into(), pole.into()) * to_goal * fold
        }
        None => to_goal * fold,
    }
}
