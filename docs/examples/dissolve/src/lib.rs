//! A module that extends the renderer through the public API alone: a material that dissolves
//! together with its shadow, geometry of its own, and a pass of its own.

mod passes;
#[cfg(test)]
mod tests;

mod shaders {
    #![allow(unreachable_pub)]
    use bunraku::{MaterialShaders, Shader};

    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use bunraku::{
    prelude::*,
    render::{ShadowSettings, SkySettings, SunSettings},
};

/// The module's settings, as in `--set dissolve.ink=0`.
pub struct DissolveSettings {
    /// How long the figure takes to vanish, and again to return.
    pub seconds: f32,
    /// The darkness of the outlines. 0 removes their pass.
    pub ink: f32,
    /// The number of crystals.
    pub crystals: u32,
}

impl Default for DissolveSettings {
    fn default() -> Self {
        Self { seconds: 3.0, ink: 0.8, crystals: 7 }
    }
}

impl Section for DissolveSettings {
    const NAME: &str = "dissolve";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::number("seconds", &mut self.seconds, 0.1..=60.0).unit("s"),
            Field::number("ink", &mut self.ink, 0.0..=1.0),
            Field::integer("crystals", &mut self.crystals, 0..=100),
        ]
    }
}

/// Marks what dissolves.
pub struct Dissolving;

/// Settings, a system and two features, added together.
pub struct Dissolve;

impl Module for Dissolve {
    fn add_to(self, app: &mut App) -> Result<()> {
        app.add_settings::<DissolveSettings>()?
            .add_system(Stage::Pose, System::new("dissolve", dissolve).writes::<MaterialHooks>())
            .add_render_feature::<passes::Crystals>()
            .add_render_feature::<passes::Ink>();
        Ok(())
    }
}

fn dissolve(game: &Context) {
    let turns = game.clocks.game_time() as f32 / game.settings.get::<DissolveSettings>().seconds;
    for (_, hooks) in &mut game.world.query::<(&Dissolving, &mut MaterialHooks)>() {
        hooks.parameters[0].x = 1.0 - (turns % 2.0 - 1.0).abs();
    }
}

/// The figure, dissolving in the evening sun inside a ring of crystals.
pub fn scene() -> Scene {
    Scene::new("dissolve", "A figure and its shadow dissolve", |app| {
        let settings = &mut app.context.settings;
        settings.get_mut::<SunSettings>().set_direction(Vec3::new(-1.0, 0.55, 0.45));
        settings.get_mut::<SkySettings>().haze_distance = 50.0;
        settings.get_mut::<ShadowSettings>().far = 25.0;
        app.add_module(Dissolve)?.on_start(spawn);
        Ok(())
    })
}

fn spawn(game: &mut Context) -> Result<()> {
    let figure = bunraku_figure::model()?;
    let idle = ClipPlayer::new(&figure, "idle")?;
    let hooks = MaterialHooks::new(shaders::DISSOLVE_MATERIAL);
    game.world.spawn((Transform::IDENTITY, ModelInstance::new(figure), idle, hooks, Dissolving));

    let stone = Material::colored(Vec3::new(0.5, 0.42, 0.3)).with_roughness(0.9);
    let ground = Model::from_mesh("ground", MeshData::plane(400.0).build()?, stone);
    game.world.spawn((Transform::IDENTITY, ModelInstance::new(ground).without_shadow()));
    game.world.spawn((
        Transform::from_xyz(0.0, 0.5, 0.5),
        PointLight::new(Vec3::new(1.0, 0.35, 0.1), 0.8),
    ));
    game.world
        .spawn(OrbitCamera::new(Vec3::new(0.8, 0.6, 0.0), 4.2).with_angles(0.0, 0.35).bundle());
    Ok(())
}
