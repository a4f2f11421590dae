//! The background and the ambient light. A sky is filtered once, when its settings change.

mod cube;
mod daylight;
mod night;
mod panorama;

use crate::{COLOR_FORMAT, DEPTH_FORMAT, RenderError, RenderSettings, SkyKind};
use bunraku_assets::HdrImage;
use bunraku_gpu::{self as gpu, Blend, Device, RasterDesc, RasterPipeline, SamplerDesc, vk};
use bunraku_graph::{FrameGraph, RasterCommands};
use bunraku_shaders::render::{FULLSCREEN_VERT, SKY_FRAG};
use glam::Vec3;
use panorama::{Panorama, Sun};

/// A sky that follows the sun is filtered again once the sun has moved this far, in radians.
const SUN_TOLERANCE: f32 = 0.01;
/// The drawn disc's radiance for each unit of sunlight. The true figure would flood the bloom.
const DISC_BRIGHTNESS: f32 = 20.0;

/// The sun and the sky, as shading needs them.
pub(crate) struct Daylight {
    pub(crate) sun_direction: Vec3,
    pub(crate) sun_color: Vec3,
    pub(crate) harmonics: [Vec3; 9],
    /// 0 for a uniform sky.
    pub(crate) last_mip: u32,
    /// Multiplies what the cube map holds.
    pub(crate) map_scale: f32,
}

/// What a filtered sky was made from.
#[derive(PartialEq)]
enum Source {
    Uniform(Vec3),
    Daylight { sun: Vec3 },
    Night { moon: Vec3, horizon: Vec3 },
    File { path: String, rotation: f32, takes_sun: bool },
}

struct Filtered {
    source: Source,
    map: gpu::Image,
    harmonics: [Vec3; 9],
    /// The light that was taken out of an image, to be shone as the sun.
    sun: Option<Sun>,
}

pub(crate) struct Sky {
    pipeline: RasterPipeline,
    filtered: Option<Filtered>,
}

/// Fills what no mesh covers.
pub(crate) struct Background<'a> {
    /// Absent for a uniform sky, which the clear draws, and for one that a module draws.
    pipeline: Option<&'a RasterPipeline>,
    color: Vec3,
    disc_brightness: f32,
}

impl Sky {
    pub(crate) fn new(device: &Device) -> Result<Self, RenderError> {
        let desc = RasterDesc::new(FULLSCREEN_VERT)
            .fragment(SKY_FRAG)
            .color(COLOR_FORMAT, Blend::Replace)
            .depth(DEPTH_FORMAT, vk::CompareOp::GREATER_OR_EQUAL, false);
        Ok(Self { pipeline: device.raster_pipeline("sky", &desc)?, filtered: None })
    }

    /// Offers the sky's cube map to every pass.
    pub(crate) fn share(
        &mut self,
        graph: &mut FrameGraph,
        settings: &RenderSettings,
    ) -> Result<Daylight, RenderError> {
        let filtered = match self.filtered.take().filter(|it| it.source.serves(settings)) {
            Some(filtered) => filtered,
            None => Filtered::new(graph, Source::of(settings))?,
        };
        let filtered = self.filtered.insert(filtered);
        let map = graph.import_image("sky map", &filtered.map);
        graph.share_image("sky_map", map, SamplerDesc::LINEAR_CLAMP);

        let (sun, intensity) = (&settings.sun, settings.sky.intensity);
        let own = Sun { direction: sun.direction(), irradiance: sun.color * sun.intensity };
        let sun = match (&filtered.source, filtered.sun) {
            (_, Some(sun)) => Sun { irradiance: sun.irradiance * intensity, ..sun },
            (Source::Daylight { .. }, _) => {
                Sun { irradiance: own.irradiance * daylight::transmittance(own.direction), ..own }
            }
            _ => own,
        };
        Ok(Daylight {
            sun_direction: sun.direction,
            sun_color: sun.irradiance,
            harmonics: filtered.harmonics.map(|band| band * (intensity * settings.sky.ambient)),
            last_mip: filtered.map.desc().mip_count() - 1,
            map_scale: intensity,
        })
    }

    pub(crate) fn background(&self, daylight: &Daylight, is_drawn: bool) -> Background<'_> {
        let source = self.filtered.as_ref().map(|it| &it.source);
        let has_disc = matches!(source, Some(Source::Daylight { .. } | Source::Night { .. }));
        let mean = self.filtered.as_ref().map_or(Vec3::ZERO, |it| it.harmonics[0]);
        Background {
            pipeline: (is_drawn && daylight.last_mip > 0).then_some(&self.pipeline),
            color: mean * daylight.map_scale,
            disc_brightness: if has_disc { DISC_BRIGHTNESS } else { 0.0 },
        }
    }
}

impl Background<'_> {
    pub(crate) fn clear_color(&self) -> [f32; 4] {
        self.color.extend(1.0).to_array()
    }

    pub(crate) fn draw(&self, commands: &mut RasterCommands<'_>) {
        if let Some(pipeline) = self.pipeline {
            commands.pipeline(pipeline);
            commands.constants(self.disc_brightness);
            commands.draw(0..3, 0..1);
        }
    }
}

impl Source {
    fn of(settings: &RenderSettings) -> Self {
        let sky = &settings.sky;
        match sky.kind {
            _ if !sky.file.is_empty() => Self::File {
                path: sky.file.clone(),
                rotation: sky.rotation,
                takes_sun: sky.sun_from_file,
            },
            SkyKind::Daylight => Self::Daylight { sun: settings.sun.direction() },
            SkyKind::Uniform => Self::Uniform(sky.color),
            SkyKind::Night => Self::Night { moon: settings.sun.direction(), horizon: sky.color },
        }
    }

    fn serves(&self, settings: &RenderSettings) -> bool {
        match (self, Self::of(settings)) {
            (Self::Daylight { sun }, Self::Daylight { sun: now }) => {
                sun.distance(now) < SUN_TOLERANCE
            }
            (Self::Night { moon, horizon }, Self::Night { moon: now, horizon: color }) => {
                moon.distance(now) < SUN_TOLERANCE && *horizon == color
            }
            (_, now) => *self == now,
        }
    }
}

impl Filtered {
    fn new(graph: &mut FrameGraph, source: Source) -> Result<Self, RenderError> {
        let (seen, takes_sun) = match &source {
            Source::Uniform(color) => {
                let mut harmonics = [Vec3::ZERO; 9];
                harmonics[0] = *color;
                return Ok(Self {
                    map: cube::uniform(graph, *color)?,
                    source,
                    harmonics,
                    sun: None,
                });
            }
            Source::Daylight { sun } => {
                (Panorama::from_fn(256, |toward| daylight::radiance(toward, *sun)), false)
            }
            Source::Night { moon, horizon } => {
                (Panorama::from_fn(256, |toward| night::radiance(toward, *moon, *horizon)), false)
            }
            Source::File { path, rotation, takes_sun } => {
                (Panorama::from_image(&HdrImage::load(path)?, *rotation), *takes_sun)
            }
        };
        let mut ambient = seen.clone();
        let sun = takes_sun.then(|| ambient.take_sun());
        Ok(Self {
            source,
            harmonics: ambient.harmonics(),
            map: cube::filtered(graph, &seen, ambient)?,
            sun,
        })
    }
}

fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
