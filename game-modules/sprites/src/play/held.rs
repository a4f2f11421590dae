//! Things in a unit's hand, on their way into it, and thrown from it.

use super::{
    Sprite, SpritePlace,
    cursor::parabola,
    place::{ahead, facing_along, put},
};
use crate::set::{View, find};
use bunraku::{ecs::World, prelude::*};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// The event on which a holder lets go of what it throws.
const RELEASE: &str = "release";

/// Puts a [`Sprite`] on a [`Point`](crate::Point) of another: a weapon, a face, or a carried thing.
/// It is drawn as a part of its holder and with texels of that size, and is despawned with it.
/// Remove this, and it stays where the hand was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Held {
    #[serde(with = "bunraku::saving::entity")]
    pub(crate) holder: Entity,
    pub(crate) point: Cow<'static, str>,
    throw: Option<Flight>,
    pub(crate) catch_ticks: u32,
    /// The steps for which it has been held.
    pub(crate) age: u32,
    pub(crate) caught_at: Option<Vec3>,
    pub(super) last_hand: Option<Hand>,
}

/// A holder's pose at one step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hand {
    /// Where the holder's anchor is drawn.
    pub(crate) anchor: Vec3,
    pub(crate) facing: f32,
    pub(crate) beat: u32,
    /// Where the point is in the world, whatever the camera.
    position: Vec3,
}

/// Carries a [`Sprite`] along a parabola. It stays on the entity after the landing, and does no more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flight {
    pub(crate) from: Vec3,
    to: Vec3,
    height: f32,
    pub(crate) ticks: u32,
    pub(crate) elapsed: u32,
    pub(crate) points_ahead: bool,
    pub(crate) thrower: Option<Thrower>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Thrower {
    #[serde(with = "bunraku::saving::entity")]
    pub(crate) entity: Entity,
    pub(crate) point: Cow<'static, str>,
    pub(crate) hand: Hand,
}

impl Held {
    /// On a point of the holder's set. A name that no frame of the set has ends the game.
    pub fn new(holder: Entity, point: impl Into<Cow<'static, str>>) -> Self {
        let point = point.into();
        Self {
            holder,
            point,
            throw: None,
            catch_ticks: 0,
            age: 0,
            caught_at: None,
            last_hand: None,
        }
    }

    /// Has it come to the hand from where it is, over some ticks.
    #[must_use]
    pub fn caught_in(self, ticks: u32) -> Self {
        Self { catch_ticks: ticks, ..self }
    }

    /// Has it leave the hand when the holder raises the event `release`. A [`Flight`] to `target`
    /// then takes this component's place.
    #[must_use]
    pub fn thrown_at(self, target: Vec3, height: f32, ticks: u32) -> Self {
        Self { throw: Some(Flight::new(target, target, height, ticks)), ..self }
    }

    /// As [`Self::thrown_at`], for an arrow: see [`Flight::pointing_ahead`].
    #[must_use]
    pub fn shot_at(self, target: Vec3, height: f32, ticks: u32) -> Self {
        Self { throw: Some(Flight::new(target, target, height, ticks).pointing_ahead()), ..self }
    }

    /// The entity that holds it.
    pub fn holder(&self) -> Entity {
        self.holder
    }

    /// The holder's pose now, or `None` while it has no sprite or no place.
    fn hand(&self, world: &World) -> Result<Option<(Hand, bool)>> {
        let sprite = world.get::<&Sprite>(self.holder).ok();
        let Some((sprite, place)) = sprite.zip(SpritePlace::of(world, self.holder)) else {
            return Ok(None);
        };
        let (art, beat, size) = (&sprite.set().art, sprite.beat(), sprite.texel_size());
        find("point", &self.point, &art.point_names)?;
        // From the side, right is ahead. Any view tells the height.
        let views = [View::Right, View::FrontRight, View::BackRight, View::Front, View::Back];
        let drawings = views.map(|view| &art.drawings[beat.sides[view as usize].drawing as usize]);
        let grip = drawings.iter().find_map(|drawing| drawing.grip(&self.point));
        let [right, down] = grip.map_or([0.0; 2], |grip| grip.point.at.map(|it| it as f32));
        let forward = ahead(place.yaw) * size;
        let anchor = place.position + Vec3::Y * sprite.lift() + forward * beat.forward;
        let position = anchor + forward * right + Vec3::Y * (beat.up - down) * size;
        let hand = Hand { anchor, facing: place.yaw, beat: sprite.shown.beat(), position };
        Ok(Some((hand, sprite.raised(RELEASE))))
    }
}

