//! The text of a placement, which catalogues and loadouts share.

use crate::Placement;
use bunraku::prelude::*;
use serde::{Deserialize, Deserializer, de};

/// Of catalogues and of loadouts.
pub(crate) const VERSION: u32 = 1;

/// The least and the most that a number may be.
pub(crate) struct Limit(f32, f32);

impl Limit {
    pub(crate) const OFFSET: Self = Self(-10_000.0, 10_000.0);
    pub(crate) const DEGREES: Self = Self(-360.0, 360.0);
    pub(crate) const SCALE: Self = Self(0.0001, 1000.0);
    pub(crate) const SIZE: Self = Self(0.0001, 10_000.0);
    pub(crate) const HEIGHT: Self = Self(0.02, 20.0);

    pub(crate) fn check<const N: usize>(&self, key: &str, values: [f32; N]) -> Result<(), String> {
        let Self(least, most) = *self;
        match values.iter().find(|it| !(least..=most).contains(*it)) {
            Some(it) => Err(format!("{key} cannot be {it}; give a number from {least} to {most}")),
            None => Ok(()),
        }
    }

    fn number<'de, D: Deserializer<'de>>(&self, key: &str, from: D) -> Result<f32, D::Error> {
        let value = f32::deserialize(from)?;
        self.check(key, [value]).map(|()| value).map_err(de::Error::custom)
    }

    /// A `Vec3` would pass over a fourth number in silence.
    fn vector<'de, D: Deserializer<'de>>(&self, key: &str, from: D) -> Result<Vec3, D::Error> {
        let values = <[f32; 3]>::try_from(Vec::deserialize(from)?).map_err(|all| {
            de::Error::custom(format!("{} numbers; give three, as in [0, 0.5, 0]", all.len()))
        })?;
        self.check(key, values).map(|()| values.into()).map_err(de::Error::custom)
    }
}

pub(crate) fn offset<'de, D: Deserializer<'de>>(from: D) -> Result<Vec3, D::Error> {
    Limit::OFFSET.vector("a coordinate", from)
}

pub(crate) fn degrees<'de, D: Deserializer<'de>>(from: D) -> Result<Vec3, D::Error> {
    Limit::DEGREES.vector("an angle", from)
}

pub(crate) fn size<'de, D: Deserializer<'de>>(from: D) -> Result<Vec3, D::Error> {
    Limit::SIZE.vector("a side", from)
}

pub(crate) fn scale<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    Limit::SCALE.number("the scale", from)
}

pub(crate) fn height<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    Limit::HEIGHT.number("the height", from)
}

pub(crate) fn one() -> f32 {
    1.0
}

pub(crate) fn quoted(text: &str) -> toml::Value {
    toml::Value::from(text)
}

/// The tables `OWNER.placement` and, if it burns, `OWNER.placement.fire`.
pub(crate) fn placement_text(owner: &str, placement: &Placement) -> String {
    let Placement { joint, position, degrees, scale, fire } = placement;
    let joint = quoted(joint);
    let mut text = format!(
        "[{owner}.placement]\njoint = {joint}\nposition = {position}\ndegrees = {degrees}\n\
         scale = {scale}\n"
    );
    if let Some(crate::Flames { center, size, degrees, height }) = fire {
        text += &format!(
            "[{owner}.placement.fire]\ncenter = {center}\nsize = {size}\ndegrees = {degrees}\n\
             height = {height}\n"
        );
    }
    text
}
