//! The figure as a game receives it, measured on its skinned vertices.

mod borrowed;
mod clips;
mod footing;
mod graph;
mod mount;
mod repertoire;
mod samurai;
mod shape;
mod skinning;
mod surface;

use std::sync::LazyLock;

use bunraku::anim::{Clip, ModelPose, Palette, Pose};
use bunraku::assets::{Mesh, Model};
use bunraku::math::Vec3;

static FIGURE: LazyLock<Model> = LazyLock::new(|| bunraku_figure::model().expect("it builds"));

fn mesh() -> &'static Mesh {
    &FIGURE.meshes()[0]
}

fn triangles() -> impl Iterator<Item = [usize; 3]> {
    mesh().triangles().as_chunks::<3>().0.iter().map(|corners| corners.map(|v| v as usize))
}

fn clip(name: &str) -> &'static Clip {
    &FIGURE.clips()[FIGURE.clip_index(name).expect("the clip exists")]
}

fn joint(name: &str) -> usize {
    FIGURE.skeleton().find(name).expect("the joint exists")
}

fn pose_at(clip: &Clip, phase: f32) -> Pose {
    let mut pose = Pose::rest(FIGURE.skeleton());
    clip.sample(phase * clip.duration(), &mut pose);
    pose
}

fn in_model_space(pose: &Pose) -> ModelPose {
    let mut model_pose = ModelPose::rest(FIGURE.skeleton());
    FIGURE.skeleton().to_model(pose, &mut model_pose);
    model_pose
}

fn place_of(name: &str, pose: &Pose) -> Vec3 {
    in_model_space(pose).joint(joint(name)).translation.into()
}

fn skinned(pose: &Pose) -> Vec<Vec3> {
    deformed(&FIGURE, 0, &in_model_space(pose))
}

fn deformed(model: &Model, part: usize, pose: &ModelPose) -> Vec<Vec3> {
    let mut palette = Palette::new(model.skin());
    palette.update(model.skin(), pose, model.skinning_method());
    let mut positions = Vec::new();
    model.deform_part(part, &palette, &[], &mut positions);
    positions
}

/// The volume that the triangles enclose, in cubic metres.
fn volume(positions: &[Vec3]) -> f32 {
    triangles().map(|[a, b, c]| positions[a].cross(positions[b]).dot(positions[c]) / 6.0).sum()
}

/// For each vertex, the first one at the same place: colour borders double vertices.
fn welded() -> Vec<usize> {
    let mut first = std::collections::HashMap::new();
    let places = mesh().positions().iter().map(|position| position.to_array().map(f32::to_bits));
    places.enumerate().map(|(vertex, place)| *first.entry(place).or_insert(vertex)).collect()
}
