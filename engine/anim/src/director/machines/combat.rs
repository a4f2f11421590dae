//! Fighting: stun, then hit, spell, charge, attack, and standing ready.

use crate::director::Act;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::director) struct Combat {
    pub is_stunned: bool,
    pub is_channelling: bool,
    pub is_charging: bool,
    pub is_engaged: bool,
    /// A hit, a cast or an attack.
    action: Option<Act>,
}

impl Combat {
    /// Replaces an action of the same rank or a lower one, and tells whether it now leads.
    pub(in crate::director) fn begin(&mut self, action: Act) -> bool {
        let wanted = Self { action: Some(action), ..*self };
        let is_blocked = self.action.is_some_and(|current| rank(current) > rank(action));
        let leads = !is_blocked && wanted.answer(false) == Some(action);
        if leads {
            *self = wanted;
        }
        leads
    }

    pub(in crate::director) fn answer(self, is_moving: bool) -> Option<Act> {
        let held = [
            (self.is_stunned, Act::Stun),
            (self.is_channelling, Act::Channel),
            (self.is_charging, Act::Charge),
            (self.is_engaged && !is_moving, Act::CombatIdle),
        ];
        let held = held.into_iter().filter_map(|(is_on, act)| is_on.then_some(act));
        held.chain(self.action).max_by_key(|act| rank(*act))
    }

    /// Forgets an action that is not `playing`.
    pub(in crate::director) fn keep(&mut self, playing: Option<Act>) {
        self.action = self.action.filter(|action| Some(*action) == playing);
    }
}

fn rank(act: Act) -> u8 {
    match act {
        Act::Stun => 6,
        Act::Hit => 5,
        Act::Cast => 4,
        Act::Channel => 3,
        Act::Charge => 2,
        Act::Attack(_) => 1,
        _ => 0,
    }
}
