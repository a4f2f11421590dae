//! People who are built while the game goes on.

use super::{Game, pack_folder};
use crate::{Appearance, Body, LoadingPeople, People, Person, Posture};
use bunraku::prelude::*;
use std::{sync::Arc, thread, time::Duration};

fn app() -> App {
    let mut app = App::new();
    app.add_module(People).unwrap();
    app
}

fn best_body() -> Body {
    if pack_folder().is_some() { Body::Authored } else { Body::Procedural }
}

#[test]
fn a_loaded_person_needs_no_building_and_goes_on_as_one_who_was_spawned_at_once() {
    let mut person = Person::new(Appearance::man()).unwrap().with_body(best_body());
    person.walk_to(Vec3::X);
    let loading = LoadingPeople::start(&app().context, [person.clone()]).unwrap();
    let loaded = loading.wait().unwrap().remove(0);
    let body = Arc::clone(&loaded.fitted.as_ref().unwrap().0);
    assert!(loaded.is_prepared && body.motion(&Posture::LieFaceDown).footing.is_whole);

    let [mut ahead, mut at_once] = [loaded, person].map(Game::of);
    assert!(ahead.after(0.7).instance().pose() == at_once.after(0.7).instance().pose());
    assert_eq!(ahead.app.state_hash(), at_once.app.state_hash());
    assert!(Arc::ptr_eq(ahead.instance().model(), &body.model));
}

#[test]
fn the_game_steps_during_a_load_and_a_cancel_stops_it_midway() {
    let (mut app, body) = (app(), best_body());
    let crowd = (0..1000_u16).map(|index| {
        let look = Appearance { build: f32::from(index) / 1000.0, ..Appearance::man() };
        Person::new(look).unwrap().with_body(body)
    });
    let loading = LoadingPeople::start(&app.context, crowd).unwrap();
    while loading.progress() == 0.0 {
        assert!(!loading.is_done());
        app.advance(0.1).unwrap();
        thread::sleep(Duration::from_millis(2));
    }
    // As `cancel` does, but for keeping the thread to wait on.
    let LoadingPeople { ticket, loader } = loading;
    let progress = Arc::clone(&ticket.0);
    drop(ticket);
    let (before, cores) = (progress.share(), thread::available_parallelism().unwrap().get());
    assert!(loader.join().unwrap().unwrap_err().to_string().contains("cancelled"));
    let in_hand = (progress.share() - before) * 2000.0;
    assert!(in_hand < cores as f32 + 0.5 && progress.share() < 0.5, "{in_hand}");
}

#[test]
fn a_load_names_what_it_lacks() {
    let person = || [Person::new(Appearance::man()).unwrap().with_body(Body::Authored)];
    let error = LoadingPeople::start(&App::new().context, person()).unwrap_err();
    assert!(error.to_string().contains("add the module `People`"), "{error}");

    let mut app = app();
    app.context.settings.set("people.pack", "no/such/folder").unwrap();
    let error = LoadingPeople::start(&app.context, person()).unwrap().wait().unwrap_err();
    assert!(error.to_string().contains("no/such/folder"), "{error}");
}
