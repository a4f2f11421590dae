//! The weights of a blend's points.
//!
//! Weights are barycentric, so within the points' hull the weighted places sum to the parameters:
//! a blend of velocities moves at the velocity asked for. Outside, the hull's nearest place is used.

use glam::Vec2;

/// A point that bends an edge by fewer radians than this is on it; measured places are not exact.
const COLLINEAR: f64 = 0.01;

/// Up to three points with weights that sum to 1, in a fixed order, so that poses blend smoothly.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::graph) struct Mix([(usize, f32); 3]);

impl Mix {
    pub(super) fn one(point: usize) -> Self {
        Self::two([point; 2], 0.0)
    }

    fn two([from, to]: [usize; 2], share: f32) -> Self {
        Self([(from, 1.0 - share), (to, share), (to, 0.0)])
    }

    /// Shares the weight of the points that have a `factor` again, in proportion to it.
    pub(super) fn skewed(self, factor: impl Fn(usize) -> Option<f32>) -> Self {
        let (mut before, mut after) = (0.0, 0.0);
        for (weight, factor) in
            self.iter().filter_map(|(point, weight)| Some((weight, factor(point)?)))
        {
            (before, after) = (before + weight, after + weight * factor);
        }
        let skew =
            |point| factor(point).filter(|_| after > 0.0).map_or(1.0, |it| it * before / after);
        Self(self.0.map(|(point, weight)| (point, weight * skew(point))))
    }

    pub(in crate::graph) fn iter(self) -> impl Iterator<Item = (usize, f32)> {
        self.0.into_iter().filter(|(_, weight)| *weight > 0.0)
    }
}

#[derive(Debug)]
pub(super) struct Space {
    pub places: Vec<Vec2>,
    /// Each in rising order of index, as the triangles are.
    edges: Vec<[usize; 2]>,
    triangles: Vec<[usize; 3]>,
}

impl Space {
    /// Joins the nearest points first, wherever no edge is in the way. On a line that joins
    /// neighbours, and in a plane it fills the hull with triangles.
    pub(super) fn new(places: Vec<Vec2>, dimensions: usize) -> Self {
        let count = places.len();
        let mut pairs: Vec<_> = (0..count).flat_map(|b| (0..b).map(move |a| [a, b])).collect();
        let length = |[a, b]: [usize; 2]| places[a].distance_squared(places[b]);
        pairs.sort_by(|one, other| length(*one).total_cmp(&length(*other)));
        let mut space = Self { places, edges: Vec::new(), triangles: Vec::new() };
        for pair in pairs {
            if space.is_clear(pair) {
                space.edges.push(pair);
            }
        }
        if dimensions == 2 {
            space.triangles = space.faces();
        }
        space
    }

    fn is_clear(&self, edge: [usize; 2]) -> bool {
        let [from, to] = edge.map(|point| self.places[point].as_dvec2());
        let touches = |place: &Vec2| {
            let (before, after) = (place.as_dvec2() - from, to - place.as_dvec2());
            before.dot(after) > 0.0 && before.perp_dot(after).abs() <= COLLINEAR * before.dot(after)
        };
        let splits =
            |[a, b]: [usize; 2], [c, d]: [usize; 2]| self.area(a, b, c) * self.area(a, b, d) < 0.0;
        let crosses = |other: &[usize; 2]| splits(edge, *other) && splits(*other, edge);
        !self.places.iter().any(touches) && !self.edges.iter().any(crosses)
    }

    /// The triples of edges that hold no other point.
    fn faces(&self) -> Vec<[usize; 3]> {
        let count = self.places.len();
        let triples = self.edges.iter().flat_map(|&[a, b]| (b + 1..count).map(move |c| [a, b, c]));
        let is_face = |&[a, b, c]: &[usize; 3]| {
            let area = self.area(a, b, c);
            let holds = |point| {
                [[a, b], [b, c], [c, a]].iter().all(|&[u, v]| self.area(u, v, point) * area > 0.0)
            };
            let is_closed = self.edges.contains(&[a, c]) && self.edges.contains(&[b, c]);
            is_closed && area != 0.0 && !(0..count).any(holds)
        };
        triples.filter(is_face).collect()
    }

    /// Twice the signed area.
    fn area(&self, a: usize, b: usize, c: usize) -> f64 {
        let [a, b, c] = [a, b, c].map(|point| self.places[point].as_dvec2());
        (b - a).perp_dot(c - a)
    }

    pub(super) fn mix(&self, place: Vec2) -> Mix {
        let inside = self.triangles.iter().find_map(|corners| self.within(*corners, place));
        inside.unwrap_or_else(|| self.on_nearest_edge(place))
    }

    fn within(&self, corners: [usize; 3], place: Vec2) -> Option<Mix> {
        let [a, b, c] = corners.map(|point| self.places[point] - place);
        let areas = [b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)];
        let whole = areas[0] + areas[1] + areas[2];
        let weights = [0, 1, 2].map(|corner| (corners[corner], areas[corner] / whole));
        weights.iter().all(|(_, weight)| (0.0..=1.0).contains(weight)).then_some(Mix(weights))
    }

    /// In double precision, where far places still tell edges apart.
    fn on_nearest_edge(&self, place: Vec2) -> Mix {
        let (mut nearest, mut least) = (Mix::one(0), f64::INFINITY);
        for &edge in &self.edges {
            let [from, to] = edge.map(|point| self.places[point].as_dvec2());
            let (along, offset) = (to - from, place.as_dvec2() - from);
            let share = (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0);
            let distance = (offset - along * share).length_squared();
            if distance < least {
                (nearest, least) = (Mix::two(edge, share as f32), distance);
            }
        }
        nearest
    }
}
