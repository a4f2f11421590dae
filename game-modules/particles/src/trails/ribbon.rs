//! A trail's place at each step, and the smooth curve through those places.

use super::Trail;
use crate::{
    Blending,
    stepped::{RATE, Stepped},
    view::View,
};
use bunraku::{
    math::{DAffine3, DVec3},
    prelude::*,
};
use bytemuck::{Pod, Zeroable};
use std::collections::VecDeque;

// As in `trail.vert`.
const COVERS: u32 = 1;
const IS_BLADE: u32 = 2;
/// The steps over which the curve bends to meet the entity as it is drawn.
const HEAD_STEPS: f64 = 3.0;
/// The metres by which a straight piece may miss the curve.
const TOLERANCE: f64 = 0.0005;

/// A line across a ribbon, as in `trail.vert`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Rung {
    from: Vec3,
    age: f32,
    to: Vec3,
    follows_on: u32,
    color: Vec4,
    picture: Vec3,
    flags: u32,
}

struct Knot {
    step: u64,
    ends: [DVec3; 2],
    /// Whether it came here from the knot before, and whether that stretch is drawn.
    is_joined: bool,
    is_drawn: bool,
}

/// A Catmull-Rom curve over one step.
struct Curve([DVec3; 4]);

impl Curve {
    fn at(&self, t: f64) -> DVec3 {
        let [before, from, to, after] = self.0;
        let (start, end, chord) = ((to - before) / 2.0, (after - from) / 2.0, to - from);
        from + t * (start + t * (3.0 * chord - 2.0 * start - end + t * (start + end - 2.0 * chord)))
    }

    fn pieces(&self) -> f64 {
        let [before, from, to, after] = self.0;
        let bend = (before - 2.0 * from + to).length().max((from - 2.0 * to + after).length());
        (bend / (8.0 * TOLERANCE)).sqrt().ceil()
    }
}

/// What a frame draws a ribbon with.
pub(super) struct Showing<'a> {
    pub(super) view: &'a View,
    /// The instant, in steps.
    pub(super) now: f64,
    /// The entity as it is drawn, if it is still there.
    pub(super) owner: Option<DAffine3>,
    pub(super) picture: Vec3,
    pub(super) most_pieces: u32,
}

pub(super) struct Ribbon {
    /// As it was last seen.
    pub(super) trail: Trail,
    knots: VecDeque<Knot>,
}

impl Ribbon {
    pub(super) fn new(trail: &Trail) -> Self {
        Self { trail: trail.clone(), knots: VecDeque::new() }
    }

    /// It also notes the places that are not drawn, which shape the curve beside them.
    pub(super) fn extend(&mut self, trail: &Trail, place: &Stepped, step: u64) {
        self.trail.clone_from(trail);
        let ends = self.ends_at(&place.affine);
        let is_joined =
            !place.has_jumped && self.knots.back().is_some_and(|it| it.step + 1 == step);
        if ends.iter().all(|end| end.is_finite()) {
            self.knots.push_back(Knot {
                step,
                ends,
                is_joined,
                is_drawn: is_joined && trail.is_emitting,
            });
        }
    }

    /// Drops what had faded by `seconds`. Returns whether anything is left.
    pub(super) fn forget_the_faded(&mut self, seconds: f64) -> bool {
        let oldest = seconds * RATE - self.steps() - 2.0;
        while self.knots.pop_front_if(|knot| (knot.step as f64) < oldest).is_some() {}
        !self.knots.is_empty()
    }

    pub(super) fn head(&self) -> DVec3 {
        self.knots.back().map_or(DVec3::ZERO, |knot| knot.ends[0])
    }

