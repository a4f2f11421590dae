//! Square cells of floor, linked to the neighbours that a step reaches.

use bunraku::math::IVec2;
use std::collections::VecDeque;

/// In place of a link.
pub(super) const NONE: u32 = u32::MAX;
/// Where each link leads.
const DIRECTIONS: [IVec2; 4] = [IVec2::NEG_X, IVec2::Y, IVec2::X, IVec2::NEG_Y];

pub(super) struct Cell {
    pub(super) x: u16,
    pub(super) z: u16,
    /// Of its highest point, in voxels.
    pub(super) height: u16,
    /// Whether the middle of the agent may be anywhere in it.
    pub(super) is_clear: bool,
    pub(super) links: [u32; 4],
}

pub(super) struct Floor {
    pub(super) cells: Vec<Cell>,
}

impl Floor {
    /// Rules out each cell that comes nearer than `radius` cells to a wall or a ledge.
    pub(super) fn keep_clear(&mut self, radius: f64) {
        let limit = (radius * radius - 1e-3).ceil().max(1.0) as i32;
        // The squared distance between the nearest points of two cells.
        let gap = |offset: IVec2| (offset.abs() - 1).max(IVec2::ZERO).length_squared();
        let mut gaps = vec![limit; self.cells.len()];
        // Each entry is a cell and its offset from the wall that is spreading.
        let mut open = VecDeque::new();
        for (cell, index) in self.cells.iter().zip(0..) {
            let walls = DIRECTIONS.iter().zip(cell.links).filter(|(_, link)| *link == NONE);
            open.extend(walls.map(|(direction, _)| (index, -*direction)));
        }
        let mut last_offsets = vec![[0i8; 2]; self.cells.len()];
        while let Some((index, offset)) = open.pop_front() {
            let (index, offset): (u32, IVec2) = (index, offset);
            let last = IVec2::from(last_offsets[index as usize].map(i32::from));
            let is_nearer = (gap(offset), offset.length_squared())
                < (gaps[index as usize], last.length_squared());
            if !is_nearer {
                continue;
            }
            gaps[index as usize] = gap(offset);
            last_offsets[index as usize] = [offset.x as i8, offset.y as i8];
            let cell = &mut self.cells[index as usize];
            cell.is_clear = false;
            let onward = cell.links.into_iter().zip(DIRECTIONS).filter(|(link, _)| *link != NONE);
            open.extend(onward.map(|(link, direction)| (link, offset + direction)));
        }
    }

    /// The clear neighbour in a direction, if each is linked to the other.
    pub(super) fn neighbour(&self, cell: u32, direction: usize) -> Option<u32> {
        let link = self.cells[cell as usize].links[direction % 4];
        let other = self.cells.get(link as usize)?;
        (other.is_clear && other.links[(direction + 2) % 4] == cell).then_some(link)
    }

    /// For the corner between a cell's links `corner` and `corner + 1`: a number that is the same
    /// from every cell around it, and whether it is on the rim of the clear floor.
    pub(super) fn corner(&self, cell: u32, corner: usize) -> (usize, bool) {
        let first = cell as usize * 4 + corner;
        let (mut key, mut least) = (first, first);
        while let Some(next) = self.neighbour((key / 4) as u32, key % 4) {
            key = next as usize * 4 + (key + 1) % 4;
            if key == first {
                return (least, false);
            }
            least = least.min(key);
        }
        (key, true)
    }

    /// The height of a corner by its number. On a slope, that is the top of the lowest cell there.
    pub(super) fn corner_height(&self, key: usize) -> u16 {
        let (mut cell, mut lowest) = (&self.cells[key / 4], u16::MAX);
        for turn in 0..4 {
            lowest = lowest.min(cell.height);
            cell = self.cells.get(cell.links[(key + turn) % 4] as usize).unwrap_or(cell);
        }
        lowest
    }
}
