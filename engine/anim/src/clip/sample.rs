//! Interpolates a clip's keys into a pose.

use super::packed::{Packed, rotation_at};
use super::{Bundle, Interpolation, Keys, Shape};
use crate::simd::{Kernel, Lanes, Quaternion, Row, SlerpWeight, WIDTH};
use std::hint::select_unpredictable;

/// The number of key times that are compared at once.
pub(super) const SEARCH_WINDOW: usize = 4 * WIDTH;

/// The `FINE` kernel is that of compressed clips. It reads packed timelines, and its slerp is so
/// exact that it takes next to nothing from their tolerance.
pub(super) struct Sample<'a, const FINE: bool> {
    pub keys: &'a Keys,
    pub time: f32,
    pub rows: &'a mut [Row],
}

impl<const FINE: bool> Kernel for Sample<'_, FINE> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { keys, time, rows } = self;
        for timeline in &keys.timelines {
            let span =
                Span::at::<L>(&keys.times[timeline.times.start..], timeline.times.len(), time);
            let bundles = &keys.bundles[timeline.bundles.clone()];
            if FINE && let Some(packed) = &timeline.packed {
                let holds = timeline.interpolation == Interpolation::Step;
                let span = Span { fraction: if holds { 0.0 } else { span.fraction }, ..span };
                sample_packed::<L>(packed, bundles, &keys.values, span, rows);
                continue;
            }
            for bundle in bundles {
                let tracks = Tracks { bundle, values: &keys.values[bundle.first_value..] };
                match timeline.interpolation {
                    Interpolation::Step => tracks.step::<L>(span, rows),
                    Interpolation::Linear => tracks.linear::<L, FINE>(span, rows),
                    Interpolation::CubicSpline => tracks.cubic::<L>(span, rows),
                }
            }
        }
    }
}

#[inline(always)]
fn sample_packed<L: Lanes>(
    packed: &Packed,
    bundles: &[Bundle],
    values: &[f32],
    span: Span,
    rows: &mut [Row],
) {
    let (mut reader, t) = (packed.reader(span.from, span.to), L::splat(span.fraction));
    let turn = SlerpWeight::fine(t);
    for bundle in bundles {
        let tracks = Tracks { bundle, values: &values[bundle.first_value..] };
        let [steps] = tracks.read::<L, 1>(0);
        let [from, to] = reader.points(usize::from(bundle.track_count), steps);
        match bundle.shape {
            Shape::Rotation => tracks.write(rotation_at(from).slerp(rotation_at(to), turn).0, rows),
            Shape::Scalar | Shape::Vector => tracks.write((from + (to - from) * t).0, rows),
        }
    }
}

/// The keys on either side of a time. Outside a timeline, both are its nearest key.
#[derive(Clone, Copy)]
struct Span {
    from: usize,
    to: usize,
    seconds: f32,
    fraction: f32,
}

impl Span {
    /// `times` holds `count` keys, then at least [`SEARCH_WINDOW`] other numbers.
    #[inline(always)]
    fn at<L: Lanes>(times: &[f32], count: usize, time: f32) -> Self {
        let passed = count_passed::<L>(times, count, time);
        let (from, to) = (passed.saturating_sub(1), passed.min(count - 1));
        let seconds = times[to] - times[from];
        let fraction = if from < to { (time - times[from]) / seconds } else { 0.0 };
        Self { from, to, seconds, fraction }
    }

    /// The weights of the first key's value and out-tangent, and the second's in-tangent and value.
    #[inline(always)]
    fn hermite_weights(self) -> [f32; 4] {
        let (t, rest) = (self.fraction, 1.0 - self.fraction);
        let arrival = t * t * (3.0 - 2.0 * t);
        [1.0 - arrival, t * rest * rest * self.seconds, -t * t * rest * self.seconds, arrival]
    }
}

/// How many of the first `count` times are not after `time`. It halves the range until one window
/// holds it, and compares that all at once, with no branch that depends on `time`.
#[inline(always)]
fn count_passed<L: Lanes>(times: &[f32], mut count: usize, time: f32) -> usize {
    let mut first = 0;
    while count > SEARCH_WINDOW {
        let half = count / 2;
        first = select_unpredictable(times[first + half] <= time, first + half, first);
        count -= half;
    }
    let mut later = 1_u64 << count;
    for (index, keys) in times[first..][..SEARCH_WINDOW].as_chunks().0.iter().enumerate() {
        later |= u64::from(L::splat(time).less_bits(L::from_array(keys))) << (index * WIDTH);
    }
    first + later.trailing_zeros() as usize
}

