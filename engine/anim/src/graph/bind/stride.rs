//! Measures a gait from its feet.

use super::BoundClip;
use crate::Skeleton;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

const INTERVALS: usize = 120;
/// A foot is on the ground in this lowest share of its own range of heights.
const CONTACT_BAND: f32 = 0.1;
/// A clip that covers less than this share of the rig's size in a second stands still.
const STANDING: f32 = 0.05;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stride {
    /// Of the body over the ground, to the right and forward.
    pub velocity: Vec2,
    /// The place in the cycle at which the first foot passes under the body.
    pub mid_stance: f32,
    /// Whether the clip itself moves the body, instead of playing in place.
    pub travels: bool,
}

impl Stride {
    /// `None` with no feet.
    pub(super) fn measure(
        clip: &BoundClip,
        skeleton: &Skeleton,
        feet: &[usize],
        size: f32,
    ) -> Option<Self> {
        let mut paths = vec![Vec::new(); feet.len()];
        clip.survey(skeleton, INTERVALS, |model| {
            for (path, foot) in paths.iter_mut().zip(feet) {
                path.push(Vec3::from(model.joint(*foot).translation));
            }
        });
        let first = paths.first()?;
        let drifts: Vec<_> = paths.iter().map(|path| ground(path[INTERVALS] - path[0])).collect();
        let travel = median(&drifts);
        let travels = travel.length() > 4.0 * STANDING * size;
        let length =
            if travels { travel } else { -median(&contact_steps(&paths)) * INTERVALS as f32 };
        let velocity = length / clip.seconds;
        if !velocity.is_finite() || velocity.length() < STANDING * size {
            return Some(Self::default());
        }
        Some(Self { velocity, mid_stance: mid_stance(first, length), travels })
    }
}

/// To the right and forward.
fn ground(vector: Vec3) -> Vec2 {
    Vec2::new(-vector.x, vector.z)
}

/// How far each foot moves in each interval that it spends on the ground.
fn contact_steps(paths: &[Vec<Vec3>]) -> Vec<Vec2> {
    let mut steps = Vec::new();
    for path in paths {
        let heights = || path.iter().map(|place| place.y);
        let (low, high) = (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
        let limit = low + (high - low) * CONTACT_BAND;
        let contacts = path.windows(2).filter(|pair| pair[0].y.max(pair[1].y) <= limit);
        steps.extend(contacts.map(|pair| ground(pair[1] - pair[0])));
    }
    steps
}

/// Of each component, which ignores feet that skim the ground as they swing.
fn median(vectors: &[Vec2]) -> Vec2 {
    Vec2::from([0, 1].map(|axis| {
        let mut values: Vec<f32> = vectors.iter().map(|vector| vector[axis]).collect();
        values.sort_by(f32::total_cmp);
        values.get(values.len() / 2).copied().unwrap_or(0.0)
    }))
}

/// Where the first harmonic of the foot's swing along `direction` falls through zero.
fn mid_stance(path: &[Vec3], direction: Vec2) -> f32 {
    let (drift, mut harmonic) = (path[INTERVALS] - path[0], Vec2::ZERO);
    for (index, place) in path[..INTERVALS].iter().enumerate() {
        let cycles = index as f32 / INTERVALS as f32;
        let (sin, cos) = libm::sincosf(cycles * TAU);
        harmonic += Vec2::new(-sin, cos) * ground(*place - path[0] - drift * cycles).dot(direction);
    }
    let cycles = libm::atan2f(harmonic.y, harmonic.x) / TAU;
    if cycles < 0.0 { cycles + 1.0 } else { cycles }
}
