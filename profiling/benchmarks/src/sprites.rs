//! Draws a field of animated sprites of four tiles, each an entity, beside a field of ten.

use crate::{BenchError, Report};
use bunraku::{
    FrameStats, Headless, Random,
    assets::Image,
    gpu::Device,
    prelude::*,
    render::{PostSettings, Projection, ShadowSettings, SkyKind, SkySettings},
};
use bunraku_sprites::{
    Directions, Frame, Piece, Playback, Sequence, Sprite, SpritePlace, SpriteSet, SpriteSetBuilder,
    Sprites, Step, Tile,
};
use std::{sync::Arc, time::Instant};

const WARMUP_FRAMES: u64 = 5;
/// The number of units that the others are measured against.
const FEW: u32 = 10;
const PITCH: f32 = 0.6;

/// The options of `bench sprites`.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Options {
    /// The number of units, all of which are in view.
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1..=2_000_000))]
    pub count: u32,
    /// The picture's size in pixels.
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = bunraku::parse_size)]
    pub size: [u32; 2],
    /// The number of timed frames, of 1/60 s each.
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub frames: u32,
    /// Places each unit with a `Transform` instead of a `SpritePlace`.
    #[arg(long)]
    pub transforms: bool,
    /// Moves and turns each `SpritePlace` in every step. The time of that system counts too.
    #[arg(long, conflicts_with = "transforms")]
    pub moving: bool,
    /// Gives each unit a tint of its own.
    #[arg(long)]
    pub tinted: bool,
}

/// Times whole frames of one game step each, under a turning camera.
pub fn run(options: &Options, device: &Device) -> Result<Report, BenchError> {
    let [few, many] = [FEW, options.count].map(|count| frames(count, options, device));
    let (few, many) = (few?, many?);
    let [few_ms, many_ms] = [&few, &many].map(|frames| {
        let cpu_ms: Vec<_> = frames.iter().map(|(_, stats)| stats.cpu_ms).collect();
        Report::new("", &cpu_ms).median_ms()
    });
    let device = device.info();
    Ok(Report::new("sprites", &many.iter().map(|(ms, _)| *ms).collect::<Vec<_>>())
        .with("device", format!("{}, {}", device.name, device.driver))
        .with("count", options.count)
        .with("units_drawn", many[0].1.counts.get("sprite_runs").and_then(|it| it.first()))
        .with("plain_units", many[0].1.counts.get("plain_sprites").and_then(|it| it.first()))
        .with("moving", options.moving)
        .with("tinted", options.tinted)
        .with("transforms", options.transforms)
        .with("size", options.size)
        .with("frames", options.frames)
        .with("cpu_ms", many_ms)
        .with("cpu_ms_of_10", few_ms)
        .with("cpu_ns_per_unit", many_ms * 1e6 / f64::from(options.count))
        .with("draws", many[0].1.draws)
        .with("draws_of_10", few[0].1.draws)
        .with("uploaded_bytes", many[0].1.uploaded_bytes))
}

/// Each timed frame's milliseconds and costs.
fn frames(count: u32, options: &Options, device: &Device) -> Result<Vec<(f64, FrameStats)>> {
    let mut field = Headless::new(field(count, options)?, device, options.size)?;
    let mut frames = Vec::new();
    for tick in 1..=WARMUP_FRAMES + u64::from(options.frames) {
        let start = Instant::now();
        field.app.context.single_mut::<OrbitCamera>()?.yaw += 0.01;
        field.app.advance_to_tick(tick)?;
        field.draw()?;
        let stats = field.finish()?;
        frames.extend((tick > WARMUP_FRAMES).then(|| (start.elapsed().as_secs_f64() * 1e3, stats)));
    }
    Ok(frames)
}

fn field(count: u32, options: &Options) -> Result<App> {
    let mut app = App::new();
    if options.moving {
        app.add_system(Stage::Gameplay, System::new("stroll", stroll).writes::<SpritePlace>());
    }
    let game = &mut app.add_module(Sprites)?.context;
    let (walker, mut random) = (walker()?, Random::new(1));
    let side = (count as f32).sqrt().ceil();
    for index in 0..count {
        let cell = Vec2::new(index as f32 % side, (index as f32 / side).floor()) - side / 2.0;
        let (position, facing) = (Vec3::new(cell.x, 0.0, cell.y), random.between(-3.1..3.1));
        let mut sprite = Sprite::new(&walker);
        sprite.seek(random.below(100) as u32);
        sprite.set_palette((random.below(2) == 0).then_some("red"))?;
        if options.tinted {
            sprite.set_tint(Vec3::splat(random.between(0.5..0.9)));
        }
        if options.transforms {
            let place = Transform::from_translation(position);
            game.world.spawn((sprite, place.with_rotation(Quat::from_rotation_y(facing))));
        } else {
            game.world.spawn((sprite, SpritePlace::new(position, facing)));
        }
    }
    let reach = 1.5 * side + 4.0;
    let aspect = options.size[0] as f32 / options.size[1] as f32;
    let height = reach * PITCH.sin().max(1.0 / aspect);
    let lens = Camera::new(Projection::Orthographic { height, far: 2.0 * reach });
    let orbit = OrbitCamera::new(Vec3::ZERO, reach).with_angles(0.0, PITCH);
    game.world.spawn((orbit, lens, Transform::IDENTITY));
    game.settings.get_mut::<SkySettings>().kind = SkyKind::Uniform;
    let shadows = game.settings.get_mut::<ShadowSettings>();
    (shadows.cascades, shadows.far) = (1, 2.0 * reach);
    let post = game.settings.get_mut::<PostSettings>();
    (post.bloom, post.anti_aliasing) = (0.0, false);
    Ok(app)
}

/// To and fro, so that all stay in view.
fn stroll(game: &Context) {
    let way = if game.clocks.steps() % 32 < 16 { 0.02 } else { -0.02 };
    for place in &mut game.world.query::<&mut SpritePlace>() {
        place.position.x += way;
        place.yaw += way;
    }
}

/// A body, a head and two hands, in a walk of five poses from five sides.
fn walker() -> Result<Arc<SpriteSet>> {
    let mut set = SpriteSetBuilder::new();
    set.directions(Directions::Five).palette("red", [([40, 80, 200], [200, 50, 40])]);
    for (name, [width, height], color) in [
        ("body", [14, 22], [40, 80, 200, 255]),
        ("head", [14, 12], [240, 200, 160, 255]),
        ("hand", [4, 4], [220, 170, 130, 255]),
    ] {
        set.sheet(name, Image::new(width, height, color.repeat((width * height) as usize))?);
        set.tile(name, Tile::new(name, [0, 0, width, height]));
    }
    let mut walk = Sequence::new(Playback::PingPong);
    for pose in -2..=2 {
        let names = [0, 1, 2, 3, 4].map(|side| format!("{pose} {side}"));
        for (side, name) in (0..).zip(&names) {
            let frame = Frame::new()
                .with(Piece::new("hand", [5 - side + pose, -14]))
                .with(Piece::new("body", [-7, -22]))
                .with(Piece::new("head", [-7, -33 + pose.abs() / 2]))
                .with(Piece::new("hand", [side - 9 - pose, -14]));
            set.frame(name, frame);
        }
        walk = walk.step(Step::new(names, 4 + pose.unsigned_abs()));
    }
    set.sequence("walk", walk).build()
}