/// A bundle and its values. Lanes past its tracks compute on whatever follows, and are not written.
#[derive(Clone, Copy)]
struct Tracks<'a> {
    bundle: &'a Bundle,
    values: &'a [f32],
}

impl Tracks<'_> {
    #[inline(always)]
    fn step<L: Lanes>(self, span: Span, rows: &mut [Row]) {
        match self.bundle.shape {
            Shape::Scalar => self.write(self.read::<L, 1>(span.from), rows),
            Shape::Vector => self.write(self.read::<L, 3>(span.from), rows),
            Shape::Rotation => self.write(self.read::<L, 4>(span.from), rows),
        }
    }

    #[inline(always)]
    fn linear<L: Lanes, const FINE: bool>(self, span: Span, rows: &mut [Row]) {
        match self.bundle.shape {
            Shape::Scalar => self.write(self.lerp::<L, 1>(span), rows),
            Shape::Vector => self.write(self.lerp::<L, 3>(span), rows),
            Shape::Rotation => {
                let (from, to) = (Quaternion(self.read(span.from)), Quaternion(self.read(span.to)));
                let t = L::splat(span.fraction);
                let rotation = match FINE {
                    true => from.slerp(to, SlerpWeight::fine(t)),
                    false => from.slerp(to, SlerpWeight::new(t)),
                };
                self.write(rotation.0, rows);
            }
        }
    }

    #[inline(always)]
    fn cubic<L: Lanes>(self, span: Span, rows: &mut [Row]) {
        match self.bundle.shape {
            Shape::Scalar => self.write(self.hermite::<L, 1>(span), rows),
            Shape::Vector => self.write(self.hermite::<L, 3>(span), rows),
            Shape::Rotation => {
                // A spline from q to -q passes through zero, where the key stands in for it.
                let spline = Quaternion(self.hermite::<L, 4>(span));
                let key = Quaternion(self.read(3 * span.from + 1));
                let least = L::splat(f32::MIN_POSITIVE);
                let rotation = Quaternion::if_less(spline.dot(spline), least, key, spline);
                self.write(rotation.normalize().0, rows);
            }
        }
    }

    #[inline(always)]
    fn lerp<L: Lanes, const N: usize>(self, span: Span) -> [L; N] {
        let (mut value, to) = (self.read::<L, N>(span.from), self.read::<L, N>(span.to));
        for component in 0..N {
            value[component] = value[component].lerp(to[component], L::splat(span.fraction));
        }
        value
    }

    #[inline(always)]
    fn hermite<L: Lanes, const N: usize>(self, span: Span) -> [L; N] {
        let parts = [3 * span.from + 1, 3 * span.from + 2, 3 * span.to, 3 * span.to + 1];
        let mut sum = [L::splat(0.0); N];
        for (part, weight) in parts.into_iter().zip(span.hermite_weights()) {
            let value = self.read::<L, N>(part);
            for component in 0..N {
                sum[component] = sum[component] + value[component] * L::splat(weight);
            }
        }
        sum
    }

    /// Value number `index` of every track, where a value has `N` components.
    #[inline(always)]
    fn read<L: Lanes, const N: usize>(self, index: usize) -> [L; N] {
        let stride = usize::from(self.bundle.track_count);
        let numbers = &self.values[index * N * stride..][..(N - 1) * stride + WIDTH];
        let mut value = [L::splat(0.0); N];
        for (component, lanes) in value.iter_mut().enumerate() {
            let packed = numbers[component * stride..].first_chunk().expect("values are padded");
            *lanes = L::from_array(packed);
        }
        value
    }

    #[inline(always)]
    fn write<L: Lanes, const N: usize>(self, value: [L; N], rows: &mut [Row]) {
        let rows = &mut rows[self.bundle.first_row..][..N];
        for component in 0..N {
            let under = L::load(&rows[component]);
            rows[component] = value[component].spread_over(under, &self.bundle.spread).to_row();
        }
    }
}
