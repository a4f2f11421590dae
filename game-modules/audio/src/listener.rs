//! Where the player's ears are.

use bunraku::math::DVec3;
use bunraku::prelude::*;

/// How far a sound from the side is panned. At 1 the other ear would hear nothing, as none does.
const WIDEST_PAN: f32 = 0.8;
/// In metres. Within this a sound comes to the middle, so that it does not flip as it passes.
const HEAD_ROOM: f32 = 0.5;

/// Hears from its entity's place, instead of the camera's. Of several, the lowest id hears.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Listener {
    /// Left and right are the picture's, as suits a hero who is seen from behind or above.
    #[default]
    TurnsWithCamera,
    /// Left and right are those of the entity, which faces +Z as models do.
    TurnsWithEntity,
}

pub(crate) struct Ears {
    position: DVec3,
    right: Vec3,
}

impl Ears {
    /// With no camera and no listener they are at the origin, and face -Z.
    pub(crate) fn find(game: &Context) -> Self {
        let camera =
            game.viewpoint().map_or((DVec3::ZERO, Quat::IDENTITY), |it| (it.position, it.rotation));
        let mut listeners = game.world.query::<(Entity, &Listener, &GlobalTransform)>();
        let (position, right) = match listeners.iter().min_by_key(|(entity, ..)| entity.id()) {
            Some((_, Listener::TurnsWithEntity, it)) => {
                (it.position(), it.rotation() * Vec3::NEG_X)
            }
            Some((_, Listener::TurnsWithCamera, it)) => (it.position(), camera.1 * Vec3::X),
            None => (camera.0, camera.1 * Vec3::X),
        };
        Self { position, right }
    }

    /// A source's distance, and its pan from -1 at the left to 1 at the right.
    pub(crate) fn locate(&self, source: DVec3) -> (f32, f32) {
        let offset = (source - self.position).as_vec3();
        let pan = WIDEST_PAN * offset.dot(self.right) / offset.length().max(HEAD_ROOM);
        (offset.length(), if pan.is_finite() { pan } else { 0.0 })
    }
}
