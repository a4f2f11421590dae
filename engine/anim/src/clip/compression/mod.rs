//! Makes clips smaller, within a tolerance at the skin.
//!
//! A [`Plan`] shares an allowance of error among the tracks and rounds each to its share. A
//! [`Gauge`] measures what that does to the skin, and the allowance is scaled until it is just
//! within the tolerance. Dual quaternions cost more to measure and seldom matter, so they join the
//! search only if its first result fails under them.

mod gauge;
mod plan;
mod seams;

use super::{Base, Clip};
use crate::{Aabb, BindMesh, Binding, Influence, ModelPose, Skeleton, Skin};
use gauge::{Gauge, stretch};
use glam::Vec3;
use plan::Plan;
use seams::Seams;
use std::sync::Arc;

/// The share of the tolerance that the measured error may take. The rest is for what lies between
/// the measured times, and for rounding.
const MEASURED_SHARE: f32 = 0.95;
/// The share of that which each round aims for, and the share that is near enough.
const AIM: f32 = 0.97;
const NEAR_ENOUGH: f32 = 0.93;
/// The rounds after which the best result so far is taken, and the most in all.
const ROUNDS: [usize; 2] = [4, 12];

/// How far a [`ClipCompressor`] may move the skin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Compression {
    tolerance: f32,
    skin_distance: f32,
    unit: f32,
}

impl Default for Compression {
    /// 0.1 mm, at the vertices and within 3 cm of each joint, for a model in metres.
    fn default() -> Self {
        Self { tolerance: 1e-4, skin_distance: 0.03, unit: 1.0 }
    }
}

impl Compression {
    /// Sets the farthest that any point of the skin may be from its true place, in metres.
    #[must_use]
    pub fn with_tolerance(self, metres: f32) -> Self {
        Self { tolerance: metres, ..self }
    }

    /// Sets how far around each joint space counts as skin, with or without a mesh, in metres.
    /// Raise it to the length of whatever the game attaches to joints.
    #[must_use]
    pub fn with_skin_distance(self, metres: f32) -> Self {
        Self { skin_distance: metres, ..self }
    }

    /// Sets how many metres one unit of the model is in the game: 0.01 for centimetres.
    #[must_use]
    pub fn with_unit(self, metres: f32) -> Self {
        Self { unit: metres, ..self }
    }
}

/// Compresses the clips of one skeleton. The result is the same on every processor.
#[derive(Clone, Debug)]
pub struct ClipCompressor<'a> {
    skeleton: &'a Skeleton,
    /// In the model's units.
    tolerance: f32,
    /// Around all that each joint moves, in its own space.
    boxes: Vec<Aabb>,
    /// One for each skin.
    seams: Vec<Seams>,
}

impl<'a> ClipCompressor<'a> {
    /// Starts with no meshes.
    pub fn new(skeleton: &'a Skeleton, compression: Compression) -> Self {
        let Compression { tolerance, skin_distance, unit } = compression;
        let around = |joint| {
            let reach = skin_distance / unit / stretch(joint);
            let reach = Vec3::splat(if reach.is_finite() { reach.max(0.0) } else { 0.0 });
            Aabb { min: -reach, max: reach }
        };
        let boxes = ModelPose::rest(skeleton).joints().iter().map(around).collect();
        Self { skeleton, tolerance: tolerance / unit, boxes, seams: Vec::new() }
    }

