//! What a crowd stands on: the ground itself for still members, and a map of it for moving ones.
//!
//! The map covers where their courses lead, so it is not taken and uploaded again as they go.

use super::{
    Area, GroundMap,
    ground_map::{cell_for, height_below, height_count},
    outlook::Outlook,
};
use crate::members::{
    Members,
    record::{MOVES, ON_GROUND, ON_PATH},
};
use bunraku::{
    anim::ground::Ground,
    math::{Vec2, Vec3, Vec3Swizzles},
};
use std::sync::Arc;

/// Metres between the courses and the edge of a new map, beyond an eighth of the members' spread.
const MARGIN: f32 = 64.0;
/// A member nearer than this to the edge calls for a new map, since others may push it outward.
const LEAST_MARGIN: f32 = 16.0;
/// The map shows what lies below the highest moving member's feet plus this.
const HEAD_ROOM: f32 = 1.0;
/// A map looks this far along the courses, if that takes no more heights than these.
const SECONDS_AHEAD: f32 = 600.0;
const MAX_HEIGHTS: f32 = (1 << 22) as f32;
/// To look farther, its cells grow up to this many metres while it stays this near to the ground,
/// as far as so many probes tell.
const COARSEST_CELL: f32 = 2.0;
const TOLERANCE: f32 = 0.01;
const PROBES: u32 = 4096;

pub(crate) struct Footing {
    /// `None` until the module's systems have seen the crowd.
    ground: Option<Arc<dyn Ground>>,
    field: Option<Area>,
    pub(crate) map: Arc<GroundMap>,
    mapped: Area,
    /// Of the members that move on the ground.
    outlook: Outlook,
    highest: f32,
    /// The map knows nothing above this height.
    ceiling: f32,
}

impl Footing {
    pub(crate) fn new(field: Option<[Vec2; 2]>) -> Self {
        Self {
            ground: None,
            field: field.map(|[min, max]| Area { min, max }),
            map: Arc::new(GroundMap::level(0.0)),
            mapped: Area::NOWHERE,
            outlook: Outlook::EMPTY,
            highest: f32::MIN,
            ceiling: f32::MAX,
        }
    }

    /// Over a bottomless gap it is the position's own.
    pub(crate) fn height(&self, position: Vec3) -> f32 {
        let below = |ground: &dyn Ground| height_below(ground, position.xz(), position.y);
        self.ground.as_deref().and_then(below).unwrap_or(position.y)
    }

    pub(crate) fn height_in_motion(&self, position: Vec3) -> f32 {
        let place = position.xz();
        if self.covers(Area::at(place)) { self.map.height(place) } else { self.height(position) }
    }

    pub(crate) fn advance(&mut self) {
        self.outlook.advance();
    }

    fn covers(&self, area: Area) -> bool {
        if self.field.is_some() { self.mapped != Area::NOWHERE } else { self.mapped.holds(area) }
    }

    fn needs_map(&self, margin: f32) -> bool {
        let anchors = self.outlook.until(0.0);
        anchors != Area::NOWHERE && !self.covers(anchors.widened(margin))
    }

    fn take_map(&mut self, ground: &dyn Ground) {
        let (ceiling, highest) = (self.highest + HEAD_ROOM, self.highest);
        let height = |place| height_below(ground, place, ceiling).unwrap_or(highest);
        let (area, cell) = match self.field {
            Some(field) => (field, cell_for(field)),
            None => look_ahead(&self.outlook, height),
        };
        (self.mapped, self.ceiling) = (area, ceiling);
        let map = GroundMap::sample_area(area, cell, height);
        if map != *self.map {
            self.map = Arc::new(map);
        }
    }
}

/// The area of a map that lasts as long as can be, and its cell.
fn look_ahead(outlook: &Outlook, height: impl Fn(Vec2) -> f32) -> (Area, f32) {
    let margin = MARGIN + outlook.until(0.0).size().min_element() / 8.0;
    let until = |seconds| outlook.until(seconds).widened(margin);
    let most = |cell| {
        let fits = |seconds: &f32| height_count(until(*seconds), cell) <= MAX_HEIGHTS;
        let mut spans = (1..=SECONDS_AHEAD as u32).rev().map(|seconds| seconds as f32);
        until(spans.find(fits).unwrap_or(0.0))
    };
    let mut cell = cell_for(until(0.0));
    while cell < COARSEST_CELL && most(cell) != until(SECONDS_AHEAD) {
        // The members' surroundings are a small part of the whole, and count most.
        let areas = [outlook.until(0.0).widened(LEAST_MARGIN), most(2.0 * cell)];
        if !areas.into_iter().all(|area| is_smooth(area, 2.0 * cell, &height)) {
            break;
        }
        cell *= 2.0;
    }
    (most(cell), cell)
}

/// Whether the middles of cells lie as high as their corners say.
fn is_smooth(area: Area, cell: f32, height: impl Fn(Vec2) -> f32) -> bool {
    /// Its multiples spread evenly over a square.
    const STRIDE: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);
    (0..PROBES).all(|probe| {
        let place = area.min + area.size() * (STRIDE * probe as f32).fract();
        let at = |offset: Vec2| height(((place / cell).floor() + offset) * cell);
        let [a, b, c, d] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(at);
        let middle = (at(Vec2::splat(0.5)) - (a + b + c + d) / 4.0).abs();
        // On a saddle the middle agrees, and the edges do not.
        let edge = (at(Vec2::X / 2.0) - (a + b) / 2.0).abs();
        middle.max(edge) <= TOLERANCE
    })
}

impl Members {
    /// Notes the course of a member that moves on the ground.
    pub(crate) fn include_in_footing(&mut self, slot: usize) {
        let (record, anchor) = (&self.records[slot], self.anchor(slot, self.now));
        let motion =
            self.courses[slot].motion(record.has(ON_PATH).then_some(&self.paths), self.now);
        let (footing, height) = (&mut self.footing, record.position.y);
        footing.outlook.include(anchor, motion, &self.paths);
        footing.highest = footing.highest.max(height);
        if height > footing.ceiling && height > footing.map.height(anchor) + HEAD_ROOM {
            footing.mapped = Area::NOWHERE;
        }
    }

    /// Follows a change of the game's ground, and keeps the map under the moving members.
    pub(crate) fn keep_footing(&mut self, ground: &Arc<dyn Ground>) {
        if !self.footing.ground.as_ref().is_some_and(|known| Arc::ptr_eq(known, ground)) {
            (self.footing.ground, self.footing.mapped) = (Some(Arc::clone(ground)), Area::NOWHERE);
            self.stand_on_new_ground();
        }
        if !self.footing.needs_map(LEAST_MARGIN) {
            return;
        }
        // The outlook still holds courses that were given up, and pairs each place with each speed.
        self.footing.outlook = Outlook::EMPTY;
        for slot in 0..self.courses.len() {
            if self.records[slot].has(MOVES) && self.records[slot].has(ON_GROUND) {
                self.include_in_footing(slot);
            }
        }
        if self.footing.needs_map(1.5 * LEAST_MARGIN) {
            self.footing.take_map(&**ground);
        }
    }
}
