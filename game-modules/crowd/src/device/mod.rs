//! The members on the GPU: their changes, their motion, and the rounds of avoidance.
//!
//! A round that a game step asks for runs in the next frame. If the following round falls due
//! before that frame, it is submitted on its own. Either way it sees the members as that step did.

mod round;
mod tables;

use crate::{Crowd, motion::Grid, shaders};
use bunraku::{
    Result,
    gpu::{ComputePipeline, Device},
    graph::{Buffer, FrameGraph},
};
use parking_lot::Mutex;
use round::Round;
use std::{collections::BTreeMap, sync::Arc};
use tables::Tables;

/// The render feature makes it, and hands it to each crowd that it draws.
pub(crate) type SharedLink = Arc<Mutex<Link>>;

struct Pipelines {
    change: ComputePipeline,
    place: ComputePipeline,
    file: ComputePipeline,
    push: ComputePipeline,
}

/// What one device holds of all crowds.
pub(crate) struct Link {
    pipelines: Pipelines,
    /// By the crowds' serials.
    tables: BTreeMap<u64, Tables>,
    /// The round whose outcome the host has not taken yet.
    round: Option<Round>,
    /// For a round that no frame ran.
    own_graph: FrameGraph,
}

impl Link {
    pub(crate) fn new(device: &Device) -> Result<SharedLink> {
        let pipeline = |shader| device.compute_pipeline(shader, &[]);
        let pipelines = Pipelines {
            change: pipeline(shaders::CHANGE_COMP)?,
            place: pipeline(shaders::PLACE_COMP)?,
            file: pipeline(shaders::FILE_COMP)?,
            push: pipeline(shaders::PUSH_COMP)?,
        };
        let own_graph = FrameGraph::new(device)?;
        let link = Self { pipelines, tables: BTreeMap::new(), round: None, own_graph };
        Ok(Arc::new(Mutex::new(link)))
    }

    /// Makes this the crowd's device, if it is not.
    pub(crate) fn adopt(link: &SharedLink, crowd: &mut Crowd) -> Result<()> {
        if crowd.link.as_ref().is_some_and(|known| Arc::ptr_eq(known, link)) {
            return Ok(());
        }
        if let Some(former) = crowd.link.replace(Arc::clone(link)) {
            former.lock().deliver_drifts(crowd)?;
        }
        crowd.members.mark_all_unsent();
        Ok(())
    }

    /// Notes a round for these crowds, which have all had the last one's outcome.
    pub(crate) fn queue_round(&mut self, crowds: &mut [&mut Crowd]) -> Result<()> {
        self.submit_round()?;
        let grid = Grid::new(crowds.iter().map(|crowd| &crowd.members));
        self.round = Some(Round::new(grid, crowds));
        Ok(())
    }

    /// Gives the crowd its drifts from the last round, if it was in it. This may have to wait.
    pub(crate) fn deliver_drifts(&mut self, crowd: &mut Crowd) -> Result<()> {
        self.submit_round()?;
        self.round.as_mut().map_or(Ok(()), |round| round.deliver(&self.own_graph, crowd))
    }

    /// Declares the round that waits, and lets go of the crowds that are gone.
    pub(crate) fn begin_frame(
        &mut self,
        graph: &mut FrameGraph,
        is_alive: impl Fn(u64) -> bool,
    ) -> Result<()> {
        if let Some(round) = &mut self.round {
            round.declare(graph, &self.pipelines, &mut self.tables)?;
        }
        self.tables.retain(|serial, _| is_alive(*serial));
        Ok(())
    }

    /// The crowd's members, as they are `lag` steps before the end of the last one.
    pub(crate) fn show(
        &mut self,
        graph: &mut FrameGraph,
        crowd: &mut Crowd,
        lag: f32,
    ) -> Result<Buffer> {
        let tables = self.tables.entry(crowd.serial).or_default();
        let mut buffers = tables.update(graph, &self.pipelines, &crowd.members.take_changes())?;
        if crowd.members.mover_count > 0 {
            tables.place(graph, &self.pipelines, &mut buffers, &crowd.members, lag)?;
        }
        Ok(buffers.members)
    }

    fn submit_round(&mut self) -> Result<()> {
        if let Some(round) = self.round.as_mut().filter(|round| round.is_waiting()) {
            round.declare(&mut self.own_graph, &self.pipelines, &mut self.tables)?;
            self.own_graph.execute()?;
            self.own_graph.wait()?;
        }
        Ok(())
    }
}
