//! One game step of each person: travel, and the blends between orders.

use crate::body::Fitted;
use crate::expression::BLINK_SECONDS;
use crate::footholds::{self, Progress, Stride};
use crate::posing::smooth;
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
const TURN_SPEED: f32 = 3.6;
/// In metres a second squared: the most, and what an arrival is planned with.
const ACCELERATION: f32 = 5.0;
const BRAKING: f32 = 2.5;
/// This many metres from its goal, a person steps straight to it whichever way they face.
const LAST_STEP: f32 = 0.4;
/// A point on the way is passed from this many metres, plus those of this many seconds.
const CORNER: [f32; 2] = [0.3, 0.12];
/// The clock starts again before it loses precision.
const CLOCK_PERIOD: f32 = 1024.0;

pub(crate) fn system() -> System {
    let step_all = |game: &Context| {
        type Stepped<'a> = (&'a mut Person, &'a mut Transform, Option<&'a Parent>);
        for (person, place, parent) in &mut game.world.query::<Stepped<'_>>() {
            let Some((fitted, poser)) = &mut person.fitted else { continue };
            let state = &mut person.state;
            state.is_new = false;
            let progress = travel(state, fitted, place);
            if state.is_grounded
                && parent.is_none()
                && let Some(surface) = grounding::under(&*game.ground, place.translation)
            {
                place.translation.y = surface.height;
            }
            advance_layers(state, fitted, place.scale.z.abs());
            advance_feet(state, fitted, place.scale.z.abs(), progress);
            advance_face(state);
            advance_aim(&mut state.look, LOOK_FADE, LOOK_EASE);
            for aim in state.hands.iter_mut().chain(&mut state.palms) {
                advance_aim(aim, REACH_FADE, 1.0);
            }
            if !state.is_at_rest() {
                poser.resting_in = None;
            }
        }
    };
    System::new("step people", step_all).reads::<Parent>().writes::<Person>().writes::<Transform>()
}

fn travel(state: &mut State, fitted: &Fitted, place: &mut Transform) -> Progress {
    if state.wanted().is_some() {
        state.speed.step_to(0.0);
        return Progress::default();
    }
    let forward = place.rotation * Vec3::Z;
    let (pace, start) = (fitted.pace() * place.scale.z.abs(), place.translation);
    let (top_speed, goal) = match state.course {
        Course::Stay => (0.0, None),
        Course::WalkTo(goal) => (WALK_SPEED * pace, Some(goal)),
        Course::RunTo(goal) => (RUN_SPEED * pace, Some(goal)),
        Course::Along(velocity) => (velocity.length(), None),
    };
    let (way, left) = match (goal, state.course) {
        (Some(goal), _) => next_leg(state, start, goal),
        (None, Course::Along(velocity)) => (velocity, f32::INFINITY),
        (None, _) => (forward, f32::INFINITY),
    };
    if let Some(goal) = goal.filter(|_| left <= state.speed.1 * STEP + 1e-3) {
        place.translation = goal.with_y(start.y);
        state.course = Course::Stay;
        state.speed.step_to(0.0);
        return Progress::default();
    }
    let is_upright = |layer: &Layer| !layer.posture.as_ref().is_some_and(Posture::is_resting);
    if !state.layers.iter().all(is_upright) {
        state.speed.approach(0.0, ACCELERATION * STEP);
        return Progress::default();
    }

    let heading = libm::atan2f(forward.x, forward.z);
    let error = (libm::atan2f(way.x, way.z) - heading + PI).rem_euclid(TAU) - PI;
    let most = TURN_SPEED * STEP * footholds::freedom(&state.feet, error);
    let turned = error.clamp(-most, most);
    // Slow enough in a bend that it is tighter than the circle around the next point.
    let bend = goal.map_or(f32::INFINITY, |_| 1.2 * way.length() / error.abs().clamp(0.01, 1.0));
    let speed = top_speed.min((2.0 * BRAKING * left).sqrt()) * libm::cosf(error).max(0.3);
    state.speed.approach(speed.min(bend), ACCELERATION * STEP);
    place.rotation = turn(Vec3::Y, heading + turned);
    let direction = if left < LAST_STEP { way / left } else { place.rotation * Vec3::Z };
    let moved = direction * (state.speed.1 * STEP).min(left);
    place.translation += moved;
    Progress { moved: place.rotation.conjugate() * moved, turned, turn_left: error - turned }
}

/// Drops the points that are passed. Returns the level way to the next, and the metres to the goal.
fn next_leg(state: &mut State, start: Vec3, goal: Vec3) -> (Vec3, f32) {
    let level = |from: Vec3, to: &Vec3| (*to - from).with_y(0.0);
    let corner = CORNER[0] + CORNER[1] * state.speed.1;
    let passed = state.route.iter().take_while(|it| level(start, it).length() < corner).count();
    state.route.drain(..passed);
    let points = state.route.iter().chain([&goal]);
    let (_, left) =
        points.fold((start, 0.0), |(from, sum), to| (*to, sum + level(from, to).length()));
    (level(start, state.route.first().unwrap_or(&goal)), left)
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

fn advance_feet(state: &mut State, fitted: &Fitted, scale: f32, mut progress: Progress) {
    let scale = scale.max(1e-3);
    let stride = state.layers.last().filter(|layer| layer.posture.is_none()).map(|layer| {
        [0.0, 1.0].map(|instant| {
            let speed = state.speed.at(instant) / scale;
            let gait = fitted.gait(speed);
            Stride {
                phase: layer.time.at(instant) + state.head_start(),
                running: gait.running,
                length: speed / gait.cadence * smooth(layer.fade.at(instant)),
            }
        })
    });
    progress.moved /= scale;
    footholds::advance(&mut state.feet, stride, progress);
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
