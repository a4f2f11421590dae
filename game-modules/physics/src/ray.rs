//! Rays, and what they hit.

use crate::place;
use bunraku::anim::humanoid::Bone;
use bunraku::{prelude::*, render::Projection};
use std::cmp::Reverse;

/// A straight way through the world, for [`Space::cast`](crate::Space::cast).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Of unit length, or zero for a ray that hits nothing.
    pub direction: Vec3,
    /// Its length in metres, which may be infinite.
    pub reach: f32,
}

impl Ray {
    /// The direction may have any length.
    pub fn new(origin: Vec3, direction: Vec3, reach: f32) -> Self {
        Self { origin, direction: direction.normalize_or_zero(), reach }
    }

    /// From one point to another, as for a line of sight.
    pub fn between(from: Vec3, to: Vec3) -> Self {
        Self::new(from, to - from, from.distance(to))
    }

    /// As [`Self::through`] the cursor, once that has been seen.
    pub fn through_cursor(game: &Context) -> Option<Self> {
        Self::through(game, game.input.cursor()?)
    }

    /// From the camera's near plane through a point of the picture, whose upper left is (0, 0) and
    /// whose lower right is (1, 1). It is `None` with no camera.
    ///
    /// It takes the camera from its [`Transform`] and not from the last frame, so a pick replays
    /// the same at any frame rate.
    pub fn through(game: &Context, point: Vec2) -> Option<Self> {
        let mut cameras = game.world.query::<(Entity, &Camera)>().with::<&Transform>();
        let (entity, camera) =
            cameras.iter().max_by_key(|(entity, it)| (it.priority, Reverse(entity.id())))?;
        let size = game.input.picture_size().as_vec2();
        let across = (2.0 * point - 1.0) * Vec2::new(size.x / size.y, -1.0);
        let (origin, direction, reach) = match camera.projection {
            Projection::Perspective { field_of_view, near } => {
                let way = (across * libm::tanf(field_of_view / 2.0)).extend(-1.0);
                (way * near, way, f32::INFINITY)
            }
            Projection::Orthographic { height, far } => {
                ((across * height / 2.0).extend(0.0), Vec3::NEG_Z, far)
            }
            _ => return None,
        };
        let Transform { translation, rotation, .. } = place::of(&game.world, entity);
        Some(Self::new(translation + rotation * origin, rotation * direction, reach))
    }

    /// The point so many metres along it.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}

/// What a question to the [`Space`](crate::Space) found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Whose collider, capsule or hit box it is.
    pub entity: Entity,
    /// On its surface.
    pub point: Vec3,
    /// Out of that surface, and of unit length.
    pub normal: Vec3,
    /// The metres that the ray or the capsule went.
    pub distance: f32,
    /// The joint of the entity's model that carries the hit box, if it is one.
    pub joint: Option<usize>,
    /// The part of a humanoid that the hit box stands for.
    pub bone: Option<Bone>,
}
