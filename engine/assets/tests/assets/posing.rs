//! Poses models on the CPU and compares points.

use bunraku_anim::{ModelPose, Palette, Pose, SkinningMethod};
use bunraku_assets::Model;
use glam::Vec3;

/// Each part's vertices, at rest or at a time of a clip.
pub(crate) fn posed(model: &Model, clip_and_time: Option<(usize, f32)>) -> Vec<Vec<Vec3>> {
    posed_by(model, clip_and_time, model.skinning_method())
}

pub(crate) fn posed_by(
    model: &Model,
    clip_and_time: Option<(usize, f32)>,
    method: SkinningMethod,
) -> Vec<Vec<Vec3>> {
    let (pose, model_pose) = sampled(model, clip_and_time);
    let mut palette = Palette::new(model.skin());
    palette.update(model.skin(), &model_pose, method);
    let deform = |part| {
        let mut positions = Vec::new();
        model.deform_part(part, &palette, pose.morph_weights(), &mut positions);
        positions
    };
    (0..model.parts().len()).map(deform).collect()
}

/// Where each joint is.
pub(crate) fn joints(model: &Model, clip_and_time: Option<(usize, f32)>) -> Vec<Vec3> {
    sampled(model, clip_and_time).1.joints().iter().map(|joint| joint.translation.into()).collect()
}

fn sampled(model: &Model, clip_and_time: Option<(usize, f32)>) -> (Pose, ModelPose) {
    let mut pose = Pose::rest(model.skeleton());
    if let Some((clip, time)) = clip_and_time {
        model.clips()[clip].sample(time, &mut pose);
    }
    let mut model_pose = ModelPose::rest(model.skeleton());
    model.skeleton().to_model(&pose, &mut model_pose);
    (pose, model_pose)
}

/// The greatest distance from a point of either set to the nearest of the other.
pub(crate) fn gap(a: &[Vec3], b: &[Vec3]) -> f32 {
    let nearest =
        |p: &Vec3, to: &[Vec3]| to.iter().map(|q| p.distance(*q)).fold(f32::MAX, f32::min);
    a.iter().map(|p| nearest(p, b)).chain(b.iter().map(|p| nearest(p, a))).fold(0.0, f32::max)
}

/// The same points, in any order.
#[track_caller]
pub(crate) fn assert_points(found: &[Vec3], expected: &[[f32; 3]]) {
    let expected: Vec<Vec3> = expected.iter().map(|&point| point.into()).collect();
    assert!(gap(found, &expected) < 2e-3, "found {found:?}, expected {expected:?}");
}

/// The unit triangle with its right angle at this point.
pub(crate) fn triangle_at([x, y, z]: [f32; 3]) -> [[f32; 3]; 3] {
    [[x, y, z], [x + 1.0, y, z], [x, y + 1.0, z]]
}
