//! All that decides a person's pose, as plain data.

use crate::expression::{BLINK_SECONDS, closure, since_seeded_blink};
use crate::{Appearance, Body, Expression, Posture};
use bunraku::{Random, StateHasher, prelude::*};
use serde::{Deserialize, Serialize};
use std::ops::{Add, Mul, Sub};

/// A value before and after the last step, for the frames that fall between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Swept<T>(pub T, pub T);

impl<T> Swept<T>
where
    T: Copy + PartialEq + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    pub(crate) fn still(value: T) -> Self {
        Self(value, value)
    }

    pub(crate) fn step_to(&mut self, value: T) {
        *self = Self(self.1, value);
    }

    pub(crate) fn at(self, fraction: f32) -> T {
        self.1 - (self.1 - self.0) * (1.0 - fraction.clamp(0.0, 1.0))
    }

    pub(crate) fn is_still(self) -> bool {
        self.0 == self.1
    }
}

impl Swept<f32> {
    /// Steps toward `goal` by no more than `most`.
    pub(crate) fn approach(&mut self, goal: f32, most: f32) {
        self.step_to(goal.clamp(self.1 - most, self.1 + most));
    }

    /// Steps on by `amount`, and keeps the pair within about one `period`.
    pub(crate) fn cycle(&mut self, amount: f32, period: f32) {
        let now = if period > 0.0 { self.1 % period } else { 0.0 };
        *self = Self(now, if period > 0.0 { now + amount } else { now });
    }
}

/// A movement that fades in over those before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Layer {
    /// `None` is the gait of one who travels, whose time counts strides.
    pub posture: Option<Posture>,
    pub time: Swept<f32>,
    pub fade: Swept<f32>,
}

