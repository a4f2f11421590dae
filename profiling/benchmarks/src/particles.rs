//! Draws one fountain of sorted particles, to show that the processor's work does not follow their
//! number.

use crate::{BenchError, Report};
use bunraku::{
    FrameStats, Headless,
    gpu::Device,
    prelude::*,
    render::{PostSettings, ShadowSettings, SkyKind, SkySettings},
};
use bunraku_particles::{Blending, Emitter, ParticleEffect, ParticleLayer, Particles, Shape};
use std::time::Instant;

/// Seconds.
const LIFE: f32 = 2.0;
const WARMUP_FRAMES: u64 = 10;
/// The number of particles that the others are measured against.
const FEW: u32 = 100;

/// The options of `bench particles`.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Options {
    /// The number of particles alive.
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub count: u32,
    /// The picture's size in pixels.
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = bunraku::parse_size)]
    pub size: [u32; 2],
    /// The number of timed frames, of 1/60 s each.
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub frames: u32,
    /// Blends them additively, which needs no sorting.
    #[arg(long)]
    pub additive: bool,
}

/// Times whole frames, each right after one of the same fountain with 100 particles.
pub fn run(options: &Options, device: &Device) -> Result<Report, BenchError> {
    let mut fountains =
        [fountain(FEW, options, device)?, fountain(options.count, options, device)?];
    let mut frames = [Vec::new(), Vec::new()];
    for tick in 1..=WARMUP_FRAMES + u64::from(options.frames) {
        for (fountain, frames) in fountains.iter_mut().zip(&mut frames) {
            // The processor time of a frame counts from the one before, so it needs one of its own.
            fountain.draw()?;
            fountain.finish()?;
            let start = Instant::now();
            fountain.app.advance_to_tick(tick)?;
            fountain.draw()?;
            let stats = fountain.finish()?;
            frames.extend(
                (tick > WARMUP_FRAMES).then(|| (start.elapsed().as_secs_f64() * 1e3, stats)),
            );
        }
    }
    let [few, many] = frames.each_ref().map(|frames| {
        let cpu_ms: Vec<_> = frames.iter().map(|(_, stats)| stats.cpu_ms).collect();
        let last: FrameStats = frames.last().map(|(_, stats)| stats.clone()).unwrap_or_default();
        (Report::new("", &cpu_ms).median_ms(), last)
    });
    let device = device.info();
    Ok(Report::new("particles", &frames[1].iter().map(|(ms, _)| *ms).collect::<Vec<_>>())
        .with("device", format!("{}, {}", device.name, device.driver))
        .with("count", many.1.counts.get("particles").and_then(|it| it.first()))
        .with("size", options.size)
        .with("sorted", !options.additive)
        .with("frames", options.frames)
        .with("cpu_ms", many.0)
        .with("cpu_ms_of_100", few.0)
        .with("draws", many.1.draws)
        .with("draws_of_100", few.1.draws)
        .with("uploaded_bytes", many.1.uploaded_bytes)
        .with("uploaded_bytes_of_100", few.1.uploaded_bytes))
}

fn fountain(count: u32, options: &Options, device: &Device) -> Result<Headless> {
    let drops = ParticleLayer::new()
        .with_shape(Shape::Disc(0.2))
        .with_rate(count as f32 / LIFE)
        .with_life(LIFE..=LIFE)
        .with_speed(7.0..=11.0)
        .with_direction(Vec3::Y, 0.4)
        .with_gravity(Vec3::Y * -9.81)
        .with_drag(0.2)
        .with_turbulence(0.3, 3.0)
        .with_size(0.02..=0.05)
        .with_softness(0.1)
        .with_blending(if options.additive { Blending::Additive } else { Blending::Alpha });
    let mut app = App::new();
    app.add_module(Particles)?;
    let game = &mut app.context;
    game.world
        .spawn((Transform::IDENTITY, Emitter::new(&ParticleEffect::new([drops])?).prewarmed()));
    game.world.spawn((Transform::from_xyz(0.0, 1.5, 14.0), Camera::default()));
    game.settings.get_mut::<SkySettings>().kind = SkyKind::Uniform;
    game.settings.get_mut::<ShadowSettings>().cascades = 0;
    let post = game.settings.get_mut::<PostSettings>();
    (post.bloom, post.anti_aliasing) = (0.0, false);
    Headless::new(app, device, options.size)
}
