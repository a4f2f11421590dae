//! Narrows a query down to the members that may answer it.
//!
//! Nothing is done as members move. Instead each node's bounds count as growing at the crowd's top
//! speed, and a query files anew the members of the leaves whose bounds have grown to touch it. A
//! leaf twice as far away is thus looked at half as often.

use super::sweep::Sweep;
use crate::{
    members::{
        Members,
        record::{MOVES, REMOVED},
    },
    motion::Drift,
};
use bunraku::{
    STEP,
    math::{DVec2, Vec2},
};

/// A leaf with more members is split, unless it is as small as a leaf gets.
const LEAF_MEMBERS: usize = 32;
/// Half the sides of the largest and the smallest square, in metres.
const ROOT_REACH: f32 = 131_072.0;
const LEAST_REACH: f32 = 0.5;
/// The still members have a tree whose bounds do not grow, and the moving ones another.
const ROOTS: usize = 2;
const NONE: u32 = u32::MAX;

pub(crate) struct Quadtree {
    nodes: Vec<Node>,
    /// The first of each four nodes that are not in use.
    spare: Vec<usize>,
    /// For each slot, its leaf and its place among that one's slots.
    homes: Vec<[u32; 2]>,
    /// For each root, the farthest that a member can have gone since the tree was made.
    travel: [f64; ROOTS],
    /// The members that a query has found outside their leaves.
    strays: Vec<(usize, Vec2)>,
}

#[derive(Clone, Default)]
struct Node {
    bounds: Bounds,
    /// The first of four, or `None` for a leaf.
    children: Option<usize>,
    slots: Vec<u32>,
    /// The root's travel when all of the leaf's members were last filed.
    filed_at: Option<f64>,
}

/// They hold a node's members once they are widened by the root's travel.
#[derive(Clone, Copy)]
struct Bounds {
    min: DVec2,
    max: DVec2,
}

/// Where a node's members belong. Those beyond the root's square go in the nearest one.
#[derive(Clone, Copy)]
struct Square {
    center: Vec2,
    reach: f32,
}

impl Members {
    /// Visits, once each, at least all members that stand in `sweep`.
    pub(super) fn visit(&self, sweep: Sweep, mut visit: impl FnMut(usize)) {
        let mut tree = self.tree.lock();
        let tree = tree.get_or_insert_with(|| Quadtree::new(self));
        for root in 0..ROOTS {
            let search = Search { members: self, sweep, travel: tree.travel[root] };
            tree.search(root, Square::ROOT, &search, &mut visit);
            while let Some((slot, place)) = tree.strays.pop() {
                tree.insert(root, slot, place);
            }
        }
    }

    /// Follows a member that came, changed or went.
    pub(crate) fn file_in_tree(&mut self, slot: usize) {
        if let Some(mut tree) = self.tree.get_mut().take() {
            tree.remove(slot);
            if !self.records[slot].has(REMOVED) {
                tree.insert(self.records[slot].has(MOVES).into(), slot, self.place(slot));
            }
            *self.tree.get_mut() = Some(tree);
        }
    }

    /// Lets a step pass.
    pub(crate) fn age_tree(&mut self) {
        let drift_speed = if self.body.keeps_apart { Drift::MAX_SPEED } else { 0.0 };
        if let Some(tree) = self.tree.get_mut() {
            tree.travel[1] += f64::from((self.max_speed + drift_speed) * STEP);
        }
    }
}

struct Search<'a> {
    members: &'a Members,
    sweep: Sweep,
    travel: f64,
}

impl Quadtree {
    fn new(members: &Members) -> Self {
        let mut tree = Self {
            nodes: vec![Node::default(); ROOTS],
            spare: Vec::new(),
            homes: vec![[NONE; 2]; members.records.len()],
            travel: [0.0; ROOTS],
            strays: Vec::new(),
        };
        for (root, moves) in [false, true].into_iter().enumerate() {
            let own = members.living().filter(|slot| members.records[*slot].has(MOVES) == moves);
            let mut placed: Vec<_> = own.map(|slot| (slot, members.place(slot))).collect();
            tree.fill(root, Square::ROOT, &mut placed, 0.0);
        }
        tree
    }

    fn search(
        &mut self,
        node: usize,
        square: Square,
        search: &Search<'_>,
        visit: &mut impl FnMut(usize),
    ) {
        let Node { bounds, children, ref slots, filed_at } = self.nodes[node];
        let Search { members, sweep, travel } = *search;
        if bounds.is_empty() || !sweep.meets(bounds.min - travel, bounds.max + travel) {
            return;
        }
        let Some(first) = children else {
            slots.iter().for_each(|slot| visit(*slot as usize));
            if filed_at != Some(travel) {
                self.refile(node, square, members, travel);
            }
            return;
        };
        let mut bounds = Bounds::default();
        for quarter in 0..4 {
            self.search(first + quarter, square.quarter(quarter), search, visit);
            bounds = bounds.union(self.nodes[first + quarter].bounds);
        }
        self.nodes[node].bounds = bounds;
        if bounds.is_empty() {
            self.nodes[first..first + 4].fill(Node::default());
            self.nodes[node].children = None;
            self.spare.push(first);
        }
    }

