//! Which sprite is under the cursor.

use super::{Held, Sprite, SpritePlace, place::ahead};
use crate::{View, draw::lens::azimuth_of};
use bunraku::{prelude::*, render::Projection};
use std::cmp::Reverse;

/// The nearest sprite that `counts` and has a texel at a point of the picture, such as
/// `Input::cursor`, and the metres from the camera's plane to that texel. It passes through walls
/// and held things.
///
/// It takes the camera from its `Transform` and not from the last frame, so a pick replays the
/// same at any frame rate.
pub fn sprite_at(
    game: &Context,
    point: Vec2,
    counts: impl Fn(Entity) -> bool,
) -> Option<(Entity, f32)> {
    let mut cameras = game.world.query::<(Entity, &Camera, &Transform)>();
    let (_, camera, eye) =
        cameras.iter().max_by_key(|(entity, it, _)| (it.priority, Reverse(entity.id())))?;
    let size = game.input.picture_size().as_vec2();
    let across = (2.0 * point - 1.0) * Vec2::new(size.x / size.y, -1.0);
    // The ray is at `start + spread * depth` across the view.
    let (start, spread) = match camera.projection {
        Projection::Perspective { field_of_view, .. } => {
            (Vec2::ZERO, across * libm::tanf(field_of_view / 2.0))
        }
        Projection::Orthographic { height, .. } => (across * height / 2.0, Vec2::ZERO),
        _ => return None,
    };
    let (to_view, azimuth) = (eye.rotation.inverse(), azimuth_of(eye.rotation));
    let upright = to_view * Vec3::Y;
    let nearer_with_height = upright.z / upright.y.abs().max(0.5);

    let mut sprites = game.world.query::<(Entity, &Sprite)>().without::<&Held>();
    let hits =
        sprites.iter().filter(|(entity, _)| counts(*entity)).filter_map(|(entity, sprite)| {
            let (place, texel_size) = (SpritePlace::of(&game.world, entity)?, sprite.texel_size());
            let moved =
                ahead(place.yaw) * sprite.beat().forward * texel_size + Vec3::Y * sprite.lift();
            let anchor = to_view * (place.position + moved - eye.translation);
            let from_anchor = start - spread * anchor.z - anchor.truncate();
            let at = from_anchor * Vec2::new(1.0, -1.0) / texel_size;
            let is_hit = anchor.z < 0.0
                && sprite.flags & Sprite::VISIBLE != 0
                && sprite.texel_at(View::of(place.yaw, azimuth), at).is_some();
            is_hit.then_some((entity, -anchor.z - from_anchor.y * nearer_with_height))
        });
    hits.min_by(|a, b| a.1.total_cmp(&b.1))
}
