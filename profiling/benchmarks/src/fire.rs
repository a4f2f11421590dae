//! Times the march of a burning sword against the cheapest plain march that is as good, and the
//! bake of a mesh.
//!
//! The plain march is the same shader on the same field, with a ray for each pixel of the volume's
//! box, no skipping and no early end. Each march gets the longest step at which it is still good.

use crate::{BenchError, Report};
use bunraku::{
    Headless,
    assets::Image,
    gpu::Device,
    prelude::*,
    render::{PostSettings, ShadowSettings, SkyKind, SkySettings, SunSettings, ToneCurve},
};
use bunraku_figure::Prop;
use bunraku_fire::{Fire, FireBox, FireSettings, Fires};
use flip_rs::{DEFAULT_PPD, RgbImage, ldr_flip};
use std::{f32::consts::TAU, time::Instant};

/// The most mean FLIP over the flame that counts as good.
const GOOD: f64 = 0.05;
/// Values of `fire.step`: that of the converged picture, the longest, and the ratio between tries.
const CONVERGED_STEP: f32 = 0.08;
const LONGEST_STEP: f32 = 8.0;
const REFINEMENT: f32 = 0.8;
/// These narrow the last ratio down to 3%.
const BISECTIONS: usize = 3;
/// A pixel belongs to the flame if that changes a channel by more than this many of 255.
const VISIBLE: u8 = 12;
/// The pixels around the flame that FLIP's filters reach.
const FILTER_REACH: usize = 12;
const BAKES: usize = 9;

/// The options of `bench fire`.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Options {
    /// The picture's size in pixels.
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = bunraku::parse_size)]
    pub size: [u32; 2],
    /// The number of timed frames of each march.
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    pub frames: u32,
    /// Shows the sword in a swing instead of at rest.
    #[arg(long)]
    pub swing: bool,
    /// A setting of the tuned march, such as `fire.ray_pixels=3`.
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

/// A way to march, and how far its picture is from the converged one.
#[derive(Clone)]
struct March {
    settings: FireSettings,
    flip: f64,
}

/// The report's frames are those of the tuned march, with the pass that enlarges it.
pub fn run(options: &Options, device: &Device) -> Result<Report, BenchError> {
    let mut sword = sword(options, device)?;
    let given = sword.app.context.settings.get::<FireSettings>().clone();
    let (mut plain, mut out) = (given.clone(), given.clone());
    (plain.ray_pixels, plain.skip, plain.step, out.intensity) = (1, false, CONVERGED_STEP, 0.0);
    let judge = Judge::new(picture(&mut sword, &plain)?, &picture(&mut sword, &out)?)?;
    let as_given = March::judged(&mut sword, &judge, &given, given.step)?;
    let (tuned, _) = cheapest_good(&mut sword, &judge, &given, 1.0)?;
    let (plain, search) = cheapest_good(&mut sword, &judge, &plain, 1.3 * tuned.settings.step)?;

    if tuned.flip >= GOOD {
        log::warn!("no step makes the tuned march as good as the plain one; give a larger --size");
    }

    let mut times: [Vec<f64>; 4] = Default::default();
    let enlarged = ["march fire", "behind fire", "blend fire"];
    let field = ["sheathe fire", "carry fire", "clear fire cover", "settle fire"];
    for _ in 0..options.frames {
        times[0].push(time(&mut sword, &tuned, &enlarged)?);
        times[1].push(time(&mut sword, &plain, &enlarged[..1])?);
        times[2].push(time(&mut sword, &as_given, &enlarged)?);
        times[3].push(time(&mut sword, &as_given, &field)?);
    }
    let [tuned_ms, plain_ms, given_ms, field_ms] = times.each_ref().map(|it| median(it));
    Ok(Report::new("fire", &times[0])
        .with("device", format!("{}, {}", device.info().name, device.info().driver))
        .with("size", options.size)
        .with("flame_pixels", judge.flame.len())
        .with("flip", tuned.flip)
        .with("step", tuned.settings.step)
        .with("plain_ms", plain_ms)
        .with("plain_flip", plain.flip)
        .with("plain_step", plain.settings.step)
        .with("plain_flip_by_step", search)
        .with("times_as_fast", plain_ms / tuned_ms)
        .with("times_as_fast_with_field", (plain_ms + field_ms) / (tuned_ms + field_ms))
        .with("given_step_ms", given_ms)
        .with("given_step_flip", as_given.flip)
        .with("field_ms", field_ms)
        .with("bake_5000_triangles_ms", bake_ms()?))
}

