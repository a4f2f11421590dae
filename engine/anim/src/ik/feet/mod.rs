//! Feet that meet the ground.
//!
//! Each foot keeps its height above the model's floor, but over the ground that is really there.

mod foot;
mod legs;
mod limb;
mod lock;
mod pelvis;
mod sole;
mod support;

pub use legs::Legs;

use super::chain::descend;
use crate::Pose;
use crate::ground::Ground;
use crate::pose::share;
use foot::Foot;
use glam::{DAffine3, DVec3, Vec2, Vec3, Vec3Swizzles};
use limb::Limb;
use pelvis::Pelvis;
use smallvec::SmallVec;
use std::sync::Arc;
use support::{Plane, Terrain};

/// The seconds over which corrections fade out in the air, and in again on the ground.
const FADE_SECONDS: f32 = 0.12;
/// In leg lengths: an origin this far above the ground under itself and its feet is in the air.
const ALOFT: f32 = 0.3;
/// A frame that comes later than this, or more leg lengths away than this, starts afresh.
const LONGEST_SECONDS: f32 = 0.2;
const TELEPORT: f32 = 4.0;
/// In leg lengths a second: a slower character stands still.
const STILL: f32 = 0.05;
/// In leg lengths: the greatest `max_correction` that counts.
const FARTHEST: f32 = 10.0;
/// A creature with more legs than this allocates in each frame.
const LEGS_ON_STACK: usize = 8;

/// How far a [`FootPlacer`] goes. A number that is negative or NaN reads as 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FootSettings {
    /// Scales every correction, from 0 to the default of 1. At 0 the pose is not touched.
    pub weight: f32,
    /// The farthest that an ankle or the pelvis is moved, in leg lengths: 0.7 by default. Ground
    /// beyond it, such as a wall's top or a cliff's foot, is ignored.
    pub max_correction: f32,
    /// How far feet take the ground's slope, from 0 to the default of 1.
    pub tilt: f32,
    /// Whether planted feet are kept from sliding, as they are by default.
    pub lock: bool,
}

impl Default for FootSettings {
    fn default() -> Self {
        Self { weight: 1.0, max_correction: 0.7, tilt: 1.0, lock: true }
    }
}

/// Puts one character's feet on the ground, frame after frame.
#[derive(Clone, Debug)]
pub struct FootPlacer {
    /// They may change at any time.
    pub settings: FootSettings,
    legs: Arc<Legs>,
    /// A biped's are kept inline, which spares a crowd a cache miss for each character.
    feet: SmallVec<[Foot; 2]>,
    pelvis: Pelvis,
    is_airborne: bool,
    /// From 0 in the air to 1 on the ground.
    presence: f32,
    still_seconds: f32,
    last_origin: Option<DVec3>,
}

/// What all feet share in one frame. Level space has the world's axes and metres, and the
/// character's origin.
struct Moment<'a> {
    terrain: Terrain<'a>,
    /// The direction of the model's +Y.
    up: Vec3,
    /// The mean length of a leg, and the maximum correction.
    leg: f32,
    limit: f32,
    /// Since the last frame. A fresh start has had for ever to settle.
    seconds: f32,
    travel: Vec3,
    still_seconds: f32,
    /// Of the ground under the origin.
    slope: Vec2,
    presence: f32,
    tilt: f32,
    is_airborne: bool,
    may_lock: bool,
}

impl Moment<'_> {
    /// The ground at a place, if a foot that swings at `clearance` could be brought to it.
    #[inline]
    fn probe(&self, place: Vec2, clearance: f32) -> Option<Plane> {
        let level = self.slope.dot(place);
        let plane = self.terrain.probe(place, level + self.limit)?;
        (-self.limit..=self.limit + clearance).contains(&(plane.at(place) - level)).then_some(plane)
    }
}

impl FootPlacer {
    /// Starts with the default settings.
    pub fn new(legs: impl Into<Arc<Legs>>) -> Self {
        let legs: Arc<Legs> = legs.into();
        Self {
            settings: FootSettings::default(),
            feet: SmallVec::from_elem(Foot::default(), legs.count()),
            legs,
            pelvis: Pelvis::default(),
            is_airborne: false,
            presence: 0.0,
            still_seconds: 0.0,
            last_origin: None,
        }
    }

    /// The legs that it places.
    pub fn legs(&self) -> &Arc<Legs> {
        &self.legs
    }

    /// Says whether the character has left the ground. Otherwise that is noticed only once it is
    /// 0.3 leg lengths up.
    pub fn set_airborne(&mut self, is_airborne: bool) {
        self.is_airborne = is_airborne;
    }

    /// Whether the leg with this index was held in place in the last frame.
    pub fn is_planted(&self, leg: usize) -> bool {
        self.last_origin.is_some() && self.feet.get(leg).is_some_and(|foot| foot.lock.hold > 0.5)
    }

    /// Makes the next frame start afresh, as one does after a move of four leg lengths.
    pub fn reset(&mut self) {
        self.last_origin = None;
    }

