//! What the camera sees of the world.

use bunraku::{
    math::{DVec3, Mat4},
    prelude::*,
    render::{FrameTargets, Projection, Viewpoint},
};

/// Where the engine takes the picture from while there is no camera.
const DEFAULT_EYE: DVec3 = DVec3::new(0.0, 1.2, 4.0);

pub(crate) struct View {
    pub(crate) camera: Viewpoint,
    pub(crate) clip_from_world: Mat4,
    /// Pixels.
    pub(crate) size: Vec2,
}

impl View {
    pub(crate) fn of(game: &Context, targets: &FrameTargets) -> Self {
        let size = Vec2::from(targets.depth.size().map(|side| side as f32));
        let camera = game.viewpoint().unwrap_or(Viewpoint::new(
            DEFAULT_EYE,
            Quat::IDENTITY,
            Projection::default(),
        ));
        Self { camera, clip_from_world: camera.clip_from_world(size.x / size.y), size }
    }

    /// A point as shaders take it.
    pub(crate) fn relative(&self, point: DVec3) -> Vec3 {
        (point - self.camera.position).as_vec3()
    }

    /// Whether a ball, relative to the camera, may reach into the picture. One that is not a
    /// number does not.
    pub(crate) fn may_see(&self, center: Vec3, radius: f32) -> bool {
        let [x, y, _, w] = [0, 1, 2, 3].map(|row| self.clip_from_world.row(row));
        [w + x, w - x, w + y, w - y]
            .iter()
            .all(|plane| plane.dot(center.extend(1.0)) >= -radius * plane.truncate().length())
    }
}
