//! Takes. Their layers, curves, pivots and Euler angles are baked to linear keys.

use super::nodes::Hierarchy;
use super::numbers::{quat, vec3};
use super::shapes::{self, MorphChannel};
use super::{Log, inconsistent, place, too_much_data};
use crate::error::{AssetError, Result};
use crate::limits;
use bunraku_anim::Interpolation::Linear;
use bunraku_anim::{Clip, ClipBuilder};
use std::collections::{HashMap, HashSet};
use ufbx::{
    AllocatorOpts, AnimStack, BakeOpts, BakedAnim, BakedAnimRoot, BakedQuat, BakedVec3,
    ExtrapolationMode, Scene,
};

/// Curves are sampled at the lowest multiple of the file's frame rate that reaches this.
const SAMPLES_PER_SECOND: f64 = 60.0;
/// The most samples between two keys of a curve.
const SAMPLES_PER_SEGMENT: usize = 256;

pub(super) fn read(scene: &Scene, hierarchy: &Hierarchy, log: &mut Log) -> Result<Vec<Clip>> {
    let clip_joints = scene.anim_stacks.len().saturating_mul(hierarchy.skeleton.joint_count());
    limits::check(clip_joints, limits::CLIP_JOINTS, "joints over all clips")?;
    let mut clips = Vec::new();
    for (take, name) in scene.anim_stacks.iter().zip(names(scene)) {
        let clip = read_take(scene, take, name, hierarchy, log);
        clips.extend(clip.map_err(|error| error.at(place("take", &take.element)))?);
    }
    Ok(clips)
}

/// Blender writes `Armature|Walk`. The object's name is dropped unless it tells takes apart.
fn names(scene: &Scene) -> Vec<String> {
    let full: Vec<&str> = scene.anim_stacks.iter().map(|take| &*take.element.name).collect();
    let short = full.iter().map(|name| name.split_once('|').map_or(*name, |(_, action)| action));
    let short: Vec<&str> = short.collect();
    let names = if HashSet::<&&str>::from_iter(&short).len() == short.len() { short } else { full };
    let name = |(n, name): (usize, &str)| match name {
        "" => format!("clip {n}"),
        name => name.to_owned(),
    };
    names.into_iter().enumerate().map(name).collect()
}

/// `None` for a take that moves nothing; exporters often add one.
fn read_take(
    scene: &Scene,
    take: &AnimStack,
    name: String,
    hierarchy: &Hierarchy,
    log: &mut Log,
) -> Result<Option<Clip>> {
    let baked = bake(scene, take, log)?;
    let span = match take.time_begin < take.time_end {
        true => Span { start: take.time_begin, end: take.time_end },
        false => Span { start: baked.key_time_min, end: baked.key_time_max },
    };
    let mut clip = ClipBuilder::new(name);
    let tracks = add_joints(&mut clip, &baked, span, hierarchy)
        + add_sliders(&mut clip, &baked, span, hierarchy, log)?;
    if tracks == 0 {
        return Ok(None);
    }
    if runs_past_its_keys(take, span) {
        let text = "curves that repeat or slope past their keys hold still there; bake them";
        log.warn(place("take", &take.element), text);
    }
    clip.build(&hierarchy.skeleton).map(Some).map_err(inconsistent)
}

fn bake(scene: &Scene, take: &AnimStack, log: &mut Log) -> Result<BakedAnimRoot> {
    let frame_rate = Some(scene.settings.frames_per_second).filter(|fps| (1.0..=1e3).contains(fps));
    let allocator = || AllocatorOpts { memory_limit: log.bytes_left.max(1), ..Default::default() };
    let options = BakeOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        resample_rate: frame_rate
            .map_or(SAMPLES_PER_SECOND, |fps| fps * (SAMPLES_PER_SECOND / fps).ceil()),
        max_keyframe_segments: SAMPLES_PER_SEGMENT,
        ..Default::default()
    };
    let baked = ufbx::bake_anim(scene, &take.anim, options).map_err(bake_fault)?;
    log.spend::<u8>(baked.metadata.result_memory_used)?;
    if has_empty_track(&baked) {
        return Err(inconsistent("a curve has no usable keys"));
    }
    Ok(baked)
}

/// The parser's sampler must be given at least one key.
fn has_empty_track(baked: &BakedAnim) -> bool {
    let nodes = baked.nodes.iter().flat_map(|node| {
        [node.translation_keys.len(), node.rotation_keys.len(), node.scale_keys.len()]
    });
    let props = baked.elements.iter().flat_map(|element| &element.props);
    nodes.chain(props.map(|prop| prop.keys.len())).any(|count| count == 0)
}

fn bake_fault(error: ufbx::Error) -> AssetError {
    match error.type_ {
        ufbx::ErrorType::MemoryLimit => too_much_data(),
        _ => inconsistent(format!("its curves cannot be sampled ({})", error.description)),
    }
}

