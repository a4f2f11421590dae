//! The ellipsoid around some triangles. In its space a long or flat piece is about round, so a few
//! small pictures show it well from every side.

use super::{
    fit::{Moments, trace},
    surface::{Facet, area_vector},
};
use bunraku::math::{Affine3A, DMat3, DVec3, Mat3, Vec3};

/// The shortest axis, as a share of the longest.
const THINNEST: f32 = 0.05;
/// The covariance is squared this often, which leaves little but its greatest eigenvector.
const SQUARINGS: usize = 8;

pub(super) struct Ball {
    /// Orthonormal and right-handed.
    pub(super) axes: Mat3,
    pub(super) radii: Vec3,
    center: Vec3,
    /// Half the side of a cube that holds the triangles too, in the unit ball's space.
    pub(super) cube: f32,
}

impl Ball {
    /// It leaves about `margin` model units around them. `None` if they have no area.
    pub(super) fn around(facets: &[Facet], margin: f32) -> Option<Self> {
        let weighted = facets.iter().flat_map(|facet| {
            let area = area_vector(facet.corners).length();
            facet.corners.map(|corner| (area, corner, corner))
        });
        let axes = principal_axes(Moments::of(weighted).spread())?;
        let along = || facets.iter().flat_map(|it| it.corners).map(|it| axes.transpose() * it);
        let (low, high) = (along().reduce(Vec3::min)?, along().reduce(Vec3::max)?);
        let (middle, half) = ((low + high) / 2.0, (high - low) / 2.0);
        let half = half.max(Vec3::splat(half.max_element() * THINNEST));
        let radius = along().map(|it| ((it - middle) / half).length()).fold(1.0, f32::max);
        let radii = half * radius + margin;
        let cube = ((half + margin) / radii).max_element();
        Some(Self { axes, radii, center: axes * middle, cube })
    }

    /// From the unit ball to model space.
    pub(super) fn to_model(&self) -> Affine3A {
        Affine3A::from_mat3_translation(self.axes * Mat3::from_diagonal(self.radii), self.center)
    }
}

fn principal_axes(spread: DMat3) -> Option<Mat3> {
    let mut power = spread;
    for _ in 0..SQUARINGS {
        power *= trace(power).recip();
        power *= power;
    }
    let columns = [power.x_axis, power.y_axis, power.z_axis].into_iter();
    let longest = |a: &DVec3, b: &DVec3| a.length().total_cmp(&b.length());
    let first = columns.max_by(longest)?.try_normalize()?;
    let (u, v) = first.any_orthonormal_pair();
    let [uu, uv, vv] = [(u, u), (u, v), (v, v)].map(|(a, b)| a.dot(spread * b));
    let (sine, cosine) = libm::sincos(libm::atan2(2.0 * uv, uu - vv) / 2.0);
    let second = u * cosine + v * sine;
    Some(DMat3::from_cols(first, second, first.cross(second)).as_mat3())
}
