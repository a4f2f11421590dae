//! What hangs from the horse: mane, tail, reins and stirrups.

use bunraku::math::{Vec3, vec3};

use super::rig::{Bone, TAIL};
use super::{Pieces, head_frame, weights};
use crate::curve::Curve;
use crate::rig::Side;
use crate::tube::{Ring, bent};

const HAIR: [u32; 3] = [0x3a4674, 0x2e3860, 0x485688];
const LEATHER: u32 = 0x3a2a22;
const REIN: u32 = 0xcf3f27;
const BRASS: u32 = 0xd4a548;

pub(super) fn add(pieces: &mut Pieces) {
    add_mane(pieces);
    add_tail(pieces);
    for side in Side::BOTH {
        add_stirrup(pieces, side);
        let bit = head_frame().moved(vec3(0.064, -0.5, -0.045)).origin;
        let hand = Bone::Saddle.place() + vec3(0.06, 0.24, 0.37);
        let path = [bit, vec3(0.135, 1.57, 1.08), vec3(0.15, 1.6, 0.75), hand, hand.with_x(0.0)];
        let rein = bent(&path.map(|place| (place.into(), [0.008; 2], REIN)));
        pieces.add(side, 4, &rein, weights::of_rein);
    }
}

/// A lock of hair that swells from its root and ends in a point.
fn lock(path: &[Vec3], radius: f32, color: u32) -> Vec<Ring> {
    let ring = |(i, place): (usize, &Vec3)| {
        let along = i as f32 / (path.len() - 1) as f32;
        let swell = if i == 0 { 0.0 } else { (0.55 + 2.4 * along) * (1.0 - along) };
        ((*place).into(), [radius * swell; 2], color)
    };
    bent(&path.iter().enumerate().map(ring).collect::<Vec<_>>())
}

fn add_mane(pieces: &mut Pieces) {
    const LOCKS: usize = 15;
    let crest = Curve::new(&[
        (0.0, vec3(0.0, 1.99, 1.0)),
        (0.3, vec3(0.0, 1.91, 0.84)),
        (0.65, vec3(0.0, 1.74, 0.66)),
        (1.0, vec3(0.0, 1.55, 0.52)),
    ]);
    for i in 0..LOCKS {
        let along = i as f32 / (LOCKS - 1) as f32;
        let (root, length) = (crest.at(along), 1.0 - 0.35 * along * along + 0.12 * (i % 3) as f32);
        let sweep =
            [[0.0, -0.02, 0.02], [0.012, 0.035, -0.04], [0.04, 0.025, -0.12], [0.07, -0.04, -0.2]];
        let path = sweep.map(|offset| root + Vec3::from(offset) * length);
        let rings = lock(&path, 0.048, HAIR[i % 3]);
        pieces.add(Side::BOTH[i % 2], 5, &rings, |_| weights::of_body(root));
    }
    let forelock =
        [[0.0, 0.04, 0.0], [0.0, 0.0, 0.06], [0.005, -0.08, 0.085], [0.015, -0.19, 0.08]];
    let path = forelock.map(|offset| head_frame().moved(offset.into()).origin);
    pieces.add(Side::Left, 5, &lock(&path, 0.036, HAIR[0]), weights::rigid(Bone::Head));
}

fn add_tail(pieces: &mut Pieces) {
    let keys: Vec<_> =
        (0u8..).map(f32::from).zip(TAIL).chain([(5.0, vec3(0.0, 0.48, -1.1))]).collect();
    let spine = Curve::new(&keys);
    // How far each lock strays along X and Z by its end, and its length in joints.
    let locks = [
        [0.0, 0.0, 5.0],
        [0.08, 0.02, 4.4],
        [-0.08, 0.02, 4.2],
        [0.0, -0.11, 3.8],
        [0.0, 0.1, 4.0],
    ];
    for (i, [x, z, length]) in locks.into_iter().enumerate() {
        let place = |step: u8| {
            let along = f32::from(step) / 9.0;
            spine.at(along * length) + vec3(x, 0.0, z) * along
        };
        let path: Vec<_> = (0..=9).map(place).collect();
        pieces.add(Side::Left, 6, &lock(&path, 0.07, HAIR[i % 3]), weights::of_tail);
    }
}

/// Its tread lies under the ball of the rider's foot.
fn add_stirrup(pieces: &mut Pieces, side: Side) {
    let tread = Bone::Saddle.place() + vec3(0.4, -0.612, 0.235);
    let iron = [
        [0.0, 0.14],
        [0.055, 0.09],
        [0.068, 0.01],
        [0.05, 0.0],
        [-0.05, 0.0],
        [-0.068, 0.01],
        [-0.055, 0.09],
        [0.0, 0.14],
    ];
    let iron = iron.map(|[x, y]| ((tread + vec3(x, y, -0.3 * y)).into(), [0.009; 2], BRASS));
    let strap = [tread + vec3(0.0, 0.14, -0.042), vec3(0.275, 1.16, 0.2), vec3(0.2, 1.35, 0.16)];
    let strap = strap.map(|place| (place.into(), [0.005, 0.016], LEATHER));
    pieces.add(side, 5, &bent(&iron), weights::rigid(Bone::Body));
    pieces.add(side, 4, &bent(&strap), weights::rigid(Bone::Body));
}
