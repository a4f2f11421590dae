//! Reads through bind groups, which name no handle.
//!
//! A resource that only groups use needs no barrier within the frame. One that the frame also
//! imports, before or after the pass, does: each such read becomes a use like any other.

use bunraku_gpu::{Scope, vk};

use super::{Frame, PassKind};
use crate::Misuse;
use crate::shape::{Effect, Use};

impl Frame {
    pub(super) fn add_uses_of_groups(&mut self) {
        for image in self.groups.iter().flat_map(|group| group.images()) {
            self.staging.include_if_new(image);
        }
        if self.import_ids.is_empty() {
            return;
        }
        let groups = std::mem::take(&mut self.groups);
        for pass in 0..self.passes.len() {
            for group in &groups[self.passes[pass].groups.clone()] {
                for id in group.buffers().map(|it| it.id()).chain(group.images().map(|it| it.id()))
                {
                    if let Ok(at) = self.import_ids.binary_search_by_key(&id, |entry| entry.0) {
                        self.add_group_read(pass, self.import_ids[at].1);
                    }
                }
            }
        }
        self.groups = groups;
    }

    fn add_group_read(&mut self, pass: usize, index: u32) {
        use vk::{AccessFlags2 as Access, PipelineStageFlags2 as Stages};
        let ((name, kind), resource) =
            (self.labels.passes[pass], &self.shape.resources[index as usize]);
        let stages = match kind {
            PassKind::Compute => Stages::COMPUTE_SHADER,
            _ => Stages::VERTEX_SHADER | Stages::FRAGMENT_SHADER,
        };
        let (access, layout) = match resource.image() {
            Some(desc) => (Access::SHADER_SAMPLED_READ, desc.read_layout()),
            None => {
                (Access::UNIFORM_READ | Access::SHADER_STORAGE_READ, vk::ImageLayout::UNDEFINED)
            }
        };
        let scope = Scope::new(stages, access);
        let read =
            Use { resource: index, part: resource.whole(), scope, layout, effect: Effect::Read };
        let uses = self.shape.uses_of(pass);
        if uses.iter().any(|other| other.conflicts_with(&read)) {
            self.fail_in(name, self.labels.resources[index as usize], Misuse::LayoutConflict);
        } else if !uses.contains(&read) {
            let passes = &mut self.shape.passes;
            self.shape.uses.insert(passes[pass].uses.end, read);
            passes[pass].uses.end += 1;
            for later in &mut passes[pass + 1..] {
                later.uses = later.uses.start + 1..later.uses.end + 1;
            }
        }
    }
}
