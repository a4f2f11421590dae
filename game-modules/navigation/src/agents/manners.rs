//! Who goes first, and on which side. Avoidance alone would leave two agents facing each other.
//!
//! The agent with the least way to go has the right of way. When it is held up, those before it
//! back off and pass its claim on to those behind them. Each step that it gains and they lose
//! strengthens its claim, so a jam never swings back and forth.

use super::avoidance::{MARGIN, MOST_MINDED, tangent};
use super::jam::Jam;
use super::neighbours::{Body, Neighbour};
use super::route::Place;
use crate::plane::round_the_clock;
use bunraku::StateHasher;
use bunraku::math::DVec2;
use serde::{Deserialize, Serialize};

/// Steps of being held up after which it asks for room, tries the other side, and gives in.
const PRESS_AFTER: u32 = 15;
const DETOUR_EVERY: u32 = 60;
const DEFER_AFTER: u32 = 200;
/// How many steps it keeps to each choice.
const YIELD_FOR: u32 = 15;
const DETOUR_FOR: u32 = 55;
const DEFER_FOR: u32 = 180;
/// In metres: the gap across which a claim is felt.
const REACH: f64 = 0.3;
/// In seconds: how far it looks ahead when it walks freely, and in a jam.
const HORIZONS: [f64; 2] = [1.0, 0.15];
/// In seconds: how early it swerves.
const FORESIGHT: f64 = 1.5;
/// The ranks of those who go back to their posts, of those who stand, and of what is no agent.
pub(super) const RETURNING: f64 = 1e5;
pub(super) const STANDING: f64 = 1e6;
pub(super) const FIXED: f64 = -1.0;
/// What is added to a rank by giving in, and by being passed on.
const DEFERRING: f64 = 2e5;
const PASSED_ON: f64 = 0.01;

/// A claim that it makes room for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Yielding {
    direction: DVec2,
    rank: f64,
    steps: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Manners {
    /// Grows with each step that gains little, and shrinks with each good one.
    held_up: u32,
    yielding: Option<Yielding>,
    /// The hand on which it goes round whatever blocks it, and for how many more steps.
    detour: Option<(f64, u32)>,
    /// Steps for which it lets all others go first.
    deferring: u32,
    jam: Jam,
}

impl Manners {
    /// Fills in what it shows to others, given its rank by its own route.
    pub(super) fn show(&self, body: &mut Body) {
        body.rank += if self.deferring > 0 { DEFERRING } else { 0.0 };
        body.is_pressing = self.held_up >= PRESS_AFTER || self.yielding.is_some();
        body.is_squeezing = self.jam.is_squeezing();
        if let Some(yielding) = self.yielding {
            (body.heading, body.rank) = (yielding.direction, yielding.rank);
        }
    }

    /// Changes the velocity that it would have alone, and can keep for `reach` metres.
    pub(super) fn adjust(
        &mut self,
        me: &Body,
        place: Place<'_>,
        neighbours: &[Neighbour],
        (wish, reach): (DVec2, f64),
        speed: f64,
    ) -> DVec2 {
        self.jam.update(me, neighbours, self.held_up >= PRESS_AFTER, speed);
        self.make_room(me, place, neighbours);
        if let Some(yielding) = self.yielding {
            (self.held_up, self.detour) = (0, None);
            return yielding.direction * speed;
        }
        self.deferring = self.deferring.saturating_sub(1);
        self.detour = self.detour.and_then(|(hand, steps)| Some((hand, steps.checked_sub(1)?)));
        let is_slow = me.velocity.dot(wish) < 0.3 * wish.length_squared();
        if wish == DVec2::ZERO || neighbours.is_empty() {
            self.held_up = 0;
        } else if is_slow {
            self.wait(me, neighbours);
        } else {
            self.held_up = self.held_up.min(DETOUR_EVERY).saturating_sub(2);
        }
        self.swerve(me, place, neighbours, wish, reach)
    }

    /// How far it looks ahead. In a jam, long sight would keep everyone standing.
    pub(super) fn horizon(&self) -> f64 {
        let held_up = if self.yielding.is_some() { PRESS_AFTER } else { self.held_up };
        let jam = f64::from(held_up.min(PRESS_AFTER)) / f64::from(PRESS_AFTER);
        HORIZONS[0] + (HORIZONS[1] - HORIZONS[0]) * jam
    }

