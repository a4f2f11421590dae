//! From the world's sprites to the runs of one frame.

use super::{
    atlas::Atlas,
    composite::{Composer, Part},
    lens::Lens,
    plain::PlainUnits,
    run::{Lay, Run},
};
use crate::{
    Condition, Flight, Held, Sprite, SpritePlace, View,
    play::place::{ahead, facing_along},
};
use bunraku::{ecs::World, graph::FrameGraph, prelude::*};

/// A caster is kept while it is within this many times its size of the picture.
const SHADOW_REACH: f32 = 8.0;

/// A thing that is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link {
    /// Its holder's id.
    pub(super) holder: u32,
    pub(super) item: Entity,
}

/// What is kept from frame to frame, so that a steady one allocates nothing.
#[derive(Default)]
pub(super) struct Lists {
    pub(super) atlas: Atlas,
    pub(super) plain: PlainUnits,
    pub(super) runs: Vec<Run>,
    /// Sorted.
    pub(super) links: Vec<Link>,
    /// The flags of all that is drawn, together.
    pub(super) flags: u8,
    /// By entity id.
    is_holder: Vec<bool>,
}

/// Where a unit stands in the picture.
#[derive(Clone, Copy)]
pub(super) struct Stand {
    /// Relative to the camera.
    pub(super) position: Vec3,
    pub(super) facing: f32,
}

/// The instant that a frame shows.
#[derive(Clone, Copy)]
pub(super) struct Instant<'a> {
    pub(super) world: &'a World,
    pub(super) lens: &'a Lens,
    /// Steps before the last one.
    pub(super) lag: f32,
}

impl Lists {
    pub(super) fn gather(
        &mut self,
        game: &Context,
        lens: &Lens,
        graph: &mut FrameGraph,
    ) -> Result<()> {
        let world = &game.world;
        let now = Instant { world, lens, lag: 1.0 - game.clocks.step_fraction() };
        self.atlas.sweep();
        self.plain.clear();
        self.runs.clear();
        self.flags = 0;
        self.link(world);

        for group in world.archetypes().filter(|it| !it.has::<Held>() && !it.has::<Flight>()) {
            let Some(sprites) = group.get::<&Sprite>() else { continue };
            if let Some(places) = group.get::<&SpritePlace>() {
                self.add_placed(&now, (&sprites, &places, group.ids()), graph)?;
            } else if let Some(globals) = group.get::<&GlobalTransform>() {
                for ((sprite, global), id) in sprites.iter().zip(globals.iter()).zip(group.ids()) {
                    self.add(&now, *id, sprite, now.stand_by(global));
                }
            }
        }
        Composer { lists: self, now }.add_passing();
        Ok(())
    }

    fn link(&mut self, world: &World) {
        for link in self.links.drain(..) {
            self.is_holder[link.holder as usize] = false;
        }
        for (item, held) in &mut world.query::<(Entity, &Held)>() {
            if world.contains(held.holder) {
                let holder = held.holder.id();
                self.is_holder.resize(self.is_holder.len().max(holder as usize + 1), false);
                self.is_holder[holder as usize] = true;
                self.links.push(Link { holder, item });
            }
        }
        self.links.sort_unstable();
    }

    #[inline]
    pub(super) fn is_holder(&self, id: u32) -> bool {
        self.is_holder.get(id as usize) == Some(&true)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, now: &Instant<'_>, id: u32, sprite: &Sprite, stand: Stand) {
        let beat = self.atlas.shelf(sprite.set()).first_stencil + sprite.shown.beat() as usize;
        let stencil = &self.atlas.stencils[beat][View::of(stand.facing, now.lens.azimuth) as usize];
        let is_plain = (stencil.radius > 0.0)
            & (sprite.outfit.dress.hidden_layers == 0)
            & (sprite.flags & Sprite::VISIBLE != 0)
            & (sprite.condition() != Condition::Hurt);
        if !is_plain || self.is_holder(id) {
            self.compose(now, id, sprite, stand);
        } else if now.may_show(stand.position, stencil.radius * sprite.texel_size(), sprite.flags) {
            self.runs.push(stencil.run(sprite, stand.position, Instant::rank(id)));
            self.flags |= sprite.flags;
        }
    }

    #[inline(never)]
    fn compose(&mut self, now: &Instant<'_>, id: u32, sprite: &Sprite, stand: Stand) {
        Composer { lists: self, now: *now }.add(now.part(id, sprite, stand));
    }
}

impl Instant<'_> {
    /// The bits of an entity's id that decide between units at the same depth.
    #[inline]
    pub(super) fn rank(id: u32) -> u32 {
        id & 7
    }

    #[inline]
    pub(super) fn stand_at(self, place: &SpritePlace) -> Stand {
        let position = self.lens.relative(place.position) + place.way_back() * self.lag;
        Stand { position, facing: place.yaw }
    }

    fn stand_by(self, global: &GlobalTransform) -> Stand {
        let facing = facing_along(global.affine().matrix3.z_axis.as_vec3());
        Stand { position: self.lens.relative_precise(global.position()), facing }
    }

    pub(super) fn stand_of(self, entity: Entity) -> Option<Stand> {
        let own = self.world.get::<&SpritePlace>(entity).ok().map(|place| self.stand_at(&place));
        own.or_else(|| Some(self.stand_by(&*self.world.get::<&GlobalTransform>(entity).ok()?)))
    }

    /// How a unit that nobody holds is drawn.
    pub(super) fn part<'s>(self, id: u32, sprite: &'s Sprite, stand: Stand) -> Part<'s> {
        let (beat, texel_size) = (sprite.beat(), sprite.texel_size());
        let view = View::of(stand.facing, self.lens.azimuth);
        let mut anchor = stand.position;
        if beat.forward != 0.0 || !beat.air.is_empty() || sprite.condition() == Condition::Hurt {
            anchor += ahead(stand.facing) * (beat.forward * texel_size);
            anchor.y += sprite.lift_at(1.0 - self.lag);
        }
        let lay = Lay {
            anchor,
            texel_size,
            offset: Vec2::new(0.0, -beat.up),
            degrees: 0.0,
            is_mirrored: beat.sides[view as usize].is_mirrored,
            flags: sprite.flags,
            rank: Self::rank(id),
            nearer: 0,
        };
        Part { id, sprite, drawing: sprite.drawing(view), view, lay }
    }

    /// Whether a composite of this radius in metres, or its shadow, may be in the picture.
    #[inline]
    pub(super) fn may_show(self, anchor: Vec3, radius: f32, flags: u8) -> bool {
        self.lens.may_see(
            anchor,
            if flags & Sprite::CASTS != 0 { radius * SHADOW_REACH } else { radius },
        )
    }
}
