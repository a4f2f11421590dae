//! A seal over a foe, and the fist that comes through it.

use super::seal::{self, Seal};
use super::summon::{self, Errand};
use super::{Cue, JudgementSettings, Models, Phase, Summon, fist};
use crate::heading::{ahead, ease, rotation, turn, yaw_of};
use crate::{Aura, Blow, CombatSettings, Fighter, Foe, Shake};
use bunraku::{STEP, prelude::*};
use std::sync::Arc;

/// The seal's radius in the fist's widths, and the share of that which is left once it is charged.
const SEAL_RADIUS: f32 = 1.55;
const TIGHT: f32 = 0.86;
/// How deep the knuckles go into the ground, and how far over the seal they start, in those widths.
const DEPTH: f32 = 0.04;
const CLEARANCE: f32 = 0.15;
/// The radians by which the fist is turned about its arm, to show its fingers and its thumb.
const TWIST: f32 = 3.0;
/// The share of the withdrawal after which the fist is gone and the seal begins to fold.
const GONE_AT: f32 = 0.68;
/// What the blast does to the other foes under it.
const BLAST: Blow = Blow { push: 380.0, lift: 330.0, hit_stop: 0.0, shake: 0.0, ..Blow::SHOVE };

#[derive(Clone, Copy)]
pub(super) struct Judgement {
    seal: Entity,
    /// It is there from the fall on.
    fist: Option<Entity>,
    /// From its owner to its foe.
    yaw: f32,
    team: u32,
    /// The radians that the seal has turned, and those of the last step.
    turn: [f32; 2],
}

pub(super) fn spawn(game: &mut Context, summon: Summon) -> Result<Entity> {
    let owner = game.world.query_one_mut::<(&Transform, &Fighter)>(summon.owner);
    let (place, fighter) = owner.map_err(Error::other)?;
    let (yaw, team) = (yaw_of(summon.point - place.translation), fighter.team);
    let seal = seal::bundle(game)?;
    let seal = game.world.spawn(seal);
    let judgement = Judgement { seal, fist: None, yaw, team, turn: [0.0; 2] };
    let [place, disc, _] = judgement.places(game, &summon);
    let entity = game.world.spawn((place, summon, judgement));
    game.world.insert(seal, (disc, Parent::new(entity))).map_err(Error::other)?;
    Ok(entity)
}

pub(super) fn step_system() -> System {
    summon::system::<Judgement>("step judgements")
}

impl Errand for Judgement {
    const LAST: Phase = Phase::Withdraw;

    fn step(&mut self, game: &mut Context, entity: Entity, summon: &mut Summon) -> Result<()> {
        if summon.is_due(game) {
            summon.enter(match summon.phase {
                Phase::Write => Phase::Charge,
                Phase::Charge => Phase::Fall,
                Phase::Fall => Phase::Land,
                Phase::Land => Phase::Dwell,
                _ => Phase::Withdraw,
            });
        }
        let rate = match summon.phase {
            Phase::Write => 0.0,
            Phase::Charge => 5.0 * summon.progress(game),
            _ => 0.5,
        };
        self.turn = [self.turn[0] + rate * STEP, rate * STEP];
        let places = self.places(game, summon);
        if summon.phase == Phase::Fall && self.fist.is_none() {
            let model = ModelInstance::new(Arc::clone(&game.single::<Models>()?.fist));
            let (aura, hooks) = Aura::default().bundle();
            self.fist =
                Some(game.world.spawn((places[2], Parent::new(entity), model, aura, hooks)));
        }
        for (part, place) in [entity, self.seal].into_iter().chain(self.fist).zip(places) {
            *game.world.get::<&mut Transform>(part).map_err(Error::other)? = place;
        }
        if summon.phase == Phase::Land { self.land(game, summon) } else { Ok(()) }
    }
}

