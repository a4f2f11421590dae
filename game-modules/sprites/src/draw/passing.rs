//! Things on their way to or from a hand. Their paths are the same for every camera and the drawn
//! hand is not, so the picture eases from the one to the other.

use super::{
    composite::{Composer, Part, in_hand, layer_of},
    gather::Stand,
    run::Lay,
};
use crate::{Flight, Held, Sprite, View};
use bunraku::prelude::*;

/// The ticks over which a thrown thing settles from the drawn hand onto its path.
const SETTLING: u32 = 12;

impl Composer<'_> {
    pub(super) fn add_passing(&mut self) {
        let world = self.now.world;
        for (entity, sprite, held) in &mut world.query::<(Entity, &Sprite, &Held)>() {
            self.add_caught(entity, sprite, held);
        }
        let mut flying = world.query::<(Entity, &Sprite, &Flight)>().without::<&Held>();
        for (entity, sprite, flight) in &mut flying {
            self.add_flying(entity, sprite, flight);
        }
    }

    /// Where a thing that is not yet in the hand was caught, and the share of the way it has come.
    pub(super) fn catch(&self, item: Entity, held: &Held) -> Option<(Vec3, f32)> {
        let share = (held.age as f32 - self.now.lag).max(0.0) / held.catch_ticks as f32;
        (held.catch_ticks > 0 && share < 1.0).then_some(())?;
        let from = match held.age {
            0 => self.now.stand_of(item)?.position,
            _ => self.now.lens.relative(held.caught_at?),
        };
        Some((from, share))
    }

    fn add_caught(&mut self, entity: Entity, sprite: &Sprite, held: &Held) -> Option<()> {
        let (from, share) = self.catch(entity, held)?;
        let holder = self.now.world.get::<&Sprite>(held.holder).ok()?;
        let stand = self.now.stand_of(held.holder)?;
        let body = self.now.part(held.holder.id(), &holder, stand);
        let free = self.now.part(entity.id(), sprite, Stand { position: from, ..stand });
        let hand = hand_of(&holder, holder.shown.beat(), &held.point, body.lay, body.view, free);
        let unseen = Lay { anchor: body.lay.anchor, ..free.lay };
        let hand = hand.map_or(unseen, |hand| hand.lay);
        self.add(Part { lay: between(free.lay, hand, from, share), ..free });
        Some(())
    }

    fn add_flying(&mut self, entity: Entity, sprite: &Sprite, flight: &Flight) -> Option<()> {
        let lens = self.now.lens;
        let mut free = self.now.part(entity.id(), sprite, self.now.stand_of(entity)?);
        let lag = if flight.has_landed() { 0.0 } else { self.now.lag };
        let time = (flight.elapsed as f32 - lag).max(0.0);
        if flight.points_ahead {
            let way = flight.position_at(time + 0.5) - flight.position_at(time - 0.5);
            free.lay.degrees = lens.degrees_along(free.lay.anchor, way);
            free.lay.is_mirrored = false;
        } else if sprite.set().score.track_of(sprite.shown.beat()).has_one_view {
            free.lay.is_mirrored = free.view as u8 > View::Back as u8;
        }
        let share = 1.0 - time / flight.ticks.min(SETTLING) as f32;
        let hand = flight.thrower.as_ref().filter(|_| share > 0.0).and_then(|thrower| {
            let holder = self.now.world.get::<&Sprite>(thrower.entity).ok()?;
            let (anchor, texel_size) = (lens.relative(thrower.hand.anchor), holder.texel_size());
            let body = Lay { anchor, texel_size, degrees: 0.0, flags: holder.flags, ..free.lay };
            let view = View::of(thrower.hand.facing, lens.azimuth);
            hand_of(&holder, thrower.hand.beat, &thrower.point, body, view, free)
        });
        match hand {
            None => self.add(free),
            Some(hand) if flight.elapsed == 0 => self.add(hand),
            Some(hand) => {
                let mut lay = between(free.lay, hand.lay, lens.relative(flight.from), share);
                if flight.points_ahead {
                    lay.degrees = free.lay.degrees;
                }
                self.add(Part { lay, ..free });
            }
        }
        Some(())
    }
}

/// How an item would lie on a point of a holder at a beat, and on its own side of the holder.
fn hand_of<'a>(
    holder: &Sprite,
    beat: u32,
    point: &str,
    body: Lay,
    view: View,
    item: Part<'a>,
) -> Option<Part<'a>> {
    let beat = holder.set().score.beats.get(beat as usize)?;
    let side = beat.sides[view as usize];
    let drawing = &holder.set().art.drawings[side.drawing as usize];
    let grip = drawing.grip(point)?;
    let nearer = if layer_of(grip, drawing, view).0 > drawing.quads.start { 2 } else { -1 };
    let (offset, is_mirrored) = (Vec2::new(0.0, -beat.up), side.is_mirrored);
    let body = Lay { offset, is_mirrored, nearer, ..body };
    Some(in_hand(&body, view, holder, grip, item.id, item.sprite))
}

/// A `free` thing, `share` of the way to a hand that stands in for the point `from` of its path.
fn between(free: Lay, hand: Lay, from: Vec3, share: f32) -> Lay {
    let turn = (hand.degrees - free.degrees + 180.0).rem_euclid(360.0) - 180.0;
    Lay {
        anchor: free.anchor + (hand.anchor - from) * share,
        texel_size: free.texel_size + (hand.texel_size - free.texel_size) * share,
        offset: free.offset.lerp(hand.offset, share),
        degrees: free.degrees + turn * share,
        nearer: hand.nearer,
        ..free
    }
}
