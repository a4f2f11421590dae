//! A clip plays, and fades to another.

use bunraku::prelude::*;

pub(crate) fn add(app: &mut App) -> Result<()> {
    let figure = bunraku_figure::model()?;
    let walking = ClipPlayer::new(&figure, "walk")?;
    app.context.world.spawn((Transform::IDENTITY, ModelInstance::new(figure), walking));
    app.add_system(Stage::Gameplay, System::exclusive("start to dance", start_to_dance));
    Ok(())
}

fn start_to_dance(game: &mut Context) -> Result<()> {
    if game.clocks.steps() == 60 {
        for (body, player) in game.world.query_mut::<(&ModelInstance, &mut ClipPlayer)>() {
            player.fade_to(body.model(), "dance", 0.3)?;
        }
    }
    Ok(())
}
