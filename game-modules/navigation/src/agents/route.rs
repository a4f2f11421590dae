//! Plans an agent's path, keeps to it, and knows when it is there.

use super::{Progress, STEP};
use crate::{NavMesh, PathError, mesh::Spot};
use bunraku::math::{DVec2, Vec3Swizzles};
use bunraku::{StateHasher, prelude::*};
use serde::{Deserialize, Serialize};

/// In metres: a waypoint this near is reached.
const NEAR: f64 = 0.03;
/// How it slows for its goal, in metres a second squared.
const BRAKING: f64 = 6.0;
/// The least steps between two plans for one goal, and between two that fail.
const PLAN_WAIT: u32 = 10;
const RETRY_WAIT: u32 = 30;

/// Where an agent is in this step.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) position: Vec3,
    /// With no mesh, the ground is open.
    pub(super) mesh: Option<&'a NavMesh>,
    pub(super) spot: Option<Spot>,
}

impl Place<'_> {
    fn sees(&self, point: Vec3) -> bool {
        self.mesh.is_none_or(|mesh| self.spot.is_some_and(|spot| mesh.sees(spot, point)))
    }

    /// Whether a straight walk reaches a point in plan at about its own height.
    pub(super) fn has_room_at(&self, at: DVec2) -> bool {
        self.sees(Vec3::new(at.x as f32, self.position.y, at.y as f32))
    }

    /// As much of a short move as the walls allow.
    pub(super) fn slide(&self, travel: DVec2) -> DVec2 {
        let on_mesh =
            |(mesh, spot): (&NavMesh, _)| self.offset_to(mesh.position(mesh.slide(spot, travel)));
        self.mesh.zip(self.spot).map_or(travel, on_mesh)
    }

    fn offset_to(&self, point: Vec3) -> DVec2 {
        (point - self.position).xz().as_dvec2()
    }

    fn is_within(&self, distance: f64, point: Vec3) -> bool {
        let is_on_floor = |mesh: &NavMesh| (point.y - self.position.y).abs() < mesh.height;
        self.offset_to(point).length() <= distance && self.mesh.is_none_or(is_on_floor)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Route {
    pub(super) goal: Option<Vec3>,
    pub(super) progress: Progress,
    /// The next is last.
    pub(super) waypoints: Vec<Vec3>,
    /// Where it arrived, and returns to when pushed off.
    post: Option<Vec3>,
    /// The fingerprint of the mesh that it planned on.
    mesh: Option<u32>,
    /// Steps until it may plan again.
    wait: u32,
}

impl Route {
    pub(super) fn to(goal: Vec3) -> Self {
        Self { goal: Some(goal), progress: Progress::Walking, ..Self::default() }
    }

    pub(super) fn failed(error: PathError) -> Self {
        Self { progress: Progress::Failed(error), ..Self::default() }
    }

    /// Plans if need be, and drops the waypoints that are behind it.
    pub(super) fn update(&mut self, place: Place<'_>, radius: f32, stop_distance: f32) {
        let Some(target) = self.post.or(self.goal) else { return };
        self.wait = self.wait.saturating_sub(1);
        self.skip_ahead(place);
        let mesh = place.mesh.map(|mesh| mesh.fingerprint);
        let is_new_mesh = std::mem::replace(&mut self.mesh, mesh) != mesh;
        let needs_plan = match self.waypoints.last() {
            Some(next) => is_new_mesh || self.wait == 0 && !place.sees(*next),
            None if self.post.is_some() && place.is_within(radius.into(), target) => false,
            None => is_new_mesh || self.wait == 0,
        };
        if needs_plan {
            self.plan(place, target);
            self.skip_ahead(place);
        }
        if !self.waypoints.is_empty() && self.remaining(place, stop_distance) <= NEAR {
            self.arrive(place.position);
        }
    }

    /// Arrives here, and gives up any earlier post.
    pub(super) fn settle(&mut self, position: Vec3) {
        self.post = None;
        self.arrive(position);
    }

    fn arrive(&mut self, position: Vec3) {
        self.post.get_or_insert(position);
        self.progress = Progress::Arrived;
        self.waypoints.clear();
    }

    /// The metres still to walk.
    pub(super) fn remaining(&self, place: Place<'_>, stop_distance: f32) -> f64 {
        let Some(next) = self.waypoints.last() else { return 0.0 };
        let legs: f32 = self.waypoints.windows(2).map(|it| it[0].xz().distance(it[1].xz())).sum();
        let short = if self.post.is_some() { 0.0 } else { stop_distance };
        place.offset_to(*next).length() + f64::from(legs - short)
    }

    /// The velocity that it would have alone, and how far it can keep to that.
    pub(super) fn wish(&self, place: Place<'_>, speed: f64, remaining: f64) -> (DVec2, f64) {
        let Some(next) = self.waypoints.last() else { return (DVec2::ZERO, 0.0) };
        let (direction, distance) = place.offset_to(*next).normalize_and_length();
        let speed = speed.min((2.0 * BRAKING * remaining).sqrt()).min(distance / STEP);
        (direction * speed, distance)
    }

    fn skip_ahead(&mut self, place: Place<'_>) {
        while let [.., after, next] = self.waypoints[..]
            && (place.is_within(NEAR, next) || place.sees(after))
        {
            self.waypoints.pop();
        }
    }

    fn plan(&mut self, place: Place<'_>, target: Vec3) {
        let on_mesh = |mesh: &NavMesh| mesh.waypoints(place.position, target);
        (self.waypoints, self.progress, self.wait) = match place.mesh.map(on_mesh) {
            Some(Err(error)) => (Vec::new(), Progress::Failed(error), RETRY_WAIT),
            Some(Ok(waypoints)) => (waypoints, Progress::Walking, PLAN_WAIT),
            None => (vec![target], Progress::Walking, PLAN_WAIT),
        };
        if self.progress != Progress::Walking {
            self.post = None;
        } else if self.post.is_some() {
            self.progress = Progress::Arrived;
        }
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        let progress = match self.progress {
            Progress::Idle => 0,
            Progress::Walking => 1,
            Progress::Arrived => 2,
            Progress::Failed(error) => 3 + error as u8,
        };
        hasher.integer(progress).integer(self.wait).integer(self.mesh.unwrap_or(0));
        for points in [self.goal.as_slice(), self.post.as_slice(), &self.waypoints] {
            hasher.integer(points.len() as u64).floats(points.iter().flat_map(Vec3::to_array));
        }
    }
}
