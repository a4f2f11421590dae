//! What the GPU has yet to be told.

use super::{Members, record::MOVES};
use bytemuck::Pod;

const CHANGED: u8 = 1;
const DRIFT_CHANGED: u8 = 2;

#[derive(Default)]
pub(super) struct Unsent {
    marks: Vec<u8>,
    /// Each marked slot, once.
    slots: Vec<u32>,
    /// The paths and their points from these on.
    first_path: usize,
    first_point: usize,
}

impl Unsent {
    pub(super) fn mark(&mut self, slot: usize) {
        if slot >= self.marks.len() {
            self.marks.resize(slot + 1, 0);
        }
        if self.marks[slot] == 0 {
            self.slots.push(slot as u32);
        }
        self.marks[slot] |= CHANGED;
    }

    pub(super) fn mark_drift(&mut self, slot: usize) {
        self.mark(slot);
        self.marks[slot] |= DRIFT_CHANGED;
    }
}

/// The changed rows of one table.
#[derive(Default)]
pub(crate) struct Rows {
    /// For each, its number and then its words.
    pub(crate) words: Vec<u32>,
    pub(crate) row_words: usize,
    /// The rows of the whole table.
    pub(crate) total: usize,
}

impl Rows {
    fn of<T: Pod>(table: &[T], changed: impl Iterator<Item = usize>) -> Self {
        Self::new(table.len(), changed.map(|row| (row, table[row])))
    }

    fn new<T: Pod>(total: usize, changed: impl Iterator<Item = (usize, T)>) -> Self {
        let mut words = Vec::new();
        for (number, row) in changed {
            words.push(number as u32);
            words.extend_from_slice(bytemuck::cast_slice(&[row]));
        }
        Self { words, row_words: size_of::<T>() / size_of::<u32>(), total }
    }
}

#[derive(Default)]
pub(crate) struct Changes {
    pub(crate) records: Rows,
    pub(crate) courses: Rows,
    pub(crate) drifts: Rows,
    pub(crate) paths: Rows,
    pub(crate) points: Rows,
}

impl Members {
    /// For a device that has nothing yet.
    pub(crate) fn mark_all_unsent(&mut self) {
        (0..self.records.len()).for_each(|slot| self.unsent.mark_drift(slot));
        (self.unsent.first_path, self.unsent.first_point) = (0, 0);
    }

    pub(crate) fn take_changes(&mut self) -> Changes {
        let Self { unsent, records, courses, drifts, paths, .. } = self;
        let changed = || unsent.slots.iter().map(|slot| *slot as usize);
        let moving = || changed().filter(|slot| records[*slot].has(MOVES));
        let drifted = moving().filter(|slot| unsent.marks[*slot] & DRIFT_CHANGED != 0);
        let changes = Changes {
            records: Rows::of(records, changed()),
            courses: Rows::of(courses, moving()),
            drifts: Rows::new(courses.len(), drifted.map(|slot| (slot, drifts.get(slot)))),
            paths: Rows::of(&paths.heads, unsent.first_path..paths.heads.len()),
            points: Rows::of(&paths.points, unsent.first_point..paths.points.len()),
        };
        unsent.slots.drain(..).for_each(|slot| unsent.marks[slot as usize] = 0);
        (unsent.first_path, unsent.first_point) = (paths.heads.len(), paths.points.len());
        changes
    }
}
