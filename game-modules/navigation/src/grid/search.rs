//! The cheapest way to one cell, and to all cells within a budget.

use super::{Grid, Moves, moves::UNIT};
use crate::PathError;
use bunraku::math::IVec2;
use pathfinding::prelude::{astar, dijkstra_reach};
use std::{collections::BTreeMap, iter::successors};

/// A cheapest way across a [`Grid`].
#[derive(Clone, Debug, PartialEq)]
pub struct GridPath {
    cells: Vec<IVec2>,
    cost: f32,
}

impl GridPath {
    /// Its cells, from the start to the goal, with both.
    pub fn cells(&self) -> &[IVec2] {
        &self.cells
    }

    /// The sum over its steps.
    pub fn cost(&self) -> f32 {
        self.cost
    }
}

/// The cells that a unit can reach within a budget, with the way to each.
#[derive(Clone, Debug, PartialEq)]
pub struct Reachable {
    /// By row and column: each cell's cost, and the cell before it.
    cells: BTreeMap<[i32; 2], (f32, Option<IVec2>)>,
}

impl Reachable {
    /// Each cell and its cost, row by row. The start is among them.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = (IVec2, f32)> {
        self.cells.iter().map(|(&[y, x], (cost, _))| (IVec2::new(x, y), *cost))
    }

    /// What it costs to get to a cell, or `None` if that is out of reach.
    pub fn cost(&self, cell: IVec2) -> Option<f32> {
        self.cells.get(&[cell.y, cell.x]).map(|(cost, _)| *cost)
    }

    /// The cheapest way to a cell, or `None` if that is out of reach.
    pub fn path(&self, to: IVec2) -> Option<GridPath> {
        let cost = self.cost(to)?;
        let mut cells: Vec<_> = successors(Some(to), |it| self.cells[&[it.y, it.x]].1).collect();
        cells.reverse();
        Some(GridPath { cells, cost })
    }
}

impl Grid {
    /// The cheapest way between two cells, by A*. There is no way to a blocked goal.
    pub fn path(&self, from: IVec2, to: IVec2, moves: Moves) -> Result<GridPath, PathError> {
        self.get(from).ok_or(PathError::StartOffMap)?;
        if self.get(to).ok_or(PathError::GoalOffMap)?.is_blocked && from != to {
            return Err(PathError::NoWay);
        }
        let at_least = |cell: &IVec2| moves.shortest(to - *cell) * u64::from(self.least_cost);
        let found = astar(&from, |cell| moves.steps(self, *cell), at_least, |cell| *cell == to);
        let (cells, cost) = found.ok_or(PathError::NoWay)?;
        Ok(GridPath { cells, cost: in_units(cost) })
    }

    /// All cells that cost no more than `budget` to get to.
    pub fn reach(&self, from: IVec2, budget: f32, moves: Moves) -> Result<Reachable, PathError> {
        self.get(from).ok_or(PathError::StartOffMap)?;
        let cells = dijkstra_reach(&from, |cell| moves.steps(self, *cell))
            .map(|it| ([it.node.y, it.node.x], (in_units(it.total_cost), it.parent)))
            .take_while(|(_, (cost, _))| *cost <= budget.max(0.0));
        Ok(Reachable { cells: cells.collect() })
    }
}

fn in_units(cost: u64) -> f32 {
    (cost as f64 / UNIT) as f32
}
