//! Jumps from one place to another.

use super::{
    Condition, Sprite,
    cursor::{air_progress, parabola},
    place::put,
};
use bunraku::prelude::*;
use serde::{Deserialize, Serialize};

/// The share of a difference in height by which a leap rises higher, to clear the edge.
const CLEARANCE: f32 = 0.4;

/// Carries a unit from one place to another over the airborne steps of its action, and is removed
/// as it lands. A hit holds it up. With any other [`Condition`], or an action that has no such
/// steps, the unit arrives at once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpriteLeap {
    from: Vec3,
    to: Vec3,
    progress: f32,
}

impl SpriteLeap {
    /// A leap between two points on the ground.
    pub fn new(from: Vec3, to: Vec3) -> Self {
        Self { from, to, progress: 0.0 }
    }
}

pub(super) fn system() -> System {
    let mut moves = Vec::new();
    System::exclusive("move leaping sprites", move |game| {
        for (entity, leap, sprite) in game.world.query_mut::<(Entity, &mut SpriteLeap, &Sprite)>() {
            let air = &sprite.set().score.track_of(sprite.action_cursor().beat()).air;
            let progress = air_progress(air, sprite.tick() as f32);
            let goes_on = matches!(sprite.condition(), Condition::Normal | Condition::Hurt);
            let is_over = sprite.is_finished() || progress < leap.progress || !goes_on;
            leap.progress = if is_over { 1.0 } else { progress };
            moves.push((entity, *leap));
        }
        for (entity, SpriteLeap { from, to, progress }) in moves.drain(..) {
            let rise = Vec3::Y * (to.y - from.y).abs() * CLEARANCE * parabola(progress);
            put(&mut game.world, entity, from * (1.0 - progress) + to * progress + rise, None);
            if progress == 1.0 {
                game.world.remove_one::<SpriteLeap>(entity).ok();
            }
        }
        Ok(())
    })
}
