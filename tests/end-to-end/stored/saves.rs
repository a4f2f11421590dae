//! The parts that the modules add to a saved game.

use super::{assert_kept, text, written};
use crate::studio::FIGURE;
use bunraku::{prelude::*, saving::Saved};
use bunraku_characters::{Characters, Ragdoll};
use bunraku_people::{Appearance, People, Person};
use bunraku_sprites::{
    Flight, Held, Sprite, SpriteLeap, SpritePlace, Sprites,
    builtin::{Adventurer, Item},
};
use std::path::Path;

fn assert_entities_kept(app: &mut App, path: &Path) {
    app.load(path).unwrap();
    let stored = text(path);
    let entities = &stored[stored.find("[[entities]]").unwrap()..stored.find("[hash]").unwrap()];
    assert_kept(entities, &written(|again| app.save(again).unwrap()));
}

/// Characters, controllers, directors, agents and props.
pub(super) fn courtyard(path: &Path) {
    let scenes = bunraku_showcase::scenes();
    let mut app = scenes.iter().find(|it| it.name() == "courtyard").unwrap().app(0).unwrap();
    assert_entities_kept(&mut app, path);
}

/// A body in mid-fall, a person who waves, and a knight who leaps with a sword as a stone flies.
pub(super) fn troupe(path: &Path) {
    let mut app = troupe_at_rest();
    assert_entities_kept(&mut app, path);
    let game = &app.context;
    assert!(game.single::<Ragdoll>().is_ok() && game.single::<SpriteLeap>().is_ok());
    assert!(game.single::<Held>().is_ok() && !game.single::<Flight>().unwrap().has_landed());
}

fn troupe_at_rest() -> App {
    let scene = Scene::new("troupe", "", |app| {
        let world =
            &mut app.add_module(Characters)?.add_module(People)?.add_module(Sprites)?.context.world;
        world.spawn((Saved::new("body"), Transform::IDENTITY, ModelInstance::new(FIGURE.clone())));
        world.spawn((Saved::new("man"), Transform::IDENTITY, Person::new(Appearance::man())?));
        for set in [Adventurer::Knight.set()?, Item::Sword.set()?, Item::Stone.set()?] {
            world.spawn((Saved::new("sprite"), Sprite::new(&set), SpritePlace::default()));
        }
        Ok(())
    });
    scene.app(0).unwrap()
}
