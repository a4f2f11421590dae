//! The driver's work on new pipelines, which waits until many can be compiled side by side.

use std::num::NonZero;
use std::sync::{Arc, Weak};
use std::thread;

use bunraku_zones::zone;
use parking_lot::Mutex;

use super::stage::{Stage, specialize};
use super::{Inner, Pipeline, Recipe};
use crate::Device;
use crate::error::Result;

/// Pipelines that have passed our own checks. Its lock is held while they are compiled, so whoever
/// finds it empty knows that they are ready.
#[derive(Default)]
pub(crate) struct Backlog(Mutex<Vec<(Weak<Inner>, Vec<Stage>)>>);

impl Device {
    /// Has the driver compile the pipelines that were made since the last call, on all processors.
    /// Every frame does this; call it sooner to have that done on another thread.
    pub fn finish_pipelines(&self) {
        self.finish_those(|_| true);
    }

    /// Compiles only these, so that a frame need not wait for those that it does not use.
    #[doc(hidden)]
    pub fn finish_pipelines_among(&self, needed: &[Pipeline]) {
        self.finish_those(|it| needed.iter().any(|needed| Arc::as_ptr(&needed.0) == it.as_ptr()));
    }

    fn finish_those(&self, is_due: impl Fn(&Weak<Inner>) -> bool) {
        let mut backlog = self.caches.backlog.0.lock();
        let due = Vec::from_iter(backlog.extract_if(.., |(pipeline, _)| is_due(pipeline)));
        if due.is_empty() {
            return;
        }
        let _zone = zone("compile pipelines");
        let threads = thread::available_parallelism().map_or(1, NonZero::get).min(due.len());
        let waiting = Mutex::new(due.into_iter());
        let work = || {
            for (pipeline, stages) in std::iter::from_fn(|| waiting.lock().next()) {
                pipeline.upgrade().inspect(|pipeline| self.compile(pipeline, &stages));
            }
        };
        thread::scope(|scope| {
            for _ in 1..threads {
                // Without it, the others have more to do.
                thread::Builder::new().name("compiler".into()).spawn_scoped(scope, work).ok();
            }
            work();
        });
        if self.info().is_software {
            crate::device::software::release_freed_memory();
        }
    }

    pub(super) fn compile_later(&self, (pipeline, stages): (Pipeline, Vec<Stage>)) -> Pipeline {
        self.caches.backlog.0.lock().push((Arc::downgrade(&pipeline.0), stages));
        pipeline
    }

    pub(super) fn compile_now(
        &self,
        (pipeline, stages): (Pipeline, Vec<Stage>),
    ) -> Result<Pipeline> {
        self.compile(&pipeline.0, &stages);
        pipeline.raw(self)?;
        Ok(pipeline)
    }

    fn compile(&self, pipeline: &Inner, stages: &[Stage]) {
        let Some(object) = &pipeline.object else { return };
        object.pipeline.get_or_init(|| {
            let created = specialize(pipeline.recipe.specialization(), |constants| {
                let stages: Vec<_> = stages.iter().map(|stage| stage.info(constants)).collect();
                match &pipeline.recipe {
                    Recipe::Compute(..) => self.create_compute(stages[0], object.layout.object.raw),
                    Recipe::Raster(desc) => {
                        self.create_raster(desc, &stages, object.layout.object.raw)
                    }
                }
            });
            self.context.own(&pipeline.name, created)
        });
    }
}
