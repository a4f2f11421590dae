//! Loads and draws the scene `beach`.

use crate::{BenchError, Report};
use bunraku::{FrameStats, Headless, gpu::Device};
use bunraku_people::{Body, PeopleSettings, Person};
use std::{path::PathBuf, time::Instant};

/// The options of `bench people`.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "people")]
#[non_exhaustive]
pub struct Options {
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
    /// Changes a setting of the engine or the scene, such as `beach.view=castle`; may be repeated.
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

/// Times the load, from no files read to everyone built and posed, and then whole frames.
pub fn run(options: &Options, device: &Device) -> Result<Report, BenchError> {
    let start = Instant::now();
    let mut app = crate::scene("beach", &options.set)?;
    app.update_frame()?;
    let load_ms = milliseconds_since(start);
    let mut headless = Headless::new(app, device, options.size)?;
    headless.draw()?;
    headless.finish()?;
    let first_picture_ms = milliseconds_since(start);

    let (mut frame_ms, mut cpu_ms, mut last) = (Vec::new(), Vec::new(), FrameStats::default());
    for tick in 1..=u64::from(options.warmup) + u64::from(options.frames) {
        let start = Instant::now();
        headless.app.advance_to_tick(tick)?;
        headless.draw()?;
        last = headless.finish()?;
        if tick > options.warmup.into() {
            frame_ms.push(milliseconds_since(start));
            cpu_ms.push(last.cpu_ms);
        }
    }
    if let Some(path) = &options.screenshot {
        headless.capture()?.save_png(path)?;
    }
    let distance = headless.app.context.settings.get::<PeopleSettings>().full_rate_distance;
    let people = headless.app.context.world.query_mut::<&Person>().into_iter();
    let bodies: Vec<_> = people.filter_map(Person::drawn_body).collect();
    let device = device.info();
    Ok(Report::new("people", &frame_ms)
        .with("device", format!("{}, {}", device.name, device.driver))
        .with("size", options.size)
        .with("frames", options.frames)
        .with("people", bodies.len())
        .with("authored", bodies.iter().filter(|body| **body != Body::Procedural).count())
        .with("full_rate_distance", f64::from(distance))
        .with("load_ms", load_ms)
        .with("first_picture_ms", first_picture_ms)
        .with("cpu_ms", Report::new("", &cpu_ms).median_ms())
        .with("draw_calls", last.draw_calls)
        .with("draws", last.draws)
        .with("triangles", last.triangles)
        .with("models_by_level", last.instances_by_level)
        .with("skinned_vertices", last.skinned_vertices)
        .with("uploaded_bytes", last.uploaded_bytes)
        .with("gpu_memory_bytes", last.gpu_memory_bytes))
}

fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}
