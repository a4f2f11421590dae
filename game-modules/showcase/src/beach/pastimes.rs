//! All who do not play ball: builders of a sandcastle, walkers and sunbathers.

use super::cast::{Cast, DYES, facing};
use super::props::Props;
use super::shore::on_sand;
use crate::figure::turn;
use bunraku::prelude::*;
use bunraku_people::{Expression, Person, Posture, Side};
use std::f64::consts::TAU;

pub(super) const CASTLE: Vec2 = Vec2::new(3.6, -3.2);
/// The walkers' rounds lie one inside the other. For each: its point at the start, and its
/// distance from the middle line. The first two walk side by side; the last is a child, who runs.
const WALKS: [(usize, f32); 5] = [(7, 0.32), (7, 0.95), (21, 0.95), (28, 0.32), (12, 1.55)];
/// Between halts.
const LAPS: usize = 2;
const WAVER: Vec2 = Vec2::new(6.0, -1.2);

/// Pats the castle with each hand in turn.
struct Builder {
    /// The middle of each wrist's way.
    wrists: [Vec3; 2],
    phase: f32,
}

/// Goes round and round.
struct Walker {
    round: Vec<Vec2>,
    runs: bool,
}

pub(super) fn spawn(game: &mut Context, cast: &mut Cast, props: &mut Props) -> Result<()> {
    spawn_builders(game, cast, props)?;
    spawn_sunbathers(game, cast, props)?;
    for (index, (start, lane)) in WALKS.into_iter().enumerate() {
        let runs = index + 1 == WALKS.len();
        let mut person = if runs { cast.child()? } else { cast.adult(false)? };
        person.set_expression(if index == 0 { Expression::Talking } else { Expression::Happy });
        let mut round = round(lane);
        round.rotate_left(start);
        let (place, walker) = (facing(round[0], round[1]), Walker { round, runs });
        game.world.spawn((place, person, walker));
    }
    let mut waver = cast.adult(false)?.with_posture(Posture::Wave);
    waver.set_expression(Expression::Happy);
    game.world.spawn((facing(WAVER, Vec2::new(3.0, 12.0)), waver));
    Ok(())
}

/// Along the shore in gentle bends, and back nearer to the sea.
fn round(lane: f32) -> Vec<Vec2> {
    let side = |sign: f32| {
        let along = (-8..=8).map(move |point| sign * point as f32 * (10.5 + lane) / 8.0);
        along.map(move |x| Vec2::new(x, sign * lane - 6.7 + 0.4 * libm::sinf(0.5 * x + 3.8)))
    };
    side(1.0).chain(side(-1.0)).collect()
}

fn spawn_builders(game: &mut Context, cast: &mut Cast, props: &mut Props) -> Result<()> {
    props.castle(CASTLE);
    for (index, angle) in [3.3, 1.9, -1.75, -0.6].into_iter().enumerate() {
        let mut person = if index == 0 { cast.adult(false)? } else { cast.child()? };
        person.set_posture(Posture::Kneel);
        person.set_expression([Expression::Happy, Expression::Focused][index % 2].clone());
        person.look_at(on_sand(CASTLE) + Vec3::Y * 0.3);
        let height = person.appearance().height;
        let place =
            facing(CASTLE + Vec2::from(libm::sincosf(angle)) * (0.32 + 0.3 * height), CASTLE);
        let wrist = |x: f32| place.to_affine().transform_point3(Vec3::new(x, 0.26, 0.25) * height);
        let builder = Builder { wrists: [wrist(0.07), wrist(-0.07)], phase: 1.7 * index as f32 };
        game.world.spawn((place, person, builder));
    }
    Ok(())
}

fn spawn_sunbathers(game: &mut Context, cast: &mut Cast, props: &mut Props) -> Result<()> {
    for index in 0..10 {
        let (row, column) = ((index / 5) as f32, (index % 5) as f32);
        let jitter = Vec2::new(game.random.between(-0.12..0.12), game.random.between(-0.25..0.25));
        let middle = Vec2::new(0.9 + 1.45 * column - 2.2 * row, 2.0 + 2.9 * row) + jitter;
        let is_face_down = index % 3 == 2;
        let mut person = cast.adult(true)?;
        person.set_posture(if is_face_down { Posture::LieFaceDown } else { Posture::LieFaceUp });
        // All have their feet toward the sea, and each is on the middle of the towel.
        let askew = game.random.between(-0.2..0.2);
        let (heading, shift) = if is_face_down { (0.0, 0.0) } else { (std::f32::consts::PI, 0.23) };
        let rotation = turn(Vec3::Y, heading + askew);
        let offset = rotation * Vec3::Z * shift * person.appearance().height;
        let origin = on_sand(middle + Vec2::new(offset.x, offset.z));
        props.towel(middle, rotation, DYES[(4 * index + 1) % DYES.len()]);
        game.world.spawn((Transform::from_translation(origin).with_rotation(rotation), person));
    }
    props.parasol(Vec2::new(-9.5, 3.2), DYES[0]);
    props.parasol(Vec2::new(7.6, -2.8), DYES[1]);
    Ok(())
}

pub(super) fn act(game: &mut Context) -> Result<()> {
    let beat = (super::seconds(game) * 4.0 % (3.0 * TAU)) as f32;
    for (person, builder) in game.world.query_mut::<(&mut Person, &Builder)>() {
        for (side, sign) in [(Side::Left, 1.0), (Side::Right, -1.0)] {
            let (pat, roam) =
                (libm::sinf(beat + builder.phase), libm::sinf(beat / 3.0 + builder.phase));
            let offset = Vec3::new(0.03 * roam, 0.035 * sign * pat, 0.03 * sign * roam);
            let wrist = builder.wrists[side as usize] + offset;
            person.reach(side, wrist);
            person.face_palm(side, wrist.midpoint(on_sand(CASTLE)));
        }
    }
    for (person, walker) in game.world.query_mut::<(&mut Person, &Walker)>() {
        if !person.is_travelling() {
            let points = walker.round.iter().cycle().take(LAPS * walker.round.len() + 1);
            let points = points.map(|point| Vec3::new(point.x, 0.0, point.y));
            if walker.runs { person.run_along(points) } else { person.walk_along(points) }
        }
    }
    Ok(())
}
