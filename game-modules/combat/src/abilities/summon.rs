//! What a double, a judgement and a blade have in common: an owner, a foe, and phases.

use super::{Ability, Cue, DoubleSettings, FlightSettings, JudgementSettings, Summoner};
use crate::Foe;
use crate::heading::share;
use bunraku::ecs::{Component, World};
use bunraku::{STEP, Settings, StateHasher, prelude::*};

/// Seconds that rounding may leave a count of steps short of a time that it has reached.
const SLACK: f32 = 1e-4;

/// Where a [`Summon`] is in its life. Each ability's phases stand in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// A double slides out of its owner, in the owner's pose.
    Split,
    /// It settles and faces its foe.
    Crouch,
    /// It runs at that foe.
    Hunt,
    /// It plays one of its owner's attacks. After a miss it hunts again.
    Attack,
    /// It burns away.
    Fade,
    /// A judgement's seal writes itself, anticlockwise from the top.
    Write,
    /// The seal tightens and brightens.
    Charge,
    /// The fist falls through it.
    Fall,
    /// The one step in which the fist lands.
    Land,
    /// It stays where it stopped.
    Dwell,
    /// It goes back up, and the seal folds.
    Withdraw,
    /// A blade is written into the air.
    Forge,
    /// It holds its place in the halo, and charges.
    Hang,
    /// It turns to its foe and draws back.
    WindBack,
    /// It flies through that foe.
    Strike,
    /// It quivers in the ground.
    Ring,
    /// It burns back down the way it was written.
    Burn,
}

impl Phase {
    fn seconds(self, settings: &Settings) -> f32 {
        let (doubles, judgement, flight): (&DoubleSettings, &JudgementSettings, &FlightSettings) =
            (settings.get(), settings.get(), settings.get());
        match self {
            Self::Split => doubles.split_time,
            Self::Crouch => doubles.crouch_time,
            Self::Fade => doubles.fade_time,
            Self::Write => judgement.write_time,
            Self::Charge => judgement.charge_time,
            Self::Fall => judgement.fall_time,
            Self::Land => STEP,
            Self::Dwell => judgement.dwell_time,
            Self::Withdraw => judgement.withdraw_time,
            Self::Forge => flight.forge_time,
            Self::WindBack => flight.wind_time,
            Self::Ring => flight.ring_time,
            Self::Burn => flight.burn_time,
            Self::Hunt | Self::Attack | Self::Hang | Self::Strike => f32::INFINITY,
        }
    }
}

/// On each double, judgement and blade, which despawns itself after its last phase. A game may add
/// to the entity, and give it children. A judgement's `Transform` is the middle of its seal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summon {
    pub(super) owner: Entity,
    ability: Ability,
    pub(super) target: Option<Entity>,
    pub(super) point: Vec3,
    /// About the waist of the foe at `point`.
    pub(super) middle: Vec3,
    pub(super) phase: Phase,
    /// Of this phase.
    steps: u32,
}

impl Summon {
    pub(super) fn new(world: &World, owner: Entity, ability: Ability, foe: Entity) -> Self {
        let phase = match ability {
            Ability::Shadows => Phase::Split,
            Ability::Judgement => Phase::Write,
            Ability::Flight => Phase::Forge,
        };
        let (target, point) = (Some(foe), Vec3::ZERO);
        let mut summon = Self { owner, ability, target, point, middle: point, phase, steps: 0 };
        summon.track(world);
        summon
    }

    /// The entity whose [`Summoner`] called it up. It may be gone.
    pub fn owner(&self) -> Entity {
        self.owner
    }

    /// What called it up.
    pub fn ability(&self) -> Ability {
        self.ability
    }

    /// Whom it has yet to hit.
    pub fn target(&self) -> Option<Entity> {
        self.target
    }

    /// Where that foe stands, or last stood. For a blade in the ground, it is where it went in.
    pub fn point(&self) -> Vec3 {
        self.point
    }

    /// Where it is in its life.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The share of that phase that has passed. It stays 0 in one of no set length.
    pub fn progress(&self, game: &Context) -> f32 {
        share(0.0, self.phase.seconds(&game.settings), self.age())
    }

    /// The seconds of this phase, at the end of the last step.
    pub(super) fn age(&self) -> f32 {
        self.steps as f32 * STEP
    }

    /// The seconds of this phase at the frame's instant, and their share of it.
    pub(super) fn shown(&self, game: &Context) -> (f32, f32) {
        let age = (self.age() - (1.0 - game.clocks.step_fraction()) * STEP).max(0.0);
        (age, share(0.0, self.phase.seconds(&game.settings), age))
    }

    pub(super) fn is_due(&self, game: &Context) -> bool {
        self.age() + SLACK >= self.phase.seconds(&game.settings)
    }

    pub(super) fn enter(&mut self, phase: Phase) {
        (self.phase, self.steps) = (phase, 0);
    }

    /// Notes where its foe is, and lets go of one that has fallen or vanished.
    pub(super) fn track(&mut self, world: &World) {
        self.target = self.target.filter(|foe| {
            let mut found = world.query_one::<(&Foe, &Transform)>(*foe);
            let Ok((foe, place)) = found.get() else { return false };
            (self.point, self.middle) = (place.translation, foe.middle(place));
            true
        });
    }

    /// Tells its owner's game, if it still has an owner.
    pub(super) fn cue(&self, game: &Context, cue: Cue) {
        if let Ok(mut summoner) = game.world.get::<&mut Summoner>(self.owner) {
            summoner.cues.push(cue);
        }
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.integer(self.phase as u8).integer(self.steps);
        hasher.integer(self.target.map_or(0, |it| it.to_bits().get()));
    }
}

/// The part of a summon that is its kind's own.
pub(super) trait Errand: Component + Copy {
    /// The phase after which it is despawned.
    const LAST: Phase;

    fn step(&mut self, game: &mut Context, entity: Entity, summon: &mut Summon) -> Result<()>;
}

/// Steps each summon of a kind, outside any query, so that it may land blows.
pub(super) fn system<T: Errand>(name: &'static str) -> System {
    let mut all = Vec::new();
    System::exclusive(name, move |game| {
        let found = game.world.query_mut::<(Entity, &Summon, &T)>().into_iter();
        all.extend(found.map(|(entity, summon, errand)| (entity, *summon, *errand)));
        for (entity, mut summon, mut errand) in all.drain(..) {
            summon.steps = summon.steps.saturating_add(1);
            if summon.phase == T::LAST && summon.is_due(game) {
                game.world.despawn(entity).ok();
                continue;
            }
            let before = summon.phase;
            summon.track(&game.world);
            errand.step(game, entity, &mut summon)?;
            if summon.phase != before {
                summon.cue(game, Cue::Began(entity, summon.phase));
            }
            let kept = game.world.query_one_mut::<(&mut Summon, &mut T)>(entity);
            let (kept_summon, kept_errand) = kept.map_err(Error::other)?;
            (*kept_summon, *kept_errand) = (summon, errand);
        }
        Ok(())
    })
}
