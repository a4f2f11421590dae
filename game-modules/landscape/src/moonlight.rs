//! The engine's own settings for a moonlit night.

use bunraku::{
    Settings,
    math::vec3,
    render::{
        GradeSettings, PostSettings, ShadowSettings, SkyKind, SkySettings, SunSettings, ToneCurve,
    },
};

pub(crate) fn apply(settings: &mut Settings) {
    let moon = settings.get_mut::<SunSettings>();
    (moon.azimuth, moon.elevation) = (2.85, 0.3);
    (moon.color, moon.intensity) = (vec3(0.48, 0.69, 1.0), 3.0);

    let sky = settings.get_mut::<SkySettings>();
    (sky.kind, sky.color) = (SkyKind::Night, vec3(0.031, 0.059, 0.108));
    (sky.ambient, sky.haze_distance) = (5.0, 1200.0);

    let shadows = settings.get_mut::<ShadowSettings>();
    (shadows.cascades, shadows.far) = (2, 45.0);

    let post = settings.get_mut::<PostSettings>();
    (post.tone_curve, post.bloom, post.bloom_threshold) = (ToneCurve::Filmic, 0.35, 1.2);

    let grade = settings.get_mut::<GradeSettings>();
    (grade.shadows, grade.highlights) = (vec3(0.006, 0.015, 0.036), vec3(1.03, 1.0, 0.95));
    (grade.vignette, grade.grain) = (0.35, 0.015);
}
