//! A rally that never ends. The ball flies from the hands of one player to those of the next.

use super::cast::{Cast, facing};
use super::props::{Props, WHITE};
use crate::figure::turn;
use bunraku::prelude::*;
use bunraku_people::{Expression, Person, Posture, Side};
use std::f32::consts::PI;

pub(super) const COURT: Vec2 = Vec2::new(-4.4, -1.8);
/// From the court's middle, in the order in which they play the ball.
const PLAYERS: [(Vec2, Stroke); 6] = [
    (Vec2::new(-3.0, 0.9), Stroke::Bump),
    (Vec2::new(-1.9, -1.5), Stroke::Set),
    (Vec2::new(-1.2, 1.5), Stroke::Set),
    (Vec2::new(3.0, -0.7), Stroke::Bump),
    (Vec2::new(1.9, 1.5), Stroke::Set),
    (Vec2::new(1.2, -1.5), Stroke::Set),
];
/// The seconds from one touch to the next.
const FLIGHT: f32 = 1.4;
const GRAVITY: f32 = 9.81;
const BALL_RADIUS: f32 = 0.105;
/// The seconds before and after a touch in which the arms are held out.
const WINDUP: f32 = 0.55;
const FOLLOW_THROUGH: f32 = 0.2;

#[derive(Clone, Copy)]
enum Stroke {
    /// On the joined forearms.
    Bump,
    /// With both hands, over the brow.
    Set,
}

/// Where one player's wrists and the ball are as they meet.
struct Touch {
    player: Entity,
    wrists: [Vec3; 2],
    ball: Vec3,
    /// What the palms face.
    palms: Vec3,
}

/// The ball's component.
struct Rally(Vec<Touch>);

pub(super) fn spawn(game: &mut Context, cast: &mut Cast, props: &mut Props) -> Result<()> {
    game.world.spawn((Transform::IDENTITY, props.court(COURT, Vec2::new(4.0, 2.5))?));
    let mut touches = Vec::new();
    for (index, (spot, stroke)) in PLAYERS.into_iter().enumerate() {
        let mut person = cast.adult(false)?.with_posture(Posture::Volleyball);
        person.set_expression([Expression::Focused, Expression::Happy][index % 2].clone());
        // Between where the ball comes from and where it goes.
        let toward = |step: usize| (PLAYERS[(index + step) % PLAYERS.len()].0 - spot).normalize();
        let place = facing(COURT + spot, COURT + spot + toward(1) + toward(PLAYERS.len() - 1));
        // The first is in heights of the player, and the others in metres from it.
        let (between, apart, to_ball) = match stroke {
            Stroke::Bump => (Vec3::new(0.0, 0.59, 0.22), 0.04, Vec3::new(0.0, 0.125, -0.03)),
            Stroke::Set => (Vec3::new(0.0, 0.93, 0.17), 0.1, Vec3::new(0.0, 0.11, 0.02)),
        };
        let between = between * person.appearance().height;
        let at = |offset: Vec3| place.to_affine().transform_point3(between + offset);
        let (wrists, ball) = ([at(Vec3::X * apart), at(Vec3::NEG_X * apart)], at(to_ball));
        let palms = match stroke {
            Stroke::Bump => at(Vec3::Y * 0.04),
            Stroke::Set => at(Vec3::new(0.0, 0.1, 0.12)),
        };
        touches.push(Touch { player: game.world.spawn((place, person)), wrists, ball, palms });
    }
    let outline = (0..=10).map(|ring| libm::sincosf(PI * ring as f32 / 10.0));
    let outline: Vec<_> =
        outline.map(|(sine, cosine)| [sine * BALL_RADIUS, -cosine * BALL_RADIUS]).collect();
    let panels = [WHITE, Vec3::new(0.85, 0.6, 0.03), Vec3::new(0.03, 0.12, 0.55)].map(|it| [it; 3]);
    let mut ball = Props::default();
    ball.lathe(Vec3::ZERO, 18, &outline, panels.as_flattened());
    game.world.spawn((Transform::IDENTITY, ball.into_instance("ball")?, Rally(touches)));
    Ok(())
}

pub(super) fn play(game: &mut Context) -> Result<()> {
    let round = FLIGHT * PLAYERS.len() as f32;
    let time = (super::seconds(game) % f64::from(round)) as f32;
    for (Rally(touches), ball) in &mut game.world.query::<(&Rally, &mut Transform)>() {
        let (last, flown) = ((time / FLIGHT) as usize, time % FLIGHT);
        let [from, to] = [last, last + 1].map(|index| touches[index % touches.len()].ball);
        let rise = 0.5 * GRAVITY * flown * (FLIGHT - flown);
        ball.translation = from.lerp(to, flown / FLIGHT) + Vec3::Y * rise;
        ball.rotation = turn(Vec3::new(0.6, 0.0, 0.8), 4.0 * PI * flown / FLIGHT);
        for (index, touch) in touches.iter().enumerate() {
            let since = (time - FLIGHT * index as f32 + WINDUP).rem_euclid(round) - WINDUP;
            // The hands dip, and rise through the point of the touch.
            let swing =
                Vec3::Y * 0.09 * libm::sinf((since / FOLLOW_THROUGH).clamp(-2.5, 1.0) * PI / 2.0);
            let mut person = game.world.get::<&mut Person>(touch.player).map_err(Error::other)?;
            person.look_at(ball.translation);
            for (side, wrist) in Side::BOTH.into_iter().zip(touch.wrists) {
                let is_playing = since < FOLLOW_THROUGH;
                person.reach(side, is_playing.then_some(wrist + swing));
                person.face_palm(side, is_playing.then_some(touch.palms + swing));
            }
        }
    }
    Ok(())
}
