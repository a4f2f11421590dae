//! Edited shaders in a running program.
//!
//! A pipeline never changes. A set of edits holds a second pipeline for each one that it touches,
//! which the frame graph puts in the first one's place.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, OnceLock, Weak};

use bunraku_shaders::{Shader, ShaderSource};
use parking_lot::Mutex;

use super::edit_rules::{self as rules, Change, KnownResources};
use super::{Inner, Pipeline, Recipe};
use crate::error::{GpuError, Result};
use crate::reflect::{self, Signature};
use crate::{Device, Interface};

/// What a device remembers for the sake of edits. It stays empty while no shader has a source.
#[derive(Default)]
pub(crate) struct Editing {
    originals: Vec<Weak<Inner>>,
    current: Option<Arc<Generation>>,
    /// What comes back if a frame refuses the current one.
    before: Option<Arc<Generation>>,
    refusal: Option<String>,
}

/// All edits so far.
#[derive(Default)]
struct Generation {
    code: BTreeMap<ShaderSource, Arc<[u8]>>,
    /// By the original's address, which the weak pointer keeps from being used again.
    versions: Mutex<HashMap<usize, (Weak<Inner>, Pipeline)>>,
    known: OnceLock<KnownResources>,
}

/// The edits that are in force, for the frame graph.
pub struct ShaderEdits(Device, Arc<Generation>);

impl ShaderEdits {
    /// What runs in the place of a pipeline. It binds all that the original does, and may read more.
    pub fn version_of(&self, original: &Pipeline) -> Option<Pipeline> {
        self.1.version_of(original)
    }

    /// Goes back to the edits before these, and returns them.
    pub fn refuse(self, reason: String) -> Option<Self> {
        let mut editing = self.0.caches.editing.lock();
        if editing.current.as_ref().is_some_and(|current| Arc::ptr_eq(current, &self.1)) {
            (editing.current, editing.refusal) = (editing.before.take(), Some(reason));
        }
        drop(editing);
        self.0.shader_edits()
    }
}

impl Device {
    /// The sources of the shaders of all live pipelines.
    #[doc(hidden)]
    pub fn shader_sources(&self) -> BTreeSet<ShaderSource> {
        let originals = self.caches.editing.lock().originals();
        originals.iter().flat_map(Pipeline::shaders).filter_map(|it| it.source()).collect()
    }

    /// Has later frames run this SPIR-V in the place of those shaders: all of it, or after an error
    /// none. It builds pipelines, so call it on another thread.
    #[doc(hidden)]
    pub fn edit_shaders(&self, edited: Vec<(ShaderSource, Vec<u8>)>) -> Result<()> {
        let editing = &self.caches.editing;
        let (base, originals) = {
            let editing = editing.lock();
            (editing.current.clone().unwrap_or_default(), editing.originals())
        };
        let mut next = Generation { code: base.code.clone(), ..Generation::default() };
        next.code.extend(edited.into_iter().map(|(source, spirv)| (source, spirv.into())));
        for original in &originals {
            let is_same = |shader| base.spirv(shader) == next.spirv(shader);
            match base.version_of(original).filter(|_| original.shaders().all(is_same)) {
                Some(version) => next.insert(original, version),
                None => next.add(self, original, &originals)?,
            }
        }
        // More pipelines may have been made in the meantime.
        let mut editing = editing.lock();
        let all = editing.originals();
        for late in all.iter().filter(|it| !originals.contains(it)) {
            next.add(self, late, &all)?;
        }
        editing.before = editing.current.replace(Arc::new(next));
        Ok(())
    }

    #[doc(hidden)]
    pub fn shader_edits(&self) -> Option<ShaderEdits> {
        let current = self.caches.editing.lock().current.clone();
        current.map(|generation| ShaderEdits(self.clone(), generation))
    }

    /// Why a frame took back the last edit, once.
    #[doc(hidden)]
    pub fn take_shader_refusal(&self) -> Option<String> {
        self.caches.editing.lock().refusal.take()
    }

    /// Lets edits reach a new pipeline, the earlier ones too.
    pub(super) fn keep_editable(&self, pipeline: Pipeline) -> Pipeline {
        if pipeline.shaders().all(|shader| shader.source().is_none()) {
            return pipeline;
        }
        let mut editing = self.caches.editing.lock();
        editing.originals.retain(|original| original.strong_count() > 0);
        editing.originals.push(Arc::downgrade(&pipeline.0));
        for generation in [&editing.before, &editing.current].into_iter().flatten() {
            if let Err(error) = generation.add(self, &pipeline, &editing.originals()) {
                log::warn!("a new pipeline runs its shaders as they were built: {error}");
            }
        }
        pipeline
    }
}

