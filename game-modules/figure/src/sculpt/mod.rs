//! Digital clay: solids as approximate signed distance fields, blended into one another.

mod loft;
mod shape;

use bunraku::math::{Vec3, Vec3A};

use shape::Bounds;
pub(crate) use shape::Shape;

/// Beyond this distance the distance to a shape's box stands in for that to the shape.
const FAR: f32 = 0.09;

/// Shapes added and carved in order. Distances are in metres, negative inside.
#[derive(Default)]
pub(crate) struct Clay {
    strokes: Vec<Stroke>,
}

struct Stroke {
    shape: Shape,
    bounds: Bounds,
    blend: f32,
    carves: bool,
}

impl Clay {
    pub(crate) fn new(base: Shape) -> Self {
        Self::default().with(0.0, base)
    }

    /// Adds a shape, with a fillet that reaches `blend` metres from the seam.
    pub(crate) fn with(self, blend: f32, shape: Shape) -> Self {
        self.stroke(blend, shape, false)
    }

    /// Carves a shape away, rounding the edge over `blend` metres.
    pub(crate) fn without(self, blend: f32, shape: Shape) -> Self {
        self.stroke(blend, shape, true)
    }

    fn stroke(mut self, blend: f32, shape: Shape, carves: bool) -> Self {
        self.strokes.push(Stroke { bounds: shape.bounds(), shape, blend, carves });
        self
    }

    pub(crate) fn distance(&self, point: Vec3) -> f32 {
        let wide = Vec3A::from(point);
        let mut distance = f32::MAX;
        for Stroke { shape, bounds, blend, carves } in &self.strokes {
            let gap = bounds.gap(wide);
            if *carves {
                if gap <= (blend - distance).max(0.0) {
                    distance = -smooth_min(-distance, shape.distance(point), *blend);
                }
            } else if gap > FAR {
                distance = distance.min(gap);
            } else if gap <= blend + distance.max(0.0) {
                distance = smooth_min(distance, shape.distance(point), *blend);
            }
        }
        distance
    }

    /// The distance and its gradient, both averaged over `radius` metres.
    fn probe(&self, point: Vec3, radius: f32) -> (f32, Vec3) {
        const CORNERS: [Vec3; 4] = [
            Vec3::new(1.0, -1.0, -1.0),
            Vec3::new(-1.0, -1.0, 1.0),
            Vec3::new(-1.0, 1.0, -1.0),
            Vec3::ONE,
        ];
        let (mut sum, mut gradient) = (0.0, Vec3::ZERO);
        for corner in CORNERS {
            let distance = self.distance(point + corner * radius);
            sum += distance;
            gradient += corner * distance;
        }
        (sum / 4.0, gradient / (4.0 * radius))
    }

    /// One Newton step from a point near the surface: the point on it, and the normal.
    pub(crate) fn project(&self, point: Vec3) -> (Vec3, Vec3) {
        let (distance, gradient) = self.probe(point, 2e-4);
        let normal = gradient.normalize_or(Vec3::Y);
        (point - normal * (distance / gradient.length().max(0.5)), normal)
    }

    /// The normal, blind to detail finer than `radius`.
    pub(crate) fn normal(&self, point: Vec3, radius: f32) -> Vec3 {
        let slope = |axis: Vec3| {
            self.distance(point + axis * radius) - self.distance(point - axis * radius)
        };
        Vec3::from(Vec3::AXES.map(slope)).normalize_or(Vec3::Y)
    }

    fn bounds(&self) -> Bounds {
        let added = self.strokes.iter().filter(|stroke| !stroke.carves);
        Bounds::around(added.flat_map(|stroke| stroke.bounds.grown(stroke.blend / 6.0).corners()))
    }
}

/// The smaller of two distances, rounded with continuous curvature where they are within `blend`.
pub(crate) fn smooth_min(a: f32, b: f32, blend: f32) -> f32 {
    let overlap = blend - (a - b).abs();
    if overlap <= 0.0 {
        return a.min(b);
    }
    a.min(b) - overlap * overlap * overlap / (6.0 * blend * blend)
}
