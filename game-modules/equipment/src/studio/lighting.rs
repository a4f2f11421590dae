//! The set's three lights, and the look of its camera.

use super::StudioSettings;
use crate::placement::rotation_of;
use bunraku::render::{GradeSettings, PostSettings, ShadowSettings, SkyKind, SkySettings};
use bunraku::{Settings, math::vec3, prelude::*, render::SunSettings};

/// A lamp's metres from the chest of a body of the usual height.
const DISTANCE: f32 = 5.0;
const CHEST: Vec3 = vec3(0.0, 1.05, 0.0);

/// The degrees above the chest and round from the camera, and the colour. The first is the key.
pub(super) const LAMPS: [(f32, f32, Vec3); 3] = [
    (40.0, -34.0, vec3(1.0, 0.92, 0.8)),
    (32.0, 138.0, vec3(0.5, 0.7, 1.0)),
    (36.0, -132.0, vec3(0.85, 0.8, 0.8)),
];

/// They go round with the camera, so that the side that is looked at is lit.
pub(super) fn lamp(
    index: usize,
    settings: &StudioSettings,
    yaw: f32,
    size: f32,
) -> (SpotLight, Transform) {
    let (height, round, color) = LAMPS[index];
    let rotation = rotation_of(vec3(-height, round + yaw.to_degrees(), 0.0));
    let place = Transform::from_translation(CHEST + rotation * Vec3::Z * DISTANCE);
    let (irradiance, distance) =
        (if index == 0 { settings.key } else { settings.rim }, DISTANCE * size);
    let mut light = SpotLight::new(color, irradiance * distance * distance)
        .with_range(4.0 * distance)
        .with_cone(0.22, if index == 0 { 0.56 } else { 0.38 });
    light.casts_shadows = index == 0;
    (light, place.with_rotation(rotation))
}

pub(super) type Look = (SunSettings, SkySettings, ShadowSettings, PostSettings, GradeSettings);

/// What is a matter of quality stays the game's.
pub(super) fn look(settings: &Settings) -> Look {
    let own = settings.get::<StudioSettings>();
    let mut sun = SunSettings::default();
    sun.intensity = 0.0;
    let mut sky = SkySettings::default();
    (sky.kind, sky.color) = (SkyKind::Night, vec3(0.9, 0.94, 1.0));
    sky.intensity = own.fill;
    let mut shadows = settings.get::<ShadowSettings>().clone();
    shadows.cascades = 0;
    let mut post = PostSettings::default();
    post.exposure = own.exposure;
    post.anti_aliasing = settings.get::<PostSettings>().anti_aliasing;
    let mut grade = GradeSettings::default();
    (grade.contrast, grade.saturation) = (own.contrast, own.saturation);
    grade.vignette = own.vignette;
    (sun, sky, shadows, post, grade)
}
