//! One visit to a state.

use super::{Dice, Inputs};
use crate::graph::RootMotion;
use crate::graph::bind::{BoundClip, BoundPoint, BoundState, Mix};
use crate::graph::movement::catch_up;
use crate::graph::phase::{self, CYCLE, Phase};
use crate::pose::share;
use serde::{Deserialize, Serialize};

/// Counters stop here, after 17 years, so that their differences cannot overflow.
pub(super) const END_OF_TIME: Phase = 1 << 61;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Play {
    pub state: usize,
    /// The variant or, in a blend, the point whose events fire in this cycle.
    pub lead: usize,
    pub span: Span,
    /// Seconds since it was entered, at both ends of the last step.
    pub age: [f32; 2],
    /// The seconds that it takes to fade in.
    pub fade: f32,
    /// Cycles in either direction, which go on counting past the end of a clip that plays once.
    pub played: Phase,
    /// Whether it has yet to move, so that an event at its very start is still to fire.
    pub fresh: bool,
}

/// What decides a state's pose, at both ends of a step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Span {
    /// The first is within a cycle; a loop's second is not wrapped.
    pub phase: [Phase; 2],
    /// The clock of points that keep their own pace.
    pub seconds: [Phase; 2],
    pub place: [[f32; 2]; 2],
}

impl Span {
    /// Where a point's clip is, in its own cycles, and whether it loops.
    pub(super) fn of_point(
        &self,
        state: &BoundState,
        point: &BoundPoint,
        clip: &BoundClip,
    ) -> ([Phase; 2], bool) {
        if point.own_pace {
            let cycles = |seconds: Phase| (seconds as f64 / f64::from(clip.seconds)) as Phase;
            (self.seconds.map(|seconds| cycles(seconds).clamp(-END_OF_TIME, END_OF_TIME)), true)
        } else if state.once {
            (self.phase.map(|phase| phase.clamp(0, CYCLE)), false)
        } else {
            (self.phase.map(|phase| phase + point.offset), true)
        }
    }
}

impl Play {
    pub(super) fn new(index: usize, state: &BoundState, inputs: &Inputs, dice: &mut Dice) -> Self {
        let has_variants = !state.is_blend() && state.points.len() > 1;
        let lead = if has_variants { dice.roll(state.points.len() as u64) as usize } else { 0 };
        let place = [state.place(&inputs.parameters, inputs.scale); 2];
        let span = Span { phase: [0; 2], seconds: [0; 2], place };
        let mut play =
            Self { state: index, lead, span, age: [0.0; 2], fade: 0.0, played: 0, fresh: true };
        let is_reversed = state.rate(&inputs.parameters) < 0.0;
        play.put(state, state.start.unwrap_or(if is_reversed { CYCLE } else { 0 }), inputs);
        if state.random_start {
            play.put(state, dice.roll(CYCLE as u64) as Phase, inputs);
            play.span.seconds = [dice.roll(64 * CYCLE as u64) as Phase; 2];
        }
        play.elect(state, play.mix(state));
        play
    }

    /// Jumps to a place in `0..=CYCLE`.
    pub(super) fn put(&mut self, state: &BoundState, place: Phase, inputs: &Inputs) {
        let behind = if state.rate(&inputs.parameters) < 0.0 { CYCLE - place } else { place };
        self.played = if state.once { behind } else { 0 };
        (self.span.phase, self.fresh) = ([place; 2], true);
    }

    pub(super) fn resting_phase(&self, state: &BoundState) -> Phase {
        let phase = self.span.phase[1];
        if state.once { phase.clamp(0, CYCLE) } else { phase::wrap(phase) }
    }

    pub(super) fn mix(&self, state: &BoundState) -> Mix {
        state.mix(self.lead, self.span.place[1])
    }

