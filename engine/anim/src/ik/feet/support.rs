//! The plane that a foot rests on, from the ground under the corners of its print.

use crate::ground::Ground;
use glam::{DVec3, Vec2, Vec3, Vec3Swizzles, Vec4};

/// The cosine of 50 degrees. Steeper ground is taken for the side of a ledge, and tilts nothing.
const STEEPEST: f32 = 0.64;

/// A plane, as a height for each level place.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plane {
    /// At the character's origin.
    pub height: f32,
    /// The rise for each metre along X and Z.
    pub slope: Vec2,
}

impl Plane {
    pub(super) fn at(self, place: Vec2) -> f32 {
        self.height + self.slope.dot(place)
    }

    /// A normal whose product with a point is the `height` of the parallel plane through it.
    pub(super) fn up(self) -> Vec3 {
        Vec3::new(-self.slope.x, 1.0, -self.slope.y)
    }
}

/// The ground, relative to a character's origin.
#[derive(Clone, Copy)]
pub(super) struct Terrain<'a> {
    pub ground: &'a dyn Ground,
    pub origin: DVec3,
}

impl Terrain<'_> {
    /// The tangent plane of the ground below a place at height `from`.
    #[inline]
    pub(super) fn probe(&self, place: Vec2, from: f32) -> Option<Plane> {
        let point = self.origin + Vec3::new(place.x, from, place.y).as_dvec3();
        let surface = self.ground.below(point.as_vec3())?;
        let normal = surface.normal;
        let slope = if normal.y > STEEPEST { normal.xz() / -normal.y } else { Vec2::ZERO };
        let height = (f64::from(surface.height) - self.origin.y) as f32 - slope.dot(place);
        height.is_finite().then_some(Plane { height, slope })
    }
}

/// A level rectangle: two corners at the back, and then two at the front, going round.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Print(pub [Vec2; 4]);

impl Print {
    pub(super) fn centre(&self) -> Vec2 {
        self.0[0].midpoint(self.0[2])
    }

    /// The slope for a foot to take: that of the line from corner to corner, but no steeper than
    /// the ground itself is, so that a foot on the edge of a stair stays level.
    pub(super) fn slope(&self, planes: &[Option<Plane>; 4]) -> Option<Vec2> {
        let [Some(a), Some(b), Some(c), Some(d)] = *planes else {
            return planes.iter().flatten().next().map(|plane| plane.slope);
        };
        let slopes = [a.slope, b.slope, c.slope, d.slope];
        let (a, b, c, d) = (a.at(self.0[0]), b.at(self.0[1]), c.at(self.0[2]), d.at(self.0[3]));
        let along = |side: Vec2, rise: f32| {
            let [a, b, c, d] = slopes;
            let rises = Vec4::new(a.dot(side), b.dot(side), c.dot(side), d.dot(side));
            let rise = rise.max(rises.min_element()).min(rises.max_element());
            side * (rise / side.length_squared().max(f32::MIN_POSITIVE))
        };
        let (width, length) = (self.0[1] - self.0[0], self.0[3] - self.0[0]);
        Some(along(width, (b + c - a - d) / 2.0) + along(length, (c + d - a - b) / 2.0))
    }

    /// The lowest plane of this slope that clears every corner, and any ridge between two of them.
    pub(super) fn support(&self, planes: &[Option<Plane>; 4], slope: Vec2) -> Option<Plane> {
        let mut height = f32::NEG_INFINITY;
        for (index, plane) in planes.iter().enumerate() {
            let Some(plane) = plane else { continue };
            let (mut clear, here) =
                (|at| height = height.max(plane.at(at) - slope.dot(at)), self.0[index]);
            clear(here);
            if let (Some(next), there) = (planes[(index + 1) % 4], self.0[(index + 1) % 4]) {
                let (before, after) =
                    (next.at(here) - plane.at(here), plane.at(there) - next.at(there));
                if before > 0.0 && after > 0.0 {
                    clear(here.lerp(there, before / (before + after)));
                }
            }
        }
        height.is_finite().then_some(Plane { height, slope })
    }
}
