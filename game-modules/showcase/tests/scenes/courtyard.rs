//! The scene `courtyard`, played with no device.

use bunraku::{InputEvent, InputScript, prelude::*, saving::Saved};
use bunraku_characters::{Controller, Ragdoll};
use bunraku_physics::{Layers, Ray, Space};

const SCRIPT: &str = "../../tests/regression/scripts/play-the-courtyard.toml";
const LAST_TICK: u64 = 30 * 60;

fn game() -> App {
    let scenes = bunraku_showcase::scenes();
    scenes.iter().find(|scene| scene.name() == "courtyard").unwrap().app(0).unwrap()
}

fn named(app: &App, name: &str) -> Vec<Entity> {
    let mut saved = app.context.world.query::<(Entity, &Saved)>();
    saved.iter().filter(|(_, it)| it.name() == name).map(|(entity, _)| entity).collect()
}

fn hero(app: &App) -> Vec3 {
    app.context.world.get::<&Controller>(named(app, "hero")[0]).unwrap().position()
}

#[test]
fn the_script_wins_and_saving_and_loading_on_the_way_changes_nothing() {
    let [mut straight, mut broken] = [game(), game()];
    for app in [&mut straight, &mut broken] {
        app.set_input_script(InputScript::load(SCRIPT).unwrap());
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("half-way.toml");
    // While crates tumble, before the script's own save; and in the run along the gallery.
    for (saved, compared) in [(215, 10 * 60), (17 * 60, LAST_TICK)] {
        broken.advance_to_tick(saved).unwrap();
        broken.save(&file).unwrap();
        broken.context.world.clear();
        broken.load(&file).unwrap();
        straight.advance_to_tick(compared).unwrap();
        broken.advance_to_tick(compared).unwrap();
        assert_eq!(broken.state_hash(), straight.state_hash(), "saved at tick {saved}");
    }
    assert!(named(&straight, "gem").is_empty() && hero(&straight).z < -10.6);
}

#[test]
fn a_click_walks_there_and_a_hero_who_stays_in_a_guards_way_is_cut_down() {
    let mut app = game();
    app.send_input(InputEvent::Cursor(Vec2::new(0.45, 0.5)));
    app.advance(0.1).unwrap();
    let ray = Ray::through_cursor(&app.context).unwrap();
    let goal = Space::of(&app.context).unwrap().cast(ray, Layers::LEVEL).unwrap().point;
    assert!(goal.distance(hero(&app)) > 4.0);
    for event in [InputEvent::Press, InputEvent::Release] {
        app.send_input(event(Button::MouseLeft));
        app.advance(0.1).unwrap();
    }
    app.advance(3.0).unwrap();
    assert!(hero(&app).distance(goal) < 0.5, "{} is not at {goal}", hero(&app));
    app.advance(30.0).unwrap();
    assert!(app.context.world.satisfies::<&Ragdoll>(named(&app, "hero")[0]));
}
