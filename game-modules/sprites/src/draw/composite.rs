//! Units of many parts: with things in their hands, hidden layers, or more quads than a run has.

use super::{
    gather::{Instant, Lists},
    run::{Lay, QUADS_PER_RUN, Run},
};
use crate::{
    Flight, Held, Sprite, View,
    set::art::{Drawing, Grip, as_vector},
};
use bunraku::prelude::*;
use std::ops::Range;

/// What is held by what is held is drawn down to this depth.
const MAX_DEPTH: u32 = 8;
/// The ticks over which a thrown thing settles from the drawn hand onto its path.
const SETTLING: u32 = 12;

pub(super) struct Composer<'a> {
    pub(super) lists: &'a mut Lists,
    pub(super) now: Instant<'a>,
}

/// One sprite of a composite.
#[derive(Clone, Copy)]
struct Part<'a> {
    entity: Entity,
    sprite: &'a Sprite,
    drawing: &'a Drawing,
    view: View,
    lay: Lay,
}

/// Texels from a composite's anchor.
struct Extent {
    radius: f32,
    below: f32,
}

impl Composer<'_> {
    /// Adds a unit with all that it holds, as if it reached at least `below` its anchor.
    #[inline(never)]
    pub(super) fn add(
        &mut self,
        entity: Entity,
        sprite: &Sprite,
        view: View,
        lay: Lay,
        below: f32,
    ) {
        let drawing = &sprite.set.art.drawings[sprite.beat().sides[view as usize].drawing as usize];
        let (first, mut extent) = (self.lists.runs.len(), Extent { radius: 0.0, below });
        self.add_part(Part { entity, sprite, drawing, view, lay }, 0, &mut extent);
        if self.now.may_show(&lay, extent.radius) {
            self.lists.runs[first..].iter_mut().for_each(|run| *run = run.reaching(extent.below));
        } else {
            self.lists.runs.truncate(first);
        }
    }

    fn add_part(&mut self, part: Part<'_>, depth: u32, extent: &mut Extent) {
        if part.lay.flags & Sprite::VISIBLE == 0 || depth > MAX_DEPTH {
            return;
        }
        self.lists.flags |= part.lay.flags;
        extent.radius = extent.radius.max(part.lay.offset.length() + part.drawing.radius);
        let (mut next_quad, mut last) = (part.drawing.quads.start, None);
        while let Some((key, item, grip)) = self.next_held(&part, last) {
            self.add_quads(&part, next_quad..key.0, extent);
            (next_quad, last) = (key.0, Some(key));
            let Ok(sprite) = self.now.world.get::<&Sprite>(item) else { continue };
            let score = &sprite.set.score;
            let shown = grip.point.shows.as_ref().and_then(|name| score.action(name));
            let beat = shown.map_or(sprite.shown.beat, |it| score.track(it, 0).beats.start);
            let (drawing, lay) = in_hand(&part.lay, grip, &sprite, beat, part.view);
            let held = Part { entity: item, sprite: &sprite, drawing, view: part.view, lay };
            self.add_part(held, depth + 1, extent);
        }
        self.add_quads(&part, next_quad..part.drawing.quads.end, extent);
    }

    /// The thing in a part's hands that is drawn after the one with the key `last`.
    /// The key starts with the first quad that covers it.
    fn next_held<'p>(&self, part: &Part<'p>, last: Option<Key>) -> Option<(Key, Entity, &'p Grip)> {
        let (links, holder) = (&self.lists.links, part.entity.id());
        let links = &links[links.partition_point(|link| link.holder < holder)..];
        let held = links.iter().take_while(|link| link.holder == holder).filter_map(|link| {
            let held = self.now.world.get::<&Held>(link.item).ok()?;
            let grip = part
                .drawing
                .grip(&held.point)
                .filter(|_| self.catch(link.item, &held).is_none())?;
            let quads = &part.drawing.quads;
            let (quad, order) = match part.view {
                View::Right | View::Left => (grip.covered_from, grip.point.order),
                _ if !grip.point.aimed => (grip.covered_from, grip.point.order),
                View::Front | View::FrontRight | View::FrontLeft => (quads.end, i32::MAX),
                View::Back | View::BackRight | View::BackLeft => (quads.start, i32::MIN),
            };
            Some(((quad, order, link.item.id()), link.item, grip))
        });
        held.filter(|(key, ..)| Some(*key) > last).min_by_key(|(key, ..)| *key)
    }

    fn add_quads(&mut self, part: &Part<'_>, mut quads: Range<u32>, extent: &mut Extent) {
        let (sprite, art) = (part.sprite, &part.sprite.set.art);
        let shelf = self.lists.atlas.shelf(&sprite.set);
        let is_shown = |quad: &u32| art.layer_bits[*quad as usize] & sprite.hidden_layers == 0;
        while let Some(first) = quads.find(is_shown) {
            let more = quads.clone().take(QUADS_PER_RUN as usize - 1).take_while(is_shown).count();
            quads.start += more as u32;
            self.lists.runs.push(Run::new(sprite, shelf, first..quads.start, &part.lay));
            for corner in (first..quads.start).flat_map(|it| art.quads[it as usize].corners()) {
                extent.below = extent.below.max(part.lay.place(corner).y);
            }
        }
    }

    /// Where a thing that is not yet in the hand was caught, and the share of the way it has come.
    fn catch(&self, item: Entity, held: &Held) -> Option<(Vec3, f32)> {
        let share = (held.age as f32 - self.now.lag).max(0.0) / held.catch_ticks as f32;
        (held.catch_ticks > 0 && share < 1.0).then_some(())?;
        let from = match held.age {
            0 => self.now.stand_of(item)?.position,
            _ => self.now.lens.relative(held.caught_at?),
        };
        Some((from, share))
    }

    /// Adds the things that are on their way to or from a hand.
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

    fn add_caught(&mut self, entity: Entity, sprite: &Sprite, held: &Held) -> Option<()> {
        let (from, share) = self.catch(entity, held)?;
        let holder = self.now.world.get::<&Sprite>(held.holder).ok()?;
        let mut stand = self.now.stand_of(held.holder)?;
        let (body, view) = self.now.lay(held.holder, &holder, stand);
        stand.position = from;
        let (free, _) = self.now.lay(entity, sprite, stand);
        let hand = hand_of(&holder, holder.shown.beat, &held.point, body, view, sprite);
        let (hand, below) = hand.unwrap_or((Lay { anchor: body.anchor, ..free }, 0.0));
        self.add(entity, sprite, view, between(free, hand, from, share), below);
        Some(())
    }

    fn add_flying(&mut self, entity: Entity, sprite: &Sprite, flight: &Flight) -> Option<()> {
        let lens = self.now.lens;
        let (mut lay, view) = self.now.lay(entity, sprite, self.now.stand_of(entity)?);
        let lag = if flight.has_landed() { 0.0 } else { self.now.lag };
        let time = (flight.elapsed as f32 - lag).max(0.0);
        if flight.points_ahead {
            let way = flight.position_at(time + 0.5) - flight.position_at(time - 0.5);
            (lay.degrees, lay.is_mirrored) = (lens.degrees_along(lay.anchor, way), false);
        }
        let share = 1.0 - time / flight.ticks.min(SETTLING) as f32;
        let hand = flight.thrower.as_ref().filter(|_| share > 0.0).and_then(|thrower| {
            let (holder, hand) =
                (self.now.world.get::<&Sprite>(thrower.entity).ok()?, thrower.hand);
            let body = Lay { anchor: lens.relative(hand.anchor), degrees: 0.0, ..lay };
            let body = Lay { texel_size: holder.texel_size(), flags: holder.flags, ..body };
            let view = View::of(hand.facing, lens.azimuth);
            hand_of(&holder, hand.beat, &thrower.point, body, view, sprite)
        });
        let (lay, below) = hand.map_or((lay, 0.0), |(hand, below)| {
            (between(lay, hand, lens.relative(flight.from), share), below)
        });
        self.add(entity, sprite, view, lay, below);
        Some(())
    }
}

