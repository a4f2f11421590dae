//! Spawning, changing and removing members, whose numbers have been checked.

use super::{
    Members, Playing, Slot, Waiting,
    playing::Playhead,
    record::{MOVES, ON_GROUND, ON_PATH, PROMOTED, REMOVED, Record, SOLID, pack_angle},
};
use crate::{Member, MemberId, Motion, motion::Course};
use bunraku::math::{Vec2, Vec3Swizzles};

impl Members {
    pub(crate) fn spawn(&mut self, member: &Member) -> MemberId {
        let slot = self.free.pop().map_or(self.records.len(), |slot| slot as usize);
        if slot == self.records.len() {
            self.records.push(Record::default());
            self.slots.push(Slot::default());
        }
        self.records[slot] = Record::default();
        self.dress(slot, member);
        let playhead = Playhead::new(member, self.duration(member.clip));
        Playing::start(playhead).write(&mut self.records[slot], self.now);
        self.put(slot, member, None, None);
        self.touch(slot);
        self.id(slot)
    }

    pub(crate) fn remove(&mut self, slot: usize) {
        self.set_moving(slot, false);
        self.records[slot].set(REMOVED, true);
        self.records[slot].set(SOLID | PROMOTED, false);
        self.slots[slot].generation = self.slots[slot].generation.wrapping_add(1);
        self.waiting.remove(&slot);
        self.free.push(slot as u32);
        self.touch(slot);
    }

    /// `before` is the member as it is described now.
    pub(crate) fn change(&mut self, slot: usize, before: &Member, after: &Member) {
        if before == after {
            return;
        }
        self.dress(slot, after);
        let restarts = (before.clip, before.plays) != (after.clip, after.plays);
        let timing = |it: &Member| (it.time, it.speed, it.loops);
        if restarts || timing(before) != timing(after) {
            self.play(slot, after, restarts);
        }
        let placing = |it: &Member| (it.position, it.yaw, it.motion, it.is_on_ground);
        if placing(before) != placing(after) {
            self.redirect(slot, before, after);
        }
        self.touch(slot);
    }

    /// Starts the clips whose way a fade has cleared.
    pub(crate) fn start_waiting_clips(&mut self) {
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.retain(|&slot, next| {
            let Some(playing) = self.playing(slot).fade_to(next.playhead, next.fade) else {
                return true;
            };
            playing.write(&mut self.records[slot], self.now);
            self.unsent.mark(slot);
            false
        });
        self.waiting = waiting;
    }

    pub(crate) fn set_promoted(&mut self, slot: usize, is_promoted: bool) {
        self.records[slot].set(PROMOTED, is_promoted);
        self.unsent.mark(slot);
    }

    /// Stands the still members on a ground that is new to the crowd.
    pub(crate) fn stand_on_new_ground(&mut self) {
        for (slot, record) in self.records.iter_mut().enumerate() {
            if record.has(ON_GROUND) && !record.has(MOVES | REMOVED) {
                let height = self.footing.height(record.position);
                if std::mem::replace(&mut record.position.y, height) != height {
                    self.unsent.mark(slot);
                }
            }
        }
    }

    fn dress(&mut self, slot: usize, member: &Member) {
        let record = &mut self.records[slot];
        record.set_scale(member.scale);
        record.set_tint(member.tint);
        record.hidden_parts = member.hidden.0;
        record.set(SOLID, member.is_solid);
        self.slots[slot].speed = member.speed;
        self.max_scale = self.max_scale.max(record.scale());
    }

    fn play(&mut self, slot: usize, member: &Member, restarts: bool) {
        let playhead = Playhead::new(member, self.duration(member.clip));
        let (playing, waited) = (self.playing(slot), self.waiting.remove(&slot));
        let fade = waited.filter(|_| !restarts).map_or(member.fade, |it| it.fade);
        let next = match restarts || waited.is_some() {
            true => playing.fade_to(playhead, fade),
            false => playing.retime(playhead),
        };
        if next.is_none() {
            self.waiting.insert(slot, Waiting { playhead, fade });
        }
        next.unwrap_or_else(|| playing.hurried()).write(&mut self.records[slot], self.now);
    }

    fn redirect(&mut self, slot: usize, before: &Member, after: &Member) {
        let is_on_path = |it: &Member| matches!(it.motion, Motion::Path { .. });
        let goes_on = before.motion != Motion::Still
            && before.position == after.position
            && (is_on_path(before) || !is_on_path(after));
        let anchor = goes_on.then(|| self.anchor(slot, self.now));
        let mut after = *after;
        let has_velocity = |it: &Member| matches!(it.motion, Motion::Velocity(_));
        if before.yaw == after.yaw && has_velocity(before) && has_velocity(&after) {
            after.yaw = self.courses[slot].wanted_heading();
        }
        self.put(slot, &after, anchor, Some(self.heading(slot)));
    }

    /// With an `anchor`, the member goes on from there and keeps its drift.
    fn put(&mut self, slot: usize, member: &Member, anchor: Option<Vec2>, turns_from: Option<u16>) {
        let moves = member.motion != Motion::Still;
        self.set_moving(slot, moves);
        let record = &mut self.records[slot];
        (record.position, record.heading) = (member.position, pack_angle(member.yaw));
        record.set(ON_GROUND, member.is_on_ground);
        record.set(ON_PATH, matches!(member.motion, Motion::Path { .. }));
        if !moves {
            if member.is_on_ground {
                record.position.y = self.footing.height(member.position);
            }
            return;
        }
        let start = anchor.unwrap_or(member.position.xz());
        self.courses[slot] = Course::new(member, start, turns_from, &self.paths, self.now);
        self.max_speed = self.max_speed.max(self.paths.fastest(member.motion));
        if anchor.is_none() {
            self.clear_drift(slot);
        }
        if member.is_on_ground {
            self.include_in_footing(slot);
        }
    }

    fn set_moving(&mut self, slot: usize, moves: bool) {
        let moved = self.records[slot].has(MOVES);
        self.records[slot].set(MOVES, moves);
        self.mover_count = self.mover_count + usize::from(moves) - usize::from(moved);
        if moves && slot >= self.courses.len() {
            self.courses.resize(slot + 1, Course::default());
        } else if moved && !moves {
            self.clear_drift(slot);
        }
    }

    fn clear_drift(&mut self, slot: usize) {
        self.drifts.clear(slot);
        self.unsent.mark_drift(slot);
    }

    fn touch(&mut self, slot: usize) {
        self.unsent.mark(slot);
        self.file_in_tree(slot);
    }
}
