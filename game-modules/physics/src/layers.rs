//! What collides with what, and what a query sees.

use bunraku::prelude::*;
use serde::{Deserialize, Serialize};
use std::ops::BitOr;

/// A set of layers. Join sets with `|`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Layers(pub(crate) u32);

impl Layers {
    /// No layer.
    pub const NONE: Self = Self(0);
    /// Stops characters, props and cameras. Fixed colliders and platforms are in it by default.
    pub const LEVEL: Self = Self(1);
    /// Stops characters and props. Props are in it by default.
    pub const PROPS: Self = Self(1 << 1);
    /// Stops props only, so characters kick it aside. It suits whatever is lower than a step.
    pub const DEBRIS: Self = Self(1 << 2);
    /// The capsule of each controller, and the trunk of each ragdoll.
    pub const CHARACTERS: Self = Self(1 << 3);
    /// All [`HitBoxes`](crate::HitBoxes).
    pub const HIT_BOXES: Self = Self(1 << 4);
    /// The volume of each [`Trigger`](crate::Trigger).
    pub const TRIGGERS: Self = Self(1 << 5);
    /// Colliders that are carried, and stop nothing.
    pub const HELD: Self = Self(1 << 6);
    /// What characters stand on and bump into.
    pub const SOLID: Self = Self::LEVEL.with(Self::PROPS);
    /// Every layer.
    pub const ALL: Self = Self(u32::MAX);

    /// What props collide with, besides characters.
    pub(crate) const TANGIBLE: Self = Self::SOLID.with(Self::DEBRIS);

    /// One of the game's own 16 layers, which matter to queries and triggers alone.
    ///
    /// # Panics
    /// If `index` is over 15.
    pub const fn own(index: u32) -> Self {
        assert!(index < 16, "a game has the layers 0 to 15");
        Self(1 << (16 + index))
    }

    /// The same as `|`, for constants.
    #[must_use]
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Leaves some out.
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether the sets share a layer.
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Sees these layers, but not this entity.
    pub const fn except(self, entity: Entity) -> Filter {
        Filter { layers: self, except: Some(entity) }
    }
}

impl BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.with(other)
    }
}

/// What a query sees: [`Layers`], or those [except](Layers::except) one entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    pub(crate) layers: Layers,
    except: Option<Entity>,
}

impl Filter {
    pub(crate) fn sees(&self, entity: Entity, layers: Layers) -> bool {
        self.layers.meets(layers) && self.except != Some(entity)
    }
}

impl From<Layers> for Filter {
    fn from(layers: Layers) -> Self {
        Self { layers, except: None }
    }
}
