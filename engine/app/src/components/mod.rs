//! The engine's components, and the systems that give them meaning.

mod camera;
mod camera_room;
mod clip_player;
mod model_instance;
pub(crate) mod transform;

pub use camera::{Camera, OrbitCamera};
pub(crate) use clip_player::SavedClips;
pub use clip_player::{ClipKey, ClipPlayer};
pub use model_instance::ModelInstance;
pub use transform::{GlobalTransform, Parent, Stationary};

use crate::{App, Stage};

pub(crate) fn add_systems(app: &mut App) {
    app.add_system(Stage::Input, camera::steer_system())
        .add_system(Stage::Animate, clip_player::advance_system())
        .add_system(Stage::Interpolate, transform::interpolate_system())
        .add_system(Stage::Camera, camera::place_system())
        .add_system(Stage::Pose, clip_player::sample_system())
        .add_system(Stage::Attach, model_instance::resolve_system())
        .add_system(Stage::Attach, transform::attach_system());
}
