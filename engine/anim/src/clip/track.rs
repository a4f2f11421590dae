//! One authored track, and the checks that it must pass.

use super::{Interpolation, Shape};
use crate::transform::unit_rotation;
use crate::{Channel, Pose, Skeleton, TrackFault};
use std::borrow::Cow;
use std::slice::ChunksExact;

#[derive(Clone, Debug)]
pub(super) struct Track {
    pub channel: Channel,
    pub interpolation: Interpolation,
    pub times: Vec<f32>,
    /// Flattened: by key, then cubic part, then component.
    pub values: Vec<f32>,
}

impl Track {
    /// Holds the value that a channel has in `pose`.
    pub(super) fn holding(channel: Channel, pose: &Pose) -> Self {
        let mut track =
            Self { channel, interpolation: Interpolation::Step, times: vec![0.0], values: vec![] };
        let (row, lane) = pose.locate(channel);
        let rows = &pose.rows()[row..][..track.shape() as usize];
        track.values.extend(rows.iter().map(|row| row.0[lane]));
        track
    }

    pub(super) fn shape(&self) -> Shape {
        match self.channel {
            Channel::Translation(_) | Channel::Scale(_) => Shape::Vector,
            Channel::Rotation(_) => Shape::Rotation,
            Channel::MorphWeight(_) => Shape::Scalar,
        }
    }

    pub(super) fn check(&self, skeleton: &Skeleton) -> Result<(), TrackFault> {
        self.check_target(skeleton)?;
        self.check_counts()?;
        for (key, (numbers, &time)) in self.keys().zip(&self.times).enumerate() {
            let elapsed = time - self.times[0];
            if !elapsed.is_finite() || numbers.iter().any(|number| !number.is_finite()) {
                return Err(TrackFault::NotFinite { key });
            }
            if key > 0 && time < self.times[key - 1] {
                return Err(TrackFault::Unsorted { key });
            }
            if self.value_of(numbers).try_into().is_ok_and(|value| unit_rotation(value).is_none()) {
                return Err(TrackFault::NotARotation { key });
            }
        }
        Ok(())
    }

    fn check_target(&self, skeleton: &Skeleton) -> Result<(), TrackFault> {
        let (index, count) = match self.channel {
            Channel::Translation(joint) | Channel::Rotation(joint) | Channel::Scale(joint) => {
                (joint, skeleton.joint_count())
            }
            Channel::MorphWeight(index) => (index, skeleton.morph_weight_count()),
        };
        if index < count { Ok(()) } else { Err(TrackFault::UnknownTarget { count }) }
    }

    fn check_counts(&self) -> Result<(), TrackFault> {
        let expected = self.times.len() * self.interpolation.values_per_key();
        let found = self.values.len() / self.shape() as usize;
        match found {
            _ if found != expected => Err(TrackFault::ValueCount { expected, found }),
            0 => Err(TrackFault::Empty),
            _ => Ok(()),
        }
    }

    /// The one value of a checked track that never changes.
    pub(super) fn constant(&self) -> Option<Cow<'_, [f32]>> {
        let first = self.value_of(self.keys().next()?);
        let is_flat = |numbers: &[f32]| {
            let tangents = numbers.chunks_exact(first.len()).step_by(2);
            self.interpolation != Interpolation::CubicSpline
                || tangents.flatten().all(|slope| *slope == 0.0)
        };
        let holds = |numbers| self.value_of(numbers) == first && is_flat(numbers);
        (self.times.len() == 1 || self.keys().all(holds)).then(|| self.normalized(first))
    }

    /// The values of a checked track as the sampler needs them. A spline's rotations stay as they
    /// are, since their tangents are in proportion to them.
    pub(super) fn runtime_values(&self) -> Cow<'_, [f32]> {
        match self.interpolation {
            Interpolation::CubicSpline => Cow::Borrowed(&self.values),
            Interpolation::Step | Interpolation::Linear => self.normalized(&self.values),
        }
    }

    fn normalized<'a>(&self, values: &'a [f32]) -> Cow<'a, [f32]> {
        if self.shape() != Shape::Rotation {
            return Cow::Borrowed(values);
        }
        let rotations = values.as_chunks().0.iter();
        rotations.flat_map(|&rotation| unit_rotation(rotation).unwrap_or(rotation)).collect()
    }

    /// The numbers of each key, tangents included.
    fn keys(&self) -> ChunksExact<'_, f32> {
        self.values.chunks_exact(self.shape() as usize * self.interpolation.values_per_key())
    }

    /// A key's numbers without its tangents.
    fn value_of<'a>(&self, numbers: &'a [f32]) -> &'a [f32] {
        let components = self.shape() as usize;
        &numbers[self.interpolation.values_per_key() / 2 * components..][..components]
    }
}
