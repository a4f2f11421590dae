//! Where a sprite stands.

use super::sweep::sweep;
use bunraku::{ecs::World, math::Vec4Swizzles, prelude::*};
use bytemuck::bytes_of;
use serde::{Deserialize, Serialize};

/// Only a cycle has more, and the engine reports that.
const MAX_PARENTS: usize = 1024;

/// Where a [`Sprite`](crate::Sprite) stands and faces. It is drawn between its last two steps.
///
/// A `Transform` does the same for a unit that has a parent or that another module moves, but
/// is larger and takes more work in each step and frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub struct SpritePlace {
    /// Of its anchor.
    pub position: Vec3,
    /// Radians from +Z toward +X.
    pub yaw: f32,
    before: Vec3,
}

impl SpritePlace {
    /// A place with this position and yaw.
    pub fn new(position: Vec3, yaw: f32) -> Self {
        Self { position, yaw, before: position }
    }

    /// Moves it with a jump instead of a sweep.
    pub fn teleport(&mut self, position: Vec3) {
        *self = Self::new(position, self.yaw);
    }

    /// Turns it toward a point, unless that is straight above or below.
    pub fn face(&mut self, target: Vec3) {
        let way = target - self.position;
        if way.x != 0.0 || way.z != 0.0 {
            self.yaw = facing_along(way);
        }
    }

    /// To where it was before the last step.
    #[inline]
    pub(crate) fn way_back(&self) -> Vec3 {
        self.before - self.position
    }

    /// Its position now and before the last step, each with its yaw.
    #[inline(always)]
    pub(crate) fn lanes(&self) -> [Vec4; 2] {
        let Self { position, yaw, before } = *self;
        [position.extend(yaw), Vec4::new(yaw, before.x, before.y, before.z).yzwx()]
    }

    /// Of an entity with either kind of place, as the last step left it. One that hangs on a joint
    /// counts from the origin of that joint's model.
    pub(crate) fn of(world: &World, entity: Entity) -> Option<Self> {
        let own = world.get::<&Self>(entity).ok().map(|it| *it);
        own.or_else(|| {
            let own = *world.get::<&Transform>(entity).ok()?;
            let parent = |entity: &Entity| world.get::<&Parent>(*entity).ok().map(|it| it.entity);
            let parents = std::iter::successors(parent(&entity), parent).take(MAX_PARENTS);
            let parents = parents.filter_map(|parent| world.get::<&Transform>(parent).ok());
            let whole = parents.fold(own.to_affine(), |inner, outer| outer.to_affine() * inner);
            Some(Self::new(whole.translation.into(), facing_along(whole.matrix3.z_axis.into())))
        })
    }
}

pub(crate) fn facing_along(way: Vec3) -> f32 {
    libm::atan2f(way.x, way.z)
}

pub(crate) fn ahead(yaw: f32) -> Vec3 {
    let (sine, cosine) = libm::sincosf(yaw);
    Vec3::new(sine, 0.0, cosine)
}

/// Moves an entity with either kind of place, and gives one to an entity that has none.
pub(super) fn put(world: &mut World, entity: Entity, position: Vec3, yaw: Option<f32>) {
    match world.query_one_mut::<(Option<&mut SpritePlace>, Option<&mut Transform>)>(entity) {
        Ok((Some(place), _)) => {
            (place.position, place.yaw) = (position, yaw.unwrap_or(place.yaw));
        }
        Ok((None, Some(transform))) => {
            transform.translation = position;
            if let Some((sine, cosine)) = yaw.map(|it| libm::sincosf(it / 2.0)) {
                transform.rotation = Quat::from_xyzw(0.0, sine, 0.0, cosine);
            }
        }
        _ => drop(world.insert_one(entity, SpritePlace::new(position, yaw.unwrap_or(0.0)))),
    }
}

pub(super) fn remember_system() -> System {
    let remember = |game: &Context| {
        sweep::<_, 8>(&game.world, |place: &mut SpritePlace| {
            // Memory that is only read need not be written back.
            if bytes_of(&place.before) != bytes_of(&place.position) {
                place.before = place.position;
            }
        });
    };
    System::new("remember places of sprites", remember).writes::<SpritePlace>()
}
