//! The level, and what stands about in it.

use super::scenery::{self, props};
use super::{hero, sounds};
use crate::figure::turn;
use bunraku::math::vec3;
use bunraku::{prelude::*, saving::Saved};
use bunraku_audio::Speaker;
use bunraku_navigation::NavMesh;
use bunraku_particles::{Emitter, ParticleEffect, ParticleLayer};
use bunraku_physics::{Collider, Level, Prop, level_triangles};
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

const BARRELS: [(f32, f32); 8] = [
    (-10.4, -0.6),
    (-10.3, 0.3),
    (-9.6, -0.1),
    (10.3, -8.3),
    (9.5, -8.4),
    (10.3, 3.4),
    (-4.1, -4.5),
    (-4.9, -4.6),
];
/// X, the number of crates below, Z and the yaw.
const CRATES: [(f32, f32, f32, f32); 6] = [
    (4.6, 0.0, 1.6, 0.1),
    (4.7, 0.0, 2.5, -0.05),
    (4.65, 1.0, 2.05, 0.3),
    (6.2, 0.0, 0.4, 0.6),
    (7.4, 0.0, -6.4, 0.2),
    (-4.0, 0.0, 7.6, -0.3),
];
const CRATE_MASS: f32 = 14.0;
/// Each flame's place, and the yaw in which its wall faces.
const TORCHES: [(Vec3, f32); 3] = [
    (vec3(-1.95, 2.5, -8.1), 0.0),
    (vec3(1.95, 2.5, -8.1), 0.0),
    (vec3(-10.2, 2.6, 1.5), FRAC_PI_2),
];
const TORCHLIGHT: f32 = 4.0;

struct Flame;

pub(super) fn spawn(game: &mut Context) -> Result<()> {
    game.world.spawn(Level::new(scenery::buildings()?).bundle()?);
    game.world.spawn((Transform::IDENTITY, ModelInstance::new(scenery::plants()?)));
    let barrel = Arc::new(props::barrel()?);
    let shape = Collider::around(&barrel)?;
    for (x, z) in BARRELS {
        let body = ModelInstance::new(Arc::clone(&barrel)).without_decals();
        game.world.spawn((Transform::from_xyz(x, 0.0, z), body, shape.clone()));
    }

    game.scenes.report_progress(0.4, "Pacing out the yard");
    let walks = NavMesh::builder().triangles(level_triangles(&game.world)?);
    let walks = walks.within(vec3(-11.0, -0.2, -16.0), vec3(11.0, 4.5, 9.0));
    game.world.spawn((walks.reachable_from(hero::START).build()?,));

    spawn_crates(game)?;
    spawn_torches(game)
}

fn spawn_crates(game: &mut Context) -> Result<()> {
    let model = Arc::new(props::wooden_crate()?);
    let shape = Collider::cuboid(Vec3::splat(props::CRATE_SIZE))?;
    for (x, below, z, yaw) in CRATES {
        game.world.spawn((
            Saved::new("crate"),
            Transform::from_xyz(x, (below + 0.5) * props::CRATE_SIZE, z)
                .with_rotation(turn(Vec3::Y, yaw)),
            ModelInstance::new(Arc::clone(&model)).without_decals(),
            shape.clone(),
            Prop::new(CRATE_MASS),
        ));
    }
    Ok(())
}

fn spawn_torches(game: &mut Context) -> Result<()> {
    let (model, crackle) = (Arc::new(props::torch()?), sounds::crackle()?);
    let layers = [ParticleLayer::smoke(), ParticleLayer::flame(), ParticleLayer::embers()];
    let fire = ParticleEffect::new(layers)?;
    for (at, yaw) in TORCHES {
        let torch = game.world.spawn((
            Transform::from_translation(at)
                .with_rotation(turn(Vec3::Y, yaw))
                .with_scale(Vec3::splat(1.3)),
            ModelInstance::new(Arc::clone(&model)),
            Emitter::new(&fire).prewarmed(),
            Speaker::looping(&crackle),
        ));
        // A little off the wall, which it would otherwise burn white.
        let light = PointLight::new(vec3(1.0, 0.45, 0.14), TORCHLIGHT);
        game.world.spawn((Transform::from_xyz(0.0, 0.25, 0.8), Parent::new(torch), light, Flame));
    }
    Ok(())
}

pub(super) fn flicker(game: &mut Context) -> Result<()> {
    let time = game.clocks.game_time();
    for (entity, light) in game.world.query_mut::<(Entity, &mut PointLight)>().with::<&Flame>() {
        let wave = |rate: f64| libm::sin(rate * time + f64::from(entity.id())) as f32;
        light.intensity = TORCHLIGHT * (1.0 + 0.1 * wave(11.0) * wave(4.3) + 0.05 * wave(23.0));
    }
    Ok(())
}
