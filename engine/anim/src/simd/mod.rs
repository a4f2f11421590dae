//! Eight-wide arithmetic, with the instruction set chosen at run time.
//!
//! A [`Kernel`] is written once, generic over [`Lanes`]. Every operation is one correctly rounded
//! IEEE operation (nothing fused, nothing approximate), so all lane types give the same bits.
//!
//! Whatever a kernel calls must be `#[inline(always)]` and must not be a closure: only code inlined
//! into the entry point is compiled for the wider instruction set.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
mod geometry;
mod portable;
#[cfg(test)]
mod tests;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec4};
use std::ops::{Add, Div, Mul, Sub};

pub(crate) use geometry::{Matrix, Quaternion, SlerpWeight, Vector};

/// Lanes in a vector, and so joints or slots in a block.
pub(crate) const WIDTH: usize = 8;

/// One number for each lane, in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Row(pub [f32; WIDTH]);

/// Sends packed values to chosen lanes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spread {
    /// The index of each chosen lane's value.
    sources: [u8; WIDTH],
    /// All ones in each chosen lane.
    chosen: [u8; WIDTH],
}

impl Spread {
    /// Sends the first value to the first of `lanes`, and so on.
    pub(crate) fn to(lanes: impl IntoIterator<Item = usize>) -> Self {
        let mut spread = Self::default();
        for (source, lane) in (0..).zip(lanes) {
            spread.sources[lane] = source;
            spread.chosen[lane] = u8::MAX;
        }
        spread
    }

    /// The lanes that it was made of.
    pub(crate) fn lanes(self) -> impl Iterator<Item = usize> {
        (0..WIDTH).filter(move |lane| self.chosen[*lane] != 0)
    }
}

/// Says where an integer of up to [`FIELD_BITS`] bits lies in each lane, and what it counts from.
///
/// A word's low byte is the place of its integer's first bit, modulo 256, and the next word's is
/// where it ends. The other bits are the signed number that the integer is added to.
pub(crate) type Fields = [i32; WIDTH + 1];

pub(crate) const FIELD_BITS: u32 = 24;

/// Holds 32 bits from any of the 256 places that [`Fields`] can name, the lowest first.
pub(crate) type FieldBytes = [u8; 36];

/// Arithmetic on one `f32`, or on several side by side.
pub(crate) trait Real:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    fn splat(value: f32) -> Self;
    fn sqrt(self) -> Self;
    /// `self` negated where the sign bit of `sign` is set.
    fn times_sign_of(self, sign: Self) -> Self;
    /// `yes` where `self < limit`, else (NaN included) `no`.
    fn if_less(self, limit: Self, yes: Self, no: Self) -> Self;

    #[inline(always)]
    fn abs(self) -> Self {
        self.times_sign_of(self)
    }

    /// `other` where either is NaN.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.if_less(other, self, other)
    }

    /// `other` where either is NaN.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        other.if_less(self, self, other)
    }

    /// Exact at `t = 0`, and where both ends are equal.
    #[inline(always)]
    fn lerp(self, other: Self, t: Self) -> Self {
        self + (other - self) * t
    }
}

/// [`WIDTH`] numbers side by side.
pub(crate) trait Lanes: Real {
    fn from_array(values: &[f32; WIDTH]) -> Self;
    fn to_row(self) -> Row;
    /// `under`, with the lanes that `spread` names replaced by the first lanes of `self`.
    fn spread_over(self, under: Self, spread: &Spread) -> Self;
    /// A bit for each lane where `self < limit`, the first lane's lowest.
    fn less_bits(self, limit: Self) -> u32;
    /// The x, y, z and w of one vector for each lane.
    fn transpose(vectors: [Vec4; WIDTH]) -> [Self; 4];
    /// The inverse of [`Lanes::transpose`].
    fn untranspose(components: [Self; 4]) -> [Vec4; WIDTH];
    /// The product of one pair of matrices, with each column summed as `(x + y) + z`.
    fn multiply(left: &Affine3A, right: &Affine3A) -> Affine3A;
    /// The numbers in two records of one layout, whose first byte has the first lane's first bit.
    fn unpack(fields: &Fields, records: [&FieldBytes; 2]) -> [Self; 2];

    #[inline(always)]
    fn load(row: &Row) -> Self {
        Self::from_array(&row.0)
    }

    /// Transposes vector `field` of each lane's record.
    #[inline(always)]
    fn gather(records: [&[Vec4; 3]; WIDTH], field: usize) -> [Self; 4] {
        let mut vectors = [Vec4::ZERO; WIDTH];
        for lane in 0..WIDTH {
            vectors[lane] = records[lane][field];
        }
        Self::transpose(vectors)
    }
}

/// A computation that can run on any lane type.
pub(crate) trait Kernel {
    type Output;

    /// Implementations must be `#[inline(always)]`.
    fn run<L: Lanes>(self) -> Self::Output;
}

/// Runs `kernel` on the best lane type that this processor has.
#[inline]
pub(crate) fn dispatch<K: Kernel>(kernel: K) -> K::Output {
    #[cfg(test)]
    if tests::FORCE_PORTABLE.get() {
        return portable::run(kernel);
    }
    #[cfg(target_arch = "x86_64")]
    return avx2::run_or(kernel, portable::run);
    #[cfg(not(target_arch = "x86_64"))]
    portable::run(kernel)
}

/// The instruction set that poses are computed with on this processor: `"avx2"` or `"portable"`.
///
/// It changes the speed only: results are the same, bit for bit.
pub fn instruction_set() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    if avx2::is_present() {
        return "avx2";
    }
    "portable"
}
