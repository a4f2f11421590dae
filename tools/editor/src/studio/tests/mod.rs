//! The studio, worked by clicks, drags and typing.

mod files;
mod gizmo;
mod screens;

use crate::harness::Harness;
use bunraku::math::{DAffine3, DVec3};
use bunraku::prelude::*;
use bunraku_equipment::{Catalogue, Motion, Outfit, Placement, Studio, StudioSettings, Studios};
use egui::Pos2;

/// A body in the built-in gear. Tab takes it to the set and back.
fn game(body: Model, place: Transform) -> App {
    let mut app = App::new();
    app.add_module(Studios).unwrap();
    let parts = (place, ModelInstance::new(body), Outfit::new(Catalogue::built_in()));
    let hero = app.context.world.spawn(parts);
    let visit = System::exclusive("visit", move |game| {
        if game.input.was_pressed(Button::Tab) && game.world.remove_one::<Studio>(hero).is_err() {
            game.world.insert_one(hero, Studio::default()).unwrap();
        }
        Ok(())
    });
    app.add_system_first(Stage::Input, visit);
    app
}

/// The figure's skeleton and clips, on the set.
fn studio(place: Transform) -> Harness {
    let mut h = Harness::new(game(bunraku_figure::postures().unwrap(), place));
    h.key(Button::Tab);
    h.frames(1);
    h
}

fn worn(h: &mut Harness) -> String {
    let outfit = h.game().single::<Outfit>().unwrap();
    Vec::from_iter(outfit.loadout().iter().map(|it| it.0)).join(" ")
}

fn placement(h: &mut Harness, id: &str) -> Placement {
    h.game().single::<Outfit>().unwrap().loadout().placement(id).unwrap().clone()
}

fn entity(h: &mut Harness, id: &str) -> Entity {
    h.game().single::<Outfit>().unwrap().entity(id).unwrap()
}

/// From an item's space to the world's.
fn place_of(h: &mut Harness, id: &str) -> DAffine3 {
    let item = entity(h, id);
    h.game().world.get::<&GlobalTransform>(item).unwrap().affine()
}

/// From a joint's space to the world's.
fn joint(h: &mut Harness, name: &str) -> DAffine3 {
    let mut bodies = h.game().world.query::<(&ModelInstance, &GlobalTransform)>().with::<&Outfit>();
    let (body, place) = bodies.iter().next().unwrap();
    let joint = body.model().skeleton().find(name).unwrap();
    place.affine() * body.joint_transform(joint).unwrap().as_daffine3()
}

/// By the renderer's own matrix, in a picture of 1280x720 points.
fn on_screen(h: &mut Harness, point: DVec3) -> Pos2 {
    let view = h.game().viewpoint().unwrap();
    let clip = view.clip_from_world(16.0 / 9.0).project_point3((point - view.position).as_vec3());
    egui::pos2(640.0 * (clip.x + 1.0), 360.0 * (clip.y + 1.0))
}

#[test]
fn the_panel_comes_and_goes_with_the_set() {
    let mut h = studio(Transform::IDENTITY);
    let state = |h: &mut Harness| {
        h.frames(2);
        let tab = ["Copy entry", "Search"].into_iter().find(|it| h.has(it));
        (Studio::subject(h.game()).is_some(), tab)
    };
    assert_eq!(state(&mut h), (true, Some("Copy entry")));
    let hips = joint(&mut h, "hips").translation;
    let middle = (h.rect("Move").left() + 1280.0) / 2.0;
    assert!((on_screen(&mut h, hips).x - middle).abs() < 20.0, "it must clear the panel");
    h.key(Button::Tab);
    assert_eq!(state(&mut h), (false, None));
    h.key(Button::F1);
    assert_eq!(state(&mut h), (false, Some("Search")));

    h.click("Studio");
    assert_eq!(state(&mut h), (true, Some("Copy entry")));
    h.click("Settings");
    assert_eq!(state(&mut h), (false, Some("Search")));

    h.key(Button::Tab);
    h.click("Settings");
    assert_eq!(state(&mut h), (true, Some("Search")), "the set's light is tuned there");
    h.click("Studio");
    h.click("Leave");
    assert_eq!(state(&mut h), (false, Some("Search")));
    assert!(!h.game().clocks.is_paused());

    h.key(Button::F1);
    h.game().settings.set("studio.panel", "false").unwrap();
    h.key(Button::Tab);
    assert_eq!(state(&mut h), (true, None));
}

#[test]
fn items_joints_and_motions_are_picked_by_clicks() {
    let mut h = studio(Transform::IDENTITY);
    h.click("Naginata");
    h.click("wear scabbard");
    h.click("Banner");
    assert_eq!(worn(&mut h), "naginata banner");

    h.click("joint");
    h.click("hips");
    h.click("Skeleton");
    let offset =
        |h: &mut Harness, name| (joint(h, name).inverse() * place_of(h, "banner")).translation;
    let usual = placement(&mut h, "banner").position.as_dvec3();
    assert!(offset(&mut h, "hips").abs_diff_eq(usual, 1e-5));
    let foot = joint(&mut h, "foot.l").translation;
    let foot = on_screen(&mut h, foot);
    h.click_at(foot);
    h.frames(1);
    assert_eq!(h.value("joint"), "foot.l");

    h.click("Run");
    let path = [(); 2].map(|()| {
        h.frames(18);
        assert!(offset(&mut h, "foot.l").abs_diff_eq(usual, 1e-5));
        place_of(&mut h, "banner").translation
    });
    assert!(path[0].distance(path[1]) > 0.2, "{path:?}");
    assert_eq!(h.game().settings.get::<StudioSettings>().motion, Motion::Run);

    h.click("Idle");
    h.click("Demon's mask");
    h.click("Close up");
    h.frames(50);
    let head = joint(&mut h, "head").translation;
    let distance = h.game().viewpoint().unwrap().position.distance(head);
    assert!(distance < 1.8 && on_screen(&mut h, head).distance((815.0, 360.0).into()) < 150.0);
}
