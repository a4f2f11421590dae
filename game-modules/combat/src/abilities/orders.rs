//! A summoner's step: it raises and lowers aims, and turns marks into summons.

use super::summoner::Order;
use super::{Ability, Cue, Readiness, Summon, Summoner, blade, double, judgement};
use super::{DoubleSettings, FlightSettings, JudgementSettings};
use crate::{Corpse, Fighter, Foe, Marker};
use bunraku::prelude::*;
use bunraku_characters::{Character, Controller};
use std::mem::take;

type Needs<'a> = (&'a Marker, &'a Fighter, &'a Controller, &'a Character, &'a ModelInstance);

/// A summoner that is out of the world for the length of its turn.
struct Turn<'a> {
    game: &'a mut Context,
    owner: Entity,
    summoner: Summoner,
}

pub(super) fn obey_system() -> System {
    let mut all = Vec::new();
    System::exclusive("obey summoners", move |game| {
        let found = game.world.query_mut::<(Entity, &mut Summoner)>().into_iter();
        all.extend(found.map(|(owner, summoner)| (owner, take(summoner))));
        // Each is put back, even after an error.
        let mut outcome = Ok(());
        for (owner, summoner) in all.drain(..) {
            let mut turn = Turn { game: &mut *game, owner, summoner };
            outcome = outcome.and(turn.play());
            turn.game.world.insert_one(owner, turn.summoner).ok();
        }
        outcome
    })
}

