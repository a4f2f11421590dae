//! The character that the player steers, and the camera that follows.

use bunraku::anim::director::{Director, Repertoire};
use bunraku::{Action, prelude::*};
use bunraku_characters::{Character, Characters, Controller, FootIk};
use bunraku_figure::{RUN_SPEED, SPRINT_SPEED};

const START: Vec3 = Vec3::new(0.0, 0.0, 7.0);

/// Marks the player's character.
pub(crate) struct Hero;

pub(crate) struct Heroes;

impl Module for Heroes {
    fn add_to(self, app: &mut App) -> Result<()> {
        app.add_module(Characters)?.add_actions([
            Action::axis_2d("move").with_wasd().with_left_stick(),
            Action::button("jump", [Button::Space, Button::PadSouth]),
            Action::button("sprint", [Button::LeftShift, Button::LeftThumb]),
            Action::button("quit", [Button::Escape]),
        ])?;
        app.add_system(Stage::Gameplay, System::exclusive("steer", steer)).on_start(spawn);
        Ok(())
    }
}

fn spawn(game: &mut Context) -> Result<()> {
    // For a model of your own: `game.assets.load_model("Knight.glb").wait()?`.
    let model = bunraku_figure::model()?;
    // The director finds the clips by their names, and picks among them by the hero's motion.
    let director = Director::new(Repertoire::probe(model.skeleton(), model.clips())?);
    let character = Character::from(director.animator(game.random.bits()));
    let (feet, body) = (FootIk::new(&model)?, ModelInstance::new(model));

    let controller = Controller::new(START);
    let place = Transform::from_translation(START);
    let hero = game.world.spawn((Hero, place, controller, body, character, director, feet));
    let camera = OrbitCamera::new(Vec3::Y * 1.35, 4.6).with_angles(0.25, 0.14);
    game.world.spawn(camera.following(hero).bundle());
    Ok(())
}

fn steer(game: &mut Context) -> Result<()> {
    // `libm` gives the same bits on every machine, which regression cases rely on.
    let (sine, cosine) = libm::sincosf(game.single::<OrbitCamera>()?.yaw);
    let (right, ahead) = (Vec3::new(cosine, 0.0, -sine), Vec3::new(-sine, 0.0, -cosine));
    let wish = game.input.axis_2d("move");
    let speed = if game.input.is_held("sprint") { SPRINT_SPEED } else { RUN_SPEED };

    for controller in game.world.query_mut::<&mut Controller>().with::<&Hero>() {
        controller.steer((right * wish.x + ahead * wish.y) * speed);
        if game.input.was_pressed("jump") {
            controller.jump();
        }
        if !game.input.is_held("jump") {
            controller.release_jump();
        }
    }
    if game.input.was_pressed("quit") {
        game.quit();
    }
    Ok(())
}
