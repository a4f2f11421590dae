//! The particles, trails, lights and rings of light that dress each cue.

use super::{color_of, crater, sparks::Sparks};
use crate::samurai::gear::edge_of;
use bunraku::{STEP, prelude::*};
use bunraku_audio::EventSounds;
use bunraku_combat::{Ability, Cue, JudgementSettings, Phase, Summon, Summoner};
use bunraku_particles::{Decal, Emitter, ParticleEffect, Trail};
use std::sync::Arc;

/// A child of a summon, whose light and particles follow that summon's phase.
struct Glow;

/// A ring of light that runs out over the ground, under a light that dies away.
struct Wave {
    color: Vec3,
    radius: f32,
    light: f32,
    seconds: f32,
    age: f32,
}

fn puff(game: &mut Context, effect: &ParticleEffect, point: Vec3, color: Vec3) {
    let emitter = Emitter::once(effect).with_tint(color.extend(1.0));
    game.world.spawn((Transform::from_translation(point), emitter));
}

fn wave(game: &mut Context, point: Vec3, color: Vec3, radius: f32, light: f32) {
    let wave = Wave { color, radius, light, seconds: 0.3 + 0.05 * radius, age: 0.0 };
    let ring = Decal::ring(1.0, 0.07).with_softness(0.04).with_reach(0.9).glowing();
    let lamp = PointLight::new(color, light).with_range(2.0 * radius);
    game.world.spawn((Transform::from_translation(point + Vec3::Y * 0.35), wave, ring, lamp));
}

fn place_of(game: &Context, entity: Entity) -> Result<Vec3> {
    Ok(game.world.get::<&Transform>(entity).map_err(Error::other)?.translation)
}

pub(super) fn dress(game: &mut Context, hero: Entity, cue: Cue) -> Result<()> {
    let sparks = Sparks::clone(&*game.single::<Sparks>()?);
    match cue {
        Cue::Began(entity, phase) => return dress_summon(game, &sparks, entity, phase),
        Cue::Hit(ability, hit) if ability != Ability::Judgement => {
            puff(game, &sparks.flash, hit.point, color_of(game, ability));
        }
        Cue::TookOff | Cue::Landed => {
            let feet = place_of(game, hero)?;
            let ground = game.ground.below(feet).map_or(feet, |it| feet.with_y(it.height));
            puff(game, &sparks.gust, ground, Vec3::ONE);
            if cue == Cue::TookOff {
                wave(game, ground, color_of(game, Ability::Flight), 3.2, 6.0);
            }
        }
        _ => {}
    }
    Ok(())
}

fn dress_summon(game: &mut Context, sparks: &Sparks, entity: Entity, phase: Phase) -> Result<()> {
    let summon = *game.world.get::<&Summon>(entity).map_err(Error::other)?;
    let (color, place) = (color_of(game, summon.ability()), place_of(game, entity)?);
    let size = game.settings.get::<JudgementSettings>().size;
    let mut glow = |effect, place: Transform, range| {
        let (emitter, lamp) = (Emitter::new(effect), PointLight::new(color, 0.0).with_range(range));
        game.world.spawn((Glow, Parent::new(entity), place, emitter, lamp));
    };
    match phase {
        Phase::Split => {
            glow(&sparks.wisps, Transform::from_xyz(0.0, 0.85, 0.0), 3.5);
            puff(game, &sparks.ink, place + Vec3::Y * 0.9, color);
            wave(game, place, color, 2.6, 3.0);
            equip_double(game, &summon, entity, color)?;
        }
        Phase::Fade => puff(game, &sparks.ink, place + Vec3::Y * 0.9, color),
        Phase::Write => {
            glow(&sparks.motes, Transform::IDENTITY.with_scale(Vec3::splat(1.5 * size)), 0.0);
            // Under the seal and before it, where it lights the side of the fist that is seen.
            let lamp = PointLight::new(color, 0.0).with_range(3.6 * size);
            let before = Transform::from_translation(Vec3::new(0.6, -1.3, 1.35) * size);
            game.world.spawn((Glow, Parent::new(entity), before, lamp));
        }
        Phase::Land => {
            let ground = Transform::from_translation(summon.point()).with_scale(Vec3::splat(size));
            game.world.spawn((ground, Emitter::once(&sparks.burst)));
            wave(game, summon.point(), color, 3.6 * size, 16.0);
            crater::open(game, summon.point(), size, color)?;
        }
        Phase::Forge => {
            glow(&sparks.glints, Transform::from_xyz(0.0, 0.45, -0.02), 0.0);
            // Before its flat, so that the steel and the grip show at night.
            let (lamp, before) =
                (PointLight::new(color, 0.0).with_range(2.5), Transform::from_xyz(-0.35, 0.3, 0.0));
            game.world.spawn((Glow, Parent::new(entity), before, lamp));
            puff(game, &sparks.flash, place, 0.3 * color);
        }
        Phase::Strike => {
            let colors = [(4.0 * color + 0.8).extend(1.0), (2.0 * color).extend(0.0)];
            let streak = Trail::behind(0.11, 0.25).with_colors(colors[0], colors[1]);
            game.world.insert_one(entity, streak).map_err(Error::other)?;
        }
        Phase::Ring => {
            game.world.get::<&mut Trail>(entity).map_err(Error::other)?.is_emitting = false;
            puff(game, &sparks.chips, summon.point(), color.lerp(Vec3::ONE, 0.3));
            wave(game, summon.point(), color, 1.5, 3.0);
        }
        _ => {}
    }
    Ok(())
}

