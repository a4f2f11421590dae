//! The last resort in a jam that making room does not clear.

use super::neighbours::{Body, Neighbour};
use super::{Progress, STEP};
use bunraku::StateHasher;
use bunraku::math::DVec2;
use serde::{Deserialize, Serialize};

/// Steps in vain at the head of a jam, after which it squeezes past.
const PATIENCE: f64 = 480.0;
/// What a step counts for when it waits its turn, or mills about.
const QUEUING: f64 = 0.25;
/// In radii: getting this far is getting out.
const WAY_OUT: f64 = 7.0;
/// In radii: how far it squeezes.
const SQUEEZE: f64 = 5.0;

/// Some places hold agents as a sliding puzzle does its tiles, and no rule that looks only at
/// neighbours solves those. So one who has long had the right of way in vain passes through.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Jam {
    /// Where it began to wait.
    centre: DVec2,
    steps: f64,
    /// The metres for which it still squeezes.
    squeeze: f64,
}

impl Jam {
    pub(super) fn is_squeezing(&self) -> bool {
        self.squeeze > 0.0
    }

    pub(super) fn update(&mut self, me: &Body, near: &[Neighbour], is_held_up: bool, speed: f64) {
        self.squeeze = (self.squeeze - speed * STEP).max(0.0);
        // Two who have arrived can push each other off their posts by turns, and quite far.
        let has_arrived = me.progress == Some(Progress::Arrived);
        if !has_arrived && me.at.distance(self.centre) > WAY_OUT * me.radius {
            (self.centre, self.steps) = (me.at, 0.0);
        }
        let comes_first = |it: &Neighbour| it.gap < me.radius && it.body.rank < me.rank;
        let weight = match me.takes_part() && !near.is_empty() {
            true if is_held_up && !near.iter().any(comes_first) => 1.0,
            true => QUEUING,
            false => -QUEUING / 2.0,
        };
        self.steps = (self.steps + weight).max(0.0);
        if self.steps >= PATIENCE {
            (self.steps, self.squeeze) = (0.0, SQUEEZE * me.radius);
        }
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.float(self.centre.x).float(self.centre.y).float(self.steps).float(self.squeeze);
    }
}
