//! Sword blows: they wound the hero, stun a guard, and knock crates about.

use super::guards::Guard;
use super::sounds;
use bunraku::anim::director::{Director, Weapon};
use bunraku::anim::{humanoid::Bone, obstacles::Capsule};
use bunraku::math::vec3;
use bunraku::{StateHasher, prelude::*};
use bunraku_audio::{Mixer, Speaker};
use bunraku_characters::Ragdoll;
use bunraku_particles::{Emitter, ParticleEffect, ParticleLayer, Trail};
use bunraku_physics::{Hit, Layers, Prop, Ray, Space};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Metres between two fighters within which a blow lands.
pub(super) const ARM_AND_BLADE: f32 = 1.35;
/// The steps from the start of a swing to its blow, and to the next swing.
const BLOW: u64 = 27;
const RECOVERY: u64 = 66;
const WOUND: f32 = 0.2;
/// Newton seconds.
const IMPULSE: f32 = 70.0;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Fighter {
    /// At 1 it is dead.
    wounds: f32,
    /// The step at which its last swing began.
    swung: Option<u64>,
    /// The step of its last wound.
    pub wounded: u64,
}

impl Fighter {
    pub(super) fn health(&self) -> f32 {
        (1.0 - self.wounds).max(0.0)
    }

    pub(super) fn is_alive(&self) -> bool {
        self.health() > WOUND / 2.0
    }

    pub(super) fn swing(&mut self, director: &mut Director, now: u64) {
        if self.age(now).is_none_or(|age| age >= RECOVERY) && director.attack(Weapon::OneHanded) {
            self.swung = Some(now);
        }
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.float(self.wounds).integer(self.swung.unwrap_or(0));
    }

    fn age(&self, now: u64) -> Option<u64> {
        now.checked_sub(self.swung?)
    }
}

/// How a blow looks and sounds.
pub(super) struct Impacts {
    sparks: ParticleEffect,
    thud: Speaker,
}

impl Impacts {
    pub(super) fn new() -> Result<Self> {
        let thud = Speaker::once(&sounds::thud()?).with_pitch_spread(0.15);
        Ok(Self { sparks: ParticleEffect::new([ParticleLayer::sparks()])?, thud })
    }
}

pub(super) fn land_blows(game: &mut Context) -> Result<()> {
    let (space, now) = (Space::of(game)?, game.clocks.steps());
    for (trail, parent) in &mut game.world.query::<(&mut Trail, &Parent)>() {
        let age = game.world.get::<&Fighter>(parent.entity).ok().and_then(|it| it.age(now));
        trail.is_emitting = age.is_some_and(|age| age.abs_diff(BLOW) < 8);
    }

    let mut blows: Vec<(Hit, Vec3)> = Vec::new();
    for (entity, fighter, place) in &mut game.world.query::<(Entity, &Fighter, &Transform)>() {
        if fighter.age(now) == Some(BLOW) {
            let along = |y, z| place.translation + place.rotation * vec3(0.0, y, z);
            let arc = Capsule::new(along(1.2, 0.5), along(0.8, ARM_AND_BLADE - 0.3), 0.4);
            let mut hits =
                space.overlaps(arc, Layers::HIT_BOXES.with(Layers::PROPS).except(entity));
            let is_guard = |entity| game.world.satisfies::<&Guard>(entity);
            let is_clear =
                |to| space.cast(Ray::between(along(1.2, 0.0), to), Layers::LEVEL).is_none();
            hits.retain(|hit| !(is_guard(entity) && is_guard(hit.entity)) && is_clear(hit.point));
            hits.dedup_by_key(|hit| hit.entity);
            blows.extend(hits.into_iter().map(|hit| (hit, place.rotation * vec3(0.0, 0.3, 1.0))));
        }
    }
    blows.into_iter().try_for_each(|(hit, way)| land(game, &hit, way * IMPULSE))
}

fn land(game: &mut Context, hit: &Hit, impulse: Vec3) -> Result<()> {
    let impacts = game.single::<Impacts>()?;
    game.single_mut::<Mixer>()?.play_at(impacts.thud.clone(), hit.point);
    let sparks = Emitter::once(&impacts.sparks);
    drop(impacts);
    game.world.spawn((Transform::from_translation(hit.point), sparks));
    game.clocks.hit_stop(0.05);

    if let Ok(prop) = game.world.query_one_mut::<&mut Prop>(hit.entity) {
        prop.push_at(impulse, hit.point);
        return Ok(());
    }
    type Victim<'a> = (&'a mut Fighter, &'a mut Director, &'a ModelInstance, Option<&'a mut Guard>);
    let (fighter, director, body, guard) =
        game.world.query_one_mut::<Victim<'_>>(hit.entity).map_err(Error::other)?;
    fighter.swung = None;
    match guard {
        Some(guard) => guard.stun(game.clocks.steps()),
        None if fighter.is_alive() => {
            (fighter.wounds, fighter.wounded) = (fighter.wounds + WOUND, game.clocks.steps());
            director.hit();
            if !fighter.is_alive() {
                let rig = Arc::new(body.model().ragdoll_rig().map_err(Error::other)?);
                let mut ragdoll = Ragdoll::of(&game.world, hit.entity, &rig)?;
                ragdoll.strike(hit.bone.unwrap_or(Bone::Chest), impulse);
                game.world.insert_one(hit.entity, ragdoll).map_err(Error::other)?;
            }
        }
        None => {}
    }
    Ok(())
}
