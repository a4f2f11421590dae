//! What the scenes share: a tiled floor under a hazy sky, an orbit camera, and two keys.

use bunraku::{
    Settings,
    prelude::*,
    render::{Projection, ShadowSettings, SkySettings},
};
use bunraku_shaders::showcase::FLOOR_MATERIAL;

/// Metres. Its edge is lost in the haze.
const FLOOR_SIZE: f32 = 400.0;
/// A longer lens than the default flatters faces.
pub(crate) const FIELD_OF_VIEW: f32 = 0.56;

/// Where the camera stands, relative to the scene's own framing and to the player's steering.
#[derive(Default)]
struct CameraSettings {
    yaw: f32,
    pitch: f32,
    zoom: f32,
    /// Those three, as the camera has them.
    applied: Vec3,
}

impl CameraSettings {
    /// Since it was last asked for.
    fn take_change(&mut self) -> Vec3 {
        let now = Vec3::new(self.yaw, self.pitch, self.zoom);
        now - std::mem::replace(&mut self.applied, now)
    }
}

impl Section for CameraSettings {
    const NAME: &str = "camera";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::number("yaw", &mut self.yaw, -6.3..=6.3).unit("radians").about("Turns the view"),
            Field::number("pitch", &mut self.pitch, -1.5..=1.5)
                .unit("radians")
                .about("Raises the view"),
            Field::number("zoom", &mut self.zoom, -4.0..=4.0).about("Each 1 halves the distance"),
        ]
    }
}

/// Space pauses and Escape quits.
pub(crate) struct Backdrop;

impl Module for Backdrop {
    fn add_to(self, app: &mut App) -> Result<()> {
        add_backdrop(app, Button::Space)
    }
}

/// [`Backdrop`], with another key to pause.
pub(crate) fn add_backdrop(app: &mut App, pause: Button) -> Result<()> {
    app.context.settings.get_mut::<SkySettings>().haze_distance = 60.0;
    let shadows = app.context.settings.get_mut::<ShadowSettings>();
    (shadows.cascades, shadows.far) = (2, 30.0);
    add_controls(app, pause)?;
    app.on_start(spawn_floor);
    Ok(())
}

/// The keys and the camera's settings, for a scene with a ground of its own.
pub(crate) fn add_controls(app: &mut App, pause: Button) -> Result<()> {
    let keys = System::exclusive("pause and quit", move |game| pause_and_quit(game, pause));
    add_camera_settings(app.add_system(Stage::Input, keys))
}

/// The scene must spawn its camera through [`aim_camera`]. Later changes move that as it stands.
pub(crate) fn add_camera_settings(app: &mut App) -> Result<()> {
    app.add_settings::<CameraSettings>()?.on_start(|game| {
        game.settings.get_mut::<CameraSettings>().take_change();
        Ok(())
    });
    let follow = System::exclusive("follow the camera's settings", |game| {
        let change = game.settings.get_mut::<CameraSettings>().take_change();
        for orbit in game.world.query_mut::<&mut OrbitCamera>() {
            (orbit.yaw, orbit.pitch) = (orbit.yaw + change.x, orbit.pitch + change.y);
            orbit.distance /= libm::exp2f(change.z);
        }
        Ok(())
    });
    app.add_system_first(Stage::Input, follow);
    Ok(())
}

pub(crate) fn spawn_camera(game: &mut Context, orbit: OrbitCamera) -> Entity {
    let lens = Projection::Perspective { field_of_view: FIELD_OF_VIEW, near: 0.05 };
    game.world.spawn((aim_camera(&game.settings, orbit), Camera::new(lens), Transform::IDENTITY))
}

/// Applies the settings `camera.*` to a scene's framing.
pub(crate) fn aim_camera(settings: &Settings, mut orbit: OrbitCamera) -> OrbitCamera {
    let settings = settings.get::<CameraSettings>();
    orbit.pitch_limits = 0.0..=1.5;
    orbit.yaw += settings.yaw;
    orbit.pitch = (orbit.pitch + settings.pitch).clamp(0.0, 1.5);
    orbit.distance /= libm::exp2f(settings.zoom);
    orbit
}

fn spawn_floor(game: &mut Context) -> Result<()> {
    let material = Material::colored(Vec3::new(0.48, 0.39, 0.28)).with_roughness(0.9);
    let floor = Model::from_mesh("floor", MeshData::plane(FLOOR_SIZE).build()?, material);
    game.world.spawn((
        Transform::IDENTITY,
        ModelInstance::new(floor).without_shadow(),
        MaterialHooks::new(FLOOR_MATERIAL),
    ));
    Ok(())
}

pub(crate) fn pause_and_quit(game: &mut Context, pause: Button) -> Result<()> {
    if game.input.was_pressed(pause) {
        game.clocks.set_paused(!game.clocks.is_paused());
    }
    if game.input.was_pressed(Button::Escape) {
        game.quit();
    }
    Ok(())
}
