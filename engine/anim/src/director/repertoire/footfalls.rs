//! Finds when a gait's feet meet the ground.

use crate::{Clip, ModelPose, Pose, Skeleton};

const SAMPLES: usize = 96;
/// A foot is down in this lowest share of its own range of heights.
const CONTACT_BAND: f32 = 0.15;

/// The time at which `foot` first comes down after it was highest, or `None` if it never lifts.
pub(super) fn footfall(skeleton: &Skeleton, clip: &Clip, foot: usize) -> Option<f32> {
    let (mut pose, mut model) = (Pose::rest(skeleton), ModelPose::rest(skeleton));
    let time = |sample: usize| clip.duration() * sample as f32 / SAMPLES as f32;
    let heights: [f32; SAMPLES] = std::array::from_fn(|sample| {
        clip.sample(time(sample), &mut pose);
        skeleton.to_model(&pose, &mut model);
        model.joint(foot).translation.y
    });
    let top = (0..SAMPLES).max_by(|a, b| heights[*a].total_cmp(&heights[*b]))?;
    let low = heights.into_iter().fold(f32::MAX, f32::min);
    let limit = low + (heights[top] - low) * CONTACT_BAND;
    (top..top + SAMPLES).map(|it| it % SAMPLES).find(|it| heights[*it] < limit).map(time)
}
