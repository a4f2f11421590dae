//! When and where one emitter's particles were born. The work does not depend on their number.

use super::{Emitter, ParticleEffect, layer::Recipe};
use bunraku::{
    Random,
    math::{DAffine3, DVec3},
    prelude::*,
};
use std::{collections::VecDeque, ops::Range};

/// More than any frame can draw, and few enough that sums of them stay exact.
const MOST_AT_ONCE: f64 = 1e10;

/// An emitter's place in the world.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Place {
    pub(super) position: DVec3,
    pub(super) rotation: Quat,
    pub(super) scale: f32,
}

impl Place {
    pub(super) fn of(affine: &DAffine3) -> Self {
        let (scale, rotation, position) = affine.to_scale_rotation_translation();
        let rotation = rotation.as_quat().normalize();
        Self { position, rotation, scale: scale.abs().max_element() as f32 }
    }

    /// A flattened transform has no rotation, and emits nothing.
    pub(super) fn is_sound(&self) -> bool {
        self.position.is_finite() && self.rotation.is_finite() && self.scale.is_normal()
    }
}

/// An emitter's even motion over some game seconds.
#[derive(Clone)]
pub(super) struct Leg {
    seconds: Range<f64>,
    from: Place,
    to: Place,
}

impl Leg {
    pub(super) fn at(&self, time: f64) -> Place {
        let share = ((time - self.seconds.start) / self.duration()).clamp(0.0, 1.0);
        let position = self.from.position.lerp(self.to.position, share);
        Place {
            position,
            rotation: self.from.rotation.lerp(self.to.rotation, share as f32),
            ..self.to
        }
    }

    pub(super) fn velocity(&self) -> DVec3 {
        (self.to.position - self.from.position) / self.duration()
    }

    fn duration(&self) -> f64 {
        self.seconds.end - self.seconds.start
    }

    fn stands_with(&self, other: &Self) -> bool {
        [self.to, other.from, other.to] == [self.from; 3]
    }
}

/// Particles that were born at even intervals, or at once. A still emitter needs only one.
pub(super) struct Run {
    pub(super) leg: Leg,
    pub(super) first_key: u32,
    pub(super) count: u64,
    pub(super) first_birth: f64,
    pub(super) interval: f64,
}

impl Run {
    pub(super) fn birth(&self, index: u64) -> f64 {
        self.first_birth + index as f64 * self.interval
    }

    /// How many were born by `time`.
    pub(super) fn born_by(&self, time: f64) -> u64 {
        if time < self.first_birth {
            return 0;
        }
        let intervals =
            if self.interval > 0.0 { (time - self.first_birth) / self.interval } else { f64::MAX };
        (intervals as u64).saturating_add(1).min(self.count)
    }

    fn is_continued_by(&self, next: &Self) -> bool {
        self.leg.stands_with(&next.leg)
            && (self.interval - next.interval).abs() <= 1e-9 * self.interval
            && (self.birth(self.count) - next.first_birth).abs() < 1e-6
    }
}

/// The births of one layer.
pub(super) struct Flow {
    pub(super) runs: VecDeque<Run>,
    next_key: u32,
    /// How much more the rates must give before the next particle is due, from 0 to 1.
    wait: f64,
}

impl Flow {
    fn push(&mut self, leg: &Leg, count: u64, first_birth: f64, interval: f64) {
        let run = Run { leg: leg.clone(), first_key: self.next_key, count, first_birth, interval };
        self.next_key = self.next_key.wrapping_add(count as u32);
        match self.runs.back_mut() {
            _ if count == 0 => {}
            Some(last) if last.is_continued_by(&run) => last.count += count,
            _ => self.runs.push_back(run),
        }
    }

