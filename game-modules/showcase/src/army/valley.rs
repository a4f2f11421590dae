//! The field: a shallow valley between hills, whose ground is exactly its mesh.

use bunraku::{anim::ground::HeightField, prelude::*};
use std::sync::Arc;

mod shaders {
    #![allow(unreachable_pub)]
    use bunraku::{MaterialShaders, Shader};

    include!(concat!(env!("OUT_DIR"), "/army.rs"));
}

/// Metres between the mesh's vertices on the field. Beyond it, each cell is wider than the last.
const CELL: f32 = 8.0;
const GROWTH: f32 = 1.12;
const HORIZON: f32 = 9000.0;

/// For each swell: its height, and its radians a metre along X and Z.
const SWELLS: [(f32, Vec2); 4] = [
    (0.5, Vec2::new(0.061, 0.034)),
    (1.5, Vec2::new(-0.023, 0.031)),
    (3.6, Vec2::new(0.0131, 0.0093)),
    (5.0, Vec2::new(0.0052, -0.0067)),
];

fn smooth_height(place: Vec2, reach: Vec2) -> f32 {
    let swells = |scale: f32| -> f32 {
        let swell = |(height, wave): &(f32, Vec2)| height * libm::sinf(wave.dot(place) * scale);
        SWELLS.iter().map(swell).sum()
    };
    let rise =
        |distance: f32, scale: f32| distance * distance / (distance * distance + scale * scale);
    let slopes = 46.0 * rise(place.y, 190.0) + swells(1.0) * (0.25 + 0.75 * rise(place.y, 80.0));
    let outside = (place.abs() - reach).max(Vec2::ZERO).length();
    slopes + rise(outside, 900.0) * (110.0 + 20.0 * swells(0.27))
}

/// On the triangles of the field's mesh.
fn height(place: Vec2, reach: Vec2) -> f32 {
    let cell = (place / CELL).floor();
    let within = place / CELL - cell;
    let corner = |offset: Vec2| smooth_height((cell + offset) * CELL, reach);
    let (more, less) = (within.max_element(), within.min_element());
    let side = if within.x > within.y { Vec2::X } else { Vec2::Y };
    corner(Vec2::ZERO) * (1.0 - more) + corner(side) * (more - less) + corner(Vec2::ONE) * less
}

/// The mesh's lines along one axis.
fn lines(reach: f32) -> Vec<f32> {
    let mut outward = vec![CELL];
    let mut step = CELL;
    while let Some(last) = outward.last().copied().filter(|last| *last < HORIZON) {
        step *= if last > reach { GROWTH } else { 1.0 };
        outward.push(last + step);
    }
    outward.iter().rev().map(|it| -it).chain([0.0]).chain(outward.iter().copied()).collect()
}

pub(super) fn spawn(game: &mut Context, reach: Vec2) -> Result<()> {
    let (along_x, along_z) = (lines(reach.x), lines(reach.y));
    let mut mesh = MeshData::default();
    for place in along_z.iter().flat_map(|z| along_x.iter().map(|x| Vec2::new(*x, *z))) {
        let fall =
            |way: Vec2| smooth_height(place - way, reach) - smooth_height(place + way, reach);
        mesh.positions.push(Vec3::new(place.x, smooth_height(place, reach), place.y));
        mesh.normals.push(Vec3::new(fall(Vec2::X), 2.0, fall(Vec2::Y)));
    }
    let [width, depth] = [along_x.len() as u32, along_z.len() as u32];
    for near in (0..depth - 1).flat_map(|z| (0..width - 1).map(move |x| z * width + x)) {
        let far = near + width;
        mesh.indices.extend([near, far, far + 1, near, far + 1, near + 1]);
    }
    let material = Material::colored(Vec3::ONE).with_roughness(1.0);
    game.world.spawn((
        Transform::IDENTITY,
        ModelInstance::new(Model::from_mesh("valley", mesh.build()?, material)).without_shadow(),
        MaterialHooks::new(shaders::MEADOW_MATERIAL)
            .with_parameters([reach.extend(0.0).extend(0.0), Vec4::ZERO]),
    ));
    game.ground = Arc::new(HeightField(move |x, z| height(Vec2::new(x, z), reach)));
    Ok(())
}
