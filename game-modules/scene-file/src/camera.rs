//! `[camera]`: the opening view.

use crate::{
    source::Source,
    values::{Point, number_in, or},
};
use bunraku::{prelude::*, render::Projection};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

const NEAR: f32 = 0.05;
const DEFAULT_OFFSET: Vec3 = Vec3::new(0.0, 1.0, 6.0);
const DEFAULT_FIELD_OF_VIEW: f32 = 0.7;
/// Below the default, so that a camera which the game adds takes the picture.
const PRIORITY: i32 = -1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CameraEntry {
    position: Option<Spanned<Point>>,
    look_at: Option<Point>,
    #[serde(deserialize_with = "field_of_view")]
    field_of_view: Option<f32>,
}

fn field_of_view<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f32>, D::Error> {
    number_in(deserializer, 0.01, 3.0).map(Some)
}

impl CameraEntry {
    pub(crate) fn check(&self, source: &Source) -> Result<()> {
        match &self.position {
            Some(position) if self.offset().length() < NEAR => {
                Err(source.error(position, "the camera stands where it looks; move it away"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn spawn(&self, game: &mut Context) {
        let offset = self.offset();
        let yaw = libm::atan2f(offset.x, offset.z);
        let pitch = libm::atan2f(offset.y, offset.with_y(0.0).length());
        let mut orbit = OrbitCamera::new(self.target(), offset.length()).with_angles(yaw, pitch);
        orbit.pitch_limits = pitch.min(0.0)..=pitch.max(*orbit.pitch_limits.end());

        let field_of_view = self.field_of_view.unwrap_or(DEFAULT_FIELD_OF_VIEW);
        let camera = Camera::new(Projection::Perspective { field_of_view, near: NEAR });
        game.world.spawn((orbit, camera.with_priority(PRIORITY), Transform::IDENTITY));
    }

    fn target(&self) -> Vec3 {
        or(self.look_at, Vec3::Y)
    }

    fn offset(&self) -> Vec3 {
        self.position
            .as_ref()
            .map_or(DEFAULT_OFFSET, |it| Vec3::from(*it.get_ref()) - self.target())
    }
}
