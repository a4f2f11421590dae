//! Finds the events that a step crossed.
//!
//! A step owns its end and not its beginning, so an event between two steps fires in one of them.
//! Only the first step after an entry or a seek owns its beginning too.

use super::Animator;
use super::machine::Machine;
use super::play::Play;
use crate::graph::StateId;
use crate::graph::bind::{BoundClip, BoundLayer};
use crate::graph::phase::{self, CYCLE, Phase};

/// An event that the last step crossed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FiredEvent<'a> {
    /// The event's name.
    pub name: &'a str,
    /// The state that played it.
    pub state: StateId,
    /// How many times it was crossed: 1, unless the step was longer than a cycle.
    pub count: u32,
    /// When in the step it was first crossed, from 0 to 1.
    pub at: f32,
    /// How much the clip, or all the clips in step with it, counted in the pose.
    pub weight: f32,
    /// Whether the state had been left and was fading out, as an interrupted attack is.
    pub outgoing: bool,
}

/// A [`FiredEvent`] with the indices of its clip and event in place of the name.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    clip: usize,
    event: usize,
    /// Whether it opens a cycle, and so comes after an event that closes one at the same instant.
    opens: bool,
    fired: FiredEvent<'static>,
}

impl Animator {
    /// The events of the last step, in order of time.
    pub fn events(&self) -> impl ExactSizeIterator<Item = FiredEvent<'_>> {
        self.crossings.iter().map(|crossing| FiredEvent {
            name: &self.graph.clips[crossing.clip].events[crossing.event].1,
            ..crossing.fired
        })
    }
}

/// Collects one layer's events.
pub(super) struct Listener<'a> {
    pub index: usize,
    pub layer: &'a BoundLayer,
    pub clips: &'a [BoundClip],
    pub weight: f32,
}

impl Listener<'_> {
    /// The newest gait speaks for all, since they are in step.
    pub(super) fn listen(&self, machine: &mut Machine, shares: &[f32], heard: &mut Vec<Crossing>) {
        let (first, current) = (machine.first_live(), machine.plays.len() - 1);
        let is_gait = |play: &Play| self.layer.states[play.state].gait;
        let gaits = machine.plays.iter().zip(shares).filter(|(play, _)| is_gait(play));
        let mut gait_share: f32 = gaits.map(|(_, share)| share).sum();
        for (index, play) in machine.plays.iter_mut().enumerate().skip(first).rev() {
            let share = if is_gait(play) { std::mem::take(&mut gait_share) } else { shares[index] };
            if self.weight > 0.0 && (share > 0.0 || index == current) {
                self.listen_to_play(play, share * self.weight, index != current, heard);
            }
            play.fresh &= play.span.phase[0] == play.span.phase[1];
        }
    }

    fn listen_to_play(&self, play: &Play, share: f32, outgoing: bool, heard: &mut Vec<Crossing>) {
        let (state, id) =
            (&self.layer.states[play.state], StateId { layer: self.index, state: play.state });
        if state.points.iter().all(|point| self.clips[point.clip].events.is_empty()) {
            return;
        }
        let mix = play.mix(state);
        let in_step: f32 =
            mix.iter().filter(|it| !state.points[it.0].own_pace).map(|it| it.1).sum();
        for (index, weight) in
            mix.iter().filter(|it| it.0 == play.lead || state.points[it.0].own_pace)
        {
            let (point, clip) = (&state.points[index], &self.clips[state.points[index].clip]);
            let weight = share * if point.own_pace { weight } else { in_step };
            let (places, loops) = play.span.of_point(state, point, clip);
            for (event, (place, _)) in clip.events.iter().enumerate() {
                let Some((count, at)) = crossings(places, *place, loops, play.fresh) else {
                    continue;
                };
                let fired = FiredEvent { name: "", state: id, count, at, weight, outgoing };
                let opens = *place == if places[1] < places[0] { CYCLE } else { 0 };
                let later = heard.partition_point(|it| (it.fired.at, it.opens) <= (at, opens));
                heard.insert(later, Crossing { clip: point.clip, event, opens, fired });
            }
        }
    }
}

/// How often a move crosses `event`, and the share of the move that comes before the first time.
fn crossings([from, to]: [Phase; 2], event: Phase, loops: bool, fresh: bool) -> Option<(u32, f32)> {
    // Reverse play is forward play in a mirrored clip.
    let (from, event) =
        if to < from { ([CYCLE - from, CYCLE - to], CYCLE - event) } else { ([from, to], event) };
    let (length, from) = (from[1] - from[0], if loops { phase::wrap(from[0]) } else { from[0] });
    let first = match event - from {
        0 if fresh => 0,
        ahead if ahead > 0 => ahead,
        ahead if loops => ahead + CYCLE,
        _ => return None,
    };
    if length == 0 || first > length {
        return None;
    }
    let count = if loops { 1 + (length - first) / CYCLE } else { 1 };
    Some((u32::try_from(count).unwrap_or(u32::MAX), first as f32 / length as f32))
}
