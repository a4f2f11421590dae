//! Where a humanoid's bones are in a clip.

use bunraku::anim::humanoid::{Bone, Humanoid};
use bunraku::anim::{Clip, ModelPose, Pose, Skeleton};
use bunraku::prelude::*;

/// Frames a second.
const RATE: f32 = 60.0;

pub(super) struct Poser<'a> {
    pub(super) humanoid: Humanoid,
    pub(super) local: Pose,
    pub(super) posed: ModelPose,
    skeleton: &'a Skeleton,
}

impl<'a> Poser<'a> {
    /// At rest.
    pub(super) fn new(model: &'a Model) -> Self {
        let skeleton = model.skeleton();
        let (local, posed) = (Pose::rest(skeleton), ModelPose::rest(skeleton));
        Self { humanoid: Humanoid::detect(skeleton), local, posed, skeleton }
    }

    pub(super) fn sample(&mut self, clip: &Clip, time: f32) -> &mut Self {
        clip.sample(time, &mut self.local);
        self.resolve()
    }

    pub(super) fn resolve(&mut self) -> &mut Self {
        self.skeleton.to_model(&self.local, &mut self.posed);
        self
    }

    /// Of a bone that every humanoid has.
    pub(super) fn joint(&self, bone: Bone) -> usize {
        self.humanoid.joint(bone).unwrap_or(0)
    }

    /// In the model's space, of a bone that every humanoid has.
    pub(super) fn place(&self, bone: Bone) -> Vec3 {
        self.posed.joint(self.joint(bone)).translation.into()
    }
}

/// Even times from a clip's start to its end.
pub(super) fn frames(clip: &Clip) -> Vec<f32> {
    let steps = ((clip.duration() * RATE).round() as usize).max(1);
    (0..=steps).map(|step| clip.duration() * (step as f32 / steps as f32)).collect()
}

pub(super) fn clip<'a>(model: &'a Model, name: &str) -> Result<&'a Clip> {
    Ok(&model.clips()[model.clip_index(name)?])
}
