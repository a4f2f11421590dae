//! Refuses a layer that would draw nothing or nonsense.

use super::{
    Shape,
    layer::{Between, Recipe},
};
use std::ops::RangeInclusive;

/// As in `motion.glsl`.
pub(super) const MAX_KEYS: usize = 8;
const MOST: f32 = 1e7;
const ANY: RangeInclusive<f32> = -MOST..=MOST;
const POSITIVE: RangeInclusive<f32> = 0.0..=MOST;
/// The largest colour that a half-float target holds.
const RADIANCE: RangeInclusive<f32> = 0.0..=60_000.0;

/// The key of a field, and what is wrong with it, with the repair.
pub(super) type Fault = (&'static str, String);

fn within(key: &'static str, values: &[f32], range: RangeInclusive<f32>) -> Result<(), Fault> {
    let Some(value) = values.iter().find(|value| !range.contains(value)) else { return Ok(()) };
    Err((key, format!("{value} is out of range; give {} to {}", range.start(), range.end())))
}

fn rising(key: &'static str, pair: Between, range: RangeInclusive<f32>) -> Result<(), Fault> {
    let Between(least, most) = pair;
    within(key, &[least, most], range)?;
    require(key, least <= most, &format!("{least} is above {most}; give the lesser first"))
}

fn require(key: &'static str, holds: bool, problem: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err((key, problem.to_owned())) }
}

fn whole(key: &'static str, values: &[f32], range: RangeInclusive<f32>) -> Result<(), Fault> {
    within(key, values, range)?;
    require(key, values.iter().all(|it| it.fract() == 0.0), "give a whole number")
}

fn curve<const N: usize>(key: &'static str, keys: &[[f32; N]]) -> Result<(), Fault> {
    let count = keys.len();
    let problem = format!("there are {count} keys; give 1 to {MAX_KEYS}");
    require(key, (1..=MAX_KEYS).contains(&count), &problem)?;
    for row in keys {
        within(key, &row[..1], 0.0..=1.0)?;
        within(key, &row[1..], RADIANCE)?;
    }
    require(key, keys.is_sorted_by_key(|row| row[0]), "put the keys in the order of their times")
}

impl Recipe {
    pub(super) fn check(&self) -> Result<(), Fault> {
        self.check_births()?;
        self.check_motion()?;
        self.check_appearance()?;
        let gives_some = self.rate + self.rate_per_metre > 0.0 || !self.bursts.is_empty();
        require("rate", gives_some, "the layer gives no particles; give it a rate or bursts")
    }

    fn check_births(&self) -> Result<(), Fault> {
        match self.shape {
            Shape::Point => {}
            Shape::Ball(it) | Shape::Disc(it) | Shape::Ring(it) => {
                within("shape", &[it], POSITIVE)?;
            }
            Shape::Box(size) => within("shape", &size.to_array(), POSITIVE)?,
        }
        within("rate", &[self.rate], POSITIVE)?;
        within("rate_per_metre", &[self.rate_per_metre], POSITIVE)?;
        within("during", &self.during[..1], POSITIVE)?;
        rising("during", Between(self.during[0], self.during[1]), 0.0..=f32::INFINITY)?;
        for [time, count] in &self.bursts {
            within("bursts", &[*time], POSITIVE)?;
            whole("bursts", &[*count], POSITIVE)?;
        }
        within("repeat", self.repeat.as_slice(), 0.01..=MOST)?;
        rising("life", self.life, 0.001..=600.0)
    }

    fn check_motion(&self) -> Result<(), Fault> {
        rising("speed", self.speed, ANY)?;
        within("direction", &self.direction.to_array(), ANY)?;
        let has_length = self.direction.try_normalize().is_some();
        require(
            "direction",
            has_length,
            "it has no length; for every way, give a spread of 3.1416",
        )?;
        within("spread", &[self.spread], 0.0..=3.15)
            .map_err(|(key, problem)| (key, problem + " radians"))?;
        rising("outward_speed", self.outward_speed, ANY)?;
        within("inherited_velocity", &[self.inherited_velocity], -10.0..=10.0)?;
        within("gravity", &self.gravity.to_array(), ANY)?;
        within("drag", &[self.drag], 0.0..=1000.0)?;
        within("wind", &self.wind.to_array(), ANY)?;
        let is_felt = self.drag > 0.0 || self.wind.length() == 0.0;
        require("wind", is_felt, "it acts through the drag; give a drag above 0")?;
        within("turbulence", &[self.turbulence], POSITIVE)?;
        within("turbulence_size", &[self.turbulence_size], 0.001..=MOST)
    }

    fn check_appearance(&self) -> Result<(), Fault> {
        rising("size", self.size, POSITIVE)?;
        curve("size_over_life", &self.size_over_life)?;
        curve("color_over_life", &self.color_over_life)?;
        let alphas = self.color_over_life.iter().map(|key| key[4]);
        within("color_over_life", &alphas.collect::<Vec<_>>(), 0.0..=1.0)
            .map_err(|(key, problem)| (key, problem + " for alpha"))?;
        rising("spin", self.spin, ANY)?;
        within("tumble", &[self.tumble], POSITIVE)?;
        within("stretch", &[self.stretch], POSITIVE)?;
        whole("frames", &self.frames, 1.0..=256.0)?;
        let can_be_cut = self.frames == [1.0; 2] || matches!(self.look, super::Look::Image(_));
        require("frames", can_be_cut, "only an image has frames; give one")?;
        within("softness", &[self.softness], POSITIVE)
    }
}