impl Judgement {
    /// Its own place, whose +Y runs up the arm, and under that the seal's and the fist's.
    fn places(&self, game: &Context, summon: &Summon) -> [Transform; 3] {
        let &JudgementSettings { height, lean, size, .. } = game.settings.get();
        let axes = rotation(self.yaw + std::f32::consts::PI) * turn(Vec3::X, -lean);
        let reach = height / libm::cosf(lean);
        let own = Transform::from_translation(summon.point + axes * Vec3::Y * reach);

        let progress = summon.progress(game);
        let (radius, fallen) = match summon.phase {
            Phase::Write => (1.0, 0.0),
            Phase::Charge => (1.0 + (TIGHT - 1.0) * ease(0.0, 1.0, progress), 0.0),
            Phase::Fall => (TIGHT, progress * progress),
            Phase::Land => (TIGHT, 1.0),
            // The blow throws the seal wide, and it draws in again.
            Phase::Dwell => (TIGHT + 0.2 * ease(0.0, 0.1, progress) * (1.0 - progress), 1.0),
            _ => (
                TIGHT * (1.0 - 0.97 * ease(GONE_AT, 1.0, progress)),
                1.0 - ease(0.0, GONE_AT, progress),
            ),
        };
        let seal = Transform::IDENTITY.with_scale(Vec3::splat(SEAL_RADIUS * size * radius));
        let knuckles = CLEARANCE * size - fallen * (reach + (CLEARANCE + DEPTH) * size);
        let fist = Transform::from_xyz(0.0, knuckles, 0.0).with_rotation(rotation(TWIST));
        [own.with_rotation(axes), seal, fist.with_scale(Vec3::splat(size))]
    }

    /// The world is jolted once, however many foes are under the fist, or none.
    fn land(&self, game: &mut Context, summon: &mut Summon) -> Result<()> {
        let &JudgementSettings { blow, blast, .. } = game.settings.get();
        let crush = Blow { hit_stop: 0.0, shake: 0.0, ..blow };
        let target = summon.target.take();
        let mut blows = Vec::from_iter(target.map(|foe| (foe, crush, -ahead(self.yaw))));
        for (entity, foe, place) in game.world.query_mut::<(Entity, &Foe, &Transform)>() {
            let way = place.translation - summon.point;
            if Some(entity) != target && foe.team != self.team && way.length() < blast {
                blows.push((entity, BLAST, way.with_y(0.0)));
            }
        }
        for (foe, blow, direction) in blows {
            if let Some(hit) = blow.land(game, foe, direction)? {
                summon.cue(game, Cue::Hit(summon.ability(), hit));
            }
        }
        let seconds = blow.hit_stop * game.settings.get::<CombatSettings>().hit_stop;
        game.clocks.slow_down(seconds, blow.hit_stop_scale);
        game.single_mut::<Shake>()?.add(blow.shake);
        Ok(())
    }
}

pub(super) fn show_system() -> System {
    let show = |game: &Context| {
        let &JudgementSettings { color, glow, .. } = game.settings.get();
        type Shown<'a> = (&'a Summon, &'a Judgement, &'a GlobalTransform);
        for (summon, judgement, place) in &mut game.world.query::<Shown<'_>>() {
            let (_, progress) = summon.shown(game);
            let (written, hole, brightness) = match summon.phase {
                Phase::Write => (progress, 0.0, 0.3),
                Phase::Charge => (1.0, ease(0.3, 1.0, progress), 0.3 + 0.7 * progress * progress),
                Phase::Fall | Phase::Land => (1.0, 1.0, 1.0),
                Phase::Dwell => (1.0, 1.0, 1.0 - 0.55 * ease(0.0, 0.6, progress)),
                _ => (1.0, 1.0, 0.45 + ease(GONE_AT, 1.0, progress)),
            };
            let turn = judgement.turn[0] - judgement.turn[1] * (1.0 - game.clocks.step_fraction());
            let seal =
                Seal { radiance: color * glow * brightness, written, turn, hole, inside: 0.0 };
            if let Ok(mut hooks) = game.world.get::<&mut MaterialHooks>(judgement.seal) {
                seal.write(&mut hooks);
            }
            if let Some(Ok(mut aura)) = judgement.fist.map(|it| game.world.get::<&mut Aura>(it)) {
                *aura = Aura::glowing(color, 0.02 * glow);
                let (middle, up) = (place.position().as_vec3(), place.rotation() * Vec3::Y);
                let [start, end] = fist::FOREARM.map(|height| Vec3::Y * height);
                aura.clip_stretched(middle, up, start, end);
            }
        }
    };
    let system = System::new("show judgements", show).reads::<Summon>().reads::<Judgement>();
    system.reads::<GlobalTransform>().writes::<MaterialHooks>().writes::<Aura>()
}
