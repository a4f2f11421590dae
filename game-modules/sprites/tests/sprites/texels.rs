//! What the device draws, texel for texel.

use crate::{
    doll::{color, doll, image, sprite, step, sword},
    oracle::{Oracle, Texels},
    studio::{Studio, in_studio, pixel, pixels},
};
use bunraku::{Random, assets::Image, prelude::*};
use bunraku_sprites::*;
use std::{f32::consts::FRAC_PI_4, ops::RangeInclusive};

/// Sequences of every kind of direction and playback, over frames of some random `pieces`.
pub(crate) fn random_set(
    random: &mut Random,
    moves_in_depth: bool,
    pieces: RangeInclusive<i32>,
) -> SpriteSetBuilder {
    let mut set = SpriteSetBuilder::new();
    let letter = |random: &mut Random| b"abcdefgh..."[random.below(11)] as char;
    let rows: Vec<String> = (0..12).map(|_| (0..12).map(|_| letter(random)).collect()).collect();
    set.texels_per_metre(8.0)
        .sheet("sheet", image(&rows.iter().map(|it| &**it).collect::<Vec<_>>()));
    set.palette("team", [(color('a'), color('Z')), (color('b'), color('a'))]);
    let mut below = |count: usize| random.below(count) as i32;
    for index in 0..12 {
        let rect = [below(8), below(8), 1 + below(4), 1 + below(4)].map(|it| it as u32);
        set.tile(index.to_string(), Tile::new("sheet", rect));
    }
    for index in 0..30 {
        let mut frame = Frame::new();
        for _ in 0..pieces.start() + below(pieces.clone().count()) {
            let mut piece = Piece::new(below(12).to_string(), [below(3) - 1, below(3) - 1]);
            (piece.flip_x, piece.flip_y, piece.order) = (below(2) == 0, below(2) == 0, below(3));
            frame = frame.with(piece.turned(90.0 * (below(6) - 2) as f32, [below(3), below(3)]));
        }
        let mut hand = Point::new([below(5) - 2, below(5) - 2]).turned(90.0 * below(4) as f32);
        (hand.order, hand.aimed) = (below(4) - 1, below(3) == 0);
        set.frame(index.to_string(), if below(5) == 0 { frame } else { frame.point("hand", hand) });
    }
    for (name, directions, playback) in [
        ("idle", Directions::Five, Playback::Loop),
        ("walk", Directions::Eight, Playback::PingPong),
        ("hurt", Directions::Two, Playback::Once),
        ("kneel", Directions::Three, Playback::Loop),
        ("knocked_out", Directions::One, Playback::Once),
        ("jump", Directions::Four, Playback::Once),
    ] {
        let mut sequence = Sequence::new(playback).directions(directions);
        for index in 0..4 {
            let frames: Vec<_> = (0..directions.count()).map(|_| below(30).to_string()).collect();
            let mut step = Step::new(frames, 1 + below(3) as u32).up(below(3) - 1);
            step.forward = if moves_in_depth { below(5) - 2 } else { 0 };
            step.airborne = moves_in_depth && name == "jump" && (1..3).contains(&index);
            sequence = sequence.step(step);
        }
        sequence.then = (name == "jump").then(|| "walk".into());
        sequence.leap = if name == "jump" && moves_in_depth { 0.23 } else { 0.0 };
        set.sequence(name, sequence);
    }
    set
}

/// How a set is shown: a row for each sequence, and a column for each facing.
pub(crate) struct Sheet {
    /// Pixels.
    pub(crate) cell: i32,
    pub(crate) scale: i32,
    pub(crate) has_perspective: bool,
    pub(crate) palette: &'static str,
    pub(crate) holds_sword: bool,
    pub(crate) ticks: usize,
    /// The ticks from one compared picture to the next.
    pub(crate) stride: usize,
}

/// A list of ticks, and the place of the next in it.
type Tape<'a> = (std::collections::VecDeque<crate::oracle::Tick<'a>>, usize);

