//! Vectors, quaternions and matrices whose components are lanes.

use super::{Lanes, Real, Row, WIDTH};
use glam::Vec4;
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy)]
pub(crate) struct Vector<R>(pub [R; 3]);

impl<R: Real> Vector<R> {
    #[inline(always)]
    pub(crate) fn dot(self, Self(b): Self) -> R {
        self.0[0] * b[0] + self.0[1] * b[1] + self.0[2] * b[2]
    }

    #[inline(always)]
    pub(crate) fn cross(self, Self(b): Self) -> Self {
        let a = self.0;
        Self([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])
    }

    #[inline(always)]
    pub(crate) fn length(self) -> R {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        Self([self.0[0].abs(), self.0[1].abs(), self.0[2].abs()])
    }
}

impl<L: Lanes> Vector<L> {
    #[inline(always)]
    pub(crate) fn load(rows: &[Row; 3]) -> Self {
        Self([L::load(&rows[0]), L::load(&rows[1]), L::load(&rows[2])])
    }

    #[inline(always)]
    pub(crate) fn to_rows(self) -> [Row; 3] {
        [self.0[0].to_row(), self.0[1].to_row(), self.0[2].to_row()]
    }
}

impl<R: Real> Add for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, Self(b): Self) -> Self {
        Self([self.0[0] + b[0], self.0[1] + b[1], self.0[2] + b[2]])
    }
}

impl<R: Real> Sub for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, Self(b): Self) -> Self {
        Self([self.0[0] - b[0], self.0[1] - b[1], self.0[2] - b[2]])
    }
}

impl<R: Real> Mul<R> for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: R) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}

/// Components in the order x, y, z, w.
#[derive(Clone, Copy)]
pub(crate) struct Quaternion<R>(pub [R; 4]);

impl<R: Real> Quaternion<R> {
    #[inline(always)]
    pub(crate) fn dot(self, Self(b): Self) -> R {
        let a = self.0;
        (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
    }

    #[inline(always)]
    pub(crate) fn conjugate(self) -> Self {
        let ([x, y, z, w], zero) = (self.0, R::splat(0.0));
        Self([zero - x, zero - y, zero - z, w])
    }

    /// The length must not be zero.
    #[inline(always)]
    pub(crate) fn normalize(self) -> Self {
        let [x, y, z, w] = self.0;
        // In this form the root and the division, both slow, do not wait for each other.
        let square = self.dot(self);
        let factor = square.sqrt() * (R::splat(1.0) / square);
        Self([x * factor, y * factor, z * factor, w * factor])
    }

    /// `yes` where `value < limit`, else `no`.
    #[inline(always)]
    pub(crate) fn if_less(value: R, limit: R, Self(yes): Self, Self(no): Self) -> Self {
        Self([
            value.if_less(limit, yes[0], no[0]),
            value.if_less(limit, yes[1], no[1]),
            value.if_less(limit, yes[2], no[2]),
            value.if_less(limit, yes[3], no[3]),
        ])
    }

    /// Turns towards `other` at constant speed, the short way; both must be unit quaternions.
    #[inline(always)]
    pub(crate) fn slerp<const N: usize>(self, other: Self, weight: SlerpWeight<R, N>) -> Self {
        let (a, b) = (self.0, other.0);
        let cosine = self.dot(other);
        let t = weight.along_chord(R::splat(1.0) - cosine.abs());
        let (from, to) = (R::splat(1.0) - t, t.times_sign_of(cosine));
        let on_chord = Self([
            a[0] * from + b[0] * to,
            a[1] * from + b[1] * to,
            a[2] * from + b[2] * to,
            a[3] * from + b[3] * to,
        ]);
        on_chord.normalize()
    }

    /// The columns of a unit quaternion's rotation matrix.
    #[inline(always)]
    pub(crate) fn to_axes(self) -> [Vector<R>; 3] {
        let [x, y, z, w] = self.0;
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (xx, yy, zz) = (x * x2, y * y2, z * z2);
        let (xy, xz, yz) = (x * y2, x * z2, y * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        let one = R::splat(1.0);
        [
            Vector([one - (yy + zz), xy + wz, xz - wy]),
            Vector([xy - wz, one - (xx + zz), yz + wx]),
            Vector([xz + wy, yz - wx, one - (xx + yy)]),
        ]
    }
}

impl<R: Real> Mul for Quaternion<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, Self([bx, by, bz, bw]): Self) -> Self {
        let [x, y, z, w] = self.0;
        Self([
            (w * bx + x * bw) + (y * bz - z * by),
            (w * by + y * bw) + (z * bx - x * bz),
            (w * bz + z * bw) + (x * by - y * bx),
            (w * bw - x * bx) - (y * by + z * bz),
        ])
    }
}

