//! The component through which a game uses the abilities.

use super::{Phase, flight::Flight};
use crate::{Hit, Marker};
use bunraku::{StateHasher, prelude::*};

/// One of a [`Summoner`]'s abilities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ability {
    /// Black doubles step out of the summoner, and each strikes down one marked foe.
    Shadows,
    /// A giant fist comes down on the marked foe, through a seal.
    Judgement,
    /// The summoner hovers, and each mark forges a copy of its weapon.
    Flight,
}

/// What a HUD shows of an [`Ability`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Readiness {
    /// A press begins it.
    Ready,
    /// It waits for marks.
    Aiming,
    /// It is under way.
    Active,
    /// Flight rules it out.
    Locked,
}

/// Something that happened in a step, for a game to dress with sounds, particles and gestures.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cue {
    /// An aim came up.
    Aimed(Ability),
    /// A press did nothing, as the ability was locked or still under way.
    Refused(Ability),
    /// This foe was marked.
    Marked(Entity),
    /// The [`Summon`](crate::Summon) on this entity began a phase, its first included.
    Began(Entity, Phase),
    /// A blow of this ability landed.
    Hit(Ability, Hit),
    /// The feet left the ground.
    TookOff,
    /// The hanging blades were sent.
    Loosed,
    /// The feet are down again.
    Landed,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Order {
    Press(Ability),
    /// A foe in place of the candidate.
    Mark(Option<Entity>),
    Loose,
}

/// Gives the three abilities to an entity that has a [`Fighter`](crate::Fighter). It runs the
/// entity's [`Marker`], so spawn its [`bundle`](Self::bundle).
///
/// Orders that are given in `Stage::Gameplay` take effect in that step, one after the other.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summoner {
    /// The entity whose model each blade copies, as it is at the mark. With none, flight has no aim.
    pub weapon: Option<Entity>,
    pub(super) orders: Vec<Order>,
    pub(super) cues: Vec<Cue>,
    pub(super) aiming: Option<Ability>,
    /// The marks that nothing has been called up for yet.
    pub(super) chosen: Vec<Entity>,
    /// The ability and the foe of each of its summons.
    pub(super) errands: Vec<(Ability, Option<Entity>)>,
    /// How many doubles it has sent. They take its attacks in turn.
    pub(super) doubles: usize,
    pub(super) flight: Flight,
}

impl Summoner {
    /// One whose blades are copies of the model of the entity `weapon`.
    pub fn new(weapon: Entity) -> Self {
        Self { weapon: Some(weapon), ..Self::default() }
    }

    /// The components that an entity needs.
    pub fn bundle(self) -> (Self, Marker) {
        (self, Marker::new(0))
    }

    /// Raises an ability's aim, in place of any other. Pressed again it lowers that, and sends
    /// doubles for the marks so far. For flight it takes off, once the fighter is free, or lands.
    pub fn press(&mut self, ability: Ability) {
        self.orders.push(Order::Press(ability));
    }

    /// Marks the [candidate](Marker::candidate), if an aim is up and has one.
    pub fn mark(&mut self) {
        self.orders.push(Order::Mark(None));
    }

    /// As [`Self::mark`], for a foe of the game's choice, wherever it is.
    pub fn mark_foe(&mut self, foe: Entity) {
        self.orders.push(Order::Mark(Some(foe)));
    }

    /// Sends the hanging blades, one at a time, in the order of their marks. Landing does so too.
    pub fn loose(&mut self) {
        self.orders.push(Order::Loose);
    }

    /// Whose aim is up.
    pub fn aiming(&self) -> Option<Ability> {
        self.aiming
    }

    /// What a HUD shows of an ability.
    pub fn readiness(&self, ability: Ability) -> Readiness {
        match ability {
            Ability::Flight if self.is_flying() => Readiness::Active,
            Ability::Flight => Readiness::Ready,
            _ if self.is_flying() => Readiness::Locked,
            _ if self.aiming == Some(ability) => Readiness::Aiming,
            _ if self.errands.iter().any(|it| it.0 == ability) => Readiness::Active,
            _ => Readiness::Ready,
        }
    }

    /// Whether it is between take-off and touch-down, when its fighter neither attacks nor jumps.
    pub fn is_flying(&self) -> bool {
        self.flight.is_flying()
    }

    /// How many blades [`Self::loose`] would send.
    pub fn hanging(&self) -> usize {
        self.flight.hanging.len()
    }

    /// Each marked foe, and the ability that it is marked for. A mark stays until its blow lands,
    /// and no foe has two.
    pub fn marks(&self) -> impl Iterator<Item = (Entity, Ability)> {
        let sent = self.errands.iter().filter_map(|(ability, foe)| Some(((*foe)?, *ability)));
        sent.chain(self.chosen.iter().filter_map(|foe| Some((*foe, self.aiming?))))
    }

    /// What happened in this step. Read it in `Stage::Follow`.
    pub fn cues(&self) -> &[Cue] {
        &self.cues
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.integer(self.aiming.map_or(-1, |it| it as i8)).integer(self.doubles as u64);
        for foe in &self.chosen {
            hasher.integer(foe.to_bits().get());
        }
        self.flight.hash(hasher);
    }
}
