//! The timing of sequences, with no device.

use crate::doll::{doll, game_with_doll, position, sprite, step};
use bunraku::{prelude::*, saving::Saved};
use bunraku_sprites::*;
use std::f32::consts::{FRAC_PI_4, FRAC_PI_8, TAU};

/// What the next ticks show, with their events.
fn played(app: &mut App, unit: Entity, ticks: usize) -> String {
    let words = (0..ticks).map(|_| {
        step(app);
        let sprite = sprite(app, unit);
        let pose = sprite.frame(View::FrontRight).0.trim_end_matches(" front");
        [pose].into_iter().chain(sprite.events()).collect::<Vec<_>>().join("+")
    });
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn sequences_loop_turn_back_hold_and_chain_and_raise_each_event_once() {
    for (action, expected) in [
        ("idle", "stand+breath stand stand stand stand+breath stand"),
        ("walk", "stand+left stand thrust+mid lie lie lie thrust+mid stand+left stand"),
        ("thrust", "thrust+hit thrust thrust thrust thrust"),
        ("throw", "stand thrust thrust lie+release lie lie stand+breath stand"),
    ] {
        let (mut app, unit) = game_with_doll(action);
        assert_eq!(played(&mut app, unit, expected.split(' ').count()), expected);
        assert_eq!(sprite(&mut app, unit).is_finished(), action == "thrust");
    }
}

#[test]
fn seeking_is_silent_pausing_holds_and_a_variant_keeps_the_time() {
    let (mut app, unit) = game_with_doll("walk");
    sprite(&mut app, unit).seek(7 + 2);
    assert_eq!(played(&mut app, unit, 1), "lie");
    sprite(&mut app, unit).set_variant(Some("water")).unwrap();
    assert_eq!(played(&mut app, unit, 3), "swim swim stand");
    sprite(&mut app, unit).set_variant(None).unwrap();
    sprite(&mut app, unit).set_paused(true);
    assert_eq!(played(&mut app, unit, 3), "stand stand stand");
    sprite(&mut app, unit).set_paused(false);
    sprite(&mut app, unit).keep_playing("walk").unwrap();
    assert_eq!(played(&mut app, unit, 2), "stand thrust+mid");
}

#[test]
fn a_condition_overrides_the_action_which_then_goes_on_and_nothing_is_allocated() {
    let (mut app, unit) = game_with_doll("throw");
    assert_eq!(played(&mut app, unit, 2), "stand thrust");
    sprite(&mut app, unit).set_condition(Condition::Hurt);
    assert_eq!(played(&mut app, unit, 4), "swim swim thrust lie+release");
    for (condition, expected) in [
        (Condition::Falling, "stand+breath stand"),
        (Condition::Spawning, "stand+breath stand"),
        (Condition::KnockedOut, "lie lie"),
        (Condition::Kneeling, "stand+breath stand"),
    ] {
        let doll = sprite(&mut app, unit);
        let made = allocation_counter::measure(|| {
            doll.play("thrust").unwrap();
            doll.set_condition(condition);
        });
        assert_eq!((played(&mut app, unit, 2).as_str(), made.count_total), (expected, 0));
    }
    sprite(&mut app, unit).set_condition(Condition::Normal);
    assert_eq!(played(&mut app, unit, 2), "thrust+hit thrust");
}

#[test]
fn views_are_eighths_of_a_turn_about_their_own_directions() {
    for (index, view) in View::ALL.into_iter().enumerate() {
        for (azimuth, turns) in [(0.0, 0.0), (1.0, -3.0), (-2.5, 40.0)] {
            for off in [-FRAC_PI_8, 0.0, FRAC_PI_8 - 0.01] {
                let facing = azimuth + index as f32 * FRAC_PI_4 + turns * TAU + off;
                assert_eq!(View::of(facing, azimuth), view, "{facing} from {azimuth}");
            }
        }
    }
}

#[test]
fn a_leap_is_off_the_ground_exactly_while_its_pose_is() {
    let (mut app, unit) = game_with_doll("jump");
    let goal = Vec3::new(4.0, 0.0, 0.0);
    app.context.world.insert_one(unit, SpriteLeap::new(Vec3::ZERO, goal)).unwrap();
    for eighths in [0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 8] {
        let is_in_air = ["thrust", "swim"].contains(&played(&mut app, unit, 1).as_str());
        let share = eighths as f32 / 8.0;
        assert_eq!(is_in_air, sprite(&mut app, unit).lift() > 0.0);
        assert_eq!(sprite(&mut app, unit).lift(), 6.0 * share * (1.0 - share));
        assert_eq!(position(&app, unit), goal * share);
    }
    assert!(!app.context.world.satisfies::<&SpriteLeap>(unit));
}

#[test]
fn a_hit_holds_a_leap_up_and_a_knock_out_or_a_loop_ends_it() {
    let (mut app, unit) = game_with_doll("jump");
    app.context.world.insert_one(unit, SpriteLeap::new(Vec3::ZERO, Vec3::X)).unwrap();
    played(&mut app, unit, 6);
    for (condition, x, lift) in [(Condition::Hurt, 0.5, 1.5), (Condition::KnockedOut, 1.0, 0.0)] {
        sprite(&mut app, unit).set_condition(condition);
        step(&mut app);
        assert_eq!((position(&app, unit).x, sprite(&mut app, unit).lift()), (x, lift));
    }
    let hop = Sequence::new(Playback::Loop).step(Step::new(["lie front"; 2], 3).airborne());
    let hopper = Sprite::new(&doll().sequence("idle", hop).build().unwrap());
    app.context.world.insert(unit, (hopper, SpriteLeap::new(Vec3::ZERO, Vec3::Z))).unwrap();
    played(&mut app, unit, 5);
    assert_eq!(position(&app, unit), Vec3::Z);
}

#[test]
fn a_portrait_has_the_sprites_palette_layers_and_side() {
    let mut sprite = Sprite::new(&doll().build().unwrap()).with_palette("red").unwrap();
    sprite.set_layer_visible("head", false).unwrap();
    let picture = sprite.picture(View::FrontLeft, [-2, -4, 4, 2]).unwrap();
    let reds: Vec<_> = picture.pixels().iter().step_by(4).copied().collect();
    assert_eq!(reds, b"\0\0\0\0RaR\0");
    assert!(sprite.picture(View::Front, [0, 0, -1, 1]).is_err());
}

#[test]
fn every_unit_of_a_crowd_of_any_size_advances_once_a_step() {
    let (mut app, first) = game_with_doll("walk");
    let mut units = vec![first];
    for _ in 0..20 {
        let twin = sprite(&mut app, first).clone();
        units.push(app.context.world.spawn((twin, SpritePlace::default())));
        step(&mut app);
        let expected = (app.ticks() as u32 - 1) % 7;
        assert!(units.iter().all(|unit| sprite(&mut app, *unit).tick() == expected));
    }
}

#[test]
fn a_change_of_dress_is_one_sprites_own_and_keeps_no_set_alive() {
    let set = doll().build().unwrap();
    let is_bare = |it: &Sprite| it.picture(View::Front, [0, -5, 1, 1]).unwrap().pixels()[3] == 0;
    let mut first = Sprite::new(&set);
    first.set_layer_visible("head", false).unwrap();
    let (mut twin, second) = (first.clone(), Sprite::new(&set));
    assert_eq!([&first, &twin, &second].map(is_bare), [true, true, false]);
    twin.set_layer_visible("head", true).unwrap();
    assert_eq!([&first, &twin, &Sprite::new(&set)].map(is_bare), [true, false, false]);
    assert_eq!(std::sync::Arc::strong_count(&set), 3, "the twin is not back in the shared outfit");
    drop((first, twin, second));
    assert_eq!(std::sync::Arc::strong_count(&set), 1);
}

#[test]
fn a_set_with_more_steps_than_a_sprite_can_count_is_refused() {
    let mut long = Sequence::new(Playback::PingPong).directions(Directions::One);
    long.steps = vec![Step::new(["lie front"], 1); 1 << 15];
    let error = doll().sequence("zigzag", long).build().unwrap_err().to_string();
    assert!(error.contains("sequences.zigzag: a set has at most 65535 steps"), "{error}");
}

#[test]
fn a_wrong_name_is_an_error_with_the_right_one() {
    let mut sprite = Sprite::new(&doll().build().unwrap());
    for (result, meant) in [
        (sprite.play("wlak"), "walk"),
        (sprite.set_variant(Some("Water")), "water"),
        (sprite.set_palette(Some("reds")), "red"),
        (sprite.set_layer_visible("heads", false), "head"),
    ] {
        assert!(result.unwrap_err().to_string().contains(&format!("did you mean {meant:?}")));
    }
}

#[test]
fn a_game_that_is_saved_at_any_tick_of_a_throw_goes_on_the_same() {
    let scene = Scene::new("throw", "", |app| {
        let (set, world) = (doll().build()?, &mut app.add_module(Sprites)?.context.world);
        let thrower = Sprite::new(&set).playing("throw")?.with_palette("red")?;
        let unit = world.spawn((Saved::new("unit"), thrower, SpritePlace::default()));
        let held = Held::new(unit, "hand").thrown_at(Vec3::X, 1.0, 5);
        world.spawn((Saved::new("stone"), Sprite::new(&set), held));
        Ok(())
    });
    let folder = tempfile::tempdir().unwrap();
    let (file, mut straight) = (folder.path().join("save.toml"), scene.app(0).unwrap());
    let mut broken = scene.app(0).unwrap();
    for _ in 0..11 {
        step(&mut straight);
        step(&mut broken);
        broken.save(&file).unwrap();
        broken.load(&file).unwrap();
        assert_eq!(broken.state_hash(), straight.state_hash());
    }
}
