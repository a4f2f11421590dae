//! Draws torches in a wall of ten by ten places, so that each covers as many pixels at any count.

use crate::{BenchError, Report};
use bunraku::{
    Headless,
    gpu::Device,
    prelude::*,
    render::{PostSettings, ShadowSettings, SkyKind, SkySettings},
};
use bunraku_fire::{Fire, FireBox, Fires};
use std::time::Instant;

const SIDE: u32 = 10;
/// The ticks that pass before the first frame, and the frames before timing starts.
const KINDLING: u64 = 60;
const WARMUP: u64 = 3;

/// The options of `bench fires`.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "fires")]
#[non_exhaustive]
pub struct Options {
    /// The number of torches.
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=100))]
    pub count: u32,
    /// The picture's size in pixels.
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = bunraku::parse_size)]
    pub size: [u32; 2],
    /// The number of timed frames, of 1/60 s each.
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub frames: u32,
}

/// Times whole frames, each with its game step.
pub fn run(options: &Options, device: &Device) -> Result<Report, BenchError> {
    let mut headless = Headless::new(torches(options.count)?, device, options.size)?;
    headless.app.advance_to_tick(KINDLING)?;
    let (mut frame_ms, mut frames) = (Vec::new(), Vec::new());
    for frame in 1..=WARMUP + u64::from(options.frames) {
        let start = Instant::now();
        headless.app.advance_to_tick(KINDLING + frame)?;
        headless.draw()?;
        let stats = headless.finish()?;
        if frame > WARMUP {
            frame_ms.push(start.elapsed().as_secs_f64() * 1e3);
            frames.push(stats);
        }
    }
    let cpu = Report::new("", &Vec::from_iter(frames.iter().map(|it| it.cpu_ms)));
    Ok(Report::new("fires", &frame_ms)
        .with("device", format!("{}, {}", device.info().name, device.info().driver))
        .with("count", options.count)
        .with("size", options.size)
        .with("cpu_ms", cpu.median_ms())
        .with("draws", frames.last().map(|it| it.draws))
        .with("gpu_memory_bytes", frames.last().map(|it| it.gpu_memory_bytes)))
}

fn torches(count: u32) -> Result<App> {
    let mut app = App::new();
    app.add_module(Fires)?;
    let game = &mut app.context;
    let stick = MeshData::cuboid(Vec3::new(0.04, 0.4, 0.04)).build()?;
    let stick = std::sync::Arc::new(Model::from_mesh("torch", stick, Material::default()));
    let torch = || ModelInstance::new(stick.clone());
    let head = FireBox::new(Vec3::Y * 0.15, Vec3::splat(0.2));
    let fire = Fire::within(&torch(), head)?.with_height(0.35);
    for index in 0..count {
        let [x, y] = [index % SIDE, index / SIDE].map(|it| it as f32 - (SIDE - 1) as f32 / 2.0);
        game.world.spawn((Transform::from_xyz(1.5 * x, y, 0.0), torch(), fire.clone()));
    }
    game.world.spawn((Transform::from_xyz(0.0, 0.2, 13.0), Camera::default()));
    let sky = game.settings.get_mut::<SkySettings>();
    (sky.kind, sky.color) = (SkyKind::Uniform, Vec3::splat(0.02));
    game.settings.get_mut::<ShadowSettings>().cascades = 0;
    let post = game.settings.get_mut::<PostSettings>();
    (post.bloom, post.anti_aliasing) = (0.0, false);
    Ok(app)
}
