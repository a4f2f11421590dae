//! A figure is struck down, and falls from the pose that it had.

use bunraku::{anim::humanoid::Bone, prelude::*};
use bunraku_characters::{Character, Characters, Ragdoll};
use std::sync::Arc;

pub(crate) fn add(app: &mut App) -> Result<()> {
    let figure = bunraku_figure::model()?;
    let rig = Arc::new(figure.ragdoll_rig().map_err(Error::other)?);
    let parts = (Transform::IDENTITY, Character::auto(&figure, 0)?, ModelInstance::new(figure));
    let victim = app.add_module(Characters)?.context.world.spawn(parts);

    let strike = move |game: &mut Context| {
        if game.clocks.steps() == 30 {
            let mut ragdoll = Ragdoll::of(&game.world, victim, &rig)?;
            ragdoll.strike(Bone::Chest, Vec3::X * 120.0);
            game.world.insert_one(victim, ragdoll).map_err(Error::other)?;
        }
        Ok(())
    };
    app.add_system(Stage::Gameplay, System::exclusive("strike", strike));
    Ok(())
}