    /// Adds its rungs, from the tail to the head.
    pub(super) fn lay(&self, showing: &Showing<'_>, rungs: &mut Vec<Rung>) {
        let (now, first, miss) = (showing.now, rungs.len(), self.miss(showing));
        let mut follows_on = false;
        for index in 1..self.knots.len() {
            let start = self.knots[index].step as f64 - 1.0;
            let (from, to) = ((now - self.steps() - start).max(0.0), (now - start).min(1.0));
            if !self.knots[index].is_drawn || from >= to {
                follows_on = false;
                continue;
            }
            let curves = self.curves(index);
            let pieces =
                (curves[0].pieces().max(curves[1].pieces()) as u32).clamp(1, showing.most_pieces);
            for piece in u32::from(follows_on)..=pieces {
                let t = from + (to - from) * f64::from(piece) / f64::from(pieces);
                let behind = now - start - t;
                let pull = (1.0 - behind / HEAD_STEPS).max(0.0).powi(2);
                let ends =
                    [0, 1].map(|end| showing.view.relative(curves[end].at(t) + miss[end] * pull));
                // A ribbon that has just begun has a soft end.
                let strength = if self.knots[index - 1].is_drawn { 1.0 } else { t as f32 };
                let rung = self.rung(ends, (behind / self.steps()) as f32, strength);
                rungs.push(Rung {
                    follows_on: follows_on.into(),
                    picture: showing.picture,
                    ..rung
                });
                follows_on = true;
            }
        }
        if let Some(width) = self.trail.width {
            widen(&mut rungs[first..], width, showing.view);
        }
    }

    fn steps(&self) -> f64 {
        f64::from(self.trail.seconds) * RATE
    }

    fn ends_at(&self, place: &DAffine3) -> [DVec3; 2] {
        self.trail.ends.map(|end| place.transform_point3(end.as_dvec3()))
    }

    /// Of both ends, on the way to knot `index`. A missing neighbour lies on a parabola.
    fn curves(&self, index: usize) -> [Curve; 2] {
        let (from, to) = (&self.knots[index - 1], &self.knots[index]);
        let before = index.checked_sub(2).filter(|_| from.is_joined).map(|at| &self.knots[at]);
        let after = self.knots.get(index + 1).filter(|knot| knot.is_joined);
        [0, 1].map(|end| {
            let (from, to) = (from.ends[end], to.ends[end]);
            let [before, after] = [before, after].map(|knot| knot.map(|it| it.ends[end]));
            let before =
                before.unwrap_or(after.map_or(2.0 * from - to, |it| 3.0 * (from - to) + it));
            Curve([before, from, to, after.unwrap_or(3.0 * (to - from) + before)])
        })
    }

    /// From the curve's head to the entity as it is drawn, which IK or springs may have moved.
    fn miss(&self, showing: &Showing<'_>) -> [DVec3; 2] {
        let index = self.knots.partition_point(|knot| (knot.step as f64) < showing.now - 1e-6);
        let head = self.knots.get(index).filter(|knot| index > 0 && knot.is_drawn);
        let Some((head, owner)) = head.zip(showing.owner) else { return [DVec3::ZERO; 2] };
        let (curves, drawn) = (self.curves(index), self.ends_at(&owner));
        [0, 1].map(|end| drawn[end] - curves[end].at(showing.now + 1.0 - head.step as f64))
    }

    fn rung(&self, [from, to]: [Vec3; 2], age: f32, strength: f32) -> Rung {
        let Trail { colors: [head, tail], blending, width, .. } = self.trail;
        let (age, color) = (age.clamp(0.0, 1.0), head.lerp(tail, age));
        let alpha = color.w.clamp(0.0, 1.0) * (1.0 - age) * (1.0 - age) * strength;
        let flags = (COVERS * u32::from(blending == Blending::Alpha))
            | (IS_BLADE * u32::from(width.is_none()));
        Rung { from, age, to, color: color.with_w(alpha), flags, ..Rung::zeroed() }
    }
}

/// Spreads the rungs of a cord, which have no length yet, across the line of sight.
fn widen(rungs: &mut [Rung], width: f32, view: &View) {
    let is_perspective = view.clip_from_world.row(3).w == 0.0;
    for strip in rungs.chunk_by_mut(|_, next| next.follows_on != 0) {
        let (mut previous, mut side) = (strip[0].from, Vec3::ZERO);
        for index in 0..strip.len() {
            let (middle, next) = (strip[index].from, strip[(index + 1).min(strip.len() - 1)].from);
            let sight = if is_perspective { middle } else { view.camera.forward() };
            let across = (next - previous).cross(sight).try_normalize().unwrap_or(side);
            // Where the path turns back, the ribbon must not twist.
            side = if across.dot(side) < 0.0 { -across } else { across };
            let half = side * width / 2.0 * (1.0 - strip[index].age).sqrt();
            (strip[index].from, strip[index].to, previous) = (middle - half, middle + half, middle);
        }
    }
}
