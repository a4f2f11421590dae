//! Shares an allowance of error among a clip's tracks.
//!
//! Rounding errors are independent, so their squares add up along a chain of joints. The fewest
//! bits are spent if a track takes one part in `n` of the square that its ancestors have left, where
//! `n` counts the moving tracks from it down: an exact hip lets all its limbs be rough.

use super::gauge::{Levers, turn};
use crate::clip::layout::PlacedTrack;
use crate::clip::packed::{Lattice, point_of};
use crate::clip::track::Track;
use crate::clip::{Interpolation, Keys};
use crate::simd::{Quaternion, Vector};
use crate::{Channel, Skeleton};
use glam::{Quat, Vec3};

/// A track that moves the skin by less than this share of the allowance is an exporter's noise.
const NOISE: f32 = 0.03;
/// In radians: the coarsest lattice for a rotation, even of a joint that carries nothing.
const COARSEST_TURN: f32 = 0.01;
/// A track's quaternions keep their sign from key to key, until `w` falls under this.
const LEAST_W: f32 = -0.5;

pub(super) struct Plan<'a> {
    skeleton: &'a Skeleton,
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    track: &'a Track,
    /// The track's first value alone.
    still: Track,
    /// The farthest that the skin moves if the track is left out, and if it is held still.
    from_rest: f32,
    from_still: f32,
    /// `None` for a track that is stored as it is.
    roundable: Option<Roundable>,
}

struct Roundable {
    joint: usize,
    points: Vec<[f32; 3]>,
    /// The farthest that the skin moves for each unit that a point does.
    lever: f32,
    coarsest_step: f32,
}

impl<'a> Plan<'a> {
    pub(super) fn new(skeleton: &'a Skeleton, tracks: &'a [Track], levers: &[Levers]) -> Self {
        let entry = |track: &'a Track| {
            let levers = track.channel.joint().map(|joint| levers[joint]).unwrap_or_default();
            let rest = Track::holding(track.channel, skeleton.rest_pose());
            let still =
                Track { values: track.values[..rest.values.len()].to_vec(), ..rest.clone() };
            let [from_rest, from_still] =
                [&rest, &still].map(|it| stray(track, &it.values, levers));
            Entry { track, still, from_rest, from_still, roundable: Roundable::of(track, levers) }
        };
        Self { skeleton, entries: tracks.iter().map(entry).collect() }
    }

    /// `allowance` is about the error that results, in the model's units.
    pub(super) fn keys(&self, allowance: f32) -> Keys {
        let noise = NOISE * allowance;
        let kept = self.entries.iter().filter(|entry| entry.from_rest > noise);
        let moving = kept.clone().filter(|entry| entry.from_still > noise);
        let shares = self.shares(moving.filter_map(|entry| Some(entry.roundable.as_ref()?.joint)));
        let placed = kept.map(|entry| {
            let (row, lane) = self.skeleton.rest_pose().locate(entry.track.channel);
            if entry.from_still <= noise {
                return PlacedTrack { row, lane, track: &entry.still, lattice: None };
            }
            let lattice = entry.roundable.as_ref().and_then(|it| {
                let step = allowance * shares[it.joint] / it.lever;
                Lattice::new(&it.points, step.min(it.coarsest_step))
            });
            PlacedTrack { row, lane, track: entry.track, lattice }
        });
        Keys::new(placed.collect())
    }

    /// Takes the joint of each track that is rounded, and gives each joint's tracks their share.
    fn shares(&self, rounded: impl Iterator<Item = usize>) -> Vec<f32> {
        let count = self.skeleton.joint_count();
        let mut own = vec![0.0_f32; count];
        rounded.for_each(|joint| own[joint] += 1.0);
        let mut below = own.clone();
        for joint in (0..count).rev() {
            if let Some(parent) = self.skeleton.parent(joint) {
                below[parent] += below[joint];
            }
        }
        let mut left = vec![1.0; count];
        let share = |joint: usize| {
            let given = self.skeleton.parent(joint).map_or(1.0, |parent| left[parent]);
            let each = given / below[joint].max(1.0);
            left[joint] = given - each * own[joint];
            each.sqrt()
        };
        (0..count).map(share).collect()
    }
}

/// The farthest that the skin moves if `value` stands in for a track.
fn stray(track: &Track, value: &[f32], levers: Levers) -> f32 {
    let of_key = |key: &[f32]| match track.channel {
        _ if track.interpolation == Interpolation::CubicSpline => f32::INFINITY,
        _ if key == value => 0.0,
        Channel::MorphWeight(_) => f32::INFINITY,
        Channel::Translation(_) => {
            levers.translation * Vec3::from_slice(key).distance(Vec3::from_slice(value))
        }
        Channel::Rotation(_) => {
            let turn = turn(Quat::from_slice(key), Quat::from_slice(value));
            if turn < COARSEST_TURN { levers.rotation * turn } else { f32::INFINITY }
        }
        Channel::Scale(_) => {
            let (key, value) = (Vec3::from_slice(key), Vec3::from_slice(value));
            let share = key.distance(value) / key.abs().min(value.abs()).min_element();
            if share < COARSEST_TURN { levers.rotation * share } else { f32::INFINITY }
        }
    };
    track.values.chunks_exact(value.len()).map(of_key).fold(0.0, f32::max)
}

impl Roundable {
    /// Scales stay exact, since uneven rounding would cost a character its dual quaternions.
    fn of(track: &Track, levers: Levers) -> Option<Self> {
        match track.channel {
            _ if track.interpolation == Interpolation::CubicSpline => None,
            Channel::Translation(joint) => {
                let points = track.values.as_chunks().0.to_vec();
                Some(Self {
                    joint,
                    points,
                    lever: levers.translation,
                    coarsest_step: f32::INFINITY,
                })
            }
            Channel::Rotation(joint) => {
                let points = project(track);
                let squares = points.iter().map(|point| Vector(*point).dot(Vector(*point)));
                let radians = 4.0 / (1.0 + squares.fold(f32::INFINITY, f32::min));
                let coarsest_step = COARSEST_TURN.min(least_cosine(track)) / radians;
                Some(Self { joint, points, lever: levers.rotation * radians, coarsest_step })
            }
            Channel::Scale(_) | Channel::MorphWeight(_) => None,
        }
    }
}

fn project(track: &Track) -> Vec<[f32; 3]> {
    let mut last = Quaternion([0.0, 0.0, 0.0, 1.0]);
    let point = |key: &[f32; 4]| {
        let sign = 1.0_f32.copysign(last.dot(Quaternion(*key)));
        let sign = if key[3] * sign < LEAST_W { -sign } else { sign };
        last = Quaternion(key.map(|it| it * sign));
        point_of(last.0)
    };
    track.values.as_chunks().0.iter().map(point).collect()
}

/// Of neighbouring keys. Rounding by fewer radians than this cannot change the short way round.
fn least_cosine(track: &Track) -> f32 {
    let pairs = track.values.as_chunks().0.windows(2);
    pairs.map(|pair| Quaternion(pair[0]).dot(Quaternion(pair[1])).abs()).fold(1.0, f32::min)
}
