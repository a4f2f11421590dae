//! Feet on the game's ground.

use super::deck::{Deck, FromDeck};
use super::target::place_of;
use super::{Stopwatch, fits};
use crate::Character;
use bunraku::anim::director::{Act, Director};
use bunraku::anim::ik::{FootPlacer, FootSettings, Legs};
use bunraku::math::DAffine3;
use bunraku::prelude::*;

/// Puts the feet of the entity's model on [`Context::ground`], and keeps planted ones still.
///
/// It fades out while a [`Character`] is airborne, or a [`Director`] rides or swims.
#[derive(Clone, Debug)]
pub struct FootIk {
    /// They may change at any time.
    pub settings: FootSettings,
    placer: FootPlacer,
    stopwatch: Stopwatch,
    teleports: u32,
    /// Where the entity's parent is, and where it was for the last pose.
    carrier: DAffine3,
    last_carrier: DAffine3,
    pub(crate) deck: Deck,
}

impl FootIk {
    /// Finds a humanoid's legs and measures its soles. That takes milliseconds, so clone the result
    /// for further characters. Any other rig's [`Legs`] convert with `into`.
    pub fn new(model: &Model) -> Result<Self> {
        Ok(model.legs()?.into())
    }

    /// Whether the leg with this index was held in place in the last pose. A humanoid's left is 0.
    pub fn is_planted(&self, leg: usize) -> bool {
        self.placer.is_planted(leg)
    }

    /// Frees the feet from where they stand, as [`Character::teleport`] does.
    pub fn reset(&mut self) {
        self.placer.reset();
    }
}

impl From<Legs> for FootIk {
    fn from(legs: Legs) -> Self {
        Self {
            settings: FootSettings::default(),
            placer: FootPlacer::new(legs),
            stopwatch: Stopwatch::default(),
            teleports: 0,
            carrier: DAffine3::IDENTITY,
            last_carrier: DAffine3::IDENTITY,
            deck: Deck::default(),
        }
    }
}

fn is_off_its_feet(director: &Director) -> bool {
    director.ride().is_some() || matches!(director.act(), Act::Swim | Act::SwimIdle)
}

pub(super) fn correct(game: &Context) {
    for (feet, parent) in &mut game.world.query::<(&mut FootIk, Option<&Parent>)>() {
        let carrier = parent.and_then(|parent| place_of(&game.world, *parent));
        feet.carrier = carrier.unwrap_or(DAffine3::IDENTITY);
    }
    type Standing<'a> = (
        (&'a mut FootIk, &'a mut ModelInstance, &'a GlobalTransform),
        (Option<&'a Character>, Option<&'a Director>),
    );
    game.for_each_in_parallel::<Standing<'_>>(
        |((feet, instance, place), (character, director))| {
            let Some(seconds) = feet.stopwatch.lap(&game.clocks, character) else { return };
            let teleports = character.map_or(0, |it| it.teleports);
            if std::mem::replace(&mut feet.teleports, teleports) != teleports {
                feet.reset();
            }
            // Feet are locked to the world, which would drag them off a moving platform.
            let is_carried =
                std::mem::replace(&mut feet.last_carrier, feet.carrier) != feet.carrier;
            feet.placer.settings = feet.settings;
            feet.placer.settings.lock &= !is_carried;
            let is_airborne = character.is_some_and(|it| it.movement().airborne);
            feet.placer.set_airborne(is_airborne || director.is_some_and(is_off_its_feet));
            if fits(instance.pose(), feet.placer.legs().joints()) {
                let place = feet.carrier * place.affine();
                let (pose, ground) = (instance.pose_mut(), &*game.ground);
                match feet.deck.follow(place, game.clocks.step_fraction()) {
                    Some(to) => feet.placer.apply(pose, to * place, &FromDeck(ground, to), seconds),
                    None => feet.placer.apply(pose, place, ground, seconds),
                }
            }
        },
    );
}
