//! Smooth curves through authored keys, for profiles and for motion.

use std::f32::consts::TAU;
use std::ops::{Add, Mul, Sub};

use bunraku::math::Vec4;

/// What a [`Curve`] can interpolate.
pub(crate) trait Value:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self>
{
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Value for T {}

/// A cubic Hermite spline, constant beyond its first and last keys.
pub(crate) struct Curve<T> {
    keys: Vec<(f32, T)>,
    slopes: Vec<T>,
}

impl<T: Value> Curve<T> {
    /// Takes two or more keys in rising order.
    pub(crate) fn new(keys: &[(f32, T)]) -> Self {
        let chord = |i: usize| (keys[i + 1].1 - keys[i].1) * (keys[i + 1].0 - keys[i].0).recip();
        let slope = |i: usize| match i {
            0 => chord(0),
            _ if i + 1 == keys.len() => chord(i - 1),
            _ => {
                let share = (keys[i].0 - keys[i - 1].0) / (keys[i + 1].0 - keys[i - 1].0);
                chord(i - 1) * (1.0 - share) + chord(i) * share
            }
        };
        Self { keys: keys.to_vec(), slopes: (0..keys.len()).map(slope).collect() }
    }

    /// A curve over 0..=1 whose end joins its start smoothly. The keys lie in 0..1.
    pub(crate) fn looping(keys: &[(f32, T)]) -> Self {
        let lap = |shift: f32| keys.iter().map(move |&(at, value)| (at + shift, value));
        Self::new(&[-1.0, 0.0, 1.0].into_iter().flat_map(lap).collect::<Vec<_>>())
    }

    /// Sets the slopes at the first and the last key.
    pub(crate) fn with_end_slopes(mut self, first: T, last: T) -> Self {
        self.slopes[0] = first;
        self.slopes[self.keys.len() - 1] = last;
        self
    }

    pub(crate) fn at(&self, position: f32) -> T {
        let mut i = 0;
        while i + 2 < self.keys.len() && self.keys[i + 1].0 < position {
            i += 1;
        }
        let ((start, from), (end, to)) = (self.keys[i], self.keys[i + 1]);
        let t = ((position - start) / (end - start)).clamp(0.0, 1.0);
        let bulge = self.slopes[i] * (1.0 - t) - self.slopes[i + 1] * t;
        from + (to - from) * (t * t * (3.0 - 2.0 * t)) + bulge * (t * (1.0 - t) * (end - start))
    }
}

impl Curve<Vec4> {
    /// Starts and ends at rest and never overshoots a key, so that between equal keys it holds.
    pub(crate) fn eased(keys: &[(f32, Vec4)]) -> Self {
        let mut curve = Self::new(keys).with_end_slopes(Vec4::ZERO, Vec4::ZERO);
        for (slope, around) in curve.slopes[1..].iter_mut().zip(keys.windows(3)) {
            let chord =
                |i: usize| (around[i + 1].1 - around[i].1) / (around[i + 1].0 - around[i].0);
            let (before, after) = (chord(0), chord(1));
            let steepest = before.abs().min(after.abs()) * 2.5;
            let is_passing = (before * after).cmpgt(Vec4::ZERO);
            *slope = Vec4::select(is_passing, slope.clamp(-steepest, steepest), Vec4::ZERO);
        }
        curve
    }
}

/// Eases from 0 at `from` to 1 at `to`, which may be the smaller.
pub(crate) fn ease(from: f32, to: f32, position: f32) -> f32 {
    let t = ((position - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A cosine of period 1 that is highest at `peak`.
pub(crate) fn wave(phase: f32, peak: f32) -> f32 {
    libm::cosf((phase - peak) * TAU)
}
