//! What a crowd stands on: the ground itself for still members, and a map of it for moving ones.

use super::GroundMap;
use crate::members::{
    Members,
    record::{MOVES, ON_GROUND},
};
use bunraku::{
    STEP,
    anim::ground::Ground,
    math::{Vec2, Vec3},
};
use std::sync::Arc;

/// Metres between the members and the edge of a new map, beyond an eighth of their spread.
const MARGIN: f32 = 64.0;
/// A member nearer than this to the edge calls for a new map, since others may push it outward.
const LEAST_MARGIN: f32 = 16.0;
/// The map shows what lies below the highest moving member's feet plus this.
const HEAD_ROOM: f32 = 1.0;
const NOWHERE: [Vec2; 2] = [Vec2::INFINITY, Vec2::NEG_INFINITY];

pub(crate) struct Footing {
    /// `None` until the module's systems have seen the crowd.
    ground: Option<Arc<dyn Ground>>,
    field: Option<[Vec2; 2]>,
    pub(crate) map: Arc<GroundMap>,
    mapped: [Vec2; 2],
    /// A box that holds the anchor of every member that moves on the ground.
    anchors: [Vec2; 2],
    highest: f32,
    /// The map knows nothing above this height.
    ceiling: f32,
}

impl Footing {
    pub(crate) fn new(field: Option<[Vec2; 2]>) -> Self {
        let map = Arc::new(GroundMap::level(0.0));
        let (highest, ceiling) = (f32::MIN, f32::MAX);
        Self { ground: None, field, map, mapped: NOWHERE, anchors: NOWHERE, highest, ceiling }
    }

    /// Over a bottomless gap it is the position's own.
    pub(crate) fn height(&self, position: Vec3) -> f32 {
        let surface = self.ground.as_ref().and_then(|ground| ground.below(position));
        surface.map(|it| it.height).filter(|it| it.is_finite()).unwrap_or(position.y)
    }

    pub(crate) fn height_in_motion(&self, position: Vec3) -> f32 {
        let place = Vec2::new(position.x, position.z);
        if self.covers([place; 2], 0.0) { self.map.height(place) } else { self.height(position) }
    }

    pub(crate) fn include(&mut self, anchor: Vec2, height: f32) {
        self.anchors = [self.anchors[0].min(anchor), self.anchors[1].max(anchor)];
        self.highest = self.highest.max(height);
        if height > self.ceiling && height > self.map.height(anchor) + HEAD_ROOM {
            self.mapped = NOWHERE;
        }
    }

    pub(crate) fn advance(&mut self, max_speed: f32) {
        self.anchors = [self.anchors[0] - max_speed * STEP, self.anchors[1] + max_speed * STEP];
    }

    fn covers(&self, [min, max]: [Vec2; 2], margin: f32) -> bool {
        match self.field {
            Some(_) => self.mapped != NOWHERE,
            None => {
                (min - margin).cmpge(self.mapped[0]).all()
                    && (max + margin).cmple(self.mapped[1]).all()
            }
        }
    }

    fn needs_map(&self, margin: f32) -> bool {
        self.anchors != NOWHERE && !self.covers(self.anchors, margin)
    }
}

impl Members {
    /// Follows a change of the game's ground, and keeps the map under the moving members.
    pub(crate) fn keep_footing(&mut self, ground: &Arc<dyn Ground>) {
        if !self.footing.ground.as_ref().is_some_and(|known| Arc::ptr_eq(known, ground)) {
            (self.footing.ground, self.footing.mapped) = (Some(Arc::clone(ground)), NOWHERE);
            self.stand_on_new_ground();
        }
        if !self.footing.needs_map(LEAST_MARGIN) {
            return;
        }
        // The box has grown as if all went every way at the top speed.
        self.footing.anchors = NOWHERE;
        for (slot, record) in self.records.iter().enumerate() {
            if record.has(MOVES) && record.has(ON_GROUND) {
                let anchor = self.anchor(slot, self.now);
                self.footing.include(anchor, record.position.y);
            }
        }
        let footing = &mut self.footing;
        if footing.needs_map(1.5 * LEAST_MARGIN) {
            let [min, max] = footing.anchors;
            let margin = (max - min) / 8.0 + MARGIN;
            footing.mapped = footing.field.unwrap_or([min - margin, max + margin]);
            let [min, max] = footing.mapped;
            footing.ceiling = footing.highest + HEAD_ROOM;
            let map =
                GroundMap::sample_between(&**ground, [min, max], footing.ceiling, footing.highest);
            if map != *footing.map {
                footing.map = Arc::new(map);
            }
        }
    }
}
