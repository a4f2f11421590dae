//! The light that a fire casts.

use crate::{Fire, black_body, wake::Wake};
use bunraku::{Random, prelude::*};

/// The intensity of a fire of one square metre and one metre's height, at [`USUAL_KELVIN`].
const BRIGHTNESS: f32 = 18.0;
const USUAL_KELVIN: f32 = 2000.0;
/// Eyes adapt to firelight, and see it as the light of something hotter by this factor.
const ADAPTATION: f32 = 1.3;
/// The irradiance at the end of its range.
const FAINTEST: f32 = 0.04;

/// In the midst of the flames, relative to the entity. `None` while the fire is out.
pub(crate) fn place(fire: &Fire, wake: &Wake) -> Option<Vec3> {
    let offset = wake.middle() + Vec3::Y * (0.4 * fire.height);
    let local = (wake.place.matrix3.inverse() * offset.as_dvec3()).as_vec3();
    (!wake.steps.is_empty() && local.is_finite()).then_some(local)
}

pub(crate) fn of(fire: &Fire, wake: &Wake, factor: f32) -> PointLight {
    let footprint = fire.fuel.footprint(wake.scale(), 0.1 * fire.height);
    let heat = (fire.temperature / USUAL_KELVIN).powi(4);
    let steady = BRIGHTNESS * fire.light * heat * (footprint * fire.height).sqrt();
    let color = black_body(fire.temperature * ADAPTATION);
    let mut light =
        PointLight::new(color / color.max_element(), steady * wake.recent_intensity() * factor);
    // A fire is no point: nothing near it is lit much more than the rest.
    light.radius = 0.5 * fire.height + 0.8 * footprint.sqrt();
    light.with_range((steady / FAINTEST).sqrt().max(2.0 * light.radius))
}

/// About 1, after some lives of the flames.
pub(crate) fn flicker(lives: f64) -> f32 {
    let wave = |pace: f64| {
        let phase = lives * pace;
        let level = |offset: i64| {
            let key = (phase.floor() as i64 + offset) as u64 ^ pace.to_bits();
            Random::new(key).between(-1.0..1.0)
        };
        let share = phase.rem_euclid(1.0) as f32;
        level(0) + (level(1) - level(0)) * share * share * (3.0 - 2.0 * share)
    };
    1.0 + 0.1 * wave(1.4) + 0.13 * wave(3.7) + 0.06 * wave(8.2)
}