impl Sheet {
    /// Plays every sequence at all facings under a turning camera. In the second half, units are
    /// given other actions and conditions at random.
    pub(crate) fn compare(&self, studio: &mut Studio, source: &SpriteSetBuilder) {
        let (set, oracle, blade) =
            (source.build().unwrap(), Oracle::of(source), Oracle::of(&sword()));
        let held = blade.draw(blade.ticks("idle", 1).0[0], 0, None, &Texels::new());
        let (names, sword): (Vec<_>, _) =
            (set.sequence_names().collect(), sword().build().unwrap());
        let tape = |name: &str| -> Tape<'_> { (oracle.ticks(name, 4 * self.ticks).0, 0) };
        let (mut random, mut units) = (Random::new(1), Vec::new());
        studio.clear();
        for index in 0..names.len() * 8 {
            let mut sprite = Sprite::new(&set).unlit().playing(names[index / 8]).unwrap();
            sprite.set_palette((index % 2 == 0).then_some(self.palette)).unwrap();
            let unit = studio.spawn(sprite, Vec3::ZERO, index as f32 * FRAC_PI_4);
            if self.holds_sword && index % 3 != 0 {
                studio.world().spawn((Sprite::new(&sword), Held::new(unit, "hand")));
            }
            units.push((unit, tape(names[index / 8]), None::<(Condition, Tape<'_>)>));
        }
        let hurt_ticks = oracle.ticks("hurt", 1).1;
        let pixels_per_metre = set.texels_per_metre() * self.scale as f32;

        for tick in 0..self.ticks {
            let (turns, pitch) = (tick / 3, [0.6, 0.0, 1.3][tick % 3]);
            studio.aim(
                turns as f32 * FRAC_PI_4 + 0.1,
                pitch,
                pixels_per_metre,
                self.has_perspective,
            );
            let size = studio.headless.size().map(|it| it as i32);
            let mut expected = vec![[0; 3]; (size[0] * size[1]) as usize];
            for (index, (unit, action, condition)) in units.iter_mut().enumerate() {
                let sprite = sprite(studio.app(), *unit);
                match if tick > self.ticks / 2 { random.below(12 * self.stride) } else { 99 } {
                    0 => {
                        let name = names[random.below(names.len())];
                        sprite.play(name).unwrap();
                        *action = tape(name);
                    }
                    1 => {
                        sprite.set_condition(Condition::Normal);
                        *condition = None;
                    }
                    2 | 3 if condition.is_none() => {
                        let (befallen, name) = CONDITIONS[random.below(CONDITIONS.len())];
                        sprite.set_condition(befallen);
                        *condition = Some((befallen, tape(name)));
                    }
                    _ => {}
                }
                condition
                    .take_if(|(it, tape)| *it == Condition::Hurt && Some(tape.1) == hurt_ticks);
                let is_hurt = matches!(condition, Some((Condition::Hurt, _)));
                let held_up =
                    if is_hurt { Oracle::lift(&action.0, action.1.max(1) - 1) } else { 0.0 };
                let (ticks, at) = condition.as_mut().map_or(action, |(_, tape)| tape);
                *at += 1;

                let anchor = [index % 8, index / 8].map(|it| it as i32 * self.cell + self.cell / 2);
                let position = studio.point_at(anchor);
                studio.world().get::<&mut SpritePlace>(*unit).unwrap().teleport(position);
                if tick % self.stride != 0 {
                    continue;
                }
                let ([forward, up], facing) = (ticks[*at - 1].moves(), index as f32 * FRAC_PI_4);
                let moved = Vec3::new(facing.sin(), 0.0, facing.cos())
                    * (forward as f32 * self.scale as f32)
                    + Vec3::Y * (Oracle::lift(ticks, *at - 1) + held_up) as f32 * pixels_per_metre;
                let moved =
                    (studio.eye.rotation.inverse() * moved).truncate() * Vec2::new(1.0, -1.0);
                let moved = (moved + 0.5 + 1.0 / 64.0).floor().as_ivec2();
                let item = if self.holds_sword && index % 3 != 0 { &held } else { &Texels::new() };
                let palette = (index % 2 == 0).then_some(self.palette);
                for ([x, y], color) in
                    oracle.draw(ticks[*at - 1], (index + 7 * turns) % 8, palette, item)
                {
                    for part in 0..self.scale * self.scale {
                        let x = anchor[0] + moved.x + x * self.scale + part % self.scale;
                        let y =
                            anchor[1] + moved.y + (y - up as i32) * self.scale + part / self.scale;
                        if (0..size[0]).contains(&x) && (0..size[1]).contains(&y) {
                            expected[(y * size[0] + x) as usize] = color;
                        }
                    }
                }
            }
            step(studio.app());
            if tick % self.stride == 0 {
                let wrong = pixels(&studio.capture())
                    .zip(&expected)
                    .enumerate()
                    .find(|(_, (a, b))| a != *b);
                let wrong =
                    wrong.map(|(at, colors)| (at as i32 % size[0], at as i32 / size[0], colors));
                assert_eq!(wrong, None, "at tick {tick}");
                assert!(expected.iter().filter(|it| **it != [0; 3]).count() > 8 * units.len());
            }
        }
    }
}

const CONDITIONS: [(Condition, &str); 5] = [
    (Condition::Falling, "idle"),
    (Condition::Spawning, "idle"),
    (Condition::Hurt, "hurt"),
    (Condition::Kneeling, "kneel"),
    (Condition::KnockedOut, "knocked_out"),
];

#[test]
fn every_sequence_equals_a_plain_composite_at_all_eight_steps() {
    in_studio([8 * 40, 6 * 40], |studio| {
        // Units of one to four pieces have a path of their own.
        for (seed, scale, has_perspective, pieces) in
            [(1, 2, false, 0..=7), (2, 1, true, 0..=7), (3, 1, true, 1..=4)]
        {
            let (palette, holds_sword) = ("team", true);
            let sheet = Sheet {
                cell: 40,
                scale,
                has_perspective,
                palette,
                holds_sword,
                ticks: 28,
                stride: 1,
            };
            sheet.compare(studio, &random_set(&mut Random::new(seed), !has_perspective, pieces));
        }
        assert_ne!(studio.headless.finish().unwrap().counts["plain_sprites"], [0]);
        written_out_frames(studio);
    });
}

/// The texels from 5 left of the middle of the picture to 5 right, and from 6 above to 3 below.
pub(crate) fn letters(picture: &Image, scale: i32) -> String {
    let middle = [picture.width(), picture.height()].map(|it| it as i32 / 2);
    let letter = |x: i32, y: i32| {
        let corner = [middle[0] + x * scale, middle[1] + y * scale];
        let found = pixel(picture, corner);
        let letter = if found == [0; 3] { '.' } else { found[0] as char };
        let block = (0..scale * scale).map(|it| [corner[0] + it % scale, corner[1] + it / scale]);
        if block.into_iter().all(|at| pixel(picture, at) == color(letter)) { letter } else { '?' }
    };
    let rows = (-6..3).map(|y| (-5..5).map(|x| letter(x, y)).collect::<String>());
    rows.collect::<Vec<_>>().join("\n")
}

fn written_out_frames(studio: &mut Studio) {
    const CASES: [(&str, View, bool); 8] = [
        ("idle", View::FrontRight, false),
        ("idle", View::FrontLeft, true),
        ("idle", View::BackRight, true),
        ("thrust", View::FrontRight, true),
        ("thrust", View::Right, true),
        ("thrust", View::BackLeft, true),
        ("knocked_out", View::FrontRight, true),
        ("hurt", View::Left, false),
    ];
    const EXPECTED: &str = "
        .......... .......... .......... .......... .......... .......... .......... ....eh....
        ....he.... ....eh.... ....hh.... ....he.... ....hh.... ....hh.... .......... ....hh....
        ....hh.... ....th.... ....ht.... ....hh.... ....hh.... ....hh.... .......... ....ww....
        ....BaB... ...RaR.... ....BsB... ....Rgsst. ....BBBat. .taRRR.... .......... ..........
        ....BaB... ...RaR.... ....BsB... ....RgR... ....BBB... ...RRR.... .......... ..........
        ....B.B... ...ggR.... ....Bgg... ....R.R... ....B.B... ...R.R.... .......... ..........
        .......... .......... .......... .......... .......... .......... ...BBB.... ..........
        .......... .......... .......... .......... .......... .......... ....BBhh.. ..........
        .......... .......... .......... .......... .......... .......... ...BBBeh.. ..........";
    let (doll, sword) = (doll().build().unwrap(), sword().build().unwrap());
    for (index, (action, view, holds_sword)) in CASES.into_iter().enumerate() {
        studio.clear();
        studio.aim(2.0, 0.5, 8.0 * 3.0, index % 2 == 0);
        let mut sprite = Sprite::new(&doll).unlit().playing(action).unwrap();
        sprite.set_palette((index % 2 == 1).then_some("red")).unwrap();
        let turn = Quat::from_rotation_y(2.0 + view as u8 as f32 * FRAC_PI_4);
        let unit = studio.world().spawn((sprite, Transform::IDENTITY.with_rotation(turn)));
        if holds_sword {
            studio.world().spawn((Sprite::new(&sword), Held::new(unit, "hand")));
        }
        let rows = EXPECTED.lines().filter_map(|row| row.split_whitespace().nth(index));
        let (drawn, expected) =
            (letters(&studio.capture(), 3), rows.collect::<Vec<_>>().join("\n"));
        assert!(drawn == expected, "{action} {view:?} is\n{drawn}\nand not\n{expected}");
    }
}

#[test]
#[ignore = "slow"]
fn every_built_in_action_equals_a_plain_composite_at_all_eight_steps() {
    let (fighter, cell) = (builtin::Adventurer::Knight.builder().unwrap(), 104);
    let rows = fighter.build().unwrap().sequence_names().count() as u32;
    in_studio([8 * cell, rows * cell], |studio| {
        let (cell, has_perspective, holds_sword) = (cell as i32, false, false);
        let sheet = Sheet {
            cell,
            scale: 1,
            has_perspective,
            palette: "red",
            holds_sword,
            ticks: 80,
            stride: 8,
        };
        sheet.compare(studio, &fighter);
    });
}
