//! Stands, walks or runs on the spot, by the real clock.

use super::settings::{MOTIONS, Motion};
use bunraku::anim::Clip;
use bunraku::anim::graph::{Blend, Clock, Graph, Layer, Role, State};
use bunraku::prelude::*;
use bunraku_characters::Character;

const LAYER: &str = "preview";
const PACE: &str = "pace";
/// Seconds.
const FADE: f32 = 0.25;

/// `None` for a body with no clip that is named like an idle.
pub(super) fn character(body: &Model, motion: Motion) -> Result<Option<Character>> {
    let (mut layer, mut clip) = (Layer::new(LAYER), None);
    for ((name, _), role) in MOTIONS.iter().zip([Role::Idle, Role::Walk, Role::Run]) {
        clip = role.find(body.clips().iter().map(Clip::name)).first().copied().or(clip);
        let Some(clip) = clip else { return Ok(None) };
        layer = layer.state(State::clip(*name, clip).rate_parameter(PACE));
    }
    let graph = Graph::new().clock(Clock::Real).parameter(PACE, 1.0).layer(layer);
    let mut character = Character::new(graph.bind(body.skeleton(), body.clips())?, 0);
    play(&mut character, motion, 0.0);
    Ok(Some(character))
}

pub(super) fn steer(character: &mut Character, motion: Motion, is_still: bool) {
    play(character, motion, FADE);
    // Only a graph that the game has put in its place lacks the parameter.
    character.set(PACE, f32::from(!is_still)).ok();
}

fn play(character: &mut Character, motion: Motion, fade: f32) {
    let animator = character.animator_mut();
    let state = animator.graph().state(LAYER, MOTIONS[motion as usize].0);
    if let Some(state) = state.filter(|it| *it != animator.state(0)) {
        animator.play(state, fade, Blend::Crossfade);
    }
}
