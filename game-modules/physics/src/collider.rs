//! The component that gives an entity a shape.

use crate::Layers;
use crate::geometry::{Part, pose_of, vector};
use crate::sync::Ticket;
use bunraku::prelude::*;
use bunraku_characters::{Form, Solid};
use rapier3d::math::{Pose, Vector};
use rapier3d::parry::shape::SharedShape;
use std::fmt;
use std::sync::Arc;

/// In metres: the shortest and the longest measure of a shape.
const SIZES: [f32; 2] = [0.001, 100_000.0];

/// A shape around the entity's origin, which its [`Transform`] places and scales. Clones share it.
///
/// On its own it is fixed where it first stands, and costs nothing in a step. A
/// [`Platform`](crate::Platform), a [`Prop`](crate::Prop), a [`Trigger`](crate::Trigger) or a
/// [`Parent`] lets it move. To change it, or to put a fixed one elsewhere, insert it anew.
#[derive(Clone)]
pub struct Collider {
    pub(crate) parts: Arc<[Part]>,
    pub(crate) layers: Option<Layers>,
    pub(crate) friction: f32,
    pub(crate) bounce: f32,
    pub(crate) ticket: Ticket,
}

impl Collider {
    /// A box with these sides.
    pub fn cuboid(size: Vec3) -> Result<Self> {
        check("box", &size.to_array())?;
        Ok(Self::of([Part::new(cuboid(size))]))
    }

    /// A ball.
    pub fn sphere(radius: f32) -> Result<Self> {
        check("sphere", &[radius])?;
        Ok(Self::of([Part::new(SharedShape::ball(radius))]))
    }

    /// An upright capsule. The height includes its round ends.
    pub fn capsule(radius: f32, height: f32) -> Result<Self> {
        check("capsule", &[radius, height])?;
        let half = (height / 2.0 - radius).max(0.0);
        Ok(Self::of([Part::new(SharedShape::capsule_y(half, radius))]))
    }

    /// An upright cylinder.
    pub fn cylinder(radius: f32, height: f32) -> Result<Self> {
        check("cylinder", &[radius, height])?;
        Ok(Self::of([Part::new(SharedShape::cylinder(height / 2.0, radius))]))
    }

    /// The least convex shape that holds the points. They must not all lie in one plane.
    pub fn hull(points: impl IntoIterator<Item = Vec3>) -> Result<Self> {
        let points: Vec<_> = points.into_iter().map(vector).collect();
        let flat = "a hull has no volume; give it finite points that are not all in one plane";
        Ok(Self::of([Part::hull(&points).ok_or_else(|| Error::other(flat))?]))
    }

    /// The hull of a model at rest.
    pub fn around(model: &Arc<Model>) -> Result<Self> {
        let points = ModelInstance::new(Arc::clone(model)).posed_vertices();
        Self::hull(points.into_iter().flatten())
            .map_err(|error| Error::other(format!("{}: {error}", model.name())))
    }

    /// The triangles of a mesh, each a thin wall from both sides. A prop or a trigger cannot have
    /// these.
    pub fn triangles(mesh: &MeshData) -> Result<Self> {
        let corner = |(at, index): (usize, &u32)| {
            let position = mesh.positions.get(*index as usize).filter(|it| it.is_finite());
            position.copied().map(vector).ok_or_else(|| {
                Error::other(format!("index {at} of a mesh is {index}; name a finite position"))
            })
        };
        let corners = mesh.indices.iter().enumerate().map(corner).collect::<Result<Vec<_>>>()?;
        let (triangles, rest) = corners.as_chunks();
        let parts = Part::meshes(triangles.to_vec());
        if parts.is_empty() || !rest.is_empty() {
            let count = corners.len();
            return Err(Error::other(format!(
                "a mesh's {count} indices make no surface; give three for each triangle with an area"
            )));
        }
        Ok(Self::of(parts))
    }

    /// Stairs, a ramp or another block, where [`Solid::mesh`] has it.
    pub fn solid(solid: Solid) -> Result<Self> {
        let part = |(form, place): (Form, Transform)| {
            let half = vector(place.scale / 2.0);
            let shape = match form {
                Form::Cylinder => SharedShape::cylinder(half.y, half.x),
                Form::Ramp => {
                    let side = |x| [[x, -1.0, -1.0], [x, -1.0, 1.0], [x, 1.0, 1.0]];
                    let corners = [side(-1.0), side(1.0)].concat().into_iter();
                    let corners = corners.map(|it| Vector::from(it) * half).collect();
                    SharedShape::convex_mesh(corners, &RAMP_FACES)?
                }
                _ => cuboid(place.scale),
            };
            Some(Part { pose: pose_of(&place), shape })
        };
        let parts: Option<Vec<_>> = solid.parts()?.into_iter().map(part).collect();
        parts.map(Self::of).ok_or_else(|| Error::other(format!("{solid:?} is too thin; widen it")))
    }

    /// Moves the shape within its entity, as for a model whose origin is at its base.
    #[must_use]
    pub fn at(self, offset: Vec3) -> Self {
        self.moved(Pose::from_translation(vector(offset)))
    }

    /// Turns the shape about its entity's origin.
    #[must_use]
    pub fn turned(self, rotation: Quat) -> Self {
        self.moved(pose_of(&Transform::from_rotation(rotation)))
    }

    /// Adds another's shape to its own, as for a table's legs.
    #[must_use]
    pub fn and(self, other: &Self) -> Self {
        Self { parts: self.parts.iter().chain(&*other.parts).cloned().collect(), ..self }
    }

    /// Puts it in these layers instead of the usual one.
    #[must_use]
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers: Some(layers), ..self }
    }

    /// Sets how it grips props, from 0 to 10: 0.6 by default. A contact has the mean of two.
    #[must_use]
    pub fn with_friction(self, friction: f32) -> Self {
        Self { friction: if friction > 0.0 { friction.min(10.0) } else { 0.0 }, ..self }
    }

    /// Sets the share of its speed that a prop keeps when it bounces, from the default of 0 to 1.
    /// A contact has the greater of two.
    #[must_use]
    pub fn with_bounce(self, bounce: f32) -> Self {
        Self { bounce: if bounce > 0.0 { bounce.min(1.0) } else { 0.0 }, ..self }
    }

    pub(crate) fn of(parts: impl Into<Arc<[Part]>>) -> Self {
        let (parts, ticket) = (parts.into(), Ticket::default());
        Self { parts, layers: None, friction: 0.6, bounce: 0.0, ticket }
    }

    fn moved(self, by: Pose) -> Self {
        let moved = |part: &Part| Part { pose: by * part.pose, shape: part.shape.clone() };
        Self { parts: self.parts.iter().map(moved).collect(), ..self }
    }
}

impl fmt::Debug for Collider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (parts, layers) = (self.parts.len(), self.layers);
        f.debug_struct("Collider").field("parts", &parts).field("layers", &layers).finish()
    }
}

const RAMP_FACES: [[u32; 3]; 8] =
    [[0, 1, 2], [3, 5, 4], [0, 3, 4], [0, 4, 1], [1, 4, 5], [1, 5, 2], [0, 2, 5], [0, 5, 3]];

fn cuboid(size: Vec3) -> SharedShape {
    SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0)
}

fn check(shape: &str, measures: &[f32]) -> Result<()> {
    let [least, most] = SIZES;
    if measures.iter().all(|it| (least..=most).contains(it)) {
        return Ok(());
    }
    Err(Error::other(format!("a {shape} measures {measures:?}; give from {least} to {most} m")))
}
