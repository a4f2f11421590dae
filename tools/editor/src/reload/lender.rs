//! The way from the panel to the device, which closes before the editor does.

use super::ReloadPanel;
use crate::Session;
use bunraku::{
    gpu::Device,
    graph::FrameGraph,
    prelude::*,
    render::{FrameTargets, RenderFeature, RenderPoint, RenderSetup},
};
use std::sync::{
    Arc, Mutex, MutexGuard, PoisonError,
    atomic::{AtomicBool, Ordering::Relaxed},
};

pub(super) struct Loan {
    device: Mutex<Option<Device>>,
    is_recalled: AtomicBool,
}

impl Loan {
    /// The scene does not end while this is held. It is `None` once it has.
    pub(super) fn device(&self) -> MutexGuard<'_, Option<Device>> {
        self.device.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the scene waits to end.
    pub(super) fn is_recalled(&self) -> bool {
        self.is_recalled.load(Relaxed)
    }
}

/// It adds no pass.
pub(super) struct Lender(Arc<Loan>);

impl RenderFeature for Lender {
    fn new(setup: &RenderSetup<'_>) -> Result<Self> {
        let device = Mutex::new(Some(setup.device.clone()));
        Ok(Self(Arc::new(Loan { device, is_recalled: AtomicBool::new(false) })))
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        _: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        if let (RenderPoint::Overlay, Some(session)) = (point, Session::of(game)) {
            session.with_panel(|it: &mut ReloadPanel| it.shaders.serve(graph.device(), &self.0));
        }
        Ok(())
    }
}

impl Drop for Lender {
    fn drop(&mut self) {
        self.0.is_recalled.store(true, Relaxed);
        self.0.device().take();
    }
}
