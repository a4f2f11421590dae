//! The long-lived graph, and the steps that run a declared frame.

use bunraku_gpu::Device;
use bunraku_zones::zone;

use crate::compile::{self, Estimates};
use crate::declare::{Frame, Labels};
use crate::error::Result;
use crate::execute::Executor;
use crate::history::Histories;
use crate::plan_cache::PlanCache;
use crate::readback::Readbacks;
use crate::{Diagram, FrameStats};

/// Declares frames and runs them, two in flight.
///
/// Declaring never fails: the first misuse is kept, and [`FrameGraph::execute`] returns it.
pub struct FrameGraph {
    pub(crate) frame: Frame,
    pub(crate) histories: Histories,
    pub(crate) readbacks: Readbacks,
    pub(crate) plans: PlanCache,
    /// The names of the last executed frame, whose plan is the cache's newest.
    pub(crate) last_labels: Option<Labels>,
    /// `None` for a headless graph.
    pub(crate) executor: Option<Executor>,
    stats: FrameStats,
}

impl FrameGraph {
    /// Makes a graph that runs on `device`.
    pub fn new(device: &Device) -> Result<Self> {
        let mut graph = Self::headless();
        graph.executor = Some(Executor::new(device)?);
        graph.frame.max_workgroups = device.info().max_workgroups;
        graph.frame.edits = device.shader_edits();
        Ok(graph)
    }

    /// Makes a graph with no device. It checks, compiles and draws frames, but runs nothing.
    #[doc(hidden)]
    pub fn headless() -> Self {
        Self {
            frame: Frame::new(),
            histories: Histories::default(),
            readbacks: Readbacks::default(),
            plans: PlanCache::default(),
            last_labels: None,
            executor: None,
            stats: FrameStats::default(),
        }
    }

    /// The device.
    ///
    /// # Panics
    /// If the graph is headless.
    pub fn device(&self) -> &Device {
        self.any_device().expect("a headless graph has no device")
    }

    pub(crate) fn any_device(&self) -> Option<&Device> {
        self.executor.as_ref().map(|executor| &executor.device)
    }

    /// Compiles the declared frame or finds its plan, records, submits and presents it, and starts
    /// an empty one. It sleeps while two earlier frames are unfinished.
    ///
    /// After a misuse no pass runs, but staged writes still do, and the graph stays usable.
    pub fn execute(&mut self) -> Result<()> {
        let _zone = zone("execute graph");
        let mut result = self.frame.seal().and_then(|()| self.run());
        match &result {
            Ok(()) => self.histories.advance(&self.frame),
            Err(error) if error.is_device_fault() => {}
            Err(_) => {
                self.frame.drop_passes();
                result = self.run().and(result);
            }
        }
        self.start_next_frame();
        result
    }

    fn run(&mut self) -> Result<()> {
        let Self { frame, plans, executor, last_labels, stats, .. } = self;
        let compiling = zone("compile graph");
        plans.select(&frame.shape, || match executor {
            Some(executor) => compile::compile(&frame.shape, &executor.memory_model(frame)),
            None => compile::compile(&frame.shape, &Estimates::default()),
        })?;
        drop(compiling);
        last_labels.get_or_insert_default().copy_from(&frame.labels);
        executor.as_mut().map_or(Ok(()), |executor| executor.run(frame, plans, stats))
    }

    fn start_next_frame(&mut self) {
        self.frame.reset();
        self.readbacks.end_frame();
        if let Some(executor) = &mut self.executor {
            executor.uploads.close_frame();
            self.frame.edits = executor.device.shader_edits();
        }
    }

    /// Sleeps until all submitted frames are done.
    pub fn wait(&mut self) -> Result<()> {
        self.executor.as_mut().map_or(Ok(()), |executor| executor.wait(&mut self.stats))
    }

    /// Waits, then gives back what is only kept for reuse: plans, transient memory, spare upload
    /// and read-back buffers, and histories that the last frame did not use. Unused things also go
    /// by themselves, after some seconds of frames.
    pub fn trim(&mut self) -> Result<()> {
        self.wait()?;
        (self.plans, self.last_labels) = Default::default();
        self.histories.trim();
        self.readbacks.trim();
        if let Some(executor) = &mut self.executor {
            executor.trim();
        }
        Ok(())
    }

    /// The counts and times of the newest frame that `execute` or `wait` found finished.
    pub fn stats(&self) -> &FrameStats {
        &self.stats
    }

    /// How many plans have been compiled since the last [`FrameGraph::trim`]. It stands still while
    /// frames keep their shape.
    #[doc(hidden)]
    pub fn plans_compiled(&self) -> u64 {
        self.plans.compiled
    }

    /// A description of the last executed frame.
    pub fn diagram(&self) -> Option<Diagram> {
        let entry = self.plans.entries.first()?;
        Some(Diagram::new(&entry.shape, &entry.plan, self.last_labels.as_ref()?))
    }
}
