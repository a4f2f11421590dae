//! Inverse kinematics on sampled poses: the feet, then the head, then the limbs.
//!
#![doc = include_str!("../../docs/ik.md")]

mod deck;
mod foot_ik;
mod look_at;
mod reach;
mod target;
mod unsampled;

pub use foot_ik::FootIk;
pub use look_at::LookAt;
pub use reach::{Limb, Reach};
pub use target::Target;

use crate::Character;
use bunraku::Clocks;
use bunraku::anim::director::Director;
use bunraku::anim::graph::Clock;
use bunraku::prelude::*;
use unsampled::Unsampled;

pub(crate) fn system() -> System {
    let mut unsampled = Unsampled::default();
    let correct = move |game: &Context| {
        unsampled.undo_corrections(&game.world);
        foot_ik::correct(game);
        look_at::correct(game);
        reach::correct(game);
        unsampled.note_corrections(&game.world);
    };
    System::new("correct poses", correct)
        .reads::<Camera>()
        .reads::<Character>()
        .reads::<Director>()
        .reads::<GlobalTransform>()
        .reads::<Parent>()
        .writes::<FootIk>()
        .writes::<LookAt>()
        .writes::<ModelInstance>()
        .writes::<Reach>()
}

/// Times the intervals between an entity's poses, by the clock that animates it.
#[derive(Clone, Copy, Debug, Default)]
struct Stopwatch(Option<f64>);

impl Stopwatch {
    /// The seconds since the last pose, which are endless at first. It is `None` in a frame that
    /// kept the last pose, corrections and all.
    fn lap(&mut self, clocks: &Clocks, character: Option<&Character>) -> Option<f32> {
        if character.is_some_and(|it| !it.is_posed()) {
            return None;
        }
        let is_real = character.is_some_and(|it| it.animator().graph().clock() == Clock::Real);
        let now = if is_real { clocks.real_time() } else { clocks.game_time() };
        Some(self.0.replace(now).map_or(f32::INFINITY, |last| (now - last).max(0.0) as f32))
    }
}

/// A weight that follows its goal, so that a correction neither snaps on nor off.
#[derive(Clone, Copy, Debug, Default)]
struct Fade(f32);

impl Fade {
    /// Moves on by `seconds`, where all the way takes `duration`, and returns the eased weight.
    fn follow(&mut self, is_on: bool, seconds: f32, duration: f32) -> f32 {
        let step = if duration > seconds { seconds / duration } else { 1.0 };
        self.0 = (self.0 + if is_on { step } else { -step }).clamp(0.0, 1.0);
        self.0 * self.0 * (3.0 - 2.0 * self.0)
    }
}

/// Whether a solver that changes these joints can run on the pose. One that was made for a larger
/// model is reported, once.
fn fits(pose: &bunraku::anim::Pose, mut joints: impl Iterator<Item = usize>) -> bool {
    static REPORT: std::sync::Once = std::sync::Once::new();
    let fits = joints.all(|joint| joint < pose.joint_count());
    if !fits {
        REPORT.call_once(|| {
            log::warn!("an IK component is of another model and is skipped; make it from its own");
        });
    }
    fits
}
