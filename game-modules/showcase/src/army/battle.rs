//! The rules. Everything that happens is an event on a timetable, so a soldier who goes on doing
//! the same thing costs nothing.
//!
//! In each lane the leading regiments charge and pair off in duels. Winners look for another foe,
//! and when few are left the next regiments charge while those behind move up.

use super::{
    cast::Troops,
    flight::Hero,
    formation::{self, FILES, Formation, PITCH, RANKS, REGIMENT},
    host::{CHARGE_SPEED, Host, MARCH_SPEED, Order},
};
use bunraku::{STEP, math::Vec3Swizzles, prelude::*};
use bunraku_crowd::Crowd;
use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

/// Seconds.
const FIRST_CHARGE: Range<f32> = 7.0..8.5;
const DUEL: Range<f32> = 1.5..16.0;
const TRIUMPH: Range<f32> = 0.5..2.5;
const LYING: Range<f32> = 6.0..14.0;
const RANK_DELAY: f32 = 0.22;
/// Metres from the line of battle to the farthest duel.
const MELEE_DEPTH: f32 = 17.0;
/// Metres that a duel may lie to the side of its soldiers' file.
const SPREAD: f32 = 4.0;
/// Metres between two who fight.
const DUEL_GAP: f32 = 1.5;
/// With fewer in a lane's melee, the next regiments charge.
const FEW: usize = REGIMENT;
/// One in so many of the fallen stays on the field. The rest sink into it.
const REMAINS_RARITY: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Soldier {
    side: usize,
    number: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    /// These two concern a lane.
    Wave(usize),
    Halt(usize),
    SetOff(Soldier),
    Arrive(Soldier),
    Fall(Soldier),
    Seek(Soldier),
    Sink(Soldier),
}

#[derive(Clone, Copy, Default)]
struct Fighter {
    /// Where it runs to, or stands.
    spot: Vec2,
    foe: Option<u32>,
    has_arrived: bool,
}

#[derive(Default)]
struct Lane {
    /// The first row of regiments that has not charged.
    next_row: usize,
    in_melee: usize,
    /// The step up to which those rows march.
    halts_at: u64,
    /// Each side's winners who have found no foe.
    idle: [Vec<usize>; 2],
}

pub(super) struct Battle {
    formation: Formation,
    hosts: [Host; 2],
    fighters: [Vec<Fighter>; 2],
    lanes: Vec<Lane>,
    timetable: BinaryHeap<Reverse<(u64, Event)>>,
}

pub(super) fn fight(game: &mut Context) -> Result<()> {
    let found = game.world.query_mut::<(Entity, &Battle)>().into_iter().next().map(|it| it.0);
    let Some(entity) = found else { return Ok(()) };
    // Out of the world for the moment, it can change all of that.
    let mut battle = game.world.remove_one::<Battle>(entity).map_err(Error::other)?;
    while let Some(&Reverse((step, event))) = battle.timetable.peek()
        && step <= game.clocks.steps()
    {
        battle.timetable.pop();
        battle.handle(game, event)?;
    }
    game.world.insert_one(entity, battle).map_err(Error::other)
}

impl Battle {
    pub(super) fn muster(
        game: &mut Context,
        formation: Formation,
        troops: [Troops; 2],
    ) -> Result<Self> {
        let [first, second] =
            [0, 1].map(|side| Host::muster(game, &formation, side, &troops[side]));
        let mut battle = Self {
            hosts: [first?, second?],
            fighters: formation.strengths.map(|count| vec![Fighter::default(); count]),
            lanes: (0..formation.lanes).map(|_| Lane::default()).collect(),
            timetable: BinaryHeap::new(),
            formation,
        };
        for lane in 0..battle.lanes.len() {
            let charge = game.random.between(FIRST_CHARGE);
            battle.lanes[lane].halts_at = steps(charge);
            battle.plan(game, charge, Event::Wave(lane));
        }
        Ok(battle)
    }

    /// A soldier in the middle of the first host's front rank.
    pub(super) fn hero(&self) -> Hero {
        let Host { entity, members, eye_height, portrait, .. } = &self.hosts[0];
        Hero {
            crowd: *entity,
            member: members[(FILES / 2).min(members.len() - 1)],
            eye_height: *eye_height,
            portrait: *portrait,
        }
    }

