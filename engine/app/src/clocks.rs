//! Real time, which ticks evenly, and game time, which can be scaled, paused and stopped.
//!
//! Both move in whole steps, and run up to a step ahead of the instant that a frame shows. So the
//! simulation depends on the number of ticks alone, never on the frame rate.

use crate::StateHasher;
use serde::{Deserialize, Serialize};

/// The length of a real tick and of a game step, in seconds.
pub const STEP: f32 = 1.0 / RATE as f32;

/// Ticks a second.
pub(crate) const RATE: f64 = 60.0;
/// In steps. Lengths this near to whole steps count as whole, despite rounding.
const SLACK: f64 = 1e-4;
const MAX_SCALE: f32 = 100.0;

/// The number of ticks that is nearest to a length of time.
pub fn nearest_tick(seconds: f64) -> u64 {
    (seconds * RATE).round() as u64
}

/// The game's two clocks.
#[derive(Clone, Debug)]
pub struct Clocks {
    ticks: u64,
    steps: u64,
    /// How far the last tick ended after the shown instant, in ticks.
    ticks_ahead: f64,
    /// How far the last step ended after the last tick, in steps.
    steps_ahead: f64,
    /// The steps that the last tick was worth.
    last_rate: f64,
    scale: f32,
    is_paused: bool,
    hit_stop_ticks: u32,
    /// The share of its speed that the game keeps in those ticks.
    hit_stop_scale: f32,
    last_frame_time: f64,
    delta: f32,
}

/// What a saved game holds of the clocks.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedClocks {
    ticks: u64,
    steps: u64,
    steps_ahead: f64,
    last_rate: f64,
    scale: f32,
    is_paused: bool,
    hit_stop_ticks: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hit_stop_scale: Option<f32>,
}

impl Clocks {
    pub(crate) fn new() -> Self {
        Self {
            ticks: 0,
            steps: 0,
            ticks_ahead: 0.0,
            steps_ahead: 0.0,
            last_rate: 0.0,
            scale: 1.0,
            is_paused: false,
            hit_stop_ticks: 0,
            hit_stop_scale: 0.0,
            last_frame_time: 0.0,
            delta: STEP,
        }
    }

    /// The seconds that the running stage covers: [`STEP`] in the fixed stages, and the real time
    /// since the last frame in the others.
    pub fn delta(&self) -> f32 {
        self.delta
    }

    /// The real ticks so far in this scene. Loading a game sets them back, with the steps.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The game steps so far. Gameplay counts time in these.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The real seconds at the instant that the frame shows.
    pub fn real_time(&self) -> f64 {
        (self.ticks as f64 - self.ticks_ahead) / RATE
    }

    /// The game seconds at the instant that the frame shows.
    pub fn game_time(&self) -> f64 {
        (self.steps as f64 - 1.0 + f64::from(self.step_fraction())) / RATE
    }

    /// Where the frame lies between the last two real ticks, from 0 to 1.
    pub fn tick_fraction(&self) -> f32 {
        (1.0 - self.ticks_ahead) as f32
    }

    /// Where the frame lies between the last two game steps: 1 at the last. It dips below 0 when
    /// the speed is not 1, as the frame may then lie before both.
    pub fn step_fraction(&self) -> f32 {
        (1.0 - self.steps_ahead - self.ticks_ahead * self.last_rate) as f32
    }

    /// Game seconds for each real second.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Sets the game's speed, from 0 to 100.
    pub fn set_scale(&mut self, scale: f32) {
        self.scale = if scale > 0.0 { scale.min(MAX_SCALE) } else { 0.0 };
    }

    /// Whether game time stands still until further notice.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Stops or resumes game time. The input stage and the camera go on.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// Stops game time for some real seconds. Of overlapping stops, the one that ends last counts.
    pub fn hit_stop(&mut self, seconds: f32) {
        self.slow_down(seconds, 0.0);
    }

    /// A [hit-stop](Self::hit_stop) in which the game keeps a share of its speed, from 0 to 1.
    pub fn slow_down(&mut self, seconds: f32, share: f32) {
        let ticks = (f64::from(seconds) * RATE).round() as u32;
        if ticks > self.hit_stop_ticks {
            self.hit_stop_ticks = ticks;
            self.hit_stop_scale = if share > 0.0 { share.min(1.0) } else { 0.0 };
        }
    }

    /// The share of its speed that the game keeps, in a hit-stop that does not hold it still.
    fn crawl(&self) -> Option<f32> {
        (self.hit_stop_ticks > 0 && self.hit_stop_scale > 0.0).then_some(self.hit_stop_scale)
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        hasher.integer(self.ticks).integer(self.steps).float(self.steps_ahead);
        hasher.float(self.scale).integer(self.is_paused).integer(self.hit_stop_ticks);
        hasher.floats(self.crawl());
    }

    pub(crate) fn saved(&self) -> SavedClocks {
        let Self { ticks, steps, steps_ahead, last_rate, scale, is_paused, hit_stop_ticks, .. } =
            *self;
        let hit_stop_scale = self.crawl();
        SavedClocks {
            ticks,
            steps,
            steps_ahead,
            last_rate,
            scale,
            is_paused,
            hit_stop_ticks,
            hit_stop_scale,
        }
    }

