//! Fits each mesh's levels of detail to its material and to the poses of the model's clips.

use super::{ModelBuilder, Part};
use crate::levels::{Guide, digest};
use crate::{Mesh, TextureMap, limits};
use bunraku_anim::{
    Binding, Clip, Influence, ModelPose, Palette, Pose, Skeleton, Skin, SkinningMethod,
};
use glam::Vec3;
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

/// The fewest and the most frames that levels are measured in.
const MEASURED_FRAMES: (usize, usize) = (4, 8);
/// Between those, frames times skinned triangles stays under this.
const MEASURED_TRIANGLES: usize = 16_000;
/// About how many frames those are chosen from, spread over all clips.
const CANDIDATE_FRAMES: usize = 160;
/// Candidate frames times palette slots stays under this.
const CANDIDATE_SLOTS: usize = 1 << 19;
/// The vertices whose distances from each other tell one frame of a mesh from another.
const PROBES: usize = 32;

pub(super) fn fit_levels(model: &mut ModelBuilder) {
    let skinned = model.meshes.iter().filter(|mesh| mesh.influences().is_some());
    let triangles: usize = skinned.map(|mesh| mesh.triangles().len() / 3).sum();
    let (frames, palettes) = match MEASURED_TRIANGLES.checked_div(triangles) {
        Some(frames) => (
            frames.clamp(MEASURED_FRAMES.0, MEASURED_FRAMES.1),
            candidate_frames(&model.skeleton, &Skin::new(model.slots.clone()), &model.clips),
        ),
        None => (0, Vec::new()),
    };
    let mut first_users: Vec<Option<&Part>> = vec![None; model.meshes.len()];
    for part in model.parts.iter().rev() {
        first_users[part.mesh] = Some(part);
    }
    let address = |map: &TextureMap| Arc::as_ptr(&map.image).addr();
    let maps = model.materials.iter().filter_map(|material| material.base_color_map.as_ref());
    let digests: HashMap<_, _> = maps.map(|map| (address(map), OnceLock::new())).collect();
    let digest_of = |map: &TextureMap| *digests[&address(map)].get_or_init(|| digest(&map.image));
    model.meshes.par_iter_mut().zip(first_users).with_max_len(1).for_each(|(mesh, part)| {
        let Some(part) = part.filter(|_| !mesh.has_own_levels) else { return };
        let chosen = unlike_frames(mesh, part.binding, &palettes, frames).into_iter();
        let poses: Vec<_> = chosen.filter_map(|it| posed(mesh, part.binding, it)).collect();
        let guide = Guide::new(&model.materials[part.material], poses, digest_of);
        if mesh.levels().len() == 1 || !guide.poses.is_empty() || guide.is_glossy {
            *mesh = mesh.with_levels(&guide);
        }
    });
}

fn candidate_frames(skeleton: &Skeleton, skin: &Skin, clips: &[Clip]) -> Vec<Palette> {
    let count = (CANDIDATE_SLOTS / skin.slots().len().max(1)).clamp(1, CANDIDATE_FRAMES);
    let per_clip = (count / clips.len().max(1)).max(1);
    let (mut pose, mut model_pose) = (Pose::rest(skeleton), ModelPose::rest(skeleton));
    let clips = clips.iter().step_by((clips.len() / count).max(1));
    let frames = clips.flat_map(|clip| (0..per_clip).map(move |frame| (clip, frame)));
    let palette = |(clip, frame): (&Clip, usize)| {
        clip.sample(clip.duration() * (frame as f32 + 0.5) / per_clip as f32, &mut pose);
        skeleton.to_model(&pose, &mut model_pose);
        let mut palette = Palette::new(skin);
        palette.update(skin, &model_pose, SkinningMethod::Linear);
        palette
    };
    frames.map(palette).collect()
}

/// Picks frames one by one, each giving this mesh a shape as unlike its bind pose and the frames
/// before as can be. Shapes show a joint that slides or swells as well as one that turns.
fn unlike_frames<'a>(
    mesh: &Mesh,
    binding: Binding,
    palettes: &'a [Palette],
    count: usize,
) -> Vec<&'a Palette> {
    let (Binding::Skinned { first_slot }, Some(influences)) = (binding, mesh.influences()) else {
        return Vec::new();
    };
    let probes = (0..PROBES).map(|probe| probe * mesh.positions().len() / PROBES);
    let skinned = |palette: &Palette, vertex: usize| -> Vec3 {
        let moved = |influence: &Influence| {
            let matrix = palette.matrix(first_slot + usize::from(influence.slot));
            matrix.transform_point3(mesh.positions()[vertex]) * f32::from(influence.weight)
        };
        influences.vertex(vertex).iter().map(moved).sum::<Vec3>() / f32::from(u16::MAX)
    };
    let mut last = shape(probes.clone().map(|vertex| mesh.positions()[vertex]));
    let candidate =
        |palette| (f32::MAX, shape(probes.clone().map(|v| skinned(palette, v))), palette);
    let mut candidates: Vec<_> = palettes.iter().map(candidate).collect();
    let mut chosen = Vec::new();
    while chosen.len() < count {
        for (distance, shape, _) in &mut candidates {
            *distance = distance.min(shape.iter().zip(&last).map(|(a, b)| (a - b).powi(2)).sum());
        }
        let farthest =
            (0..candidates.len()).max_by(|&a, &b| candidates[a].0.total_cmp(&candidates[b].0));
        let Some((_, shape, palette)) = farthest.map(|index| candidates.swap_remove(index)) else {
            break;
        };
        last = shape;
        chosen.push(palette);
    }
    chosen
}

/// The distances between all the points, as shares of their sum: the same under any rigid motion
/// and in any units.
fn shape(points: impl Iterator<Item = Vec3>) -> Vec<f32> {
    let points: Vec<_> = points.collect();
    let from = |index: usize| {
        points[..index].iter().map({
            let point = points[index];
            move |other| other.distance(point)
        })
    };
    let distances: Vec<f32> = (0..points.len()).flat_map(from).collect();
    let sum = distances.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    distances.into_iter().map(|distance| distance / sum).collect()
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
