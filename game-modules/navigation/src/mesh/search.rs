//! The shortest way at any angle, after Cui, Harabor and Grastien's Polyanya.
//!
//! A* spreads cones of sight from triangle to triangle. Each corner that a cone sees casts new
//! cones into its own shadow. Corners are told apart by their index and never by their place in
//! plan, which two floors may share.

use super::surface::{Edge, Spot, Surface};
use crate::plane::{crossing, side};
use bunraku::math::DVec2;
use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
    iter::successors,
};

/// Something that a way passes.
#[derive(Clone, Copy)]
pub(super) enum Passage {
    /// It crosses an edge.
    Edge(Edge),
    /// It turns at a vertex.
    Corner(u32),
}

pub(super) struct Way {
    pub(super) start: Spot,
    pub(super) passages: Vec<Passage>,
    pub(super) goal: Spot,
}

impl Way {
    pub(super) fn corners(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.passages.iter().filter_map(|passage| match passage {
            Passage::Corner(vertex) => Some(*vertex),
            Passage::Edge(_) => None,
        })
    }
}

/// The last place where a way turned, or its start.
#[derive(Clone, Copy)]
struct Eye {
    at: DVec2,
    travelled: f64,
    /// The node that is being expanded.
    node: Option<usize>,
}

#[derive(Clone, Copy)]
enum Sight {
    /// Into a triangle through its edge, between a right and a left ray that pass these points.
    Cone(Edge, [DVec2; 2]),
    /// A corner, and whether a way wraps it to the left.
    Corner(u32, bool),
    Goal,
}

struct Search<'a> {
    surface: &'a Surface,
    goal: Spot,
    nodes: Vec<(Eye, Sight)>,
    /// The bits of the least length of a way through each node, which sort as the lengths do.
    open: BinaryHeap<(Reverse<u64>, usize)>,
    shortest_to: HashMap<u32, f64>,
}

pub(super) fn shortest(surface: &Surface, start: Spot, goal: Spot) -> Option<Way> {
    if surface.islands[start.triangle as usize] != surface.islands[goal.triangle as usize] {
        return None;
    }
    let mut search = Search {
        surface,
        goal: surface.inside(goal),
        nodes: Vec::new(),
        open: BinaryHeap::new(),
        shortest_to: HashMap::new(),
    };
    search.begin(surface.inside(start));
    loop {
        let (_, node) = search.open.pop()?;
        let (eye, sight) = search.nodes[node];
        let eye = Eye { node: Some(node), ..eye };
        match sight {
            Sight::Cone(edge, rays) => search.cross(eye, edge, rays),
            Sight::Corner(vertex, is_left) => search.wrap(eye, vertex, is_left),
            Sight::Goal => return Some(Way { start, passages: search.passages_to(node), goal }),
        }
    }
}

