//! Inertialization: the new motion plays at once, plus a decaying offset that starts with the old
//! motion's position and velocity.
//!
//! Rotation offsets are summed as modified Rodrigues parameters, `axis * tan(angle / 4)`. They are
//! nearly linear in the angle up to half a turn, and need no trigonometry.

use super::Pose;
use crate::simd::{self, Kernel, Lanes, Quaternion, Row, Vector};

/// Both motions around the instant at which one took over from the other.
#[derive(Clone, Debug)]
pub(crate) struct Handover {
    pub old_before: Pose,
    pub old: Pose,
    pub new: Pose,
    pub new_after: Pose,
}

/// The times of a [`Handover`], in seconds. A step of 0 means that the velocity is not known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decay {
    pub old_step: f32,
    pub new_step: f32,
    pub elapsed: f32,
    pub duration: f32,
}

impl Decay {
    /// The weights of `old - new`, `old_before - new` and `old - new_after` on a cubic that ends
    /// at rest on zero.
    fn weights(self) -> [f32; 3] {
        let t = self.elapsed / self.duration;
        let position = 1.0 - t * t * (3.0 - 2.0 * t);
        let velocity = self.elapsed * (1.0 - t) * (1.0 - t);
        let per = |step: f32| if step > 1e-5 { velocity / step } else { 0.0 };
        let (old, new) = (per(self.old_step), per(self.new_step));
        [position + old - new, -old, new]
    }
}

impl Pose {
    /// Adds what is left of the offset to a pose of the new motion.
    pub(crate) fn inertialize(&mut self, handover: &Handover, decay: Decay) {
        if decay.elapsed < decay.duration {
            simd::dispatch(Inertialize { pose: self, handover, weights: decay.weights() });
        }
    }
}

struct Inertialize<'a> {
    pose: &'a mut Pose,
    handover: &'a Handover,
    weights: [f32; 3],
}

impl Kernel for Inertialize<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Handover { old_before, old, new, new_after } = self.handover;
        let pairs = [(old, new), (old_before, new), (old, new_after)];
        let (blocks, morphs) = self.pose.split_mut();
        for (index, block) in blocks.iter_mut().enumerate() {
            let side = turn_between::<L>(old, new, index);
            let mut turn = Vector([L::splat(0.0); 3]);
            for ((old, new), weight) in pairs.into_iter().zip(self.weights) {
                let weight = L::splat(weight);
                turn = turn + to_rodrigues(turn_between(old, new, index), side) * weight;
                let (old, new) = (&old.split().0[index], &new.split().0[index]);
                add_gaps(&mut block.translation, &old.translation, &new.translation, weight);
                add_gaps(&mut block.scale, &old.scale, &new.scale, weight);
            }
            block.set_rotations(from_rodrigues(turn) * block.rotations());
        }
        for ((old, new), weight) in pairs.into_iter().zip(self.weights) {
            add_gaps(morphs, old.split().1, new.split().1, L::splat(weight));
        }
    }
}

#[inline(always)]
fn turn_between<L: Lanes>(old: &Pose, new: &Pose, block: usize) -> Quaternion<L> {
    old.split().0[block].rotations::<L>() * new.split().0[block].rotations().conjugate()
}

#[inline(always)]
fn add_gaps<L: Lanes>(rows: &mut [Row], old: &[Row], new: &[Row], weight: L) {
    for ((row, old), new) in rows.iter_mut().zip(old).zip(new) {
        *row = (L::load(row) + (L::load(old) - L::load(new)) * weight).to_row();
    }
}

/// Goes round the way that is short for `side`, so that neighbours of half a turn agree.
#[inline(always)]
fn to_rodrigues<L: Lanes>(turn: Quaternion<L>, side: Quaternion<L>) -> Vector<L> {
    let sign = L::splat(1.0).times_sign_of(turn.dot(side)).times_sign_of(side.0[3]);
    let [x, y, z, w] = turn.0;
    Vector([x, y, z]) * (sign / (L::splat(1.0) + w * sign).max(L::splat(0.25)))
}

#[inline(always)]
fn from_rodrigues<L: Lanes>(turn: Vector<L>) -> Quaternion<L> {
    let (one, square) = (L::splat(1.0), turn.dot(turn));
    let factor = one / (one + square);
    let [x, y, z] = (turn * (factor + factor)).0;
    Quaternion([x, y, z, (one - square) * factor])
}
