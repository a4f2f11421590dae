//! Where the mesh is fine and where it is coarse.

use bunraku::math::Vec3;

/// Growth of the edge length per metre. Above 0.31 the extraction would crack.
const GRADING: f32 = 0.25;

/// The longest edge allowed at each point, in metres.
pub(crate) struct Detail {
    coarsest: f32,
    /// The size of the space that is meshed, relative to the 2 m cube around a person.
    pub(super) space: f32,
    spheres: Vec<(Vec3, f32, f32)>,
}

impl Detail {
    pub(crate) fn new(coarsest: f32) -> Self {
        Self { coarsest, space: 1.0, spheres: Vec::new() }
    }

    /// For clay that is up to `scale` times as large as a person.
    pub(crate) fn in_space(self, scale: f32) -> Self {
        Self { space: scale, ..self }
    }

    /// Asks for shorter edges within a sphere.
    pub(crate) fn with(mut self, center: Vec3, radius: f32, edge: f32) -> Self {
        self.spheres.push((center, radius, edge));
        self
    }

    pub(super) fn edge_at(&self, point: Vec3) -> f32 {
        let mut shortest = self.coarsest;
        for &(center, radius, edge) in &self.spheres {
            shortest = shortest.min(edge + (point.distance(center) - radius).max(0.0) * GRADING);
        }
        shortest
    }
}
