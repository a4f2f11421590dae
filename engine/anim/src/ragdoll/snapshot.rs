//! Saving a fall, and going on with it.

use super::body::Place;
use super::{Ragdoll, RagdollError, RagdollRig};
use crate::{Pose, Transform};
use glam::{Affine3A, Quat, Vec3, Vec3A};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const VERSION: u32 = 1;
/// Metres, or metres or radians a second, that no fall comes near.
const ABSURD: f32 = 1e9;

/// All of a [`Ragdoll`] but its rig.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RagdollSnapshot {
    version: u32,
    first_joints: Vec<(Vec3, Quat, Vec3)>,
    first_placement: Affine3A,
    parts: Vec<PartState>,
    joint_limits: Vec<[Vec3A; 2]>,
    kept_gaps: Vec<f32>,
    /// Gravity, friction, bracing and mass.
    tuning: [f32; 4],
    tension: f32,
    lain: f32,
    still_for: f32,
    is_borne: bool,
    carriage: Option<(Vec3, Quat)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct PartState {
    /// Now, a step ago, and when it last stirred.
    places: [(Vec3A, Quat); 3],
    velocity: Vec3A,
    spin: Vec3A,
}

impl Ragdoll {
    /// Copies its state.
    pub fn snapshot(&self) -> RagdollSnapshot {
        let joint = |index| {
            let Transform { translation, rotation, scale } = self.first_pose.joint(index);
            (translation, rotation, scale)
        };
        let part = |index: usize| {
            let body = &self.bodies[index];
            let places = [body.place, self.before[index], self.still_at[index]];
            let places = places.map(|place| (place.centre, place.rotation));
            PartState { places, velocity: body.velocity, spin: body.spin }
        };
        RagdollSnapshot {
            version: VERSION,
            first_joints: (0..self.joint_count()).map(joint).collect(),
            first_placement: self.first_placement,
            parts: (0..self.bodies.len()).map(part).collect(),
            joint_limits: self.joints.iter().map(|joint| joint.limits).collect(),
            kept_gaps: self.pairs.iter().map(|pair| pair.kept).collect(),
            tuning: [self.gravity, self.friction, self.bracing, self.mass],
            tension: self.tension,
            lain: self.lain,
            still_for: self.still_for,
            is_borne: self.is_borne,
            carriage: self.carriage,
        }
    }

    /// Goes on from a snapshot, bit for bit if the rig is the same. Morph weights are at rest.
    ///
    /// # Errors
    /// If the snapshot is of another skeleton or version, or is damaged.
    pub fn restored(rig: Arc<RagdollRig>, saved: &RagdollSnapshot) -> Result<Self, RagdollError> {
        let (expected, found) = (rig.skeleton.joint_count(), saved.first_joints.len());
        if expected != found {
            return Err(RagdollError::OtherSkeleton { expected, found });
        }
        if !saved.is_sound() || saved.parts.len() != rig.parts.len() {
            return Err(RagdollError::Snapshot);
        }
        let mut pose = Pose::rest(&rig.skeleton);
        for (joint, &(translation, rotation, scale)) in saved.first_joints.iter().enumerate() {
            pose.set_joint(joint, Transform { translation, rotation, scale });
        }
        let mut it = Self::new(rig, &pose, saved.first_placement)?;
        for (index, part) in saved.parts.iter().enumerate() {
            let body = &mut it.bodies[index];
            [body.place, it.before[index], it.still_at[index]] =
                part.places.map(|(centre, rotation)| Place { centre, rotation });
            (body.velocity, body.spin) = (part.velocity, part.spin);
        }
        it.joints.iter_mut().zip(&saved.joint_limits).for_each(|(it, saved)| it.limits = *saved);
        it.pairs.iter_mut().zip(&saved.kept_gaps).for_each(|(it, saved)| it.kept = *saved);
        let setters = [Self::set_gravity, Self::set_friction, Self::set_bracing, Self::set_mass];
        setters.into_iter().zip(saved.tuning).for_each(|(set, value)| set(&mut it, value));
        (it.tension, it.lain, it.still_for) = (saved.tension, saved.lain, saved.still_for);
        it.is_borne = saved.is_borne;
        if let Some((travel, turn)) = saved.carriage {
            it.carry(travel, turn);
        }
        Ok(it)
    }
}

impl RagdollSnapshot {
    fn is_sound(&self) -> bool {
        let places = || self.parts.iter().flat_map(|part| part.places);
        let motions = self.parts.iter().flat_map(|part| [part.velocity, part.spin]);
        let limits = self.joint_limits.iter().flatten().copied();
        let mut vectors = places().map(|(centre, _)| centre).chain(motions).chain(limits);
        self.version == VERSION
            && vectors.all(|vector| vector.length() < ABSURD)
            && places().all(|(_, rotation)| rotation.is_normalized())
            && self.kept_gaps.iter().chain([&self.lain, &self.still_for]).all(|it| it.is_finite())
            && (0.0..=1.0).contains(&self.tension)
    }
}