    fn make_room(&mut self, me: &Body, place: Place<'_>, neighbours: &[Neighbour]) {
        let is_claim = |it: &&Neighbour| {
            let is_in_way = it.body.heading.dot(it.towards) < 0.0
                && it.body.heading.perp_dot(it.towards).abs() * it.distance < it.contact() + MARGIN;
            let is_first = (it.body.rank, it.body.entity.id()) < (me.rank, me.entity.id());
            is_in_way && is_first && (it.body.is_pressing || self.yielding.is_some())
        };
        let claims = neighbours.iter().take_while(|it| it.gap < REACH).filter(is_claim);
        self.yielding = match claims.min_by(|a, b| a.body.rank.total_cmp(&b.body.rank)) {
            Some(claim) => {
                let direction = escape(me, place, claim);
                Some(Yielding { direction, rank: claim.body.rank + PASSED_ON, steps: YIELD_FOR })
            }
            None => self
                .yielding
                .and_then(|it| Some(Yielding { steps: it.steps.checked_sub(1)?, ..it })),
        };
    }

    fn wait(&mut self, me: &Body, neighbours: &[Neighbour]) {
        self.held_up = self.held_up.saturating_add(1);
        // Those who ought to make room cannot, as at the end of a blind alley.
        let mut near = neighbours.iter().take_while(|it| it.gap < REACH);
        if self.held_up >= DEFER_AFTER && near.all(|it| it.body.rank >= me.rank) {
            (self.held_up, self.deferring) = (PRESS_AFTER, DEFER_FOR);
        }
    }

    /// Aims past the first neighbour that it would meet.
    fn swerve(
        &mut self,
        me: &Body,
        place: Place<'_>,
        neighbours: &[Neighbour],
        wish: DVec2,
        reach: f64,
    ) -> DVec2 {
        let berth = |it: &Neighbour| it.contact() + 3.0 * MARGIN;
        let meeting = |it: &Neighbour| {
            let (way, speed) = (wish - it.body.velocity).normalize_and_length();
            let (ahead, aside) = (way.dot(it.towards), way.perp_dot(it.towards));
            let overlap = berth(it) * berth(it) - aside * aside * it.distance * it.distance;
            let seconds = (ahead * it.distance - overlap.sqrt()) / speed;
            let will_yield = me.is_pressing && it.body.progress.is_some() && it.body.rank > me.rank;
            let is_soon = seconds < FORESIGHT && seconds * wish.length() < reach;
            (ahead > 0.0 && is_soon && !will_yield && wish.dot(it.towards) > 0.0)
                .then_some((seconds, aside, *it))
        };
        let meetings = neighbours.iter().take(MOST_MINDED).filter_map(meeting);
        let Some((_, aside, first)) = meetings.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return wish;
        };
        // Both see the same `aside`, so they choose alike; from dead ahead, each keeps right.
        let usual = if aside * first.distance > MARGIN { -1.0 } else { 1.0 };
        let is_open = |hand: f64| {
            place.has_room_at(first.body.at + first.towards.perp() * (hand * first.contact()))
        };
        let is_walled = !first.body.takes_part() && !is_open(usual) && is_open(-usual);
        let usual = if is_walled { -usual } else { usual };
        let is_fixed = first.body.progress.is_none();
        if is_fixed && self.held_up > 0 && self.held_up.is_multiple_of(DETOUR_EVERY) {
            self.detour = Some((-usual, DETOUR_FOR));
        }
        let way = tangent(&first, berth(&first), self.detour.map_or(usual, |(hand, _)| hand));
        let closing = (wish - first.body.velocity).length();
        (first.body.velocity + way * closing).clamp_length_max(wish.length())
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.integer(self.held_up).integer(self.deferring);
        let (hand, steps) = self.detour.unwrap_or_default();
        hasher.float(hand).integer(steps);
        self.jam.hash(hasher);
        if let Some(Yielding { direction, rank, steps }) = self.yielding {
            hasher.float(direction.x).float(direction.y).float(rank).integer(steps);
        }
    }
}

/// The best way out of a claimant's path: to one side if the walls leave room, and else ahead.
fn escape(me: &Body, place: Place<'_>, claim: &Neighbour) -> DVec2 {
    let (heading, contact) = (claim.body.heading, claim.contact());
    let merit = |travel: &DVec2| {
        let offset = me.at + *travel - claim.body.at;
        let aside = heading.perp_dot(offset).abs();
        offset.length() + if aside > contact + MARGIN { contact + aside } else { 0.0 }
    };
    let tries = round_the_clock(heading * (2.0 * contact)).filter(|it| it.dot(claim.towards) < 0.0);
    let travels = tries.map(|it| place.slide(it)).filter(|it| it.dot(claim.towards) < 0.0);
    let best = travels.max_by(|a, b| merit(a).total_cmp(&merit(b)));
    best.and_then(DVec2::try_normalize).unwrap_or(-claim.towards)
}
