//! Animations.

use super::accessor::Accessors;
use super::nodes::{Hierarchy, Joint};
use super::schema::{self, Animation, AnimationSampler, Document, Property};
use super::{Warnings, inconsistent, item, map_in_parallel};
use crate::error::{AssetError, Result};
use crate::limits;
use bunraku_anim::{Clip, ClipBuilder, Interpolation};
use glam::{Quat, Vec3};
use std::collections::HashSet;

pub(super) fn read(
    document: &Document,
    accessors: &Accessors,
    hierarchy: &Hierarchy,
    warnings: &Warnings,
) -> Result<Vec<Clip>> {
    let clip_joints = document.animations.len().saturating_mul(hierarchy.skeleton.joint_count());
    limits::check(clip_joints, limits::CLIP_JOINTS, "joints over all clips")
        .map_err(|error| error.at("animations"))?;
    map_in_parallel(&document.animations, |index, animation| {
        read_clip(index, animation, accessors, hierarchy, warnings)
    })
}

fn read_clip(
    index: usize,
    animation: &Animation,
    accessors: &Accessors,
    hierarchy: &Hierarchy,
    warnings: &Warnings,
) -> Result<Clip> {
    let place = format!("animations[{index}]");
    let name = animation.name.clone().filter(|name| !name.is_empty());
    let mut clip = ClipBuilder::new(name.unwrap_or_else(|| format!("clip {index}")));
    let mut animated = HashSet::new();
    for (number, channel) in animation.channels.iter().enumerate() {
        let at_channel = |error: AssetError| error.at(format!("{place}.channels[{number}]"));
        let property = channel.target.path;
        let Some(node) = channel.target.node.filter(|_| property != Property::Other) else {
            warnings.add(&place, "channels that animate neither a node nor its morphs are skipped");
            continue;
        };
        let sampler = item(&animation.samplers, "samplers", channel.sampler).map_err(at_channel)?;
        let Some(joint) = item(&hierarchy.joints, "nodes", node).map_err(at_channel)? else {
            continue;
        };
        if property == Property::Weights && joint.morph_weights.is_empty() {
            warnings.add(&place, format!("nodes[{node}] has no morph targets to animate"));
        } else if !animated.insert((node, property)) {
            warnings.add(&place, format!("a repeated channel of nodes[{node}] is skipped"));
        } else {
            add_track(&mut clip, joint, property, sampler, accessors)
                .map_err(|error| error.at(format!("{place}.samplers[{}]", channel.sampler)))?;
        }
    }
    clip.build(&hierarchy.skeleton).map_err(|error| inconsistent(error).at(place))
}

fn add_track(
    clip: &mut ClipBuilder,
    joint: &Joint,
    property: Property,
    sampler: &AnimationSampler,
    accessors: &Accessors,
) -> Result<()> {
    let times = key_times(sampler.input, accessors).map_err(|error| error.at("input"))?;
    let (interpolation, values_per_key) = match sampler.interpolation {
        schema::Interpolation::Step => (Interpolation::Step, 1),
        schema::Interpolation::Linear => (Interpolation::Linear, 1),
        schema::Interpolation::CubicSpline => (Interpolation::CubicSpline, 3),
    };
    let output = Output { accessors, index: sampler.output, count: times.len() * values_per_key };
    match property {
        Property::Translation => {
            clip.translation(joint.index, interpolation, times, output.read(1, Vec3::from_array)?);
        }
        Property::Rotation => {
            clip.rotation(joint.index, interpolation, times, output.read(1, Quat::from_array)?);
        }
        Property::Scale => {
            clip.scale(joint.index, interpolation, times, output.read(1, Vec3::from_array)?);
        }
        Property::Weights => {
            let targets = joint.morph_weights.len();
            let all = output.read(targets, |[weight]: [f32; 1]| weight)?;
            for (target, weight) in joint.morph_weights.clone().enumerate() {
                let values = all[target..].iter().step_by(targets).copied().collect();
                clip.morph_weight(weight, interpolation, times.clone(), values);
            }
        }
        Property::Other => {}
    }
    Ok(())
}

fn key_times(accessor: usize, accessors: &Accessors) -> Result<Vec<f32>> {
    let times = accessors.floats::<1>(accessor)?.into_flattened();
    if times.is_empty() {
        return Err(inconsistent(format!("accessors[{accessor}] has no keys")));
    }
    if let Some(key) = times.windows(2).position(|pair| pair[1] < pair[0]) {
        let problem = format!("in accessors[{accessor}], time runs backward after key {key}");
        return Err(AssetError::invalid(problem, "sort the keys by time and export again"));
    }
    Ok(times)
}

struct Output<'a> {
    accessors: &'a Accessors<'a>,
    index: usize,
    /// The values that one track needs.
    count: usize,
}

impl Output<'_> {
    fn read<T, const N: usize>(&self, tracks: usize, convert: fn([f32; N]) -> T) -> Result<Vec<T>> {
        let values = self.accessors.floats(self.index).map_err(|error| error.at("output"))?;
        let (index, found, needed) = (self.index, values.len(), self.count * tracks);
        if found != needed {
            let problem = format!("accessors[{index}] has {found} values; the keys need {needed}");
            return Err(inconsistent(problem).at("output"));
        }
        Ok(values.into_iter().map(convert).collect())
    }
}
