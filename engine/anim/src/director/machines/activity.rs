//! Pastimes: an emote, then looting, then a posture.

use crate::director::{Act, Posture};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::director) struct Activity {
    /// An emote or looting.
    pub action: Option<Act>,
    pub wanted: Option<Posture>,
    /// How far it is into a posture, or out of it.
    stage: Option<Act>,
    is_under_way: bool,
}

impl Activity {
    /// Tells whether the action now leads. Looting needs a character that stands.
    pub(in crate::director) fn begin(&mut self, action: Act) -> bool {
        let is_busy = self.stage.is_some() || matches!(self.action, Some(Act::Emote(_)));
        let leads = action != Act::Loot || !is_busy;
        if leads {
            self.action = Some(action);
        }
        leads
    }

    /// One posture is left before the next is taken. `is_over` tells whether an act has played to
    /// its end, or has no clip.
    pub(in crate::director) fn step(&mut self, is_under_way: bool, is_over: impl Fn(Act) -> bool) {
        let was_under_way = std::mem::replace(&mut self.is_under_way, is_under_way);
        if is_under_way {
            // Setting off ends a posture, but one that is asked for on the way waits for the stop.
            let wanted = self.wanted.filter(|_| was_under_way);
            *self = Self { wanted, is_under_way, ..Self::default() };
            return;
        }
        self.action = self.action.filter(|action| !is_over(*action));
        loop {
            let next = match self.stage {
                None => self.wanted.map(Act::Lower),
                Some(act @ Act::Lower(posture)) if is_over(act) => Some(Act::Rest(posture)),
                Some(Act::Rest(posture)) if self.wanted != Some(posture) => {
                    Some(Act::Rise(posture))
                }
                Some(act @ Act::Rise(_)) if is_over(act) => None,
                stage => stage,
            };
            if std::mem::replace(&mut self.stage, next) == next {
                return;
            }
        }
    }

    pub(in crate::director) fn posture(self) -> Option<Act> {
        self.stage
    }
}
