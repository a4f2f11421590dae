//! The scenery: blocks with pixel art on them, a cottage, a ruin, and plants that are sprites.

mod buildings;
mod ground;
mod lens;
mod mason;
mod paint;
mod plants;

pub(super) use lens::Lens;

use super::board::{Cell, Kind, SIZE, WATER_DEPTH};
use bunraku::{math::IVec2, prelude::*};
use bunraku_particles::{Blending, Emitter, Look, ParticleEffect, ParticleLayer, Shape};
use mason::{Mason, Stuff};

mod shaders {
    #![allow(unreachable_pub)]
    use bunraku::{MaterialShaders, Shader};

    include!(concat!(env!("OUT_DIR"), "/tactics.rs"));
}

/// How far down the island reaches at its rim.
const FOOT: f32 = -0.75;

pub(super) fn spawn(game: &mut Context) -> Result<()> {
    let mut mason = Mason::default();
    Cell::all().for_each(|cell| add_block(&mut mason, cell));
    buildings::build(game, &mut mason)?;
    mason.spawn(game)?;
    plants::spawn(game)?;
    add_air(game)
}

/// Of the ground or the water, which runs under a bridge.
fn surface(cell: Cell) -> f32 {
    if cell.kind == Kind::Bridge { cell.height - WATER_DEPTH } else { cell.height }
}

fn add_block(mason: &mut Mason, cell: Cell) {
    let top = cell.top().with_y(surface(cell));
    let stuff = if cell.is_wet() { Stuff::Water } else { Stuff::Ground };
    mason.face(stuff, top - Vec3::new(0.5, 0.0, 0.5), Vec3::X, Vec3::Z, [1.0; 2]);
    for way in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
        let ragged = 0.125 * (paint::hash(cell.at.x, cell.at.y) * 4.0).floor();
        let foot = Cell::of(cell.at + way).map_or(FOOT - ragged, surface);
        if foot >= top.y {
            continue;
        }
        let out = Vec3::new(way.x as f32, 0.0, way.y as f32);
        let (across, height) = (Vec3::Y.cross(out), top.y - foot);
        let corner = top + (out - across) / 2.0;
        let stuff = match cell.kind {
            Kind::Water | Kind::Bridge => Stuff::Water,
            Kind::Paving | Kind::Pillar => Stuff::Masonry,
            _ => Stuff::Cliff,
        };
        let (upper, dark) = (height.min(1.5), (1.0 - 0.4 * height).max(0.45));
        mason.face(stuff, corner, across, Vec3::NEG_Y * upper, [1.0, dark]);
        if upper < height {
            let lower = if stuff == Stuff::Masonry { Stuff::Cliff } else { stuff };
            mason.face(
                lower,
                corner - Vec3::Y * upper,
                across,
                Vec3::Y * (upper - height),
                [dark, 0.35],
            );
        }
        if stuff == Stuff::Cliff && cell.kind != Kind::Path {
            let hem = Vec3::NEG_Y * height.min(0.375);
            mason.face(Stuff::Turf, corner + out * 0.01, across, hem, [1.0; 2]);
        }
    }
}

/// Fireflies, and the spray of the waterfall.
fn add_air(game: &mut Context) -> Result<()> {
    let fading = |color: Vec3, alpha: f32| {
        [(0.0, 0.0), (0.3, alpha), (0.6, alpha), (1.0, 0.0)].map(|(at, it)| (at, color.extend(it)))
    };
    let size = SIZE.as_vec2();
    let fireflies = ParticleLayer::new()
        .with_shape(Shape::Box(Vec3::new(size.x + 2.0, 2.5, size.y + 2.0)))
        .with_rate(9.0)
        .with_life(3.0..=6.0)
        .with_turbulence(0.3, 1.5)
        .with_size(0.06..=0.12)
        .with_color_over_life(fading(Vec3::new(4.0, 3.0, 0.8), 1.0));
    let spray = ParticleLayer::new()
        .with_shape(Shape::Box(Vec3::new(0.9, 0.05, 0.15)))
        .with_rate(45.0)
        .with_life(0.4..=0.9)
        .with_speed(0.5..=1.3)
        .with_direction(Vec3::new(0.0, 1.0, 0.6), 0.5)
        .with_gravity(Vec3::Y * -2.0)
        .with_size(0.06..=0.2)
        .with_look(Look::Disc)
        .with_blending(Blending::Alpha)
        .with_color_over_life(fading(Vec3::new(0.85, 0.95, 1.0), 0.7));
    for (layer, place) in [
        (fireflies, Vec3::new(size.x / 2.0, 2.2, size.y / 2.0)),
        (spray, Vec3::new(5.5, 0.35, 2.1)),
    ] {
        let emitter = Emitter::new(&ParticleEffect::new([layer])?).prewarmed();
        game.world.spawn((Transform::from_translation(place), emitter));
    }
    Ok(())
}
