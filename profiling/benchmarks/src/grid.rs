//! The Bevy peer's scene: a grid of characters that loop one clip, each at its own time.
//!
//! With `side = ceil(sqrt(count))`, the ground is a square of `(side + 2) * spacing`, and the
//! camera and the one shadow cascade are placed in proportion to that.

use crate::{BenchError, Report};
use bunraku::{
    FrameStats, Headless,
    gpu::Device,
    prelude::*,
    render::{MeshSettings, PostSettings, ShadowSettings, SkyKind, SkySettings, SunSettings},
};
use std::{path::PathBuf, time::Instant};

/// How much further into its clip each character starts than the one before.
const OFFSET_SECONDS: f32 = 0.137;
const LIGHT_TRAVEL: Vec3 = Vec3::new(-0.5, -1.0, -0.3);
/// The peer's sRGB (0.45, 0.5, 0.45).
const GROUND_COLOR: Vec3 = Vec3::new(0.171, 0.214, 0.171);
const EYE_HEIGHT: f32 = 1.7;

/// The options of `bench characters` and `bench crowd`.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Options {
    /// The model file.
    #[arg(long, value_name = "FILE")]
    pub model: PathBuf,
    /// The clip that every character loops.
    #[arg(long, value_name = "NAME_OR_INDEX", default_value = "0")]
    pub clip: String,
    /// The number of characters.
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=2_000_000))]
    pub count: u32,
    /// Multiplies the model's size.
    #[arg(long, default_value_t = 1.0, value_parser = positive)]
    pub scale: f32,
    /// Metres between neighbours.
    #[arg(long, default_value_t = 2.0, value_parser = positive)]
    pub spacing: f32,
    /// The picture's size in pixels.
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = bunraku::parse_size)]
    pub size: [u32; 2],
    /// The number of timed frames, of 1/60 s each.
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub frames: u32,
    /// The number of frames before timing starts.
    #[arg(long, default_value_t = 10)]
    pub warmup: u32,
    /// Saves the last frame as a PNG.
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// Draws every triangle of the file.
    #[arg(long)]
    pub no_lod: bool,
    /// Starts each frame while the device works on the last, as a game does. Counts and the times
    /// of passes are then those of the last frame.
    #[arg(long)]
    pub overlap: bool,
    /// Where the camera stands.
    #[arg(long, default_value = "overview")]
    pub camera: CameraPlace,
    /// Changes a setting of the engine; may be repeated.
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

/// Where the camera stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CameraPlace {
    /// High up with the whole grid in view, as the peer's.
    Overview,
    /// At eye height at the grid's edge, with every level of detail in view.
    Ground,
}

impl Options {
    /// Each character's position, and the time at which its clip starts.
    pub(crate) fn places(&self) -> impl Iterator<Item = (Vec3, f32)> {
        let side = self.side();
        let along = move |cell: u32| (cell as f32 - (side - 1) as f32 / 2.0) * self.spacing;
        let place = move |index: u32| Vec3::new(along(index % side), 0.0, along(index / side));
        (0..self.count).map(move |index| (place(index), index as f32 * OFFSET_SECONDS))
    }

    fn side(&self) -> u32 {
        f64::from(self.count).sqrt().ceil() as u32
    }
}

/// Times whole frames: the game step, posing, recording, and the device finishing all of it.
/// It also gives the last frame's counts.
pub(crate) fn measure(
    name: &str,
    app: App,
    options: &Options,
    device: &Device,
) -> Result<(Report, FrameStats), BenchError> {
    let mut headless = Headless::new(app, device, options.size)?;
    headless.draw()?;
    let mut frames = Vec::new();
    for tick in 1..=u64::from(options.warmup) + u64::from(options.frames) {
        let start = Instant::now();
        headless.app.advance_to_tick(tick)?;
        headless.draw()?;
        let stats = if options.overlap { FrameStats::default() } else { headless.finish()? };
        if tick > options.warmup.into() {
            frames.push((start.elapsed().as_secs_f64() * 1e3, stats));
        }
    }
    if options.overlap {
        let last = headless.finish()?;
        frames.iter_mut().for_each(|(_, stats)| stats.clone_from(&last));
    }
    let last = frames.last().map(|(_, stats)| stats.clone()).unwrap_or_default();
    let report = report(name, options, device, &frames, &last);
    if let Some(path) = &options.screenshot {
        headless.capture()?.save_png(path)?;
    }
    Ok((report, last))
}

