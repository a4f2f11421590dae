//! How a unit may step from cell to cell.

use super::{COST_PARTS, Cell, Grid};
use bunraku::math::IVec2;

/// The length of a straight step. A step costs its length times the cost of the cell it enters.
const STRAIGHT: u64 = 100_000;
/// A cost of 1, as searches count.
pub(super) const UNIT: f64 = STRAIGHT as f64 * COST_PARTS as f64;
/// Lets 0.9 - 0.6 count as a climb of 0.3.
const HEIGHT_SLACK: f32 = 1e-4;
const OFFSETS: [[i32; 2]; 8] =
    [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

/// How a unit may step from cell to cell. At first it climbs and drops any height.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Moves {
    diagonal: Option<u64>,
    climb: f32,
    drop: f32,
}

impl Moves {
    /// To the four cells that share a side.
    pub const FOUR: Self = Self { diagonal: None, climb: f32::INFINITY, drop: f32::INFINITY };
    /// Also diagonally, at √2 times the cost, where both ways round the corner are open.
    pub const EIGHT: Self = Self { diagonal: Some(141_421), ..Self::FOUR };

    /// Sets the most that one step rises.
    pub fn with_climb(self, height: f32) -> Self {
        Self { climb: height.max(0.0), ..self }
    }

    /// Sets the most that one step falls.
    pub fn with_drop(self, height: f32) -> Self {
        Self { drop: height.max(0.0), ..self }
    }

    /// Allows diagonal steps, at this many times the cost of a straight one: from 1 to 2.
    pub fn with_diagonal_cost(self, factor: f32) -> Self {
        let length = (f64::from(factor) * STRAIGHT as f64).round() as u64;
        Self { diagonal: Some(length.clamp(STRAIGHT, 2 * STRAIGHT)), ..self }
    }

    /// The cells that one step reaches, with its cost.
    pub(super) fn steps(self, grid: &Grid, from: IVec2) -> impl Iterator<Item = (IVec2, u64)> {
        let offsets = &OFFSETS[..if self.diagonal.is_some() { 8 } else { 4 }];
        offsets.iter().filter_map(move |&[x, y]| {
            let to = from + IVec2::new(x, y);
            let (here, there) = (grid.get(from)?, grid.get(to)?);
            let is_way_round = |side: IVec2| {
                grid.get(side).is_some_and(|it| self.allows(here, it) && self.allows(it, there))
            };
            let is_straight = x == 0 || y == 0;
            let is_open = self.allows(here, there)
                && (is_straight
                    || is_way_round(to.with_x(from.x)) && is_way_round(to.with_y(from.y)));
            let length = if is_straight { STRAIGHT } else { self.diagonal? };
            is_open.then_some((to, length * u64::from(there.cost)))
        })
    }

    /// The length of the way across an empty board.
    pub(super) fn shortest(self, offset: IVec2) -> u64 {
        let [short, long] =
            [offset.abs().min_element(), offset.abs().max_element()].map(|it| it as u64);
        (long - short) * STRAIGHT + short * self.diagonal.unwrap_or(2 * STRAIGHT)
    }

    fn allows(self, from: &Cell, to: &Cell) -> bool {
        let rise = to.height - from.height;
        !to.is_blocked && rise <= self.climb + HEIGHT_SLACK && -rise <= self.drop + HEIGHT_SLACK
    }
}
