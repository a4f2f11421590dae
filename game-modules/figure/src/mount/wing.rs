//! A wing: three bones, and quills that fan out from them. Each quill has a joint, which carries a
//! long feather with shorter ones over it.

use bunraku::math::Vec3;

use super::rig::{Bone, WING};
use super::{Pieces, weights};
use crate::rig::{Frame, Side};
use crate::rotation::{pitch, roll, yaw};
use crate::tube::{bent, turned};

const PLUMAGE: u32 = 0xf0ebe2;
const SHADED: u32 = 0xd5d6de;
const TIPS: u32 = 0x485688;

pub(super) struct Quill {
    pub(super) bone: usize,
    /// The share of the way along that bone.
    along: f32,
    /// Degrees from outward toward backward, with the wing spread and with it folded.
    pub(super) headings: [f32; 2],
    length: f32,
}

impl Quill {
    const fn new(bone: usize, along: f32, headings: [f32; 2], length: f32) -> Self {
        Self { bone, along, headings, length }
    }

    pub(super) fn root(&self) -> Vec3 {
        WING[self.bone].lerp(WING[self.bone + 1], self.along)
    }
}

pub(super) const FEATHERS: [Quill; 16] = [
    Quill::new(0, 0.25, [94.0, 88.0], 0.55),
    Quill::new(0, 0.52, [92.0, 89.0], 0.6),
    Quill::new(0, 0.8, [90.0, 90.0], 0.64),
    Quill::new(1, 0.04, [88.0, 92.0], 0.66),
    Quill::new(1, 0.24, [86.0, 93.0], 0.69),
    Quill::new(1, 0.44, [83.0, 94.0], 0.72),
    Quill::new(1, 0.64, [80.0, 95.0], 0.75),
    Quill::new(1, 0.84, [76.0, 96.0], 0.78),
    Quill::new(2, 0.03, [71.0, 97.0], 0.8),
    Quill::new(2, 0.2, [64.0, 96.0], 0.82),
    Quill::new(2, 0.36, [56.0, 95.0], 0.84),
    Quill::new(2, 0.52, [47.0, 94.0], 0.86),
    Quill::new(2, 0.66, [38.0, 92.0], 0.87),
    Quill::new(2, 0.78, [29.0, 90.0], 0.86),
    Quill::new(2, 0.88, [20.0, 88.0], 0.82),
    Quill::new(2, 0.96, [11.0, 86.0], 0.72),
];

pub(super) fn add(pieces: &mut Pieces, side: Side) {
    const RADII: [f32; 4] = [0.075, 0.058, 0.05, 0.022];
    for bone in 0..3 {
        let (from, to) = (WING[bone], WING[bone + 1]);
        let cap = (to - from).normalize() * 0.03;
        let [near, far] = [RADII[bone], RADII[bone + 1]];
        let path = [
            (from - 1.6 * cap, 0.0),
            (from - cap, 0.7 * near),
            (from, near),
            (to, far),
            (to + cap, 0.0),
        ];
        let path = path.map(|(place, radius)| (place.into(), [0.75 * radius, radius], PLUMAGE));
        pieces.add(side, 8, &bent(&path), weights::rigid(Bone::Wing(side, bone)));
    }
    for (i, quill) in FEATHERS.iter().enumerate() {
        // Each lies a little aslant, so that they overlap like slats.
        let lie = yaw(quill.headings[0]) * pitch(7.0) * roll(-90.0);
        let frame = Frame::at(quill.root()).turned(lie);
        for (share, thickness, [color, tip]) in
            [(1.0, 0.008, [SHADED, TIPS]), (0.6, 0.022, [PLUMAGE; 2]), (0.32, 0.038, [PLUMAGE; 2])]
        {
            let length = quill.length * share;
            let profile = [
                ([0.0, 0.0, 0.0], color),
                ([0.04, thickness, 0.04], color),
                ([0.4 * length, thickness, 0.08], color),
                ([0.78 * length, 0.8 * thickness, 0.074], tip),
                ([0.93 * length, 0.5 * thickness, 0.042], tip),
                ([length, 0.0, 0.0], tip),
            ];
            pieces.add(side, 4, &turned(frame, &profile), weights::rigid(Bone::Feather(side, i)));
        }
    }
}
