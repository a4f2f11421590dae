//! Lanes in one 256-bit register.
//!
//! [`Avx2`] is private to this file and is named only by [`run`], which is entered only after
//! detection. Its methods therefore run only on processors that have AVX2.

use super::{FieldBytes, Fields, Kernel, Lanes, Real, Row, Spread, WIDTH};
use bytemuck::{Pod, cast, cast_slice, pod_read_unaligned};
use glam::{Affine3A, Vec4};
use std::arch::x86_64::*;
use std::ops::{Add, Div, Mul, Sub};

#[inline]
pub(super) fn is_present() -> bool {
    is_x86_feature_detected!("avx2")
}

/// Runs `kernel` with AVX2, or hands it to `fallback` on a processor without.
#[inline]
pub(super) fn run_or<K: Kernel>(kernel: K, fallback: impl FnOnce(K) -> K::Output) -> K::Output {
    if is_present() {
        // SAFETY: AVX2 was just detected.
        unsafe { run(kernel) }
    } else {
        fallback(kernel)
    }
}

#[target_feature(enable = "avx2")]
fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2>()
}

#[derive(Clone, Copy)]
struct Avx2(__m256);

/// Evaluates intrinsics that take no pointer.
macro_rules! avx2 {
    ($intrinsics:expr) => {
        // SAFETY: these intrinsics only need AVX2, which is present wherever `Avx2` is used.
        unsafe { $intrinsics }
    };
}

macro_rules! operator {
    ($name:ident, $method:ident, $intrinsic:ident) => {
        impl $name for Avx2 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx2!($intrinsic(self.0, other.0)))
            }
        }
    };
}

operator!(Add, add, _mm256_add_ps);
operator!(Sub, sub, _mm256_sub_ps);
operator!(Mul, mul, _mm256_mul_ps);
operator!(Div, div, _mm256_div_ps);

