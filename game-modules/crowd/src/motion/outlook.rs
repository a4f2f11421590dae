//! Where the courses of many members lead, at a cost that does not grow with their number.

use super::{Area, Paths};
use crate::Motion;
use bunraku::{STEP, math::Vec2};

/// It holds the anchors of the members that it was given, however long they go on.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    /// Since it was begun. The members count as having started then.
    steps: u32,
    on_lines: Area,
    velocities: Area,
    on_paths: Area,
    path_speed: f32,
    /// What the members on paths never leave.
    paths: Area,
}

impl Outlook {
    pub(super) const EMPTY: Self = Self {
        steps: 0,
        on_lines: Area::NOWHERE,
        velocities: Area::NOWHERE,
        on_paths: Area::NOWHERE,
        path_speed: 0.0,
        paths: Area::NOWHERE,
    };

    pub(super) fn include(&mut self, anchor: Vec2, motion: Motion, paths: &Paths) {
        match motion {
            Motion::Still => {}
            Motion::Velocity(velocity) => {
                self.on_lines = self.on_lines.union(Area::at(anchor - velocity * self.seconds()));
                self.velocities = self.velocities.union(Area::at(velocity));
            }
            Motion::Path { path, side, .. } => {
                let whole = paths.area(path).widened(side.abs()).union(Area::at(anchor));
                self.on_paths = self.on_paths.union(Area::at(anchor));
                self.path_speed = self.path_speed.max(paths.fastest(motion));
                self.paths = self.paths.union(whole);
            }
        }
    }

    pub(super) fn advance(&mut self) {
        self.steps = self.steps.saturating_add(1);
    }

    /// It holds every anchor from now until so many seconds on.
    pub(super) fn until(&self, seconds: f32) -> Area {
        let (now, then) = (self.seconds(), self.seconds() + seconds);
        let on_paths = self.on_paths.widened(self.path_speed * then).intersection(self.paths);
        if self.on_lines == Area::NOWHERE {
            return on_paths;
        }
        let on_lines = |seconds: f32| Area {
            min: self.on_lines.min + self.velocities.min * seconds,
            max: self.on_lines.max + self.velocities.max * seconds,
        };
        on_paths.union(on_lines(now)).union(on_lines(then))
    }

    fn seconds(&self) -> f32 {
        self.steps as f32 * STEP
    }
}
