//! The ground to cover: a terrace with stairs and two slopes, a pool, and blocks to jump between.

use bunraku::anim::ground::Flat;
use bunraku::assets::AlphaMode;
use bunraku::prelude::*;
use bunraku_characters::{Controller, Solid, Solids};
use std::f32::consts::{FRAC_PI_2, PI};

const TERRACE_HEIGHT: f32 = 1.5;
/// The run of a slope of 30 degrees that reaches the terrace.
const STEEP_RUN: f32 = TERRACE_HEIGHT * 1.732_050_8;
const WATER_LEVEL: f32 = 1.4;
/// The water's middle and size, on the map.
const POOL: (Vec2, Vec2) = (Vec2::new(6.5, -8.0), Vec2::new(7.0, 3.4));

const STONE: Vec3 = Vec3::new(0.56, 0.53, 0.47);
const CLAY: Vec3 = Vec3::new(0.55, 0.22, 0.12);
const MOSS: Vec3 = Vec3::new(0.2, 0.34, 0.17);
const SLATE: Vec3 = Vec3::new(0.16, 0.25, 0.36);

fn solids() -> Vec<(Solid, Vec3)> {
    let at = |x, z| Vec3::new(x, 0.0, z);
    let high = |width, depth| Vec3::new(width, TERRACE_HEIGHT, depth);
    let post = |height, x, z| (Solid::cylinder(0.7, height).at(at(x, z)), CLAY);
    vec![
        (Solid::cuboid(high(6.0, 4.0)).at(at(0.0, -8.0)), STONE),
        (Solid::stairs(high(2.4, 2.7), 9).at(at(-1.5, -4.65)).turned(PI), CLAY),
        (Solid::ramp(high(2.4, STEEP_RUN)).at(at(1.5, -6.0 + STEEP_RUN / 2.0)).turned(PI), MOSS),
        (Solid::ramp(high(2.4, 6.0)).at(at(-6.0, -8.0)).turned(FRAC_PI_2), MOSS),
        // The pool's walls, and the way out of it.
        (Solid::cuboid(high(7.0, 0.3)).at(at(6.5, -6.15)), STONE),
        (Solid::cuboid(high(7.0, 0.3)).at(at(6.5, -9.85)), STONE),
        (Solid::cuboid(high(0.3, 4.0)).at(at(10.15, -8.0)), STONE),
        (Solid::stairs(high(3.4, 2.1), 7).at(at(4.05, -8.0)).turned(-FRAC_PI_2), SLATE),
        post(0.45, -9.5, -2.5),
        post(0.9, -7.4, -3.6),
        post(1.3, -5.0, -4.6),
    ]
}

pub(super) fn build(game: &mut Context) -> Result<()> {
    let solids = solids();
    for (solid, color) in &solids {
        let material = Material::colored(*color).with_roughness(0.85);
        let model = Model::from_mesh("course", solid.mesh().build()?, material);
        game.world.spawn((Transform::IDENTITY, ModelInstance::new(model)));
    }
    Solids::new(Flat(0.0), solids.into_iter().map(|(solid, _)| solid))?.install(game);

    let mut water = Material::default().with_roughness(0.12).with_alpha_mode(AlphaMode::Blend);
    water.base_color = Vec4::new(0.03, 0.26, 0.36, 0.62);
    let water = Model::from_mesh("water", MeshData::plane(1.0).build()?, water);
    let (middle, size) = POOL;
    let place = Transform::from_xyz(middle.x, WATER_LEVEL, middle.y);
    let place = place.with_scale(Vec3::new(size.x, 1.0, size.y));
    game.world.spawn((place, ModelInstance::new(water).without_shadow()));
    Ok(())
}

pub(super) fn water_system() -> System {
    let flood = |game: &Context| {
        let (middle, size) = POOL;
        for controller in &mut game.world.query::<&mut Controller>() {
            let place = Vec2::new(controller.position().x, controller.position().z);
            let is_in_pool = (place - middle).abs().cmplt(size / 2.0).all();
            controller.set_water(is_in_pool.then_some(WATER_LEVEL));
        }
    };
    System::new("find the water", flood).writes::<Controller>()
}
