//! Cuts triangles along the line where a depth is 0.

use super::Blend;

/// A corner of what is left of a triangle: a point, or a place on the edge between two.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Corner<T>(pub(crate) T, pub(crate) T);

impl Corner<u32> {
    /// Its place, and the depth there. Both sides of a cut get the very same numbers.
    pub(crate) fn placed(self, depths: &[f32]) -> (Blend, f32) {
        let Self(deep, shallow) = self;
        let (from, to) = (depths[deep as usize], depths[shallow as usize]);
        let (t, depth) = if deep == shallow { (0.0, from) } else { (from / (from - to), 0.0) };
        (Blend { points: [deep, shallow, shallow], shares: [1.0 - t, t, 0.0] }, depth)
    }
}

/// The deep part of a triangle, or else the rest, as up to two triangles.
pub(crate) fn clip<T: Copy>(
    [a, b, c]: [T; 3],
    is_deep: impl Fn(T) -> bool,
    keeps_deep: bool,
) -> impl Iterator<Item = [Corner<T>; 3]> {
    let (mut outline, mut count) = ([Corner(a, a); 4], 0);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if is_deep(from) == keeps_deep {
            outline[count] = Corner(from, from);
            count += 1;
        }
        if is_deep(from) != is_deep(to) {
            outline[count] = if is_deep(from) { Corner(from, to) } else { Corner(to, from) };
            count += 1;
        }
    }
    (2..count).map(move |last| [outline[0], outline[last - 1], outline[last]])
}
