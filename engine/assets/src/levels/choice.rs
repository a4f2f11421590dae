//! Chooses which candidates become levels.

use super::{Candidate, MAX_LEVELS};

/// A level that keeps more of the one before is not worth a draw of its own.
const MOST_KEPT: f32 = 0.8;
/// An error below this share of the mesh's size is under a pixel on any screen.
const UNSEEN: f32 = 5e-5;

/// Drops the candidate that saves least until few enough are left. The first always stays.
pub(super) fn keep_best(candidates: &mut Vec<Candidate>, size: f32) {
    loop {
        let crowded = candidates.len() > MAX_LEVELS;
        let count = |index: usize| candidates[index].triangles.len() as f32;
        let error =
            |index: usize| candidates.get(index).map_or(size, |c| c.error.max(size * UNSEEN));
        // The triangles that it takes away, over the range of distances at which it is drawn. The
        // root keeps the coarse levels in the running, since far characters are the many.
        let saving =
            |i: usize| (count(i - 1).sqrt() - count(i).sqrt()) * (error(i + 1) / error(i)).ln();
        let least = (1..candidates.len())
            .filter(|&i| crowded || count(i) > count(i - 1) * MOST_KEPT)
            .min_by(|&a, &b| saving(a).total_cmp(&saving(b)));
        let Some(least) = least else { return };
        candidates.remove(least);
    }
}
