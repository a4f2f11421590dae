//! How a module adds passes.

use crate::{Context, FrameStats, Result};
use bunraku_gpu::{Device, vk};
use bunraku_graph::FrameGraph;
use bunraku_render::{FrameTargets, RenderPoint};

pub(crate) type FeatureFactory = fn(&RenderSetup<'_>) -> Result<Box<dyn RenderFeature>>;

/// What a [`RenderFeature`] is built with.
#[non_exhaustive]
pub struct RenderSetup<'a> {
    /// Makes pipelines, buffers and images.
    pub device: &'a Device,
    /// The format of the colour image at [`RenderPoint::Overlay`].
    pub output_format: vk::Format,
}

/// Passes of a module's own. Add it with [`App::add_render_feature`](crate::App::add_render_feature).
pub trait RenderFeature: Send + 'static {
    /// Builds its pipelines, once, before the first frame.
    fn new(setup: &RenderSetup<'_>) -> Result<Self>
    where
        Self: Sized;

    /// Is called at each point of each frame, and declares the passes that belong there.
    /// Its error ends the game.
    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
    ) -> Result<()>;

    /// Adds what only the feature knows of the newest finished frame: its indirect draws, their
    /// triangles, and counts of its own.
    fn add_stats(&mut self, _graph: &FrameGraph, _stats: &mut FrameStats) {}
}
