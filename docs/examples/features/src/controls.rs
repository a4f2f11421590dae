//! An action steers a controller, and an animation graph follows its motion.

use bunraku::{Action, prelude::*};
use bunraku_characters::{Character, Characters, Controller};

pub(crate) fn add(app: &mut App) -> Result<()> {
    let figure = bunraku_figure::model()?;
    let (graph, body) = (Character::auto(&figure, 0)?, ModelInstance::new(figure));
    app.add_module(Characters)?.add_actions([Action::axis_2d("move").with_wasd()])?;
    app.context.world.spawn((Transform::IDENTITY, body, graph, Controller::new(Vec3::ZERO)));
    app.add_system(Stage::Gameplay, System::new("steer", steer).writes::<Controller>());
    Ok(())
}

fn steer(game: &Context) {
    let wish = game.input.axis_2d("move") * bunraku_figure::RUN_SPEED;
    for controller in &mut game.world.query::<&mut Controller>() {
        controller.steer(Vec3::new(wish.x, 0.0, -wish.y));
    }
}
