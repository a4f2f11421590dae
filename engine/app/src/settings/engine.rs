//! The keys of the engine's own settings.

use super::{Field, Section, Settings};
use crate::{DisplaySettings, InputSettings};
use bunraku_assets::HdrImage;
use bunraku_render::{
    GradeSettings, MeshSettings, PostSettings, RenderSettings, ShadowFilter, ShadowSettings,
    SkinningStage, SkyKind, SkySettings, SunSettings, ToneCurve,
};

/// A little over a turn and a quarter turn, so that rounded values of those are in range.
const TURN: f32 = 6.3;
const QUARTER_TURN: f32 = 1.58;

impl Settings {
    pub(crate) fn of_engine() -> Self {
        let RenderSettings { meshes, sun, sky, shadows, post, grade, .. } =
            RenderSettings::default();
        let sections: Vec<Box<dyn super::AnySection>> = vec![
            Box::new(meshes),
            Box::new(sun),
            Box::new(sky),
            Box::new(shadows),
            Box::new(post),
            Box::new(grade),
            Box::new(DisplaySettings::default()),
            Box::new(InputSettings::default()),
        ];
        Self {
            types: sections.iter().map(|it| (&**it as &dyn std::any::Any).type_id()).collect(),
            sections,
            chosen: Default::default(),
            kept_elsewhere: Default::default(),
            defaults: Default::default(),
            presets: Vec::new(),
        }
    }

    pub(crate) fn copy_to(&self, render: &mut RenderSettings) {
        render.meshes.clone_from(self.get());
        render.sun.clone_from(self.get());
        render.sky.clone_from(self.get());
        render.shadows.clone_from(self.get());
        render.post.clone_from(self.get());
        render.grade.clone_from(self.get());
    }
}

impl Section for MeshSettings {
    const NAME: &str = "meshes";

    fn fields(&mut self) -> Vec<Field<'_>> {
        let stages = &[("compute", SkinningStage::Compute), ("vertex", SkinningStage::Vertex)];
        vec![
            Field::number("lod_error", &mut self.lod_error, 0.0..=64.0)
                .unit("pixels")
                .about("The error that a level of detail stays under; 0 draws every triangle"),
            Field::choice("skinning", &mut self.skinning, stages)
                .rebuilds()
                .about("The shader stage that skins"),
            Field::integer("pool_mib", &mut self.pool_mib, 0..=4096)
                .unit("MiB")
                .rebuilds()
                .about("The most memory for skinned vertices"),
            Field::toggle("depth_prepass", &mut self.depth_prepass)
                .rebuilds()
                .about("Draws depth before colour"),
            Field::integer("anisotropy", &mut self.anisotropy, 1..=16)
                .at_start()
                .about("Texture samples at grazing angles, for models loaded afterwards"),
        ]
    }
}

impl Section for SunSettings {
    const NAME: &str = "sun";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::number("azimuth", &mut self.azimuth, -TURN..=TURN)
                .unit("radians")
                .about("From +Z toward +X"),
            Field::number("elevation", &mut self.elevation, -QUARTER_TURN..=QUARTER_TURN)
                .unit("radians")
                .about("Above the horizon"),
            Field::color("color", &mut self.color, 0.0..=1.0).about("Linear colour"),
            Field::number("intensity", &mut self.intensity, 0.0..=10_000.0)
                .about("Irradiance; at 3.14 a white surface has radiance 1"),
        ]
    }
}

impl Section for SkySettings {
    const NAME: &str = "sky";

