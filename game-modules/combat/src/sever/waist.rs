//! Which half each joint and each vertex belongs to.

use bunraku::anim::humanoid::{Bone, Humanoid, Side};
use bunraku::anim::{Influence, ModelPose, Skeleton, SkinSlot};
use bunraku::math::{Affine3A, Vec3};
use std::iter::successors;

/// The cut's rise toward the body's left, as from a right-handed blow from in front.
const SLANT: f32 = 0.3;
/// In lengths of the back: how far above its joint the cut lies, and how firmly a limb that hangs
/// through the plane keeps to its own half.
const LIFT: f32 = 0.07;
const CLEARANCE: f32 = 0.25;

/// A plane through the rest pose.
pub(super) struct Waist<'a> {
    skeleton: &'a Skeleton,
    rest: ModelPose,
    joint: usize,
    head: usize,
    point: Vec3,
    /// Toward the head, and as long as one over the length of the back.
    normal: Vec3,
}

/// The same plane, for the slots of one skin.
pub(super) struct Cut {
    point: Vec3,
    normal: Vec3,
    slots: Vec<Slot>,
    /// For the lower half and the upper, the slot that takes over the weights of the other.
    anchors: [Option<u16>; 2],
}

struct Slot {
    to_rest: Affine3A,
    is_upper: bool,
    is_trunk: bool,
}

impl<'a> Waist<'a> {
    /// `joint` is the lowest of the upper half.
    pub(super) fn of(skeleton: &'a Skeleton, joint: usize) -> Option<Self> {
        let (humanoid, rest) = (Humanoid::detect(skeleton), ModelPose::rest(skeleton));
        let place = |joint: usize| Vec3::from(rest.joint(joint).translation);
        let head = humanoid.joint(Bone::Head)?;
        let [left, right] = Side::BOTH.map(|side| humanoid.joint(Bone::UpperLeg(side)).map(place));
        let back = place(head) - place(joint);
        let normal = back.try_normalize()? - SLANT * (left? - right?).normalize_or_zero();
        let (point, normal) = (place(joint) + back * LIFT, normal.normalize() / back.length());
        Some(Self { skeleton, rest, joint, head, point, normal })
    }

    pub(super) fn through(&self, slots: &[SkinSlot]) -> Cut {
        let lineage = |joint| successors(Some(joint), |it| self.skeleton.parent(*it));
        let is_upper = |joint| lineage(joint).any(|it| it == self.joint);
        let slot = |slot: &SkinSlot| Slot {
            to_rest: self.rest.joint(slot.joint) * slot.inverse_bind,
            is_upper: is_upper(slot.joint),
            is_trunk: lineage(self.head).any(|it| it == slot.joint),
        };
        let find = |joint| slots.iter().position(|it| it.joint == joint);
        let first = |half| {
            let own = (0..slots.len()).filter(|it| is_upper(slots[*it].joint) == half);
            own.min_by_key(|it| lineage(slots[*it].joint).count())
        };
        let anchors = [lineage(self.joint).skip(1).find_map(find).or(first(false)), first(true)];
        Cut {
            point: self.point,
            normal: self.normal,
            slots: slots.iter().map(slot).collect(),
            anchors: anchors.map(|slot| slot.and_then(|it| it.try_into().ok())),
        }
    }
}

impl Cut {
    /// How far a vertex lies above the cut, in lengths of the back. 0 is in the upper half.
    pub(super) fn level(&self, position: Vec3, influences: &[Influence]) -> f32 {
        match self.anchors {
            [None, _] => return 1.0,
            [_, None] => return -1.0,
            _ => {}
        }
        let level = |influence: &Influence| {
            let slot = &self.slots[usize::from(influence.slot)];
            let level = (slot.to_rest.transform_point3(position) - self.point).dot(self.normal);
            influence.fraction()
                * match (slot.is_trunk, slot.is_upper) {
                    (true, _) => level,
                    (false, true) => level.max(CLEARANCE),
                    (false, false) => level.min(-CLEARANCE),
                }
        };
        influences.iter().map(level).sum()
    }

    /// The slot that moves a vertex of one half in place of `slot`.
    pub(super) fn within(&self, is_upper: bool, slot: u16) -> u16 {
        match self.slots[usize::from(slot)].is_upper == is_upper {
            true => slot,
            false => self.anchors[usize::from(is_upper)].unwrap_or(slot),
        }
    }
}
