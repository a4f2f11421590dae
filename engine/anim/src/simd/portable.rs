//! Lanes as a plain array, which the compiler maps to the target's baseline vectors.

use super::{FieldBytes, Fields, Kernel, Lanes, Real, Row, Spread, WIDTH};
use glam::{Affine3A, Mat3A, Vec3A, Vec4};
use std::ops::{Add, Div, Mul, Sub};

#[inline(never)]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Portable>()
}

impl Real for f32 {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }

    #[inline(always)]
    fn times_sign_of(self, sign: Self) -> Self {
        f32::from_bits(self.to_bits() ^ (sign.to_bits() & (-0.0_f32).to_bits()))
    }

    #[inline(always)]
    fn if_less(self, limit: Self, yes: Self, no: Self) -> Self {
        if self < limit { yes } else { no }
    }
}

#[derive(Clone, Copy)]
struct Portable([f32; WIDTH]);

/// Evaluates an expression for each lane, with no loop left for the optimiser to unroll.
macro_rules! each {
    ($lane:ident => $value:expr) => {
        each!($lane => $value; 0 1 2 3 4 5 6 7)
    };
    ($lane:ident => $value:expr; $($index:literal)*) => {
        [$({ let $lane: usize = $index; $value }),*]
    };
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl $name for Portable {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(each!(i => self.0[i].$method(other.0[i])))
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);

impl Real for Portable {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([value; WIDTH])
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(each!(i => self.0[i].sqrt()))
    }

    #[inline(always)]
    fn times_sign_of(self, sign: Self) -> Self {
        Self(each!(i => self.0[i].times_sign_of(sign.0[i])))
    }

    #[inline(always)]
    fn if_less(self, limit: Self, yes: Self, no: Self) -> Self {
        Self(each!(i => self.0[i].if_less(limit.0[i], yes.0[i], no.0[i])))
    }
}

impl Lanes for Portable {
    #[inline(always)]
    fn from_array(values: &[f32; WIDTH]) -> Self {
        Self(*values)
    }

    #[inline(always)]
    fn to_row(self) -> Row {
        Row(self.0)
    }

    #[inline(always)]
    fn spread_over(self, under: Self, spread: &Spread) -> Self {
        let moved = each!(i => self.0[usize::from(spread.sources[i]) % WIDTH].to_bits());
        let chosen = each!(i => spread.chosen[i] as i8 as u32);
        Self(each!(i => f32::from_bits(moved[i] & chosen[i] | under.0[i].to_bits() & !chosen[i])))
    }

    #[inline(always)]
    fn less_bits(self, limit: Self) -> u32 {
        each!(i => u32::from(self.0[i] < limit.0[i]) << i).iter().sum()
    }

    #[inline(always)]
    fn transpose(vectors: [Vec4; WIDTH]) -> [Self; 4] {
        [
            Self(each!(i => vectors[i].x)),
            Self(each!(i => vectors[i].y)),
            Self(each!(i => vectors[i].z)),
            Self(each!(i => vectors[i].w)),
        ]
    }

    #[inline(always)]
    fn untranspose([x, y, z, w]: [Self; 4]) -> [Vec4; WIDTH] {
        each!(i => Vec4::new(x.0[i], y.0[i], z.0[i], w.0[i]))
    }

    #[inline(always)]
    fn multiply(left: &Affine3A, right: &Affine3A) -> Affine3A {
        let (Mat3A { x_axis, y_axis, z_axis }, axes) = (left.matrix3, &right.matrix3);
        let turn = |column: Vec3A| x_axis * column.x + y_axis * column.y + z_axis * column.z;
        Affine3A {
            matrix3: Mat3A::from_cols(turn(axes.x_axis), turn(axes.y_axis), turn(axes.z_axis)),
            translation: turn(right.translation) + left.translation,
        }
    }

    #[inline(always)]
    fn unpack(fields: &Fields, [a, b]: [&FieldBytes; 2]) -> [Self; 2] {
        [Self(each!(i => field(fields, i, a))), Self(each!(i => field(fields, i, b)))]
    }
}

#[inline(always)]
fn field(fields: &Fields, lane: usize, record: &FieldBytes) -> f32 {
    let place = usize::from((fields[lane] as u8).wrapping_sub(fields[0] as u8 & !7));
    let width = fields[lane + 1].wrapping_sub(fields[lane]) as u32;
    let bits = i32::from_le_bytes(*record[place / 8..].first_chunk().expect("a record is padded"));
    (fields[lane] >> 8).wrapping_add(bits >> (place % 8) & !(-1_i32).wrapping_shl(width)) as f32
}
