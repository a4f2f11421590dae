//! The components that let a collider move.

use bunraku::{StateHasher, prelude::*};
use serde::{Deserialize, Serialize};

/// In metres a second, newton seconds and the like: more than this is no number of any game.
const LARGEST: f32 = 1e12;

/// Makes the entity's [`Collider`](crate::Collider) follow its [`Transform`], which the game sets in
/// [`Stage::Gameplay`]. It carries what is on it, pushes what is in its way, and nothing stops it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Platform {}

/// Makes the entity's [`Collider`](crate::Collider) a loose rigid body, which writes its
/// [`Transform`]. Setting that puts it elsewhere. A number that is not finite is ignored.
///
/// While the entity has a [`Parent`] it is held: it follows, and stops nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prop {
    pub(crate) mass: f32,
    pub(crate) drag: [f32; 2],
    pub(crate) velocity: Vec3,
    pub(crate) spin: Vec3,
    pub(crate) is_asleep: bool,
    /// The impulses for the next step, each at a point or else at the centre of mass.
    pub(crate) blows: Vec<(Vec3, Option<Vec3>)>,
}

impl Prop {
    /// At rest, with so many kilograms spread evenly through its collider.
    pub fn new(mass: f32) -> Self {
        let (velocity, spin) = (Vec3::ZERO, Vec3::ZERO);
        Self { mass, drag: [0.0, 0.3], velocity, spin, is_asleep: false, blows: Vec::new() }
    }

    /// Sets the shares of its velocity and of its spin that it loses in a second: 0 and 0.3 by
    /// default. The second is what stops a rolling ball.
    #[must_use]
    pub fn with_drag(mut self, linear: f32, angular: f32) -> Self {
        if linear.is_finite() && angular.is_finite() {
            self.drag = [linear.max(0.0), angular.max(0.0)];
        }
        self
    }

    /// As [`Self::set_velocity`].
    #[must_use]
    pub fn with_velocity(mut self, velocity: Vec3) -> Self {
        self.set_velocity(velocity);
        self
    }

    /// As [`Self::set_spin`].
    #[must_use]
    pub fn with_spin(mut self, spin: Vec3) -> Self {
        self.set_spin(spin);
        self
    }

    /// In kilograms.
    pub fn mass(&self) -> f32 {
        self.mass
    }

    /// Of its centre of mass.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// Along the axis of its turning, in radians a second.
    pub fn spin(&self) -> Vec3 {
        self.spin
    }

    /// Whether it has come to rest, and is not simulated until something disturbs it.
    pub fn is_asleep(&self) -> bool {
        self.is_asleep
    }

    /// Replaces its velocity, as a throw does.
    pub fn set_velocity(&mut self, velocity: Vec3) {
        if is_usable(velocity) {
            (self.velocity, self.is_asleep) = (velocity, false);
        }
    }

    /// Replaces its spin.
    pub fn set_spin(&mut self, spin: Vec3) {
        if is_usable(spin) {
            (self.spin, self.is_asleep) = (spin, false);
        }
    }

    /// Gives it an impulse in newton seconds, in the next step.
    pub fn push(&mut self, impulse: Vec3) {
        self.blows.extend(is_usable(impulse).then_some((impulse, None)));
    }

    /// The same at a point of the world, which also turns it.
    pub fn push_at(&mut self, impulse: Vec3, point: Vec3) {
        let is_usable = is_usable(impulse) && is_usable(point);
        self.blows.extend(is_usable.then_some((impulse, Some(point))));
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        hasher.floats(self.velocity.to_array()).floats(self.spin.to_array());
        hasher.float(self.mass).integer(self.is_asleep);
    }
}

fn is_usable(vector: Vec3) -> bool {
    vector.length() < LARGEST
}
