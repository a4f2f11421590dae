//! An object's `light`.

use crate::values::{Amount, Color, Exactly, Positive, Within, or};
use bunraku::{ecs::EntityBuilder, prelude::*};
use serde::Deserialize;

const WIDEST_CONE: f32 = 1.4;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LightEntry {
    intensity: Amount,
    color: Option<Color>,
    range: Option<Positive>,
    cone: Option<Exactly<Within<0, 360>, 2>>,
    shadow: Option<bool>,
}

impl LightEntry {
    pub(crate) fn check(&self) -> Result<(), String> {
        match self.cone {
            Some(Exactly([inner, outer])) if inner.0 >= outer.0 || outer.0 > WIDEST_CONE => {
                Err(format!(
                    "this object's `cone` is wrong; give two rising radians up to {WIDEST_CONE}"
                ))
            }
            None if self.shadow == Some(true) => {
                Err("a point light casts no shadow; give this one a `cone`".into())
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn add_to(&self, parts: &mut EntityBuilder) {
        let color = or(self.color, Vec3::ONE);
        if let Some(Exactly([inner, outer])) = self.cone {
            let mut light = SpotLight::new(color, self.intensity.0).with_cone(inner.0, outer.0);
            light.range = or(self.range, light.range);
            light.casts_shadows = self.shadow.unwrap_or(true);
            parts.add(light);
        } else {
            let mut light = PointLight::new(color, self.intensity.0);
            light.range = or(self.range, light.range);
            parts.add(light);
        }
    }
}
