//! Logs in a ring of stones.

use super::cast::on_ground;
use crate::figure::turn;
use bunraku::{Random, prelude::*};
use bunraku_fire::Fire;
use std::f32::consts::TAU;

pub(super) const PLACE: Vec3 = Vec3::new(-1.7, 0.0, 0.6);
const LOGS: u32 = 7;
const STONES: u32 = 13;
const SIDES: u32 = 9;

pub(super) fn build(game: &mut Context) -> Result<()> {
    let (mut random, mut logs, mut stones) =
        (Random::new(3), MeshData::default(), MeshData::default());
    for log in 0..LOGS {
        let around = turn(Vec3::Y, TAU * (log as f32 + random.between(-0.2..0.2)) / LOGS as f32);
        let foot = Vec3::new(random.between(0.3..0.38), 0.03, 0.0);
        let top = Vec3::new(0.0, random.between(0.2..0.36), 0.06);
        let radii = [1.0, 1.0, 0.95, 0.9, 0.8].map(|share| share * 0.05);
        add_rough_rod(&mut logs, [around * foot, around * top], &radii, &mut random);
    }
    for stone in 0..STONES {
        let around = turn(Vec3::Y, TAU * stone as f32 / STONES as f32);
        let ends = [-0.115, 0.115].map(|z| around * Vec3::new(random.between(0.5..0.58), 0.02, z));
        let size = random.between(0.07..0.105);
        add_rough_rod(
            &mut stones,
            ends,
            &[0.4, 0.9, 1.0, 0.9, 0.4].map(|it| it * size),
            &mut random,
        );
    }
    let instance = |name, mesh: MeshData, color| -> Result<_> {
        let material = Material::colored(color).with_roughness(0.9);
        Ok(ModelInstance::new(Model::from_mesh(name, mesh.build()?, material)))
    };
    let (place, logs) =
        (on_ground(game, PLACE), instance("logs", logs, Vec3::new(0.1, 0.06, 0.03))?);
    let fire = Fire::new(&logs)?.with_height(0.8).with_surface_temperature(1600.0).with_smoke(0.5);
    game.world.spawn((place, logs, fire.with_light(0.7)));
    game.world.spawn((place, instance("stones", stones, Vec3::new(0.13, 0.125, 0.12))?));
    Ok(())
}

/// A closed rod of uneven rings, with these radii from one end to the other.
fn add_rough_rod(mesh: &mut MeshData, [from, to]: [Vec3; 2], radii: &[f32], random: &mut Random) {
    let (axis, first) = ((to - from).normalize(), mesh.positions.len() as u32);
    let rings = radii.len() as u32;
    for (ring, radius) in (0..).zip(radii) {
        let middle = from.lerp(to, ring as f32 / (rings - 1) as f32);
        for side in 0..SIDES {
            let outward =
                turn(axis, TAU * side as f32 / SIDES as f32) * axis.any_orthonormal_vector();
            mesh.positions.push(middle + outward * *radius * random.between(0.88..1.12));
        }
    }
    let at = |ring: u32, side: u32| first + ring * SIDES + side % SIDES;
    for side in 0..SIDES {
        for ring in 1..rings {
            let quad =
                [at(ring - 1, side), at(ring - 1, side + 1), at(ring, side + 1), at(ring, side)];
            mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| quad[corner]));
        }
        if (1..SIDES - 1).contains(&side) {
            mesh.indices.extend([at(0, 0), at(0, side + 1), at(0, side)]);
            mesh.indices.extend([0, side, side + 1].map(|side| at(rings - 1, side)));
        }
    }
}
