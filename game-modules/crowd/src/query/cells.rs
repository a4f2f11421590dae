//! A coarse grid of members on the host, which narrows a query down to those that may answer it.

use crate::{
    members::{Members, record::MOVES},
    motion::Drift,
};
use bunraku::{
    STEP,
    math::{IVec2, Vec2},
};

const CELL_METRES: f32 = 4.0;
/// Moving members are filed again by turns, each once in this many steps.
const TURN_STEPS: u32 = 32;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    cell: Option<IVec2>,
    previous: u32,
    next: u32,
}

pub(crate) struct Cells {
    /// The first slot of each bucket. Distant cells share one.
    heads: Vec<u32>,
    links: Vec<Link>,
    /// The step up to which the moving members have had their turns.
    filed_at: u32,
}

impl Cells {
    fn new(members: &Members) -> Self {
        let heads = vec![NONE; (members.records.len() / 2).next_power_of_two().max(256)];
        let mut cells = Self { heads, links: Vec::new(), filed_at: members.now };
        members.living().for_each(|slot| cells.file(slot, Some(members.place(slot))));
        cells
    }

    /// Moves a slot to the cell of `place`, or out of the grid.
    pub(crate) fn file(&mut self, slot: usize, place: Option<Vec2>) {
        if slot >= self.links.len() {
            self.links.resize(slot + 1, Link { cell: None, previous: NONE, next: NONE });
        }
        let (Link { cell: old, previous, next }, cell) = (self.links[slot], place.map(cell_of));
        if old == cell {
            return;
        }
        if let Some(bucket) = old.map(|old| self.bucket(old)) {
            match self.links.get_mut(previous as usize) {
                Some(link) => link.next = next,
                None => self.heads[bucket] = next,
            }
            if let Some(link) = self.links.get_mut(next as usize) {
                link.previous = previous;
            }
        }
        let bucket = cell.map(|cell| self.bucket(cell));
        let next = bucket.map_or(NONE, |it| std::mem::replace(&mut self.heads[it], slot as u32));
        if let Some(link) = self.links.get_mut(next as usize) {
            link.previous = slot as u32;
        }
        self.links[slot] = Link { cell, previous: NONE, next };
    }

    fn catch_up(&mut self, members: &Members) {
        let missed = members.now.wrapping_sub(self.filed_at).min(TURN_STEPS);
        self.filed_at = members.now;
        if members.mover_count == 0 {
            return;
        }
        // Runs of slots take their turns together, to stay in the cache.
        const RUN: usize = 64;
        let count = members.courses.len();
        for turn in (0..missed).map(|back| members.now.wrapping_sub(back) % TURN_STEPS) {
            let runs = (turn as usize * RUN..count).step_by(TURN_STEPS as usize * RUN);
            for slot in runs.flat_map(|first| first..count.min(first + RUN)) {
                if members.records[slot].has(MOVES) {
                    self.file(slot, Some(members.place(slot)));
                }
            }
        }
    }

    fn bucket(&self, cell: IVec2) -> usize {
        let row = (cell.y as u32).wrapping_mul(0x9e37_79b1) >> 8;
        row.wrapping_add(cell.x as u32) as usize & (self.heads.len() - 1)
    }

    fn visit_cell(&self, cell: IVec2, visit: &mut impl FnMut(usize)) {
        let mut slot = self.heads[self.bucket(cell)] as usize;
        while let Some(link) = self.links.get(slot) {
            if link.cell == Some(cell) {
                visit(slot);
            }
            slot = link.next as usize;
        }
    }
}

impl Members {
    /// Visits, once each, at least all members within `radius` of a line in X and Z.
    pub(super) fn visit_around(
        &self,
        [from, to]: [Vec2; 2],
        radius: f32,
        mut visit: impl FnMut(usize),
    ) {
        let drift_speed = if self.body.keeps_apart { Drift::MAX_SPEED } else { 0.0 };
        let speed = if self.mover_count > 0 { self.max_speed + drift_speed } else { 0.0 };
        let radius = radius + speed * TURN_STEPS as f32 * STEP + 0.1;
        let width = 2.0 * radius / CELL_METRES + 2.0;
        let cell_count = width * (width + 2.0 * from.distance(to) / CELL_METRES);
        if cell_count.is_nan() || cell_count > self.records.len() as f32 {
            return self.living().for_each(visit);
        }
        let mut cells = self.cells.lock();
        cells.take_if(|cells| self.records.len() > 8 * cells.heads.len());
        let cells = cells.get_or_insert_with(|| Cells::new(self));
        cells.catch_up(self);
        let travel = to - from;
        for z in cell_of(from.min(to) - radius).y..=cell_of(from.max(to) + radius).y {
            let edges = [z as f32 * CELL_METRES - radius, (z as f32 + 1.0) * CELL_METRES + radius];
            let shares = edges.map(|edge| ((edge - from.y) / travel.y).clamp(0.0, 1.0));
            let [a, b] =
                if travel.y == 0.0 { [from, to] } else { shares.map(|it| from + travel * it) };
            for x in cell_of(a.min(b) - radius).x..=cell_of(a.max(b) + radius).x {
                cells.visit_cell(IVec2::new(x, z), &mut visit);
            }
        }
    }
}

fn cell_of(place: Vec2) -> IVec2 {
    (place / CELL_METRES).floor().as_ivec2()
}
