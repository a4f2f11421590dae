//! What the GPU chose to draw, for the frame's statistics.

use super::{
    lists::{CAMERA_LIST, Judged, LEVELS, LISTS, NEAR_LIST},
    resident::Resident,
};
use crate::bake::MESH_LEVELS;
use bunraku::{
    FrameStats,
    graph::{FrameGraph, Readback},
};
use std::{collections::VecDeque, sync::Arc};

#[derive(Default)]
pub(super) struct Tallies {
    /// The crowds of each frame that is on its way, oldest first.
    pending: VecDeque<Vec<(Readback, Arc<Resident>)>>,
    /// `None` if that frame had no crowd.
    newest: Option<Counts>,
}

#[derive(Default)]
struct Counts {
    draws: u64,
    triangles: u64,
    /// These two are the camera's.
    members_by_level: [u64; LEVELS],
    triangles_by_level: [u64; LEVELS],
}

impl Tallies {
    pub(super) fn read_back(&mut self, graph: &mut FrameGraph, crowds: &[Judged]) {
        self.collect(graph);
        let read = |crowd: &Judged| (graph.read_buffer(crowd.tally), Arc::clone(&crowd.resident));
        self.pending.push_back(crowds.iter().map(read).collect());
    }

    pub(super) fn add_to(&mut self, graph: &FrameGraph, stats: &mut FrameStats) {
        self.collect(graph);
        let Some(counts) = &self.newest else { return };
        stats.draws += counts.draws;
        stats.triangles += counts.triangles;
        stats.counts.insert("crowd_members_by_level", counts.members_by_level.to_vec());
        stats.counts.insert("crowd_triangles_by_level", counts.triangles_by_level.to_vec());
    }

    /// From the newest on, since a frame that failed never delivers.
    fn collect(&mut self, graph: &FrameGraph) {
        let finished = self.pending.iter().enumerate().rev().find_map(|(index, crowds)| {
            let mut counts = Counts::default();
            for (readback, resident) in crowds {
                counts.add(bytemuck::pod_read_unaligned(&readback.take(graph)?), resident);
            }
            Some((index, (!crowds.is_empty()).then_some(counts)))
        });
        if let Some((index, counts)) = finished {
            self.pending.drain(..=index);
            self.newest = counts;
        }
    }
}

impl Counts {
    fn add(&mut self, tally: [[u32; LEVELS]; LISTS], resident: &Resident) {
        for (list, levels) in (0..).zip(tally) {
            for (level, members) in levels.map(u64::from).into_iter().enumerate() {
                let groups = if level < MESH_LEVELS { &resident.groups[..] } else { &[] };
                let indices = groups.iter().map(|group| u64::from(group.index_ranges[level][1]));
                let triangles = members * indices.sum::<u64>() / 3;
                self.draws += members.min(1) * groups.len() as u64;
                self.triangles += triangles;
                if list == CAMERA_LIST || list == NEAR_LIST {
                    self.members_by_level[level] += members;
                    self.triangles_by_level[level] += triangles;
                }
            }
        }
    }
}
