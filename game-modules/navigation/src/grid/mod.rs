//! A board of square cells with heights and costs.

mod moves;
mod search;

pub use moves::Moves;
pub use search::{GridPath, Reachable};

use crate::NavError;
use bunraku::math::IVec2;

const MOST_CELLS: u64 = 1 << 24;
/// Costs are whole numbers of this many parts, so that sums are exact and a budget is met exactly.
const COST_PARTS: f32 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Cell {
    height: f32,
    cost: u32,
    is_blocked: bool,
}

/// A board of square cells, from (0, 0) up to its size. At first each is open, at height 0, and
/// costs 1 to enter.
#[derive(Clone, Debug)]
pub struct Grid {
    size: IVec2,
    cells: Vec<Cell>,
    /// No cell costs less.
    least_cost: u32,
}

impl Grid {
    /// A flat board of up to 2²⁴ cells.
    pub fn new(width: u32, depth: u32) -> Result<Self, NavError> {
        let count = u64::from(width) * u64::from(depth);
        let problem = || format!("a grid of {width} by {depth}; give it 1 to {MOST_CELLS} cells");
        if count == 0 {
            return Err(NavError::Invalid(problem()));
        } else if count > MOST_CELLS {
            return Err(NavError::TooLarge(problem()));
        }
        let cell = Cell { height: 0.0, cost: COST_PARTS as u32, is_blocked: false };
        let size = IVec2::new(width as i32, depth as i32);
        Ok(Self { size, cells: vec![cell; count as usize], least_cost: cell.cost })
    }

    /// Its width and depth, in cells.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// A cell's height, or `None` outside the grid.
    pub fn height(&self, cell: IVec2) -> Option<f32> {
        self.get(cell).map(|it| it.height)
    }

    /// What it costs to enter a cell, or `None` outside the grid.
    pub fn cost(&self, cell: IVec2) -> Option<f32> {
        self.get(cell).map(|it| it.cost as f32 / COST_PARTS)
    }

    /// Whether a cell is blocked or outside the grid.
    pub fn is_blocked(&self, cell: IVec2) -> bool {
        self.get(cell).is_none_or(|it| it.is_blocked)
    }

    /// Sets a cell's height, in the unit of [`Moves::with_climb`].
    pub fn set_height(&mut self, cell: IVec2, height: f32) -> Result<(), NavError> {
        NavError::check("height of a cell", height, -1e6, 1e6)?;
        self.get_mut(cell)?.height = height;
        Ok(())
    }

    /// Sets what it costs to enter a cell: from 0.001 to 1000, to the nearest thousandth.
    pub fn set_cost(&mut self, cell: IVec2, cost: f32) -> Result<(), NavError> {
        NavError::check("cost of a cell", cost, 0.001, 1000.0)?;
        let cost = (cost * COST_PARTS).round() as u32;
        self.get_mut(cell)?.cost = cost;
        self.least_cost = self.least_cost.min(cost);
        Ok(())
    }

    /// Closes or opens a cell. A path may start in a blocked cell, so a unit can block its own.
    pub fn set_blocked(&mut self, cell: IVec2, is_blocked: bool) -> Result<(), NavError> {
        self.get_mut(cell)?.is_blocked = is_blocked;
        Ok(())
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        is_inside.then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    fn get(&self, cell: IVec2) -> Option<&Cell> {
        self.index(cell).map(|index| &self.cells[index])
    }

    fn get_mut(&mut self, cell: IVec2) -> Result<&mut Cell, NavError> {
        let index = self.index(cell).ok_or_else(|| {
            let last = self.size - 1;
            NavError::Invalid(format!(
                "the grid has no cell {cell}; give one from [0, 0] to {last}"
            ))
        })?;
        Ok(&mut self.cells[index])
    }
}
