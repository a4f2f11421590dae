//! A device buffer of equal elements that hands out ranges and grows.

use crate::RenderError;
use bunraku_gpu as gpu;
use bunraku_graph::{Buffer, FrameGraph};
use bytemuck::Pod;
use range_alloc::RangeAllocator;
use std::ops::Range;

const FIRST_CAPACITY: u32 = 256;

/// Hands out ranges of an index space that doubles when it is full.
pub(crate) struct Ranges(RangeAllocator<u32>);

impl Ranges {
    pub(crate) fn new() -> Self {
        Self(RangeAllocator::new(0..FIRST_CAPACITY))
    }

    pub(crate) fn capacity(&self) -> u32 {
        self.0.initial_range().end
    }

    pub(crate) fn allocate(&mut self, length: usize) -> Range<u32> {
        if length == 0 {
            return 0..0;
        }
        loop {
            match self.0.allocate_range(length as u32) {
                Ok(range) => return range,
                Err(_) => {
                    self.0.grow_to((self.capacity() * 2).max(self.capacity() + length as u32));
                }
            }
        }
    }

    pub(crate) fn free(&mut self, range: Range<u32>) {
        if !range.is_empty() {
            self.0.free_range(range);
        }
    }
}

/// A buffer whose writes wait for the next frame. Writes to neighbouring elements become one copy.
pub(crate) struct Arena<T> {
    name: &'static str,
    buffer: Option<gpu::Buffer>,
    staged: Vec<T>,
    runs: Vec<Run>,
    /// Room to put `staged` in order.
    spare: Vec<T>,
}

/// Staged elements that go to one range.
#[derive(Debug, PartialEq)]
struct Run {
    from: usize,
    to: Range<u32>,
}

impl<T: Pod> Arena<T> {
    pub(crate) fn new(name: &'static str) -> Self {
        Self { name, buffer: None, staged: Vec::new(), runs: Vec::new(), spare: Vec::new() }
    }

    pub(crate) fn write(&mut self, first: u32, elements: impl IntoIterator<Item = T>) {
        let before = self.staged.len();
        self.staged.extend(elements);
        let end = first + (self.staged.len() - before) as u32;
        match self.runs.last_mut() {
            Some(run) if run.to.end == first => run.to.end = end,
            _ if end > first => self.runs.push(Run { from: before, to: first..end }),
            _ => {}
        }
    }

    /// Grows to `capacity` elements, uploads what was written, and imports the buffer.
    pub(crate) fn flush(
        &mut self,
        graph: &mut FrameGraph,
        capacity: u32,
    ) -> Result<Buffer, RenderError> {
        self.join_runs();
        let bytes = |elements: u32| u64::from(elements) * size_of::<T>() as u64;
        let buffer = match &self.buffer {
            Some(buffer) if buffer.size() >= bytes(capacity) => buffer,
            smaller => {
                let grown = graph.device().buffer(self.name, bytes(capacity))?;
                if let Some(smaller) = smaller {
                    graph.copy_buffer_now(smaller, &grown);
                }
                self.buffer.insert(grown)
            }
        };
        for Run { from, to } in self.runs.drain(..) {
            graph.write_buffer(
                buffer,
                bytes(to.start),
                bytemuck::cast_slice(&self.staged[from..][..to.len()]),
            );
        }
        // Steady frames keep their memory, and a load's is returned on the frame after it.
        let used = self.staged.len();
        self.staged.clear();
        self.staged.shrink_to(2 * used);
        self.spare.shrink_to(2 * used);
        Ok(graph.import_buffer(self.name, buffer))
    }

    /// Joins neighbours that were written out of order, as happens once ranges have been reused.
    fn join_runs(&mut self) {
        if self.runs.is_sorted_by_key(|run| run.to.start) {
            return;
        }
        self.runs.sort_unstable_by_key(|run| run.to.start);
        if self.runs.windows(2).any(|pair| pair[0].to.end > pair[1].to.start) {
            // Of two writes to one element, the later must stay the later.
            return self.runs.sort_unstable_by_key(|run| run.from);
        }
        for run in &mut self.runs {
            let from = std::mem::replace(&mut run.from, self.spare.len());
            self.spare.extend_from_slice(&self.staged[from..][..run.to.len()]);
        }
        std::mem::swap(&mut self.staged, &mut self.spare);
        self.spare.clear();
        self.runs.dedup_by(|next, run| {
            let touches = run.to.end == next.to.start;
            if touches {
                run.to.end = next.to.end;
            }
            touches
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbouring_writes_become_one_run() {
        let mut arena = Arena::new("test");
        arena.write(4, [1u32, 2]);
        arena.write(6, [3]);
        arena.write(9, []);
        arena.write(0, [4]);
        arena.write(3, [5]);
        arena.join_runs();
        assert_eq!(arena.runs, [Run { from: 0, to: 0..1 }, Run { from: 1, to: 3..7 }]);
        assert_eq!(arena.staged, [4, 5, 1, 2, 3]);
    }

    #[test]
    fn overlapping_writes_keep_their_order() {
        let mut arena = Arena::new("test");
        arena.write(1, [1u32, 2]);
        arena.write(0, [3, 4]);
        arena.join_runs();
        assert_eq!(arena.runs, [Run { from: 0, to: 1..3 }, Run { from: 2, to: 0..2 }]);
    }

    #[test]
    fn freed_ranges_are_used_again_before_the_space_grows() {
        let mut ranges = Ranges::new();
        let large = ranges.allocate(10_000);
        let capacity = ranges.capacity();
        ranges.free(large);
        assert_eq!((ranges.allocate(10_000).len(), ranges.capacity()), (10_000, capacity));
    }
}