    /// `start` is when the emitter started.
    fn pour(&mut self, layer: &Recipe, leg: &Leg, start: f64, intensity: f64) {
        let [from, to] = layer.during.map(|time| start + f64::from(time));
        let (from, to) = (from.max(leg.seconds.start), to.min(leg.seconds.end));
        let by_travel = f64::from(layer.rate_per_metre) * leg.velocity().length();
        let rate = ((f64::from(layer.rate) + by_travel) * intensity).min(MOST_AT_ONCE);
        if rate > 0.0 && from < to {
            let beyond = rate * (to - from) - self.wait;
            let count = (beyond - 1e-9).ceil().max(0.0);
            self.push(leg, count as u64, from + self.wait / rate, rate.recip());
            self.wait = count - beyond;
        }
    }

    fn burst(&mut self, layer: &Recipe, leg: &Leg, start: f64, intensity: f64) {
        for [time, count] in &layer.bursts {
            let (first, period) = (start + f64::from(*time), layer.repeat.map(f64::from));
            let due_before = |time: f64| match period {
                Some(period) => ((time - first) / period).ceil() as u64,
                None => u64::from(first < time),
            };
            let count = (f64::from(*count) * intensity).min(MOST_AT_ONCE).round() as u64;
            for round in due_before(leg.seconds.start)..due_before(leg.seconds.end) {
                self.push(leg, count, first + round as f64 * period.unwrap_or(0.0), 0.0);
            }
        }
    }
}

/// The particles of one emitter.
pub(super) struct Stream {
    /// `None` once the emitter is gone.
    pub(super) owner: Option<Entity>,
    pub(super) effect: ParticleEffect,
    /// One for each layer.
    pub(super) flows: Vec<Flow>,
    /// Game seconds.
    pub(super) start: f64,
    /// The emitter as it was at `time`.
    pub(super) place: Place,
    pub(super) tint: Vec4,
    pub(super) time: f64,
    /// Sets its turbulence apart from that of its neighbours.
    pub(super) phase: f32,
}

impl Stream {
    pub(super) fn new(
        owner: Entity,
        emitter: &Emitter,
        place: Place,
        time: f64,
        seed: u64,
    ) -> Self {
        let (effect, mut random) = (emitter.effect.clone(), Random::new(seed));
        let flow = |_| Flow { runs: VecDeque::new(), next_key: random.bits() as u32, wait: 0.0 };
        let start = if emitter.is_prewarmed { time - effect.longest_life() } else { time };
        let mut stream = Self {
            owner: Some(owner),
            flows: effect.0.iter().map(flow).collect(),
            effect,
            start,
            place,
            tint: emitter.tint,
            time: start,
            phase: random.between(0.0..std::f32::consts::TAU),
        };
        stream.advance(emitter, place, false, time);
        stream
    }

    /// Notes the births up to `time`, by which the emitter has reached `place`.
    pub(super) fn advance(&mut self, emitter: &Emitter, place: Place, has_jumped: bool, time: f64) {
        let from = if has_jumped || !self.place.is_sound() { place } else { self.place };
        let leg = Leg { seconds: self.time..time, from, to: place };
        (self.place, self.tint, self.time) = (place, emitter.tint, time);
        if emitter.intensity > 0.0 && place.is_sound() && !leg.seconds.is_empty() {
            for (flow, layer) in self.flows.iter_mut().zip(&*self.effect.0) {
                flow.pour(layer, &leg, self.start, emitter.intensity.into());
                flow.burst(layer, &leg, self.start, emitter.intensity.into());
            }
        }
    }

    /// Drops the runs that had died out by `time`. Returns whether any are left.
    pub(super) fn forget_the_dead(&mut self, time: f64) -> bool {
        for (flow, layer) in self.flows.iter_mut().zip(&*self.effect.0) {
            let is_dead = |run: &mut Run| run.birth(run.count - 1) + f64::from(layer.life.1) < time;
            while flow.runs.pop_front_if(is_dead).is_some() {}
        }
        self.flows.iter().any(|flow| !flow.runs.is_empty())
    }
}