    fn fields(&mut self) -> Vec<Field<'_>> {
        let kinds = &[
            ("daylight", SkyKind::Daylight),
            ("uniform", SkyKind::Uniform),
            ("night", SkyKind::Night),
        ];
        vec![
            Field::choice("kind", &mut self.kind, kinds).about("The sky when there is no file"),
            Field::color("color", &mut self.color, 0.0..=10_000.0)
                .about("The radiance of a uniform sky, or of the night's horizon"),
            Field::checked_text("file", &mut self.file, |path| Ok(HdrImage::load(path).map(drop)?))
                .rebuilds()
                .about("An equirectangular .hdr image"),
            Field::number("rotation", &mut self.rotation, -TURN..=TURN)
                .unit("radians")
                .about("Turns the image about +Y"),
            Field::toggle("sun_from_file", &mut self.sun_from_file)
                .about("Takes the sun from the image"),
            Field::number("intensity", &mut self.intensity, 0.0..=10_000.0)
                .about("Multiplies the sky"),
            Field::number("ambient", &mut self.ambient, 0.0..=100.0)
                .about("Multiplies the sky's light on rough surfaces"),
            Field::number("haze_distance", &mut self.haze_distance, 0.0..=1e7)
                .unit("m")
                .about("Where things have faded 63% into the sky; 0 is clear air"),
        ]
    }
}

impl Section for ShadowSettings {
    const NAME: &str = "shadows";

    fn fields(&mut self) -> Vec<Field<'_>> {
        let filters = &[("narrow", ShadowFilter::Narrow), ("wide", ShadowFilter::Wide)];
        vec![
            Field::integer("cascades", &mut self.cascades, 0..=4)
                .about("0 turns the sun's shadows off"),
            Field::integer("size", &mut self.size, 64..=8192)
                .rebuilds()
                .unit("texels")
                .about("The side of each cascade"),
            Field::number("near", &mut self.near, 0.0..=1e7)
                .unit("m")
                .about("The view depth from which they are sure to show"),
            Field::number("far", &mut self.far, 0.0..=1e7)
                .unit("m")
                .about("The view depth where they end"),
            Field::choice("filter", &mut self.filter, filters)
                .about("Softens over 4x4 or 6x6 texels"),
            Field::integer("spots", &mut self.spots, 0..=4)
                .about("How many spot lights cast shadows"),
            Field::integer("spot_size", &mut self.spot_size, 64..=8192)
                .rebuilds()
                .unit("texels")
                .about("The side of each spot light's map"),
        ]
    }
}

impl Section for PostSettings {
    const NAME: &str = "post";

    fn fields(&mut self) -> Vec<Field<'_>> {
        let curves = &[
            ("neutral", ToneCurve::Neutral),
            ("filmic", ToneCurve::Filmic),
            ("linear", ToneCurve::Linear),
        ];
        vec![
            Field::number("exposure", &mut self.exposure, -16.0..=16.0)
                .unit("stops")
                .about("Brightness"),
            Field::number("bloom", &mut self.bloom, 0.0..=4.0)
                .about("The share of bright light that spreads"),
            Field::number("bloom_threshold", &mut self.bloom_threshold, 0.0..=100.0)
                .about("The exposed radiance around which light blooms"),
            Field::choice("tone_curve", &mut self.tone_curve, curves)
                .about("How highlights are compressed"),
            Field::toggle("anti_aliasing", &mut self.anti_aliasing).about("Smooths edges"),
        ]
    }
}

impl Section for GradeSettings {
    const NAME: &str = "grade";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::color("tint", &mut self.tint, 0.0..=4.0)
                .about("Multiplies radiance before the tone curve"),
            Field::number("contrast", &mut self.contrast, 0.5..=1.5).about("The slope at mid grey"),
            Field::number("saturation", &mut self.saturation, 0.0..=3.0).about("0 is grey"),
            Field::vector("shadows", &mut self.shadows, 0.0..=1.0)
                .about("What black becomes, in sRGB"),
            Field::vector("highlights", &mut self.highlights, 0.0..=2.0)
                .about("What white becomes, in sRGB"),
            Field::number("vignette", &mut self.vignette, 0.0..=1.0)
                .about("The share of light that the corners lose"),
            Field::number("grain", &mut self.grain, 0.0..=1.0)
                .about("The share of a pixel's value by which film grain moves it"),
        ]
    }
}