impl Search<'_> {
    fn begin(&mut self, start: Spot) {
        let eye = Eye { at: start.at, travelled: 0.0, node: None };
        if start.triangle == self.goal.triangle {
            return self.push(eye, Sight::Goal, 0.0);
        }
        for edge in Edge::all_of(start.triangle) {
            self.see(eye, self.surface.ends(edge)[0]);
            self.look_out(eye, edge, self.surface.segment(edge));
        }
    }

    /// Carries a cone across the triangle that it enters by `edge`.
    fn cross(&mut self, eye: Eye, edge: Edge, [right, left]: [DVec2; 2]) {
        let sides = |point| (side(eye.at, right, point), -side(eye.at, left, point));
        let (goal_from_right, goal_from_left) = sides(self.goal.at);
        if edge.triangle == self.goal.triangle && goal_from_right >= 0.0 && goal_from_left >= 0.0 {
            return self.push(eye, Sight::Goal, eye.at.distance(self.goal.at));
        }
        let vertex = self.surface.ends(edge.next())[1];
        let apex = self.surface.at(vertex);
        let (from_right, from_left) = sides(apex);
        if from_right >= 0.0 && from_left >= 0.0 {
            self.see(eye, vertex);
        }
        if from_right > 0.0 {
            self.look_out(eye, edge.next(), [right, if from_left > 0.0 { apex } else { left }]);
        }
        if from_left > 0.0 {
            let rays = [if from_right > 0.0 { apex } else { right }, left];
            self.look_out(eye, edge.next().next(), rays);
        }
    }

    /// Casts cones into the shadow of a corner.
    fn wrap(&mut self, before: Eye, vertex: u32, is_left: bool) {
        let surface = self.surface;
        let at = surface.at(vertex);
        let travelled = before.travelled + before.at.distance(at);
        if travelled > self.shortest_to[&vertex] {
            return;
        }
        let (eye, ahead) = (Eye { at, travelled, ..before }, at + (at - before.at));
        let first = surface.corners[vertex as usize].map(|corner| corner.leaving);
        for spoke in successors(first, |spoke| surface.twin(spoke.next().next())) {
            let [a, b] = surface.segment(spoke.next());
            let (a_side, b_side) = (side(at, ahead, a), side(at, ahead, b));
            let rays = match (is_left, a_side < 0.0 && b_side > 0.0) {
                (true, true) => [ahead, b],
                (false, true) => [a, ahead],
                (true, false) if b_side >= 0.0 => [a, b],
                (false, false) if a_side <= 0.0 => [a, b],
                _ => continue,
            };
            if spoke.triangle == self.goal.triangle {
                self.push(eye, Sight::Goal, at.distance(self.goal.at));
            }
            surface.ends(spoke.next()).into_iter().for_each(|end| self.see(eye, end));
            self.look_out(eye, spoke.next(), rays);
        }
    }

    fn see(&mut self, eye: Eye, vertex: u32) {
        let Some(corner) = self.surface.corners[vertex as usize] else { return };
        let at = self.surface.at(vertex);
        let distance = eye.at.distance(at);
        let shortest = self.shortest_to.entry(vertex).or_insert(f64::INFINITY);
        if eye.travelled + distance >= *shortest {
            return;
        }
        *shortest = eye.travelled + distance;
        let [a, b] = corner.wall_ends.map(|end| side(eye.at, at, end));
        // A ray that points into the obstacle leads round neither side of it.
        if a * b >= 0.0 {
            let sight = Sight::Corner(vertex, a + b > 0.0);
            self.push(eye, sight, distance + at.distance(self.goal.at));
        }
    }

    /// Queues the cone that leaves a triangle by `edge`, unless that is a wall.
    fn look_out(&mut self, eye: Eye, edge: Edge, rays: [DVec2; 2]) {
        let Some(twin) = self.surface.twin(edge) else { return };
        let [a, b] = self.surface.segment(edge);
        // A goal on this side of the edge is no nearer than its mirror image beyond.
        let depth = side(a, b, self.goal.at).max(0.0) / a.distance_squared(b);
        let goal = self.goal.at - (b - a).perp() * (2.0 * depth);
        let round = |ray| {
            let end = a.lerp(b, crossing([a, b], [eye.at, ray]));
            eye.at.distance(end) + end.distance(goal)
        };
        let at_least = match rays.map(|ray| side(eye.at, ray, goal)) {
            [right, _] if right < 0.0 => round(rays[0]),
            [_, left] if left > 0.0 => round(rays[1]),
            _ => eye.at.distance(goal),
        };
        self.push(eye, Sight::Cone(twin, rays), at_least);
    }

    fn push(&mut self, eye: Eye, sight: Sight, from_eye: f64) {
        self.open.push((Reverse((eye.travelled + from_eye).to_bits()), self.nodes.len()));
        self.nodes.push((eye, sight));
    }

    fn passages_to(&self, last: usize) -> Vec<Passage> {
        let chain = successors(Some(last), |node| self.nodes[*node].0.node);
        let passage = |node: usize| match self.nodes[node].1 {
            Sight::Cone(edge, _) => Some(Passage::Edge(edge)),
            Sight::Corner(vertex, _) => Some(Passage::Corner(vertex)),
            Sight::Goal => None,
        };
        let mut passages: Vec<_> = chain.filter_map(passage).collect();
        passages.reverse();
        passages
    }
}
