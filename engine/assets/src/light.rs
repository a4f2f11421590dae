//! The lights that a model carries.

use crate::error::{AssetError, Result};
use glam::Vec3;

/// A light on a joint of a model.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// The name of its node; may be empty.
    pub name: String,
    /// The joint that carries it.
    pub joint: usize,
    /// In the joint's space.
    pub position: Vec3,
    /// The way that it shines, in the joint's space.
    pub direction: Vec3,
    /// Where it shines.
    pub kind: LightKind,
    /// Linear colour.
    pub color: Vec3,
    /// Irradiance, at a distance of 1 unless it is directional. The sun's is about 3.
    pub intensity: f32,
    /// The distance at which it has faded to nothing. Without one it ends where it is too dim to see.
    pub range: Option<f32>,
}

/// Where a [`Light`] shines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LightKind {
    /// In all directions.
    Point,
    /// In a cone.
    Spot {
        /// Radians from the axis at which it starts to fade.
        inner_angle: f32,
        /// Radians from the axis at which it has faded to nothing.
        outer_angle: f32,
    },
    /// One way, from far off.
    Directional,
}

impl Light {
    /// A nameless light at a joint's origin that shines along its -Z.
    pub fn new(joint: usize, kind: LightKind, color: Vec3, intensity: f32) -> Self {
        let (position, direction) = (Vec3::ZERO, Vec3::NEG_Z);
        Self {
            name: String::new(),
            joint,
            position,
            direction,
            kind,
            color,
            intensity,
            range: None,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let (inner, outer) = match self.kind {
            LightKind::Spot { inner_angle, outer_angle } => (inner_angle, outer_angle),
            LightKind::Point | LightKind::Directional => (0.0, 0.0),
        };
        let Vec3 { x: red, y: green, z: blue } = self.color;
        let amounts = [red, green, blue, self.intensity, self.range.unwrap_or(0.0), inner, outer];
        let is_placed = self.position.is_finite() && self.direction.is_finite();
        if is_placed && amounts.iter().all(|amount| (0.0..=1e12).contains(amount)) {
            return Ok(());
        }
        let problem = "its place, colour, intensity, range or cone is out of range";
        Err(AssetError::invalid(problem, "give ordinary numbers, with no amount below 0"))
    }
}