    fn handle(&mut self, game: &mut Context, event: Event) -> Result<()> {
        match event {
            Event::Wave(lane) => self.send_wave(game, lane),
            Event::Halt(lane) if self.lanes[lane].halts_at > game.clocks.steps() => Ok(()),
            Event::Halt(lane) => self.order_reserves(game, lane, |_| Order::Stand),
            Event::SetOff(soldier) => self.set_off(game, soldier),
            Event::Arrive(soldier) => self.arrive(game, soldier),
            Event::Fall(soldier) => self.fall(game, soldier),
            Event::Seek(soldier) => self.seek(game, soldier),
            Event::Sink(soldier) => {
                let wait = self.hosts[soldier.side].sink(game, soldier.number)?;
                wait.into_iter().for_each(|seconds| self.plan(game, seconds, event));
                Ok(())
            }
        }
    }

    fn send_wave(&mut self, game: &mut Context, lane: usize) -> Result<()> {
        let first = self.first_of(lane, self.lanes[lane].next_row);
        self.lanes[lane].next_row += 1;
        for number in first..first + REGIMENT {
            let rank = (number / FILES % RANKS) as f32;
            let depth = MELEE_DEPTH * (0.35 + 0.65 * rank / (RANKS - 1) as f32);
            let across = self.formation.place(0, number).x + game.random.between(-SPREAD..SPREAD);
            let along = formation::lane_middle(lane).y + game.random.between(-depth..depth);
            let way = Vec2::new(game.random.between(-0.2..0.2) * (rank + 1.0), 1.0);
            self.pair([number; 2], Vec2::new(across, along), way);
            for side in [0, 1] {
                if number < self.formation.strengths[side] {
                    let delay = RANK_DELAY * (rank + game.random.between(0.0..3.0));
                    self.plan(game, delay, Event::SetOff(Soldier { side, number }));
                    self.lanes[lane].in_melee += 1;
                }
            }
        }

        let (now, halted_at) = (game.clocks.steps(), self.lanes[lane].halts_at);
        let halts_at = halted_at.max(now) + steps(PITCH.y / MARCH_SPEED);
        self.lanes[lane].halts_at = halts_at;
        self.timetable.push(Reverse((halts_at, Event::Halt(lane))));
        if halted_at >= now {
            return Ok(());
        }
        self.order_reserves(game, lane, |side| Order::March(formation::forward(side) * MARCH_SPEED))
    }

    /// Gives each side's soldier of this number a spot. `way` leads from the first to the second.
    fn pair(&mut self, numbers: [usize; 2], middle: Vec2, way: Vec2) {
        let half = way.normalize_or(Vec2::Y) * DUEL_GAP / 2.0;
        for (side, spot) in [middle - half, middle + half].into_iter().enumerate() {
            let foe = Some(numbers[1 - side]).filter(|foe| *foe < self.fighters[1 - side].len());
            if let Some(fighter) = self.fighters[side].get_mut(numbers[side]) {
                *fighter = Fighter { spot, foe: foe.map(|foe| foe as u32), has_arrived: false };
            }
        }
    }

    fn set_off(&mut self, game: &mut Context, soldier: Soldier) -> Result<()> {
        let host = &self.hosts[soldier.side];
        let crowd = game.world.query_one_mut::<&Crowd>(host.entity).map_err(Error::other)?;
        let from = crowd.position(host.members[soldier.number]).unwrap_or_default().xz();
        let way = self.fighter(soldier).spot - from;
        let seconds = (way.length() / CHARGE_SPEED / STEP).ceil().max(1.0) * STEP;
        self.plan(game, seconds, Event::Arrive(soldier));
        self.order(game, soldier, Order::Charge(way / seconds))
    }

