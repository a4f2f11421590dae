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

/// It builds nothing until the game has a crowd, so a game that may have one pays only if it does.
pub(crate) struct CrowdPasses(Option<Passes>);

struct Passes {
    link: SharedLink,
    drawing: Drawing,
    crowds: Vec<CrowdFrame>,
}

impl Passes {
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
    fn new(_: &RenderSetup<'_>) -> Result<Self> {
        Ok(Self(None))
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        let begins = point == RenderPoint::Begin;
        if begins && self.0.is_none() && game.world.query::<&Crowd>().iter().next().is_some() {
            let (link, drawing) = (Link::new(graph.device())?, Drawing::new(graph.device())?);
            self.0 = Some(Passes { link, drawing, crowds: Vec::new() });
        }
        let Some(passes) = &mut self.0 else { return Ok(()) };
        if begins {
            passes.show_members(graph, game)?;
        }
        passes.drawing.add_passes(point, graph, targets, game, &passes.crowds)
    }

    fn add_stats(&mut self, graph: &FrameGraph, stats: &mut FrameStats) {
        if let Some(passes) = &mut self.0 {
            passes.drawing.add_stats(graph, stats);
        }
    }
}
