//! A character controller: it walks, jumps, swims and flies over a [`Ground`], among [`Obstacles`].
//!
//! ```
//! use bunraku_anim::{controller::Controller, ground::Flat, obstacles::NoObstacles};
//! use glam::Vec3;
//!
//! let mut hero = Controller::new(Vec3::ZERO);
//! hero.steer(Vec3::X * 4.0);
//! hero.jump();
//! for _ in 0..20 {
//!     hero.step(1.0 / 60.0, &Flat(0.0), &NoObstacles);
//! }
//! assert!(hero.position().x > 0.2 && hero.position().y > 0.9 && !hero.is_grounded());
//! ```
//!
//! [`Ground`]: crate::ground::Ground
//! [`Obstacles`]: crate::obstacles::Obstacles

mod carriage;
mod collide;
mod overlaps;
mod step;
mod tuning;

pub use tuning::Tuning;

use crate::graph::RootMotion;
use carriage::Carriage;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// Longer vectors than this, and those that hold a NaN, are no place or speed in any game.
const LONGEST: f32 = 1e9;

/// What carries a [`Controller`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Footing {
    /// It stands or walks.
    Ground,
    /// It jumps, falls, or slides down a steep slope.
    Air,
    /// It swims.
    Water,
    /// It flies, with no gravity.
    Flight,
}

/// The one owner of a character's position. Input, root motion and abilities ask it for motion, and
/// [`Self::step`] grants what the world allows. A request that is not finite is ignored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Controller {
    /// Its size and feel.
    pub tuning: Tuning,
    position: Vec3,
    velocity: Vec3,
    yaw: f32,
    footing: Footing,
    /// From the feet up to the smooth position.
    smoothing: f32,
    wanted_velocity: Vec3,
    wanted_yaw: Option<f32>,
    displacement: Vec3,
    root_motion: RootMotion,
    water: Option<f32>,
    is_flying: bool,
    wants_to_crouch: bool,
    is_crouched: bool,
    jump: Jump,
    #[serde(default)]
    carriage: Carriage,
    /// The share of its speed that a landing still takes.
    stagger: f32,
    /// Whether no step has run since it was put here.
    is_placed: bool,
    /// Whether it was put somewhere before the last step, and since.
    teleports: [bool; 2],
    landing: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Jump {
    /// The age of a press that has made no jump yet.
    pressed: Option<f32>,
    /// The time since it had something to jump from, unless it jumped.
    unsupported: Option<f32>,
    is_held: bool,
    can_be_cut: bool,
    has_begun: bool,
}

impl Controller {
    /// A character with its feet here, at rest and facing +Z.
    pub fn new(position: Vec3) -> Self {
        Self {
            tuning: Tuning::default(),
            position: usable(position).unwrap_or_default(),
            velocity: Vec3::ZERO,
            yaw: 0.0,
            footing: Footing::Ground,
            smoothing: 0.0,
            wanted_velocity: Vec3::ZERO,
            wanted_yaw: None,
            displacement: Vec3::ZERO,
            root_motion: RootMotion::NONE,
            water: None,
            is_flying: false,
            wants_to_crouch: false,
            is_crouched: false,
            jump: Jump::default(),
            carriage: Carriage::default(),
            stagger: 0.0,
            is_placed: true,
            teleports: [false, true],
            landing: None,
        }
    }

    /// Sets the velocity that it works towards from now on. Y counts in water and in flight.
    pub fn steer(&mut self, velocity: Vec3) {
        self.wanted_velocity = usable(velocity).unwrap_or(self.wanted_velocity);
    }

    /// Turns towards this yaw from now on, to strafe; with `None`, towards where it is steered.
    pub fn face(&mut self, yaw: Option<f32>) {
        if yaw.is_none_or(f32::is_finite) {
            self.wanted_yaw = yaw;
        }
    }

    /// Presses jump, and holds it until [`Self::release_jump`].
    pub fn jump(&mut self) {
        (self.jump.pressed, self.jump.is_held) = (Some(0.0), true);
    }

