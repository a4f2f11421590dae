//! Draws and steps a field of fixed props with collision.

use crate::{BenchError, Report};
use bunraku::anim::SkeletonBuilder;
use bunraku::{Headless, Random, assets::ModelBuilder, gpu::Device, prelude::*};
use bunraku_physics::{Collider, Layers, Level, Physics, Prop, Ray, Space};
use std::{hint::black_box, path::PathBuf, sync::Arc, time::Instant};

/// In metres: a prop's side, and the distance between neighbours.
const SIDE: f32 = 0.8;
const SPACING: f32 = 2.0;
const RAYS: u32 = 20_000;

/// The options of `bench props`.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Options {
    /// The number of fixed props.
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..=60_000))]
    pub count: u32,
    /// Makes them the nodes of one level instead of entities.
    #[arg(long)]
    pub level: bool,
    /// The number of loose crates that tumble onto them.
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u32).range(0..=100_000))]
    pub loose: u32,
    /// The picture's size in pixels.
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = bunraku::parse_size)]
    pub size: [u32; 2],
    /// The number of timed frames, of 1/60 s each.
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub frames: u32,
    /// Saves the last frame as a PNG.
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
}

/// Times whole frames, the game step within them, and rays.
pub fn run(options: &Options, device: &Device) -> Result<Report, BenchError> {
    let mut headless = Headless::new(app(options)?, device, options.size)?;
    headless.draw()?;
    let mut last = headless.finish()?;
    let (mut frame_ms, mut step_ms, mut cpu_ms) = (Vec::new(), Vec::new(), Vec::new());
    for tick in 1..=options.frames {
        let start = Instant::now();
        headless.app.advance_to_tick(tick.into())?;
        step_ms.push(start.elapsed().as_secs_f64() * 1e3);
        headless.draw()?;
        last = headless.finish()?;
        frame_ms.push(start.elapsed().as_secs_f64() * 1e3);
        cpu_ms.push(last.cpu_ms);
    }
    if let Some(path) = &options.screenshot {
        headless.capture()?.save_png(path)?;
    }
    Ok(Report::new("props", &frame_ms)
        .with("device", format!("{}, {}", device.info().name, device.info().driver))
        .with("count", options.count)
        .with("level", options.level)
        .with("loose", options.loose)
        .with("step_ms", Report::new("", &step_ms).median_ms())
        .with("cpu_ms", Report::new("", &cpu_ms).median_ms())
        .with("ray_us", ray_microseconds(&Space::of(&headless.app.context)?, options))
        .with("draws", last.draws)
        .with("draw_calls", last.draw_calls)
        .with("triangles", last.triangles)
        .with("uploaded_bytes", last.uploaded_bytes))
}

/// The side of the square that so many props fill.
fn extent(count: u32) -> f32 {
    (count as f32).sqrt().ceil() * SPACING
}

/// Places on a square grid around the origin, each turned in its own way.
fn grid(count: u32, height: f32) -> impl Iterator<Item = Transform> {
    let side = (extent(count) / SPACING) as u32;
    let along = move |cell: u32| (cell as f32 - (side - 1) as f32 / 2.0) * SPACING;
    (0..count).map(move |index| {
        let place = Transform::from_xyz(along(index % side), height, along(index / side));
        place.with_rotation(Quat::from_rotation_y(index as f32))
    })
}

fn app(options: &Options) -> Result<App> {
    let mut app = App::new();
    app.add_module(Physics)?;
    let extent = extent(options.count.max(options.loose)) + 2.0 * SPACING;
    app.context.settings.set("shadows.cascades", "1")?;
    app.context.settings.set("shadows.far", &(2.0 * extent).to_string())?;
    let (world, plane) = (&mut app.context.world, MeshData::plane(extent).build()?);
    let ground = Model::from_mesh("ground", plane, Material::colored(Vec3::splat(0.2)));
    world.spawn(Level::new(ground).bundle()?);
    world.spawn(OrbitCamera::new(Vec3::ZERO, 1.2 * extent).with_angles(0.0, 0.7).bundle());

    let cube = MeshData::cuboid(Vec3::splat(SIDE)).build()?;
    let collider = Collider::cuboid(Vec3::splat(SIDE))?;
    let [stone, wood] = [Vec3::splat(0.6), Vec3::new(0.5, 0.25, 0.08)].map(Material::colored);
    if options.level {
        let mut nodes = SkeletonBuilder::new();
        grid(options.count, SIDE / 2.0).for_each(|place| _ = nodes.joint("prop", None, place));
        let mut model = ModelBuilder::new("props", nodes.build()?);
        let (mesh, material) = (model.mesh(cube.clone()), model.material(stone));
        (0..options.count as usize).for_each(|it| _ = model.rigid_part("prop", it, mesh, material));
        world.spawn(Level::new(model.build()?).bundle()?);
    } else {
        let model = Arc::new(Model::from_mesh("prop", cube.clone(), stone));
        let prop = |place| (place, ModelInstance::new(Arc::clone(&model)), collider.clone());
        world.spawn_batch(grid(options.count, SIDE / 2.0).map(prop));
    }
    let model = Arc::new(Model::from_mesh("crate", cube, wood));
    let prop = Prop::new(20.0).with_spin(Vec3::X * 4.0).with_velocity(Vec3::Z);
    let loose =
        |place| (place, ModelInstance::new(Arc::clone(&model)), collider.clone(), prop.clone());
    world.spawn_batch(grid(options.loose, 2.0 * SIDE).map(loose));
    Ok(app)
}

/// The mean time of a ray from eye height to the ground, up to 20 m away along each axis.
fn ray_microseconds(space: &Space, options: &Options) -> f64 {
    let mut random = Random::new(0);
    let mut within = |reach: f32| Vec3::from([(); 3].map(|()| random.between(-reach..reach)));
    let mut ray = |_| {
        let eye = within(extent(options.count) / 2.0).with_y(1.7);
        Ray::between(eye, (eye + within(20.0)).with_y(-0.1))
    };
    let rays: Vec<_> = (0..RAYS).map(&mut ray).collect();
    let start = Instant::now();
    rays.into_iter().for_each(|ray| _ = black_box(space.cast(ray, Layers::SOLID)));
    start.elapsed().as_secs_f64() * 1e6 / f64::from(RAYS)
}
