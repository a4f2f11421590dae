//! Animation clips.
//!
//! A clip keeps the authored keys, so nothing is lost to resampling. Channels that never change
//! live in one base pose. The others are grouped by their key times into [`Timeline`]s, each
//! searched once per sample, and within those into [`Bundle`]s that are interpolated side by side.
//! A compressed clip has the same keys, but most of its timelines hold them as [`Packed`] integers.

mod builder;
mod compression;
mod layout;
mod packed;
mod sample;
mod track;

use crate::Pose;
use crate::simd::{self, Spread};
use packed::Packed;
use sample::Sample;
use std::ops::Range;
use std::sync::Arc;

pub use builder::ClipBuilder;
pub use compression::{ClipCompressor, Compression};

/// How a track moves between its keys, as in glTF.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Interpolation {
    /// Holds each key until the time of the next.
    Step,
    /// Moves at constant speed; rotations take the short way.
    Linear,
    /// A Hermite spline. Each key has three values: in-tangent, value and out-tangent, with
    /// tangents per second.
    CubicSpline,
}

impl Interpolation {
    fn values_per_key(self) -> usize {
        if self == Self::CubicSpline { 3 } else { 1 }
    }
}

/// An immutable animation for one skeleton, made by a [`ClipBuilder`].
#[derive(Clone, Debug)]
pub struct Clip {
    name: String,
    duration: f32,
    animated: Box<[bool]>,
    base: Base,
    keys: Keys,
}

/// What the keys are written over.
#[derive(Clone, Debug)]
enum Base {
    /// The rest pose, with constant tracks applied.
    Own(Pose),
    /// The skeleton's rest pose, for a compressed clip. Its constant tracks are among its keys.
    Shared(Arc<Pose>),
}

/// All tracks that differ from the base.
#[derive(Clone, Debug, Default)]
struct Keys {
    timelines: Vec<Timeline>,
    bundles: Vec<Bundle>,
    /// Ends in padding, so that a whole search window can be read from any time.
    times: Vec<f32>,
    /// Ends in padding, so that a whole vector can be read from any value.
    values: Vec<f32>,
}

/// The bundles that share key times and an interpolation.
#[derive(Clone, Debug)]
struct Timeline {
    interpolation: Interpolation,
    times: Range<usize>,
    bundles: Range<usize>,
    /// With it, a bundle's only values are the step of each track's lattice.
    packed: Option<Box<Packed>>,
}

/// The tracks of a timeline that write the same rows of a pose.
#[derive(Clone, Debug)]
struct Bundle {
    spread: Spread,
    shape: Shape,
    track_count: u8,
    first_row: usize,
    /// Values are packed by key, then cubic part, then component, then track.
    first_value: usize,
}

/// What a track's values are; the discriminant is the number of components.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Scalar = 1,
    Vector = 3,
    Rotation = 4,
}

impl Clip {
    /// The name that it was built with.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of the last key, in seconds; 0 with no keys.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// Whether the joint has any track, even a constant one.
    pub fn animates(&self, joint: usize) -> bool {
        self.animated.get(joint).is_some_and(|animated| *animated)
    }

    /// 0 and each later time at which a track that changes has a key, in order.
    pub fn key_times(&self) -> Vec<f32> {
        let keys = self.keys.timelines.iter().flat_map(|it| &self.keys.times[it.times.clone()]);
        let mut times: Vec<_> = keys.copied().filter(|time| *time > 0.0).chain([0.0]).collect();
        times.sort_by(f32::total_cmp);
        times.dedup();
        times
    }

    /// Whether a [`ClipCompressor`] has made it smaller.
    pub fn is_compressed(&self) -> bool {
        matches!(self.base, Base::Shared(_))
    }

    /// The memory that the clip holds, apart from what it shares with its skeleton.
    pub fn size_in_bytes(&self) -> usize {
        let Keys { timelines, bundles, times, values } = &self.keys;
        let tables = size_of_val(&**timelines) + size_of_val(&**bundles);
        let keys = size_of_val(&**times) + size_of_val(&**values);
        let packed = timelines.iter().filter_map(|timeline| timeline.packed.as_deref());
        let packed: usize = packed.map(Packed::size_in_bytes).sum();
        let base = if let Base::Own(pose) = &self.base { pose.heap_bytes() } else { 0 };
        size_of::<Self>() + self.name.len() + self.animated.len() + base + tables + keys + packed
    }

    /// Writes every joint and morph weight at `time` seconds; those with no track get their rest
    /// values.
    ///
    /// The time is clamped to the clip (NaN reads as 0), and a track holds its first and last keys
    /// outside its own times. Nothing is kept between calls, so any order of times costs the same.
    pub fn sample(&self, time: f32, pose: &mut Pose) {
        match &self.base {
            Base::Own(base) => self.sample_over::<false>(base, time, pose),
            Base::Shared(rest) => self.sample_over::<true>(rest, time, pose),
        }
    }

    #[inline(always)]
    fn sample_over<const FINE: bool>(&self, base: &Pose, time: f32, pose: &mut Pose) {
        pose.clone_from(base);
        let time = time.max(0.0);
        simd::dispatch(Sample::<FINE> { keys: &self.keys, time, rows: pose.rows_mut() });
    }
}