impl Real for Avx2 {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(avx2!(_mm256_set1_ps(value)))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(avx2!(_mm256_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn times_sign_of(self, sign: Self) -> Self {
        Self(avx2!(_mm256_xor_ps(self.0, _mm256_and_ps(sign.0, _mm256_set1_ps(-0.0)))))
    }

    #[inline(always)]
    fn if_less(self, limit: Self, yes: Self, no: Self) -> Self {
        Self(avx2!(_mm256_blendv_ps(no.0, yes.0, _mm256_cmp_ps::<_CMP_LT_OQ>(self.0, limit.0))))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(avx2!(_mm256_andnot_ps(_mm256_set1_ps(-0.0), self.0)))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(avx2!(_mm256_min_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(avx2!(_mm256_max_ps(self.0, other.0)))
    }
}

impl Lanes for Avx2 {
    #[inline(always)]
    fn from_array(values: &[f32; WIDTH]) -> Self {
        // SAFETY: AVX2 is present, and the array holds the eight floats that are read.
        Self(unsafe { _mm256_loadu_ps(values.as_ptr()) })
    }

    #[inline(always)]
    fn to_row(self) -> Row {
        cast(self.0)
    }

    #[inline(always)]
    fn spread_over(self, under: Self, spread: &Spread) -> Self {
        // Not a blend: that would be compiled to a masked store, which is slow on many processors.
        let chosen = cast(widen(spread.chosen));
        Self(avx2!({
            let moved = _mm256_permutevar8x32_ps(self.0, widen(spread.sources));
            _mm256_or_ps(_mm256_and_ps(chosen, moved), _mm256_andnot_ps(chosen, under.0))
        }))
    }

    #[inline(always)]
    fn less_bits(self, limit: Self) -> u32 {
        avx2!(_mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, limit.0))) as u32
    }

    #[inline(always)]
    fn transpose(v: [Vec4; WIDTH]) -> [Self; 4] {
        transpose_halves([join(v[0], v[4]), join(v[1], v[5]), join(v[2], v[6]), join(v[3], v[7])])
    }

    #[inline(always)]
    fn untranspose(components: [Self; 4]) -> [Vec4; WIDTH] {
        let [a, b, c, d] = transpose_halves(components);
        let [a, b, c, d]: [[Vec4; 2]; 4] = [cast(a.0), cast(b.0), cast(c.0), cast(d.0)];
        [a[0], b[0], c[0], d[0], a[1], b[1], c[1], d[1]]
    }

    #[inline(always)]
    fn multiply(left: &Affine3A, right: &Affine3A) -> Affine3A {
        let [x, y, z, translation]: [Vec4; 4] = cast(*left);
        let axes = [join(x, x), join(y, y), join(z, z)];
        let [first, second]: [__m256; 2] = cast(*right);
        // Adding -0 changes no bit of the third axis.
        let offset = join(Vec4::splat(-0.0), translation);
        cast([turn_columns(axes, first).0, (turn_columns(axes, second) + offset).0])
    }

    #[inline(always)]
    fn unpack(fields: &Fields, records: [&FieldBytes; 2]) -> [Self; 2] {
        let (starts, ends) = (integers(&fields[..WIDTH]), integers(&fields[1..]));
        let mut numbers = [Self::splat(0.0); 2];
        avx2!({
            let (byte, word_bits) = (_mm256_set1_epi32(255), _mm256_set1_epi32(32));
            let origin = _mm256_andnot_si256(_mm256_set1_epi32(7), _mm256_set1_epi32(fields[0]));
            let places = _mm256_sub_epi32(starts, origin);
            let widths = _mm256_and_si256(_mm256_sub_epi32(ends, starts), byte);
            let above = _mm256_sllv_epi32(_mm256_set1_epi32(-1), widths);
            // A permutation reads only the three low bits of each index.
            let words = _mm256_srli_epi32::<5>(places);
            let down = _mm256_and_si256(places, _mm256_set1_epi32(31));
            let (up, bases) = (_mm256_sub_epi32(word_bits, down), _mm256_srai_epi32::<8>(starts));
            for (number, record) in numbers.iter_mut().zip(records) {
                let low = _mm256_permutevar8x32_epi32(integers(&record[..32]), words);
                let high = _mm256_permutevar8x32_epi32(integers(&record[4..]), words);
                let bits =
                    _mm256_or_si256(_mm256_srlv_epi32(low, down), _mm256_sllv_epi32(high, up));
                let sum = _mm256_add_epi32(bases, _mm256_andnot_si256(above, bits));
                *number = Self(_mm256_cvtepi32_ps(sum));
            }
        });
        numbers
    }
}

/// Reads a slice of 32 bytes.
#[inline(always)]
fn integers<T: Pod>(values: &[T]) -> __m256i {
    pod_read_unaligned(cast_slice(values))
}

/// Extends each byte's sign.
#[inline(always)]
fn widen(bytes: [u8; WIDTH]) -> __m256i {
    avx2!(_mm256_cvtepi8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(bytes))))
}

#[inline(always)]
fn join(low: Vec4, high: Vec4) -> Avx2 {
    Avx2(avx2!(_mm256_set_m128(cast(high), cast(low))))
}

/// Multiplies the column in each half by a matrix whose axes fill both halves.
#[inline(always)]
fn turn_columns([x, y, z]: [Avx2; 3], columns: __m256) -> Avx2 {
    x * Avx2(avx2!(_mm256_permute_ps::<0b00_00_00_00>(columns)))
        + y * Avx2(avx2!(_mm256_permute_ps::<0b01_01_01_01>(columns)))
        + z * Avx2(avx2!(_mm256_permute_ps::<0b10_10_10_10>(columns)))
}

/// Transposes the 4x4 matrix in the low halves, and the one in the high halves.
#[inline(always)]
fn transpose_halves([a, b, c, d]: [Avx2; 4]) -> [Avx2; 4] {
    avx2!({
        let (ab_low, ab_high) = (_mm256_unpacklo_ps(a.0, b.0), _mm256_unpackhi_ps(a.0, b.0));
        let (cd_low, cd_high) = (_mm256_unpacklo_ps(c.0, d.0), _mm256_unpackhi_ps(c.0, d.0));
        [
            Avx2(_mm256_shuffle_ps::<0b01_00_01_00>(ab_low, cd_low)),
            Avx2(_mm256_shuffle_ps::<0b11_10_11_10>(ab_low, cd_low)),
            Avx2(_mm256_shuffle_ps::<0b01_00_01_00>(ab_high, cd_high)),
            Avx2(_mm256_shuffle_ps::<0b11_10_11_10>(ab_high, cd_high)),
        ]
    })
}
