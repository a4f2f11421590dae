//! Where an item sits on a body, and which part of it burns.

use crate::format::{self, Limit};
use bunraku::math::{DQuat, EulerRot};
use bunraku::prelude::*;
use bunraku_fire::FireBox;
use serde::Deserialize;

/// An item's place on a joint. It holds for a rig in any units.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `joint`")]
#[non_exhaustive]
pub struct Placement {
    /// The name of the joint that carries it.
    pub joint: String,
    /// Metres along that joint's axes.
    #[serde(default, deserialize_with = "format::offset")]
    pub position: Vec3,
    /// It is turned about the joint's X, then its Y, and then its Z.
    #[serde(default, deserialize_with = "format::degrees")]
    pub degrees: Vec3,
    /// The metres in one of its model's units.
    #[serde(default = "format::one", deserialize_with = "format::scale")]
    pub scale: f32,
    /// What burns of it.
    pub fire: Option<Flames>,
}

/// A box in an item's own space, within which its faces burn.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with a `center` and a `size`")]
#[non_exhaustive]
pub struct Flames {
    /// The box's middle.
    #[serde(deserialize_with = "format::offset")]
    pub center: Vec3,
    /// Its whole sides.
    #[serde(deserialize_with = "format::size")]
    pub size: Vec3,
    /// It is turned as a [`Placement`] is.
    #[serde(default, deserialize_with = "format::degrees")]
    pub degrees: Vec3,
    /// The metres that the tallest flames rise.
    #[serde(default = "Flames::usual_height", deserialize_with = "format::height")]
    pub height: f32,
}

impl Placement {
    /// At a joint's origin, with its axes.
    pub fn on(joint: impl Into<String>) -> Self {
        let (position, degrees) = (Vec3::ZERO, Vec3::ZERO);
        Self { joint: joint.into(), position, degrees, scale: 1.0, fire: None }
    }

    /// From the item's space to metres along the joint's axes.
    pub fn offset(&self) -> Transform {
        let rotation = rotation_of(self.degrees);
        Transform { translation: self.position, rotation, scale: Vec3::splat(self.scale) }
    }

    /// Sets [`Self::degrees`] to the angles of this rotation that are nearest to what they were.
    pub fn set_rotation(&mut self, rotation: Quat) {
        self.degrees = degrees_of(rotation, self.degrees);
    }

    /// The index of its joint in a body. Of several with that name, it is one that bends the skin.
    pub fn joint_in(&self, body: &Model) -> Result<usize> {
        let skeleton = body.skeleton();
        let named = (0..skeleton.joint_count()).filter(|it| skeleton.name(*it) == self.joint);
        let is_bone = |joint| body.skin().slots().iter().any(|it| it.joint == joint && !it.rigid);
        named.min_by_key(|joint| !is_bone(*joint)).ok_or_else(|| {
            let names = (0..skeleton.joint_count()).map(|it| skeleton.name(it));
            let (body, joint, hint) =
                (body.name(), &self.joint, bunraku::suggestion(&self.joint, names));
            Error::other(format!(
                "{body} has no joint {joint:?}; {hint}`bunraku inspect` lists a model's joints"
            ))
        })
    }

    /// Refuses the numbers that a file could not hold.
    pub(crate) fn check(&self) -> Result<(), String> {
        Limit::OFFSET.check("position", self.position.to_array())?;
        Limit::DEGREES.check("degrees", self.degrees.to_array())?;
        Limit::SCALE.check("scale", [self.scale])?;
        let Some(fire) = self.fire else { return Ok(()) };
        Limit::OFFSET.check("fire.center", fire.center.to_array())?;
        Limit::SIZE.check("fire.size", fire.size.to_array())?;
        Limit::DEGREES.check("fire.degrees", fire.degrees.to_array())?;
        Limit::HEIGHT.check("fire.height", [fire.height])
    }
}

impl Flames {
    /// A box along the item's axes, with flames of 0.3 m.
    pub fn new(center: Vec3, size: Vec3) -> Self {
        Self { center, size, degrees: Vec3::ZERO, height: Self::usual_height() }
    }

    /// From the box's axes to the item's.
    pub fn rotation(&self) -> Quat {
        rotation_of(self.degrees)
    }

    /// As [`Placement::set_rotation`].
    pub fn set_rotation(&mut self, rotation: Quat) {
        self.degrees = degrees_of(rotation, self.degrees);
    }

    pub(crate) fn region(&self) -> FireBox {
        FireBox::new(self.center, self.size).with_rotation(self.rotation())
    }

    fn usual_height() -> f32 {
        0.3
    }
}

/// The same on every machine, which the system's sine would not be.
pub(crate) fn rotation_of(degrees: Vec3) -> Quat {
    let about = |axis: Vec3| {
        let (sine, cosine) = libm::sincosf(degrees.dot(axis).to_radians() * 0.5);
        Quat::from_vec4((axis * sine).extend(cosine))
    };
    about(Vec3::Z) * about(Vec3::Y) * about(Vec3::X)
}

/// Each rotation has two sets of angles. They are rounded to a hundredth of a degree.
fn degrees_of(rotation: Quat, near: Vec3) -> Vec3 {
    let (z, y, x) = DQuat::normalize(rotation.as_dquat()).to_euler(EulerRot::ZYX);
    let first = Vec3::from([x, y, z].map(|it| it.to_degrees() as f32));
    let second = Vec3::new(first.x + 180.0, 180.0 - first.y, first.z + 180.0);
    let wrapped = |angles: Vec3| angles - (angles / 360.0).round() * 360.0;
    let distance = |angles: Vec3| wrapped(angles - near).length();
    let nearer = if distance(first) <= distance(second) { first } else { second };
    // Adding zero leaves no -0 to be shown.
    (wrapped(nearer) * 100.0).round() / 100.0 + 0.0
}
