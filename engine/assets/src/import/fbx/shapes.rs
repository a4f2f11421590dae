//! Blend shapes. A channel is one slider, which passes through one or more shapes; each of those
//! becomes a morph target.

use super::numbers::dvec3;
use super::{Log, inconsistent, place};
use crate::error::Result;
use crate::limits;
use bunraku_anim::{MorphDelta, MorphTarget, SkeletonBuilder};
use glam::{DAffine3, DVec3, Vec3};
use std::iter::successors;
use ufbx::{BlendChannel, BlendShape, Mesh};

/// Changes to a unit normal below this are not stored.
const SMALLEST_TURN: f64 = 1e-4;

pub(super) struct MorphChannel<'a> {
    pub(super) channel: &'a BlendChannel,
    /// The skeleton's weight for its first shape.
    pub(super) first_weight: usize,
}

fn channels(mesh: &Mesh) -> impl Iterator<Item = &BlendChannel> {
    (&mesh.blend_deformers).into_iter().flat_map(|deformer| &deformer.channels)
}

/// Gives each of a mesh's shapes a morph weight, and returns the first one's index.
pub(super) fn add_weights<'a>(
    mesh: &'a Mesh,
    skeleton: &mut SkeletonBuilder,
    all_channels: &mut Vec<MorphChannel<'a>>,
) -> Result<usize> {
    let first = skeleton.morph_weights(&[]);
    for channel in channels(mesh).filter(|channel| !channel.keyframes.is_empty()) {
        let rest = shape_weights(channel, channel.weight);
        let first_weight = skeleton.morph_weights(&rest);
        limits::check(first_weight + rest.len(), limits::MORPH_WEIGHTS, "blend shapes")?;
        all_channels.push(MorphChannel { channel, first_weight });
    }
    Ok(first)
}

/// The elements and properties whose curves may move a slider, in percent. Before FBX 7.2, that
/// is a property of the mesh or of its node.
pub(super) fn drivers(channel: &BlendChannel) -> impl Iterator<Item = (u32, &str)> {
    let chain = successors(Some((&channel.element, "DeformPercent")), |&(element, property)| {
        let link = element
            .connections_dst
            .iter()
            .find(|link| link.dst_prop == property && !link.src_prop.is_empty())?;
        Some((&*link.src, &*link.src_prop))
    });
    chain.take(3).map(|(element, property)| (element.element_id, property))
}

/// The slider's values at which the mesh has exactly one shape, or none, in rising order.
pub(super) fn stops(channel: &BlendChannel) -> Vec<(f64, Option<usize>)> {
    let shapes = channel.keyframes.iter().enumerate().map(|(n, key)| (key.target_weight, Some(n)));
    let mut stops: Vec<_> = shapes.chain([(0.0, None)]).collect();
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    stops.dedup_by(|a, b| a.0 == b.0);
    stops
}

/// Each shape's weight at a value of the slider: a mix of the two nearest stops.
pub(super) fn shape_weights(channel: &BlendChannel, slider: f64) -> Vec<f32> {
    let stops = stops(channel);
    let mut weights = vec![0.0; channel.keyframes.len()];
    let pair = stops.windows(2).find(|pair| slider <= pair[1].0).or(stops.windows(2).next_back());
    if let Some(&[(low, from), (high, to)]) = pair {
        let share = ((slider - low) / (high - low)) as f32;
        for (shape, weight) in [(from, 1.0 - share), (to, share)] {
            shape.into_iter().for_each(|shape| weights[shape] = weight);
        }
    }
    weights
}

/// The targets of a whole mesh that `to_bind` moves. Their deltas name the file's vertices.
pub(super) fn targets(mesh: &Mesh, to_bind: DAffine3, log: &mut Log) -> Result<Vec<MorphTarget>> {
    let mut targets = Vec::new();
    let mut base = None;
    for channel in channels(mesh) {
        for key in &channel.keyframes {
            log.spend::<u8>(mesh.num_vertices + mesh.num_indices + key.shape.num_offsets)?;
            let (positions, normals) = base.get_or_insert_with(|| {
                let place = |&vertex| to_bind.transform_point3(dvec3(vertex));
                let positions: Vec<DVec3> = mesh.vertices.iter().map(place).collect();
                let normals = smooth_normals(mesh, &positions);
                (positions, normals)
            });
            let moved = moved(positions, &key.shape, to_bind)
                .map_err(|error| error.at(place("blend shape", &channel.element)))?;
            let facing = to_bind.matrix3.determinant().signum();
            let turned = smooth_normals(mesh, &moved);
            let deltas = (0..moved.len()).filter_map(|n| {
                delta(n, moved[n] - positions[n], (turned[n] - normals[n]) * facing)
            });
            let deltas: Vec<_> = deltas.collect();
            log.spend::<MorphDelta>(deltas.len())?;
            targets.push(MorphTarget { name: target_name(channel, key.target_weight), deltas });
        }
    }
    Ok(targets)
}

fn delta(vertex: usize, position: DVec3, normal: DVec3) -> Option<MorphDelta> {
    (position != DVec3::ZERO || normal.length() > SMALLEST_TURN).then(|| MorphDelta {
        vertex: vertex as u32,
        position: position.as_vec3(),
        normal: normal.as_vec3(),
        tangent: Vec3::ZERO,
    })
}

fn moved(positions: &[DVec3], shape: &BlendShape, to_bind: DAffine3) -> Result<Vec<DVec3>> {
    let mut moved = positions.to_vec();
    let offsets = shape.offset_vertices.iter().zip(&shape.position_offsets);
    for (number, (&vertex, &offset)) in offsets.enumerate() {
        let position = moved.get_mut(vertex as usize).ok_or_else(|| {
            inconsistent(format!("it moves vertex {vertex}, but the mesh has {}", positions.len()))
        })?;
        let mask = shape.offset_weights.get(number).unwrap_or(&1.0);
        *position += to_bind.transform_vector3(dvec3(offset)) * *mask;
    }
    Ok(moved)
}

/// Most exporters write no normals for a shape, or zeros, so they are worked out from the faces.
fn smooth_normals(mesh: &Mesh, positions: &[DVec3]) -> Vec<DVec3> {
    let mut sums = vec![DVec3::ZERO; positions.len()];
    for face in &mesh.faces {
        let vertices = &mesh.vertex_indices.as_ref()[face.index_begin as usize..];
        let vertices = &vertices[..face.num_indices as usize];
        let corner = |n: usize| positions[vertices[n] as usize] - positions[vertices[0] as usize];
        let area: DVec3 = (2..vertices.len()).map(|n| corner(n - 1).cross(corner(n))).sum();
        vertices.iter().for_each(|&vertex| sums[vertex as usize] += area);
    }
    sums.into_iter().map(DVec3::normalize_or_zero).collect()
}

/// A shape on the way to the last one is named for its place, as in `smile 50%`.
fn target_name(channel: &BlendChannel, stop: f64) -> String {
    let name = &channel.element.name;
    match channel.keyframes.last().is_some_and(|last| last.target_weight == stop) {
        true => name.to_string(),
        false => format!("{name} {}%", (stop * 100.0) as f32),
    }
}