/// Adds the ground and the camera, and makes the settings.
pub(crate) fn set_stage(game: &mut Context, options: &Options) -> Result<()> {
    let extent = (options.side() + 2) as f32 * options.spacing;
    let ground = Model::from_mesh(
        "ground",
        MeshData::plane(extent).build()?,
        Material::colored(GROUND_COLOR),
    );
    game.world.spawn((Transform::IDENTITY, ModelInstance::new(ground).without_shadow()));
    let (eye, shadow_depths) = match options.camera {
        CameraPlace::Overview => (Vec3::new(0.0, 0.75, 1.1) * extent, (0.5 * extent, 2.0 * extent)),
        CameraPlace::Ground => (Vec3::new(0.0, EYE_HEIGHT, extent / 2.0), (0.0, extent)),
    };
    game.world.spawn((
        Camera::default(),
        Transform::from_translation(eye).looking_at(Vec3::ZERO, Vec3::Y),
    ));

    let settings = &mut game.settings;
    let sun = settings.get_mut::<SunSettings>();
    sun.set_direction(-LIGHT_TRAVEL);
    sun.intensity = 3.0;
    let sky = settings.get_mut::<SkySettings>();
    (sky.kind, sky.color) = (SkyKind::Uniform, Vec3::splat(0.08));
    let shadows = settings.get_mut::<ShadowSettings>();
    (shadows.cascades, shadows.size, (shadows.near, shadows.far)) = (1, 2048, shadow_depths);
    let post = settings.get_mut::<PostSettings>();
    (post.bloom, post.anti_aliasing) = (0.0, false);
    let meshes = settings.get_mut::<MeshSettings>();
    meshes.anisotropy = 1;
    if options.no_lod {
        meshes.lod_error = 0.0;
    }
    for assignment in &options.set {
        let (key, value) = assignment.split_once('=').unwrap_or((assignment, ""));
        settings.set(key, value)?;
    }
    Ok(())
}

fn report(
    name: &str,
    options: &Options,
    device: &Device,
    frames: &[(f64, FrameStats)],
    last: &FrameStats,
) -> Report {
    let median = |figure: &dyn Fn(&FrameStats) -> f64| {
        Report::new("", &frames.iter().map(|(_, stats)| figure(stats)).collect::<Vec<_>>())
            .median_ms()
    };
    let device = device.info();
    Report::new(name, &frames.iter().map(|(ms, _)| *ms).collect::<Vec<_>>())
        .with("device", format!("{}, {}", device.name, device.driver))
        .with("model", options.model.file_name().unwrap_or_default().to_string_lossy())
        .with("clip", &options.clip)
        .with("count", options.count)
        .with("size", options.size)
        .with("camera", options.camera)
        .with("lod", !options.no_lod)
        .with("frames", options.frames)
        .with("cpu_ms", median(&|stats| stats.cpu_ms))
        .with("draws", last.draws)
        .with("draw_calls", last.draw_calls)
        .with("triangles", last.triangles)
        .with("uploaded_bytes", last.uploaded_bytes)
        .with("gpu_memory_bytes", last.gpu_memory_bytes)
        .with("pass_ms", crate::report::pass_ms(frames.iter().map(|(_, stats)| stats)))
}

fn positive(text: &str) -> Result<f32, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|number| (1e-9..=1e6).contains(number))
        .ok_or("give a number above 0, up to 1000000")
}
