//! The figure's movements. Each is a function from phase to a key pose, sampled into a clip.

mod idle;
mod key_pose;
mod run;
mod step;
mod walk;

use key_pose::KeyPose;
pub(crate) use key_pose::LocalPose;

/// A loop on the spot.
pub(crate) struct Motion {
    pub(crate) name: &'static str,
    /// In seconds.
    pub(crate) duration: f32,
    /// The number of intervals between the clip's keys.
    pub(crate) intervals: usize,
    key_pose: Box<dyn Fn(f32) -> KeyPose>,
}

impl Motion {
    fn new(
        name: &'static str,
        duration: f32,
        intervals: usize,
        key_pose: impl Fn(f32) -> KeyPose + 'static,
    ) -> Self {
        Self { name, duration, intervals, key_pose: Box::new(key_pose) }
    }

    pub(crate) fn all() -> [Self; 3] {
        [idle::idle(), walk::walk(), run::run()]
    }

    /// Phases 0 and 1 give the same pose.
    pub(crate) fn pose(&self, phase: f32) -> LocalPose {
        LocalPose::meeting(&(self.key_pose)(phase.fract()))
    }
}
