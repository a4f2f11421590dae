//! An object's `fire`.

use crate::values::{Point, Size, Within, number_in, or};
use bunraku::prelude::*;
use bunraku_fire::{Fire, FireBox};
use serde::{Deserialize, Deserializer};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct FireEntry {
    center: Option<Point>,
    size: Option<Size>,
    intensity: Option<Within<0, 4>>,
    #[serde(deserialize_with = "height")]
    height: Option<f32>,
    temperature: Option<Within<700, 6500>>,
    surface_temperature: Option<Within<0, 6500>>,
    embers: Option<Within<0, 5000>>,
    smoke: Option<Within<0, 10>>,
    light: Option<Within<0, 100>>,
}

fn height<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f32>, D::Error> {
    number_in(deserializer, 0.02, 20.0).map(Some)
}

impl FireEntry {
    pub(crate) fn check(&self) -> Result<(), String> {
        if self.center.is_some() && self.size.is_none() {
            return Err("this object's fire has a `center` and no `size`; add one".into());
        }
        Ok(())
    }

    pub(crate) fn on(&self, instance: &ModelInstance) -> Result<Fire> {
        let region = self.size.map(|size| FireBox::new(or(self.center, Vec3::ZERO), size.into()));
        let mut fire = match region {
            Some(region) => Fire::within(instance, region)?,
            None => Fire::new(instance)?,
        };
        fire.intensity = or(self.intensity, fire.intensity);
        fire.height = or(self.height, fire.height);
        fire.temperature = or(self.temperature, fire.temperature);
        fire.surface_temperature = or(self.surface_temperature, fire.surface_temperature);
        fire.embers = or(self.embers, fire.embers);
        fire.smoke = or(self.smoke, fire.smoke);
        fire.light = or(self.light, fire.light);
        Ok(fire)
    }
}
