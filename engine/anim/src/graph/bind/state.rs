//! States, with their clips placed and measured.

use super::layer::exits;
use super::space::Space;
use super::stride::Stride;
use super::{Binder, Mix, ParameterId};
use crate::graph::phase::{self, Phase};
use crate::graph::{Layer, Point, RootMode, State};
use glam::Vec2;

/// How many times its own pace a gait may reach; beyond that the feet slide.
const FASTEST_GAIT: f32 = 4.0;
/// A gait that cannot be measured is taken to be this much faster than the point before it.
const ASSUMED_SPEED_STEP: f32 = 1.5;

#[derive(Debug)]
pub(in crate::graph) struct BoundState {
    pub name: String,
    /// The variants, or the points of the blend.
    pub points: Vec<BoundPoint>,
    /// None unless it is a blend.
    space: Option<Space>,
    parameters: Vec<usize>,
    pub smoothing: f32,
    pub once: bool,
    rate: f32,
    rate_parameter: Option<usize>,
    pub start: Option<Phase>,
    pub random_start: bool,
    pub gait: bool,
    pub root_motion: RootMode,
    pub terminal: bool,
    pub exits: Vec<usize>,
}

#[derive(Debug)]
pub(in crate::graph) struct BoundPoint {
    pub clip: usize,
    /// The clip whose first frame an additive layer subtracts.
    pub reference: usize,
    /// The length of its clip's cycle.
    seconds: f32,
    pub offset: Phase,
    pub own_pace: bool,
    /// The ground that a cycle of a gait covers, to the right and forward.
    pub stride: Vec2,
}

impl BoundState {
    pub(in crate::graph) fn is_blend(&self) -> bool {
        self.space.is_some()
    }

    pub(super) fn places(&self) -> &[Vec2] {
        self.space.as_ref().map_or(&[], |space| &space.places)
    }

    pub(in crate::graph) fn rate(&self, parameters: &[f32]) -> f32 {
        self.rate * self.rate_parameter.map_or(1.0, |parameter| parameters[parameter])
    }

    /// Where the parameters put the blend. A gait reads speeds in the model's units.
    pub(in crate::graph) fn place(&self, parameters: &[f32], scale: f32) -> [f32; 2] {
        let mut place = [0.0; 2];
        for (value, &parameter) in place.iter_mut().zip(&self.parameters) {
            let is_speed = self.gait && parameter <= ParameterId::VELOCITY_FORWARD.0;
            *value = parameters[parameter] / if is_speed { scale } else { 1.0 };
        }
        place
    }

    /// Gaits in a plane favour clips with short cycles, and so short strides, by as much as makes the
    /// blended stride point the way of the blended velocity.
    pub(in crate::graph) fn mix(&self, variant: usize, place: [f32; 2]) -> Mix {
        match &self.space {
            Some(space) if self.gait && self.parameters.len() == 2 => {
                let point = |index: usize| Some(&self.points[index]).filter(|it| !it.own_pace);
                space.mix(place.into()).skewed(|index| Some(1.0 / point(index)?.seconds))
            }
            Some(space) => space.mix(place.into()),
            None if self.points.is_empty() => Mix::default(),
            None => Mix::one(variant),
        }
    }

    /// Cycles a second at rate 1, for a ground speed in the model's units.
    pub(in crate::graph) fn cadence(&self, mix: Mix, speed: f32) -> f32 {
        let (mut total, mut seconds, mut stride) = (0.0, 0.0, Vec2::ZERO);
        for (point, weight) in mix.iter().map(|(index, weight)| (&self.points[index], weight)) {
            if !point.own_pace {
                total += weight;
                seconds += weight * point.seconds;
                stride += weight * point.stride;
            }
        }
        if seconds <= 0.0 {
            let point = self.points.iter().find(|point| !point.own_pace).or(self.points.first());
            return point.map_or(1.0, |point| 1.0 / point.seconds);
        }
        let (natural, length) = (total / seconds, stride.length());
        if length > 0.0 { (speed.abs() / length).min(FASTEST_GAIT * natural) } else { natural }
    }
}