    /// Lets go of jump, which cuts the rise short.
    pub fn release_jump(&mut self) {
        self.jump.is_held = false;
    }

    /// Adds travel in the world to the next step, as for a lunge. It collides, and leaves no
    /// velocity behind. Y counts only off the ground.
    pub fn displace(&mut self, travel: Vec3) {
        self.displacement += usable(travel).unwrap_or_default();
    }

    /// Adds an animation's travel and turn to the next step, as [`Self::displace`] does.
    pub fn add_root_motion(&mut self, motion: RootMotion) {
        if usable(motion.travel().with_y(motion.turn())).is_some() {
            self.root_motion = self.root_motion.then(motion);
        }
    }

    /// Replaces its velocity, as a blow or a springboard does. An upward one lifts it off the ground.
    pub fn launch(&mut self, velocity: Vec3) {
        let Some(velocity) = usable(velocity) else { return };
        (self.velocity, self.is_placed, self.jump.can_be_cut) = (velocity, false, false);
        if velocity.y > 0.0 && self.footing == Footing::Ground {
            (self.footing, self.jump.unsupported) = (Footing::Air, None);
        }
    }

    /// Puts it somewhere at rest, with no collision on the way.
    pub fn teleport(&mut self, position: Vec3) {
        let Some(position) = usable(position) else { return };
        (self.position, self.velocity, self.footing) = (position, Vec3::ZERO, Footing::Ground);
        (self.smoothing, self.stagger, self.is_placed) = (0.0, 0.0, true);
        (self.teleports[1], self.carriage) = (true, Carriage::default());
        (self.jump.unsupported, self.jump.can_be_cut) = (None, false);
    }

    /// Turns it at once.
    pub fn set_yaw(&mut self, yaw: f32) {
        if yaw.is_finite() {
            self.yaw = short_way(yaw);
        }
    }

    /// Sets the height of the water's surface where it is. It swims where the water is deep enough.
    pub fn set_water(&mut self, level: Option<f32>) {
        if level.is_none_or(f32::is_finite) {
            self.water = level;
        }
    }

    /// Switches gravity off, or on again.
    pub fn set_flying(&mut self, is_flying: bool) {
        self.is_flying = is_flying;
    }

    /// Gets down to its crouch height, or up again as soon as it has the room.
    pub fn crouch(&mut self, is_wanted: bool) {
        self.wants_to_crouch = is_wanted;
    }

    /// Where its feet are.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// Where to draw it and aim a camera: the position, but gliding over steps.
    pub fn smooth_position(&self) -> Vec3 {
        self.position + Vec3::Y * self.smoothing
    }

    /// Its own velocity, which leaves out root motion and displacements. Y is 0 on the ground.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// Radians about +Y, from +Z to where it faces.
    pub fn yaw(&self) -> f32 {
        self.yaw
    }

    /// The yaw as a rotation.
    pub fn rotation(&self) -> Quat {
        let (sine, cosine) = libm::sincosf(self.yaw / 2.0);
        Quat::from_xyzw(0.0, sine, 0.0, cosine)
    }

    /// What carries it.
    pub fn footing(&self) -> Footing {
        self.footing
    }

    /// Whether its footing is the ground.
    pub fn is_grounded(&self) -> bool {
        self.footing == Footing::Ground
    }

    /// Whether it is down, by choice or under something low.
    pub fn is_crouched(&self) -> bool {
        self.is_crouched
    }

    /// Whether the last step began a jump.
    pub fn jumped(&self) -> bool {
        self.jump.has_begun
    }

    /// Whether the last step was the first since it was made or teleported.
    pub fn teleported(&self) -> bool {
        self.teleports[0]
    }

    /// How fast it was falling, if the last step landed it.
    pub fn landed(&self) -> Option<f32> {
        self.landing
    }
}

fn usable(vector: Vec3) -> Option<Vec3> {
    (vector.length() < LONGEST).then_some(vector)
}

fn short_way(angle: f32) -> f32 {
    libm::remainderf(angle, std::f32::consts::TAU)
}