impl Turn<'_> {
    fn play(&mut self) -> Result<()> {
        self.summoner.cues.clear();
        if self.game.world.satisfies::<&Corpse>(self.owner) {
            self.summoner = Summoner::default();
            self.game.world.get::<&mut Marker>(self.owner).map(|mut it| it.is_aiming = false).ok();
            return Ok(());
        }
        if !self.game.world.satisfies::<(Needs<'_>, &Transform)>(self.owner) {
            return Err(Error::other(format!(
                "{:?} cannot summon; give it `Summoner::bundle`, and a `Fighter` with all that needs",
                self.owner
            )));
        }
        self.summoner.chosen.retain(|foe| self.game.world.satisfies::<&Foe>(*foe));
        for order in take(&mut self.summoner.orders) {
            match order {
                Order::Press(ability) => self.press(ability)?,
                Order::Mark(foe) => self.mark(foe)?,
                Order::Loose => self.summoner.flight.loose(&mut self.summoner.cues),
            }
        }
        self.summoner.flight.step(self.game, self.owner, &mut self.summoner.cues)?;
        self.aim_in_flight();
        self.tune_marker()
    }

    fn press(&mut self, ability: Ability) -> Result<()> {
        match self.summoner.readiness(ability) {
            _ if ability == Ability::Flight => {
                self.summoner.flight.press(self.game, self.owner, &mut self.summoner.cues)?;
                self.aim_in_flight();
            }
            Readiness::Ready => self.aim(Some(ability)),
            Readiness::Aiming => self.call_up(ability)?,
            Readiness::Active | Readiness::Locked => self.summoner.cues.push(Cue::Refused(ability)),
        }
        Ok(())
    }

    fn aim(&mut self, ability: Option<Ability>) {
        if std::mem::replace(&mut self.summoner.aiming, ability) != ability {
            self.summoner.chosen.clear();
            self.summoner.cues.extend(ability.map(Cue::Aimed));
        }
    }

    /// Flight puts away any other aim, and keeps its own up for as long as there is a weapon.
    fn aim_in_flight(&mut self) {
        if self.summoner.is_flying() {
            let is_armed = self.weapon().is_some() && self.summoner.flight.is_aloft();
            self.aim(is_armed.then_some(Ability::Flight));
        }
    }

    fn weapon(&self) -> Option<Entity> {
        self.summoner.weapon.filter(|it| self.game.world.satisfies::<&ModelInstance>(*it))
    }

    /// How many more marks the aim takes.
    fn room(&self) -> usize {
        let (settings, summoner) = (&self.game.settings, &self.summoner);
        let (most, taken) = match summoner.aiming {
            Some(Ability::Shadows) => {
                (settings.get::<DoubleSettings>().count, summoner.chosen.len())
            }
            Some(Ability::Judgement) => (1, summoner.chosen.len()),
            Some(Ability::Flight) => (settings.get::<FlightSettings>().blades, summoner.hanging()),
            None => (0, 0),
        };
        (most as usize).saturating_sub(taken)
    }

    fn mark(&mut self, foe: Option<Entity>) -> Result<()> {
        let marker = self.game.world.get::<&Marker>(self.owner).map_err(Error::other)?;
        let foe = foe.or(marker.candidate()).filter(|foe| {
            let is_foe = self.game.world.get::<&Foe>(*foe).is_ok_and(|it| it.team != marker.team);
            is_foe && self.room() > 0 && self.summoner.marks().all(|it| it.0 != *foe)
        });
        drop(marker);
        let Some((foe, ability)) = foe.zip(self.summoner.aiming) else { return Ok(()) };
        self.summoner.cues.push(Cue::Marked(foe));
        self.summoner.chosen.push(foe);
        if ability == Ability::Flight || self.room() == 0 {
            self.call_up(ability)?;
        }
        Ok(())
    }

    /// Calls up a summon for each mark so far, and lowers any aim but flight's.
    fn call_up(&mut self, ability: Ability) -> Result<()> {
        let marks = self.summoner.chosen.drain(..);
        let mut summons: Vec<_> =
            marks.map(|foe| Summon::new(&self.game.world, self.owner, ability, foe)).collect();
        let sides = double::line_up(self.game, self.owner, &mut summons)?;
        for (summon, side) in summons.into_iter().zip(sides) {
            let entity = match (ability, self.weapon()) {
                (Ability::Shadows, _) => {
                    self.summoner.doubles += 1;
                    double::spawn(self.game, summon, side, self.summoner.doubles)?
                }
                (Ability::Judgement, _) => judgement::spawn(self.game, summon)?,
                (Ability::Flight, Some(weapon)) => {
                    blade::spawn(self.game, summon, weapon, &mut self.summoner.flight)?
                }
                (Ability::Flight, None) => continue,
            };
            self.summoner.errands.push((ability, summon.target));
            self.summoner.cues.push(Cue::Began(entity, summon.phase));
        }
        self.summoner.aiming.take_if(|it| *it != Ability::Flight);
        Ok(())
    }

    fn tune_marker(&mut self) -> Result<()> {
        let (settings, world) = (&self.game.settings, &self.game.world);
        let aim = match self.summoner.aiming {
            Some(Ability::Shadows) | None => settings.get::<DoubleSettings>().aim,
            Some(Ability::Judgement) => settings.get::<JudgementSettings>().aim,
            Some(Ability::Flight) => settings.get::<FlightSettings>().aim,
        };
        let mut marker = world.get::<&mut Marker>(self.owner).map_err(Error::other)?;
        marker.team = world.get::<&Fighter>(self.owner).map_err(Error::other)?.team;
        marker.tolerance =
            if self.game.input.uses_gamepad() { aim.gamepad_tolerance } else { aim.tolerance };
        (marker.is_aiming, marker.range) = (self.summoner.aiming.is_some(), aim.range);
        marker.set_marks(self.summoner.marks().map(|it| it.0));
        marker.limit = marker.marks().len() + self.room();
        Ok(())
    }
}

/// Brings each summoner up to date with the blows of this step.
pub(super) fn review_system() -> System {
    System::exclusive("review summons", |game| {
        let is_standing = |foe: &Entity| game.world.satisfies::<&Foe>(*foe);
        for summoner in &mut game.world.query::<&mut Summoner>() {
            summoner.errands.clear();
            summoner.chosen.retain(is_standing);
        }
        for (summon, fighter) in &mut game.world.query::<(&mut Summon, Option<&Fighter>)>() {
            if let Some(hit) = fighter.and_then(Fighter::hit) {
                summon.target = None;
                summon.cue(game, Cue::Hit(summon.ability(), hit));
            }
            if let Ok(mut summoner) = game.world.get::<&mut Summoner>(summon.owner) {
                summoner.errands.push((summon.ability(), summon.target.filter(is_standing)));
            }
        }
        Ok(())
    })
}
