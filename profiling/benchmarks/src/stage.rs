//! Plays the scene `samurai`, for the engine's own time and the draw calls of a whole game.

use crate::{BenchError, Report};
use bunraku::{Button, Error, Headless, InputEvent, gpu::Device};
use std::time::Instant;

/// The ticks before timing starts.
const WARMUP: u64 = 30;
/// The samurai runs one way for half a second, and attacks; a round takes this many ticks.
const ROUND: u64 = 90;
const WAYS: [Button; 4] = [Button::W, Button::D, Button::S, Button::A];
const ATTACKS: [Button; 3] = [Button::T, Button::R, Button::E];

/// The options of `bench stage`.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "stage")]
#[non_exhaustive]
pub struct Options {
    /// The picture's size in pixels.
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = bunraku::parse_size)]
    pub size: [u32; 2],
    /// The number of timed frames, of 1/60 s each.
    #[arg(long, default_value_t = 360, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub frames: u32,
    /// Changes a setting of the engine or the scene, such as `samurai.quality=low`; may be repeated.
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

/// Times whole frames of a fight, each with its game step.
pub fn run(options: &Options, device: &Device) -> Result<Report, BenchError> {
    let mut headless = Headless::new(crate::scene("samurai", &options.set)?, device, options.size)?;
    let (mut frame_ms, mut frames) = (Vec::new(), Vec::new());
    for tick in 0..WARMUP + u64::from(options.frames) {
        let start = Instant::now();
        if let Some(event) = event_at(tick) {
            headless.app.send_input(event);
        }
        headless.app.advance_to_tick(tick + 1)?;
        headless.draw()?;
        let stats = headless.finish()?;
        if tick >= WARMUP {
            frame_ms.push(start.elapsed().as_secs_f64() * 1e3);
            frames.push(stats);
        }
    }
    let cpu = Report::new("", &frames.iter().map(|it| it.cpu_ms).collect::<Vec<_>>());
    let busiest = frames.iter().max_by_key(|it| it.draw_calls);
    let busiest = busiest.ok_or_else(|| Error::other("give at least one frame"))?;
    let device = device.info();
    Ok(Report::new("stage", &frame_ms)
        .with("device", format!("{}, {}", device.name, device.driver))
        .with("size", options.size)
        .with("frames", options.frames)
        .with("cpu_ms", cpu.median_ms())
        .with("least_draw_calls", frames.iter().map(|it| it.draw_calls).min())
        .with("draw_calls", busiest.draw_calls)
        .with("draws", busiest.draws)
        .with("triangles", busiest.triangles)
        .with("gpu_memory_bytes", busiest.gpu_memory_bytes)
        .with("pass_ms", crate::report::pass_ms(frames.iter())))
}

fn event_at(tick: u64) -> Option<InputEvent> {
    let round = (tick / ROUND) as usize;
    let (way, attack) = (WAYS[round % WAYS.len()], ATTACKS[round % ATTACKS.len()]);
    match tick % ROUND {
        0 => Some(InputEvent::Press(way)),
        30 => Some(InputEvent::Press(attack)),
        31 => Some(InputEvent::Release(way)),
        32 => Some(InputEvent::Release(attack)),
        _ => None,
    }
}
