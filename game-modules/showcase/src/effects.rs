//! A corner at dusk with particles, trails, decals, outlines and a spot light.

use crate::{
    figure::turn,
    stage::{Backdrop, spawn_camera},
};
use bunraku::{
    prelude::*,
    render::{SkyKind, SkySettings, SunSettings},
};
use bunraku_figure::{Prop, Socket};
use bunraku_particles::{Decal, Effects, Emitter, Outline, ParticleEffect, ParticleLayer, Trail};
use std::sync::Arc;

const STONE: Vec3 = Vec3::new(0.42, 0.4, 0.37);
const IRON: Vec3 = Vec3::new(0.06, 0.055, 0.05);
const FIRELIGHT: Vec3 = Vec3::new(1.0, 0.5, 0.18);
/// The figure's `sword_attack`, which loops, and the part of it in which the blade cuts.
const SWING_STEPS: u64 = 60;
const CUT_STEPS: std::ops::Range<u64> = 18..34;
const STRIKE: f32 = 0.43;

/// Flies a figure of eight around this point.
struct Wisp(Vec3);

/// Its trail shows only during the cut.
struct Blade;

pub(crate) fn scene() -> Scene {
    Scene::new("effects", "Particles, trails, decals, outlines and a spot light", |app| {
        app.add_module(Backdrop)?.add_module(Effects)?;
        let sky = app.context.settings.get_mut::<SkySettings>();
        (sky.kind, sky.color) = (SkyKind::Uniform, Vec3::new(0.055, 0.075, 0.13));
        sky.haze_distance = 22.0;
        let moon = app.context.settings.get_mut::<SunSettings>();
        (moon.color, moon.intensity) = (Vec3::new(0.55, 0.7, 1.0), 0.7);
        let perform = System::new("perform", perform).reads::<Wisp>().reads::<Blade>();
        app.add_system(Stage::Move, perform.writes::<Transform>().writes::<Trail>());
        app.on_start(build).on_start(light).on_start(cast);
        Ok(())
    })
}

/// A block that stands on `foot`.
fn block(game: &mut Context, size: Vec3, foot: Vec3, color: Vec3) -> Result<Entity> {
    let material = Material::colored(color).with_roughness(0.85);
    let model = Model::from_mesh("block", MeshData::cuboid(size).build()?, material);
    let place = Transform::from_translation(foot + Vec3::Y * size.y / 2.0);
    Ok(game.world.spawn((place, ModelInstance::new(model))))
}

fn build(game: &mut Context) -> Result<()> {
    block(game, Vec3::new(2.0, 1.35, 0.3), Vec3::new(-2.6, 0.0, -1.6), STONE)?;
    for step in [1.0, 2.0, 3.0] {
        let side = 3.0 - 0.65 * step;
        block(game, Vec3::new(side, 0.15 * step, side), Vec3::new(2.6, 0.0, -0.9), STONE)?;
    }
    let seal = Transform::from_xyz(2.6, 0.25, -0.9);
    let gold = Vec4::new(1.8, 1.1, 0.15, 1.0);
    game.world.spawn((seal, Decal::ring(1.1, 0.05).with_color(gold).glowing()));
    game.world.spawn((seal, Decal::disc(0.5).with_softness(0.5).with_color(gold * 0.6).glowing()));

    let treasure = block(game, Vec3::splat(0.26), Vec3::ZERO, Vec3::new(1.0, 0.7, 0.2))?;
    let place =
        Transform::from_xyz(2.6, 1.05, -0.9).with_rotation(turn(Vec3::Y, 0.6) * turn(Vec3::X, 0.7));
    let sparkle =
        Emitter::new(&ParticleEffect::new([ParticleLayer::sparkle().with_speed(0.0..=0.1)])?);
    let aura = Transform::from_translation(place.translation).with_scale(Vec3::splat(1.4));
    game.world.spawn((aura, sparkle.prewarmed()));
    let gleam = PointLight::new(Vec3::new(1.0, 0.8, 0.45), 1.2).with_range(3.0);
    game.world.spawn((Transform::from_xyz(2.3, 1.5, -0.3), gleam));
    game.world.insert(treasure, (place, Outline::new(gold, 2.0))).map_err(Error::other)?;

    let trail = Trail::behind(0.09, 0.7)
        .with_colors(Vec4::new(0.8, 5.0, 3.0, 1.0), Vec4::new(0.1, 1.0, 3.0, 1.0));
    let motes = ParticleLayer::new()
        .with_rate(60.0)
        .with_life(0.1..=0.1)
        .with_size(0.16..=0.16)
        .with_color_over_life([(0.0, Vec4::new(0.3, 1.2, 0.8, 1.0))]);
    let glow = Emitter::new(&ParticleEffect::new([motes.attached()])?).prewarmed();
    let wisp = Wisp(Vec3::new(2.4, 2.0, -0.9));
    game.world.spawn((wisp.place(0.0), wisp, trail, glow));
    spawn_camera(game, OrbitCamera::new(Vec3::new(0.2, 1.1, 0.0), 7.8).with_angles(0.0, 0.24));
    Ok(())
}

