//! People in files and in saved games.

use super::{Game, cast};
use crate::{Expression, People, Person, Posture, Side};
use bunraku::{prelude::*, saving::Saved};

/// In the middle of every kind of blend.
fn busy(person: Person) -> Game {
    let mut game = Game::of(person.with_seed(u32::MAX).with_posture(Posture::Wave));
    game.after(0.4).person().walk_along([Vec3::X, Vec3::new(2.0, 0.0, 1.0)]);
    game.person().face_palm(Side::Left, Vec3::Y);
    game.person().set_expression(Expression::Named("smile02".to_owned()));
    game.person().look_at(Vec3::new(-1.0, 1.0, 2.0));
    game.person().reach(Side::Left, Vec3::new(0.3, 1.0, 0.4));
    game.person().blink();
    game.after(0.1);
    game
}

#[test]
fn a_restored_person_is_identical_and_goes_on_alike() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("person.toml");
    for person in cast().into_iter().step_by(3) {
        let mut first = busy(person);
        first.person().save(&path).unwrap();
        let mut second = Game::at(first.place(), Person::load(&path).unwrap());
        for seconds in [0.0, 0.1, 3.0] {
            assert!(
                first.after(seconds).vertices() == second.after(seconds).vertices(),
                "{seconds}"
            );
            assert_eq!(*first.person(), *second.person());
        }
    }
}

#[test]
fn a_saved_game_holds_its_people() {
    let (folder, start) = (tempfile::tempdir().unwrap(), cast().swap_remove(0));
    let (path, changed) = (folder.path().join("game.toml"), busy(start.clone()).person().clone());
    let scene = Scene::new("one", "", move |app| {
        let bundle = (Saved::new("her"), Transform::IDENTITY, start.clone());
        app.add_module(People)?.on_start(|game| Ok(_ = game.world.spawn(bundle)));
        Ok(())
    });
    let mut app = scene.app(0).unwrap();
    app.advance(0.1).unwrap();
    app.context.single_mut::<Person>().unwrap().clone_from(&changed);
    app.update_frame().unwrap();
    app.context.single_mut::<ModelInstance>().unwrap().set_part_visible(0, false);
    app.save(&path).unwrap();
    app.advance(1.0).unwrap();
    app.load(&path).unwrap();
    assert_eq!(*app.context.single::<Person>().unwrap(), changed);
    app.update_frame().unwrap();
    assert!(!app.context.single::<ModelInstance>().unwrap().is_part_visible(0));
}

#[test]
fn a_faulty_file_is_refused_with_its_name_and_the_fault() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("edited.toml");
    cast()[0].save(&path).unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    let no_layers =
        text[..text.find("[[person.layers]]").unwrap()].replace("seed =", "layers = []\nseed =");
    for (edited, fault) in [
        (text.replace("version = 1", "version = 2"), "version 2"),
        (text.replace("tempo = 1.0", "tempo = nan"), "NaN"),
        (text.replace("tempo = 1.0", "tempo = -1.0"), "tempo"),
        (text.replace("fade = [1.0, 1.0]", "fade = [1.0, 3.0]"), "fade"),
        (text.replace("sex = 0.0", "sex = 4.0"), "sex"),
        (text.replace("\"stand\"", "\"stnd\""), "stnd"),
        (text.replace("seed", "sead"), "sead"),
        (text.replace("feet = [[[0.0", "feet = [[[7.0"), "feet"),
        (no_layers, "no layers"),
    ] {
        std::fs::write(&path, edited).unwrap();
        let error = Person::load(&path).unwrap_err().to_string();
        assert!(error.contains("edited.toml") && error.contains(fault), "{fault}: {error}");
    }
}
