//! The scene `tactics`, played with no device.

use bunraku::{InputEvent, InputScript, prelude::*};
use bunraku_sprites::{Condition, Flight, Held, Sprite, SpritePlace};
use std::collections::BTreeSet;

fn game() -> App {
    let scenes = bunraku_showcase::scenes();
    let mut app = scenes.iter().find(|scene| scene.name() == "tactics").unwrap().app(0).unwrap();
    app.send_input(InputEvent::Picture { size: [1280, 720].into(), scale: 1.0 });
    app
}

/// A blue and then a red one of each: knights, squires, rangers and mages.
fn units(app: &App) -> Vec<(Sprite, Vec3)> {
    let mut all = app.context.world.query::<(Entity, &Sprite, &SpritePlace)>().without::<&Held>();
    let fights = |sprite: &Sprite| sprite.set().duration("slash").is_ok();
    let mut units: Vec<_> = all.iter().filter(|(_, sprite, _)| fights(sprite)).collect();
    units.sort_by_key(|(entity, ..)| entity.id());
    units.into_iter().map(|(_, sprite, place)| (sprite.clone(), place.position)).collect()
}

#[test]
fn clicks_send_units_over_the_bridge_into_the_water_and_down_a_ledge() {
    let mut app = game();
    app.set_input_script(
        InputScript::load("../../tests/regression/scripts/play-tactics.toml").unwrap(),
    );
    app.advance(9.0).unwrap();
    let [knight, shoved, squire, _, ranger, ..] = &units(&app)[..] else { panic!("too few units") };
    assert_eq!((knight.1, shoved.1), (Vec3::new(7.5, 0.5, 5.5), Vec3::new(9.5, 0.5, 5.5)));
    assert_eq!((squire.1, ranger.1), (Vec3::new(5.5, 0.3125, 7.5), Vec3::new(3.5, 0.5, 4.5)));
    app.advance(3.0).unwrap();
    assert_ne!(units(&app)[1].1, shoved.1, "the other side does not move");
}

fn click(app: &mut App, at: [f32; 2]) {
    let left = Button::MouseLeft;
    for event in [InputEvent::Cursor(at.into()), InputEvent::Press(left), InputEvent::Release(left)]
    {
        app.send_input(event);
        app.advance(0.05).unwrap();
    }
}

#[test]
fn the_buttons_guard_and_end_the_turn_even_while_a_unit_walks() {
    let [mage, knight, bridge] = [[0.297, 0.467], [0.397, 0.5], [0.463, 0.6]];
    let [guard, end_turn] = [[0.855, 0.061], [0.938, 0.061]];
    let guards = |app: &App| [0, 2, 4, 6].map(|blue| units(app)[blue].0.action() == "guard");
    let mut app = game();
    app.advance(0.05).unwrap();
    for at in [guard, mage, guard] {
        assert_eq!(guards(&app), [false; 4]);
        click(&mut app, at);
    }
    assert_eq!(guards(&app), [false, false, false, true]);
    [knight, bridge, end_turn].into_iter().for_each(|at| click(&mut app, at));
    assert_eq!(units(&app)[0].0.action(), "walk");
    app.advance(1.0).unwrap();
    assert_eq!(guards(&app), [true; 4]);
}

#[test]
#[ignore = "slow"]
fn a_battle_that_plays_itself_shows_every_kind_of_act_and_ends_and_can_be_played_again() {
    let (mut app, mut seen) = (game(), BTreeSet::new());
    app.context.settings.set("tactics.plays_itself", "true").unwrap();
    while !seen.contains("cheer") {
        app.advance(0.1).unwrap();
        assert!(app.ticks() < 5 * 60 * 60, "it does not end; {seen:?}");
        for (sprite, _) in units(&app) {
            let action = sprite.action().split('_').next().unwrap();
            seen.insert(
                if sprite.condition() == Condition::Hurt { "hurt" } else { action }.to_owned(),
            );
        }
        seen.extend(app.context.world.query::<&Flight>().iter().map(|_| "flight".to_owned()));
    }
    for act in
        ["walk", "jump", "slash", "bow", "cast", "stone", "flight", "hurt", "fall", "knocked"]
    {
        assert!(seen.contains(act), "no {act} in {seen:?}");
    }
    let is_down = |side: usize| {
        units(&app).iter().skip(side).step_by(2).all(|it| it.0.action() == "knocked_out")
    };
    assert_ne!(is_down(0), is_down(1));

    app.advance(0.1).unwrap();
    click(&mut app, [0.5, 0.135]);
    app.advance_to_tick(app.ticks() + 2).unwrap();
    let units = units(&app);
    assert!(units.len() == 8 && units.iter().all(|it| it.0.action() == "idle"));
}
