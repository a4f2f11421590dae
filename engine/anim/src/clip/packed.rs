//! The keys of a compressed timeline.
//!
//! Each value is a point of its track's [`Lattice`], and rounding to it is the only loss. The keys
//! are then cut into segments, in which a coordinate is stored as its distance from its lowest, in
//! as many bits as it needs there. All keys of a segment are of one size, so any is found at once.

use crate::simd::{FIELD_BITS, FieldBytes, Fields, Lanes, Quaternion, Real, Vector, WIDTH};
use std::ops::RangeInclusive;

/// The base 2 logarithms of the segment lengths that are tried.
const SEGMENT_SHIFTS: RangeInclusive<u32> = 4..=7;
/// A segment's words start with the place of its first key and the size of each, in bytes.
const HEAD: usize = 2;

/// A track's values as whole multiples of a step.
pub(super) struct Lattice {
    pub step: f32,
    /// One for each key.
    points: Vec<[i32; 3]>,
}

impl Lattice {
    /// `None` if a value is too many steps from zero.
    pub(super) fn new(values: &[[f32; 3]], step: f32) -> Option<Self> {
        const LIMIT: f32 = (1 << (FIELD_BITS - 1)) as f32 - 1.0;
        let fits =
            step.is_normal() && values.as_flattened().iter().all(|it| it.abs() / step < LIMIT);
        let round = |value: &[f32; 3]| value.map(|it| libm::roundf(it / step) as i32);
        fits.then(|| Self { step, points: values.iter().map(round).collect() })
    }
}

/// A unit quaternion's stereographic projection from `w = -1`. It stretches alike in all
/// directions, and a rotation turns by `4 / (1 + |point|²)` radians for each unit that it moves.
pub(super) fn point_of([x, y, z, w]: [f32; 4]) -> [f32; 3] {
    [x, y, z].map(|it| it / (1.0 + w))
}

/// The inverse of [`point_of`].
#[inline(always)]
pub(super) fn rotation_at<R: Real>(point: Vector<R>) -> Quaternion<R> {
    let factor = R::splat(2.0) / (R::splat(1.0) + point.dot(point));
    let Vector([x, y, z]) = point * factor;
    Quaternion([x, y, z, factor - R::splat(1.0)])
}

#[derive(Clone, Debug)]
pub(super) struct Packed {
    /// A segment spans two to this power of gaps between keys. It repeats the next one's first key.
    shift: u32,
    words_per_segment: usize,
    /// By segment: the [`HEAD`], a word of [`Fields`] for each coordinate, and one that ends them.
    /// Coordinates go by bundle, then axis, then track. It ends in padding.
    words: Box<[i32]>,
    /// By segment, then key. It ends in padding.
    bytes: Box<[u8]>,
}

/// One coordinate of one track.
type Column<'a> = (&'a Lattice, usize);

impl Packed {
    /// Takes the tracks of each bundle. `None` if they need over 2 GiB.
    pub(super) fn new(bundles: &[Vec<&Lattice>]) -> Option<Self> {
        let mut columns = Vec::new();
        for bundle in bundles {
            columns.extend((0..3).flat_map(|axis| bundle.iter().map(move |it| (*it, axis))));
        }
        let size = |shift: &u32| -> usize {
            let of_segment = |keys: RangeInclusive<usize>| {
                let bits: u32 = columns.iter().map(|it| range_of(*it, keys.clone()).1).sum();
                size_of::<i32>() * columns.len() + keys.count() * bits.div_ceil(8) as usize
            };
            segments(&columns, *shift).map(of_segment).sum()
        };
        let shift = SEGMENT_SHIFTS.min_by_key(size)?;
        let (mut words, mut bytes) = (Vec::new(), Vec::new());
        for keys in segments(&columns, shift) {
            push_segment(&columns, keys, &mut words, &mut bytes)?;
        }
        words.extend([0; WIDTH]);
        bytes.extend([0; size_of::<FieldBytes>()]);
        let words_per_segment = HEAD + columns.len() + 1;
        Some(Self { shift, words_per_segment, words: words.into(), bytes: bytes.into() })
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.words) + self.bytes.len()
    }

    /// Reads two keys that are neighbours, or the same.
    #[inline(always)]
    pub(super) fn reader(&self, from: usize, to: usize) -> Reader<'_> {
        let segment = to.saturating_sub(1) >> self.shift;
        let (head, fields) = self.words[segment * self.words_per_segment..].split_at(HEAD);
        let (first_key, first_byte, size) = (segment << self.shift, head[0], head[1] as usize);
        let bytes = &self.bytes[first_byte as usize + (from - first_key) * size..];
        Reader { fields, from: bytes, to: &bytes[(to - from) * size..], bit: 0 }
    }
}

