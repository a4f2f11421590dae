//! The order of the joints in a body's palette.
//!
//! Each frame's bounds are found for eight slots at a time, which take as long as the one of them
//! that shares its vertices with the most others. Sorting the slots by that number halves the time.

use crate::authored::geometry::Rows;
use std::collections::BTreeSet;

/// The slot of each joint, given the weights of all that a body may wear.
pub(super) fn of_joints<'a>(count: usize, weights: impl Iterator<Item = &'a Rows>) -> Vec<u16> {
    let mut neighbours = vec![BTreeSet::new(); count];
    for row in weights.flat_map(Rows::rows) {
        if let Some((lead, _)) = row.iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
            neighbours[*lead as usize].extend(row.iter().map(|(joint, _)| *joint));
        }
    }
    let mut joints = Vec::from_iter(0..count);
    joints.sort_by_key(|joint| neighbours[*joint].len());
    let mut slots = vec![0; count];
    (0..).zip(joints).for_each(|(slot, joint)| slots[joint] = slot);
    slots
}
