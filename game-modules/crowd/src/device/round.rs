//! A round of avoidance on the GPU.

use super::{Pipelines, tables::Tables};
use crate::{
    Crowd,
    members::Changes,
    motion::{Grid, Outcome},
};
use bunraku::{
    Error, Result,
    graph::{FrameGraph, Readback},
};
use bytemuck::{Pod, Zeroable};
use std::collections::BTreeMap;

const NEIGHBOUR_BYTES: u64 = 16;

/// The push constants of `grid.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Constants {
    grid: Grid,
    first: u32,
    count: u32,
    drift_count: u32,
    now: u32,
    body_radius: f32,
}

/// One crowd's part in a round.
struct Entry {
    serial: u64,
    constants: Constants,
    /// What the GPU lacked at the round's step, until the round is declared.
    changes: Option<Changes>,
    drifts: Option<Readback>,
}

pub(super) struct Round {
    grid: Grid,
    entries: Vec<Entry>,
}

impl Round {
    pub(super) fn new(grid: Grid, crowds: &mut [&mut Crowd]) -> Self {
        let (mut entries, mut first) = (Vec::new(), 0);
        for Crowd { serial, members, .. } in crowds.iter_mut().map(|crowd| &mut **crowd) {
            let constants = Constants {
                grid,
                first,
                count: members.records.len() as u32,
                drift_count: members.courses.len() as u32,
                now: members.now,
                body_radius: members.body.radius,
            };
            first += constants.count;
            // The GPU begins the round for itself, so it gets the drifts from before that.
            let changes = Some(members.take_changes());
            members.drifts.begin_round(members.now);
            entries.push(Entry { serial: *serial, constants, changes, drifts: None });
        }
        Self { grid, entries }
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.entries.iter().any(|entry| entry.changes.is_some())
    }

    /// Does nothing the second time.
    pub(super) fn declare(
        &mut self,
        graph: &mut FrameGraph,
        pipelines: &Pipelines,
        tables: &mut BTreeMap<u64, Tables>,
    ) -> Result<()> {
        if !self.is_waiting() {
            return Ok(());
        }
        let count: u64 = self.entries.iter().map(|entry| u64::from(entry.constants.count)).sum();
        let mut neighbours = graph.buffer("crowd neighbours", steady(count) * NEIGHBOUR_BYTES);
        let mut buckets = graph.buffer("crowd buckets", u64::from(self.grid.bucket_count) * 4);
        graph.clear_buffer("crowd: empty the grid", &mut buckets, u32::MAX);

        let mut all_drifts = Vec::new();
        for Entry { serial, constants, changes, .. } in &mut self.entries {
            let changes = changes.take().unwrap_or_default();
            let mut buffers =
                tables.entry(*serial).or_default().update(graph, pipelines, &changes)?;
            let pass = graph
                .compute("crowd: file neighbours", &pipelines.file)
                .read("Members", buffers.members)
                .read("Courses", buffers.courses)
                .read("Paths", buffers.paths)
                .read("Points", buffers.points)
                .modify("Drifts", &mut buffers.drifts)
                .modify("Buckets", &mut buckets)
                .constants(*constants);
            let pass = match constants.first {
                0 => pass.write("Neighbours", &mut neighbours),
                _ => pass.modify("Neighbours", &mut neighbours),
            };
            pass.dispatch_threads([constants.count, 1, 1]);
            all_drifts.push(buffers.drifts);
        }

        for (entry, mut drifts) in self.entries.iter_mut().zip(all_drifts) {
            let count = entry.constants.drift_count;
            if count == 0 {
                continue;
            }
            graph
                .compute("crowd: keep apart", &pipelines.push)
                .read("Buckets", buckets)
                .read("Neighbours", neighbours)
                .modify("Drifts", &mut drifts)
                .constants(entry.constants)
                .dispatch_threads([count, 1, 1]);
            entry.drifts = Some(graph.read_buffer(drifts));
        }
        Ok(())
    }

    /// `graph` is any graph of the device.
    pub(super) fn deliver(&mut self, graph: &FrameGraph, crowd: &mut Crowd) -> Result<()> {
        let entry = self.entries.iter_mut().find(|entry| entry.serial == crowd.serial);
        let Some(drifts) = entry.and_then(|entry| entry.drifts.take()) else { return Ok(()) };
        let mut bytes = drifts.arrived(graph);
        if bytes.is_none() {
            graph.device().wait_idle()?;
            bytes = drifts.arrived(graph);
        }
        let lost = || Error::other("a frame that failed has taken a crowd's motion with it");
        crowd.members.drifts.end_round(Outcome::Device(bytes.ok_or_else(lost)?));
        Ok(())
    }
}

/// A little more than `count`, so that the frame keeps its shape as members come one by one.
fn steady(count: u64) -> u64 {
    count.next_multiple_of((count.next_power_of_two() / 32).max(256))
}