fn segments(columns: &[Column<'_>], shift: u32) -> impl Iterator<Item = RangeInclusive<usize>> {
    let last = columns[0].0.points.len() - 1;
    (0..last.max(1)).step_by(1 << shift).map(move |first| first..=last.min(first + (1 << shift)))
}

/// The lowest value among some keys, and the bits that it takes to count up to the others.
fn range_of((lattice, axis): Column<'_>, keys: RangeInclusive<usize>) -> (i32, u32) {
    let values = lattice.points[keys].iter().map(|point| point[axis]);
    let (low, high) = values.fold((i32::MAX, i32::MIN), |(a, b), it| (a.min(it), b.max(it)));
    (low, i32::BITS - (high - low).leading_zeros())
}

fn push_segment(
    columns: &[Column<'_>],
    keys: RangeInclusive<usize>,
    words: &mut Vec<i32>,
    bytes: &mut Vec<u8>,
) -> Option<()> {
    let ranges: Vec<_> = columns.iter().map(|it| range_of(*it, keys.clone())).collect();
    let size = ranges.iter().map(|it| it.1).sum::<u32>().div_ceil(8);
    words.extend([i32::try_from(bytes.len()).ok()?, i32::try_from(size).ok()?]);
    let mut place = 0;
    for (low, width) in ranges.iter().chain([&(0, 0)]) {
        words.push(low << 8 | i32::from(place as u8));
        place += width;
    }
    for key in keys {
        let (mut waiting, mut count) = (0_u32, 0);
        for ((lattice, axis), (low, width)) in columns.iter().zip(&ranges) {
            waiting |= ((lattice.points[key][*axis] - low) as u32) << count;
            count += width;
            while count >= 8 {
                bytes.push(waiting as u8);
                (waiting, count) = (waiting >> 8, count - 8);
            }
        }
        bytes.extend((count > 0).then_some(waiting as u8));
    }
    Some(())
}

/// Goes through the bundles of two keys, in their order.
pub(super) struct Reader<'a> {
    fields: &'a [i32],
    from: &'a [u8],
    to: &'a [u8],
    bit: usize,
}

impl Reader<'_> {
    /// The next bundle's values at both keys. Lanes past its tracks get numbers of no meaning.
    #[inline(always)]
    pub(super) fn points<L: Lanes>(&mut self, track_count: usize, steps: L) -> [Vector<L>; 2] {
        let count = track_count.min(WIDTH);
        let (x, y, z) = (self.axis::<L>(count), self.axis::<L>(count), self.axis::<L>(count));
        [Vector([x[0], y[0], z[0]]) * steps, Vector([x[1], y[1], z[1]]) * steps]
    }

    #[inline(always)]
    fn axis<L: Lanes>(&mut self, track_count: usize) -> [L; 2] {
        let fields: &Fields = self.fields.first_chunk().expect("words are padded");
        let from = self.from[self.bit / 8..].first_chunk().expect("bytes are padded");
        let to = self.to[self.bit / 8..].first_chunk().expect("bytes are padded");
        self.bit += usize::from(fields[track_count].wrapping_sub(fields[0]) as u8);
        self.fields = &self.fields[track_count..];
        L::unpack(fields, [from, to])
    }
}
