//! One shape of a level.

use super::piece::{Form, Piece};
use crate::heading::from_yaw;
use bunraku::prelude::*;

/// In metres: the shortest and the longest side, and the farthest place.
const SIDES: [f32; 2] = [0.001, 10_000.0];
const FARTHEST: f32 = 1e6;
const MOST_STEPS: u32 = 1000;

/// An upright shape for [`Solids`](super::Solids). Its origin is the middle of its base.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Solid {
    form: Form,
    size: Vec3,
    steps: u32,
    place: Vec3,
    yaw: f32,
}

impl Solid {
    /// A box with these sides.
    pub fn cuboid(size: Vec3) -> Self {
        Self { form: Form::Cuboid, size, steps: 1, place: Vec3::ZERO, yaw: 0.0 }
    }

    /// The lower half of such a box, rising along +Z.
    pub fn ramp(size: Vec3) -> Self {
        Self { form: Form::Ramp, ..Self::cuboid(size) }
    }

    /// A flight of equal steps that fills such a box, rising along +Z.
    pub fn stairs(size: Vec3, steps: u32) -> Self {
        Self { steps, ..Self::cuboid(size) }
    }

    /// A pillar.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self { form: Form::Cylinder, ..Self::cuboid(Vec3::new(2.0 * radius, height, 2.0 * radius)) }
    }

    /// Puts the middle of its base here.
    pub fn at(self, place: Vec3) -> Self {
        Self { place, ..self }
    }

    /// Sets its turn about +Y.
    pub fn turned(self, yaw: f32) -> Self {
        Self { yaw, ..self }
    }

    /// Its faces in world space, with normals, and with texture coordinates in metres.
    pub fn mesh(&self) -> MeshData {
        let mut mesh = MeshData::default();
        for step in 0..self.steps.min(MOST_STEPS) {
            self.piece(step, step + 1).add_to(&mut mesh);
        }
        mesh
    }

    /// Its convex parts, each with the transform that takes a cube of side 1 around the origin to
    /// its box. An impossible size or place is an error.
    pub fn parts(&self) -> Result<Vec<(Form, Transform)>> {
        if let Some(fault) = self.fault() {
            return Err(Error::other(format!("the solid {fault}")));
        }
        let part = |Piece { form, half, centre, rotation }| {
            (form, Transform { translation: centre, rotation, scale: 2.0 * half })
        };
        Ok(self.pieces().map(part).collect())
    }

    /// Each step reaches to the back of the flight, so that its sides have no seam to catch on.
    pub(super) fn pieces(&self) -> impl Iterator<Item = Piece> {
        (0..self.steps).map(|step| self.piece(step, self.steps))
    }

    /// What is wrong with it, and the repair.
    pub(super) fn fault(&self) -> Option<String> {
        let (Self { size, steps, place, yaw, .. }, [least, most]) = (*self, SIDES);
        if !size.to_array().iter().all(|side| (least..=most).contains(side)) {
            Some(format!("has the size {size}; give sides from {least} to {most} m"))
        } else if !(1..=MOST_STEPS).contains(&steps) {
            Some(format!("has {steps} steps; give from 1 to {MOST_STEPS}"))
        } else if place.length() < FARTHEST && yaw.is_finite() {
            None
        } else {
            Some(format!("is at {place}, turned by {yaw}; give finite numbers within {FARTHEST} m"))
        }
    }

    /// As high as `step`, and from its front to that of the step `end`.
    fn piece(&self, step: u32, end: u32) -> Piece {
        let share = |steps: u32| steps as f32 / self.steps as f32;
        let half = self.size * Vec3::new(1.0, share(step + 1), share(end - step)) / 2.0;
        let centre = Vec3::new(0.0, half.y, self.size.z * (share(step) - 0.5) + half.z);
        let rotation = from_yaw(self.yaw);
        Piece { form: self.form, half, centre: self.place + rotation * centre, rotation }
    }
}
