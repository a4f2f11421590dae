//! A bounding-volume tree that finds the triangle nearest to a point.

use super::triangle::{FourTriangles, LANES, Triangle};
use glam::{Vec3, Vec3A};

/// Nodes are split at the median, so no tree is deeper.
const MAX_DEPTH: usize = 32;

pub(super) struct TriangleTree {
    nodes: Vec<Node>,
    /// In the order of the leaves.
    triangles: Vec<Entry>,
    leaves: Vec<FourTriangles>,
}

pub(super) struct Entry {
    pub(super) triangle: Triangle,
    /// Its place in the index list that the tree was built from.
    pub(super) number: u32,
}

struct Node {
    min: Vec3A,
    max: Vec3A,
    /// A leaf's first triangle, or a branch's second child; the first child follows its parent.
    first: u32,
    /// 0 for a branch.
    count: u32,
}

impl TriangleTree {
    /// `indices` holds at least one triangle.
    pub(super) fn new(positions: &[Vec3], indices: &[u32]) -> Self {
        let corners = |number: u32| {
            let vertices: [u32; 3] = indices.as_chunks().0[number as usize];
            vertices.map(|vertex| Vec3A::from(positions[vertex as usize]))
        };
        let centre = |number| (corners(number).iter().sum::<Vec3A>().to_array(), number);
        let mut centres: Vec<_> = (0..indices.len() as u32 / 3).map(centre).collect();
        let mut nodes = Vec::with_capacity(centres.len());
        split(&mut nodes, &mut centres, 0);
        let entry = |&(_, number): &_| Entry { triangle: Triangle(corners(number)), number };
        let triangles: Vec<Entry> = centres.iter().map(entry).collect();
        // A last leaf that is not full repeats its first triangle, which wins any tie.
        let leaf = |entries: &[Entry]| {
            FourTriangles::new([0, 1, 2, 3].map(|i| entries.get(i).unwrap_or(&entries[0]).triangle))
        };
        let mut tree =
            Self { nodes, leaves: triangles.chunks(LANES).map(leaf).collect(), triangles };
        tree.fit_boxes();
        tree
    }

    fn fit_boxes(&mut self) {
        for index in (0..self.nodes.len()).rev() {
            let Node { first, count, mut min, mut max } = self.nodes[index];
            if count == 0 {
                let (a, b) = (&self.nodes[index + 1], &self.nodes[first as usize]);
                (min, max) = (a.min.min(b.min), a.max.max(b.max));
            } else {
                for entry in &self.triangles[first as usize..][..count as usize] {
                    let [a, b, c] = entry.triangle.0;
                    (min, max) = (min.min(a).min(b.min(c)), max.max(a).max(b.max(c)));
                }
            }
            self.nodes[index] = Node { first, count, min, max };
        }
    }

    pub(super) fn any_triangle(&self) -> &Entry {
        &self.triangles[0]
    }

    /// The squared distance to the nearest triangle, which replaces `nearest`; a good guess there
    /// shortens the search. It stops early at any triangle within the squared distance `enough`.
    pub(super) fn nearest<'a>(&'a self, point: Vec3A, enough: f32, nearest: &mut &'a Entry) -> f32 {
        let mut best = nearest.triangle.distance_squared(point);
        if best <= enough {
            return best;
        }
        let mut stack = [(0, 0.0); MAX_DEPTH];
        let mut depth = 1;
        while depth > 0 && best > enough {
            depth -= 1;
            let (index, distance) = stack[depth];
            let node = &self.nodes[index as usize];
            if distance >= best {
                continue;
            }
            if node.count == 0 {
                let child = |i: u32| (i, self.nodes[i as usize].distance_squared(point));
                let (a, b) = (child(index + 1), child(node.first));
                (stack[depth], stack[depth + 1]) = if a.1 < b.1 { (b, a) } else { (a, b) };
                depth += 2;
                continue;
            }
            let distances = self.leaves[node.first as usize / LANES].distances_squared(point);
            if distances.min_element() < best {
                best = distances.min_element();
                *nearest = &self.triangles[node.first as usize + distances.min_position()];
            }
        }
        best
    }
}

/// Sorts numbered centres into leaves, and adds the nodes with empty boxes.
fn split(nodes: &mut Vec<Node>, centres: &mut [([f32; 3], u32)], first: usize) {
    let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
    let index = nodes.len();
    nodes.push(Node { min, max, first: first as u32, count: centres.len() as u32 });
    if centres.len() <= LANES {
        return;
    }
    for &(centre, _) in centres.iter() {
        (min, max) = (min.min(centre.into()), max.max(centre.into()));
    }
    let axis = (max - min).max_position();
    let middle = (centres.len() / 2).next_multiple_of(LANES);
    centres.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = centres.split_at_mut(middle);
    split(nodes, low, first);
    (nodes[index].first, nodes[index].count) = (nodes.len() as u32, 0);
    split(nodes, high, first + middle);
}

impl Node {
    fn distance_squared(&self, point: Vec3A) -> f32 {
        point.max(self.min).min(self.max).distance_squared(point)
    }
}