impl Flight {
    /// From one point to another in some ticks. Half way, it is `height` metres above the line
    /// between them.
    pub fn new(from: Vec3, to: Vec3, height: f32, ticks: u32) -> Self {
        let ticks = ticks.max(1);
        Self { from, to, height, ticks, elapsed: 0, points_ahead: false, thrower: None }
    }

    /// Turns the sprite so that the right of its drawing points along the path.
    #[must_use]
    pub fn pointing_ahead(self) -> Self {
        Self { points_ahead: true, ..self }
    }

    /// Whether it has reached its end.
    pub fn has_landed(&self) -> bool {
        self.elapsed >= self.ticks
    }

    pub(crate) fn position_at(&self, ticks: f32) -> Vec3 {
        let progress = ticks / self.ticks as f32;
        self.from * (1.0 - progress)
            + self.to * progress
            + Vec3::Y * self.height * parabola(progress)
    }
}

pub(super) fn flight_system() -> System {
    let mut moves = Vec::new();
    System::exclusive("move thrown sprites", move |game| {
        let flying = game.world.query_mut::<(Entity, &mut Flight)>().without::<&Held>();
        for (entity, flight) in flying.into_iter().filter(|(_, it)| !it.has_landed()) {
            flight.elapsed += 1;
            let facing = facing_along(flight.to - flight.from);
            moves.push((entity, flight.position_at(flight.elapsed as f32), facing));
        }
        for (entity, position, facing) in moves.drain(..) {
            put(&mut game.world, entity, position, Some(facing));
        }
        Ok(())
    })
}

pub(super) fn hold_system() -> System {
    let mut items = Vec::new();
    System::exclusive("carry held sprites", move |game| {
        items.extend(game.world.query_mut::<Entity>().with::<&Held>());
        items.drain(..).try_for_each(|item| carry(&mut game.world, item))
    })
}

fn carry(world: &mut World, item: Entity) -> Result<()> {
    let mut held = world.get::<&mut Held>(item).map_err(Error::other)?;
    if !world.contains(held.holder) {
        drop(held);
        return world.despawn(item).map_err(Error::other);
    }
    let Some((hand, lets_go)) = held.hand(world)? else { return Ok(()) };
    let is_new = held.age == 0;
    if is_new {
        held.caught_at = SpritePlace::of(world, item).map(|place| place.position);
    }
    held.age = held.age.saturating_add(1);
    let last_hand = held.last_hand.replace(hand).unwrap_or(hand);
    let flight = held.throw.take_if(|_| lets_go).map(|throw| {
        let thrower = Thrower { entity: held.holder, point: held.point.clone(), hand: last_hand };
        Flight { from: last_hand.position, thrower: Some(thrower), ..throw }
    });
    let still_to_go = 1.0 - (held.age as f32 / held.catch_ticks.max(1) as f32).min(1.0);
    let gap = held.caught_at.map_or(Vec3::ZERO, |it| (it - hand.position) * still_to_go);
    drop(held);

    let position = flight.as_ref().map_or(hand.position + gap, |flight| flight.from);
    put(world, item, position, Some(hand.facing));
    if let Some(flight) = flight {
        world.exchange_one::<Held, _>(item, flight).map_err(Error::other)?;
    } else if is_new {
        world.remove_one::<Flight>(item).ok();
    }
    Ok(())
}
