//! Carrying, catching, throwing and picking, with no device.

use crate::doll::{game_with_doll, position, sprite, step, sword};
use bunraku::{InputEvent, prelude::*, render::Projection};
use bunraku_sprites::*;

fn item() -> Sprite {
    Sprite::new(&sword().build().unwrap())
}

#[test]
fn a_thrown_thing_starts_where_the_hand_was_and_follows_a_parabola() {
    let (mut app, unit) = game_with_doll("throw");
    let target = Vec3::new(0.0, 0.5, 4.375);
    let stone =
        app.context.world.spawn((item(), Held::new(unit, "hand").thrown_at(target, 2.0, 4)));
    // The hand is 1 texel ahead and 3 up, in a step that is 2 ahead and 1 up.
    let expected = [(0.125, 0.0), (0.5, 0.375), (0.5, 0.375), (0.5, 0.375)];
    let flight = [(2.0, 1.375), (2.5, 2.375), (2.0, 3.375), (0.5, 4.375), (0.5, 4.375)];
    for (tick, (y, z)) in expected.into_iter().chain(flight).enumerate() {
        step(&mut app);
        assert_eq!(position(&app, stone), Vec3::new(0.0, y, z), "at tick {tick}");
        let landed = app.context.world.get::<&Flight>(stone).ok().map(|it| it.has_landed());
        assert_eq!(landed, (tick >= 3).then_some(tick >= 7));
    }
}

#[test]
fn a_caught_thing_comes_to_the_hand_is_carried_and_goes_with_its_holder() {
    let (mut app, unit) = game_with_doll("idle");
    let place = SpritePlace::new(Vec3::new(4.0, 0.125, 0.0), 0.0);
    let ball = app.context.world.spawn((item(), place, Held::new(unit, "hand").caught_in(4)));
    for x in [3.0, 2.0, 1.0, 0.0, 0.0] {
        step(&mut app);
        assert_eq!(position(&app, ball), Vec3::new(x, 0.125, 0.0));
    }
    app.context.world.get::<&mut SpritePlace>(unit).unwrap().position.z = 7.0;
    step(&mut app);
    assert_eq!(position(&app, ball), Vec3::new(0.0, 0.125, 7.0));
    app.context.world.despawn(unit).unwrap();
    step(&mut app);
    assert!(!app.context.world.contains(ball));
}

#[test]
fn the_hand_of_a_unit_with_a_parent_is_where_the_parent_has_it() {
    let (mut app, unit) = game_with_doll("idle");
    let world = &mut app.context.world;
    let cart = world.spawn((Transform::from_xyz(5.0, 1.0, 0.0),));
    world
        .exchange::<(SpritePlace,), _>(
            unit,
            (Transform::from_xyz(0.0, 0.0, 2.0), Parent::new(cart)),
        )
        .unwrap();
    let sword = world.spawn((item(), Held::new(unit, "hand")));
    step(&mut app);
    assert_eq!(position(&app, sword), Vec3::new(5.0, 1.125, 2.0));
}

#[test]
fn a_point_that_the_set_lacks_is_an_error() {
    let (mut app, unit) = game_with_doll("idle");
    app.context.world.spawn((item(), Held::new(unit, "hands")));
    let error = app.advance(0.1).unwrap_err().to_string();
    assert!(error.contains("no point \"hands\"; did you mean \"hand\""), "{error}");
}

#[test]
fn picking_goes_by_texels_and_takes_the_nearest() {
    let quarter_turn = Projection::Perspective { field_of_view: 90f32.to_radians(), near: 0.1 };
    for lens in [Projection::Orthographic { height: 2.0, far: 9.0 }, quarter_turn] {
        let (mut app, unit) = game_with_doll("idle");
        app.send_input(InputEvent::Picture { size: [160, 160].into(), scale: 1.0 });
        let twin = sprite(&mut app, unit).clone();
        app.context.world.spawn((Camera::new(lens), Transform::from_xyz(0.0, 0.0, 1.0)));
        let behind = app.context.world.spawn((twin, Transform::from_xyz(0.0, 0.0, -0.01)));
        step(&mut app);
        let picked = |app: &App, x: f32, y: f32| {
            sprite_at(&app.context, Vec2::new(x, y) / 16.0 + 0.5, |_| true)
                .map(|(entity, _)| entity)
        };
        assert_eq!(picked(&app, -0.5, -0.5), Some(unit));
        assert_eq!(picked(&app, 0.5, -4.5), Some(unit));
        assert_eq!(picked(&app, 0.5, -0.5), None, "between the legs");
        assert_eq!(picked(&app, 1.5, -4.5), None, "beside the head");
        sprite(&mut app, unit).set_layer_visible("head", false).unwrap();
        assert_eq!(picked(&app, 0.5, -4.5), Some(behind));
    }
}
