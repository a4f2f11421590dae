//! What agents walk round, though it is no agent.

use super::agent::in_range;
use bunraku::{STEP, StateHasher, prelude::*};
use serde::{Deserialize, Serialize};

/// In metres a second. Anything faster is a teleport.
const FASTEST: f32 = 50.0;

/// Makes agents walk round an entity that is not one of them, such as the player or a barrel. It
/// is an upright cylinder on the entity's [`Transform`], which must have no [`Parent`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Avoided {
    pub(super) radius: f32,
    last_position: Option<Vec3>,
}

impl Avoided {
    /// With a radius in metres.
    pub fn new(radius: f32) -> Self {
        Self { radius: in_range(radius, 0.01), last_position: None }
    }

    /// Its velocity since the step before.
    pub(super) fn observe(&mut self, position: Vec3) -> Vec3 {
        let velocity = (position - self.last_position.replace(position).unwrap_or(position)) / STEP;
        if velocity.length() < FASTEST { velocity } else { Vec3::ZERO }
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        hasher.float(self.radius).floats(self.last_position.iter().flat_map(Vec3::to_array));
    }
}
