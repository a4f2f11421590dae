//! The plans of the last few shapes.

use crate::compile::Plan;
use crate::declare::Physical;
use crate::error::Result;
use crate::shape::Shape;

const MAX_PLANS: usize = 8;
const MAX_IDLE_FRAMES: u64 = 120;

#[derive(Default)]
pub(crate) struct PlanCache {
    /// The most recently used comes first.
    pub(crate) entries: Vec<Entry>,
    pub(crate) compiled: u64,
    frame: u64,
}

pub(crate) struct Entry {
    pub(crate) shape: Shape,
    pub(crate) plan: Plan,
    /// The transient buffers and images, by resource, once they are made.
    pub(crate) transients: Option<Vec<Option<Physical>>>,
    last_frame: u64,
}

impl PlanCache {
    /// Brings the plan for `shape` to the front, compiling it if need be.
    ///
    /// Shapes are compared whole. That is as fast as hashing them, and cannot collide.
    pub(crate) fn select(
        &mut self,
        shape: &Shape,
        compile: impl FnOnce() -> Result<Plan>,
    ) -> Result<()> {
        match self.entries.iter().position(|entry| entry.shape == *shape) {
            Some(index) => self.entries[..=index].rotate_right(1),
            None => {
                let entry = Entry {
                    plan: compile()?,
                    shape: shape.clone(),
                    transients: None,
                    last_frame: 0,
                };
                self.entries.truncate(MAX_PLANS - 1);
                self.entries.insert(0, entry);
                self.compiled += 1;
            }
        }
        self.frame += 1;
        self.entries[0].last_frame = self.frame;
        self.entries.retain(|entry| self.frame - entry.last_frame <= MAX_IDLE_FRAMES);
        Ok(())
    }
}
