//! A round of avoidance on the host, for a game that has drawn no frame yet.
//! `file.comp` and `push.comp` give the same pushes, and explain the rules.

use super::drift::{Outcome, ROUND_STEPS, UNITS};
use crate::members::{
    Members,
    record::{MOVES, SOLID},
};
use bunraku::math::IVec2;
use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

const NONE: u32 = u32::MAX;
const FARTHEST: f32 = 1e9;
const COARSE: i32 = 4;
const MAX_LOOK_AHEAD: i32 = 192;
const MAX_IN_BUCKET: usize = 256;
const MAX_PULL: i32 = 16;
const FULL_CONTACTS: i32 = 3;

/// The shape of the neighbour grid, whose cells wrap around a table of buckets.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Grid {
    cell_size: i32,
    row_stride: u32,
    pub(crate) bucket_count: u32,
}

impl Grid {
    pub(crate) fn new<'a>(crowds: impl Iterator<Item = &'a Members> + Clone) -> Self {
        let count: usize = crowds.clone().map(|it| it.records.len()).sum();
        let widest = crowds.map(|it| coarse_radius(it, it.max_scale)).max().unwrap_or(1);
        let bucket_count = (count / 2).next_power_of_two().max(1024) as u32;
        // With the golden ratio, the rows of a field of any width spread evenly over the table.
        let row_stride = (f64::from(bucket_count) * 0.381_966) as u32 | 1;
        Self { cell_size: reach(2 * COARSE * widest), row_stride, bucket_count }
    }

    fn cell(&self, place: IVec2) -> IVec2 {
        place.map(|it| ((it as u32 ^ 1 << 31) / self.cell_size as u32) as i32)
    }

    fn bucket(&self, cell: IVec2) -> usize {
        let row = (cell.y as u32).wrapping_mul(self.row_stride);
        (row.wrapping_add(cell.x as u32) & (self.bucket_count - 1)) as usize
    }
}

/// A member at the end of the next round, if that pushes it no further.
#[derive(Clone, Copy, Default)]
struct Neighbour {
    place: IVec2,
    next: u32,
    velocity: [i8; 2],
    /// 0 if it takes up no room.
    radius: u8,
    gives_way: bool,
}

/// What the neighbours add up to.
#[derive(Clone, Copy)]
struct Pressure {
    push: IVec2,
    contacts: i32,
    /// How far the member can go toward its anchor.
    room: i32,
}

pub(crate) fn run_round(crowds: &mut [&mut Members]) {
    crowds.iter_mut().for_each(|crowd| crowd.drifts.begin_round(crowd.now));
    let grid = Grid::new(crowds.iter().map(|crowd| &**crowd));
    let mut all = Vec::new();
    for crowd in crowds.iter() {
        let crowd: &Members = crowd;
        all.par_extend(
            (0..crowd.records.len()).into_par_iter().map(|it| Neighbour::new(crowd, it)),
        );
    }
    let mut heads = vec![NONE; grid.bucket_count as usize];
    for (index, entry) in (0..).zip(&mut all).filter(|(_, entry)| entry.radius > 0) {
        entry.next = std::mem::replace(&mut heads[grid.bucket(grid.cell(entry.place))], index);
    }
    let mut first = 0;
    for crowd in crowds {
        let drifts = (0..crowd.courses.len()).into_par_iter().with_min_len(256).map(|slot| {
            let mut drift = crowd.drifts.get(slot);
            if all[first + slot].gives_way {
                let push = push(&grid, &heads, &all, (first + slot) as u32, drift.at_end());
                drift.next_push = push.to_array().map(|it| it.clamp(-127, 127) as i8);
            }
            drift
        });
        let outcome = Outcome::Host(drifts.collect());
        crowd.drifts.end_round(outcome);
        first += crowd.records.len();
    }
}

