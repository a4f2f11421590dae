//! One crowd's buffers.

use super::Pipelines;
use crate::{
    GroundMap,
    members::{Changes, Members, Rows},
};
use bunraku::{
    Result, gpu,
    graph::{Buffer, FrameGraph},
};
use std::sync::Arc;

/// A table that grows takes this share more than it needs.
const SPARE_DIVISOR: u64 = 16;

/// A buffer of rows that only grows.
#[derive(Default)]
struct Table(Option<gpu::Buffer>);

impl Table {
    fn update(
        &mut self,
        graph: &mut FrameGraph,
        pipelines: &Pipelines,
        name: &'static str,
        rows: &Rows,
    ) -> Result<Buffer> {
        let needed = (rows.total.max(1) * rows.row_words * size_of::<u32>()) as u64;
        let mut table = match self.0.as_ref().map(|held| graph.import_buffer(name, held)) {
            Some(table) if table.size() >= needed => table,
            smaller => {
                let spare = smaller.map_or(0, |_| (needed / SPARE_DIVISOR).next_multiple_of(16));
                let held = self.0.insert(graph.device().buffer(name, needed + spare)?);
                let mut grown = graph.import_buffer(name, held);
                if let Some(smaller) = smaller {
                    graph.copy_buffer("crowd: grow", smaller, &mut grown);
                }
                grown
            }
        };
        if !rows.words.is_empty() {
            let count = (rows.words.len() / (rows.row_words + 1)) as u32;
            let changes = graph.upload("crowd changes", &rows.words);
            graph
                .compute("crowd: change", &pipelines.change)
                .read("changes", changes)
                .modify("slots", &mut table)
                .constants([count, rows.row_words as u32])
                .dispatch_threads([count, 1, 1]);
        }
        Ok(table)
    }
}

#[derive(Default)]
pub(super) struct Tables {
    members: Table,
    courses: Table,
    drifts: Table,
    paths: Table,
    points: Table,
    ground: Option<(Arc<GroundMap>, gpu::Buffer)>,
}

/// The tables in a frame.
pub(super) struct Buffers {
    pub(super) members: Buffer,
    pub(super) courses: Buffer,
    pub(super) drifts: Buffer,
    pub(super) paths: Buffer,
    pub(super) points: Buffer,
}

impl Tables {
    pub(super) fn update(
        &mut self,
        graph: &mut FrameGraph,
        pipelines: &Pipelines,
        changes: &Changes,
    ) -> Result<Buffers> {
        Ok(Buffers {
            members: self.members.update(graph, pipelines, "crowd members", &changes.records)?,
            courses: self.courses.update(graph, pipelines, "crowd courses", &changes.courses)?,
            drifts: self.drifts.update(graph, pipelines, "crowd drifts", &changes.drifts)?,
            paths: self.paths.update(graph, pipelines, "crowd paths", &changes.paths)?,
            points: self.points.update(graph, pipelines, "crowd path points", &changes.points)?,
        })
    }

    /// Puts the moving members where the frame shows them.
    pub(super) fn place(
        &mut self,
        graph: &mut FrameGraph,
        pipelines: &Pipelines,
        buffers: &mut Buffers,
        members: &Members,
        lag: f32,
    ) -> Result<()> {
        let ground = self.ground(graph, &members.footing.map)?;
        let (count, share) = (members.courses.len() as u32, members.drifts.share(members.now, lag));
        graph
            .compute("crowd: place", &pipelines.place)
            .modify("Members", &mut buffers.members)
            .read("Courses", buffers.courses)
            .read("Paths", buffers.paths)
            .read("Points", buffers.points)
            .read("Drifts", buffers.drifts)
            .read("ground", ground)
            .constants([members.now, lag.to_bits(), count, share.to_bits()])
            .dispatch_threads([count, 1, 1]);
        Ok(())
    }

    fn ground(&mut self, graph: &mut FrameGraph, map: &Arc<GroundMap>) -> Result<Buffer> {
        const NAME: &str = "crowd ground";
        let (_, buffer) = match &mut self.ground {
            Some(held) if Arc::ptr_eq(&held.0, map) => held,
            outdated => {
                let words = map.words();
                let buffer = graph.device().buffer(NAME, size_of_val(words.as_slice()) as u64)?;
                graph.write_buffer(&buffer, 0, bytemuck::cast_slice(&words));
                outdated.insert((Arc::clone(map), buffer))
            }
        };
        Ok(graph.import_buffer(NAME, buffer))
    }
}