fn runs_past_its_keys(take: &AnimStack, span: Span) -> bool {
    let values = take.layers.iter().flat_map(|layer| layer.anim_values.iter());
    values.flat_map(|value| value.curves.iter().flatten()).any(|curve| {
        let goes_on = |ends: &ufbx::Extrapolation| ends.mode != ExtrapolationMode::Constant;
        (goes_on(&curve.pre_extrapolation) && curve.min_time > span.start)
            || (goes_on(&curve.post_extrapolation) && curve.max_time < span.end)
    })
}

/// Returns how many joints have tracks.
fn add_joints(clip: &mut ClipBuilder, baked: &BakedAnim, span: Span, rig: &Hierarchy) -> usize {
    let mut count = 0;
    for node in &baked.nodes {
        let Some(joint) = rig.joint(node.typed_id) else { continue };
        let (times, values) = span.vectors(&node.translation_keys);
        clip.translation(joint, Linear, times, values.into_iter().map(vec3).collect());
        let (times, values) = span.rotations(&node.rotation_keys);
        clip.rotation(joint, Linear, times, values.into_iter().map(quat).collect());
        let (times, values) = span.vectors(&node.scale_keys);
        clip.scale(joint, Linear, times, values.into_iter().map(vec3).collect());
        count += 1;
    }
    count
}

/// Returns how many sliders have tracks.
fn add_sliders(
    clip: &mut ClipBuilder,
    baked: &BakedAnim,
    span: Span,
    hierarchy: &Hierarchy,
    log: &mut Log,
) -> Result<usize> {
    let curves = baked.elements.iter().flat_map(|element| {
        element.props.iter().map(|prop| ((element.element_id, &*prop.name), &prop.keys))
    });
    let curves: HashMap<_, _> = curves.collect();
    let mut count = 0;
    for &MorphChannel { channel, first_weight } in &hierarchy.morph_channels {
        let Some(keys) = shapes::drivers(channel).find_map(|it| curves.get(&it)) else { continue };
        let (times, values) = span.vectors(keys);
        let keys: Vec<_> = times.into_iter().zip(values.iter().map(|it| it.x / 100.0)).collect();
        let shape_count = channel.keyframes.len();
        log.spend::<[f32; 4]>(keys.len().saturating_mul(shape_count * shape_count))?;
        let keys = with_crossings(&keys, &shapes::stops(channel));
        let times: Vec<f32> = keys.iter().map(|key| key.0).collect();
        let weights: Vec<_> =
            keys.iter().map(|key| shapes::shape_weights(channel, key.1)).collect();
        for shape in 0..shape_count {
            let values = weights.iter().map(|weights| weights[shape]).collect();
            clip.morph_weight(first_weight + shape, Linear, times.clone(), values);
        }
        count += 1;
    }
    Ok(count)
}

/// Adds a key wherever a slider passes a stop, since the shapes' weights turn there.
fn with_crossings(keys: &[(f32, f64)], stops: &[(f64, Option<usize>)]) -> Vec<(f32, f64)> {
    let mut all = keys[..1].to_vec();
    for pair in keys.windows(2) {
        let ((start, from), (end, to)) = (pair[0], pair[1]);
        let shares = stops.iter().map(|&(stop, _)| ((stop - from) / (to - from), stop));
        let mut crossed: Vec<_> = shares.filter(|&(share, _)| share > 0.0 && share < 1.0).collect();
        crossed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let time = |share: f64| (start + (end - start) * share as f32).min(end);
        all.extend(crossed.into_iter().map(|(share, stop)| (time(share), stop)));
        all.push((end, to));
    }
    all
}

/// A take's part of the file's timeline, in seconds. Its start is the clip's time 0.
#[derive(Clone, Copy)]
struct Span {
    start: f64,
    end: f64,
}

impl Span {
    fn vectors(self, keys: &[BakedVec3]) -> (Vec<f32>, Vec<ufbx::Vec3>) {
        let value_at = |time| ufbx::evaluate_baked_vec3(keys, time);
        self.cut(keys.iter().map(|key| (key.time, key.value)), value_at)
    }

    fn rotations(self, keys: &[BakedQuat]) -> (Vec<f32>, Vec<ufbx::Quat>) {
        let value_at = |time| ufbx::evaluate_baked_quat(keys, time);
        self.cut(keys.iter().map(|key| (key.time, key.value)), value_at)
    }

    /// The keys within the span, and one at each of its ends.
    fn cut<T>(
        self,
        keys: impl Iterator<Item = (f64, T)>,
        value_at: impl Fn(f64) -> T,
    ) -> (Vec<f32>, Vec<T>) {
        let within = keys.filter(|&(time, _)| self.start < time && time < self.end);
        let [first, last] = [self.start, self.end].map(|time| [(time, value_at(time))]);
        let keys = first.into_iter().chain(within).chain(last);
        keys.map(|(time, value)| ((time - self.start) as f32, value)).unzip()
    }
}
