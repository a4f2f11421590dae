//! Units of many parts: with things in their hands, hidden layers, or more quads than a run has.

use super::{
    gather::{Instant, Lists},
    run::{Lay, QUADS_PER_RUN, Run},
};
use crate::{
    Held, Sprite, View,
    set::art::{Drawing, Grip, as_vector},
};
use bunraku::prelude::*;
use std::ops::Range;

/// What is held by what is held is drawn down to this depth.
const MAX_DEPTH: u32 = 8;

pub(super) struct Composer<'a> {
    pub(super) lists: &'a mut Lists,
    pub(super) now: Instant<'a>,
}

/// One sprite of a composite.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    /// Its entity's.
    pub(super) id: u32,
    pub(super) sprite: &'a Sprite,
    pub(super) drawing: &'a Drawing,
    pub(super) view: View,
    pub(super) lay: Lay,
}

impl Composer<'_> {
    /// Adds a unit with all that it holds.
    #[inline(never)]
    pub(super) fn add(&mut self, part: Part<'_>) {
        let (first, mut radius) = (self.lists.runs.len(), 0.0);
        self.add_part(part, 0, &mut radius);
        let radius = (radius + 1.0) * part.lay.texel_size;
        if !self.now.may_show(part.lay.anchor, radius, part.lay.flags) {
            self.lists.runs.truncate(first);
        }
    }

    /// `radius` is the composite's so far, in texels.
    fn add_part(&mut self, part: Part<'_>, depth: u32, radius: &mut f32) {
        if part.lay.flags & Sprite::VISIBLE == 0 || depth > MAX_DEPTH {
            return;
        }
        self.lists.flags |= part.lay.flags;
        *radius = radius.max(part.lay.offset.length() + part.drawing.radius);
        let (mut next_quad, mut last) = (part.drawing.quads.start, None);
        while let Some((key, item, grip)) = self.next_held(&part, last) {
            self.add_quads(&part, next_quad..key.0);
            (next_quad, last) = (key.0, Some(key));
            let Ok(sprite) = self.now.world.get::<&Sprite>(item) else { continue };
            self.add_part(
                in_hand(&part.lay, part.view, part.sprite, grip, item.id(), &sprite),
                depth + 1,
                radius,
            );
        }
        self.add_quads(&part, next_quad..part.drawing.quads.end);
    }

    /// The thing in a part's hands that is drawn after the one with the key `last`.
    /// The key starts with the first quad that covers it.
    fn next_held<'p>(&self, part: &Part<'p>, last: Option<Key>) -> Option<(Key, Entity, &'p Grip)> {
        let (links, holder) = (&self.lists.links, part.id);
        let links = &links[links.partition_point(|link| link.holder < holder)..];
        let held = links.iter().take_while(|link| link.holder == holder).filter_map(|link| {
            let held = self.now.world.get::<&Held>(link.item).ok()?;
            let grip = part
                .drawing
                .grip(&held.point)
                .filter(|_| self.catch(link.item, &held).is_none())?;
            let (quad, order) = layer_of(grip, part.drawing, part.view);
            Some(((quad, order, link.item.id()), link.item, grip))
        });
        held.filter(|(key, ..)| Some(*key) > last).min_by_key(|(key, ..)| *key)
    }

    fn add_quads(&mut self, part: &Part<'_>, mut quads: Range<u32>) {
        let (sprite, art) = (part.sprite, &part.sprite.set().art);
        let shelf = self.lists.atlas.shelf(sprite.set());
        let hidden = sprite.outfit.dress.hidden_layers;
        let is_shown = |quad: &u32| art.layer_bits[*quad as usize] & hidden == 0;
        while let Some(first) = quads.find(is_shown) {
            let more = quads.clone().take(QUADS_PER_RUN as usize - 1).take_while(is_shown).count();
            quads.start += more as u32;
            self.lists.runs.push(Run::new(sprite, shelf, first..quads.start, &part.lay));
        }
    }
}

type Key = (u32, i32, u32);

/// The first quad of a drawing that covers what is on one of its grips, and the order among equals.
pub(super) fn layer_of(grip: &Grip, drawing: &Drawing, view: View) -> (u32, i32) {
    match (view, grip.point.aimed) {
        (View::Front | View::FrontRight | View::FrontLeft, true) => (drawing.quads.end, i32::MAX),
        (View::Back | View::BackRight | View::BackLeft, true) => (drawing.quads.start, i32::MIN),
        _ => (grip.covered_from, grip.point.order),
    }
}

/// What an item shows on a grip of a `body`, and how that lies.
pub(super) fn in_hand<'a>(
    body: &Lay,
    view: View,
    holder: &Sprite,
    grip: &Grip,
    id: u32,
    sprite: &'a Sprite,
) -> Part<'a> {
    let (score, point) = (&sprite.set().score, &grip.point);
    let shown = point.shows.as_ref().and_then(|name| score.action(name));
    let beat = shown.map_or(sprite.shown.beat(), |it| score.track(it, 0).beats.start);
    let (has_one_view, beat) = (score.track_of(beat).has_one_view, &score.beats[beat as usize]);
    let side = beat.sides[view as usize];
    let turns = !holder.set().score.track_of(holder.shown.beat()).has_one_view;
    let faces_left = body.is_mirrored || (turns && view as u8 > View::Back as u8);
    let lay = Lay {
        offset: body.place(as_vector(point.at)) - Vec2::Y * beat.up,
        degrees: body.degrees + if body.is_mirrored { -point.degrees } else { point.degrees },
        is_mirrored: if has_one_view { faces_left } else { side.is_mirrored },
        flags: body.flags & sprite.flags,
        ..*body
    };
    Part { id, sprite, drawing: &sprite.set().art.drawings[side.drawing as usize], view, lay }
}
