//! The cottage, the bridge, the lanterns and the ruin.

use super::{
    mason::{Mason, Stuff},
    paint::hash,
};
use crate::tactics::board::{Cell, Kind};
use bunraku::{math::vec3, prelude::*};
use bunraku_particles::{Emitter, ParticleEffect, ParticleLayer};

/// How light the timbers are, beside planks.
const TIMBER: f32 = 0.5;

pub(super) fn build(game: &mut Context, mason: &mut Mason) -> Result<()> {
    let plot: Vec<_> = Cell::all().filter(|it| it.kind == Kind::House).map(Cell::top).collect();
    let chimney = cottage(mason, plot.iter().sum::<Vec3>() / plot.len() as f32);
    let smoke = ParticleLayer::smoke().with_rate(7.0).with_color_over_life([
        (0.0, Vec4::new(0.8, 0.8, 0.85, 0.6)),
        (1.0, Vec4::new(0.8, 0.8, 0.85, 0.0)),
    ]);
    let smoke = Emitter::new(&ParticleEffect::new([smoke])?).prewarmed();
    game.world.spawn((Transform::from_translation(chimney), smoke));

    for cell in Cell::all() {
        match cell.kind {
            Kind::Bridge => bridge(mason, cell.top()),
            Kind::Pillar => pillar(mason, cell.top(), hash(cell.at.x, cell.at.y + 2)),
            Kind::Lantern => {
                let light = PointLight::new(vec3(1.0, 0.55, 0.2), 2.6).with_range(3.5);
                game.world.spawn((Transform::from_translation(lantern(mason, cell.top())), light));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Returns the top of its chimney.
fn cottage(mason: &mut Mason, foot: Vec3) -> Vec3 {
    let size = vec3(2.625, 1.375, 1.625);
    mason.block(Stuff::Masonry, foot, (size + 0.0625).with_y(0.25), 1.0);
    mason.block(Stuff::Plaster, foot, size, 1.0);
    mason.block(Stuff::Planks, foot + Vec3::Y * 1.25, (size + 0.07).with_y(0.125), TIMBER);
    for (x, z) in [-0.5, -0.17, 0.17, 0.5].into_iter().flat_map(|x| [(x, -0.5), (x, 0.5)]) {
        mason.block(
            Stuff::Planks,
            foot + size * vec3(x, 0.0, z),
            vec3(0.125, size.y, 0.125),
            TIMBER,
        );
    }
    mason.block(Stuff::Planks, foot + Vec3::Z * size.z / 2.0, vec3(0.56, 1.1, 0.1), 0.9);
    mason.block(Stuff::Glow, foot + vec3(0.0, 0.72, size.z / 2.0), vec3(0.2, 0.2, 0.11), 1.0);
    for (x, z) in
        [(-0.335, 0.5), (0.335, 0.5), (-0.335, -0.5), (0.335, -0.5), (0.5, 0.0), (-0.5, 0.0)]
    {
        let across = if z == 0.0 { Vec3::Z } else { Vec3::X };
        window(mason, foot + size * vec3(x, 0.4, z), across);
    }

    let (eaves, rise) = (foot + Vec3::Y * size.y, 0.85);
    let ridge = eaves + Vec3::Y * (rise + 0.07);
    for side in [1.0, -1.0] {
        let (along, half) = (Vec3::X * side, Vec3::Z * side * size.z / 2.0);
        let gable = eaves + along * size.x / 2.0;
        let corners = [gable + Vec3::Y * rise, gable + half, gable - half];
        mason.polygon(Stuff::Planks, &corners, [-half, Vec3::NEG_Y], &[0.7, 1.0, 1.0]);
        let (length, slope) = (along * (size.x + 0.4), (half - Vec3::Y * rise) * 1.24);
        let (corner, thickness) = (ridge - length / 2.0, Vec3::NEG_Y * 0.1);
        mason.face(Stuff::Roof, corner, length, slope, [1.0; 2]);
        mason.face(Stuff::Planks, corner + slope, length, thickness, [TIMBER; 2]);
        mason.face(Stuff::Planks, corner, slope, thickness, [TIMBER; 2]);
        mason.face(Stuff::Planks, corner + length + slope, -slope, thickness, [TIMBER; 2]);
    }
    mason.block(Stuff::Planks, ridge - Vec3::Y * 0.04, vec3(size.x + 0.45, 0.09, 0.14), TIMBER);
    let chimney = eaves + vec3(0.7, 0.3, -0.3);
    mason.block(Stuff::Masonry, chimney, vec3(0.375, 0.9, 0.375), 0.9);
    chimney + Vec3::Y * 0.9
}

fn window(mason: &mut Mason, sill: Vec3, across: Vec3) {
    let out = Vec3::ONE - across - Vec3::Y;
    for (stuff, rise, width, height, depth) in [
        (Stuff::Planks, 0.0, 0.5, 0.52, 0.04),
        (Stuff::Glow, 0.06, 0.38, 0.4, 0.06),
        (Stuff::Planks, 0.0, 0.05, 0.5, 0.08),
        (Stuff::Planks, 0.24, 0.48, 0.05, 0.08),
        (Stuff::Planks, -0.05, 0.58, 0.07, 0.2),
    ] {
        mason.block(
            stuff,
            sill + Vec3::Y * rise,
            across * width + out * depth + Vec3::Y * height,
            TIMBER,
        );
    }
}

fn bridge(mason: &mut Mason, top: Vec3) {
    mason.block(Stuff::Planks, top - Vec3::Y * 0.06, vec3(1.375, 0.09, 0.94), 1.0);
    for z in [-0.46, 0.46] {
        mason.block(Stuff::Planks, top + vec3(0.0, 0.24, z), vec3(1.3, 0.055, 0.055), 0.9);
        for x in [-0.6, 0.0, 0.6] {
            mason.block(Stuff::Planks, top + vec3(x, -0.25, z), vec3(0.09, 0.62, 0.09), 0.7);
        }
    }
}

/// `chance` decides how much of it still stands.
fn pillar(mason: &mut Mason, foot: Vec3, chance: f32) {
    let height = 0.75 + 0.25 * (5.0 * chance).floor();
    mason.block(Stuff::Masonry, foot, vec3(0.75, 0.25, 0.75), 1.0);
    mason.block(Stuff::Masonry, foot, vec3(0.5, height, 0.5), 1.1);
    let (shift, cap) = if height > 1.2 { (0.0, 0.7) } else { (-0.1, 0.3) };
    mason.block(Stuff::Masonry, foot + vec3(shift, height, shift), vec3(cap, 0.19, cap), 1.1);
}

/// Returns where its light is.
fn lantern(mason: &mut Mason, foot: Vec3) -> Vec3 {
    for (stuff, rise, width, height) in [
        (Stuff::Masonry, 0.0, 0.3, 0.19),
        (Stuff::Planks, 0.0, 0.09, 0.8),
        (Stuff::Planks, 0.78, 0.25, 0.04),
        (Stuff::Glow, 0.82, 0.18, 0.2),
        (Stuff::Planks, 1.02, 0.3, 0.05),
        (Stuff::Planks, 1.07, 0.14, 0.05),
    ] {
        mason.block(stuff, foot + Vec3::Y * rise, vec3(width, height, width), TIMBER);
    }
    foot + Vec3::Y * 0.92
}
