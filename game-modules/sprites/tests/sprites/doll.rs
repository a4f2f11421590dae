//! A set so small that its frames can be written out.

use bunraku::{assets::Image, prelude::*};
use bunraku_sprites::*;

/// Each letter is a colour, and a dot is empty.
pub(crate) fn color(letter: char) -> [u8; 3] {
    let code = letter as u8;
    if letter == '.' { [0; 3] } else { [code, code.wrapping_mul(37), code.wrapping_mul(101)] }
}

pub(crate) fn image(rows: &[&str]) -> Image {
    let pixels = rows.iter().flat_map(|row| row.chars()).flat_map(|letter| {
        let [red, green, blue] = color(letter);
        [red, green, blue, if letter == '.' { 127 } else { 128 }]
    });
    Image::new(rows[0].len() as u32, rows.len() as u32, pixels.collect()).unwrap()
}

/// Eight texels a metre. It draws the front right and the back right.
pub(crate) fn doll() -> SpriteSetBuilder {
    let mut set = SpriteSetBuilder::new();
    set.texels_per_metre(8.0).directions(Directions::Two);
    set.sheet("parts", image(&["hehhBBBaww", "hhhhBBBaXX", "XXXXB.B.XX"]));
    for (name, rect) in [
        ("face", [0, 0, 2, 2]),
        ("hair", [2, 0, 2, 2]),
        ("body", [4, 0, 3, 3]),
        ("arm", [7, 0, 1, 3]),
        ("ripple", [8, 0, 2, 1]),
    ] {
        set.tile(name, Tile::new("parts", rect));
    }
    for (side, head, arm_order) in [("front", "face", 1), ("back", "hair", -1)] {
        let head = Piece::new(head, [-1, -5]).layer("head");
        let trunk = Frame::new().with(head.clone()).with(Piece::new("body", [-1, -3]));
        let arm = Piece::new("arm", [0, -3]).order(arm_order);
        let stand = trunk.clone().with(arm.clone()).point("hand", Point::new([0, -1]));
        let hand = Point::new([1, -3]).order(-2).turned(90.0).aimed();
        let thrust = trunk.with(Piece::new("arm", [1, -2]).turned(-90.0, [0, 0]).order(arm_order));
        let lie = Frame::new().with(Piece::new("body", [1, 0]).turned(90.0, [0, 0]));
        set.frame(format!("stand {side}"), stand)
            .frame(format!("thrust {side}"), thrust.point("hand", hand))
            .frame(format!("lie {side}"), lie.with(Piece::new("face", [1, 1]).flip_x().flip_y()))
            .frame(
                format!("swim {side}"),
                Frame::new().with(head).with(Piece::new("ripple", [-1, -3])),
            );
    }
    let step =
        |pose: &str, ticks| Step::new([format!("{pose} front"), format!("{pose} back")], ticks);
    let sequence = |playback, steps: &[Step]| {
        steps.iter().cloned().fold(Sequence::new(playback), Sequence::step)
    };
    let walk = [step("stand", 2).event("left"), step("thrust", 1).event("mid"), step("lie", 3)];
    let jump = [
        step("stand", 2),
        step("thrust", 3).airborne(),
        step("swim", 4).airborne(),
        step("lie", 2),
    ];
    let throw =
        [step("stand", 1), step("thrust", 2).forward(2).up(1), step("lie", 3).event("release")];
    set.sequence("idle", sequence(Playback::Loop, &[step("stand", 4).event("breath")]))
        .sequence("walk", sequence(Playback::PingPong, &walk))
        .variant("walk", "water", sequence(Playback::Loop, &[step("stand", 3), step("swim", 3)]))
        .sequence("thrust", sequence(Playback::Once, &[step("thrust", 2).event("hit")]))
        .sequence("jump", sequence(Playback::Once, &jump).leap(1.5).then("idle"))
        .sequence("throw", sequence(Playback::Once, &throw).then("idle"))
        .sequence("hurt", sequence(Playback::Once, &[step("swim", 2).up(1)]))
        .sequence("knocked_out", sequence(Playback::Once, &[step("lie", 1)]))
        .palette("red", [(color('B'), color('R'))]);
    set
}

/// It points up, from its grip.
pub(crate) fn sword() -> SpriteSetBuilder {
    let mut set = SpriteSetBuilder::new();
    let frame = Frame::new().with(Piece::new("sword", [0, -3]));
    set.texels_per_metre(8.0).sheet("sword", image(&["t.", "s.", "s.", "gg"]));
    set.tile("sword", Tile::new("sword", [0, 0, 2, 4])).frame("sword", frame);
    set.sequence("idle", Sequence::new(Playback::Loop).step(Step::new(["sword"], 1)));
    set
}

/// A game with one doll at the origin, which faces +Z.
pub(crate) fn game_with_doll(action: &str) -> (App, Entity) {
    let mut app = App::new();
    app.add_module(Sprites).unwrap();
    let sprite = Sprite::new(&doll().build().unwrap()).playing(action).unwrap();
    let unit = app.context.world.spawn((sprite, SpritePlace::default()));
    (app, unit)
}

pub(crate) fn step(app: &mut App) {
    app.advance_to_tick(app.ticks() + 1).unwrap();
}

pub(crate) fn sprite(app: &mut App, unit: Entity) -> &mut Sprite {
    app.context.world.query_one_mut::<&mut Sprite>(unit).unwrap()
}

pub(crate) fn position(app: &App, entity: Entity) -> Vec3 {
    app.context.world.get::<&SpritePlace>(entity).unwrap().position
}
