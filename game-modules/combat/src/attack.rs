//! An attack, as data.

use crate::Blow;
use bunraku::prelude::*;
use std::f32::consts::TAU;

/// What tells one warped attack from another. Times are seconds of its clip, so they follow the
/// state's rate, and distances are metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attack {
    /// The name of the graph's state that plays it once, and of the trigger that enters that.
    pub name: String,
    /// How far off a target may be, over the ground.
    pub range: f32,
    /// The whole angle, in radians, within which a target lies ahead.
    pub cone: f32,
    /// How far from the target the clip expects to be when it hits.
    pub standoff: f32,
    /// When the body has turned to the target.
    pub turned_at: f32,
    /// When it starts to step in.
    pub step_at: f32,
    /// When it has arrived.
    pub arrived_at: f32,
    /// When it hits.
    pub hit_at: f32,
    /// When the fighter is free again.
    pub recovered_at: f32,
    /// How far it steps with no target.
    pub lunge: f32,
    /// How far it slides on after the hit.
    pub follow_through: f32,
    /// What it does to the target.
    pub blow: Blow,
}

impl Attack {
    /// An attack for any clip that lands at `hit_at` from `standoff` metres. Its other times are
    /// shares of that one.
    pub fn new(name: impl Into<String>, hit_at: f32, standoff: f32) -> Self {
        Self {
            name: name.into(),
            range: standoff + 2.0,
            cone: 2.4,
            standoff,
            turned_at: 0.3 * hit_at,
            step_at: 0.25 * hit_at,
            arrived_at: 0.88 * hit_at,
            hit_at,
            recovered_at: hit_at + 0.35,
            lunge: 0.5,
            follow_through: 0.0,
            blow: Blow::SHOVE,
        }
    }

    /// For the built-in samurai's `kick`: a short, flat shove.
    pub fn kick() -> Self {
        let kick = Self::new("kick", 22.0 / 60.0, 1.16);
        Self { range: 2.8, arrived_at: 0.31, recovered_at: 0.72, ..kick }
    }

    /// For the built-in samurai's `slash`, which parts a body.
    pub fn slash() -> Self {
        let slash = Self::new("slash", 26.0 / 60.0, 1.2);
        Self { range: 3.6, recovered_at: 0.8, lunge: 0.8, blow: Blow::CUT, ..slash }
    }

    /// For the built-in samurai's `slide_cut`: a long, narrow approach that carries on through.
    pub fn slide_cut() -> Self {
        Self {
            range: 6.5,
            cone: 1.3,
            turned_at: 0.1,
            step_at: 0.06,
            arrived_at: 0.5,
            recovered_at: 1.0,
            lunge: 2.6,
            follow_through: 2.0,
            blow: Blow { push: 55.0, lift: 190.0, ..Blow::CUT },
            ..Self::new("slide_cut", 0.5, 1.1)
        }
    }

    /// Its numbers, for a game's own [`Section`] of the settings.
    pub fn fields(&mut self) -> Vec<Field<'_>> {
        let metres = |name, value| Field::number(name, value, 0.0..=100.0).unit("metres");
        let seconds = |name, value| Field::number(name, value, 0.0..=60.0).unit("seconds");
        let mut fields = vec![
            metres("range", &mut self.range).about("How far off a target may be"),
            Field::number("cone", &mut self.cone, 0.0..=TAU)
                .unit("radians")
                .about("The whole angle within which a target lies ahead"),
            metres("standoff", &mut self.standoff).about("The distance from which the clip hits"),
            seconds("turned_at", &mut self.turned_at).about("When the body has turned"),
            seconds("step_at", &mut self.step_at).about("When it starts to step in"),
            seconds("arrived_at", &mut self.arrived_at).about("When it has arrived"),
            seconds("hit_at", &mut self.hit_at).about("When it hits"),
            seconds("recovered_at", &mut self.recovered_at).about("When it is free again"),
            metres("lunge", &mut self.lunge).about("How far it steps with no target"),
            metres("follow_through", &mut self.follow_through).about("How far it slides on"),
        ];
        fields.extend(self.blow.fields());
        fields
    }

    pub(crate) fn check(&self) -> Result<()> {
        let Self { name, turned_at, step_at, arrived_at, hit_at, recovered_at, .. } = self;
        let sizes = [self.range, self.cone, self.standoff, self.lunge, self.follow_through];
        let times = [0.0, *step_at, *arrived_at, *hit_at, *recovered_at, f32::MAX];
        let repair = if !sizes.iter().all(|it| (0.0..=1e4).contains(it)) {
            "give its range, cone, standoff, lunge and follow_through from 0 to 10,000"
        } else if !times.is_sorted() || !(0.0..=*hit_at).contains(turned_at) {
            "keep 0 <= step_at <= arrived_at <= hit_at <= recovered_at, and turned_at up to hit_at"
        } else {
            return Ok(());
        };
        Err(Error::other(format!("the attack {name:?} cannot be played; {repair}")))
    }
}
