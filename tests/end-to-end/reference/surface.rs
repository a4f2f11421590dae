//! Compares triangles by where they are, since the importer welds and reorders them.

use super::math::{Point, distance};

/// The error that a pose may have, as a share of the model's longest side.
const TOLERANCE: f64 = 1e-3;
const CORNER_ORDERS: [[usize; 3]; 6] =
    [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [1, 0, 2], [2, 1, 0]];

type Triangle = [Point; 3];

#[derive(Default)]
pub(crate) struct Surface(pub(crate) Vec<Triangle>);

impl Surface {
    pub(crate) fn from_obj(text: &str) -> Self {
        let rows = |tag| text.lines().filter_map(move |line| line.strip_prefix(tag));
        let point = |row: &str| row.split(' ').map(|it| it.parse().unwrap()).collect::<Vec<f64>>();
        let vertices: Vec<Point> = rows("v ").map(|row| point(row).try_into().unwrap()).collect();
        let corners = rows("f ").flat_map(|row| row.split(' '));
        let mut surface = Self::default();
        surface.extend(&vertices, corners.map(|it| it.parse::<usize>().unwrap() - 1));
        surface
    }

    pub(crate) fn extend(&mut self, vertices: &[Point], corners: impl IntoIterator<Item = usize>) {
        let corners: Vec<_> = corners.into_iter().map(|corner| vertices[corner]).collect();
        self.0.extend(corners.as_chunks().0);
    }

    /// Whether each triangle of either has a twin in the other.
    pub(crate) fn matches(&self, expected: &Self) -> bool {
        let tolerance = TOLERANCE * expected.size();
        !self.0.is_empty()
            && self.0.len() == expected.0.len()
            && self.lies_in(expected, tolerance)
            && expected.lies_in(self, tolerance)
    }

    fn size(&self) -> f64 {
        let side = |axis: usize| {
            let along = self.0.as_flattened().iter().map(|point| point[axis]);
            along.clone().fold(f64::MIN, f64::max) - along.fold(f64::MAX, f64::min)
        };
        side(0).max(side(1)).max(side(2))
    }

    fn lies_in(&self, other: &Self, tolerance: f64) -> bool {
        let middle = |[a, b, c]: &Triangle| (a[0] + b[0] + c[0]) / 3.0;
        let mut sorted = other.0.clone();
        sorted.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
        self.0.iter().all(|triangle| {
            let [first, last] = [-tolerance, tolerance]
                .map(|side| sorted.partition_point(|it| middle(it) < middle(triangle) + side));
            sorted[first..last].iter().any(|twin| {
                let is_near =
                    |(corner, at): (&Point, usize)| distance(*corner, twin[at]) <= tolerance;
                CORNER_ORDERS.iter().any(|order| triangle.iter().zip(*order).all(is_near))
            })
        })
    }
}