    fn arrive(&mut self, game: &mut Context, soldier: Soldier) -> Result<()> {
        self.fighter(soldier).has_arrived = true;
        let Some(foe) = self.foe_of(soldier) else { return self.seek(game, soldier) };
        let facing = self.fighter(foe).spot - self.fighter(soldier).spot;
        if !self.fighter(foe).has_arrived {
            return self.order(game, soldier, Order::Guard(facing));
        }
        let (loser, seconds) = ([soldier, foe][game.random.below(2)], game.random.between(DUEL));
        self.plan(game, seconds, Event::Fall(loser));
        self.order(game, soldier, Order::Attack(facing))?;
        self.order(game, foe, Order::Attack(-facing))
    }

    fn fall(&mut self, game: &mut Context, loser: Soldier) -> Result<()> {
        self.hosts[loser.side].fell(game, loser.number)?;
        if !loser.number.is_multiple_of(REMAINS_RARITY) {
            let seconds = game.random.between(LYING);
            self.plan(game, seconds, Event::Sink(loser));
        }
        let lane = self.formation.lane_of(loser.number);
        self.lanes[lane].in_melee -= 1;
        let has_reserves = self.first_of(lane, self.lanes[lane].next_row) < self.fighters[0].len();
        if has_reserves && self.lanes[lane].in_melee < FEW {
            self.send_wave(game, lane)?;
        }
        let Some(winner) = self.foe_of(loser) else { return Ok(()) };
        let seconds = game.random.between(TRIUMPH);
        self.plan(game, seconds, Event::Seek(winner));
        let facing = self.fighter(loser).spot - self.fighter(winner).spot;
        self.order(game, winner, Order::Guard(facing))
    }

    /// Goes for the nearest idle foe, or cheers until one comes.
    fn seek(&mut self, game: &mut Context, soldier: Soldier) -> Result<()> {
        let (spot, other_side) = (self.fighter(soldier).spot, 1 - soldier.side);
        let idle = &mut self.lanes[self.formation.lane_of(soldier.number)].idle;
        let distance =
            |at: &usize| self.fighters[other_side][idle[other_side][*at]].spot.distance(spot);
        let nearest =
            (0..idle[other_side].len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let Some(nearest) = nearest else {
            idle[soldier.side].push(soldier.number);
            return self.order(game, soldier, Order::Cheer);
        };
        let foe = Soldier { side: other_side, number: idle[other_side].swap_remove(nearest) };
        let pair = [soldier.min(foe), soldier.max(foe)];
        let [from, to] = pair.map(|it| self.fighter(it).spot);
        self.pair(pair.map(|it| it.number), from.midpoint(to), to - from);
        pair.into_iter().try_for_each(|it| self.set_off(game, it))
    }

    fn order_reserves(
        &self,
        game: &mut Context,
        lane: usize,
        order: impl Fn(usize) -> Order,
    ) -> Result<()> {
        for (side, strength) in self.formation.strengths.into_iter().enumerate() {
            let firsts = (self.lanes[lane].next_row..).map(|row| self.first_of(lane, row));
            let regiments = firsts.take_while(|first| *first < strength);
            for number in regiments.flat_map(|first| first..strength.min(first + REGIMENT)) {
                self.order(game, Soldier { side, number }, order(side))?;
            }
        }
        Ok(())
    }

    fn order(&self, game: &mut Context, soldier: Soldier, order: Order) -> Result<()> {
        let host = &self.hosts[soldier.side];
        let mut crowd = game.world.get::<&mut Crowd>(host.entity).map_err(Error::other)?;
        host.order(&mut crowd, soldier.number, order, &mut game.random)
    }

    fn plan(&mut self, game: &Context, seconds: f32, event: Event) {
        self.timetable.push(Reverse((game.clocks.steps() + steps(seconds), event)));
    }

    /// The number of a regiment's first soldier.
    fn first_of(&self, lane: usize, row: usize) -> usize {
        (row * self.formation.lanes + lane) * REGIMENT
    }

    fn fighter(&mut self, soldier: Soldier) -> &mut Fighter {
        &mut self.fighters[soldier.side][soldier.number]
    }

    fn foe_of(&self, soldier: Soldier) -> Option<Soldier> {
        let foe = self.fighters[soldier.side][soldier.number].foe?;
        Some(Soldier { side: 1 - soldier.side, number: foe as usize })
    }
}

fn steps(seconds: f32) -> u64 {
    bunraku::nearest_tick(seconds.into())
}
