//! One who attacks and leaps. It asks its controller for all motion.

mod leap;
mod systems;
mod target;
mod warp;

pub use leap::Leap;
pub(crate) use systems::{begin_system, carry_system, strike_system};
pub(crate) use target::system as target_system;

use crate::{Attack, Hit};
use bunraku::{StateHasher, prelude::*};
use leap::Flight;
use warp::Warp;

/// The steps for which a press waits for the fighter to be free.
const PATIENCE: u32 = 12;

/// Lets an entity with a `Controller` and a `Character` attack and leap. While it does, what the
/// game steers and faces is dropped.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fighter {
    /// Its attacks. A change counts from the next one that begins.
    pub attacks: Vec<Attack>,
    /// Its committed jump.
    pub leap: Leap,
    /// Foes of this team are passed over. It is 0 at first.
    pub team: u32,
    /// One for each attack.
    targets: Vec<Option<Entity>>,
    /// With the steps for which it has waited.
    order: Option<(Order, u32)>,
    action: Option<Action>,
    hit: Option<Hit>,
}

#[derive(Clone, Copy, Debug)]
enum Order {
    /// An index into the attacks, and a target in place of the one found.
    Attack(usize, Option<Entity>),
    Jump,
}

#[derive(Clone, Debug)]
enum Action {
    Attack(Warp),
    Leap(Flight),
}

impl Fighter {
    /// One with these attacks and the default leap.
    pub fn new(attacks: impl IntoIterator<Item = Attack>) -> Self {
        Self {
            attacks: attacks.into_iter().collect(),
            leap: Leap::default(),
            team: 0,
            targets: Vec::new(),
            order: None,
            action: None,
            hit: None,
        }
    }

    /// Whom the attack of this name would hit if it were pressed now. It is found once, at the end
    /// of each step, and the press takes the same answer, so show it in rings and prompts.
    ///
    /// There is none while the fighter is busy or off the ground.
    pub fn target(&self, attack: &str) -> Option<Entity> {
        *self.targets.get(self.attacks.iter().position(|it| it.name == attack)?)?
    }

    /// Presses an attack, which goes for its [target](Self::target) or else swings at the air. If
    /// the fighter is busy or off the ground, the press waits for a fifth of a second.
    pub fn attack(&mut self, name: &str) -> Result<()> {
        self.order = Some((Order::Attack(self.index_of(name)?, None), 0));
        Ok(())
    }

    /// As [`Self::attack`], at a foe of the game's choice, whatever its range and bearing.
    pub fn attack_foe(&mut self, name: &str, foe: Entity) -> Result<()> {
        self.order = Some((Order::Attack(self.index_of(name)?, Some(foe)), 0));
        Ok(())
    }

    /// Presses jump. From a run that is the [`Leap`]. At any lesser pace it is the controller's own
    /// jump, which keeps the controls, with the graph's trigger `hop` if it has one.
    pub fn jump(&mut self) {
        self.order = Some((Order::Jump, 0));
    }

    /// Whether an attack or a leap has the controls.
    pub fn is_busy(&self) -> bool {
        self.action.is_some()
    }

    /// The attack that is under way, and the seconds of its clip that have played.
    pub fn swing(&self) -> Option<(&Attack, f32)> {
        self.warp().map(|warp| (&warp.attack, warp.time))
    }

    /// Whom the attack under way has yet to hit.
    pub fn locked(&self) -> Option<Entity> {
        self.warp()?.target
    }

    /// What it hit in the last step.
    pub fn hit(&self) -> Option<Hit> {
        self.hit
    }

    fn warp(&self) -> Option<&Warp> {
        match &self.action {
            Some(Action::Attack(warp)) => Some(warp),
            Some(Action::Leap(_)) | None => None,
        }
    }

    fn index_of(&self, name: &str) -> Result<usize> {
        let names = || self.attacks.iter().map(|it| it.name.as_str());
        names().position(|it| it == name).ok_or_else(|| {
            let (hint, names) = (bunraku::suggestion(name, names()), names().collect::<Vec<_>>());
            Error::other(format!("the fighter has no attack {name:?}; {hint}name one of {names:?}"))
        })
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        for target in self.targets.iter().chain([&self.locked()]) {
            hasher.integer(target.map_or(0, |it| it.to_bits().get()));
        }
        hasher.integer(self.is_busy()).floats(self.warp().map(|warp| warp.time));
    }
}
