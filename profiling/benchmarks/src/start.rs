//! Times a scene from before the device is opened until its first frame is finished.

use crate::{BenchError, Report};
use bunraku::{Headless, gpu::Device};
use std::time::Instant;

/// The options of `bench start`.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "start")]
#[non_exhaustive]
pub struct Options {
    /// A built-in scene.
    #[arg(default_value = "samurai")]
    pub scene: String,
    /// The picture's size in pixels.
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = bunraku::parse_size)]
    pub size: [u32; 2],
    /// Changes a setting of the engine or the scene; may be repeated.
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

/// `start` is from before `device` was opened. Run it twice for warm caches.
pub fn run(options: &Options, device: &Device, start: Instant) -> Result<Report, BenchError> {
    let now = || start.elapsed().as_secs_f64() * 1e3;
    let opened = now();
    let mut headless =
        Headless::new(crate::scene(&options.scene, &options.set)?, device, options.size)?;
    headless.app.advance_to_tick(0)?;
    let started = now();
    headless.draw()?;
    headless.finish()?;
    let drawn = now();
    Ok(Report::new("start", &[drawn])
        .with("device", format!("{}, {}", device.info().name, device.info().driver))
        .with("scene", &options.scene)
        .with("size", options.size)
        .with("device_ms", opened)
        .with("game_ms", started - opened)
        .with("first_frame_ms", drawn - started))
}