/// Its steps and swings are heard, and its sword leaves a streak.
fn equip_double(game: &mut Context, summon: &Summon, double: Entity, color: Vec3) -> Result<()> {
    let sounds = game.world.get::<&EventSounds>(summon.owner()).map(|it| EventSounds::clone(&it));
    if let Ok(sounds) = sounds {
        game.world.insert_one(double, sounds).map_err(Error::other)?;
    }
    let weapon = game.single::<Summoner>()?.weapon;
    let model = weapon.and_then(|it| game.world.get::<&ModelInstance>(it).ok());
    let model = model.map(|it| Arc::as_ptr(it.model()));
    let mut gear = game.world.query_mut::<(Entity, &Parent, &ModelInstance)>().into_iter();
    let sword = gear.find(|it| it.1.entity == double && Some(Arc::as_ptr(it.2.model())) == model);
    if let Some(sword) = sword.map(|it| it.0) {
        let [root, point] = edge_of(&game.world, sword)?;
        let streak = Trail::between(root, point, 0.16)
            .with_colors((3.0 * color).extend(0.7), color.extend(0.0));
        game.world.insert(sword, (Glow, streak.with_emitting(false))).map_err(Error::other)?;
    }
    Ok(())
}

/// How strongly a summon shines, and how many particles it sheds.
fn radiance(phase: Phase, progress: f32) -> (f32, f32) {
    match phase {
        Phase::Write => (4.0 * progress, 0.0),
        Phase::Charge => (4.0 + 9.0 * progress, 1.0),
        Phase::Fall | Phase::Land => (13.0, 0.0),
        Phase::Dwell => (13.0 - 3.0 * progress, 0.0),
        Phase::Withdraw => (10.0 * (1.0 - progress), 0.0),
        Phase::Split => (0.5 * progress, 1.0),
        Phase::Forge => (1.4 * progress, 1.0),
        Phase::Hang | Phase::WindBack | Phase::Strike | Phase::Ring => (1.4, 1.0),
        Phase::Burn => (1.4 * (1.0 - progress), 1.0 - progress),
        Phase::Fade => (0.5 * (1.0 - progress), 1.0 - progress),
        _ => (0.5, 1.0),
    }
}

pub(super) fn keep_up(game: &mut Context) -> Result<()> {
    type Parts<'a> = (Option<&'a mut PointLight>, Option<&'a mut Emitter>, Option<&'a mut Trail>);
    for (parent, (lamp, emitter, trail)) in
        &mut game.world.query::<(&Parent, Parts<'_>)>().with::<&Glow>()
    {
        let Ok(summon) = game.world.get::<&Summon>(parent.entity) else { continue };
        let (light, shedding) = radiance(summon.phase(), summon.progress(game));
        let color = color_of(game, summon.ability());
        if let Some(lamp) = lamp {
            // In an ability's own colour, steel could not be told from gold or silk.
            let whiteness = if summon.ability() == Ability::Shadows { 0.1 } else { 0.55 };
            (lamp.color, lamp.intensity, lamp.radius) =
                (color.lerp(Vec3::ONE, whiteness), light, 0.6);
        }
        if let Some(emitter) = emitter {
            (emitter.tint, emitter.intensity) = (color.extend(1.0), shedding);
        }
        if let Some(trail) = trail {
            trail.is_emitting = summon.phase() == Phase::Attack;
        }
    }

    let mut spent = Vec::new();
    type Spreading<'a> =
        (Entity, &'a mut Wave, &'a mut Transform, &'a mut Decal, &'a mut PointLight);
    for (entity, wave, place, ring, lamp) in game.world.query_mut::<Spreading<'_>>() {
        wave.age += STEP;
        let left = (1.0 - wave.age / wave.seconds).max(0.0);
        let radius = wave.radius * (1.0 - 0.85 * left * left);
        place.scale = Vec3::new(radius, 1.0 + 0.2 * radius, radius);
        ring.color = (4.0 * wave.color).extend(left * left);
        (lamp.intensity, lamp.radius) = (wave.light * left * left, 0.2 * wave.radius);
        spent.extend((left == 0.0).then_some(entity));
    }
    spent.into_iter().try_for_each(|it| game.world.despawn(it)).map_err(Error::other)
}