impl Editing {
    fn originals(&self) -> Vec<Pipeline> {
        self.originals.iter().filter_map(Weak::upgrade).map(Pipeline).collect()
    }
}

impl Pipeline {
    fn shaders(&self) -> impl Iterator<Item = Shader> + use<> {
        let shaders = match &self.0.recipe {
            Recipe::Compute(shader, _) => [Some(*shader), None],
            Recipe::Raster(desc) => [Some(desc.vertex), desc.fragment.or(desc.spare_fragment)],
        };
        shaders.into_iter().flatten()
    }

    fn signature(&self, name: &str, spirv: &[u8]) -> Result<Signature> {
        Ok(Signature::of(&reflect::words(name, spirv)?, self.0.recipe.specialization()))
    }
}

impl Generation {
    fn spirv(&self, shader: Shader) -> &[u8] {
        shader.source().and_then(|it| self.code.get(&it)).map_or(shader.spirv(), |code| code)
    }

    fn version_of(&self, original: &Pipeline) -> Option<Pipeline> {
        Some(self.versions.lock().get(&Arc::as_ptr(&original.0).addr())?.1.clone())
    }

    fn insert(&self, original: &Pipeline, version: Pipeline) {
        let mut versions = self.versions.lock();
        versions.retain(|_, (original, _)| original.strong_count() > 0);
        versions.insert(Arc::as_ptr(&original.0).addr(), (Arc::downgrade(&original.0), version));
    }

    /// Builds the version of a pipeline, if these edits touch it.
    fn add(&self, device: &Device, original: &Pipeline, all: &[Pipeline]) -> Result<()> {
        if original.shaders().all(|shader| self.spirv(shader) == shader.spirv()) {
            return Ok(());
        }
        let limits = &device.context.properties.limits;
        let mut stages = Vec::new();
        for shader in original.shaders() {
            let old = original.signature(shader.name(), shader.spirv())?;
            let stage = Change { old, new: original.signature(shader.name(), self.spirv(shader))? };
            rules::check_stage(&stage, limits)
                .map_err(|it| GpuError::invalid(shader.name(), it))?;
            stages.push(stage);
        }
        let known = self.known.get_or_init(|| resources_of(all));
        let version = match &original.0.recipe {
            Recipe::Compute(shader, values) => {
                let edit = Edit { generation: self, original, stages: &stages, known };
                device.plan_compute(*shader, values, Some(edit))?
            }
            Recipe::Raster(desc) => {
                let mut desc = desc.clone();
                if stages.get(1).is_some_and(|it| it.new.discards > it.old.discards) {
                    desc.fragment = desc.fragment.or(desc.spare_fragment);
                }
                stages.truncate(1 + usize::from(desc.fragment.is_some()));
                rules::check_varyings(&stages[0], stages.get(1), limits)
                    .map_err(|problem| GpuError::invalid(original.name(), problem))?;
                let edit = Edit { generation: self, original, stages: &stages, known };
                device.plan_raster(original.name(), &desc, Some(edit))?
            }
        };
        self.insert(original, device.compile_now(version)?);
        Ok(())
    }
}

/// Only set 0 means the same to every pass.
fn resources_of(pipelines: &[Pipeline]) -> KnownResources {
    let (mut known, mut seen) = (KnownResources::new(), BTreeSet::new());
    for pipeline in pipelines {
        for shader in pipeline.shaders().filter(|shader| seen.insert(shader.source())) {
            let declared = pipeline.signature(shader.name(), shader.spirv()).unwrap_or_default();
            known.extend(declared.resources.into_iter().filter(|((set, _), _)| *set == 0));
        }
    }
    known
}

/// What building a pipeline's second version takes.
#[derive(Clone, Copy)]
pub(super) struct Edit<'a> {
    generation: &'a Generation,
    original: &'a Pipeline,
    stages: &'a [Change],
    known: &'a KnownResources,
}

impl<'a> Edit<'a> {
    pub(super) fn spirv(self, shader: Shader) -> &'a [u8] {
        self.generation.spirv(shader)
    }

    /// Checks what the edited stages use, and adds what only the original's did.
    pub(super) fn complete(self, interface: &mut Interface) -> Result<()> {
        let original = self.original.interface();
        rules::check_resources(self.stages, [original, interface], self.known)
            .map_err(|problem| GpuError::invalid(self.original.name(), problem))?;
        interface.keep_all_of(original);
        Ok(())
    }
}
