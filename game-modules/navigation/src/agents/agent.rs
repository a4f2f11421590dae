//! The component that walks an entity to a goal.

use super::{manners::Manners, route::Route};
use crate::{PathError, mesh::Spot};
use bunraku::math::DVec2;
use bunraku::{StateHasher, prelude::*};
use serde::{Deserialize, Serialize};

/// How an [`Agent`] is getting on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Progress {
    /// It has no goal. It steps aside for others, and stays there.
    #[default]
    Idle,
    /// It is on its way.
    Walking,
    /// It is at its goal, or next to those who got there first. It steps aside for others, and
    /// goes back.
    Arrived,
    /// It has no path. It stands, and tries again twice a second.
    Failed(PathError),
}

/// Walks its entity to a goal over the [`NavMesh`](crate::NavMesh), round other agents.
///
/// It steers the entity's `Controller` if there is one, and else moves the [`Transform`] itself.
/// It does nothing while the entity has a [`Parent`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Agent {
    pub(super) speed: f32,
    pub(super) radius: f32,
    pub(super) stop_distance: f32,
    pub(super) only_steers: bool,
    pub(super) route: Route,
    pub(super) manners: Manners,
    pub(super) velocity: DVec2,
    /// Found anew in each step.
    #[serde(skip)]
    pub(super) spot: Option<Spot>,
}

impl Agent {
    /// An idle agent with a radius of 0.3 m, that walks at this many metres a second.
    pub fn new(speed: f32) -> Self {
        Self {
            speed: in_range(speed, 0.0),
            radius: 0.3,
            stop_distance: 0.0,
            only_steers: false,
            route: Route::default(),
            manners: Manners::default(),
            velocity: DVec2::ZERO,
            spot: None,
        }
    }

    /// Sets its size among other agents. Of several meshes, it walks on the narrowest it fits.
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius: in_range(radius, 0.01), ..self }
    }

    /// Arrives this many metres of path short of each goal, as when it goes to talk or to strike.
    #[must_use]
    pub fn with_stop_distance(self, distance: f32) -> Self {
        Self { stop_distance: in_range(distance, 0.0), ..self }
    }

    /// Moves nothing, for a game whose own system moves the entity by [`Self::velocity`].
    #[must_use]
    pub fn only_steering(self) -> Self {
        Self { only_steers: true, ..self }
    }

    /// Sets off in the next step. Giving the goal that it has changes nothing.
    pub fn go_to(&mut self, goal: Vec3) {
        if !goal.is_finite() {
            self.route = Route::failed(PathError::GoalOffMap);
        } else if self.route.goal != Some(goal) {
            self.route = Route::to(goal);
        }
    }

    /// Drops its goal, and brakes.
    pub fn stop(&mut self) {
        self.route = Route::default();
    }

    /// Where it was last sent.
    pub fn goal(&self) -> Option<Vec3> {
        self.route.goal
    }

    /// How it is getting on.
    pub fn progress(&self) -> Progress {
        self.route.progress
    }

    /// Whether its progress is [`Progress::Arrived`].
    pub fn has_arrived(&self) -> bool {
        self.route.progress == Progress::Arrived
    }

    /// The points that it has yet to head for, up to the end of its path.
    pub fn waypoints(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.route.waypoints.iter().rev().copied()
    }

    /// The level velocity that it chose in [`Stage::Animate`], for this step's move.
    pub fn velocity(&self) -> Vec3 {
        Vec3::new(self.velocity.x as f32, 0.0, self.velocity.y as f32)
    }

    /// Its top speed.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Changes its top speed.
    pub fn set_speed(&mut self, speed: f32) {
        self.speed = in_range(speed, 0.0);
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        hasher.floats([self.speed, self.radius, self.stop_distance]).integer(self.only_steers);
        hasher.float(self.velocity.x).float(self.velocity.y);
        self.route.hash(hasher);
        self.manners.hash(hasher);
    }
}

/// NaN counts as the least.
pub(super) fn in_range(value: f32, least: f32) -> f32 {
    if value > least { value.min(1000.0) } else { least }
}
