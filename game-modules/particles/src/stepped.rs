//! Where a game step leaves an entity. Effects are laid along these places, and never along the
//! drawn ones, so that they are the same however many frames were drawn on the way.

use bunraku::{
    ecs::{Component, World},
    math::DAffine3,
    prelude::*,
};
use bunraku_characters::step_joint;

/// Game steps a second.
pub(crate) const RATE: f64 = 60.0;
/// A longer chain of parents than this is a cycle, which the engine reports.
const MAX_DEPTH: usize = 1024;

/// An entity's place at the end of a step.
pub(crate) struct Stepped {
    pub(crate) affine: DAffine3,
    /// Whether it, or something that carries it, was teleported there.
    pub(crate) has_jumped: bool,
}

impl Stepped {
    /// An entity with no `Transform` stands at the origin.
    pub(crate) fn of(world: &World, entity: Entity) -> Self {
        let mut place = Self { affine: DAffine3::IDENTITY, has_jumped: false };
        for link in lineage(world, entity) {
            let Ok(carrier) = world.entity(link.entity) else { break };
            if let Some(joint) = link.joint {
                let joint = step_joint(carrier, joint).unwrap_or_default();
                place.affine = joint.as_daffine3() * place.affine;
            }
            let Some(transform) = carrier.get::<&Transform>() else { break };
            place.affine = transform.to_affine().as_daffine3() * place.affine;
            place.has_jumped |=
                carrier.get::<&GlobalTransform>().is_some_and(|it| it.is_teleported());
        }
        place
    }
}

/// A module's own state, which starts anew if the game has cleared the world.
pub(crate) fn ensure<T: Component>(game: &mut Context, new: impl FnOnce() -> T) {
    if game.world.query_mut::<&T>().into_iter().next().is_none() {
        game.world.spawn((new(),));
    }
}

/// The entity itself, and then each link up to the root.
pub(crate) fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = Parent> {
    let above = |link: &Parent| world.get::<&Parent>(link.entity).ok().map(|parent| *parent);
    std::iter::successors(Some(Parent::new(entity)), above).take(MAX_DEPTH)
}

/// The game seconds before which no frame to come can lie. At a high speed of the game, frames
/// lag many steps.
pub(crate) fn earliest_shown(game: &Context) -> f64 {
    (game.clocks.steps() as f64 - 2.0 - f64::from(game.clocks.scale())) / RATE
}