    /// Begins a step, in which it does not move yet, and returns the weights of its points.
    pub(super) fn begin(&mut self, state: &BoundState, inputs: &Inputs, seconds: f32) -> Mix {
        let has_wrapped = !(0..CYCLE).contains(&self.span.phase[1]);
        let (from, mut to) = (self.span.place[1], state.place(&inputs.parameters, inputs.scale));
        if seconds <= 0.0 {
            to = from;
        } else if state.smoothing > 0.0 {
            let share = catch_up(state.smoothing, seconds);
            let ease = |from: f32, to: f32| {
                if (to - from).abs() < 1e-5 { to } else { from + (to - from) * share }
            };
            to = [ease(from[0], to[0]), ease(from[1], to[1])];
        }
        let phase = [self.resting_phase(state); 2];
        self.span = Span { phase, seconds: [self.span.seconds[1]; 2], place: [from, to] };
        self.age = [self.age[1], self.age[1] + seconds];
        let mix = self.mix(state);
        let leads = |(point, _): (usize, f32)| point == self.lead && !state.points[point].own_pace;
        if has_wrapped && !state.once || !mix.iter().any(leads) {
            self.elect(state, mix);
        }
        mix
    }

    /// The lead changes only between cycles, or when it has no weight left: two clips' footsteps are
    /// a little apart, and a change between them would sound twice or not at all.
    fn elect(&mut self, state: &BoundState, mix: Mix) {
        let rank =
            |&(point, weight): &(usize, f32)| weight + f32::from(!state.points[point].own_pace);
        if let Some((point, _)) = mix.iter().max_by(|a, b| rank(a).total_cmp(&rank(b))) {
            self.lead = point;
        }
    }

    /// Moves by `cycles`, and the points that keep their own pace by `seconds`.
    pub(super) fn go(&mut self, state: &BoundState, cycles: f64, seconds: f64) {
        let (step, span) = (phase::from_cycles(cycles), &mut self.span);
        span.phase[1] = span.phase[0] + step;
        span.phase[1] = if state.once { span.phase[1].clamp(0, CYCLE) } else { span.phase[1] };
        span.seconds[1] =
            (span.seconds[0] + phase::from_cycles(seconds)).clamp(-END_OF_TIME, END_OF_TIME);
        self.played = (self.played + step.abs()).min(END_OF_TIME);
    }

    pub(super) fn has_faded_in(&self) -> bool {
        self.age[1] >= self.fade
    }

    pub(super) fn age_at(&self, fraction: f32) -> f32 {
        lerp(self.age, fraction)
    }

    /// Its weight against the plays before it, which eases in and out.
    pub(super) fn weight_at(&self, fraction: f32) -> f32 {
        let age = self.age_at(fraction);
        let t = if age >= self.fade { 1.0 } else { share(age / self.fade) };
        t * t * (3.0 - 2.0 * t)
    }

    /// The exact mean of that weight over the last step, so that travel does not depend on steps.
    pub(super) fn mean_weight(&self) -> f32 {
        if self.age[0] >= self.fade || self.age[1] <= self.age[0] {
            return self.weight_at(1.0);
        }
        let [from, to] = self.age.map(|age| f64::from(age) / f64::from(self.fade));
        let area = |t: f64| if t < 1.0 { t * t * t * (1.0 - t / 2.0) } else { t - 0.5 };
        share(((area(to) - area(from)) / (to - from)) as f32)
    }

    /// The root motion of its last step.
    pub(super) fn root_motion(&self, state: &BoundState, clips: &[BoundClip]) -> RootMotion {
        let mut total = RootMotion::NONE;
        for (index, weight) in self.mix(state).iter() {
            let (point, clip) = (&state.points[index], &clips[state.points[index].clip]);
            if let Some(track) = &clip.track {
                let places = self.span.of_point(state, point, clip).0;
                total = total.plus(track.between(places, state.root_motion), weight);
            }
        }
        total
    }
}

/// Exact at both ends.
pub(super) fn lerp([from, to]: [f32; 2], fraction: f32) -> f32 {
    if fraction >= 1.0 { to } else { from + (to - from) * fraction }
}
