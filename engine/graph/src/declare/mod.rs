//! Declaring a frame: plain data appended to lists that are reused from frame to frame.

mod bindings;
mod builder;
mod command;
mod compute;
mod edits;
mod groups;
mod pass;
mod raster;
mod raster_commands;
mod resources;
mod staging;
mod tap;
mod transfer;
mod versions;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bunraku_gpu as gpu;

pub(crate) use bindings::Given;
pub(crate) use command::Command;
pub use compute::{ComputeCommands, ComputePass};
pub(crate) use pass::{Attachment, Intent, PassKind, PassRecord};
pub use raster::RasterPass;
pub use raster_commands::RasterCommands;
pub(crate) use staging::{Staged, Staging};
pub use tap::Tap;

use crate::error::{GraphError, Misuse, Result};
use crate::readback::Slot;
use crate::shape::Shape;

/// A real buffer or image behind a resource.
#[derive(Clone)]
pub(crate) enum Physical {
    Buffer(gpu::Buffer),
    Image(gpu::Image),
}

/// The names of a shape's passes and resources.
#[derive(Default)]
pub(crate) struct Labels {
    pub(crate) passes: Vec<(&'static str, PassKind)>,
    pub(crate) resources: Vec<&'static str>,
}

impl Labels {
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.passes.clone_from(&other.passes);
        self.resources.clone_from(&other.resources);
    }
}

#[derive(Default)]
pub(crate) struct Frame {
    /// Unique among the frames of all graphs, so that stray handles are caught.
    pub(crate) id: u32,
    pub(crate) shape: Shape,
    pub(crate) labels: Labels,
    pub(crate) max_workgroups: [u32; 3],
    error: Option<GraphError>,

    /// What is behind each resource that is not transient.
    pub(crate) imported: Vec<Option<Physical>>,
    /// The resource for each imported object's id, sorted by id.
    import_ids: Vec<(u64, u32)>,
    pub(crate) swapchain: Option<gpu::SwapchainImage>,
    pub(crate) uploads: Vec<gpu::Upload>,
    pub(crate) uploaded_bytes: u64,
    pub(crate) staging: Staging,
    pub(crate) readbacks: Vec<Arc<Slot>>,
    /// For each cell, the clock at its last write; 0 if there was none.
    stamps: Vec<u32>,
    shares: Vec<Given>,

    pub(crate) passes: Vec<PassRecord>,
    open: pass::OpenPass,
    pub(crate) givens: Vec<Given>,
    pub(crate) attachments: Vec<Attachment>,
    pub(crate) commands: Vec<Command>,
    pub(crate) constants: Vec<u8>,
    pub(crate) pipelines: Vec<gpu::Pipeline>,
    pub(crate) groups: Vec<gpu::BindGroup>,

    pub(crate) edits: Option<gpu::ShaderEdits>,
    pub(crate) taps: tap::Taps,
}

impl Frame {
    pub(crate) fn new() -> Self {
        let mut frame = Self { max_workgroups: [65_535; 3], ..Self::default() };
        frame.reset();
        frame
    }

    /// Ends declaring, and returns the first error.
    pub(crate) fn seal(&mut self) -> Result<()> {
        self.check_no_pass_is_open();
        self.check_swapchain_is_drawn();
        if self.error.is_none() {
            self.add_uses_of_groups();
        }
        self.error.take().map_or(Ok(()), Err)
    }

    /// Leaves only the staged writes.
    pub(crate) fn drop_passes(&mut self) {
        self.shape.clear();
        self.labels.passes.clear();
        self.labels.resources.clear();
        self.imported.clear();
        self.import_ids.clear();
        self.swapchain = None;
        self.uploads.clear();
        self.readbacks.clear();
        self.stamps.clear();
        self.shares.clear();
        self.passes.clear();
        self.open.is_open = false;
        self.givens.clear();
        self.attachments.clear();
        self.commands.clear();
        self.constants.clear();
        self.pipelines.clear();
        self.groups.clear();
        self.taps.copy = None;
    }

    pub(crate) fn reset(&mut self) {
        static NEXT_ID: AtomicU32 = AtomicU32::new(1);
        self.drop_passes();
        self.staging.clear();
        self.uploaded_bytes = 0;
        self.taps.now = self.taps.next.take();
        self.id = NEXT_ID.fetch_add(1, Relaxed);
    }

    pub(crate) fn keep_error(&mut self, error: GraphError) {
        self.error.get_or_insert(error);
    }

    #[cold]
    pub(crate) fn fail_in(&mut self, pass: &'static str, resource: &str, problem: Misuse) {
        self.error.get_or_insert_with(|| GraphError::Misuse {
            pass,
            resource: resource.to_owned(),
            problem,
        });
    }

    /// Blames the open pass.
    #[cold]
    fn fail(&mut self, resource: &str, problem: Misuse) {
        self.fail_in(self.open.name, resource, problem);
    }
}
