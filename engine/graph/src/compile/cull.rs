//! Step 1: walking backwards, keep the passes whose writes something needs.

use crate::shape::{Effect, Origin, Shape};

pub(super) struct Culled {
    /// The passes that run, in order.
    pub(super) live: Vec<usize>,
    /// By use: whether anything needs what it leaves behind.
    pub(super) is_stored: Vec<bool>,
}

pub(super) fn cull(shape: &Shape) -> Culled {
    let mut is_needed = vec![false; shape.cell_count()];
    let mut is_stored = vec![false; shape.uses.len()];
    let mut live = Vec::with_capacity(shape.passes.len());
    for (index, pass) in shape.passes.iter().enumerate().rev() {
        let (uses, stores) = (shape.uses_of(index), &mut is_stored[pass.uses.clone()]);
        for (usage, stored) in
            uses.iter().zip(&mut *stores).filter(|(it, _)| it.effect != Effect::Read)
        {
            let resource = shape.resource_of(usage);
            *stored = resource.origin != Origin::Transient;
            resource.for_cells(usage.part, |cell, _| *stored |= is_needed[cell]);
        }
        if !pass.is_kept && !stores.contains(&true) {
            continue;
        }
        live.push(index);
        // Overwrites go first, since the pass may also read what it overwrites.
        for needs in [false, true] {
            for usage in uses.iter().filter(|it| (it.effect != Effect::Overwrite) == needs) {
                shape.resource_of(usage).for_cells(usage.part, |cell, _| is_needed[cell] = needs);
            }
        }
    }
    live.reverse();
    Culled { live, is_stored }
}