    /// Keeps a mesh's vertices within the tolerance too, under every skinning method and morph
    /// weights from -1 to 1.
    ///
    /// # Panics
    /// If the mesh names a slot or a vertex that does not exist, or the skin is another skeleton's.
    #[must_use]
    pub fn with_mesh(mut self, skin: &Skin, mesh: &BindMesh<'_>, binding: Binding) -> Self {
        let mut travels = vec![Vec3::ZERO; mesh.positions.len()];
        for delta in mesh.morph_targets.iter().flat_map(|target| &target.deltas) {
            travels[delta.vertex as usize] += delta.position.abs();
        }
        let seams = self.seams.iter().position(|it| it.is_of(skin)).unwrap_or_else(|| {
            self.seams.push(Seams::new(skin));
            self.seams.len() - 1
        });
        for (vertex, (position, travel)) in mesh.positions.iter().zip(travels).enumerate() {
            let (first_slot, influences) = mesh.slots_of(vertex, binding);
            let morphed = Aabb { min: position - travel, max: position + travel };
            self.seams[seams].add(morphed, first_slot, influences);
            for Influence { slot, .. } in influences {
                let slot = &skin.slots()[first_slot + usize::from(*slot)];
                let bounds = &mut self.boxes[slot.joint];
                *bounds = bounds.union(morphed.transformed(&slot.inverse_bind));
            }
        }
        self
    }

    /// A smaller clip with the same name, duration and key times.
    ///
    /// It is a plain copy if the clip is compressed already, or cannot be made smaller within the
    /// tolerance, as with one that is not positive.
    ///
    /// # Panics
    /// If the clip is of a skeleton with another number of joints or morph weights.
    pub fn clip(&self, clip: &Clip) -> Clip {
        let rest = self.skeleton.rest_pose();
        let Base::Own(base) = &clip.base else { return clip.clone() };
        let sizes = [base, rest].map(|pose| (pose.joint_count(), pose.morph_weights().len()));
        assert_eq!(sizes[0], sizes[1], "clip {:?} is of another skeleton", clip.name);
        let limit = self.tolerance * MEASURED_SHARE;
        if !(limit > 0.0 && limit.is_finite()) {
            return clip.clone();
        }

        let tracks = clip.keys.tracks(base);
        let mut gauge = Gauge::new(self.skeleton, &self.boxes, (clip, base), &tracks);
        let plan = Plan::new(self.skeleton, &tracks, &gauge.levers());
        let rounded = |allowance: f32| Clip {
            name: clip.name.clone(),
            duration: clip.duration,
            animated: clip.animated.clone(),
            base: Base::Shared(Arc::clone(rest)),
            keys: plan.keys(allowance),
        };
        let linear = search(limit, &rounded, |it| gauge.worst_error(it) / limit);
        let best = linear.and_then(|(allowance, candidate)| {
            let used = gauge.worst_seam_error(&candidate, &self.seams, limit) / limit;
            if used <= 1.0 {
                return Some(candidate);
            }
            let tighter = search(rescaled(allowance, used), &rounded, |it| {
                let floor = gauge.worst_error(it);
                gauge.worst_seam_error(it, &self.seams, floor) / limit
            });
            tighter.map(|(_, candidate)| candidate)
        });
        best.filter(|it| it.size_in_bytes() < clip.size_in_bytes()).unwrap_or_else(|| clip.clone())
    }
}

/// The smallest clip found that uses no more than all of the limit, and its allowance.
fn search(
    mut allowance: f32,
    rounded: &dyn Fn(f32) -> Clip,
    mut share_used: impl FnMut(&Clip) -> f32,
) -> Option<(f32, Clip)> {
    let mut best: Option<(f32, Clip)> = None;
    for round in 1..=ROUNDS[1] {
        let candidate = rounded(allowance);
        let used = share_used(&candidate);
        if used <= 1.0 {
            best = best
                .into_iter()
                .chain([(allowance, candidate)])
                .min_by_key(|it| it.1.size_in_bytes());
        }
        if (NEAR_ENOUGH..=1.0).contains(&used) || (best.is_some() && round >= ROUNDS[0]) {
            break;
        }
        allowance = rescaled(allowance, used);
    }
    best
}

/// The allowance to try after one that used this share of the limit.
fn rescaled(allowance: f32, used: f32) -> f32 {
    allowance * (AIM / used).clamp(0.25, 1.5)
}
