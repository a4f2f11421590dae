//! Control meshes, and how their points follow the base mesh.

use super::{Rows, Shaped};
use bunraku::math::{Vec2, Vec3};

/// A mix of up to three points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blend {
    pub(crate) points: [u32; 3],
    pub(crate) shares: [f32; 3],
}

impl Blend {
    pub(crate) fn point(point: u32) -> Self {
        Self { points: [point; 3], shares: [1.0, 0.0, 0.0] }
    }

    pub(crate) fn of(&self, values: &[Vec3]) -> Vec3 {
        let ([a, b, c], [x, y, z]) = (self.points, self.shares);
        values[a as usize] * x + values[b as usize] * y + values[c as usize] * z
    }

    pub(crate) fn scaled(self, scale: f32) -> impl Iterator<Item = (u32, f32)> {
        (0..3).map(move |corner| (self.points[corner], self.shares[corner] * scale))
    }
}

/// Two base vertices, and how far apart they were along one axis when offsets were authored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub(crate) ends: [u32; 2],
    pub(crate) length: f32,
}

/// Places each point at a blend of base vertices, plus an offset that grows with the body.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fitting {
    pub(crate) anchors: Vec<(Blend, Vec3)>,
    pub(crate) spans: [Option<Span>; 3],
}

impl Fitting {
    /// What the offsets are multiplied by.
    pub(crate) fn scale(&self, shape: &[Vec3]) -> Vec3 {
        Vec3::from_array(std::array::from_fn(|axis| {
            self.spans[axis].map_or(1.0, |Span { ends: [a, b], length }| {
                (shape[a as usize][axis] - shape[b as usize][axis]).abs() / length
            })
        }))
    }

    pub(crate) fn fit(&self, shape: &[Vec3]) -> Vec<Vec3> {
        let scale = self.scale(shape);
        self.anchors.iter().map(|(anchor, offset)| anchor.of(shape) + *offset * scale).collect()
    }

    /// The skin weights of its points, from those of the base mesh.
    pub(crate) fn weights(&self, base: &Rows) -> Rows {
        let mut weights = Rows::default();
        for (anchor, _) in &self.anchors {
            // An anchor may lie outside its triangle, but no bone may push.
            let shares = anchor.shares.map(|share| share.max(0.0));
            let sum = shares.iter().sum::<f32>();
            weights.push(base.mixed(Blend { shares, ..*anchor }.scaled(1.0 / sum)));
        }
        weights
    }
}

/// Faces that name points and texture coordinates apart, so that a seam splits no point.
#[derive(Clone, Debug, Default)]
pub(crate) struct Quads {
    pub(crate) points: Vec<[u32; 4]>,
    /// For each face, indices into `uvs`.
    pub(crate) corners: Vec<[u32; 4]>,
    pub(crate) uvs: Vec<Vec2>,
}

impl Quads {
    pub(crate) fn triangles(quad: [u32; 4]) -> [[u32; 3]; 2] {
        let [a, b, c, d] = quad;
        [[a, b, c], [a, c, d]]
    }

    /// For each point, a vector along its normal that is as long as its share of the area.
    pub(crate) fn areas(&self, positions: &[Vec3]) -> Vec<Vec3> {
        let mut areas = vec![Vec3::ZERO; positions.len()];
        for &[a, b, c, d] in &self.points {
            let at = |point: u32| positions[point as usize];
            let quarter = (at(c) - at(a)).cross(at(d) - at(b)) / 8.0;
            for point in [a, b, c, d] {
                areas[point as usize] += quarter;
            }
        }
        areas
    }

    pub(crate) fn normals(&self, positions: &[Vec3]) -> Vec<Vec3> {
        self.areas(positions).into_iter().map(|area| area.normalize_or(Vec3::Y)).collect()
    }
}

/// A mesh before subdivision.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cage {
    pub(crate) fitting: Fitting,
    pub(crate) quads: Quads,
    /// For each point, joints and weights that sum to 1.
    pub(crate) weights: Rows,
    /// What raised arms add to each point and its normal, if it covers the armpits.
    pub(crate) hollows: Option<Shaped>,
}
