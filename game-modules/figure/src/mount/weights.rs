//! The mount's skin weights, as smooth functions of position.

use bunraku::math::Vec3;

use super::rig::{Bone, LEGS, TAIL};
use crate::curve::ease;
use crate::rig::Side;
use crate::weights::{Flow, Weights};

pub(super) fn of_body(point: Vec3) -> Weights<Bone> {
    let side = if point.x >= 0.0 { Side::Left } else { Side::Right };
    let mut weights = Weights::new();
    let mut flow = Flow::new(&mut weights, Bone::Body);

    // The flank between the legs and the line down the middle stay with the trunk.
    let flank = ease(0.0, 0.09, point.x.abs());
    let fore = ease(1.3, 0.92, point.y) * ease(0.2, 0.37, point.z);
    let hind = ease(1.36, 0.98, point.y) * ease(-0.18, -0.38, point.z);
    for (pair, share) in [fore, hind].into_iter().enumerate() {
        let [_, upper, lower, fetlock] = LEGS[pair];
        let bone = |i| Bone::Leg(side, pair, i);
        let is_free = ease(0.82, 0.74, point.y);
        flow.branch(bone(0), is_free.max(flank) * share)
            .pass(bone(1), ease(upper.y + 0.08, upper.y - 0.14, point.y))
            .pass(bone(2), ease(lower.y + 0.05, lower.y - 0.05, point.y))
            .pass(bone(3), ease(fetlock.y + 0.035, fetlock.y - 0.035, point.y))
            .end();
    }
    flow.branch(Bone::Croup, ease(-0.2, -0.5, point.z)).end();

    let up_neck = 0.7 * (point.y - 1.32) + 0.7 * (point.z - 0.55);
    let is_head = ease(0.0, 0.14, point.z - 0.93 + 0.25 * (point.y - 1.8));
    flow.pass(Bone::Neck(0), ease(-0.02, 0.26, up_neck) * ease(0.34, 0.52, point.z))
        .pass(Bone::Neck(1), ease(0.26, 0.54, up_neck))
        .pass(Bone::Head, is_head)
        .end();
    weights
}

pub(super) fn of_tail(point: Vec3) -> Weights<Bone> {
    let along = |point: Vec3| -point.y - 0.8 * point.z;
    let mut weights = Weights::new();
    let mut flow = Flow::new(&mut weights, Bone::Croup);
    for (i, joint) in TAIL.into_iter().enumerate() {
        let width = if i == 0 { 0.03 } else { 0.1 };
        flow.pass(Bone::Tail(i), ease(-width, width, along(point) - along(joint)));
    }
    flow.end();
    weights
}

/// A rein stays straight between the rider's hands and the bit.
pub(super) fn of_rein(point: Vec3) -> Weights<Bone> {
    let share = ((point.z - 0.45) / 0.85).clamp(0.0, 1.0);
    Weights::from_slice(&[(Bone::Body, 1.0 - share), (Bone::Head, share)])
}

pub(super) fn rigid(bone: Bone) -> impl Fn(Vec3) -> Weights<Bone> {
    move |_| Weights::from_slice(&[(bone, 1.0)])
}
