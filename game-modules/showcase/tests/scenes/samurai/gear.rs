//! The studio, and what the stage takes from it.

use super::{hero, places, stage, tap};
use bunraku::math::DAffine3;
use bunraku::prelude::*;
use bunraku_combat::{Ability, FoeRing, Summon, Summoner};
use bunraku_equipment::{Loadout, Outfit, Studio};
use bunraku_fire::Fire;
use bunraku_particles::Trail;

/// From the weapon's space to that of the joint that carries it, and to the world's.
fn weapon(app: &mut App) -> [DAffine3; 2] {
    app.update_frame().unwrap();
    let game = &app.context;
    let weapon = game.single::<Outfit>().unwrap().weapon().unwrap();
    let place = |it| game.world.get::<&GlobalTransform>(it).unwrap().affine();
    let parent = *game.world.get::<&Parent>(weapon).unwrap();
    let body = game.world.get::<&ModelInstance>(parent.entity).unwrap();
    let joint = body.joint_transform(parent.joint.unwrap()).unwrap().as_daffine3();
    [(place(parent.entity) * joint).inverse() * place(weapon), place(weapon)]
}

/// In the middle of a slash, and in a pause. Flames would burn on meanwhile, so there are none.
pub(super) fn a_visit_to_the_studio_leaves_all_as_it_was(app: &mut App) {
    let burn = |app: &mut App, intensity| {
        let katana = app.context.single::<Outfit>().unwrap().weapon().unwrap();
        app.context.world.get::<&mut Fire>(katana).unwrap().intensity = intensity;
    };
    burn(app, 0.0);
    app.advance(2.0).unwrap();
    tap(app, Button::R);
    app.advance(0.3).unwrap();
    tap(app, Button::P);
    let state = |app: &mut App| {
        for _ in 0..8 {
            app.advance(1.0 / 60.0).unwrap();
            app.update_frame().unwrap();
        }
        let mut places = places(&app.context);
        places.sort_by(|a, b| a.to_array().partial_cmp(&b.to_array()).unwrap());
        let hash = Vec::from_iter(app.state_hash().parts().filter(|it| it.0 != "clocks"));
        (places, hash, app.context.clocks.steps(), app.context.clocks.is_paused())
    };
    let before = state(app);
    tap(app, Button::Tab);
    assert_eq!(Studio::subject(&app.context), Some(hero(&app.context)));
    for button in [Button::P, Button::W, Button::T, Button::X, Button::Left, Button::Equal] {
        tap(app, button);
    }
    assert!(weapon(app)[1].translation.y > 2000.0);
    tap(app, Button::Tab);
    let after = state(app);
    assert_eq!(
        (after.0.len(), after.1, after.2, after.3),
        (before.0.len(), before.1, before.2, true)
    );
    assert_eq!(after.0.iter().zip(&before.0).find(|it| it.0 != it.1), None);
    tap(app, Button::P);
    burn(app, 1.0);
}

/// The names of the models that the summons of an ability are made of, and whether each streaks.
fn summoned(app: &mut App, ability: Ability) -> Vec<(String, bool)> {
    let foe = app.context.single::<FoeRing>().unwrap().foes().last().unwrap();
    let mut summoner = app.context.single_mut::<Summoner>().unwrap();
    summoner.press(ability);
    summoner.mark_foe(foe);
    if ability == Ability::Shadows {
        summoner.press(ability);
    }
    drop(summoner);
    app.advance(0.1).unwrap();
    let world = &app.context.world;
    let is_summon = |it| world.get::<&Summon>(it).is_ok_and(|it| it.ability() == ability);
    let mut models = world.query::<(Entity, &ModelInstance, Option<&Parent>, Option<&Trail>)>();
    let own = models.iter().filter(|it| is_summon(it.2.map_or(it.0, |parent| parent.entity)));
    let mut names = Vec::from_iter(own.map(|it| (it.1.model().name().into(), it.3.is_some())));
    names.sort();
    names.dedup();
    names
}

#[test]
fn what_is_saved_in_the_studio_is_what_the_stage_plays_with() {
    let folder = tempfile::tempdir().unwrap();
    let start = || {
        let mut app = stage("samurai.foes=2");
        app.set_user_folder(folder.path()).advance_to_tick(10).unwrap();
        app
    };
    let mut tuned = start();
    let usual = weapon(&mut tuned);
    tap(&mut tuned, Button::Tab);
    let file = Loadout::saved_path(&tuned.context, "samurai").unwrap();
    let mut outfit = tuned.context.single_mut::<Outfit>().unwrap();
    let mut placement = outfit.catalogue().item("naginata").unwrap().placement.clone();
    (placement.position.z, placement.degrees.y, placement.scale) = (0.2, 15.0, 0.9);
    outfit.wear("banner").unwrap();
    outfit.place("naginata", placement).unwrap();
    outfit.loadout().save(&file).unwrap();
    drop(outfit);
    let on_the_set = weapon(&mut tuned);
    assert!(!on_the_set[0].abs_diff_eq(usual[0], 0.1));
    tap(&mut tuned, Button::Tab);

    let mut played = start();
    played.advance_to_tick(tuned.context.clocks.steps()).unwrap();
    let [in_hand, in_the_world] = weapon(&mut played);
    assert!(in_hand.abs_diff_eq(on_the_set[0], 1e-6));
    assert!(in_the_world.abs_diff_eq(weapon(&mut tuned)[1], 1e-4));

    let named = |name: &str, streaks| (name.to_owned(), streaks);
    let double =
        ["banner", "naginata", "samurai", "scabbard"].map(|it| named(it, it == "naginata"));
    assert_eq!(summoned(&mut tuned, Ability::Shadows), double);
    assert_eq!(summoned(&mut played, Ability::Flight), [named("naginata", false)]);

    std::fs::write(&file, "version = 1\n[[worn]]\nid = \"lance\"\n").unwrap();
    assert_eq!(weapon(&mut start()), usual, "a faulty save must not stop the game");
    let mut named = stage("");
    named.context.settings.set("samurai.loadout", file.to_str().unwrap()).unwrap();
    assert!(named.advance(0.1).unwrap_err().to_string().contains("samurai.toml: line 3"));
}
