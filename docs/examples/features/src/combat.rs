//! A samurai cuts at a ring of foes. Each attack finds its target and is warped to reach it.

use bunraku::prelude::*;
use bunraku_characters::{Character, Controller};
use bunraku_combat::{Attack, Combat, Fighter, Foe, FoeRing};
use std::sync::Arc;

pub(crate) fn add(app: &mut App) -> Result<()> {
    let model = Arc::new(bunraku_figure::samurai_with(&[bunraku_figure::Prop::Katana])?);
    let skeleton = model.skeleton();
    let graph = bunraku_figure::samurai_graph(skeleton).bind(skeleton, model.clips())?;
    let foe = Foe::new(&model)?;
    let body = move || (ModelInstance::new(model.clone()), Character::new(graph.clone(), 0));

    let hero = app.add_module(Combat)?.context.world.spawn(body());
    let ring = FoeRing::new(4, move |game, place| {
        let (body, character) = body();
        Ok(game.world.spawn((place, body, character, foe.clone())))
    });
    let parts = (Transform::IDENTITY, Controller::new(Vec3::ZERO), Fighter::new([Attack::slash()]));
    app.context.world.insert(hero, parts).map_err(Error::other)?;
    app.context.world.insert_one(hero, ring).map_err(Error::other)?;
    *app.context.single_mut()? =
        OrbitCamera::new(Vec3::Y, 9.0).with_angles(0.6, 0.5).following(hero);

    let attack = |game: &mut Context| game.single_mut::<Fighter>()?.attack("slash");
    app.add_system(Stage::Gameplay, System::exclusive("attack", attack));
    Ok(())
}
