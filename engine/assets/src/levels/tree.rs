//! A bounding-volume tree that finds the triangle nearest to a point.

use glam::{Vec3, Vec3A};

const LEAF_TRIANGLES: usize = 4;
/// Nodes are split at the median, so no tree is deeper.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Triangle {
    pub(super) corners: [Vec3A; 3],
    /// Its place in the index list that the tree was built from.
    pub(super) number: u32,
}

pub(super) struct TriangleTree {
    nodes: Vec<Node>,
    triangles: Vec<Triangle>,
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
        let triangle = |(number, vertices): (u32, &[u32; 3])| Triangle {
            corners: vertices.map(|vertex| positions[vertex as usize].into()),
            number,
        };
        let mut triangles: Vec<_> = (0..).zip(indices.as_chunks().0).map(triangle).collect();
        let mut nodes = Vec::with_capacity(triangles.len());
        split(&mut nodes, &mut triangles, 0);
        Self { nodes, triangles }
    }

    pub(super) fn any_triangle(&self) -> &Triangle {
        &self.triangles[0]
    }

    /// The squared distance to the nearest triangle, which replaces `nearest`; a good guess there
    /// shortens the search. It stops early at any triangle within the squared distance `enough`.
    pub(super) fn nearest<'a>(
        &'a self,
        point: Vec3A,
        enough: f32,
        nearest: &mut &'a Triangle,
    ) -> f32 {
        let mut best = nearest.distance_squared(point);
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
            for triangle in &self.triangles[node.first as usize..][..node.count as usize] {
                let distance = triangle.distance_squared(point);
                if distance < best {
                    (best, *nearest) = (distance, triangle);
                }
            }
        }
        best
    }
}

fn split(nodes: &mut Vec<Node>, triangles: &mut [Triangle], first: usize) {
    let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
    for Triangle { corners: [a, b, c], .. } in triangles.iter() {
        (min, max) = (min.min(*a).min(b.min(*c)), max.max(*a).max(b.max(*c)));
    }
    let index = nodes.len();
    nodes.push(Node { min, max, first: first as u32, count: triangles.len() as u32 });
    if triangles.len() <= LEAF_TRIANGLES {
        return;
    }
    let axis = (max - min).max_position();
    let middle = triangles.len() / 2;
    let key = |t: &Triangle| t.corners[0][axis] + t.corners[1][axis] + t.corners[2][axis];
    triangles.select_nth_unstable_by(middle, |a, b| key(a).total_cmp(&key(b)));
    let (low, high) = triangles.split_at_mut(middle);
    split(nodes, low, first);
    (nodes[index].first, nodes[index].count) = (nodes.len() as u32, 0);
    split(nodes, high, first + middle);
}

impl Node {
    fn distance_squared(&self, point: Vec3A) -> f32 {
        point.max(self.min).min(self.max).distance_squared(point)
    }
}

impl Triangle {
    pub(super) fn distance_squared(&self, point: Vec3A) -> f32 {
        let [a, b, c] = self.corners;
        let (ab, bc, ca) = (b - a, c - b, a - c);
        let (ap, bp, cp) = (point - a, point - b, point - c);
        let normal = ca.cross(ab);
        let inside = |edge: Vec3A, offset: Vec3A| edge.cross(offset).dot(normal) > 0.0;
        if inside(ab, ap) && inside(bc, bp) && inside(ca, cp) {
            let height = ap.dot(normal);
            return height / normal.length_squared().max(f32::MIN_POSITIVE) * height;
        }
        let to_edge = |edge: Vec3A, offset: Vec3A| {
            let along = offset.dot(edge) / edge.length_squared().max(f32::MIN_POSITIVE);
            offset.distance_squared(edge * along.clamp(0.0, 1.0))
        };
        to_edge(ab, ap).min(to_edge(bc, bp)).min(to_edge(ca, cp))
    }
}
