//! How far each point of a grid is from the nearest of some faces.
//!
//! The samples that a face passes through note its nearest point. Two sweeps then hand each
//! sample's point on to its neighbours, so the time follows the grid and not the number of faces.

use super::Triangle;
use bunraku::{
    anim::Aabb,
    math::{IVec3, UVec3, Vec3, Vec3A},
};

/// Samples between the faces and the grid's walls.
const BORDER: u32 = 2;
/// Samples between the points at which a face is visited.
const STRIDE: f32 = 0.7;

/// Distances in samples, with x the fastest. The sample (0, 0, 0) lies at `origin`.
pub(crate) struct DistanceField {
    pub(crate) origin: Vec3,
    pub(crate) spacing: f32,
    pub(crate) size: UVec3,
    pub(crate) distances: Vec<f32>,
}

/// The nearest point yet of each sample, in a grid with a spare layer on each side.
struct Nearest {
    points: Vec<Vec3A>,
    size: IVec3,
}

impl DistanceField {
    pub(super) fn size_for(bounds: Aabb, spacing: f32) -> UVec3 {
        (bounds.size() / spacing).ceil().as_uvec3() + 1 + 2 * BORDER
    }

    pub(crate) fn bake(triangles: &[Triangle], bounds: Aabb, spacing: f32) -> Self {
        let size = Self::size_for(bounds, spacing);
        let origin = bounds.center() - (size - 1).as_vec3() * spacing / 2.0;
        let points = vec![Vec3A::splat(1e9); (size + 2).element_product() as usize];
        let mut nearest = Nearest { points, size: size.as_ivec3() };
        for triangle in triangles {
            nearest.visit(triangle.map(|corner| ((corner - origin) / spacing).into()));
        }
        nearest.sweep(1);
        nearest.sweep(-1);
        let distance = |sample| nearest.points[nearest.index(sample)].distance(sample.as_vec3a());
        Self { origin, spacing, size, distances: samples(nearest.size).map(distance).collect() }
    }
}

fn samples(size: IVec3) -> impl Iterator<Item = IVec3> {
    (0..size.z).flat_map(move |z| {
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec3::new(x, y, z)))
    })
}

impl Nearest {
    fn offset(&self, step: IVec3) -> isize {
        ((step.z * (self.size.y + 2) + step.y) * (self.size.x + 2) + step.x) as isize
    }

    fn index(&self, sample: IVec3) -> usize {
        self.offset(sample + 1) as usize
    }

    /// Walks a face in rows that are parallel to its shortest edge.
    fn visit(&mut self, mut corners: [Vec3A; 3]) {
        let opposite = |at: &usize| corners[(at + 1) % 3].distance_squared(corners[(at + 2) % 3]);
        let apex = (0..3).min_by(|a, b| opposite(a).total_cmp(&opposite(b))).unwrap_or(0);
        corners.rotate_left(apex);
        let [a, b, c] = corners;
        let strides = |length: f32| (length / STRIDE) as u32 + 1;
        let (rows, mut last) = (strides(a.distance(b).max(a.distance(c))), IVec3::NEG_ONE);
        for row in 0..=rows {
            let [left, right] = [b, c].map(|end| a.lerp(end, row as f32 / rows as f32));
            let columns = strides(left.distance(right));
            for column in 0..=columns {
                let point = left.lerp(right, column as f32 / columns as f32);
                let sample = (point + 0.5).as_ivec3().clamp(IVec3::ZERO, self.size - 1);
                if std::mem::replace(&mut last, sample) != sample {
                    let (place, index) = (sample.as_vec3a(), self.index(sample));
                    let kept = &mut self.points[index];
                    *kept = nearer(place, *kept, nearest_on_face(place, corners));
                }
            }
        }
    }

    /// Each sample, in rising or falling order, looks at the 13 neighbours that came before it.
    fn sweep(&mut self, direction: i32) {
        let earlier = samples(IVec3::splat(3)).take(13).map(|at| self.offset((at - 1) * direction));
        let earlier: Vec<_> = earlier.collect();
        let start = if direction > 0 { IVec3::ZERO } else { self.size - 1 };
        for step in samples(self.size) {
            let sample = start + step * direction;
            let (place, index) = (sample.as_vec3a(), self.index(sample));
            let mut best = (self.points[index], self.points[index].distance_squared(place));
            for offset in &earlier {
                let point = self.points[index.wrapping_add_signed(*offset)];
                let distance = point.distance_squared(place);
                if distance < best.1 {
                    best = (point, distance);
                }
            }
            self.points[index] = best.0;
        }
    }
}

fn nearer(place: Vec3A, kept: Vec3A, other: Vec3A) -> Vec3A {
    if other.distance_squared(place) < kept.distance_squared(place) { other } else { kept }
}

fn nearest_on_face(place: Vec3A, [a, b, c]: [Vec3A; 3]) -> Vec3A {
    let normal = (b - a).cross(c - a);
    let is_inside = |from: Vec3A, to: Vec3A| (to - from).cross(place - from).dot(normal) > 0.0;
    if is_inside(a, b) && is_inside(b, c) && is_inside(c, a) {
        return place - (place - a).project_onto(normal);
    }
    let on_edge = |from: Vec3A, to: Vec3A| {
        let along = (place - from).dot(to - from) / from.distance_squared(to).max(1e-20);
        from.lerp(to, along.clamp(0.0, 1.0))
    };
    nearer(place, nearer(place, on_edge(a, b), on_edge(b, c)), on_edge(c, a))
}
