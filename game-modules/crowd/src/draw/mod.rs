//! Culls and draws the crowds.

use crate::frame::CrowdFrame;
use bunraku::{
    App, Context, Result,
    graph::FrameGraph,
    render::{FrameTargets, RenderPoint, RenderSetup},
};

pub(crate) fn add_to(_app: &mut App) -> Result<()> {
    Ok(())
}

pub(crate) struct Drawing;

impl Drawing {
    pub(crate) fn new(_setup: &RenderSetup<'_>) -> Result<Self> {
        Ok(Self)
    }

    pub(crate) fn add_passes(
        &mut self,
        _point: RenderPoint,
        _graph: &mut FrameGraph,
        _targets: &mut FrameTargets,
        _game: &Context,
        _crowds: &[CrowdFrame],
    ) -> Result<()> {
        Ok(())
    }
}
