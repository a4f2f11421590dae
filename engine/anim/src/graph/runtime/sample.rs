//! The pose at any instant of the last step.

use super::Animator;
use super::machine::{Inertia, Machine};
use super::play::{Play, Span, lerp};
use crate::graph::bind::{BoundLayer, BoundPoint, BoundState};
use crate::graph::{BoundGraph, RootMode, phase};
use crate::pose::{Decay, Handover, share};
use crate::{Pose, Skeleton};

/// Working memory for [`Animator::sample`]. One for each thread serves all characters and rigs.
#[derive(Clone, Debug)]
pub struct Scratch {
    layer: Pose,
    spare: Spare,
    handover: Handover,
}

#[derive(Clone, Debug)]
struct Spare {
    play: Pose,
    point: Pose,
}

impl Scratch {
    /// Has room for this skeleton, and grows if it meets a larger one.
    pub fn new(skeleton: &Skeleton) -> Self {
        let [layer, play, point, old_before, old, new, new_after] =
            [(); 7].map(|()| Pose::rest(skeleton));
        let handover = Handover { old_before, old, new, new_after };
        Self { layer, spare: Spare { play, point }, handover }
    }
}

impl Animator {
    /// Writes the pose at `fraction` of the last step: 0 is its beginning and 1 its end. States with
    /// root motion play in place.
    pub fn sample(&self, fraction: f32, scratch: &mut Scratch, pose: &mut Pose) {
        let (graph, fraction) = (&*self.graph, share(fraction));
        let Scratch { layer: layer_pose, spare, handover } = scratch;
        let mut layers = graph.layers.iter().zip(&self.progress.machines).peekable();
        let is_opaque = |(layer, machine): &(&BoundLayer, &Machine)| {
            !layer.additive && !layer.masked && machine.weight == [1.0; 2]
        };
        match layers.next_if(is_opaque) {
            Some((layer, machine)) => {
                Sampler { graph, layer, empty: &graph.rest }
                    .machine(machine, fraction, spare, handover, pose);
            }
            None => pose.clone_from(&graph.rest),
        }
        for (layer, machine) in layers {
            let weight = lerp(machine.weight, fraction);
            if weight <= 0.0
                || machine.plays.iter().all(|it| layer.states[it.state].points.is_empty())
            {
                continue;
            }
            let empty = if layer.additive { &graph.no_difference } else { &*pose };
            Sampler { graph, layer, empty }.machine(machine, fraction, spare, handover, layer_pose);
            match layer.additive {
                true => pose.add_masked(layer_pose, &layer.mask, weight),
                false => pose.blend_masked(layer_pose, &layer.mask, weight),
            }
        }
    }
}

struct Sampler<'a> {
    graph: &'a BoundGraph,
    layer: &'a BoundLayer,
    /// The pose of a state with no clips.
    empty: &'a Pose,
}

impl Sampler<'_> {
    fn machine(
        &self,
        machine: &Machine,
        fraction: f32,
        spare: &mut Spare,
        handover: &mut Handover,
        out: &mut Pose,
    ) {
        let (frozen, live) = machine.plays.split_at(machine.first_live());
        self.play(&live[0], &live[0].span, fraction, &mut spare.point, out);
        if let Some(Inertia { old_step, new_span, new_step, .. }) = machine.inertia {
            for (fraction, old) in [(0.0, &mut handover.old_before), (1.0, &mut handover.old)] {
                self.play(&frozen[0], &frozen[0].span, fraction, &mut spare.point, old);
                self.fade_in(&frozen[1..], fraction, spare, old);
            }
            self.play(&live[0], &new_span, 0.0, &mut spare.point, &mut handover.new);
            self.play(&live[0], &new_span, 1.0, &mut spare.point, &mut handover.new_after);
            let (elapsed, duration) = (live[0].age_at(fraction), live[0].fade);
            out.inertialize(handover, Decay { old_step, new_step, elapsed, duration });
        }
        self.fade_in(&live[1..], fraction, spare, out);
    }

    fn fade_in(&self, plays: &[Play], fraction: f32, spare: &mut Spare, out: &mut Pose) {
        for play in plays {
            self.play(play, &play.span, fraction, &mut spare.point, &mut spare.play);
            out.blend(&spare.play, play.weight_at(fraction));
        }
    }

    fn play(&self, play: &Play, span: &Span, fraction: f32, spare: &mut Pose, out: &mut Pose) {
        let state = &self.layer.states[play.state];
        let place = [0, 1].map(|axis| lerp(span.place.map(|place| place[axis]), fraction));
        let mut points = state.mix(play.lead, place).iter();
        let Some((first, mut total)) = points.next() else { return out.clone_from(self.empty) };
        self.point(state, &state.points[first], span, fraction, out);
        for (point, weight) in points {
            self.point(state, &state.points[point], span, fraction, spare);
            total += weight;
            out.blend(spare, weight / total);
        }
    }

    fn point(
        &self,
        state: &BoundState,
        point: &BoundPoint,
        span: &Span,
        fraction: f32,
        out: &mut Pose,
    ) {
        let clip = &self.graph.clips[point.clip];
        let (places, loops) = span.of_point(state, point, clip);
        let place = phase::between(places, fraction);
        let place = if loops { phase::wrap(place) } else { place };
        clip.clip.sample(phase::to_cycles(place) * clip.clip.duration(), out);
        if state.root_motion != RootMode::Off
            && let (Some(root), Some(track)) = (&self.graph.root, &clip.track)
        {
            root.hold_in_place(out, track.at(place, state.root_motion));
        }
        if self.layer.additive {
            out.subtract(&self.graph.clips[point.reference].first_frame);
        }
    }
}