    fn refile(&mut self, leaf: usize, square: Square, members: &Members, travel: f64) {
        // The list of strays lends its end to those that stay.
        let mut placed = std::mem::take(&mut self.strays);
        let earlier = placed.len();
        let slots = self.nodes[leaf].slots.drain(..).map(|slot| slot as usize);
        placed.extend(slots.map(|slot| (slot, members.place(slot))));
        let strays = earlier + partition(&mut placed[earlier..], |place| !square.holds(place));
        self.fill(leaf, square, &mut placed[strays..], travel);
        placed.truncate(strays);
        self.strays = placed;
    }

    /// Gives an empty leaf these members, and splits it as far as they need.
    fn fill(&mut self, node: usize, square: Square, placed: &mut [(usize, Vec2)], travel: f64) {
        let mut bounds = Bounds::default();
        if placed.len() <= LEAF_MEMBERS || square.reach <= LEAST_REACH {
            for &(slot, place) in &*placed {
                bounds = bounds.union(Bounds::at(place, travel));
                self.add_to_leaf(node, slot);
            }
        } else {
            let first = self.spare.pop().unwrap_or(self.nodes.len());
            self.nodes.resize(self.nodes.len().max(first + 4), Node::default());
            self.nodes[node].children = Some(first);
            let mut rest = placed;
            for quarter in 0..4 {
                let count = partition(rest, |place| square.quarter_of(place) == quarter);
                let (own, later) = rest.split_at_mut(count);
                self.fill(first + quarter, square.quarter(quarter), own, travel);
                (bounds, rest) = (bounds.union(self.nodes[first + quarter].bounds), later);
            }
        }
        (self.nodes[node].bounds, self.nodes[node].filed_at) = (bounds, Some(travel));
    }

    fn insert(&mut self, root: usize, slot: usize, place: Vec2) {
        let (mut index, mut square) = (root, Square::ROOT);
        loop {
            let node = &mut self.nodes[index];
            node.bounds = node.bounds.union(Bounds::at(place, self.travel[root]));
            let Some(first) = node.children else { break };
            let quarter = square.quarter_of(place);
            (index, square) = (first + quarter, square.quarter(quarter));
        }
        self.add_to_leaf(index, slot);
        if self.nodes[index].slots.len() > LEAF_MEMBERS {
            self.nodes[index].filed_at = None;
        }
    }

    fn add_to_leaf(&mut self, leaf: usize, slot: usize) {
        let slots = &mut self.nodes[leaf].slots;
        self.homes.resize(self.homes.len().max(slot + 1), [NONE; 2]);
        self.homes[slot] = [leaf as u32, slots.len() as u32];
        slots.push(slot as u32);
    }

    fn remove(&mut self, slot: usize) {
        let Some(home) = self.homes.get_mut(slot).filter(|home| home[0] != NONE) else { return };
        let [leaf, index] = std::mem::replace(home, [NONE; 2]);
        let slots = &mut self.nodes[leaf as usize].slots;
        slots.swap_remove(index as usize);
        if let Some(moved) = slots.get(index as usize) {
            self.homes[*moved as usize][1] = index;
        }
    }
}

/// Brings those whose place is `chosen` to the front, and counts them.
fn partition(placed: &mut [(usize, Vec2)], chosen: impl Fn(Vec2) -> bool) -> usize {
    let mut count = 0;
    for index in 0..placed.len() {
        if chosen(placed[index].1) {
            placed.swap(count, index);
            count += 1;
        }
    }
    count
}

impl Bounds {
    fn at(place: Vec2, travel: f64) -> Self {
        Self { min: place.as_dvec2() + travel, max: place.as_dvec2() - travel }
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn is_empty(self) -> bool {
        self.min.x == f64::INFINITY
    }
}

impl Default for Bounds {
    fn default() -> Self {
        Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY }
    }
}

impl Square {
    const ROOT: Self = Self { center: Vec2::ZERO, reach: ROOT_REACH };

    fn quarter_of(self, place: Vec2) -> usize {
        place.cmpge(self.center).bitmask() as usize
    }

    fn quarter(self, quarter: usize) -> Self {
        let (corner, reach) =
            (Vec2::new((quarter & 1) as f32, (quarter >> 1) as f32), self.reach / 2.0);
        Self { center: self.center + (2.0 * corner - 1.0) * reach, reach }
    }

    fn holds(self, place: Vec2) -> bool {
        let place = place.clamp(Vec2::splat(-ROOT_REACH), Vec2::splat(ROOT_REACH));
        (place - self.center).abs().max_element() <= self.reach
    }
}
