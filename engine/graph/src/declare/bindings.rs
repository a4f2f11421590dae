//! Matching the names that a pass gives to the bindings that its shaders use.

use bunraku_gpu::{Binding, BindingKind, Pipeline, SamplerDesc, Scope, vk};

use super::{Frame, Intent};
use crate::Misuse;
use crate::handle::{Handle, Source};

/// The last set that the graph binds. Higher ones are bind groups.
pub(super) const PASS_SET: u32 = 1;

/// A resource that a pass gives to its shaders under a name.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Given {
    pub(super) name: &'static str,
    pub(crate) key: u64,
    pub(crate) handle: Handle,
    pub(crate) sampler: SamplerDesc,
    pub(super) intent: Intent,
    /// What the pass's shaders do with it, all together.
    scope: Scope,
    layout: vk::ImageLayout,
}

impl Given {
    #[inline]
    pub(super) fn new(
        name: &'static str,
        handle: Handle,
        intent: Intent,
        sampler: SamplerDesc,
    ) -> Self {
        Self {
            name,
            key: Binding::key_of(name),
            handle,
            sampler,
            intent,
            scope: Scope::NONE,
            layout: vk::ImageLayout::UNDEFINED,
        }
    }
}

impl Frame {
    pub(super) fn give(&mut self, given: Given) {
        if self.givens[self.open.record.givens.start..].iter().any(|other| other.key == given.key) {
            self.fail(given.name, Misuse::BoundTwice);
        }
        self.givens.push(given);
    }

    /// Turns what the open pass gave, and what it takes from the shares, into uses.
    pub(super) fn resolve_bindings(&mut self) {
        let all_pipelines = std::mem::take(&mut self.pipelines);
        let pipelines = &all_pipelines[self.open.first_pipeline..];
        // A misspelt name also leaves a binding without a resource. The name is the better clue.
        let mut unmatched = None;
        for pipeline in pipelines {
            for binding in graph_bindings(pipeline) {
                if let Err(problem) = self.match_binding(pipeline, binding) {
                    match problem {
                        Misuse::MissingBinding { .. } => {
                            _ = unmatched.get_or_insert((binding, problem));
                        }
                        _ => self.fail(&binding.name, problem),
                    }
                }
            }
        }
        for index in self.open.record.givens.start..self.givens.len() {
            self.use_given(self.givens[index], pipelines);
        }
        if let Some((binding, problem)) = unmatched {
            self.fail(&binding.name, problem);
        }
        self.pipelines = all_pipelines;
    }

    fn match_binding(&mut self, pipeline: &Pipeline, binding: &Binding) -> Result<(), Misuse> {
        let missing = || Misuse::MissingBinding { pipeline: pipeline.name().to_owned() };
        let index = self.find_given(binding).ok_or_else(missing)?;
        let layout = self.layout_for(&self.givens[index].handle, binding.kind)?;
        let given = &mut self.givens[index];
        if binding.scope.writes() && matches!(given.intent, Intent::Read | Intent::Offer) {
            return Err(Misuse::ShaderWrites);
        }
        if given.scope != Scope::NONE && given.layout != layout {
            return Err(Misuse::LayoutConflict);
        }
        given.scope |= binding.scope;
        given.layout = layout;
        Ok(())
    }

    fn find_given(&mut self, binding: &Binding) -> Option<usize> {
        let first = self.open.record.givens.start;
        let own = self.givens[first..].iter().position(|given| given.key == binding.key());
        own.map(|at| first + at).or_else(|| {
            let shared =
                self.shares.iter().find(|given| binding.set == 0 && given.key == binding.key())?;
            self.givens.push(*shared);
            Some(self.givens.len() - 1)
        })
    }

    /// The layout that a binding of this kind needs, if the handle suits it.
    pub(super) fn layout_for(
        &self,
        handle: &Handle,
        kind: BindingKind,
    ) -> Result<vk::ImageLayout, Misuse> {
        self.check_valid(handle)?;
        let image = match handle.source {
            Source::Resource(index) => self.shape.resources[index as usize].image(),
            Source::Upload(_) => None,
        };
        match (kind, image) {
            (BindingKind::UniformBuffer | BindingKind::StorageBuffer, None) => {
                Ok(vk::ImageLayout::UNDEFINED)
            }
            (BindingKind::SampledImage(view), Some(desc)) if desc.can_view(handle.part, view) => {
                Ok(desc.read_layout())
            }
            (BindingKind::StorageImage(view), Some(desc)) if desc.can_view(handle.part, view) => {
                Ok(vk::ImageLayout::GENERAL)
            }
            _ => Err(Misuse::WrongKind(kind)),
        }
    }

    fn use_given(&mut self, given: Given, pipelines: &[Pipeline]) {
        let Given { name, handle, intent, scope, layout, .. } = given;
        if scope == Scope::NONE {
            // A pass with nothing to draw has no pipeline to check its names against.
            if intent != Intent::Offer && !pipelines.is_empty() {
                self.fail(name, Misuse::UnknownBinding { known: binding_names(pipelines) });
            }
        } else if intent == Intent::Write && !scope.writes() {
            self.fail(name, Misuse::ShaderOnlyReads);
        } else if let Err(problem) = self.add_use(&handle, intent.effect(), scope, layout) {
            self.fail(handle.name, problem);
        }
    }
}

fn graph_bindings(pipeline: &Pipeline) -> impl Iterator<Item = &Binding> {
    pipeline.interface().bindings().iter().take_while(|binding| binding.set <= PASS_SET)
}

fn binding_names(pipelines: &[Pipeline]) -> String {
    let mut names: Vec<&str> =
        pipelines.iter().flat_map(graph_bindings).map(|it| &*it.name).collect();
    names.sort_unstable();
    names.dedup();
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}
