//! The level: its light, its stones and its trees.

use crate::shaders;
use bunraku::render::{GradeSettings, PostSettings, ShadowSettings, SkySettings, SunSettings};
use bunraku::{Random, anim::ground::Flat, prelude::*};
use bunraku_characters::{Solid, Solids};
use std::{f32::consts::TAU, sync::Arc};

/// Their heights in metres, going round the circle.
const PILLARS: [f32; 10] = [1.2, 3.6, 3.6, 2.6, 3.6, 3.6, 1.4, 3.6, 2.4, 0.7];
const TREES: usize = 90;

pub(crate) struct Ruin;

impl Module for Ruin {
    fn add_to(self, app: &mut App) -> Result<()> {
        // These are the scene's defaults. Try others with `--set sun.elevation=0.8`.
        let settings = &mut app.context.settings;
        let sun = settings.get_mut::<SunSettings>();
        (sun.azimuth, sun.elevation) = (-1.25, 0.24);
        let sky = settings.get_mut::<SkySettings>();
        (sky.intensity, sky.haze_distance) = (0.6, 110.0);
        let shadows = settings.get_mut::<ShadowSettings>();
        (shadows.cascades, shadows.far) = (2, 36.0);
        settings.get_mut::<PostSettings>().exposure = 0.5;
        settings.get_mut::<GradeSettings>().vignette = 0.3;
        app.on_start(build_stones).on_start(plant);
        Ok(())
    }
}

/// A point on the ground, at a share of a whole turn from +Z.
fn on_circle(turns: f32, radius: f32) -> Vec3 {
    let (sine, cosine) = libm::sincosf(TAU * turns);
    Vec3::new(sine, 0.0, cosine) * radius
}

fn matt(mesh: MeshData, color: Vec3) -> Result<Arc<Model>> {
    let material = Material::colored(color).with_roughness(0.95);
    Ok(Arc::new(Model::from_mesh("scenery", mesh.build()?, material)))
}

fn build_stones(game: &mut Context) -> Result<()> {
    let mut stones = vec![
        Solid::cylinder(2.8, 0.2),
        Solid::cylinder(2.3, 0.4),
        Solid::cylinder(1.8, 0.6),
        Solid::cuboid(Vec3::new(1.6, 0.8, 1.6)).at(Vec3::new(9.5, 0.0, 1.0)).turned(0.4),
        Solid::cuboid(Vec3::new(1.6, 1.6, 1.6)).at(Vec3::new(10.0, 0.0, -1.2)).turned(0.1),
    ];
    for (index, height) in PILLARS.into_iter().enumerate() {
        let turns = (index as f32 + 0.5) / PILLARS.len() as f32;
        let foot = on_circle(turns, 6.0);
        let slab = Solid::cuboid(Vec3::new(0.95, 0.25, 0.95)).turned(TAU * turns);
        stones.extend([slab.at(foot), Solid::cylinder(0.34, height).at(foot)]);
        if height > 3.5 {
            stones.push(slab.at(foot + Vec3::Y * height));
        }
    }
    stones.push(Solid::cuboid(Vec3::new(4.9, 0.5, 0.8)).at(Vec3::new(0.0, 3.85, -5.7)));

    for stone in &stones {
        let body = ModelInstance::new(matt(stone.mesh(), Vec3::new(0.46, 0.42, 0.36))?);
        game.world.spawn((Transform::IDENTITY, body, MaterialHooks::new(shaders::STONE_MATERIAL)));
    }
    // The hero walks on these and bumps into them.
    Solids::new(Flat(0.0), stones)?.install(game);
    Ok(())
}

fn plant(game: &mut Context) -> Result<()> {
    let lawn = ModelInstance::new(matt(MeshData::plane(1000.0), Vec3::ONE)?).without_shadow();
    game.world.spawn((Transform::IDENTITY, lawn, MaterialHooks::new(shaders::LAWN_MATERIAL)));

    let (fir, mut random) = (matt(fir(), Vec3::new(0.03, 0.09, 0.05))?, Random::new(7));
    for _ in 0..TREES {
        // The gap lets the low sun through.
        let place = on_circle(random.between(-0.13..0.73), random.between(19.0..48.0));
        let size = Vec3::splat(random.between(0.7..1.5));
        let body = ModelInstance::new(Arc::clone(&fir));
        game.world.spawn((Transform::from_translation(place).with_scale(size), body));
    }
    Ok(())
}

/// A trunk and four tiers, each a cone.
fn fir() -> MeshData {
    const SIDES: u8 = 7;
    let cones =
        [(0.0, 0.25, 5.0), (0.8, 1.7, 3.4), (2.0, 1.4, 4.4), (3.2, 1.0, 5.3), (4.3, 0.7, 6.2)];
    let mut corners = Vec::new();
    for (base, radius, tip) in cones {
        let rim = |side| on_circle(f32::from(side) / f32::from(SIDES) + base, radius).with_y(base);
        for side in 0..SIDES {
            corners.extend([rim(side), rim(side + 1), Vec3::Y * tip]);
            corners.extend([rim(side + 1), rim(side), Vec3::Y * base]);
        }
    }
    let indices = (0..corners.len() as u32).collect();
    MeshData::new(corners, indices)
}
