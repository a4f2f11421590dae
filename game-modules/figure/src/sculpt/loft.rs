//! A solid drawn by its front and side silhouettes.

use bunraku::math::{Vec3, Vec4, vec2, vec3};

use super::smooth_min;
use crate::curve::Curve;

/// Oval cross-sections stacked along Y.
pub(crate) struct Loft {
    /// By height: the least and greatest X, then the least and greatest Z.
    outline: Curve<Vec4>,
    bottom: f32,
    top: f32,
    squareness: f32,
    rounding: f32,
}

impl Loft {
    pub(super) fn new(sections: &[[f32; 5]], squareness: f32, rounding: f32) -> Self {
        let key = |section: &[f32; 5]| (section[0], Vec4::from_slice(&section[1..]));
        let keys: Vec<_> = sections.iter().rev().map(key).collect();
        let (bottom, top) = (keys[0].0, keys[keys.len() - 1].0);
        Self { outline: Curve::new(&keys), bottom, top, squareness, rounding }
    }

    pub(super) fn distance(&self, point: Vec3) -> f32 {
        let [left, right, back, front] = self.outline.at(point.y).to_array();
        let radii = vec2(right - left, front - back) * 0.5;
        let offset = vec2(point.x - (left + right) * 0.5, point.z - (back + front) * 0.5);
        let unit = (offset / radii).abs() + 1e-6;
        let (round, square) = (unit.length(), (unit * unit).length().sqrt());
        let reach = round + (square - round) * self.squareness;
        let side = (reach - 1.0) * round / (unit / radii).length();
        let ends = (self.bottom - point.y).max(point.y - self.top);
        -smooth_min(-side, -ends, self.rounding)
    }

    /// Points whose box holds the solid.
    pub(super) fn extremes(&self) -> impl Iterator<Item = Vec3> {
        (0..=64).flat_map(|step| {
            let y = self.bottom + (self.top - self.bottom) * step as f32 / 64.0;
            let [left, right, back, front] = self.outline.at(y).to_array();
            [vec3(left, y, back), vec3(right, y, front)]
        })
    }
}
