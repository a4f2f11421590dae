//! The crowds' part in a frame: bring the members up to date, then draw them.

use crate::{
    Crowd,
    bake::Bake,
    device::{Link, SharedLink},
    draw::Drawing,
    recipe::Recipe,
};
use bunraku::{
    Context, FrameStats, Result,
    graph::{Buffer, FrameGraph},
    render::{FrameTargets, RenderFeature, RenderPoint, RenderSetup},
};
use std::sync::Arc;

/// A crowd with at least one slot, as this frame shows it.
pub(crate) struct CrowdFrame {
    pub(crate) serial: u64,
    pub(crate) recipe: Arc<Recipe>,
    pub(crate) bake: Arc<Bake>,
    /// The records of `member.glsl`.
    pub(crate) members: Buffer,
    /// The slots, of which some may be empty.
    pub(crate) count: u32,
    /// The frame shows the instant `lag` steps before the end of `step`.
    pub(crate) step: u32,
    pub(crate) lag: f32,
}

pub(crate) struct CrowdPasses {
    link: SharedLink,
    drawing: Drawing,
    crowds: Vec<CrowdFrame>,
}

impl CrowdPasses {
    fn show_members(&mut self, graph: &mut FrameGraph, game: &Context) -> Result<()> {
        self.crowds.clear();
        let is_alive = |serial| game.world.query::<&Crowd>().iter().any(|it| it.serial == serial);
        self.link.lock().begin_frame(graph, is_alive)?;
        let lag = 1.0 - game.clocks.step_fraction();
        for crowd in &mut game.world.query::<&mut Crowd>() {
            Link::adopt(&self.link, crowd)?;
            if crowd.members.records.is_empty() {
                continue;
            }
            self.crowds.push(CrowdFrame {
                members: self.link.lock().show(graph, crowd, lag)?,
                serial: crowd.serial,
                recipe: Arc::clone(&crowd.recipe),
                bake: Arc::clone(&crowd.bake),
                count: crowd.members.records.len() as u32,
                step: crowd.members.now,
                lag,
            });
        }
        Ok(())
    }
}

impl RenderFeature for CrowdPasses {
    fn new(setup: &RenderSetup<'_>) -> Result<Self> {
        let (link, drawing) = (Link::new(setup.device)?, Drawing::new(setup)?);
        Ok(Self { link, drawing, crowds: Vec::new() })
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        if point == RenderPoint::Begin {
            self.show_members(graph, game)?;
        }
        self.drawing.add_passes(point, graph, targets, game, &self.crowds)
    }

    fn add_stats(&mut self, graph: &FrameGraph, stats: &mut FrameStats) {
        self.drawing.add_stats(graph, stats);
    }
}
