//! Finding, opening and closing a device.

mod adapter;
mod audit;
mod clock;
mod context;
mod faults;
mod features;
mod info;
mod instance;
mod limits;
mod options;
mod owned;
mod queue;
pub(crate) mod software;
mod survey;
mod validation;

use std::sync::Arc;

pub use audit::{Audit, MemoryReport, Usage};
pub(crate) use clock::Moment;
pub(crate) use context::Context;
pub use faults::Fault;
pub use info::DeviceInfo;
pub use options::DeviceOptions;
pub(crate) use owned::{Garbage, Owned};
pub use survey::{DeviceReport, Survey, survey};

use crate::error::{GpuError, Result};
use crate::pipeline::{Backlog, Editing, Layouts, PipelineCache};
use crate::resource::Samplers;

/// A shared handle to an open device. The device closes when this and all it made are dropped.
#[derive(Clone)]
pub struct Device {
    pub(crate) context: Arc<Context>,
    pub(crate) caches: Arc<Caches>,
}

/// Objects that are made once for each description. They hold the context, so it cannot own them.
pub(crate) struct Caches {
    pub(crate) samplers: Samplers,
    pub(crate) layouts: Layouts,
    pub(crate) pipelines: PipelineCache,
    pub(crate) backlog: Backlog,
    pub(crate) editing: parking_lot::Mutex<Editing>,
}

impl Device {
    /// Opens the device that `options` names, or else the best one: discrete first, software last.
    pub fn new(options: &DeviceOptions) -> Result<Self> {
        Ok(Self::open(options)?.0)
    }

    /// Opens the best device for which `present` succeeds, such as by making a swapchain. A GPU
    /// often cannot reach a remote or virtual display that a software driver can.
    #[doc(hidden)]
    pub fn for_window<T>(
        options: &DeviceOptions,
        mut present: impl FnMut(&Self) -> Result<T>,
    ) -> Result<(Self, T)> {
        let mut options = options.clone();
        loop {
            let (device, index) = Self::open(&options)?;
            match present(&device) {
                Err(GpuError::CannotPresent(reason)) => {
                    log::warn!("{} cannot present to the window ({reason})", device.info().name);
                    options.unpresentable.push(index);
                }
                outcome => return Ok((device, outcome?)),
            }
        }
    }

    /// The device and its index.
    fn open(options: &DeviceOptions) -> Result<(Self, usize)> {
        let options = &mut options.clone();
        let faults = faults::from_environment(options)?;
        let instance = instance::Instance::new(instance::load()?, options)?;
        let mut adapters = adapter::list(&instance, options.display.is_some())?;
        for (_, adapter) in adapters
            .iter_mut()
            .enumerate()
            .filter(|(index, _)| options.unpresentable.contains(index))
        {
            adapter.missing.push("a way to present to this window");
        }
        let chosen = adapter::choose(&adapters, options.device.as_deref())?;
        let context = Arc::new(Context::new(instance, adapters.swap_remove(chosen), options)?);
        let caches = Arc::new(Caches {
            samplers: Samplers::default(),
            layouts: Layouts::default(),
            pipelines: PipelineCache::open(&context, options.cache_folder.as_deref())?,
            backlog: Backlog::default(),
            editing: Default::default(),
        });
        if context.info.is_software {
            software::keep_freed_memory();
        }
        log::debug!("using {} ({})", context.info.name, context.info.driver);
        let device = Self { context, caches };
        faults.into_iter().for_each(|fault| device.simulate(fault));
        Ok((device, chosen))
    }

    /// The device's name, limits and optional features.
    pub fn info(&self) -> &DeviceInfo {
        &self.context.info
    }

    /// Blocks until all submitted work is done, then destroys what was dropped.
    pub fn wait_idle(&self) -> Result<()> {
        self.context.wait_for(self.context.submitted())
    }

    /// Whether the submission with this serial number is done. Never blocks.
    #[doc(hidden)]
    pub fn has_finished(&self, serial: u64) -> bool {
        self.context.finished() >= serial
    }

    /// Whether validation is on.
    pub fn is_validating(&self) -> bool {
        self.context.instance.is_validating()
    }

    /// How many validation messages there have been. Each also went to `log::error!`.
    pub fn validation_messages(&self) -> usize {
        self.audit().validation_messages()
    }

    /// Logs and counts a finding of a checker outside the Vulkan layers.
    #[doc(hidden)]
    pub fn report_validation_message(&self, message: &str) {
        self.context.instance.counters.report(message);
    }

    /// What is alive now. Dropped objects count until the device has finished with them.
    pub fn usage(&self) -> Usage {
        self.finish_pipelines();
        self.context.collect_garbage();
        self.context.instance.counters.usage()
    }

    /// Lists the live allocations. It takes time, so ask now and then.
    pub fn memory_report(&self) -> MemoryReport {
        self.context.collect_garbage();
        let report = self.context.allocator.lock().as_ref().map(|it| it.generate_report());
        report.map_or_else(MemoryReport::default, |report| MemoryReport {
            allocations: report.allocations.into_iter().map(|it| (it.name, it.size)).collect(),
            reserved_bytes: report.total_capacity_bytes,
        })
    }

    /// A handle to the counts that stays valid after the device has closed.
    pub fn audit(&self) -> Audit {
        Audit(self.context.instance.counters.clone())
    }

    /// Sets the pass that a lost device or a lack of memory will name.
    #[doc(hidden)]
    pub fn note_pass(&self, name: &'static str) {
        *self.context.last_pass.lock() = Some(name);
    }
}

impl std::fmt::Debug for Device {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Device({})", self.info().name)
    }
}