impl March {
    fn judged(sword: &mut Headless, judge: &Judge, like: &FireSettings, step: f32) -> Result<Self> {
        let mut settings = like.clone();
        settings.step = step;
        Ok(Self { flip: judge.flip(&picture(sword, &settings)?)?, settings })
    }
}

/// The longest step that is good, or else the shortest that was tried, and the course of the
/// search. That starts from a step that is not good, and shortens it.
fn cheapest_good(
    sword: &mut Headless,
    judge: &Judge,
    like: &FireSettings,
    guess: f32,
) -> Result<(March, String)> {
    let mut march = March::judged(sword, judge, like, guess)?;
    while march.flip < GOOD && march.settings.step < LONGEST_STEP {
        march = March::judged(sword, judge, like, 2.0 * march.settings.step)?;
    }
    let (mut course, mut too_long) = (Vec::new(), march.settings.step);
    let mut note = |it: &March| course.push(format!("{:.3}: {:.3}", it.settings.step, it.flip));
    note(&march);
    while march.flip >= GOOD && march.settings.step * REFINEMENT > CONVERGED_STEP {
        too_long = march.settings.step;
        march = March::judged(sword, judge, like, too_long * REFINEMENT)?;
        note(&march);
    }
    for _ in 0..BISECTIONS {
        let between = March::judged(sword, judge, like, (too_long * march.settings.step).sqrt())?;
        note(&between);
        if between.flip < GOOD { march = between } else { too_long = between.settings.step }
    }
    Ok((march, course.join(", ")))
}

fn median(milliseconds: &[f64]) -> f64 {
    Report::new("", milliseconds).median_ms()
}

fn picture(sword: &mut Headless, settings: &FireSettings) -> Result<Image> {
    sword.app.context.settings.get_mut::<FireSettings>().clone_from(settings);
    sword.capture()
}

/// The device's milliseconds in some passes of one frame.
fn time(sword: &mut Headless, march: &March, passes: &[&str]) -> Result<f64> {
    sword.app.context.settings.get_mut::<FireSettings>().clone_from(&march.settings);
    sword.draw()?;
    let timed = sword.finish()?.passes.into_iter().filter(|it| passes.contains(&&*it.name));
    Ok(timed.map(|pass| pass.gpu_ms).sum())
}

/// Flames alone: no smoke, haze, embers, light or glow, which would count as flame.
fn sword(options: &Options, device: &Device) -> Result<Headless> {
    let mut app = App::new();
    app.add_module(Fires)?;
    let speed = if options.swing { 9.0 } else { 0.0 };
    let swing = move |game: &Context| {
        let angle = -1.1 - speed * (game.clocks.steps() as f32 * bunraku::STEP - 1.0);
        for transform in &mut game.world.query::<&mut Transform>().with::<&Fire>() {
            transform.rotation = Quat::from_rotation_z(angle) * Quat::from_rotation_y(1.3);
        }
    };
    app.add_system(Stage::Move, System::new("swing", swing));
    let game = &mut app.context;
    let sword = ModelInstance::new(Prop::Katana.model()?);
    let fire = Fire::within(&sword, FireBox::new(Vec3::Y * 0.57, Vec3::ONE))?.with_height(0.38);
    let fire = fire.with_embers(0.0).with_smoke(0.0).with_light(0.0).with_surface_temperature(0.0);
    game.world.spawn((Transform::IDENTITY, sword, fire));
    let eye = if options.swing { Vec3::new(0.1, 0.55, 1.7) } else { Vec3::new(0.4, 0.35, 1.2) };
    game.world.spawn((Transform::from_translation(eye), Camera::default()));

    game.settings.get_mut::<FireSettings>().haze = 0.0;
    let sky = game.settings.get_mut::<SkySettings>();
    (sky.kind, sky.color) = (SkyKind::Uniform, Vec3::new(0.02, 0.03, 0.06));
    game.settings.get_mut::<SunSettings>().intensity = 0.3;
    game.settings.get_mut::<ShadowSettings>().cascades = 0;
    let post = game.settings.get_mut::<PostSettings>();
    (post.bloom, post.anti_aliasing, post.tone_curve) = (0.0, false, ToneCurve::Filmic);
    for setting in &options.set {
        let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
        game.settings.set(key, value)?;
    }
    let mut headless = Headless::new(app, device, options.size)?;
    headless.app.advance_to_tick(60)?;
    Ok(headless)
}

