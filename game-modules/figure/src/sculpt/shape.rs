//! The solids that clay is made of.

use bunraku::math::{Affine3A, BVec3, Vec3, Vec3A};

use super::{Clay, loft::Loft};
use crate::rig::Frame;
use crate::rotation::euler;

pub(crate) enum Shape {
    Ellipsoid { center: Vec3, radii: Vec3 },
    Rod { from: Vec3, to: Vec3, radii: [f32; 2] },
    HalfSpace { point: Vec3, normal: Vec3 },
    Loft(Loft),
    Group(Clay),
    Placed { clay: Clay, to_local: Affine3A },
    Mirrored { clay: Clay, softness: f32 },
}

impl Shape {
    pub(crate) fn ellipsoid(center: [f32; 3], radii: [f32; 3]) -> Self {
        Self::Ellipsoid { center: center.into(), radii: radii.into() }
    }

    /// An ellipsoid turned by Euler angles.
    pub(crate) fn tilted(center: [f32; 3], radii: [f32; 3], degrees: [f32; 3]) -> Self {
        let frame = Frame::at(center.into()).turned(euler(degrees.into()));
        Self::placed(frame, Clay::new(Self::ellipsoid([0.0; 3], radii)))
    }

    /// A tapering capsule.
    pub(crate) fn rod(from: [f32; 3], from_radius: f32, to: [f32; 3], to_radius: f32) -> Self {
        Self::Rod { from: from.into(), to: to.into(), radii: [from_radius, to_radius] }
    }

    /// All that lies from `point` toward `direction`. For carving only.
    pub(crate) fn beyond(point: [f32; 3], direction: [f32; 3]) -> Self {
        Self::HalfSpace { point: point.into(), normal: -Vec3::from(direction).normalize() }
    }

    /// Sections from the top down, each `[y, least x, greatest x, back z, front z]`. They are
    /// ellipses at `squareness` 0 and rounded boxes at 1; `rounding` softens both ends.
    pub(crate) fn loft(squareness: f32, rounding: f32, sections: &[[f32; 5]]) -> Self {
        Self::Loft(Loft::new(sections, squareness, rounding))
    }

    /// Clay that was modelled in `frame`.
    pub(crate) fn placed(frame: Frame, clay: Clay) -> Self {
        let to_local = Affine3A::from_rotation_translation(frame.rotation, frame.origin).inverse();
        Self::Placed { clay, to_local }
    }

    /// The +X half of some clay and its reflection, with the crease rounded over `softness`.
    pub(crate) fn mirrored(softness: f32, clay: Clay) -> Self {
        Self::Mirrored { clay, softness }
    }

    pub(super) fn distance(&self, at: Vec3) -> f32 {
        match self {
            Self::Ellipsoid { center, radii } => {
                let unit = ((at - *center) / *radii).abs() + 1e-6;
                let reach = unit.length();
                (reach - 1.0) * reach / (unit / *radii).length()
            }
            Self::Rod { from, to, radii } => {
                let (axis, offset) = (*to - *from, at - *from);
                let (length, growth) = (axis.length(), radii[1] - radii[0]);
                let along = offset.dot(axis) / length;
                let across = (offset.length_squared() - along * along).max(0.0).sqrt();
                // The nearest of the swept spheres lies toward the thicker end.
                let lean = growth / (length * length - growth * growth).sqrt();
                let t = ((along + across * lean) / length).clamp(0.0, 1.0);
                (offset - axis * t).length() - radii[0] - growth * t
            }
            Self::HalfSpace { point, normal } => (at - *point).dot(*normal),
            Self::Loft(loft) => loft.distance(at),
            Self::Group(clay) => clay.distance(at),
            Self::Placed { clay, to_local } => clay.distance(to_local.transform_point3(at)),
            Self::Mirrored { clay, softness } => {
                clay.distance(at.with_x((at.x * at.x + softness * softness).sqrt()))
            }
        }
    }

    pub(super) fn bounds(&self) -> Bounds {
        match self {
            Self::Ellipsoid { center, radii } => Bounds::around([center - radii, center + radii]),
            Self::Rod { from, to, radii: [a, b] } => {
                Bounds::around([from - a, from + a, to - b, to + b])
            }
            Self::HalfSpace { .. } => Bounds::around([Vec3::MIN, Vec3::MAX]),
            Self::Loft(loft) => Bounds::around(loft.extremes()),
            Self::Group(clay) => clay.bounds(),
            Self::Placed { clay, to_local } => {
                let to_parent = to_local.inverse();
                Bounds::around(clay.bounds().corners().map(|p| to_parent.transform_point3(p)))
            }
            Self::Mirrored { clay, .. } => {
                Bounds::around(clay.bounds().corners().flat_map(|p| [p, p.with_x(-p.x)]))
            }
        }
    }
}

/// A box that spares the evaluation of distant shapes.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    min: Vec3A,
    max: Vec3A,
}

impl Bounds {
    pub(super) fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let empty = Self { min: Vec3A::MAX, max: Vec3A::MIN };
        let points = points.into_iter().map(Vec3A::from);
        points.fold(empty, |Self { min, max }, p| Self { min: min.min(p), max: max.max(p) })
    }

    pub(super) fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub(super) fn corners(self) -> impl Iterator<Item = Vec3> {
        let mask = |i: u8| BVec3::new(i & 1 == 0, i & 2 == 0, i & 4 == 0);
        (0..8).map(move |i| Vec3::select(mask(i), self.min.into(), self.max.into()))
    }

    /// A lower bound on the distance to the box; 0 inside.
    pub(super) fn gap(&self, point: Vec3A) -> f32 {
        (self.min - point).max(point - self.max).max_element().max(0.0)
    }
}