/// A weight in `0..=1`, prepared for [`Quaternion::slerp`].
///
/// Slerp is a normalised lerp at a shifted weight: with `u = 2t - 1` and `2a` the angle between the
/// quaternions, the shifted `u` is `tan(ua) / tan(a)`. The shift is fitted as `u (u² - 1)` times a
/// polynomial in `u²` and `1 - cos 2a`, so it is exact at both ends and in the middle.
#[derive(Clone, Copy)]
pub(crate) struct SlerpWeight<R, const N: usize> {
    t: R,
    shift: [R; N],
}

/// A minimax fit: rotations are within 7.5e-5 radians of true slerp up to half a turn apart.
const SHIFT_FIT: [[f32; 3]; 3] = [
    [0.085_523_486, -0.002_088_997_7, 0.006_003_800_3],
    [0.008_174_824, 0.021_340_22, -0.023_172_073],
    [0.013_752_975, 0.005_915_321_4, 0.026_689_366],
];

/// The same, within 2.5e-6 radians.
const FINE_SHIFT_FIT: [[f32; 4]; 5] = [
    [0.083_397_17, 0.000_805_000_5, -0.001_771_387_9, 0.001_688_067_1],
    [0.016_067_408, 0.009_541_759, 0.014_850_031, -0.014_768_18],
    [0.006_821_547_6, 0.026_719_784, -0.036_781_38, 0.042_616_9],
    [-0.001_617_457_7, -0.021_997_776, 0.044_932_153, -0.050_043_356],
    [0.002_625_457_7, 0.011_618_524, -0.015_230_594, 0.023_182_79],
];

impl<R: Real> SlerpWeight<R, 3> {
    #[inline(always)]
    pub(crate) fn new(t: R) -> Self {
        Self::fitted(t, &SHIFT_FIT)
    }
}

impl<R: Real> SlerpWeight<R, 5> {
    #[inline(always)]
    pub(crate) fn fine(t: R) -> Self {
        Self::fitted(t, &FINE_SHIFT_FIT)
    }
}

impl<R: Real, const N: usize> SlerpWeight<R, N> {
    #[inline(always)]
    fn fitted<const M: usize>(t: R, fit: &[[f32; M]; N]) -> Self {
        let u = t + t - R::splat(1.0);
        let square = u * u;
        let mut shift = [u * (square - R::splat(1.0)); N];
        for (term, factors) in shift.iter_mut().zip(fit) {
            let mut sum = R::splat(factors[M - 1]);
            for power in (0..M - 1).rev() {
                sum = R::splat(factors[power]) + square * sum;
            }
            *term = *term * sum;
        }
        Self { t, shift }
    }

    /// The shifted weight, where `gap` is `1 - cos 2a`.
    #[inline(always)]
    fn along_chord(self, gap: R) -> R {
        let mut higher = self.shift[N - 1];
        for power in (1..N - 1).rev() {
            higher = self.shift[power] + gap * higher;
        }
        (self.t + gap * self.shift[0]) + (gap * gap) * higher
    }
}

/// An affine transform, by columns.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<L> {
    pub axes: [Vector<L>; 3],
    pub translation: Vector<L>,
}

impl<L: Lanes> Matrix<L> {
    /// Reads each lane's matrix from its three rows.
    #[inline(always)]
    pub(crate) fn gather(matrices: [&[Vec4; 3]; WIDTH]) -> Self {
        let (x, y, z) = (L::gather(matrices, 0), L::gather(matrices, 1), L::gather(matrices, 2));
        Self {
            axes: [
                Vector([x[0], y[0], z[0]]),
                Vector([x[1], y[1], z[1]]),
                Vector([x[2], y[2], z[2]]),
            ],
            translation: Vector([x[3], y[3], z[3]]),
        }
    }

    #[inline(always)]
    pub(crate) fn transform_point(&self, Vector([x, y, z]): Vector<L>) -> Vector<L> {
        (self.axes[0] * x + self.axes[1] * y) + (self.axes[2] * z + self.translation)
    }

    /// The half size of the bounds of a transformed box of the given half size.
    #[inline(always)]
    pub(crate) fn transform_extent(&self, Vector([x, y, z]): Vector<L>) -> Vector<L> {
        self.axes[0].abs() * x + self.axes[1].abs() * y + self.axes[2].abs() * z
    }
}
