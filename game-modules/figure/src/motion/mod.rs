//! The figure's movements. Each is a function from phase to a pose, sampled into a clip.

mod idle;
mod key_pose;
mod keyed;
mod keyed_arm;
mod keyed_leg;
mod run;
mod step;
mod walk;

use crate::bake::Motion;
use crate::sheet;
use key_pose::{KeyPose, LocalPose};

const SHEETS: [&str; 6] = [
    include_str!("../../sheets/locomotion.toml"),
    include_str!("../../sheets/combat.toml"),
    include_str!("../../sheets/attacks.toml"),
    include_str!("../../sheets/gestures.toml"),
    include_str!("../../sheets/resting.toml"),
    include_str!("../../sheets/riding.toml"),
];

pub(crate) fn all() -> impl Iterator<Item = Motion> {
    let keyed = sheet::read(&SHEETS).into_iter().map(keyed::motion);
    [idle::idle(), walk::walk(), run::run()].into_iter().chain(keyed)
}

/// The loops that people keep up.
pub(crate) fn postures() -> impl Iterator<Item = Motion> {
    const WANTED: [&str; 7] =
        ["crouch_idle", "sit", "waving", "ready", "kneel_both", "lie_face_up", "lie_face_down"];
    let [locomotion, _, _, _, resting, _] = SHEETS;
    let sheets = sheet::read(&[locomotion, resting, include_str!("../../sheets/postures.toml")]);
    let keyed = sheets.into_iter().map(keyed::motion).filter(|it| WANTED.contains(&&*it.name));
    [idle::idle(), walk::walk(), run::run()].into_iter().chain(keyed)
}

pub(crate) fn samurai() -> impl Iterator<Item = Motion> {
    sheet::read(&[include_str!("../../sheets/samurai.toml")]).into_iter().map(keyed::motion)
}

impl Motion {
    /// A loop: phases 0 and 1 give the same pose.
    fn cycle(
        name: &str,
        duration: f32,
        intervals: usize,
        key_pose: impl Fn(f32) -> KeyPose + 'static,
    ) -> Self {
        let pose = move |phase: f32| LocalPose::meeting(&key_pose(phase.fract())).into_frames();
        Self { name: name.into(), duration, intervals, pose: Box::new(pose) }
    }
}
