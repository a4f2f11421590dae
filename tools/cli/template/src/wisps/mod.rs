//! The game's rules, as one module: components, a section of settings, systems and a shader pass.

mod ripple;

use crate::hero::Hero;
use bunraku::{STEP, prelude::*};
use bunraku_ui::{Anchor, GameUi, Ui};
use std::sync::Arc;

const GLOW: Vec3 = Vec3::new(0.15, 0.75, 1.0);
const HOMES: [Vec3; 6] = [
    Vec3::new(-1.45, 1.1, 3.9),
    Vec3::new(0.0, 1.8, 0.0),
    Vec3::new(-4.2, 1.1, -1.0),
    Vec3::new(0.0, 2.6, -5.7),
    Vec3::new(10.0, 2.9, -1.2),
    Vec3::new(-5.0, 1.1, -10.0),
];

/// As in `--set wisps.reach=2`.
struct WispSettings {
    reach: f32,
    ripple: f32,
}

impl Default for WispSettings {
    fn default() -> Self {
        Self { reach: 0.9, ripple: 1.0 }
    }
}

impl Section for WispSettings {
    const NAME: &str = "wisps";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::number("reach", &mut self.reach, 0.1..=10.0)
                .unit("m")
                .about("How near the hero's chest must come to a wisp"),
            Field::number("ripple", &mut self.ripple, 0.0..=4.0)
                .about("The brightness of the ring that a gathered wisp sends out"),
        ]
    }
}

struct Wisp {
    home: Vec3,
}

pub(crate) struct Wisps;

impl Module for Wisps {
    fn add_to(self, app: &mut App) -> Result<()> {
        app.add_module(Ui)?.add_settings::<WispSettings>()?;
        app.add_system(Stage::Move, System::new("bob", bob).reads::<Wisp>().writes::<Transform>());
        app.add_system(Stage::Follow, System::exclusive("gather", gather));
        app.add_system(Stage::Follow, System::exclusive("spread ripples", ripple::spread));
        app.add_system(Stage::Attach, System::new("show score", show_score));
        app.add_render_feature::<ripple::RipplePass>().on_start(spawn);
        Ok(())
    }
}

fn spawn(game: &mut Context) -> Result<()> {
    let material = Material::colored(Vec3::ZERO).with_emissive(GLOW * 9.0);
    let ball = Arc::new(Model::from_mesh("wisp", MeshData::sphere(0.11).build()?, material));
    for home in HOMES {
        let body = ModelInstance::new(Arc::clone(&ball)).without_shadow();
        let light = PointLight::new(GLOW, 1.6).with_range(4.0);
        game.world.spawn((Wisp { home }, Transform::from_translation(home), body, light));
    }
    Ok(())
}

fn bob(game: &Context) {
    let seconds = game.clocks.steps() as f32 * STEP;
    for (wisp, place) in &mut game.world.query::<(&Wisp, &mut Transform)>() {
        place.translation.y = wisp.home.y + 0.1 * libm::sinf(2.0 * seconds + wisp.home.x);
    }
}

fn gather(game: &mut Context) -> Result<()> {
    let reach = game.settings.get::<WispSettings>().reach;
    let heroes = game.world.query_mut::<&Transform>().with::<&Hero>();
    let Some(chest) = heroes.into_iter().next().map(|it| it.translation + Vec3::Y) else {
        return Ok(());
    };
    let mut wisps = game.world.query_mut::<(Entity, &Wisp)>().into_iter();
    if let Some((entity, wisp)) = wisps.find(|(_, wisp)| wisp.home.distance(chest) < reach) {
        let ripple = ripple::Ripple::new(wisp.home);
        game.world.despawn(entity).map_err(Error::other)?;
        game.world.spawn((ripple,));
    }
    Ok(())
}

fn show_score(game: &Context) {
    let left = game.world.query::<&Wisp>().iter().len();
    let score = format!("{}{}", "◆".repeat(HOMES.len() - left), "◇".repeat(left));
    game.ui().text(score).text_size(34.0).anchor(Anchor::TopLeft);
    if left == 0 {
        game.ui().heading("You have gathered them all").anchor(Anchor::Top);
    }
    let keys = game.ui().row().anchor(Anchor::Bottom);
    for (action, label) in [("move.up", "Run"), ("jump", "Jump"), ("sprint", "Sprint")] {
        keys.key_for(&game.input, action);
        keys.text(label);
    }
}
