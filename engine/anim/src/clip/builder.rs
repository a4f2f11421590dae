//! Turns authored tracks into a [`Clip`].

use super::layout::PlacedTrack;
use super::track::Track;
use super::{Base, Clip, Interpolation, Keys};
use crate::pose::set_lane;
use crate::{AnimError, Channel, Pose, Skeleton, TrackFault};
use bytemuck::{Pod, cast_slice};
use glam::{Quat, Vec3};
use std::collections::HashSet;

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
                None => changing.push(PlacedTrack { row, lane, track, lattice: None }),
            }
        }
        Ok(Clip {
            name: self.name.clone(),
            duration: self.duration(),
            animated: self.animated_joints(skeleton),
            base: Base::Own(base),
            keys: Keys::new(changing),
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
