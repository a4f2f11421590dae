//! The ground in a form that shaders can read.

use super::Area;
use crate::{Crowd, CrowdError, error::check_range};
use bunraku::{
    anim::ground::Ground,
    math::{UVec2, Vec2, Vec3},
};
use rayon::prelude::*;

const FINEST_CELL: f32 = 0.25;
const MAX_HEIGHTS: f32 = (1 << 20) as f32;

/// Heights sampled from a [`Ground`], for shaders that include `<bunraku/ground.glsl>`.
/// Between them the ground is bilinear, and past their edges it goes on level.
#[derive(Clone, Debug, PartialEq)]
pub struct GroundMap {
    corner: Vec2,
    size: UVec2,
    cell: f32,
    heights: Vec<f32>,
}

impl GroundMap {
    /// Samples what lies below the height `from`, between two corners in X and Z. The samples are
    /// 0.25 m apart, or as many times twice that as keeps them to about a million. Over a
    /// bottomless gap the height is `from`.
    pub fn sample(ground: &dyn Ground, corners: [Vec2; 2], from: f32) -> Result<Self, CrowdError> {
        let ([a, b], reach) = (corners, Crowd::MAX_DISTANCE);
        check_range("a corner of a ground map", [a.x, a.y, b.x, b.y, from], -reach, reach)?;
        let area = Area::at(a).union(Area::at(b));
        Ok(Self::sample_area(area, cell_for(area), |place| {
            height_below(ground, place, from).unwrap_or(from)
        }))
    }

    pub(super) fn sample_area(
        Area { min, max }: Area,
        cell: f32,
        height: impl Fn(Vec2) -> f32 + Sync,
    ) -> Self {
        let corner = (min / cell).floor() * cell;
        let size = (((max - corner) / cell).ceil().as_uvec2() + 1).max(UVec2::splat(2));
        let height =
            |index| height(corner + UVec2::new(index % size.x, index / size.x).as_vec2() * cell);
        let heights: Vec<_> = (0..size.element_product()).into_par_iter().map(height).collect();
        if heights.iter().all(|height| *height == heights[0]) {
            return Self::level(heights[0]);
        }
        Self { corner, size, cell, heights }
    }

    pub(super) fn level(height: f32) -> Self {
        Self { corner: Vec2::ZERO, size: UVec2::splat(2), cell: 1.0, heights: vec![height; 4] }
    }

    /// The height at a place in X and Z, as `ground_height` gives it in a shader.
    pub fn height(&self, place: Vec2) -> f32 {
        let last = (self.size - 1).as_vec2();
        let place = ((place - self.corner) / self.cell).max(Vec2::ZERO).min(last);
        let cell = place.floor().min(last - 1.0);
        let within = place - cell;
        let row = |z: usize| {
            let pair = &self.heights[z * self.size.x as usize + cell.x as usize..];
            pair[0] + (pair[1] - pair[0]) * within.x
        };
        let (near, far) = (row(cell.y as usize), row(cell.y as usize + 1));
        near + (far - near) * within.y
    }

    /// The contents of the shader's `ground` buffer.
    pub fn words(&self) -> Vec<u32> {
        let Self { corner, size, cell, heights } = self;
        let head = [corner.x.to_bits(), corner.y.to_bits(), size.x, size.y, cell.recip().to_bits()];
        head.into_iter().chain(heights.iter().map(|height| height.to_bits())).collect()
    }
}

/// The finest cell with which a map of `area` has about a million heights at most.
pub(super) fn cell_for(area: Area) -> f32 {
    let mut cell = FINEST_CELL;
    while height_count(area, cell) > MAX_HEIGHTS {
        cell *= 2.0;
    }
    cell
}

pub(super) fn height_count(area: Area, cell: f32) -> f32 {
    (area.size() / cell + 3.0).element_product()
}

pub(super) fn height_below(ground: &dyn Ground, place: Vec2, from: f32) -> Option<f32> {
    let surface = ground.below(Vec3::new(place.x, from, place.y));
    surface.map(|it| it.height).filter(|it| it.is_finite())
}