    /// Returns false, and changes nothing, for values that no game can have saved.
    pub(crate) fn restore(&mut self, saved: SavedClocks) -> bool {
        let SavedClocks {
            ticks,
            steps,
            steps_ahead,
            last_rate,
            scale,
            is_paused,
            hit_stop_ticks,
            ..
        } = saved;
        let hit_stop_scale = saved.hit_stop_scale.unwrap_or(0.0);
        let is_rate = |rate| (0.0..=f64::from(MAX_SCALE)).contains(&rate);
        let is_possible = (0.0..=1.0).contains(&steps_ahead)
            && (0.0..=1.0).contains(&hit_stop_scale)
            && is_rate(last_rate)
            && is_rate(scale.into())
            && ticks.max(steps) < 1 << 48;
        if is_possible {
            *self = Self {
                ticks,
                steps,
                steps_ahead,
                last_rate,
                scale,
                is_paused,
                hit_stop_ticks,
                hit_stop_scale,
                ..*self
            };
        }
        is_possible
    }

    /// Takes over the real time that the clocks of the game before had yet to tick.
    pub(crate) fn go_on_from(&mut self, before: &Self) {
        self.ticks_ahead = before.ticks_ahead;
        self.last_frame_time = self.real_time().min(self.ticks as f64 / RATE);
    }

    pub(crate) fn ticks_ahead(&self) -> f64 {
        self.ticks_ahead
    }

    pub(crate) fn is_tick_due(&mut self) -> bool {
        is_behind(&mut self.ticks_ahead)
    }

    /// Stands still at the end of the last tick.
    pub(crate) fn drop_due_ticks(&mut self) {
        self.ticks_ahead = 0.0;
    }

    /// Lets real time pass. [`Self::tick`] then catches up with it.
    pub(crate) fn pass(&mut self, seconds: f64) {
        if seconds.is_finite() {
            self.ticks_ahead -= seconds.max(0.0) * RATE;
        }
    }

    /// Starts a real tick if one is due.
    pub(crate) fn tick(&mut self) -> bool {
        let is_due = catch_up(&mut self.ticks_ahead);
        self.ticks += u64::from(is_due);
        self.delta = STEP;
        is_due
    }

    /// Lets one tick's worth of game time pass. [`Self::step`] then catches up with it.
    pub(crate) fn pass_game_time(&mut self) {
        let share = if self.hit_stop_ticks > 0 { self.hit_stop_scale } else { 1.0 };
        self.last_rate = if self.is_paused { 0.0 } else { (self.scale * share).into() };
        self.steps_ahead -= self.last_rate;
        if !self.is_paused {
            self.hit_stop_ticks = self.hit_stop_ticks.saturating_sub(1);
        }
    }

    /// Starts a game step if one is due.
    pub(crate) fn step(&mut self) -> bool {
        let is_due = catch_up(&mut self.steps_ahead);
        self.steps += u64::from(is_due);
        is_due
    }

    pub(crate) fn begin_frame(&mut self) {
        self.delta = (self.real_time() - self.last_frame_time) as f32;
        self.last_frame_time = self.real_time();
    }
}

fn is_behind(ahead: &mut f64) -> bool {
    if ahead.abs() < SLACK {
        *ahead = 0.0;
    }
    *ahead < 0.0
}

fn catch_up(ahead: &mut f64) -> bool {
    let is_behind = is_behind(ahead);
    *ahead += f64::from(is_behind);
    is_behind
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(clocks: &mut Clocks, seconds: f64) {
        clocks.pass(seconds);
        while clocks.tick() {
            clocks.pass_game_time();
            while clocks.step() {}
        }
    }

    #[test]
    fn shown_time_is_exact_at_any_frame_rate_and_speed() {
        for (rate, scale) in [(30, 1.0), (60, 1.0), (144, 1.0), (144, 0.25), (47, 2.5)] {
            let mut clocks = Clocks::new();
            clocks.set_scale(scale);
            for frame in 1..=2 * rate {
                run(&mut clocks, 1.0 / f64::from(rate));
                let time = f64::from(frame) / f64::from(rate);
                assert!((clocks.real_time() - time).abs() < 1e-5);
                assert!((clocks.game_time() - time * f64::from(scale)).abs() < 1e-5);
            }
            assert_eq!((clocks.ticks(), clocks.steps()), (120, (120.0 * scale) as u64));
        }
    }

    #[test]
    fn a_hit_stop_holds_game_time_and_waits_out_a_pause() {
        let mut clocks = Clocks::new();
        clocks.hit_stop(0.1);
        clocks.hit_stop(0.05);
        clocks.set_paused(true);
        run(&mut clocks, 1.0);
        clocks.set_paused(false);
        run(&mut clocks, 1.0);
        assert_eq!((clocks.ticks(), clocks.steps()), (120, 54));
    }

    #[test]
    fn a_slowing_keeps_its_share_of_the_speed_through_a_save() {
        let (mut clocks, mut loaded) = (Clocks::new(), Clocks::new());
        clocks.slow_down(0.5, 0.25);
        run(&mut clocks, 0.2);
        assert!(loaded.restore(clocks.saved()));
        run(&mut loaded, 0.8);
        assert!((loaded.game_time() - 0.625).abs() < 1e-5, "{}", loaded.game_time());
    }
}
