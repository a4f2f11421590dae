//! The mount's joints. It is bound standing square with its wings spread, and no joint is turned.

use std::sync::LazyLock;

use bunraku::math::{Vec3, vec3};

use super::wing::FEATHERS;
use crate::rig::{Frame, Side};

/// From the fetlock to the front edge of the hoof.
pub(super) const TOE: Vec3 = vec3(0.0, -0.15, 0.125);

/// The top, the two middle joints and the fetlock of a foreleg and of a hind leg.
pub(super) const LEGS: [[Vec3; 4]; 2] = [
    [
        vec3(0.15, 1.22, 0.62),
        vec3(0.16, 0.92, 0.42),
        vec3(0.14, 0.48, 0.45),
        vec3(0.135, 0.15, 0.44),
    ],
    [
        vec3(0.15, 1.26, -0.54),
        vec3(0.18, 0.92, -0.36),
        vec3(0.155, 0.55, -0.67),
        vec3(0.15, 0.15, -0.64),
    ],
];

pub(super) const TAIL: [Vec3; 5] = [
    vec3(0.0, 1.38, -0.76),
    vec3(0.0, 1.35, -0.93),
    vec3(0.0, 1.18, -1.04),
    vec3(0.0, 0.96, -1.07),
    vec3(0.0, 0.74, -1.06),
];

/// The root, the elbow, the wrist and the tip.
pub(super) const WING: [Vec3; 4] = [
    vec3(0.17, 1.37, -0.27),
    vec3(0.62, 1.37, -0.27),
    vec3(1.17, 1.37, -0.17),
    vec3(1.6, 1.37, -0.2),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bone {
    Root,
    Body,
    Saddle,
    Neck(usize),
    Head,
    Croup,
    Tail(usize),
    /// Indices into [`LEGS`].
    Leg(Side, usize, usize),
    Wing(Side, usize),
    Feather(Side, usize),
}

impl Bone {
    /// Every joint, depth first.
    pub(super) fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Bone>> = LazyLock::new(|| {
            use Bone::*;
            let legs =
                |pair| Side::BOTH.map(|side| [0, 1, 2, 3].map(|i| Leg(side, pair, i))).concat();
            let mut bones = vec![Root, Body, Saddle, Neck(0), Neck(1), Head];
            bones.extend(legs(0));
            for (side, bone) in Side::BOTH.into_iter().flat_map(|side| [0, 1, 2].map(|i| (side, i)))
            {
                bones.push(Wing(side, bone));
                let feathers = (0..FEATHERS.len()).filter(|&i| FEATHERS[i].bone == bone);
                bones.extend(feathers.map(|i| Feather(side, i)));
            }
            bones.push(Croup);
            bones.extend(legs(1).into_iter().chain((0..TAIL.len()).map(Tail)));
            bones
        });
        &ALL
    }

    pub(super) fn index(self) -> usize {
        Self::all().iter().position(|bone| *bone == self).expect("every bone is listed")
    }

    pub(super) fn name(self) -> String {
        use Bone::*;
        let sided = |name: String, side| format!("{name}.{}", ["l", "r"][side as usize]);
        match self {
            Root => "root".into(),
            Body => "body".into(),
            Saddle => "saddle".into(),
            Neck(i) => format!("neck_{}", i + 1),
            Head => "head".into(),
            Croup => "croup".into(),
            Tail(i) => format!("tail_{}", i + 1),
            Leg(side, pair, i) => {
                let part = ["upper", "lower", "cannon", "hoof"][i];
                sided(format!("{}_{part}", ["fore", "hind"][pair]), side)
            }
            Wing(side, i) => sided(format!("wing_{}", i + 1), side),
            Feather(side, i) => sided(format!("feather_{}", i + 1), side),
        }
    }

    pub(super) fn parent(self) -> Option<Self> {
        use Bone::*;
        Some(match self {
            Root => return None,
            Body => Root,
            Saddle | Neck(0) | Croup | Leg(_, 0, 0) | Wing(_, 0) => Body,
            Neck(i) => Neck(i - 1),
            Head => Neck(1),
            Tail(0) | Leg(_, _, 0) => Croup,
            Tail(i) => Tail(i - 1),
            Leg(side, pair, i) => Leg(side, pair, i - 1),
            Wing(side, i) => Wing(side, i - 1),
            Feather(side, i) => Wing(side, FEATHERS[i].bone),
        })
    }

    /// In the bind pose, in model space.
    pub(super) fn place(self) -> Vec3 {
        use Bone::*;
        match self {
            Root => Vec3::ZERO,
            Body => vec3(0.0, 1.2, 0.0),
            Saddle => vec3(0.0, 1.475, 0.06),
            Neck(0) => vec3(0.0, 1.32, 0.55),
            Neck(_) => vec3(0.0, 1.63, 0.8),
            Head => vec3(0.0, 1.89, 1.0),
            Croup => vec3(0.0, 1.3, -0.28),
            Tail(i) => TAIL[i],
            Leg(side, pair, i) => side.point(LEGS[pair][i]),
            Wing(side, i) => side.point(WING[i]),
            Feather(side, i) => side.point(FEATHERS[i].root()),
        }
    }

    /// The bind pose relative to the parent.
    pub(super) fn rest(self) -> Frame {
        Frame::at(self.place() - self.parent().map_or(Vec3::ZERO, Self::place))
    }
}
