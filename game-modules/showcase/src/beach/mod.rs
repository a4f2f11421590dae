//! Twenty-six people on a beach.

mod cast;
mod pastimes;
mod props;
mod shore;
mod volleyball;

use crate::person::BODIES;
use crate::stage::{add_controls, spawn_camera};
use bunraku::{
    prelude::*,
    render::{MeshSettings, ShadowSettings, SkySettings, SunSettings},
};
use bunraku_people::{Body, People, PeopleSettings};
use cast::Cast;
use props::Props;

/// The place that the camera looks at, and its distance, yaw and pitch.
type View = (Vec2, [f32; 3]);

const VIEWS: &[(&str, View)] = &[
    ("all", (Vec2::new(0.3, 0.6), [16.0, 0.25, 0.17])),
    ("court", (volleyball::COURT, [9.5, 0.45, 0.06])),
    ("castle", (pastimes::CASTLE, [4.6, 0.5, 0.25])),
    ("towels", (Vec2::new(3.4, 3.4), [9.0, 0.6, 0.4])),
    ("shore", (Vec2::new(0.0, -7.5), [15.0, 1.9, 0.08])),
];

struct BeachSettings {
    body: Body,
    view: View,
}

impl Default for BeachSettings {
    fn default() -> Self {
        Self { body: Body::Authored, view: VIEWS[0].1 }
    }
}

impl Section for BeachSettings {
    const NAME: &str = "beach";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::choice("body", &mut self.body, BODIES)
                .about("All but the procedural one need the pack makehuman"),
            Field::choice("view", &mut self.view, VIEWS).about("What the camera opens on"),
        ]
    }
}

pub(crate) fn scene() -> Scene {
    Scene::new("beach", "26 people who play volleyball, walk, build and sunbathe", |app| {
        let settings = &mut app.context.settings;
        let sun = settings.get_mut::<SunSettings>();
        (sun.azimuth, sun.elevation) = (1.15, 0.8);
        settings.get_mut::<SkySettings>().haze_distance = 900.0;
        // Those in front get every triangle.
        settings.get_mut::<MeshSettings>().lod_error = 0.2;
        let shadows = settings.get_mut::<ShadowSettings>();
        (shadows.cascades, shadows.far) = (2, 36.0);
        add_controls(app, Button::Space)?;
        app.add_module(People)?
            .add_settings::<BeachSettings>()?
            .add_system(Stage::Gameplay, System::exclusive("play volleyball", volleyball::play))
            .add_system(Stage::Gameplay, System::exclusive("pass the time", pastimes::act))
            .on_start(spawn);
        app.context.settings.get_mut::<PeopleSettings>().full_rate_distance = 8.0;
        Ok(())
    })
}

fn spawn(game: &mut Context) -> Result<()> {
    let BeachSettings { body, view: (place, [distance, yaw, pitch]) } = *game.settings.get();
    let (mut cast, mut props) = (Cast::new(body, game.random.fork()), Props::default());
    shore::spawn(game)?;
    volleyball::spawn(game, &mut cast, &mut props)?;
    pastimes::spawn(game, &mut cast, &mut props)?;
    game.world.spawn((Transform::IDENTITY, props.into_instance("props")?));
    let target = shore::on_sand(place) + Vec3::Y * (0.09 * distance).min(1.3);
    spawn_camera(game, OrbitCamera::new(target, distance).with_angles(yaw, pitch));
    volleyball::play(game)?;
    pastimes::act(game)
}

/// The game seconds at the end of the present step.
fn seconds(game: &Context) -> f64 {
    game.clocks.steps() as f64 * f64::from(bunraku::STEP)
}
