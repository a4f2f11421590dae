//! Where a moving member is headed. `shaders/crowd/motion/course.glsl` describes the words.

use super::{PathId, Paths};
use crate::{
    Member, Motion,
    members::record::{pack_angle, unpack_angle},
};
use bunraku::{STEP, math::Vec2};
use bytemuck::{Pod, Zeroable};

/// Metres a second.
const VELOCITY_UNIT: f32 = 1.0 / 512.0;
/// 2^-16 turns for each step: half a turn takes about half a second.
const TURN_RATE: u32 = 1024;
const PATH_BITS: u32 = 12;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct Course {
    start: [u32; 2],
    motion: u32,
    since: u32,
    heading: u16,
    turn: i16,
}

impl Course {
    /// Begins at step `now`, from `start` unless the member is on a path.
    pub(crate) fn new(
        member: &Member,
        start: Vec2,
        turns_from: Option<u16>,
        paths: &Paths,
        now: u32,
    ) -> Self {
        let mut course = Self { since: now, ..Self::default() };
        let mut on_path = None;
        match member.motion {
            Motion::Still => {}
            Motion::Velocity(velocity) => {
                let [x, z] = velocity.to_array().map(|it| (it / VELOCITY_UNIT).round() as i16);
                course.start = start.to_array().map(f32::to_bits);
                course.motion = u32::from(x as u16) | u32::from(z as u16) << 16;
                course.heading = pack_angle(member.yaw);
            }
            Motion::Path { path, distance, side, speed } => {
                let rate = (speed * STEP / paths.unit(path)).round() as u32;
                course.start = [paths.units_along(path, distance) as u32, side.to_bits()];
                course.motion = rate << PATH_BITS | u32::from(path.0);
                on_path = Some(paths);
            }
        }
        if let Some(from) = turns_from {
            course.turn = from.wrapping_sub(course.heading(on_path, now)) as i16;
        }
        course
    }

    pub(crate) fn on_line(&self, step: u32) -> Vec2 {
        let start = Vec2::from(self.start.map(f32::from_bits));
        start + self.velocity() * (step.wrapping_sub(self.since) as f32 * STEP)
    }

    /// The anchor, and the path's direction there.
    pub(crate) fn on_path(&self, paths: &Paths, step: u32) -> (Vec2, Vec2) {
        paths.place(self.path(), self.along(paths, step), f32::from_bits(self.start[1]))
    }

    /// `paths` is given if the course is on one.
    pub(crate) fn heading(&self, paths: Option<&Paths>, step: u32) -> u16 {
        let wanted = paths.map_or(self.heading, |paths| {
            let direction = self.on_path(paths, step).1;
            pack_angle(libm::atan2f(direction.x, direction.y))
        });
        let turned = step.wrapping_sub(self.since).saturating_mul(TURN_RATE);
        let left = u32::from(self.turn.unsigned_abs()).saturating_sub(turned) as i32;
        wanted.wrapping_add((left * i32::from(self.turn.signum())) as u16)
    }

    /// What a member with a velocity is turning to.
    pub(crate) fn wanted_heading(&self) -> f32 {
        unpack_angle(self.heading)
    }

    pub(crate) fn motion(&self, paths: Option<&Paths>, step: u32) -> Motion {
        let Some(paths) = paths else { return Motion::Velocity(self.velocity()) };
        let unit = paths.unit(self.path());
        Motion::Path {
            path: self.path(),
            distance: self.along(paths, step) as f32 * unit,
            side: f32::from_bits(self.start[1]),
            speed: ((self.motion >> PATH_BITS) as f32 * unit / STEP).min(60.0),
        }
    }

    fn velocity(&self) -> Vec2 {
        let [x, z] = [self.motion, self.motion >> 16].map(|it| f32::from(it as i16));
        Vec2::new(x, z) * VELOCITY_UNIT
    }

    fn path(&self) -> PathId {
        PathId((self.motion & ((1 << PATH_BITS) - 1)) as u16)
    }

    fn along(&self, paths: &Paths, step: u32) -> i32 {
        let travelled =
            i64::from(self.motion >> PATH_BITS) * i64::from(step.wrapping_sub(self.since));
        paths.wrap(self.path(), i64::from(self.start[0] as i32) + travelled)
    }
}
