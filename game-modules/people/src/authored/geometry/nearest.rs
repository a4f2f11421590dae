//! Finds the point of a mesh that is nearest to a place.

use super::{Blend, Quads};
use bunraku::math::{IVec3, Vec3};

/// The side of a cell, in metres.
const CELL: f32 = 0.015;
/// Space repeats after this many cells, so that the grid needs no bounds.
const CELLS: i32 = 32;

/// A mesh, with its points sorted into a grid.
pub(crate) struct Nearest {
    pub(crate) positions: Vec<Vec3>,
    pub(crate) normals: Vec<Vec3>,
    faces_at: Vec<Vec<[u32; 4]>>,
    cells: Vec<Vec<u32>>,
}

impl Nearest {
    pub(crate) fn new(positions: &[Vec3], quads: &Quads) -> Self {
        let mut faces_at = vec![Vec::new(); positions.len()];
        for face in &quads.points {
            face.iter().for_each(|&point| faces_at[point as usize].push(*face));
        }
        let mut cells = vec![Vec::new(); CELLS.pow(3) as usize];
        for point in (0..positions.len()).filter(|&point| !faces_at[point].is_empty()) {
            cells[index_of(cell_of(positions[point]))].push(point as u32);
        }
        Self { positions: positions.to_vec(), normals: quads.normals(positions), faces_at, cells }
    }

    /// Calls `visit` with each point that is within `radius`.
    pub(crate) fn each_within(&self, center: Vec3, radius: f32, mut visit: impl FnMut(usize)) {
        let (low, high) = (cell_of(center - radius), cell_of(center + radius));
        for z in low.z..=high.z {
            for y in low.y..=high.y {
                for x in low.x..=high.x {
                    for &point in &self.cells[index_of(IVec3::new(x, y, z))] {
                        if self.positions[point as usize].distance_squared(center) < radius * radius
                        {
                            visit(point as usize);
                        }
                    }
                }
            }
        }
    }

    /// The nearest place on the faces around the nearest point that does not face against
    /// `facing`. With none within a hand's breadth, it is the first point.
    pub(crate) fn to(&self, place: Vec3, facing: Vec3) -> Blend {
        let mut best = (f32::MAX, 0);
        for radius in [0.5, 1.0, 1.7, 2.8, 4.5, 7.0, 12.0].map(|cells| cells * CELL) {
            self.each_within(place, radius, |point| {
                let distance = self.positions[point].distance_squared(place);
                if distance < best.0 && self.normals[point].dot(facing) >= 0.0 {
                    best = (distance, point);
                }
            });
            if best.0 < f32::MAX {
                break;
            }
        }
        let mut nearest = (best.0, Blend::point(best.1 as u32));
        for triangle in self.faces_at[best.1].iter().flat_map(|face| Quads::triangles(*face)) {
            let blend = self.on_triangle(triangle, place);
            let distance = blend.of(&self.positions).distance_squared(place);
            if distance < nearest.0 {
                nearest = (distance, blend);
            }
        }
        nearest.1
    }

    fn on_triangle(&self, points: [u32; 3], place: Vec3) -> Blend {
        let corners = points.map(|point| self.positions[point as usize] - place);
        let [a, b, c] = corners;
        let normal = (b - a).cross(c - a);
        let areas =
            Vec3::new(b.cross(c).dot(normal), c.cross(a).dot(normal), a.cross(b).dot(normal));
        if areas.min_element() > 0.0 {
            return Blend { points, shares: (areas / areas.element_sum()).to_array() };
        }
        let mut nearest = (f32::MAX, Blend::point(points[0]));
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let side = corners[to] - corners[from];
            let t = (-corners[from].dot(side) / side.length_squared()).clamp(0.0, 1.0);
            let distance = (corners[from] + side * t).length_squared();
            if distance < nearest.0 {
                let points = [points[from], points[to], points[to]];
                nearest = (distance, Blend { points, shares: [1.0 - t, t, 0.0] });
            }
        }
        nearest.1
    }
}

fn cell_of(place: Vec3) -> IVec3 {
    (place / CELL).floor().as_ivec3()
}

fn index_of(cell: IVec3) -> usize {
    let wrap = |along: i32| along & (CELLS - 1);
    (wrap(cell.x) + CELLS * (wrap(cell.y) + CELLS * wrap(cell.z))) as usize
}
