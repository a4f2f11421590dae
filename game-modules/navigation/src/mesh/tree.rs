//! Finds the triangle nearest to a point, through a tree of boxes.

use super::surface::{Spot, Surface};
use crate::plane::nearest_in_triangle;
use bunraku::math::{DVec3, Vec3Swizzles};

/// How to measure, and how far to look, in cells.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// A difference in height that counts as none.
    pub(super) level: f64,
    pub(super) sideways: f64,
    pub(super) upright: f64,
}

impl Limits {
    /// The squared length of an offset; infinite beyond the limits.
    fn measure(self, offset: DVec3) -> f64 {
        let (across, up) = (offset.xz().length_squared(), offset.y.abs());
        let beyond = (up - self.level).max(0.0);
        let is_within = across <= self.sideways * self.sideways && up <= self.upright;
        if is_within { across + beyond * beyond } else { f64::INFINITY }
    }
}

#[derive(Clone, Copy)]
struct Node {
    triangle: u32,
    /// Of its own triangle and of all beneath it.
    bounds: [DVec3; 2],
}

/// The middle node of any range is the parent of the ranges on either side of it.
pub(super) struct Tree(Vec<Node>);

impl Tree {
    pub(super) fn new(surface: &Surface) -> Self {
        let leaf = |(corners, triangle): (&[u32; 3], u32)| {
            let [a, b, c] = corners.map(|vertex| surface.vertices[vertex as usize]);
            Node { triangle, bounds: [a.min(b).min(c), a.max(b).max(c)] }
        };
        let mut nodes: Vec<_> = surface.triangles.iter().zip(0..).map(leaf).collect();
        arrange(&mut nodes);
        Self(nodes)
    }

    pub(super) fn nearest(&self, surface: &Surface, point: DVec3, limits: Limits) -> Option<Spot> {
        let mut query = Query { surface, point, limits, best: None, distance: f64::INFINITY };
        query.visit(&self.0, query.distance_to(&self.0));
        query.best
    }
}

fn arrange(nodes: &mut [Node]) {
    let join = |a: [DVec3; 2], b: [DVec3; 2]| [a[0].min(b[0]), a[1].max(b[1])];
    let Some(bounds) = nodes.iter().map(|node| node.bounds).reduce(join) else { return };
    let axis = (bounds[1] - bounds[0]).max_position();
    let centre = |node: &Node| node.bounds[0][axis] + node.bounds[1][axis];
    nodes.sort_by(|a, b| centre(a).total_cmp(&centre(b)));
    let middle = nodes.len() / 2;
    nodes[middle].bounds = bounds;
    arrange(&mut nodes[..middle]);
    arrange(&mut nodes[middle + 1..]);
}

struct Query<'a> {
    surface: &'a Surface,
    point: DVec3,
    limits: Limits,
    best: Option<Spot>,
    distance: f64,
}

impl Query<'_> {
    fn distance_to(&self, nodes: &[Node]) -> f64 {
        let Some(Node { bounds, .. }) = nodes.get(nodes.len() / 2) else { return f64::INFINITY };
        self.limits.measure(self.point.clamp(bounds[0], bounds[1]) - self.point)
    }

    fn visit(&mut self, nodes: &[Node], distance_to_box: f64) {
        if distance_to_box >= self.distance {
            return;
        }
        let middle = nodes.len() / 2;
        let triangle = nodes[middle].triangle;
        let at = nearest_in_triangle(self.surface.outline(triangle), self.point.xz());
        let spot = Spot { triangle, at };
        let distance = self.limits.measure(self.surface.lift(spot) - self.point);
        if distance < self.distance {
            (self.best, self.distance) = (Some(spot), distance);
        }
        let [a, b] = [&nodes[..middle], &nodes[middle + 1..]].map(|it| (it, self.distance_to(it)));
        for (half, distance) in if a.1 <= b.1 { [a, b] } else { [b, a] } {
            self.visit(half, distance);
        }
    }
}
