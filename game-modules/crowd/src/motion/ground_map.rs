//! The ground in a form that shaders can read.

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
        Ok(Self::sample_between(ground, [a.min(b), a.max(b)], from, from))
    }

    pub(super) fn sample_between(
        ground: &dyn Ground,
        [min, max]: [Vec2; 2],
        from: f32,
        over_gaps: f32,
    ) -> Self {
        let mut cell = FINEST_CELL;
        while ((max - min) / cell + 3.0).element_product() > MAX_HEIGHTS {
            cell *= 2.0;
        }
        let corner = (min / cell).floor() * cell;
        let size = (((max - corner) / cell).ceil().as_uvec2() + 1).max(UVec2::splat(2));
        let height = |index| {
            let place = corner + UVec2::new(index % size.x, index / size.x).as_vec2() * cell;
            let surface = ground.below(Vec3::new(place.x, from, place.y));
            surface.map(|it| it.height).filter(|it| it.is_finite()).unwrap_or(over_gaps)
        };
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
