//! Sand that slopes down into the sea, which lies toward -Z at height 0.

use bunraku::anim::ground::{Ground, Surface};
use bunraku::prelude::*;
use std::sync::Arc;

mod shaders {
    #![allow(unreachable_pub)]
    use bunraku::{MaterialShaders, Shader};

    include!(concat!(env!("OUT_DIR"), "/beach.rs"));
}

/// Metres between the mesh's lines out to `NEAR`. Beyond it, each cell is wider than the last.
const CELL: f32 = 0.75;
const NEAR: f32 = 15.0;
const GROWTH: f32 = 1.25;
const HORIZON: f32 = 4000.0;

/// The sand's height and its gradient. It is so gentle that the mesh is within 2 mm of it where the
/// people are.
fn sand_at(Vec2 { x, y: z }: Vec2) -> (f32, Vec2) {
    let ((sine, cosine), fade) = (libm::sincosf(0.12 * x), 1.0 / (1.0 + 1e-4 * x * x));
    let inland = z + 9.0 + 1.1 * sine * fade;
    let uphill = Vec2::new(1.1 * fade * (0.12 * cosine - 2e-4 * x * sine * fade), 1.0);
    let (top, run) = if inland > 0.0 { (0.7, 13.0) } else { (6.0, 111.0) };
    let share = libm::tanhf(inland / run);
    let (height, gradient) = (top * share, uphill * top / run * (1.0 - share * share));
    let beyond = inland - 22.0;
    if beyond <= 0.0 {
        return (height, gradient);
    }
    let ((across, by_x), (along, by_z)) = (libm::sincosf(0.23 * x), libm::sincosf(0.17 * z));
    let (dunes, rest) = (3.0 + across * along, 200.0 / (beyond * beyond + 200.0));
    let rolling = Vec2::new(0.23 * by_x * along, 0.17 * across * by_z);
    let rising = uphill * beyond * rest * rest / 100.0;
    (height + (1.0 - rest) * dunes, gradient + (1.0 - rest) * rolling + rising * dunes)
}

/// Feet ask for the ground often, and a `HeightField` would sample it five times for each answer.
struct Sand;

impl Ground for Sand {
    fn below(&self, point: Vec3) -> Option<Surface> {
        let (height, gradient) = sand_at(Vec2::new(point.x, point.z));
        Some(Surface::new(height, Vec3::new(-gradient.x, 1.0, -gradient.y).normalize()))
    }
}

pub(super) fn on_sand(place: Vec2) -> Vec3 {
    Vec3::new(place.x, sand_at(place).0, place.y)
}

pub(super) fn spawn(game: &mut Context) -> Result<()> {
    let sand = sheet("sand", |z| z > -NEAR, on_sand)?;
    let sea = sheet("sea", |z| z < -4.0, |place| Vec3::new(place.x, 0.0, place.y))?;
    game.world.spawn((Transform::IDENTITY, sand, MaterialHooks::new(shaders::SAND_MATERIAL)));
    let waves = MaterialHooks::new(shaders::SEA_MATERIAL).with_margin(0.1);
    game.world.spawn((Transform::IDENTITY, sea, waves));
    game.ground = Arc::new(Sand);
    Ok(())
}

/// The mesh's lines along one axis.
fn lines() -> Vec<f32> {
    let (mut outward, mut step) = (vec![CELL], CELL);
    while let Some(last) = outward.last().copied().filter(|last| *last < HORIZON) {
        step *= if last > NEAR { GROWTH } else { 1.0 };
        outward.push(last + step);
    }
    outward.iter().rev().map(|it| -it).chain([0.0]).chain(outward.iter().copied()).collect()
}

/// Its first texture coordinate is the height of the sand.
fn sheet(name: &str, has_row: fn(f32) -> bool, lift: fn(Vec2) -> Vec3) -> Result<ModelInstance> {
    let (columns, mut rows) = (lines(), lines());
    rows.retain(|z| has_row(*z));
    let mut mesh = MeshData::default();
    for place in rows.iter().flat_map(|z| columns.iter().map(|x| Vec2::new(*x, *z))) {
        let fall = |way: Vec2| lift(place - way).y - lift(place + way).y;
        mesh.positions.push(lift(place));
        mesh.normals.push(Vec3::new(fall(Vec2::X), 2.0, fall(Vec2::Y)));
        mesh.uvs.push(Vec2::X * on_sand(place).y);
    }
    let [width, depth] = [columns.len() as u32, rows.len() as u32];
    for near in (0..depth - 1).flat_map(|z| (0..width - 1).map(move |x| z * width + x)) {
        let far = near + width;
        mesh.indices.extend([near, far, far + 1, near, far + 1, near + 1]);
    }
    // No coarser levels: towels lie on the sand, and the waves need the sea's vertices.
    let model = Model::from_mesh(name, mesh.build_with_levels(Vec::new())?, Material::default());
    Ok(ModelInstance::new(model).without_shadow())
}