type Key = (u32, i32, u32);

/// What an item shows at a beat of its own on a grip of a `body`, and how that lies.
fn in_hand<'a>(
    body: &Lay,
    grip: &Grip,
    item: &'a Sprite,
    beat: u32,
    view: View,
) -> (&'a Drawing, Lay) {
    let (score, point) = (&item.set.score, &grip.point);
    let (has_one_view, beat) = (score.track_of(beat).has_one_view, &score.beats[beat as usize]);
    let side = beat.sides[view as usize];
    let lay = Lay {
        offset: body.place(as_vector(point.at)) - Vec2::Y * beat.up,
        degrees: body.degrees + if body.is_mirrored { -point.degrees } else { point.degrees },
        is_mirrored: if has_one_view { body.is_mirrored } else { side.is_mirrored },
        flags: body.flags & item.flags,
        ..*body
    };
    (&item.set.art.drawings[side.drawing as usize], lay)
}

/// How an item would lie on a point of a holder at a beat, and how far it must claim to reach below
/// the anchor to be on its own side of the holder.
fn hand_of(
    holder: &Sprite,
    beat: u32,
    point: &str,
    body: Lay,
    view: View,
    item: &Sprite,
) -> Option<(Lay, f32)> {
    let beat = holder.set.score.beats.get(beat as usize)?;
    let side = beat.sides[view as usize];
    let drawing = &holder.set.art.drawings[side.drawing as usize];
    let grip = drawing.grip(point)?;
    let body = Lay { offset: Vec2::new(0.0, -beat.up), is_mirrored: side.is_mirrored, ..body };
    let is_in_front = grip.covered_from > drawing.quads.start;
    let below = if is_in_front { drawing.below.max(0.0) + 2.0 } else { 0.0 };
    Some((in_hand(&body, grip, item, item.shown.beat, view).1, below))
}

/// A `free` thing, `share` of the way to a hand that stands in for the point `from` of its path.
fn between(free: Lay, hand: Lay, from: Vec3, share: f32) -> Lay {
    let turn = (hand.degrees - free.degrees + 180.0).rem_euclid(360.0) - 180.0;
    Lay {
        anchor: free.anchor + (hand.anchor - from) * share,
        texel_size: free.texel_size + (hand.texel_size - free.texel_size) * share,
        offset: free.offset.lerp(hand.offset, share),
        degrees: free.degrees + turn * share,
        is_mirrored: if share > 0.5 { hand.is_mirrored } else { free.is_mirrored },
        ..free
    }
}
