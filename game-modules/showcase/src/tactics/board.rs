//! The map, and the ways across it.

use bunraku::{math::IVec2, prelude::*};
use bunraku_navigation::{Grid, Moves};
use bunraku_physics::Ray;

/// Each cell is a metre wide. It has what is on it, and then its height in half metres.
const MAP: [&str; 9] = [
    "H4 H4 H4 T4 g4 w4 T4 s3 s3 s3 I3",
    "H4 H4 H4 g4 g4 w4 g3 I3 s3 s3 s3",
    "g4 p4 g4 L4 g3 w1 g2 s2 s3 s3 I3",
    "g3 p3 g3 g2 w1 w1 w1 L1 s2 s2 g2",
    "T3 p2 g2 g1 g1 w1 w1 g1 p1 g1 g1",
    "g2 p2 p1 p1 p1 b1 p1 p1 p1 g1 B1",
    "g2 g1 g1 g1 g1 w1 g1 g1 g1 g1 g1",
    "B1 g1 g1 g1 w1 w1 w1 g1 g2 g1 g1",
    "T1 g1 g1 g1 g1 w1 w1 g1 g1 g1 B1",
];
pub(super) const SIZE: IVec2 = IVec2::new(11, 9);
/// Metres by which water is lower than its banks.
pub(super) const WATER_DEPTH: f32 = 0.1875;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Grass,
    Path,
    Paving,
    Water,
    Bridge,
    House,
    Tree,
    Bush,
    Lantern,
    Pillar,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub(super) at: IVec2,
    pub(super) kind: Kind,
    /// Metres, of what a unit stands on.
    pub(super) height: f32,
}

impl Cell {
    pub(super) fn of(at: IVec2) -> Option<Self> {
        let row = MAP.get(usize::try_from(at.y).ok()?)?;
        let &[letter, digit, ..] = row.as_bytes().get(3 * usize::try_from(at.x).ok()?..)? else {
            return None;
        };
        let kind = match letter {
            b'p' => Kind::Path,
            b's' => Kind::Paving,
            b'w' => Kind::Water,
            b'b' => Kind::Bridge,
            b'H' => Kind::House,
            b'T' => Kind::Tree,
            b'B' => Kind::Bush,
            b'L' => Kind::Lantern,
            b'I' => Kind::Pillar,
            _ => Kind::Grass,
        };
        let sunk = if kind == Kind::Water { WATER_DEPTH } else { 0.0 };
        Some(Self { at, kind, height: f32::from(digit - b'0') / 2.0 - sunk })
    }

    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..SIZE.x * SIZE.y)
            .filter_map(|index| Self::of(IVec2::new(index % SIZE.x, index / SIZE.x)))
    }

    /// The nearest that a ray meets, and the metres to it.
    pub(super) fn hit_by(ray: Ray) -> Option<(Self, f32)> {
        let hits = Self::all().filter_map(|cell| {
            let corners = [Vec3::new(-0.5, -9.0, -0.5), Vec3::new(0.5, 0.0, 0.5)];
            let [low, high] = corners.map(|it| (cell.top() + it - ray.origin) / ray.direction);
            let (enters, leaves) = (low.min(high).max_element(), low.max(high).min_element());
            (enters <= leaves).then_some((cell, enters))
        });
        hits.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The middle of its surface.
    pub(super) fn top(self) -> Vec3 {
        Vec3::new(self.at.x as f32 + 0.5, self.height, self.at.y as f32 + 0.5)
    }

    pub(super) fn is_open(self) -> bool {
        matches!(self.kind, Kind::Grass | Kind::Path | Kind::Paving | Kind::Water | Kind::Bridge)
    }

    pub(super) fn is_wet(self) -> bool {
        matches!(self.kind, Kind::Water | Kind::Bridge)
    }

    /// Along the rows and columns.
    pub(super) fn steps_to(self, other: Self) -> u32 {
        self.at.manhattan_distance(other.at)
    }
}

/// The map with the `taken` cells closed. Wading costs double.
pub(super) fn grid(taken: impl IntoIterator<Item = IVec2>) -> Result<Grid> {
    let mut grid = Grid::new(SIZE.x as u32, SIZE.y as u32)?;
    for cell in Cell::all() {
        grid.set_height(cell.at, cell.height)?;
        grid.set_cost(cell.at, if cell.kind == Kind::Water { 2.0 } else { 1.0 })?;
        grid.set_blocked(cell.at, !cell.is_open())?;
    }
    taken.into_iter().try_for_each(|at| grid.set_blocked(at, true))?;
    Ok(grid)
}

/// A unit jumps a metre up, and a metre and a half down.
pub(super) fn moves() -> Moves {
    Moves::FOUR.with_climb(1.01).with_drop(1.51)
}
