//! One game step of each person: travel, and the blends between orders.

use crate::body::Fitted;
use crate::expression::BLINK_SECONDS;
use crate::state::{Aim, Course, Layer, State, Swept};
use crate::{Person, Posture, grounding};
use bunraku::{STEP, prelude::*};
use bunraku_figure::{RUN_SPEED, WALK_SPEED};
use std::f32::consts::{PI, TAU};

/// The seconds that a blend takes: of the whole body on its feet and off them, of an arm, of the
/// head, and of the face.
const UPRIGHT_FADE: f32 = 0.3;
const RESTING_FADE: f32 = 0.8;
const REACH_FADE: f32 = 0.25;
const LOOK_FADE: f32 = 0.4;
const FACE_FADE: f32 = 0.2;
/// The share of the way to its target that the point looked at goes in a step.
const LOOK_EASE: f32 = 0.15;
/// In radians a second.
const EYE_SPEED: f32 = 6.0;
const TURN_SPEED: f32 = 5.0;
/// In metres a second squared: the most, and what an arrival is planned with.
const ACCELERATION: f32 = 5.0;
const BRAKING: f32 = 2.5;
/// This many metres from its goal, a person steps straight to it whichever way they face.
const LAST_STEP: f32 = 0.4;
/// The clock starts again before it loses precision.
const CLOCK_PERIOD: f32 = 1024.0;

pub(crate) fn system() -> System {
    let step_all = |game: &Context| {
        type Stepped<'a> = (&'a mut Person, &'a mut Transform, Option<&'a Parent>);
        for (person, place, parent) in &mut game.world.query::<Stepped<'_>>() {
            let Some((fitted, poser)) = &mut person.fitted else { continue };
            let state = &mut person.state;
            state.is_new = false;
            travel(state, fitted, place);
            if state.is_grounded
                && parent.is_none()
                && let Some(surface) = grounding::under(&*game.ground, place.translation)
            {
                place.translation.y = surface.height;
            }
            advance_layers(state, fitted, place.scale.z.abs());
            advance_face(state);
            advance_aim(&mut state.look, LOOK_FADE, LOOK_EASE);
            state.hands.iter_mut().for_each(|hand| advance_aim(hand, REACH_FADE, 1.0));
            if !state.is_at_rest() {
                poser.resting_in = None;
            }
        }
    };
    System::new("step people", step_all).reads::<Parent>().writes::<Person>().writes::<Transform>()
}

fn travel(state: &mut State, fitted: &Fitted, place: &mut Transform) {
    if state.wanted().is_some() {
        return state.speed.step_to(0.0);
    }
    let forward = place.rotation * Vec3::Z;
    let heading = libm::atan2f(forward.x, forward.z);
    let pace = fitted.pace() * place.scale.z.abs();
    let toward = |goal: Vec3| (goal - place.translation).with_y(0.0);
    let (way, top_speed, goal) = match state.course {
        Course::Stay => (forward, 0.0, None),
        Course::WalkTo(goal) => (toward(goal), WALK_SPEED * pace, Some(goal)),
        Course::RunTo(goal) => (toward(goal), RUN_SPEED * pace, Some(goal)),
        Course::Along(velocity) => (velocity, velocity.length(), None),
    };
    let left = goal.map_or(f32::INFINITY, |_| way.length());
    if let Some(goal) = goal.filter(|_| left <= state.speed.1 * STEP + 1e-3) {
        place.translation = goal.with_y(place.translation.y);
        state.course = Course::Stay;
        return state.speed.step_to(0.0);
    }
    let is_upright = |layer: &Layer| !layer.posture.as_ref().is_some_and(Posture::is_resting);
    if !state.layers.iter().all(is_upright) {
        return state.speed.approach(0.0, ACCELERATION * STEP);
    }

    let error = (libm::atan2f(way.x, way.z) - heading + PI).rem_euclid(TAU) - PI;
    let heading = heading + error.clamp(-TURN_SPEED * STEP, TURN_SPEED * STEP);
    let speed = top_speed.min((2.0 * BRAKING * left).sqrt()) * libm::cosf(error).max(0.2);
    state.speed.approach(speed, ACCELERATION * STEP);
    place.rotation = turn(Vec3::Y, heading);
    let direction = if left < LAST_STEP { way / left } else { place.rotation * Vec3::Z };
    place.translation += direction * (state.speed.1 * STEP).min(left);
}

/// A rotation that is the same on every machine, which the system's sine would not be.
pub(crate) fn turn(axis: Vec3, angle: f32) -> Quat {
    let (sine, cosine) = libm::sincosf(angle / 2.0);
    Quat::from_vec4((axis * sine).extend(cosine))
}

fn advance_layers(state: &mut State, fitted: &Fitted, scale: f32) {
    if let Some(next) = next_layer(state) {
        state.layers.push(next);
    }
    let is_resting =
        state.layers.iter().filter_map(|it| it.posture.as_ref()).any(Posture::is_resting);
    let seconds = if is_resting { RESTING_FADE } else { UPRIGHT_FADE };
    for layer in &mut state.layers {
        layer.fade.approach(1.0, STEP / seconds);
        match &layer.posture {
            Some(posture) => layer.time.cycle(STEP * state.tempo, fitted.motion(posture).seconds),
            None => {
                layer.time.cycle(STEP * fitted.gait(state.speed.1 / scale.max(1e-3)).cadence, 1.0);
            }
        }
    }
    let hidden = state.layers.iter().rposition(|layer| layer.fade.0 == 1.0).unwrap_or(0);
    state.layers.drain(..hidden);
}

/// The next stage on the way to what is wanted, if it is time for one.
fn next_layer(state: &State) -> Option<Layer> {
    /// A stage on the way is left once it has faded in this far.
    const PASSING: f32 = 0.8;
    let (top, wanted) = (state.layers.last()?, state.wanted());
    let now = top.posture.as_ref();
    let (way_up, way_down) =
        (now.and_then(Posture::threshold), wanted.and_then(Posture::threshold));
    let is_passing = now.is_some_and(Posture::is_resting) && top.fade.1 < PASSING;
    let next = way_up.or(way_down.filter(|way| Some(*way) != now)).or(wanted);
    let layer = || Layer { posture: next.cloned(), time: Swept::default(), fade: Swept::default() };
    (now != wanted && !is_passing).then(layer)
}

fn advance_face(state: &mut State) {
    state.clock.cycle(STEP * state.tempo, CLOCK_PERIOD);
    state.blink.approach(BLINK_SECONDS, STEP);
    state.eyes.step_to(state.eyes.1.move_towards(state.gaze, EYE_SPEED * STEP));
    if state.faces.iter().all(|(face, _)| *face != state.expression) {
        state.faces.push((state.expression.clone(), Swept::default()));
    }
    for (face, weight) in &mut state.faces {
        weight.approach((*face == state.expression).into(), STEP / FACE_FADE);
    }
    state.faces.retain(|(_, weight)| *weight != Swept::default());
}

fn advance_aim(aim: &mut Aim, fade: f32, ease: f32) {
    let (now, target) = (aim.point.1, aim.target.unwrap_or(aim.point.1));
    let eased = now.lerp(target, ease);
    if aim.weight.1 == 0.0 {
        aim.point = Swept::still(target);
    } else {
        let has_arrived = ease == 1.0 || eased.distance(target) < 1e-3 || eased == now;
        aim.point.step_to(if has_arrived { target } else { eased });
    }
    aim.weight.approach(aim.target.is_some().into(), STEP / fade);
}
