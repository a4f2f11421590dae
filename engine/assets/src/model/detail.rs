//! Fits each mesh's levels of detail to its material and to the poses of the model's clips.

use super::{ModelBuilder, Part};
use crate::levels::Guide;
use crate::{Mesh, limits};
use bunraku_anim::{Binding, Clip, ModelPose, Palette, Pose, Skeleton, Skin, SkinningMethod};
use glam::Vec3;
use rayon::prelude::*;

/// The fewest and the most frames that levels are measured in.
const MEASURED_FRAMES: (usize, usize) = (4, 8);
/// Between those, frames times skinned triangles stays under this.
const MEASURED_TRIANGLES: usize = 16_000;
/// About how many frames those are chosen from, spread over all clips.
const CANDIDATE_FRAMES: usize = 96;

pub(super) fn fit_levels(model: &mut ModelBuilder) {
    let skin = Skin::new(model.slots.clone());
    let skinned = model.meshes.iter().filter(|mesh| mesh.influences().is_some());
    let triangles: usize = skinned.map(|mesh| mesh.triangles().len() / 3).sum();
    let palettes = MEASURED_TRIANGLES.checked_div(triangles).map_or_else(Vec::new, |frames| {
        let frames = frames.clamp(MEASURED_FRAMES.0, MEASURED_FRAMES.1);
        unlike_frames(&model.skeleton, &skin, &model.clips, frames)
    });
    let mut first_users: Vec<Option<&Part>> = vec![None; model.meshes.len()];
    for part in model.parts.iter().rev() {
        first_users[part.mesh] = Some(part);
    }
    model.meshes.par_iter_mut().zip(first_users).with_max_len(1).for_each(|(mesh, part)| {
        let Some(part) = part else { return };
        let poses: Vec<_> = palettes.iter().filter_map(|p| posed(mesh, part.binding, p)).collect();
        if mesh.levels().len() == 1 || !poses.is_empty() {
            let material = Some(&model.materials[part.material]);
            *mesh = mesh.with_levels(&Guide { material, poses });
        }
    });
}

/// Picks frames one by one, each as unlike the rest pose and those before it as can be.
fn unlike_frames(skeleton: &Skeleton, skin: &Skin, clips: &[Clip], count: usize) -> Vec<Palette> {
    let rest = Pose::rest(skeleton);
    let mut candidates: Vec<(f32, Pose)> =
        candidate_frames(&rest, clips).map(|pose| (difference(skin, &pose, &rest), pose)).collect();
    let mut palettes = Vec::new();
    while palettes.len() < count {
        let farthest = candidates.iter().max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, chosen)) = farthest.filter(|(distance, _)| *distance > 0.0).cloned() else {
            break;
        };
        for (distance, pose) in &mut candidates {
            *distance = distance.min(difference(skin, pose, &chosen));
        }
        let (mut model_pose, mut palette) = (ModelPose::rest(skeleton), Palette::new(skin));
        skeleton.to_model(&chosen, &mut model_pose);
        palette.update(skin, &model_pose, SkinningMethod::Linear);
        palettes.push(palette);
    }
    palettes
}

fn candidate_frames(rest: &Pose, clips: &[Clip]) -> impl Iterator<Item = Pose> {
    let per_clip = (CANDIDATE_FRAMES / clips.len().max(1)).max(1);
    let step = (clips.len() / CANDIDATE_FRAMES).max(1);
    clips.iter().step_by(step).flat_map(move |clip| {
        (0..per_clip).map(move |frame| {
            let mut pose = rest.clone();
            clip.sample(clip.duration() * (frame as f32 + 0.5) / per_clip as f32, &mut pose);
            pose
        })
    })
}

/// How differently the skinned joints are bent.
fn difference(skin: &Skin, a: &Pose, b: &Pose) -> f32 {
    let bend = |joint| 1.0 - a.joint(joint).rotation.dot(b.joint(joint).rotation).powi(2);
    skin.slots().iter().filter(|slot| !slot.rigid).map(|slot| bend(slot.joint)).sum()
}

/// A skinned mesh's positions with the palette's scale taken out, so that they are in mesh units.
fn posed(mesh: &Mesh, binding: Binding, palette: &Palette) -> Option<Vec<Vec3>> {
    let Binding::Skinned { first_slot } = binding else { return None };
    let influences = mesh.influences()?;
    let first = influences.vertex(0);
    if (1..influences.vertex_count()).all(|vertex| influences.vertex(vertex) == first) {
        // It moves as one piece, so no frame tells more than the bind pose.
        return None;
    }
    let scale_at = |vertex| {
        let matrix = palette.matrix(first_slot + usize::from(influences.vertex(vertex)[0].slot));
        let axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
        axes.into_iter().map(|axis| axis.length()).fold(0.0, f32::max)
    };
    let scale = (0..influences.vertex_count()).map(scale_at).fold(0.0, f32::max);
    let mut positions = Vec::new();
    let no_morphs = vec![0.0; mesh.morph_targets().len()];
    bunraku_anim::deform(&mesh.bind_mesh(), binding, palette, &no_morphs, &mut positions, None);
    positions.iter_mut().for_each(|position| *position /= scale);
    positions.iter().all(|position| position.length() <= limits::COORDINATE).then_some(positions)
}