impl Neighbour {
    fn new(crowd: &Members, slot: usize) -> Self {
        let record = &crowd.records[slot];
        if !record.has(SOLID) {
            return Self::default();
        }
        let anchor = |rounds| {
            let step = crowd.now.wrapping_add(rounds * ROUND_STEPS);
            (crowd.anchor(slot, step) * UNITS)
                .map(|it| it.floor().clamp(-FARTHEST, FARTHEST))
                .as_ivec2()
        };
        let (from, to) = (anchor(1), anchor(2));
        let offset = if record.has(MOVES) { crowd.drifts.get(slot).at_end() } else { IVec2::ZERO };
        Self {
            place: to + offset,
            next: NONE,
            velocity: ((to - from) / COARSE).to_array().map(|it| it.clamp(-127, 127) as i8),
            radius: coarse_radius(crowd, record.scale()) as u8,
            gives_way: record.has(MOVES),
        }
    }

    fn velocity(&self) -> IVec2 {
        IVec2::from(self.velocity.map(i32::from))
    }
}

fn push(grid: &Grid, heads: &[u32], all: &[Neighbour], index: u32, offset: IVec2) -> IVec2 {
    let own = &all[index as usize];
    let astray = offset.abs().max_element().max(1);
    let room = MAX_PULL.min((astray + 3) / 4);
    let mut total = Pressure { push: IVec2::ZERO, contacts: 0, room };
    let cell = grid.cell(own.place);
    for around in (0..9).map(|it| IVec2::new(it % 3 - 1, it / 3 - 1)) {
        let (mut sum, mut other) = (total, heads[grid.bucket(cell + around)]);
        for _ in 0..MAX_IN_BUCKET {
            let Some(neighbour) = all.get(other as usize) else { break };
            if other != index {
                sum.add(own, neighbour, offset, || scatter(index) - scatter(other));
            }
            other = neighbour.next;
        }
        match other {
            NONE => total = sum,
            _ if around == IVec2::ZERO => return scatter(index),
            _ => total.room = 0,
        }
    }
    total.push * FULL_CONTACTS / total.contacts.max(FULL_CONTACTS) - offset * total.room / astray
}

impl Pressure {
    fn add(&mut self, own: &Neighbour, other: &Neighbour, offset: IVec2, any: impl Fn() -> IVec2) {
        let apart = own.place - other.place;
        let touching = COARSE * (i32::from(own.radius) + i32::from(other.radius));
        let reach = reach(touching);
        if apart.abs().max_element() >= reach || apart.length_squared() >= reach * reach {
            return;
        }
        let (distance, halves) = (length(apart), if other.gives_way { 1 } else { 2 });
        if distance < touching {
            let away = if distance == 0 { any() } else { apart };
            self.push += away * ((touching - distance) * halves) / (2 * length(away).max(1));
            self.contacts += 1;
        }
        if apart.dot(offset) > 0 {
            self.room = self.room.min((distance - touching).max(0) / 2);
        }
        let closing = own.velocity() - other.velocity();
        let speed = length(closing);
        if speed > 1 && apart.dot(closing) < 0 {
            let miss = apart.dot(closing.perp()) / speed;
            let aside = if miss < 0 { -closing.perp() } else { closing.perp() };
            let (lacking, ahead) = (touching - miss.abs(), (-apart.dot(closing) / speed).max(1));
            if lacking > 0 {
                let step = lacking * halves * ahead.min(2 * COARSE * speed) / (2 * ahead);
                self.push += aside * step / speed;
            }
            if aside.dot(offset) > 0 {
                self.room = self.room.min((-lacking).max(0) / 2);
            }
        }
    }
}

fn coarse_radius(crowd: &Members, scale: f32) -> i32 {
    (crowd.body.radius * scale * (UNITS / COARSE as f32)).ceil().clamp(1.0, 255.0) as i32
}

fn reach(touching: i32) -> i32 {
    touching + touching.min(MAX_LOOK_AHEAD)
}

fn length(vector: IVec2) -> i32 {
    f64::from(vector.length_squared()).sqrt() as i32
}

fn scatter(index: u32) -> IVec2 {
    let mixed = index.wrapping_mul(0x9e37_79b1);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca77);
    IVec2::new(mixed as i32 >> 24, (mixed << 8) as i32 >> 24)
}
