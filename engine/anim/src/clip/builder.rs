//! Turns authored tracks into a [`Clip`].

use super::sample::SEARCH_WINDOW;
use super::track::Track;
use super::{Bundle, Clip, Interpolation, Keys, Timeline};
use crate::pose::set_lane;
use crate::simd::{Spread, WIDTH};
use crate::{AnimError, Channel, Pose, Skeleton, TrackFault};
use bytemuck::{Pod, cast_slice};
use glam::{Quat, Vec3};
use std::collections::{BTreeMap, HashSet};

/// Collects tracks for a [`Clip`].
///
/// Each track has its own times, in seconds and in order; two equal times make a jump. It has one
/// value for each time, or three with [`Interpolation::CubicSpline`].
#[derive(Clone, Debug)]
pub struct ClipBuilder {
    name: String,
    tracks: Vec<Track>,
}

impl ClipBuilder {
    /// Starts with no tracks.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), tracks: Vec::new() }
    }

    /// Adds a joint's translation track.
    pub fn translation(
        &mut self,
        joint: usize,
        interpolation: Interpolation,
        times: Vec<f32>,
        values: Vec<Vec3>,
    ) -> &mut Self {
        self.track(Channel::Translation(joint), interpolation, times, &values)
    }

    /// Adds a joint's rotation track. Sampled rotations are normalised.
    pub fn rotation(
        &mut self,
        joint: usize,
        interpolation: Interpolation,
        times: Vec<f32>,
        values: Vec<Quat>,
    ) -> &mut Self {
        self.track(Channel::Rotation(joint), interpolation, times, &values)
    }

    /// Adds a joint's scale track.
    pub fn scale(
        &mut self,
        joint: usize,
        interpolation: Interpolation,
        times: Vec<f32>,
        values: Vec<Vec3>,
    ) -> &mut Self {
        self.track(Channel::Scale(joint), interpolation, times, &values)
    }

    /// Adds the track of one of the skeleton's morph weights.
    pub fn morph_weight(
        &mut self,
        index: usize,
        interpolation: Interpolation,
        times: Vec<f32>,
        values: Vec<f32>,
    ) -> &mut Self {
        self.track(Channel::MorphWeight(index), interpolation, times, &values)
    }

    fn track(
        &mut self,
        channel: Channel,
        interpolation: Interpolation,
        times: Vec<f32>,
        values: &[impl Pod],
    ) -> &mut Self {
        let values = cast_slice(values).to_vec();
        self.tracks.push(Track { channel, interpolation, times, values });
        self
    }

    /// Checks the tracks and packs them for sampling.
    ///
    /// # Errors
    /// [`AnimError::Track`], for the first track with a [`TrackFault`].
    pub fn build(&self, skeleton: &Skeleton) -> Result<Clip, AnimError> {
        self.check(skeleton)?;
        let mut base = Pose::rest(skeleton);
        let mut changing = Vec::new();
        for track in &self.tracks {
            let (row, lane) = base.locate(track.channel);
            match track.constant() {
                Some(value) => set_lane(&mut base.rows_mut()[row..], lane, &value),
                None => changing.push(PlacedTrack { row, lane, track }),
            }
        }
        Ok(Clip {
            name: self.name.clone(),
            duration: self.duration(),
            animated: self.animated_joints(skeleton),
            base,
            keys: pack(changing),
        })
    }

    fn check(&self, skeleton: &Skeleton) -> Result<(), AnimError> {
        let mut driven = HashSet::with_capacity(self.tracks.len());
        self.tracks.iter().try_for_each(|track| {
            let channel = track.channel;
            let checked = match driven.insert(channel) {
                true => track.check(skeleton),
                false => Err(TrackFault::Duplicate),
            };
            checked.map_err(|fault| {
                let joint = channel.joint().filter(|joint| *joint < skeleton.joint_count());
                let joint_name = joint.map(|joint| skeleton.name(joint).to_owned());
                AnimError::Track { clip: self.name.clone(), channel, joint_name, fault }
            })
        })
    }

    fn duration(&self) -> f32 {
        self.tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max)
    }

    fn animated_joints(&self, skeleton: &Skeleton) -> Box<[bool]> {
        let mut animated = vec![false; skeleton.joint_count()];
        for joint in self.tracks.iter().filter_map(|track| track.channel.joint()) {
            animated[joint] = true;
        }
        animated.into()
    }
}

/// A track, and where in a pose it writes.
struct PlacedTrack<'a> {
    row: usize,
    lane: usize,
    track: &'a Track,
}

fn pack(mut tracks: Vec<PlacedTrack<'_>>) -> Keys {
    tracks.sort_by_key(|placed| (placed.row, placed.lane));
    let mut by_times = BTreeMap::<(Interpolation, &[u32]), Vec<_>>::new();
    for placed in tracks {
        let Track { interpolation, times, .. } = placed.track;
        by_times.entry((*interpolation, cast_slice(times))).or_default().push(placed);
    }
    let mut keys = Keys::default();
    for ((interpolation, times), tracks) in by_times {
        keys.push_timeline(interpolation, cast_slice(times), &tracks);
    }
    keys.times.extend([0.0; SEARCH_WINDOW]);
    keys.values.extend([0.0; WIDTH]);
    keys.timelines.shrink_to_fit();
    keys.bundles.shrink_to_fit();
    keys.times.shrink_to_fit();
    keys.values.shrink_to_fit();
    keys
}

impl Keys {
    fn push_timeline(
        &mut self,
        interpolation: Interpolation,
        times: &[f32],
        tracks: &[PlacedTrack<'_>],
    ) {
        let (first_time, first_bundle) = (self.times.len(), self.bundles.len());
        self.times.extend_from_slice(times);
        for bundle in tracks.chunk_by(|a, b| a.row == b.row) {
            self.push_bundle(bundle);
        }
        self.timelines.push(Timeline {
            interpolation,
            times: first_time..self.times.len(),
            bundles: first_bundle..self.bundles.len(),
        });
    }

    fn push_bundle(&mut self, tracks: &[PlacedTrack<'_>]) {
        let first_value = self.values.len();
        self.values.resize(first_value + tracks.len() * tracks[0].track.values.len(), 0.0);
        for (index, placed) in tracks.iter().enumerate() {
            let packed = self.values[first_value + index..].iter_mut().step_by(tracks.len());
            for (packed, number) in packed.zip(&*placed.track.runtime_values()) {
                *packed = *number;
            }
        }
        self.bundles.push(Bundle {
            spread: Spread::to(tracks.iter().map(|placed| placed.lane)),
            shape: tracks[0].track.shape(),
            track_count: tracks.len() as u8,
            first_row: tracks[0].row,
            first_value,
        });
    }
}
