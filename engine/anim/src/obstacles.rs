//! What characters bump into. Controllers and ragdolls ask one [`Obstacles`].

use glam::Vec3;

/// Solids in world space. The tops of those that can be stood on belong in the
/// [`Ground`](crate::ground::Ground) as well.
pub trait Obstacles: Send + Sync {
    /// Calls `found` for each convex solid or triangle within `margin` of the capsule, in an order
    /// that is the same on every run.
    fn contacts(&self, capsule: Capsule, margin: f32, found: &mut dyn FnMut(Contact));
}

/// All points within a radius of a line segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    /// The segment's ends, which are equal for a sphere.
    pub ends: [Vec3; 2],
    /// In metres.
    pub radius: f32,
}

impl Capsule {
    /// The capsule around the segment from `from` to `to`.
    pub const fn new(from: Vec3, to: Vec3, radius: f32) -> Self {
        Self { ends: [from, to], radius }
    }

    /// A capsule of no length.
    pub const fn sphere(centre: Vec3, radius: f32) -> Self {
        Self::new(centre, centre, radius)
    }
}

/// How a capsule lies to a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// Of unit length, and out of the solid towards the capsule.
    pub normal: Vec3,
    /// Between the two surfaces, and negative where they overlap.
    pub distance: f32,
    /// Whether the solid moves.
    pub mobility: Mobility,
    /// Tells a solid that is not fixed from the others.
    pub solid: u64,
}

/// How a solid moves. A controller that is squeezed between two keeps out of the earlier kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Mobility {
    /// It never moves.
    Fixed,
    /// A door or a platform that stood still in this step.
    Parked,
    /// One that moved. Whoever moves it must [carry](crate::controller::Controller::carry) those
    /// on it and in its way.
    Moving,
    /// A prop or a character, which may give way. Cameras look past it.
    Loose,
}

impl Contact {
    /// A contact with a fixed solid, whose `normal` has unit length.
    pub const fn new(normal: Vec3, distance: f32) -> Self {
        Self { normal, distance, mobility: Mobility::Fixed, solid: 0 }
    }

    /// Sets [`Self::mobility`] and [`Self::solid`].
    #[must_use]
    pub const fn with_solid(self, mobility: Mobility, solid: u64) -> Self {
        Self { mobility, solid, ..self }
    }
}

/// Open country.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NoObstacles;

impl Obstacles for NoObstacles {
    fn contacts(&self, _: Capsule, _: f32, _: &mut dyn FnMut(Contact)) {}
}