impl Binder<'_> {
    pub(super) fn state(&mut self, layer_at: &str, layer: &Layer, state: &State) -> BoundState {
        let at = format!("{layer_at}.states[{:?}]", state.name);
        let (points, places) = self.points(&at, state);
        let is_held = state.rate == 0.0;
        BoundState {
            name: state.name.clone(),
            points,
            space: (!state.points.is_empty()).then(|| Space::new(places, state.blend.len())),
            parameters: state.blend.iter().map(|name| self.parameter(name)).collect(),
            smoothing: state.smoothing,
            once: state.once || is_held,
            rate: state.rate,
            rate_parameter: state.rate_parameter.as_ref().map(|name| self.parameter(name)),
            start: state.start.map(|start| phase::from_cycles(start.into())),
            random_start: state.random_start,
            gait: state.gait && !is_held,
            root_motion: state.root_motion,
            terminal: state.terminal,
            exits: if state.terminal { Vec::new() } else { exits(layer, &state.name) },
        }
    }

    fn points(&mut self, at: &str, state: &State) -> (Vec<BoundPoint>, Vec<Vec2>) {
        let reference = state.reference.as_ref();
        let reference = reference.and_then(|name| self.clip(&format!("{at}.reference"), name));
        let (mut points, mut places, mut speed) = (Vec::new(), Vec::new(), 0.0);
        for (at, clip_at, point) in authored_points(at, state) {
            let Some(clip) = self.clip(&clip_at, &point.clip) else { continue };
            let stride = match state.gait {
                true => self.gait_stride(&at, state, &point, clip, speed + ASSUMED_SPEED_STEP),
                false => Stride::default(),
            };
            speed = stride.velocity.length();
            let place = match (&point.at[..], state.blend.len()) {
                (&[x, y], _) => Vec2::new(x, y),
                (&[x], _) => Vec2::new(x, 0.0),
                (_, 2) => stride.velocity,
                _ => Vec2::new(speed, 0.0),
            };
            if !state.points.is_empty() && places.contains(&place) {
                let problem = "its speed puts it at the same place as an earlier point";
                self.faults.error(&at, problem, "give it `at` or `speed`, or remove it");
            }
            places.push(place);
            points.push(BoundPoint {
                clip,
                reference: reference.unwrap_or(clip),
                seconds: self.clips[clip].seconds,
                offset: phase::from_cycles(point.offset.unwrap_or(stride.mid_stance).into()),
                own_pace: point.own_pace || state.gait && speed == 0.0,
                stride: stride.velocity * self.clips[clip].seconds,
            });
        }
        (points, places)
    }

    /// The measured stride, at the authored speed if there is one.
    fn gait_stride(
        &mut self,
        at: &str,
        state: &State,
        point: &Point,
        clip: usize,
        assumed: f32,
    ) -> Stride {
        let measured = Stride::measure(&self.clips[clip], self.skeleton, &self.feet, self.size());
        if measured.is_some_and(|it| it.travels) && state.root_motion == RootMode::Off {
            let problem = format!("{:?} travels, so the body will leave its position", point.clip);
            self.faults.warn(at, problem, "set the state's `root_motion`");
        }
        if measured.is_none() && point.speed.is_none() {
            let problem = format!("no feet are known, so its speed is taken to be {assumed}");
            self.faults.warn(at, problem, "give its `speed`, or the graph's `feet`");
        }
        let stride =
            measured.unwrap_or(Stride { velocity: Vec2::Y * assumed, ..Stride::default() });
        let velocity = point.speed.map(|speed| stride.velocity.normalize_or(Vec2::Y) * speed);
        Stride { velocity: velocity.unwrap_or(stride.velocity), ..stride }
    }
}

/// A state's points, or its variants as points, each after its own path and its clip's.
fn authored_points(at: &str, state: &State) -> Vec<(String, String, Point)> {
    let variants = state.clips.iter().enumerate().map(|(index, clip)| {
        let (at, mut point) = (format!("{at}.clips[{index}]"), Point::new(clip));
        point.speed = state.speed;
        (at.clone(), at, point)
    });
    let points = state.points.iter().enumerate().map(|(index, point)| {
        (format!("{at}.points[{index}]"), format!("{at}.points[{index}].clip"), point.clone())
    });
    variants.chain(points).collect()
}
