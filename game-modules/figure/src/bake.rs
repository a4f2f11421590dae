//! Samples a movement into a clip.

use bunraku::anim::{Clip, ClipBuilder, Interpolation, Skeleton};

use crate::rig::Frame;

/// The one joint that moves as well as turns: the first child of the root.
const BODY: usize = 1;

/// A movement on the spot.
pub(crate) struct Motion {
    pub(crate) name: String,
    /// In seconds.
    pub(crate) duration: f32,
    /// The number of intervals between the clip's keys.
    pub(crate) intervals: usize,
    /// Every joint relative to its parent, at a phase from 0 to 1.
    pub(crate) pose: Box<dyn Fn(f32) -> Vec<Frame>>,
}

impl Motion {
    pub(crate) fn bake(&self, skeleton: &Skeleton) -> Clip {
        let phases = (0..=self.intervals).map(|key| key as f32 / self.intervals as f32);
        let times: Vec<f32> = phases.clone().map(|phase| phase * self.duration).collect();
        let poses: Vec<_> = phases.map(&self.pose).collect();

        let mut builder = ClipBuilder::new(&self.name);
        let path = poses.iter().map(|pose| pose[BODY].origin).collect();
        builder.translation(BODY, Interpolation::Linear, times.clone(), path);
        for joint in BODY..skeleton.joint_count() {
            let rotations = poses.iter().map(|pose| pose[joint].rotation).collect();
            builder.rotation(joint, Interpolation::Linear, times.clone(), rotations);
        }
        builder.build(skeleton).expect("a motion gives finite keys in order")
    }
}