    /// Corrects a freshly sampled pose of a character that is at `place` in the world, `seconds`
    /// after the last call. A place or a leg that is collapsed or not finite changes nothing.
    pub fn apply(&mut self, pose: &mut Pose, place: DAffine3, ground: &dyn Ground, seconds: f32) {
        let (weight, last_origin) = (share(self.settings.weight), self.last_origin.take());
        if weight == 0.0 {
            return;
        }
        let terrain = Terrain { ground, origin: place.translation };
        let place = DAffine3 { translation: DVec3::ZERO, ..place }.as_affine3a();
        let (above, pelvis) = self.legs.trunk.split_at(self.legs.trunk.len() - 1);
        let (carrier, pelvis) = (descend(pose, place, above), pelvis[0]);
        let (local, mut limbs) = (pose.joint(pelvis), SmallVec::<[Limb; LEGS_ON_STACK]>::new());
        let (trunk, up) = (carrier * local.to_affine(), place.matrix3.y_axis.normalize().into());
        for leg in &self.legs.legs {
            limbs.push(Limb::read(leg, pose, trunk, above.len() + 1));
        }
        let limbs = limbs.as_mut_slice();
        let rising = Vec3::from(carrier.matrix3.inverse().y_axis);
        let leg = limbs.iter().map(|limb| limb.length).sum::<f32>() / limbs.len() as f32;
        if !(leg.is_normal() && rising.is_finite() && terrain.origin.is_finite()) {
            return;
        }
        self.last_origin = Some(terrain.origin);

        let travel = last_origin.map(|last| (terrain.origin - last).as_vec3());
        let seconds = seconds.max(0.0);
        let height =
            match travel.filter(|it| it.length() < TELEPORT * leg && seconds <= LONGEST_SECONDS) {
                Some(travel) => self.plan(limbs, terrain, (up, leg), travel, seconds),
                None => {
                    self.feet.fill(Foot::default());
                    self.pelvis = Pelvis::default();
                    // The first round finds the ground, and the second tilts the feet to it.
                    self.plan(limbs, terrain, (up, leg), Vec3::ZERO, f32::INFINITY);
                    self.plan(limbs, terrain, (up, leg), Vec3::ZERO, f32::INFINITY)
                }
            };
        let is_finite = self.feet.iter().all(Foot::is_finite) && limbs.iter().all(Limb::is_finite);
        if !(is_finite && height.is_finite()) {
            return self.reset();
        }
        pose.set_joint(
            pelvis,
            local.with_translation(local.translation + rising * (height * weight)),
        );
        for (limb, leg) in limbs.iter().zip(&self.legs.legs) {
            limb.write(leg, pose, height * weight, weight);
        }
    }

    /// Plans each foot, and returns how far to raise the pelvis.
    fn plan(
        &mut self,
        limbs: &mut [Limb],
        terrain: Terrain<'_>,
        (up, leg): (Vec3, f32),
        travel: Vec3,
        seconds: f32,
    ) -> f32 {
        let limit = FARTHEST * share(self.settings.max_correction / FARTHEST) * leg;
        let under = terrain.probe(Vec2::ZERO, ALOFT * leg);
        let heights = self.feet.iter().filter_map(|foot| Some(foot.footing? - travel.y));
        let is_near = heights.chain(under.map(|it| it.height)).any(|it| it > -ALOFT * leg);
        let is_airborne = self.is_airborne || !is_near;
        let fade = seconds / FADE_SECONDS;
        self.presence = share(self.presence + if is_airborne { -fade } else { fade });
        if seconds > 0.0 {
            let is_still = seconds.is_finite() && travel.xz().length() < STILL * leg * seconds;
            self.still_seconds = if is_still { self.still_seconds + seconds } else { 0.0 };
        }
        let moment = Moment {
            terrain,
            up,
            leg,
            limit,
            seconds,
            travel,
            still_seconds: self.still_seconds,
            slope: under.filter(|it| it.height.abs() < leg).map_or(Vec2::ZERO, |it| it.slope),
            presence: self.presence,
            tilt: share(self.settings.tilt),
            is_airborne,
            may_lock: self.settings.lock && !is_airborne && seconds.is_finite(),
        };
        for ((foot, limb), leg) in self.feet.iter_mut().zip(&mut *limbs).zip(&self.legs.legs) {
            foot.plan(limb, &leg.sole, &moment);
        }
        for index in 0..self.feet.len() {
            if !self.feet.iter().any(|foot| foot.lock.is_stepping()) {
                self.feet[index].lock.step_if_strained(&moment);
            }
        }
        self.pelvis.plan(&self.feet, limbs, &moment)
    }
}

/// The share of a gap that smoothing closes in `seconds`: close to `1 - exp(-t)`, and quicker.
#[inline]
fn catch_up(time_constant: f32, seconds: f32) -> f32 {
    let t = seconds / time_constant;
    1.0 - 1.0 / (1.0 + t * (1.0 + t * (0.5 + t * 0.25)))
}

/// Ends a decay before it reaches subnormal numbers, which processors multiply slowly.
#[inline]
fn settled(value: f32) -> f32 {
    if value.abs() < 1e-9 { 0.0 } else { value }
}
