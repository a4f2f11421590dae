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
                    self.0.grow_to((self.capacity() * 2).max(self.capacity() + length as u32))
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
    /// Where each run of `staged` goes.
    runs: Vec<Range<u32>>,
}

impl<T: Pod> Arena<T> {
    pub(crate) fn new(name: &'static str) -> Self {
        Self { name, buffer: None, staged: Vec::new(), runs: Vec::new() }
    }

    pub(crate) fn write(&mut self, first: u32, elements: impl IntoIterator<Item = T>) {
        let before = self.staged.len();
        self.staged.extend(elements);
        let end = first + (self.staged.len() - before) as u32;
        match self.runs.last_mut() {
            Some(run) if run.end == first => run.end = end,
            _ if end > first => self.runs.push(first..end),
            _ => {}
        }
    }

    /// Grows to `capacity` elements, uploads what was written, and imports the buffer.
    pub(crate) fn flush(
        &mut self,
        graph: &mut FrameGraph,
        capacity: u32,
    ) -> Result<Buffer, RenderError> {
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
        let mut rest = self.staged.as_slice();
        for run in self.runs.drain(..) {
            let (elements, after) = rest.split_at(run.len());
            graph.write_buffer(buffer, bytes(run.start), bytemuck::cast_slice(elements));
            rest = after;
        }
        // Steady frames keep their memory, and a load's is returned on the frame after it.
        let used = self.staged.len();
        self.staged.clear();
        self.staged.shrink_to(2 * used);
        Ok(graph.import_buffer(self.name, buffer))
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
        assert_eq!((arena.runs, arena.staged), (vec![4..7, 0..1], vec![1, 2, 3, 4]));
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
