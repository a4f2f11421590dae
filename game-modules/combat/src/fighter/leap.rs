//! The committed jump.

use crate::heading::ahead;
use bunraku::{STEP, anim::ground::Ground, prelude::*};
use bunraku_characters::Controller;

/// The last step aims this many metres into the ground, so that it is sure to land.
const STAMP: f32 = 0.02;
/// One that a wall has held back catches up by no more than this share of its pace.
const HASTE: f32 = 0.25;

/// A jump out of a run that cannot be steered, and lands at an exact distance.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leap {
    /// The graph's trigger that plays it, if the graph has that.
    pub name: String,
    /// The least speed from which a jump is a leap, in metres a second.
    pub least_speed: f32,
    /// The metres over the ground from the take-off to the landing.
    pub distance: f32,
    /// The metres by which the arc rises over the line between them.
    pub height: f32,
    /// The seconds in the air.
    pub air_time: f32,
    /// The share of its speed in the air that it keeps on landing.
    pub carry: f32,
}

impl Default for Leap {
    /// It suits the built-in samurai's `leap`.
    fn default() -> Self {
        let name = "leap".into();
        Self { name, least_speed: 3.5, distance: 4.6, height: 1.05, air_time: 0.65, carry: 0.35 }
    }
}

impl Leap {
    /// Its numbers, for a game's own [`Section`] of the settings.
    pub fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::number("least_speed", &mut self.least_speed, 0.0..=100.0)
                .unit("metres a second")
                .about("The least speed from which a jump is a leap"),
            Field::number("distance", &mut self.distance, 0.0..=100.0)
                .unit("metres")
                .about("Its reach"),
            Field::number("height", &mut self.height, 0.0..=100.0).unit("metres").about("Its rise"),
            Field::number("air_time", &mut self.air_time, 0.05..=10.0)
                .unit("seconds")
                .about("Its time in the air"),
            Field::number("carry", &mut self.carry, 0.0..=1.0)
                .about("The share of its speed that it keeps on landing"),
        ]
    }
}

/// A leap under way.
#[derive(Clone, Debug)]
pub(super) struct Flight {
    ends: [Vec3; 2],
    height: f32,
    carry: f32,
    steps: u32,
    step: u32,
}

impl Flight {
    pub(super) fn new(leap: &Leap, body: &Controller, ground: &dyn Ground) -> Result<Self> {
        let &Leap { distance, height, air_time, carry, .. } = leap;
        if ![distance, height, air_time, carry].iter().all(|it| (0.0..=1e4).contains(it)) {
            return Err(Error::other(format!(
                "the leap {:?} cannot be made; give its distance, height, air_time and carry from 0 to 10,000",
                leap.name
            )));
        }
        let start = body.position();
        let way = body.velocity().with_y(0.0).normalize_or(ahead(body.yaw()));
        let level = start + way * distance;
        // Ground that is farther up or down than this is a wall or a drop, and is met as it comes.
        let most = height.max(distance / 2.0);
        let floor = ground.below(level + Vec3::Y * most).map(|it| it.height);
        let end = level.with_y(floor.filter(|it| (it - start.y).abs() <= most).unwrap_or(start.y));
        let steps = ((air_time / STEP).round() as u32).max(1);
        Ok(Self { ends: [start, end], height, carry, steps, step: 0 })
    }

    fn at(&self, step: u32) -> Vec3 {
        let share = step as f32 / self.steps as f32;
        self.ends[0].lerp(self.ends[1], share)
            + Vec3::Y * (4.0 * self.height * share * (1.0 - share))
    }

    /// Asks for the next step's travel.
    pub(super) fn fly(&mut self, body: &mut Controller) {
        self.step += 1;
        let (wanted, is_last) = (self.at(self.step), self.is_over());
        let pace = wanted.distance(self.at(self.step - 1));
        let travel = (wanted - body.position()).clamp_length_max(pace * (1.0 + HASTE));
        body.set_flying(!is_last);
        body.displace(travel - Vec3::Y * if is_last { STAMP } else { 0.0 });
    }

    pub(super) fn is_over(&self) -> bool {
        self.step >= self.steps
    }

    /// Hands the body back, on its feet or still falling.
    pub(super) fn land(&self, body: &mut Controller) {
        let velocity = (self.at(self.steps) - self.at(self.steps - 1)) / STEP;
        body.launch(if body.is_grounded() { velocity.with_y(0.0) * self.carry } else { velocity });
    }
}