fn light(game: &mut Context) -> Result<()> {
    let foot = Vec3::new(-2.5, 0.0, 0.7);
    block(game, Vec3::new(0.07, 0.9, 0.07), foot, IRON)?;
    block(game, Vec3::new(0.24, 0.08, 0.24), foot + Vec3::Y * 0.9, IRON)?;
    let fire = [ParticleLayer::flame(), ParticleLayer::embers(), ParticleLayer::smoke()];
    let flame = Transform::from_translation(foot + Vec3::Y * 1.03).with_scale(Vec3::splat(1.5));
    game.world.spawn((flame, Emitter::new(&ParticleEffect::new(fire)?).prewarmed()));
    game.world.spawn((
        Transform::from_translation(foot + Vec3::Y * 1.3),
        PointLight::new(FIRELIGHT, 3.5),
    ));
    let soot = Decal::disc(0.6).with_softness(0.5).with_color(Vec4::new(0.02, 0.02, 0.02, 0.85));
    game.world.spawn((Transform::from_translation(foot), soot));

    let lamp = SpotLight::new(Vec3::new(1.0, 0.93, 0.8), 90.0).with_cone(0.22, 0.34);
    game.world.spawn((
        lamp,
        Transform::from_xyz(-2.2, 5.0, 3.2).looking_at(Vec3::new(0.2, 0.3, 0.2), Vec3::Y),
    ));
    Ok(())
}

fn cast(game: &mut Context) -> Result<()> {
    let figure = Arc::new(bunraku_figure::model()?);
    let mut actor = |place: Transform, clip| -> Result<Entity> {
        let (body, player) =
            (ModelInstance::new(Arc::clone(&figure)), ClipPlayer::new(&figure, clip)?);
        Ok(game.world.spawn((place, body, player)))
    };
    let fighter = actor(
        Transform::from_xyz(-0.3, 0.0, 0.3).with_rotation(turn(Vec3::Y, 1.2)),
        "sword_attack",
    )?;
    let lurker = actor(Transform::from_xyz(-1.75, 0.0, -2.3), "idle")?;
    let red = Vec4::new(1.0, 0.05, 0.03, 1.0);
    game.world.insert_one(lurker, Outline::new(red, 1.5).through_walls()).map_err(Error::other)?;
    game.world.spawn((
        Transform::IDENTITY,
        Parent::new(fighter),
        Decal::ring(0.85, 0.04).with_color(red).glowing(),
    ));

    let hand = figure.skeleton().find(Socket::RightHand.joint());
    let hand = Parent::joint(fighter, hand.ok_or_else(|| Error::other("the figure has no hand"))?);
    let trail = Trail::between(Vec3::Y * 0.1, Vec3::Y * 0.88, 0.22)
        .with_colors(Vec4::new(2.0, 2.6, 3.6, 1.0), Vec4::new(0.3, 0.9, 3.0, 1.0));
    let sword = ModelInstance::new(Prop::Sword.model()?).without_decals();
    game.world.spawn((Socket::RightHand.offset(), hand, sword, trail, Blade));

    let foot = Vec3::new(0.95, 0.0, 0.75);
    block(game, Vec3::new(0.2, 0.85, 0.2), foot, IRON * 2.0)?;
    let on_strike = |layer: ParticleLayer, count| {
        ParticleEffect::new([layer.with_bursts([(STRIKE, count)]).with_repeat(1.0)])
    };
    let sparks = Emitter::new(&on_strike(ParticleLayer::sparks(), 60)?);
    game.world.spawn((Transform::from_translation(foot + Vec3::Y * 0.87), sparks));
    let dust = Emitter::new(&on_strike(ParticleLayer::dust(), 28)?);
    game.world.spawn((
        Transform::from_translation(foot + Vec3::Y * 0.05).with_scale(Vec3::splat(0.8)),
        dust,
    ));
    Ok(())
}

impl Wisp {
    fn place(&self, seconds: f32) -> Transform {
        let (sine, cosine) = libm::sincosf(3.0 * seconds);
        Transform::from_translation(
            self.0 + Vec3::new(0.9 * sine, 0.6 * sine * cosine, 0.5 * cosine),
        )
    }
}

fn perform(game: &Context) {
    let step = game.clocks.steps();
    for (wisp, transform) in &mut game.world.query::<(&Wisp, &mut Transform)>() {
        *transform = wisp.place(step as f32 * bunraku::STEP);
    }
    for trail in &mut game.world.query::<&mut Trail>().with::<&Blade>() {
        trail.is_emitting = CUT_STEPS.contains(&(step % SWING_STEPS));
    }
}
