//! Numbers that are checked as they are read, so that an error points at the number itself.

use bunraku::prelude::*;
use serde::{Deserialize, Deserializer, de::Error as _};

/// A number from `MIN` to `MAX`.
#[derive(Clone, Copy)]
pub(crate) struct Within<const MIN: i32, const MAX: i32>(pub f32);

pub(crate) type Coordinate = Within<-100_000, 100_000>;
pub(crate) type Amount = Within<0, 100_000>;
pub(crate) type Share = Within<0, 1>;

/// A size or a factor above zero.
#[derive(Clone, Copy)]
pub(crate) struct Positive(pub f32);

/// Exactly `N` values. A plain array would pass over any further ones in silence.
#[derive(Clone, Copy)]
pub(crate) struct Exactly<T, const N: usize>(pub [T; N]);

pub(crate) type Point = Exactly<Coordinate, 3>;
pub(crate) type Size = Exactly<Positive, 3>;
/// Linear.
pub(crate) type Color = Exactly<Share, 3>;

pub(crate) fn number_in<'de, D: Deserializer<'de>>(
    deserializer: D,
    min: f32,
    max: f32,
) -> Result<f32, D::Error> {
    match f32::deserialize(deserializer)? {
        number if (min..=max).contains(&number) => Ok(number),
        number => Err(D::Error::custom(format!("{number} is out of range; give {min} to {max}"))),
    }
}

impl<'de, const MIN: i32, const MAX: i32> Deserialize<'de> for Within<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_in(deserializer, MIN as f32, MAX as f32).map(Self)
    }
}

impl<'de> Deserialize<'de> for Positive {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_in(deserializer, 0.0001, 100_000.0).map(Self)
    }
}

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for Exactly<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let wrong = |all: Vec<T>| D::Error::custom(format!("{} numbers; give {N}", all.len()));
        Vec::deserialize(deserializer)?.try_into().map(Self).map_err(wrong)
    }
}

impl<const MIN: i32, const MAX: i32> From<Within<MIN, MAX>> for f32 {
    fn from(number: Within<MIN, MAX>) -> Self {
        number.0
    }
}

impl From<Positive> for f32 {
    fn from(number: Positive) -> Self {
        number.0
    }
}

impl<T: Into<f32>> From<Exactly<T, 3>> for Vec3 {
    fn from(numbers: Exactly<T, 3>) -> Self {
        Self::from_array(numbers.0.map(Into::into))
    }
}

/// The file's value, if it has one.
pub(crate) fn or<T>(given: Option<impl Into<T>>, default: T) -> T {
    given.map_or(default, Into::into)
}

/// A rotation that is the same on every machine, which the system's sine would not be.
pub(crate) fn turn(axis: Vec3, degrees: f32) -> Quat {
    let (sine, cosine) = libm::sincosf(degrees.to_radians() / 2.0);
    Quat::from_vec4((axis * sine).extend(cosine))
}