/// Compares pictures with the converged one, over the pixels of its flame.
struct Judge {
    converged: Image,
    flame: Vec<[usize; 2]>,
    /// The columns and the rows that matter.
    window: [std::ops::Range<usize>; 2],
}

impl Judge {
    fn new(converged: Image, without: &Image) -> Result<Self> {
        let size = [converged.width(), converged.height()].map(|side| side as usize);
        let pixels = converged.pixels().chunks(4).zip(without.pixels().chunks(4)).enumerate();
        let flame =
            pixels.filter(|(_, (a, b))| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > VISIBLE));
        let flame: Vec<_> = flame.map(|(index, _)| [index % size[0], index / size[0]]).collect();
        if flame.is_empty() {
            return Err(Error::other("no flame shows; give a larger --size, or other settings"));
        }
        let window = [0, 1].map(|axis| {
            let ends = |(low, high): (usize, usize), it: &[usize; 2]| {
                (low.min(it[axis]), high.max(it[axis]))
            };
            let (low, high) = flame.iter().fold((usize::MAX, 0), ends);
            low.saturating_sub(FILTER_REACH)..(high + FILTER_REACH).min(size[axis])
        });
        Ok(Self { converged, flame, window })
    }

    fn flip(&self, picture: &Image) -> Result<f64> {
        let [columns, rows] = &self.window;
        let crop = |image: &Image| {
            let lines =
                image.pixels().chunks(4 * image.width() as usize).skip(rows.start).take(rows.len());
            let pixels = lines.flat_map(|line| line[4 * columns.start..4 * columns.end].chunks(4));
            let rgb: Vec<u8> = pixels.flat_map(|pixel| &pixel[..3]).copied().collect();
            RgbImage::new(columns.len(), rows.len(), rgb).map_err(Error::other)
        };
        let errors = ldr_flip(&crop(&self.converged)?, &crop(picture)?, DEFAULT_PPD);
        let errors = errors.map_err(Error::other)?.into_pixels();
        let at = |[x, y]: &[usize; 2]| errors[(y - rows.start) * columns.len() + x - columns.start];
        Ok(self.flame.iter().map(at).map(f64::from).sum::<f64>() / self.flame.len() as f64)
    }
}

/// The median time to bake a ring of 5,000 triangles.
fn bake_ms() -> Result<f64> {
    const SIDES: u32 = 50;
    let point = |index: u32| {
        let [around, across] =
            [index / SIDES, index % SIDES].map(|it| TAU * it as f32 / SIDES as f32);
        Quat::from_rotation_y(around) * (Vec3::X + Quat::from_rotation_z(across) * Vec3::X * 0.4)
    };
    let quad = |index: u32| {
        let at =
            |around, across| (index / SIDES + around) % SIDES * SIDES + (index + across) % SIDES;
        [at(0, 0), at(1, 0), at(1, 1), at(0, 0), at(1, 1), at(0, 1)]
    };
    let all = 0..SIDES * SIDES;
    let mesh =
        MeshData::new(all.clone().map(point).collect(), all.flat_map(quad).collect()).build()?;
    let ring = ModelInstance::new(Model::from_mesh("ring", mesh, Material::default()));
    let bake = |_| {
        let start = Instant::now();
        Fire::new(&ring).map(|_| start.elapsed().as_secs_f64() * 1e3)
    };
    Ok(median(&(0..BAKES).map(bake).collect::<Result<Vec<_>, _>>()?))
}
