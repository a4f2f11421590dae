//! What an entity's other components make of its collider.

use crate::{Collider, Layers, Platform, Prop, Trigger, place};
use bunraku::ecs::{Or, World};
use bunraku::prelude::*;
use bunraku_characters::{Controller, Ragdoll};

/// Whatever collider these carry would collide with them.
type Body<'a> = Or<&'a Prop, Or<&'a Controller, &'a Ragdoll>>;
/// An entity with none of these has a fixed collider.
pub(crate) type Unfixed<'a> = Or<Or<&'a Platform, &'a Parent>, Or<&'a Trigger, Body<'a>>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Fixed,
    Platform,
    Prop,
    Held,
    Trigger,
}

impl Role {
    pub(crate) fn of(world: &World, entity: Entity) -> Self {
        let is_body = |entity| world.satisfies::<Body<'_>>(entity);
        if !world.satisfies::<Unfixed<'_>>(entity) {
            Self::Fixed
        } else if world.satisfies::<&Trigger>(entity) {
            Self::Trigger
        } else if world.satisfies::<&Prop>(entity) && !world.satisfies::<&Parent>(entity) {
            Self::Prop
        } else if is_body(entity) || place::carriers(world, entity).any(|it| is_body(it.entity)) {
            Self::Held
        } else {
            Self::Platform
        }
    }

    pub(crate) fn is_platform(self) -> bool {
        self == Self::Platform
    }

    pub(crate) fn is_intangible(self) -> bool {
        matches!(self, Self::Held | Self::Trigger)
    }

    pub(crate) fn layers(self, collider: &Collider) -> Layers {
        let ghostly = collider.layers.unwrap_or(Layers::NONE).without(Layers::TANGIBLE);
        match (self, collider.layers) {
            (Self::Fixed | Self::Platform, layers) => layers.unwrap_or(Layers::LEVEL),
            (Self::Prop, None) => Layers::PROPS,
            (Self::Prop, Some(layers)) if layers.meets(Layers::TANGIBLE) => layers,
            (Self::Prop, Some(layers)) => layers | Layers::DEBRIS,
            (Self::Held, _) => ghostly | Layers::HELD,
            (Self::Trigger, _) => ghostly | Layers::TRIGGERS,
        }
    }
}
