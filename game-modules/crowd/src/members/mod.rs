//! The host's copy of a crowd's members. Whatever the GPU shows can be worked out from it.

mod check;
mod edit;
mod playing;
pub(crate) mod record;
mod unsent;

pub(crate) use playing::Playing;
pub(crate) use unsent::{Changes, Rows};

use crate::{
    ClipId, Member, MemberId, Motion,
    motion::{Course, Drifts, Footing, Paths},
    query::Quadtree,
    recipe::Body,
};
use bunraku::{
    StateHasher,
    math::{Vec2, Vec3},
};
use parking_lot::Mutex;
use playing::Playhead;
use record::{MOVES, ON_GROUND, ON_PATH, REMOVED, Record, SOLID, unpack_angle};
use std::collections::BTreeMap;
use unsent::Unsent;

/// What only the host knows of a member.
#[derive(Clone, Copy, Default)]
struct Slot {
    generation: u32,
    speed: f32,
}

/// A clip that waits for a fade to end.
#[derive(Clone, Copy)]
struct Waiting {
    playhead: Playhead,
    fade: f32,
}

pub(crate) struct Members {
    /// The game steps that the crowd has lived through.
    pub(crate) now: u32,
    pub(crate) body: Body,
    durations: Vec<f32>,
    pub(crate) records: Vec<Record>,
    slots: Vec<Slot>,
    free: Vec<u32>,
    waiting: BTreeMap<usize, Waiting>,
    /// These two reach as far as the last slot that ever moved.
    pub(crate) courses: Vec<Course>,
    pub(crate) drifts: Drifts,
    pub(crate) mover_count: usize,
    pub(crate) paths: Paths,
    pub(crate) footing: Footing,
    /// The largest so far.
    pub(crate) max_scale: f32,
    pub(crate) max_speed: f32,
    /// Made by the first query.
    pub(crate) tree: Mutex<Option<Quadtree>>,
    unsent: Unsent,
}

impl Members {
    pub(crate) fn new(durations: Vec<f32>, body: Body, field: Option<[Vec2; 2]>) -> Self {
        Self {
            now: 0,
            body,
            durations,
            records: Vec::new(),
            slots: Vec::new(),
            free: Vec::new(),
            waiting: BTreeMap::new(),
            courses: Vec::new(),
            drifts: Drifts::new(),
            mover_count: 0,
            paths: Paths::default(),
            footing: Footing::new(field),
            max_scale: 0.0,
            max_speed: 0.0,
            tree: Mutex::new(None),
            unsent: Unsent::default(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.records.len() - self.free.len()
    }

    pub(crate) fn duration(&self, clip: ClipId) -> f32 {
        self.durations.get(usize::from(clip.0)).copied().unwrap_or(0.0)
    }

    pub(crate) fn id(&self, slot: usize) -> MemberId {
        MemberId { slot: slot as u32, generation: self.slots[slot].generation }
    }

    pub(crate) fn find(&self, id: MemberId) -> Option<usize> {
        let slot = id.index();
        (self.slots.get(slot)?.generation == id.generation && !self.records[slot].has(REMOVED))
            .then_some(slot)
    }

    pub(crate) fn living(&self) -> impl Iterator<Item = usize> {
        (0..self.records.len()).filter(|slot| !self.records[*slot].has(REMOVED))
    }

    pub(crate) fn playing(&self, slot: usize) -> Playing {
        Playing::read(&self.records[slot], self.now)
    }

    /// Where a member would be at `step` if none were in its way, in X and Z.
    pub(crate) fn anchor(&self, slot: usize, step: u32) -> Vec2 {
        let record = &self.records[slot];
        if !record.has(MOVES) {
            record.place()
        } else if record.has(ON_PATH) {
            self.courses[slot].on_path(&self.paths, step).0
        } else {
            self.courses[slot].on_line(step)
        }
    }

    /// Where a member is, in X and Z.
    pub(crate) fn place(&self, slot: usize) -> Vec2 {
        let anchor = self.anchor(slot, self.now);
        if !self.records[slot].has(MOVES) {
            return anchor;
        }
        anchor + self.drifts.get(slot).at(self.drifts.share(self.now, 0.0))
    }

    pub(crate) fn position(&self, slot: usize) -> Vec3 {
        let (record, place) = (&self.records[slot], self.place(slot));
        let mut position = Vec3::new(place.x, record.position.y, place.y);
        if record.has(MOVES) && record.has(ON_GROUND) {
            position.y = self.footing.height_in_motion(position);
        }
        position
    }

    pub(crate) fn heading(&self, slot: usize) -> u16 {
        let record = &self.records[slot];
        if !record.has(MOVES) {
            return record.heading;
        }
        self.courses[slot].heading(record.has(ON_PATH).then_some(&self.paths), self.now)
    }

    pub(crate) fn describe(&self, slot: usize) -> Member {
        let (record, playing) = (&self.records[slot], self.playing(slot));
        let (playhead, steps) = match self.waiting.get(&slot) {
            Some(waiting) => (waiting.playhead, 0),
            None => (playing.clip, playing.elapsed),
        };
        let motion = match record.has(MOVES) {
            true => self.courses[slot].motion(record.has(ON_PATH).then_some(&self.paths), self.now),
            false => Motion::Still,
        };
        Member {
            yaw: unpack_angle(self.heading(slot)),
            scale: record.scale(),
            time: playhead.share(steps, 0.0) * self.duration(playhead.clip),
            speed: self.slots[slot].speed,
            loops: !playhead.holds,
            tint: record.tint(),
            hidden: crate::Parts(record.hidden_parts),
            motion,
            is_on_ground: record.has(ON_GROUND),
            is_solid: record.has(SOLID),
            ..Member::new(self.position(slot), playhead.clip)
        }
    }

    /// Ends a game step.
    pub(crate) fn advance(&mut self) {
        self.now = self.now.wrapping_add(1);
        self.footing.advance();
        self.age_tree();
        for waiting in self.waiting.values_mut() {
            waiting.playhead = waiting.playhead.after(1);
        }
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        let mut add = |words: &[u32]| words.iter().for_each(|word| _ = hasher.integer(*word));
        add(&[self.now]);
        add(bytemuck::cast_slice(&self.records));
        add(bytemuck::cast_slice(&self.courses));
        // The next push may still be on the GPU.
        for slot in 0..self.courses.len() {
            hasher.floats(self.drifts.get(slot).at(1.0).to_array());
        }
    }
}