/// A point that draws the head, a hand or a palm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Aim {
    pub target: Option<Vec3>,
    pub point: Swept<Vec3>,
    pub weight: Swept<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Course {
    Stay,
    WalkTo(Vec3),
    RunTo(Vec3),
    Along(Vec3),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct State {
    /// Until its first step, a person takes each order at once.
    pub is_new: bool,
    pub body: Body,
    pub seed: u32,
    pub tempo: f32,
    pub is_grounded: bool,
    pub posture: Posture,
    pub expression: Expression,
    pub course: Course,
    /// The points to pass on the way to the course's goal.
    pub route: Vec<Vec3>,
    pub speed: Swept<f32>,
    /// Each is a [`Foothold`](crate::footholds::Foothold).
    pub feet: [Swept<Vec3>; 2],
    /// Seconds at the tempo, which time blinks and speech.
    pub clock: Swept<f32>,
    /// Seconds into a blink that was asked for.
    pub blink: Swept<f32>,
    pub gaze: Vec2,
    pub eyes: Swept<Vec2>,
    /// Each expression that shows, with its weight.
    pub faces: Vec<(Expression, Swept<f32>)>,
    pub appearance: Appearance,
    pub look: Aim,
    pub hands: [Aim; 2],
    pub palms: [Aim; 2],
    /// Never empty. The first is at full weight.
    pub layers: Vec<Layer>,
}

impl State {
    pub(crate) fn new(appearance: Appearance) -> Self {
        let mut state = Self {
            is_new: true,
            body: Body::default(),
            seed: 0,
            tempo: 1.0,
            is_grounded: true,
            posture: Posture::default(),
            expression: Expression::default(),
            course: Course::Stay,
            route: Vec::new(),
            speed: Swept::default(),
            feet: Default::default(),
            clock: Swept::default(),
            blink: Swept::still(BLINK_SECONDS),
            gaze: Vec2::ZERO,
            eyes: Swept::default(),
            faces: Vec::new(),
            appearance,
            look: Aim::default(),
            hands: [Aim::default(); 2],
            palms: [Aim::default(); 2],
            layers: Vec::new(),
        };
        state.skip_transitions();
        state
    }

    /// The posture to be in, or `None` to be under way.
    pub(crate) fn wanted(&self) -> Option<&Posture> {
        (self.course == Course::Stay && self.speed.1 == 0.0).then_some(&self.posture)
    }

    pub(crate) fn skip_transitions(&mut self) {
        let posture = self.wanted().cloned();
        let same = self.layers.last().filter(|layer| layer.posture == posture);
        let time = same.map(|layer| layer.time).unwrap_or_default();
        self.layers = vec![Layer { posture, time, fade: Swept::still(1.0) }];
        self.faces = vec![(self.expression.clone(), Swept::still(1.0))];
        (self.eyes, self.feet) = (Swept::still(self.gaze), Default::default());
        for aim in self.hands.iter_mut().chain(&mut self.palms).chain([&mut self.look]) {
            aim.point = Swept::still(aim.target.unwrap_or_default());
            aim.weight = Swept::still(aim.target.is_some().into());
        }
    }

    /// Every posture that may show before the next order.
    pub(crate) fn postures_in_use(&self) -> impl Iterator<Item = &Posture> {
        static GAIT: [Posture; 3] = [Posture::Stand, Posture::Walk, Posture::Run];
        let shown = || self.layers.iter().map(|layer| layer.posture.as_ref());
        let travels = shown().chain([self.wanted()]).any(|posture| posture.is_none());
        let postures = shown().flatten().chain([&self.posture]);
        let settled = !travels && shown().all(|it| it == self.wanted());
        let ways = postures.clone().filter_map(Posture::threshold).filter(move |_| !settled);
        postures
            .chain(ways.map(|way| -> &Posture { way }))
            .chain(GAIT.iter().filter(move |_| travels))
    }

    /// The share of each loop by which it is ahead, so that people are out of step.
    pub(crate) fn head_start(&self) -> f32 {
        Random::new(self.seed.into()).between(0.0..1.0)
    }

    /// How far the eyes are shut.
    pub(crate) fn lids(&self, fraction: f32) -> f32 {
        let seeded = since_seeded_blink(self.seed, self.clock.at(fraction));
        closure(seeded).max(closure(self.blink.at(fraction)))
    }

    /// Whether it kneels, sits or lies, with no blend under way.
    pub(crate) fn is_off_its_feet(&self) -> bool {
        matches!(&self.layers[..], [only] if only.posture.as_ref().is_some_and(Posture::is_resting))
    }

    /// Whether the last step changed nothing that shows, but for the lids.
    pub(crate) fn is_at_rest(&self) -> bool {
        let is_quiet = |(face, weight): &(Expression, Swept<f32>)| {
            weight.is_still() && (*face != Expression::Talking || self.clock.is_still())
        };
        self.layers
            .iter()
            .all(|it| it.posture.is_some() && it.time.is_still() && it.fade.is_still())
            && self.faces.iter().all(is_quiet)
            && self.eyes.is_still()
            && self.feet.iter().all(|foot| foot.is_still())
            && self.aims().all(|aim| aim.point.is_still() && aim.weight.is_still())
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        hasher.bytes(self.posture.clip()).bytes(self.expression.name()).integer(self.seed);
        hasher.floats(self.numbers());
    }

    /// Every number but those of the appearance.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = f32> {
        let course = match self.course {
            Course::Stay => Vec3::ZERO,
            Course::WalkTo(it) | Course::RunTo(it) | Course::Along(it) => it,
        };
        let aims =
            self.aims().flat_map(|it| [it.target.unwrap_or_default(), it.point.0, it.point.1]);
        let flat = [self.gaze, self.eyes.0, self.eyes.1].map(|it| it.extend(0.0));
        let feet = self.feet.iter().flat_map(|it| [it.0, it.1]);
        let way = self.route.iter().copied().chain([course]);
        let points = aims.chain(flat).chain(feet).chain(way).flat_map(|point| point.to_array());
        let timers =
            self.layers.iter().map(|it| it.time).chain([self.speed, self.clock, self.blink]);
        let pairs = timers.chain(self.weights()).flat_map(|Swept(before, now)| [before, now]);
        points.chain(pairs).chain([self.tempo])
    }

    /// All that runs from 0 to 1.
    pub(crate) fn weights(&self) -> impl Iterator<Item = Swept<f32>> {
        let fades = self.layers.iter().map(|layer| layer.fade);
        fades.chain(self.faces.iter().map(|face| face.1)).chain(self.aims().map(|aim| aim.weight))
    }

    fn aims(&self) -> impl Iterator<Item = &Aim> {
        self.hands.iter().chain(&self.palms).chain([&self.look])
    }
}
